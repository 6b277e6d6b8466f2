"""Read the submission times and the extensions that an LMS gives."""

from datetime import UTC, datetime, tzinfo

from course.errors import CourseError
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.deadlines import grant_extension
from course.teach.lms import moodle
from course.teach.lms.attempt_owners import Owners
from course.teach.times import describe, read_lms_time, read_zone


def date_attempts(book: Book, owners: Owners, zone_name: str) -> list[str]:
    """Set each attempt's time, and grant the sheet's extensions. Returns lines to print."""
    zone, remarks = read_zone(zone_name), []
    attempts = [(student, one) for student, theirs in owners.attempts.items() for one in theirs]
    for student, attempt in attempts:
        try:
            if attempt.written_time:
                attempt.time = read_lms_time(attempt.written_time, zone)
        except CourseError:
            remarks.append(f"{student}: Cannot tell what time {attempt.written_time!r} is.")
    remarks += _grant_extensions(book, owners, zone)
    if timed := [(attempt.time, attempt.written_time) for _, attempt in attempts if attempt.time]:
        time, written = max(timed)
        name = zone_name or f"this machine's zone, {datetime.now(UTC).astimezone():%Z}"
        remarks.append(
            f"Times are read in {name}: {written!r} is {time:%Y-%m-%d %H:%M} UTC. "
            f"If {owners.lms} shows you another zone, collect again with --zone."
        )
    untimed = sum(attempt.time is None and attempt.late is None for _, attempt in attempts)
    if untimed and book.deadline:
        remarks.append(f"Lateness is not known for {untimed} of them.")
        if owners.lms == moodle.NAME:
            remarks[-1] += " Times come from --sheet, as Moodle writes it in English."
    return remarks


def _grant_extensions(book: Book, owners: Owners, zone: tzinfo | None) -> list[str]:
    remarks, handed_in = [], book.submissions()
    for student, person in sorted(owners.rows.items()):
        if not person.extension:
            continue
        try:
            until = read_lms_time(person.extension, zone)
        except CourseError:
            advice = "Give it with `course due --student`."
            remarks.append(f"{student}: Cannot read the extension {person.extension!r}. {advice}")
            continue
        due = book.due_for(handed_in.get(student))
        if due is None or until > due:
            grant_extension(book, student, until)
            remarks.append(f"{student}: Moodle's extension stands, until {describe(until, zone)}.")
    return remarks
