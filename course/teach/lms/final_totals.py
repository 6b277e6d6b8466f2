"""Each student's final total for each assignment, or the reason why there is none."""

from dataclasses import dataclass

from course.errors import CourseError
from course.teach.gradebook.adjustments import read_adjustments
from course.teach.gradebook.assignment_rows import Book, Database
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.roster import has_work, roster
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course
from course.teach.model.scorecard import Scorecard
from course.teach.pages.page_files import update_pages
from course.teach.submission.submitted_files import submissions_of

GRADED, ABSENT, EXCUSED, STALE = "graded", "absent", "excused", "needs `course grade`"


@dataclass(frozen=True)
class Standing:
    name: str
    status: str
    out_of: float  # the student's own maximum, without what is excused
    total: float | None = None
    card: Scorecard | None = None  # only if it is of the work that is in submitted/ now


Standings = dict[Assignment, dict[str, Standing]]


def standings(course: Course, lessons: list[Assignment]) -> Standings:
    """Return the standings in the lessons that anyone has handed in, and update the pages."""
    with course.locked(), open_gradebook(course) as db:
        books = [Book(db, lesson) for lesson in lessons if counts_in_totals(db, lesson)]
        if not books:
            raise CourseError("There is nothing to export. Run `course collect` first.")
        cards = update_pages(course, db, books)
        return {book.assignment: standings_in(book, cards[book]) for book in books}


def counts_in_totals(db: Database, lesson: Assignment) -> bool:
    """Whether a lesson carries points, and somebody has handed it in."""
    return has_work(db, lesson) and lesson.points > 0


def standings_in(book: Book, scorecards: list[Scorecard]) -> dict[str, Standing]:
    """Return the standing of everyone in the class, by student."""
    lesson, names = book.assignment, roster(book)
    adjustments = read_adjustments(book.db, lesson.name)
    cards = {card.student: card for card in scorecards}
    fingerprints = {one.student: one.fingerprint for one in submissions_of(lesson)}
    found = {}
    for student in sorted(names.keys() | cards.keys() | fingerprints.keys()):
        card, name = cards.get(student), names.get(student, "")
        has_work = student in cards or student in fingerprints
        if card and fingerprints.get(student, card.outcome.fingerprint) != card.outcome.fingerprint:
            card = None
        adjustment = adjustments.get(student) if has_work else adjustments.without_work(student)
        out_of = adjustments.out_of(student, lesson.exercises)
        if (lesson.points and not out_of) or (adjustment and adjustment.is_excused):
            found[student] = Standing(name, EXCUSED, 0, None, card)
        elif adjustment:
            found[student] = Standing(name, GRADED, out_of, adjustment.points(out_of), card)
        elif card:
            found[student] = Standing(name, _status(card), out_of, card.total, card)
        else:
            found[student] = Standing(name, STALE if has_work else ABSENT, out_of)
    return {s: standing for s, standing in found.items() if not lesson.course.is_excluded(s)}


def _status(card: Scorecard) -> str:
    if card.outcome.cause:
        return f"ungradable: {card.outcome.cause}"
    if held := [score.exercise.label for score in card.scores if score.is_held]:
        return f"held for you to mark: {', '.join(held)}"
    return "awaits marking" if card.awaiting else GRADED
