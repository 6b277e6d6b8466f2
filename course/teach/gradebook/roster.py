"""The class list, and the students on it who have handed in nothing."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from course.teach.gradebook.adjustments import read_adjustments
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.tables import CLASS_LIST, OUTCOMES
from course.teach.model.adjustment import Adjustment
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course


@dataclass(frozen=True)
class Absentee:
    student: str
    who: str
    extended_to: datetime | None
    adjustment: Adjustment | None = None  # it excuses them, or gives points for work done elsewhere


def has_work(db: Session, assignment: Assignment) -> bool:
    """Whether anyone has handed it in. This is much faster than making a `Book`."""
    graded = select(OUTCOMES.c.student).filter_by(lesson=assignment.name)
    folders = assignment.course.folders
    return bool(db.scalar(graded) or folders.students_in("submitted", assignment.name))


def add_to_class_list(book: Book, names: dict[str, str]) -> None:
    """Enrol the students of an LMS's sheet, by id, with the names that it gives them."""
    book.name_students(names, replace=True)
    listed = set(book.db.scalars(select(CLASS_LIST)))
    book.insert(CLASS_LIST, [{"student": student} for student in names.keys() - listed])


def roster(book: Book) -> dict[str, str]:
    """Return, by id, the name of everyone who is in the gradebook or has handed in work."""
    course = Course.of(book.assignment)
    names = {
        student: ""
        for assignment in course.assignments
        for student in course.folders.students_in("submitted", assignment.name)
        if student.isprintable()
    }
    everyone = sorted((names | book.names()).items())
    return {student: name for student, name in everyone if not course.is_excluded(student)}


def absentees(book: Book, graded: set[str]) -> list[Absentee]:
    if not book.assignment.points:
        return []  # an ungraded lesson is never missing work
    assignment, rows = book.assignment, book.submissions()
    adjustments = read_adjustments(book.db, assignment.name)
    present = graded.union(assignment.course.folders.students_in("submitted", assignment.name))
    return [
        Absentee(
            student,
            f"{name} ({student})" if name else student,
            book.due_for(rows[student]) if student in rows and rows[student].extension else None,
            adjustments.without_work(student),
        )
        for student, name in roster(book).items()
        if student not in present
    ]
