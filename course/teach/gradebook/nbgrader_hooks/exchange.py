"""nbgrader's exchange actions for listing assignments and releasing feedback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.exchange import ExchangeError, default
from nbgrader.utils import notebook_hash

from course.errors import CourseError
from course.files import write_atomically
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.nbgrader_hooks.command_scope import Request
from course.teach.lms.final_totals import EXCUSED, GRADED, Standing, standings_in
from course.teach.model.folder_paths import SECRET_FILE, TIMESTAMP_FILE
from course.teach.pages.page_files import update_pages
from course.teach.submission.submitted_files import Submission, submissions_of

FINAL = (GRADED, EXCUSED)


class List(default.ExchangeList):
    def ensure_root(self) -> None:
        """Create the course's own exchange folder. Without it, the Formgrader hides Release."""
        root = Path(self.root)
        if not root.exists() and root.parent.resolve() == Path(self.coursedir.root).resolve():
            root.mkdir(exist_ok=True)
            root.chmod(0o777)  # as nbgrader sets it at the first release
        super().ensure_root()


class GradebookExchange(default.Exchange):
    """Base class of the exchange actions that use the gradebook."""

    failures: list[str]  # the command goes on with other students, and then fails with these

    @contextmanager
    def books(self) -> Iterator[tuple[Request, list[Book]]]:
        self.failures = []
        try:
            request = Request.of(self)
            with request.course.locked(), open_gradebook(request.course) as db:
                yield request, [Book(db, one) for one in request.released_assignments]
            if self.failures:
                raise CourseError("\n".join(self.failures))
        except (CourseError, OSError) as error:
            self.log.error("%s", error)
            raise ExchangeError(str(error)) from error


class ReleaseFeedback(default.ExchangeReleaseFeedback, GradebookExchange):
    """Releases feedback with the current marks, and fails if any student gets none."""

    def copy_files(self) -> None:
        with self.books() as (request, books):
            released = [self._release(book, request) for book in books]
            if not any(released) and not self.failures:
                raise CourseError(request.nothing_matches())

    def _release(self, book: Book, request: Request) -> int:
        assignment = book.assignment
        cards = update_pages(request.course, book.db, [book], request.is_for)[book]
        standings = standings_in(book, cards)
        released = []
        for submission in submissions_of(assignment):
            if not request.is_for(student := submission.student):
                continue
            if obstacle := _obstacle(submission, standings[student]):
                self.failures.append(f"{student} gets no feedback: {obstacle}.")
            else:
                self._copy_pages(submission)
                released.append(student)
        if released:
            self.log.info("%s: Feedback went to %d of the class.", assignment.name, len(released))
        if unmarked := [student for student in released if standings[student].status not in FINAL]:
            self.log.warning("It says that marking is unfinished for %s.", ", ".join(unmarked))
        return len(released)

    def _copy_pages(self, submission: Submission) -> None:
        assignment, secret = submission.assignment, submission.stamp(SECRET_FILE)
        folder = assignment.course.folders.of("feedback", assignment.name, submission.student)
        for name in (notebook.name for notebook in assignment.notebooks):
            target = Path(self.dest_path, f"{notebook_hash(secret=secret, notebook_id=name)}.html")
            write_atomically(target, (folder / f"{name}.html").read_bytes())


def _obstacle(submission: Submission, standing: Standing) -> str:
    if not standing.card:
        return "the work has changed, or is new, since it was autograded"
    if standing.card.outcome.cause:
        return standing.card.outcome.cause
    if not (submission.stamp(SECRET_FILE) and submission.stamp(TIMESTAMP_FILE)):
        return "the work did not come through the exchange. Use `course export --feedback`"
    return ""
