"""Record what an LMS's sheet says about the class: who is in it, and who is excused."""

from collections import Counter
from contextlib import suppress

from course.errors import CourseError
from course.teach.gradebook.adjustments import read_adjustments, set_adjustment
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.roster import add_to_class_list, roster
from course.teach.lms import canvas
from course.teach.lms.attempt_owners import receipts_of
from course.teach.lms.data_classes import Column, Person, cell, folder_name
from course.teach.lms.final_totals import counts_in_totals
from course.teach.lms.sheet import GradeSheet
from course.teach.lms.sheet_columns import choose_columns
from course.teach.lms.sheet_export import students_by_row
from course.teach.model.adjustment import WHOLE_LESSON, Adjustment
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course


def read_class_list(
    course: Course, lessons: list[Assignment], sheet: GradeSheet, title: str | None
) -> list[str]:
    """Record a sheet before grades are exported into it. Returns lines to print."""
    with course.locked(), open_gradebook(course) as db:
        worked = [one for one in lessons if counts_in_totals(db, one)]
        if not worked:
            return []
        book = Book(db, worked[-1])
        return record_sheet(course, book, sheet, title if len(worked) == 1 else None)


def record_sheet(course: Course, book: Book, sheet: GradeSheet, title: str | None) -> list[str]:
    """Enrol everyone on the sheet, and excuse those that it excuses. Returns lines to print.

    `title` is that of the column of the book's lesson, if the instructor named one.
    """
    people = _people_by_id(book, sheet)
    add_to_class_list(book, {student: person.name for student, person in people.items()})
    if sheet.lms != canvas.NAME:
        return []
    remarks = []
    for lesson in (one for one in course.assignments if one.released):
        is_named = lesson.name == book.assignment.name
        with suppress(CourseError):  # the sheet has no column for it
            (column,) = choose_columns(sheet, {lesson: set()}, title if is_named else None).values()
            remarks += _record_excusals(book, lesson.name, sheet, column, people)
    return remarks


def _people_by_id(book: Book, sheet: GradeSheet) -> dict[str, Person]:
    """Return the sheet's rows by the id that their work has, or else by the id that it will have.

    The result is empty if some work is anonymous or none is on the sheet, as it is then not known
    who has handed in nothing.
    """
    receipts, with_work = receipts_of(book.assignment), book.students_with_a_folder()
    by_row = students_by_row(sheet, sorted(with_work), receipts)
    if not by_row or any(one.key.startswith(canvas.ANONYMOUS) for one in receipts.values()):
        return {}
    spellings = {student.casefold(): student for student in roster(book)}
    uses = Counter(person.student for person in sheet.layout.people)
    rows_with = Counter(student for students in by_row.values() for student in students)
    people: dict[str, Person] = {}
    for person in sheet.layout.people:
        new = folder_name(person.student if uses[person.student] == 1 else person.key)
        if students := by_row.get(person.row):
            people |= {student: person for student in students if rows_with[student] == 1}
        elif person.name != canvas.TEST_STUDENT:
            people[spellings.get(new.casefold(), new)] = person
    return people


def _record_excusals(
    book: Book, lesson: str, sheet: GradeSheet, column: Column, people: dict[str, Person]
) -> list[str]:
    adjustments, remarks = read_adjustments(book.db, lesson), []
    for student, person in people.items():
        known = adjustments.get(student)
        if cell(sheet.rows[person.row], column.index).upper() == canvas.EXCUSED:
            if not (known and known.is_excused):
                excused = Adjustment(None, is_from_sheet=True)
                set_adjustment(book.db, lesson, student, WHOLE_LESSON, excused)
                remarks.append(f"{student}: Excused from {lesson}, because the sheet says EX.")
        elif known and known.is_from_sheet:
            set_adjustment(book.db, lesson, student, WHOLE_LESSON, None)
            remarks.append(f"{student}: No longer excused from {lesson} on the sheet.")
    return remarks
