"""`course due` and `course adjust`: each changes the gradebook, and then updates the pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Literal

from course.teach.gradebook.adjustment_target import AdjustmentTarget
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.deadlines import set_deadline
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course
from course.teach.pages.page_files import update_pages

Change = float | Literal["full", "excuse", "clear"]


def set_due(
    assignment: Assignment, due: datetime | None, student: str | None, zone: str = ""
) -> str:
    """Set a deadline, or one student's extension. Returns a line to print."""
    with _changing(assignment) as book:
        return set_deadline(book, due, student, zone)


def adjust(
    assignment: Assignment,
    change: Change,
    student: str | None = None,
    exercise: str | None = None,
    comment: str = "",
) -> list[str]:
    """Make or clear an adjustment. Returns lines to print."""
    with _changing(assignment) as book:
        target = AdjustmentTarget.find(book, student, exercise)
        if change == "clear":
            return target.clear()
        if change == "excuse":
            return target.set(None, comment)
        return target.set(target.out_of if change == "full" else change, comment)


@contextmanager
def _changing(assignment: Assignment) -> Iterator[Book]:
    course = Course.of(assignment)
    with course.locked(), open_gradebook(course) as db:
        yield (book := Book(db, assignment))
        update_pages(course, db, [book])
