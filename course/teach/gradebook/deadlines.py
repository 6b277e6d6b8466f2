"""An assignment's deadline, the zone in which it was given, and one student's extension."""

from datetime import datetime

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from course.errors import CourseError
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.extensions import set_extension, sync_extensions
from course.teach.gradebook.tables import ZONES
from course.teach.times import describe, read_zone


def set_deadline(book: Book, due: datetime | None, student: str | None, zone: str = "") -> str:
    """Set a deadline or an extension, and describe it. `due` was given in `zone`."""
    return _extend(book, student, due, zone) if student else _move(book, due, zone)


def zone_of(book: Book) -> str:
    """Return the time zone in which the deadline was given, or "" for the local one."""
    return book.db.scalar(select(ZONES.c.zone).filter_by(lesson=book.assignment.name)) or ""


def set_zone(db: Session, lesson: str, zone: str) -> None:
    db.execute(delete(ZONES).filter_by(lesson=lesson))
    db.execute(insert(ZONES), {"lesson": lesson, "zone": zone})


def grant_extension(book: Book, student: str, due: datetime | None) -> None:
    book.open_submissions([student])
    set_extension(book.db, book.record, student, due)


def _move(book: Book, due: datetime | None, zone: str) -> str:
    book.record.duedate = due
    sync_extensions(book.db, book.record)
    set_zone(book.db, book.assignment.name, zone)
    if due is None:
        return f"{book.assignment.name} has no deadline."
    return f"{book.assignment.name} is due {describe(due, read_zone(zone))}."


def _extend(book: Book, student: str, due: datetime | None, zone: str) -> str:
    lesson, deadline = book.assignment.name, book.deadline
    if deadline is None:
        raise CourseError(f"{lesson} has no deadline to extend. Set one first, without --student.")
    if due and due < deadline:
        raise CourseError(f"That is before the class's deadline, {describe(deadline)}.")
    handed_in = book.assignment.course.folders.of("submitted", lesson, student)
    is_known = student in book.names() or handed_in.is_dir()
    grant_extension(book, student, due)
    remark = "" if is_known else f" Nobody had the id {student} until now: check its spelling."
    return f"For {student}, {lesson} is due {describe(due or deadline, read_zone(zone))}.{remark}"
