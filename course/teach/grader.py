"""Grade a class. `course grade`, `nbgrader autograde` and the Formgrader all come here."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from course.errors import CourseError
from course.runner.preload_libraries import imports_in
from course.teach.cpu_count import cores
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course
from course.teach.model.outcome import Outcome
from course.teach.model.scorecard import Scorecard
from course.teach.pages.autograded import write_autograded
from course.teach.sandbox.session_pool import Pool
from course.teach.score.outdated_work import is_due
from course.teach.score.submission import GradedSubmission, score_submission
from course.teach.submission.submitted_files import Submission, submissions_of

if TYPE_CHECKING:
    from course.teach.gradebook.assignment_rows import Book

BATCH = 25
Track = Callable[[Iterable, int, str], Iterable]


@dataclass(frozen=True)
class Summary:
    assignment: Assignment
    scorecards: list[Scorecard]
    graded: int  # in this run
    changed: dict[str, tuple[float, float]]  # by student: the points before and after
    remarks: list[str]  # on changes that were made to the gradebook
    missing: list[str]  # the students who handed in nothing, and have no adjustment


@dataclass
class Grader:
    course: Course
    chosen: Callable[[str], bool] = lambda student: True
    force: bool = False  # whether to grade again what has not changed
    track: Track = lambda items, total, name: items

    def grade(self, assignments: list[Assignment]) -> list[Summary]:
        """Bring the gradebook, autograded/, feedback/ and reports/ up to date."""
        notebooks = [nb for one in assignments if self._submissions(one) for nb in one.notebooks]
        imports = [line for notebook in notebooks for line in imports_in(notebook.cells)]
        with self.course.locked(), closing(Pool(self.course, imports)) as pool:
            # nbgrader takes seconds to import, which the pool spends on its own imports.
            from course.teach.gradebook.assignment_rows import Book
            from course.teach.gradebook.connection import open_gradebook
            from course.teach.pages.page_files import update_pages

            with open_gradebook(self.course) as db:
                books = [Book(db, assignment) for assignment in assignments]
                db.commit()
                graded = {book: self._grade_assignment(book, pool) for book in books}
                after = update_pages(self.course, db, books, self.chosen)
                return [self._summary(book, *graded[book], after[book]) for book in books]

    def _submissions(self, assignment: Assignment) -> list[Submission]:
        return [one for one in submissions_of(assignment) if self.chosen(one.student)]

    def _grade_assignment(self, book: "Book", pool: Pool) -> tuple[int, dict[str, float]]:
        """Grade what is due. Returns how many that was, and each student's points before."""
        from course.teach.gradebook.grading_results import save
        from course.teach.gradebook.scorecards import scorecards_of

        assignment, submissions = book.assignment, self._submissions(book.assignment)
        before = {card.student: card for card in scorecards_of(book)}
        book.db.commit()
        due = [one for one in submissions if self.force or is_due(one, before.get(one.student))]
        if due:
            with closing(_score_all(due, pool)) as scored:
                arriving = iter(self.track(scored, len(due), assignment.name))
                while batch := dict(islice(arriving, BATCH)):
                    save(book, batch)
        return len(due), {s: card.so_far for s, card in before.items() if card.scores}

    def _summary(
        self, book: "Book", graded: int, before: dict[str, float], cards: list[Scorecard]
    ) -> Summary:
        from course.teach.gradebook.roster import absentees

        changed = {
            card.student: (before[card.student], card.so_far)
            for card in cards
            if card.scores and before.get(card.student, card.so_far) != card.so_far
        }
        chosen = [card for card in cards if self.chosen(card.student)]
        absent = absentees(book, {card.student for card in cards})
        missing = [one.who for one in absent if self.chosen(one.student) and not one.adjustment]
        return Summary(book.assignment, chosen, graded, changed, book.remarks, missing)


def _score_all(
    due: list[Submission], pool: Pool
) -> Generator[tuple[str, GradedSubmission], None, None]:
    assignment = due[0].assignment
    # Cached now, so that the threads do not each compute them.
    _ = [one.variables for one in assignment.grading_tables], assignment.fingerprint
    _ = [one.identifying_keys for one in Course.of(assignment).released_notebooks]
    threads = ThreadPoolExecutor(cores() + 1)  # one more, to use a core while another waits
    try:
        jobs = [threads.submit(_score_one, submission, pool) for submission in due]
        yield from (job.result() for job in as_completed(jobs))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _score_one(submission: Submission, pool: Pool) -> tuple[str, GradedSubmission]:
    try:
        scored = score_submission(submission, pool.session)
    except Exception as error:
        stops_everyone = isinstance(error, CourseError | OSError)
        if stops_everyone and not isinstance(error, PermissionError):
            raise
        # With no fingerprint, it is graded again next time.
        scored = GradedSubmission(Outcome("", f"grading it raised {error!r}"))
    write_autograded(submission, scored)
    scored.runs = []  # to free their memory
    return submission.student, scored
