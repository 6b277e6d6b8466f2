"""Collect from nbgrader's exchange, by the same rules of lateness as the rest of the course."""

import shutil
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.exchange import default
from nbgrader.utils import ignore_patterns

from course.errors import CourseError
from course.teach.gradebook.nbgrader_hooks.command_scope import Request
from course.teach.gradebook.nbgrader_hooks.exchange import GradebookExchange
from course.teach.lms.superseded_work import SUPERSEDED, empty_draft, place, supersede
from course.teach.model.assignment import Assignment
from course.teach.pages.page_files import update_pages
from course.teach.submission.collected_json import RECEIPT_FILE, Receipt
from course.teach.submission.submitted_files import Submission
from course.teach.times import describe, lateness, read_time

NAME = "the exchange"


@dataclass(frozen=True, order=True)
class Inbound:
    """One submission in the exchange's inbound folder."""

    time: datetime
    path: Path


class Collect(default.ExchangeCollect, GradebookExchange):
    """Collects each student's newest submission that was on time, and reports any later one."""

    def init_src(self) -> None:
        self.inbound = Path(self.root, self.coursedir.course_id, "inbound")
        if not self.inbound.is_dir():
            self.fail(f"Nothing of this course has been released to {self.root}.")

    def copy_files(self) -> None:
        with self.books() as (request, books):
            for book in books:
                found, handed_in = self._inbound(book.assignment, request), book.submissions()
                self.log.info("%s: work from %d students", book.assignment.name, len(found))
                for student, copies in sorted(found.items()):
                    due = book.due_for(handed_in.get(student))
                    try:
                        self._collect(book.assignment, student, sorted(copies), due)
                    except (CourseError, OSError) as error:
                        self.failures.append(f"{student}: not collected: {error}")
            update_pages(request.course, books[0].db, books)

    def _inbound(self, assignment: Assignment, request: Request) -> dict[str, list[Inbound]]:
        found = defaultdict(list)
        for path in self.inbound.iterdir():
            student, is_ours, rest = path.name.partition(f"+{assignment.name}+")
            if is_ours and request.is_for(student):
                try:
                    if path.is_symlink() or not path.is_dir() or student.strip(".") == "":
                        raise CourseError("It is not a student's folder.")
                    found[student].append(Inbound(_time_in(rest), path))
                except CourseError as error:
                    self.log.warning("%s is skipped. %s", path.name, error)
        return found

    def _collect(
        self, assignment: Assignment, student: str, copies: list[Inbound], due: datetime | None
    ) -> None:
        on_time = [copy for copy in copies if not lateness(copy.time, due)]
        chosen = (on_time if self.before_duedate and on_time else copies)[-1]
        receipt = Receipt(f"{chosen.time:%Y-%m-%d-%H%M%S.%f}", NAME, student)
        if chosen is not copies[-1]:
            receipt.notes.append(
                f"A late resubmission, of {describe(copies[-1].time)}, is not graded. "
                "To grade it, give an extension with `course due --student`, and collect again."
            )
        if self.check_owner and (owner := _owner_of(chosen.path)) != student:
            self.log.warning("%s: The folder in the exchange belongs to %s.", student, owner)
        for note in receipt.notes:
            self.log.warning("%s: %s", student, note)
        folder = assignment.course.folders.of("submitted", assignment.name, student)
        if not folder.exists() or self._may_replace(
            Submission(assignment, student, folder), chosen
        ):
            draft = self._copy(chosen.path, empty_draft(assignment))
            receipt.save(draft)
            if folder.exists():
                supersede(assignment, student, "exchange")
                self.log.info("%s: The work that it replaces is kept in %s/.", student, SUPERSEDED)
            place(draft, folder)
            self.log.info("%s: CollectResult the work of %s.", student, describe(chosen.time))
        elif Submission(assignment, student, folder).circumstances()[0] == chosen.time:
            receipt.save(folder)

    def _may_replace(self, current: Submission, chosen: Inbound) -> bool:
        if current.circumstances()[0] == chosen.time:
            return False
        receipt = Receipt.of(current.folder)
        if receipt and receipt.lms not in ("", NAME):
            obstacle = f"the work from {receipt.lms} stays until you remove it"
        elif not (self.update or self.before_duedate):
            obstacle = "it needs --update"
        else:
            return True
        self.log.warning("%s is skipped: %s.", chosen.path.name, obstacle)
        return False

    def _copy(self, source: Path, draft: Path) -> Path:
        where = self.coursedir
        if self.get_size(source) > 1000 * where.max_dir_size:
            raise CourseError(f"it holds more than max_dir_size, {where.max_dir_size:,} kB.")
        ours = [RECEIPT_FILE, ".*.draft"]  # we write files of these names, so none may be a link
        ignore = ignore_patterns(where.ignore + ours, where.include, where.max_file_size, self.log)
        # nbgrader would follow a link, to whatever the instructor can read.
        return Path(shutil.copytree(source, draft, symlinks=True, ignore=ignore))


def _time_in(ending: str) -> datetime:
    """Parse the end of a folder's name, `<time>+<random text>`. The time may contain a + too."""
    return read_time(ending.rpartition("+")[0] or ending, UTC)


def _owner_of(path: Path) -> str:
    try:
        return path.owner()
    except KeyError:
        return "an unknown user"
