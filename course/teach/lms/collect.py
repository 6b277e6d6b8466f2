"""`course collect`: from an LMS's download, or plain files, to submitted/."""

from collections import Counter
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from course.errors import CourseError
from course.files import write_atomically
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.deadlines import zone_of
from course.teach.gradebook.renamed_and_removed import manual_marks, withdraw
from course.teach.lms import blackboard, canvas, moodle, plain_files
from course.teach.lms.attempt_owners import Owners, receipts_of
from course.teach.lms.attempts import AttemptStore
from course.teach.lms.class_list import record_sheet
from course.teach.lms.data_classes import Entry, KnownNames, ParsedDownload
from course.teach.lms.download_files import MAX_FILES, MAX_MB, is_zip, list_download, list_inner_zip
from course.teach.lms.sheet import GradeSheet
from course.teach.lms.submission_times import date_attempts
from course.teach.lms.superseded_work import supersede, superseded_folder
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course
from course.teach.pages.page_files import update_pages

MAX_NAMED = 40


@dataclass
class CollectResult:
    lms: str
    counts: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # students' work that was not filed
    unplaced: list[str] = field(default_factory=list)  # that, and any other file
    passed_over: list[str] = field(default_factory=list)  # whose late resubmission is not graded


def collect(
    assignment: Assignment,
    download: Path,
    sheet: Path | None = None,
    accept_late: Collection[str] = (),
    *,
    is_plain: bool = False,
    zone: str | None = None,
) -> CollectResult:
    theirs = GradeSheet.read(sheet) if sheet else None
    people = theirs.layout.people if theirs else []
    names = [one.file_name for one in assignment.notebooks] + list(map(str, assignment.files))
    with ExitStack() as stack:
        entries = list_download(download, stack)
        stack.enter_context(assignment.course.locked())
        book = Book(stack.enter_context(open_gradebook(assignment.course)), assignment)
        keys = {person.key for person in people}
        if is_plain:
            known_names = KnownNames(keys.union(book.names()), set(names))
            lms, reading = plain_files.NAME, _read_plain(entries, download, known_names)
        else:
            lms, reading = _recognise(entries, download, KnownNames(keys, set(names)))
            if theirs and theirs.lms != lms:
                raise CourseError(f"The download is from {lms}, but {sheet} is from {theirs.lms}.")
        owners = Owners(lms, reading.attempts, people, receipts_of(assignment), book.names())
        is_anonymous = all(one.key.startswith(canvas.ANONYMOUS) for one in reading.attempts)
        if people and not owners.rows and not is_anonymous:
            raise CourseError(f"Nobody in {download} is in {sheet}. Is it this assignment's sheet?")
        if strangers := set(accept_late) - owners.attempts.keys():
            raise CourseError(f"{download} holds nothing from {', '.join(sorted(strangers))}.")
        timing = date_attempts(book, owners, zone_of(book) if zone is None else zone)
        book.db.commit()
        collected = _file_all(book, owners, accept_late)
        if not is_anonymous:
            collected.remarks += _about_ids(owners)
        collected.remarks += timing
        if theirs:
            collected.remarks += record_sheet(Course.of(assignment), book, theirs, None)
        update_pages(Course.of(assignment), book.db, [book])
    unmatched = [
        f"{entry.path}: it is not named as a student's upload" for entry in reading.unmatched
    ]
    collected.refused += reading.doubts + owners.doubts
    collected.unplaced = collected.refused + unmatched
    return collected


def _read_plain(entries: list[Entry], download: Path, known_names: KnownNames) -> ParsedDownload:
    reading = plain_files.read(plain_files.unwrapped(entries, download, known_names), known_names)
    if not reading.attempts and not reading.doubts:
        raise CourseError(f"{download} holds no notebook or folder that is named after a student.")
    return reading


def _recognise(
    entries: list[Entry], download: Path, known_names: KnownNames
) -> tuple[str, ParsedDownload]:
    # Canvas comes last because its pattern is the loosest.
    readings = {lms.NAME: lms.read(entries, known_names) for lms in (moodle, blackboard, canvas)}
    if fitting := [lms for lms, one in readings.items() if one.attempts or one.doubts]:
        best = min(fitting, key=lambda lms: len(readings[lms].unmatched))
        return best, readings[best]
    if len(entries) == 1 and is_zip(entries[0]) and entries[0].path != download.name:
        inner = list_inner_zip(entries[0], MAX_MB, MAX_FILES)
        return _recognise(inner, Path(entries[0].path), known_names)
    example = f"it starts with {entries[0].path!r}" if entries else "it is empty"
    raise CourseError(
        f"{download} is not a download from Canvas, Moodle or Blackboard: {example}. "
        "For one notebook or folder a student, named by the student's id, add --plain."
    )


def _file_all(book: Book, owners: Owners, accept_late: Collection[str]) -> CollectResult:
    assignment, collected = book.assignment, CollectResult(owners.lms)
    for student in owners.misfiled:
        collected.remarks.append(_remove_misfiled(book, student))
    handed_in = book.submissions()
    for student, attempts in sorted(owners.attempts.items()):
        store = AttemptStore(assignment, student, book.due_for(handed_in.get(student)))
        try:
            collected.counts[store.file(attempts, owners.lms, student in accept_late)] += 1
        except CourseError as error:
            collected.refused.append(f"{student}: {error}")
            continue
        collected.remarks += [f"{student}: {remark}" for remark in store.remarks]
        if store.has_passed_over:
            collected.passed_over.append(student)
    names = {student: attempts[-1].name for student, attempts in owners.attempts.items()}
    book.name_students(names, replace=False)
    return collected


def _remove_misfiled(book: Book, student: str) -> str:
    """Remove a group's work from the student id that it was given without the sheet."""
    assignment, folders = book.assignment, book.assignment.course.folders
    said = f"{student}: The work under this id was a group's, and now goes to its members."
    if marks := manual_marks(book, student):
        kept = superseded_folder(assignment, student) / "marks.txt"
        write_atomically(kept, "\n".join(marks) + "\n")
        said += f" Mark it again: its marks are in {kept.relative_to(folders.root)}."
    withdraw(book, student)
    book.db.commit()
    supersede(assignment, student, "group")
    return said


def _about_ids(owners: Owners) -> list[str]:
    if owners.people:
        unknown = sorted(owners.attempts.keys() - owners.rows.keys())
        return [f"{student}: The sheet has no such student." for student in unknown]
    if owners.lms == moodle.NAME:
        return ["Without --sheet, ids last for one assignment, and a group counts as one student."]
    new = sorted(owners.attempts.keys() - set(owners.enrolled))
    if owners.lms == plain_files.NAME and new:
        more = f" and {len(new) - MAX_NAMED} more" if len(new) > MAX_NAMED else ""
        return [f"New to the course, so check their ids: {', '.join(new[:MAX_NAMED])}{more}."]
    return []
