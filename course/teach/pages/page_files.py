"""Write the feedback pages, the class reports and the term page. Each is self-contained."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from course.errors import CourseError
from course.files import remove_folder, write_atomically
from course.teach.gradebook.assignment_rows import Book, Database
from course.teach.gradebook.roster import absentees, has_work, roster
from course.teach.gradebook.scorecards import scorecards_of
from course.teach.model.course import Course
from course.teach.model.folder_paths import SECRET_FILE, TIMESTAMP_FILE
from course.teach.model.scorecard import Scorecard
from course.teach.pages.jinja_env import render
from course.teach.pages.report import STRUGGLING, Report
from course.teach.pages.term import LessonResults, Term
from course.teach.similarity.groups import find_similar
from course.teach.submission.submitted_files import submissions_of

Cards = dict[Book, list[Scorecard]]


def update_pages(
    course: Course,
    db: Database,
    changed: list[Book],
    needs_feedback: Callable[[str], bool] = lambda student: True,
) -> Cards:
    """Commit the gradebook, and rewrite the pages from it. Returns the scorecards of `changed`.

    Every command that changes the gradebook ends here. The reports of other lessons are rewritten
    too, because they all show the class list.
    """
    cards = {book: scorecards_of(book) for book in changed}
    db.commit()
    for assignment in course.assignments:
        is_read = any(book.assignment.name == assignment.name for book in changed)
        if not is_read and assignment.released and has_work(db, assignment):
            with suppress(CourseError):  # it must be built again, and its own commands say so
                book = Book(db, assignment)
                cards[book] = scorecards_of(book)
                db.commit()
            db.rollback()
    for book in changed:
        _write_feedback(book, cards[book], needs_feedback)
    for book, theirs in cards.items():
        _write_report(book, theirs)
    _write_term(course, cards)
    return {book: cards[book] for book in changed}


def _write_feedback(book: Book, cards: list[Scorecard], is_wanted: Callable[[str], bool]) -> None:
    assignment, by_student = book.assignment, {card.student: card for card in cards}
    for submission in (one for one in submissions_of(assignment) if is_wanted(one.student)):
        folder = assignment.course.folders.of("feedback", assignment.name, submission.student)
        card = by_student.get(submission.student)
        if card is None or card.outcome.cause:
            remove_folder(folder)
            continue
        page = render("feedback", assignment=assignment, card=card)
        for notebook in assignment.notebooks:  # the exchange returns a page for each
            write_atomically(folder / f"{notebook.name}.html", page)
        for name in (TIMESTAMP_FILE, SECRET_FILE):  # `nbgrader release_feedback` reads them here
            if stamp := submission.stamp(name):
                write_atomically(folder / name, stamp)


def _write_report(book: Book, cards: list[Scorecard]) -> None:
    assignment = book.assignment
    path = assignment.course.folders.report(assignment.name)
    if not cards:
        path.unlink(missing_ok=True)
        return
    report = Report(assignment, cards, absentees(book, {card.student for card in cards}))
    similar = find_similar(assignment, cards)
    write_atomically(path, render("report", assignment=assignment, report=report, similar=similar))


def _write_term(course: Course, cards: Cards) -> None:
    now, lessons = datetime.now(UTC).replace(tzinfo=None), []
    order = [assignment.name for assignment in course.assignments]
    books = [book for book in cards if cards[book] and book.assignment.points]
    for book in sorted(books, key=lambda book: order.index(book.assignment.name)):
        by_student = {card.student: card for card in cards[book]}
        absent = {one.student: one for one in absentees(book, set(by_student))}
        lessons.append(LessonResults(book.assignment, book.deadline, by_student, absent, now))
    if not lessons:
        course.term_page.unlink(missing_ok=True)
        return
    if all(lesson.deadline for lesson in lessons):
        lessons.sort(key=lambda lesson: lesson.deadline or now)
    term = Term(lessons, roster(books[0]))
    write_atomically(course.term_page, render("term", term=term, struggling=STRUGGLING))
