"""Write final grades into an LMS's sheet."""

from collections import defaultdict

from course.errors import CourseError
from course.teach.lms import blackboard, canvas, moodle
from course.teach.lms.attempt_owners import receipts_of
from course.teach.lms.data_classes import Column, Person, cell, folder_name
from course.teach.lms.final_totals import ABSENT, EXCUSED, Standing, Standings
from course.teach.lms.sheet import GradeSheet
from course.teach.lms.sheet_columns import choose_columns
from course.teach.model.assignment import Assignment
from course.teach.submission.collected_json import Receipt

NOT_TO_FILL = {canvas.EXCUSED: "excused", "N/A": "Canvas takes no grade there"}
HOW_TO_EXCUSE = {
    moodle.NAME: "exclude the grade in its gradebook",
    blackboard.NAME: "exempt the grade in its Grade Center",
}
MOODLE_UPLOAD = (
    "In Moodle, upload this worksheet before the feedback, and tick 'Allow updating records that "
    "have been modified more recently in Moodle than in the spreadsheet'. Otherwise it skips each "
    "row whose grade or feedback is newer than the worksheet."
)
NUMBERS_ITS_STUDENTS = (canvas.NAME, moodle.NAME)  # with ids that mean nothing elsewhere


def fill_sheet(sheet: GradeSheet, found: Standings, title: str | None) -> tuple[bytes, list[str]]:
    """Return the file to upload, and lines to print about it."""
    receipts = {lesson: receipts_of(lesson) for lesson in found}
    called = {lesson: {r.title for r in receipts[lesson].values() if r.title} for lesson in found}
    columns, remarks = choose_columns(sheet, called, title), []
    for lesson, column in columns.items():
        present = {student: one for student, one in found[lesson].items() if one.status != ABSENT}
        by_row = students_by_row(sheet, list(present), receipts[lesson])
        if not by_row:
            raise _nobody_is_in(sheet, lesson, receipts[lesson])
        if sheet.lms == moodle.NAME and not title:
            _check_worksheet(sheet, lesson, by_row, receipts[lesson])
        lines = [
            _fill_row(sheet, person, column, {s: present[s] for s in by_row[person.row]})
            for person in sheet.layout.people
        ]
        placed = {student for students in by_row.values() for student in students}
        lines += [f"{student}: not in the sheet" for student in present if student not in placed]
        count = sum(index == column.index for _, index in sheet.filled)
        maximum = sheet.maximum(column)
        remarks.append(
            f"{lesson.name}: {count} filled in under {column.title!r}, out of {maximum:g}."
        )
        remarks += [f"  {line}" for line in lines if line]
    for lesson in (lesson for lesson in found if lesson not in columns):
        remarks.append(f"{lesson.name} is left out: no one column is clearly its. Give --column.")
    if repeated := len({row for row, _ in sheet.filled}) * len(columns) - len(sheet.filled):
        remarks.append(
            f"Beside those grades, {repeated} of the upload's cells repeat the sheet, and would "
            "undo any change made since its download. To avoid that, export a lesson at a time."
        )
    if sheet.lms == moodle.NAME:
        remarks.append(MOODLE_UPLOAD)
    return sheet.dumps(columns.values()), remarks


def students_by_row(
    sheet: GradeSheet, students: list[str], receipts: dict[str, Receipt]
) -> dict[int, list[str]]:
    """Return the ids of the students whose work belongs in each row of the sheet."""
    roster, by_id = moodle.Roster(sheet.layout.people), defaultdict[str, list[Person]](list)
    for person in sheet.layout.people:
        for text in {folder_name(person.student).casefold(), folder_name(person.key).casefold()}:
            by_id[text].append(person)
    found = defaultdict[int, list[str]](list)
    for student in students:
        receipt = receipts.get(student, Receipt(""))
        owners = by_id[student.casefold()]
        is_numbered = receipt.lms in NUMBERS_ITS_STUDENTS and student == receipt.key
        if receipt.lms == sheet.lms == moodle.NAME and is_numbered and not receipt.group:
            owners = roster.owners(receipt.name, receipt.key)  # the number may be a group's
        elif receipt.lms == sheet.lms and (is_numbered or not owners):
            owners = by_id[folder_name(receipt.key).casefold()]  # it may be filed anonymously
        elif is_numbered or len(owners) > 1:
            owners = []
        for person in owners:
            found[person.row].append(student)
    return found


def _nobody_is_in(
    sheet: GradeSheet, lesson: Assignment, receipts: dict[str, Receipt]
) -> CourseError:
    said = f"Nobody who handed in {lesson.name} is in {sheet.path}."
    if any(receipt.key.startswith(canvas.ANONYMOUS) for receipt in receipts.values()):
        said += " Their work is anonymous. Once Canvas shows names, download and collect it again."
    elif others := {receipt.lms for receipt in receipts.values()} - {sheet.lms, ""}:
        said += f" It is from {sheet.lms}, but their work and ids came from {min(others)}."
    return CourseError(said)


def _check_worksheet(
    sheet: GradeSheet,
    lesson: Assignment,
    by_row: dict[int, list[str]],
    receipts: dict[str, Receipt],
) -> None:
    """Refuse a Moodle worksheet whose participant numbers are those of another assignment."""
    for person in sheet.layout.people:
        for student in by_row.get(person.row, []):
            receipt = receipts.get(student, Receipt(""))
            if receipt.lms != moodle.NAME or receipt.key == student:
                continue
            if person.group and not receipt.upload:
                raise CourseError(
                    f"{lesson.name} is group work, and release 1.0.0 may have filed it under the "
                    "wrong students. Collect it again, with --sheet."
                )
            if receipt.key != person.key:
                raise CourseError(
                    f"{sheet.path} is another assignment's worksheet: {student} handed in "
                    f"{lesson.name} as participant {receipt.key}, not {person.key}. To fill it "
                    f"all the same, give --column {sheet.layout.columns[0].title!r}."
                )


def _fill_row(sheet: GradeSheet, person: Person, column: Column, work: dict[str, Standing]) -> str:
    """Fill in one student's grade. Returns a line to print, or ""."""
    who, old = (
        f"{person.name} ({person.student})".strip(),
        cell(sheet.rows[person.row], column.index),
    )
    standing = next(iter(work.values()), Standing("", ABSENT, 0))
    if len(work) > 1:
        obstacle = f"there is work under {' and under '.join(work)}"
    elif person.is_locked:
        obstacle = "the grade is locked"
    else:
        obstacle = NOT_TO_FILL.get(old.upper(), "")
    if standing.status == EXCUSED and not obstacle:
        if sheet.lms != canvas.NAME:
            return f"{who}: excused. {sheet.lms} cannot import that, so {HOW_TO_EXCUSE[sheet.lms]}"
        sheet.fill_text(person.row, column, canvas.EXCUSED)
        return f"{who}: excused"
    if obstacle or standing.total is None:
        return (
            f"{who}: {f'left as {old!r}' if old else 'left empty'}, {obstacle or standing.status}"
        )
    sheet.fill(person.row, column, standing.total / standing.out_of * sheet.maximum(column))
    new = cell(sheet.rows[person.row], column.index)
    if sheet.lms == moodle.NAME and standing.total > standing.out_of:
        return f"{who}: {new} is above the maximum, so Moodle will skip it"
    return f"{who}: {old} became {new}" if old[:1].isdigit() and _differ(old, new) else ""


def _differ(old: str, new: str) -> bool:
    try:
        return float(old.replace(",", ".")) != float(new.replace(",", "."))
    except ValueError:
        return True
