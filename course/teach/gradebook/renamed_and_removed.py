"""Move a submission's records to another student id, or remove them."""

from nbgrader import api
from sqlalchemy import delete, select, update

from course.files import remove_folder
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.tables import (
    ADJUSTMENTS,
    CLASS_LIST,
    COMMENTS,
    CONFLICTS,
    EXTENSIONS,
    GRADES,
    MARKS,
    NOTEBOOKS,
    OUTCOMES,
    SUBMISSIONS,
)
from course.teach.model.outcome import Outcome
from course.teach.submission.collected_json import Receipt
from course.teach.submission.submitted_files import submissions_of

OF_THE_WORK = (OUTCOMES, MARKS, CONFLICTS)
OF_THE_STUDENT = (EXTENSIONS, ADJUSTMENTS)


def follow_renamed_folders(book: Book, missing: dict[str, Outcome]) -> bool:
    """Move the records of each of the `missing` folders to its new name. True if any moved."""
    has_moved = False
    for old, outcome in missing.items():
        graded = book.computed_penalties().keys()
        candidates = [
            one.student
            for one in submissions_of(book.assignment)
            if (one.student not in graded and one.work == outcome.work)
            or ((receipt := Receipt.of(one.folder)) and receipt.key == old)
        ]
        if len(candidates) == 1 and not manual_marks(book, candidates[0]):
            _move(book, old, candidates[0])
            has_moved = True
    return has_moved


def manual_marks(book: Book, student: str) -> list[str]:
    """Return a line for each of a student's manual marks and comments."""
    grades, comments = (book.cell_rows(table, [student])[student] for table in (GRADES, COMMENTS))
    marks = [(cell, row.manual_score) for cell, row in grades.items()]
    marks += [(cell, row.manual_comment or None) for cell, row in comments.items()]
    return [f"{cell}: {mark}" for cell, mark in marks if mark is not None]


def withdraw(book: Book, student: str) -> None:
    """Remove a submission's records and pages, and the student too if nothing else names them."""
    db, lesson = book.db, book.assignment.name
    _remove_work(book, student)
    db.execute(delete(SUBMISSIONS).filter_by(assignment_id=book.record.id, student_id=student))
    for table in OF_THE_STUDENT:
        db.execute(delete(table).filter_by(lesson=lesson, student=student))
    has_other_work = db.scalar(select(SUBMISSIONS.c.id).filter_by(student_id=student))
    if not has_other_work and not _is_on_class_list(book, student):
        db.execute(delete(api.Student.__table__).filter_by(id=student))
    remove_folder(book.assignment.course.folders.of("autograded", lesson, student))
    remove_folder(book.assignment.course.folders.of("feedback", lesson, student))


def _move(book: Book, old: str, new: str) -> None:
    db, lesson = book.db, book.assignment.name
    _remove_work(book, new)
    if source := book.submissions([old]).get(old):
        target = book.open_submissions([new])[new]
        theirs = update(NOTEBOOKS).filter_by(assignment_id=source.id)
        db.execute(theirs.values(assignment_id=target.id))
        kept = {"timestamp": source.timestamp, "extension": target.extension or source.extension}
        db.execute(update(SUBMISSIONS).filter_by(id=target.id).values(kept))
    for table in (*OF_THE_WORK, *OF_THE_STUDENT):
        if not db.execute(select(table).filter_by(lesson=lesson, student=new)).first():
            db.execute(update(table).filter_by(lesson=lesson, student=old).values(student=new))
    if not _is_on_class_list(book, old):  # or the name is a classmate's
        book.name_students({new: book.names().get(old, "")}, replace=False)
    withdraw(book, old)
    book.remarks.append(f"{lesson}: the folder {old} is now {new}, and its marks moved with it.")


def _remove_work(book: Book, student: str) -> None:
    notebooks = [row.id for row in book.notebooks([student])[student].values()]
    for table in (GRADES, COMMENTS):
        book.db.execute(delete(table).where(table.c.notebook_id.in_(notebooks)))
    book.db.execute(delete(NOTEBOOKS).where(NOTEBOOKS.c.id.in_(notebooks)))
    for table in OF_THE_WORK:
        book.db.execute(delete(table).filter_by(lesson=book.assignment.name, student=student))


def _is_on_class_list(book: Book, student: str) -> bool:
    return bool(book.db.scalar(select(CLASS_LIST).filter_by(student=student)))
