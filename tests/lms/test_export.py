"""Grades back into the LMS's sheet, or out as plain CSV."""

import csv
import io
import zipfile

import pytest
from classroom import (
    FIRST,
    NAME,
    SECOND,
    grade,
    gradebook,
    hand_in,
    make_course,
    mark_by_hand,
    run,
    solved,
)
from downloads import (
    BLACKBOARD_SHEET,
    CANVAS_SHEET,
    MOODLE_SHEET,
    fill,
    records,
    standings_of,
    take,
    zipped,
)

from course.errors import CourseError
from course.teach.lms import csv_export
from course.teach.lms.final_totals import Standing
from course.teach.model.assignment import Assignment

# 101 has 21 of 23, 102 awaits marking, 103 is ungradable, 104 is absent, and 105 is held.
UPLOADS = {
    CANVAS_SHEET: (
        "Student,ID,SIS User ID,SIS Login ID,Section,Confusion matrix (8)\n"
        "    Points Possible,,,,,10.00\n"
        '"Één, Student",101,007,s1,A,9.13\n'
    ),
    MOODLE_SHEET: (
        "\ufeffIdentifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 101,Student Één,One@example.org,9.13,10.00,-\n"
    ),
    BLACKBOARD_SHEET: (
        '\ufeff"Last Name","First Name","Username","Student ID",'
        '"Week 1 [Total Pts: 10 Score] |55"\n'
        '"Één","Student","101","007","9.13"\n'
    ),
}
NAMES = ["canvas", "moodle", "blackboard"]
HELD = "held for you to mark: accuracy"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("course"))
    held = solved(accuracy="import not_installed\naccuracy = not_installed.accuracy")
    work = {101: solved(), 102: solved(), 103: "", 105: held}
    take(root, {f"{id}/{NAME}": work[id] for id in work}, is_plain=True)
    grade(root)
    mark_by_hand(root, "101", 1)
    mark_by_hand(root, "105", 1)
    hand_in(root, "=1+1", solved())
    with gradebook(root) as book:
        book.add_student("104", first_name="@Smith,", last_name="Jr.")
    return root


@pytest.fixture(scope="module")
def found(root):
    return standings_of(root)


def resaved(text, delimiter, decimal="."):
    rows = list(csv.reader(io.StringIO(text.lstrip("\ufeff"))))
    rows = [[c.replace(".", decimal) if c[:1].isdigit() else c for c in row] for row in rows]
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(
        [*rows, [""] * len(rows[0]), []]
    )
    return out.getvalue()


def blackboard(*headers, grade=""):
    return f"Username,{','.join(headers)}\n101,{','.join([grade] * len(headers))}\n"


@pytest.mark.parametrize("sheet", UPLOADS, ids=NAMES)
def test_the_upload_holds_only_finished_grades_and_the_rest_is_listed(root, found, sheet):
    content, remarks = fill(root, sheet, found=found)
    assert content.decode() == UPLOADS[sheet]
    for status in ("awaits marking", "ungradable", "absent"):
        assert f"left empty, {status}" in remarks
    assert "=1+1: not in the sheet" in remarks
    content, remarks = fill(root, sheet.replace("104", "105"), found=found)
    assert content.decode() == UPLOADS[sheet] and f"left empty, {HELD}" in remarks


@pytest.mark.parametrize("sheet", UPLOADS, ids=NAMES)
@pytest.mark.parametrize(
    ("delimiter", "decimal", "encoding"),
    [(";", ",", "utf-8-sig"), (";", ",", "cp1252"), ("\t", ".", "utf-16"), (",", ".", "utf-8")],
)
def test_a_sheet_saved_by_a_spreadsheet_gives_the_same_grades(
    root, found, sheet, delimiter, decimal, encoding
):
    before, after = (resaved(text, delimiter, decimal) for text in (sheet, UPLOADS[sheet]))
    upload, _ = fill(root, before.encode(encoding), found=found)
    assert upload.decode(encoding).splitlines() == after.splitlines()[:-2]


def test_a_translated_moodle_sheet_keeps_what_moodle_needs_and_drops_the_comments(root, found):
    header = "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Zuletzt,Kommentar\n"
    rows = MOODLE_SHEET.partition("\n")[2].replace("Participant ", "Teilnehmer/in")
    (row,) = records(fill(root, header + rows.replace("\n", ",Gut.\n"), found=found)[0])
    assert (row["ID"], row["Bewertung"], list(row)[-1]) == ("Teilnehmer/in101", "9.13", "Zuletzt")


@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        (CANVAS_SHEET.replace("4.00,,", "4.00,EX,"), "excused"),
        (CANVAS_SHEET.replace("4.00,,", "4.00,N/A,"), "takes no grade"),
        (MOODLE_SHEET.replace("Yes", "No"), "locked"),
    ],
    ids=range(3),
)
def test_a_cell_that_takes_no_grade_is_left_out(root, found, sheet, why):
    upload, remarks = fill(root, sheet, found=found)
    assert b"101" not in upload and why in remarks


def test_a_grade_is_compared_with_the_old_one_as_a_number(root, found):
    out_of_23 = CANVAS_SHEET.replace("10.00", "23")
    for old, is_listed in [("210", True), ("21", False)]:
        _, remarks = fill(root, out_of_23.replace("4.00,,", f"4.00,{old},"), found=found)
        assert (f"{old} became 21.00" in remarks) == is_listed
    assert "4.00 became 4.57" in fill(root, CANVAS_SHEET, "essay", found)[1]


@pytest.mark.parametrize(
    "title", ["Lesson 1", "lesson 01: The confusion matrix", FIRST, "HW 3 - Confusion Matrix"]
)
def test_the_column_that_names_the_lesson_is_filled(root, found, title):
    others = ("Essay", "Lesson 10", "Lesson 1 quiz", "Lesson 1.5", "Confusion matrix essay")
    headers = [f"{one} [Total Pts: 23 Score] |{n}" for n, one in enumerate([*others, title])]
    sheet = blackboard("Total [Total Pts: up to 138 Score] |9", *headers, grade="1")
    assert records(fill(root, sheet, found=found)[0]) == [{"Username": "101", headers[-1]: "21.00"}]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (
            blackboard("Essay [Total Pts: 50 Score] |1", "Lesson 1 [Total Pts: 20 Percentage] |2"),
            "'Lesson 1': it is shown as Percentage",
        ),
        (blackboard("Week 1 [Total Pts: 5 Score] |1", "Work [Total Pts: 5 Letter] |2"), "--column"),
        (blackboard("Essay [Total Pts: 50 Score] |1"), "--column"),
        (blackboard("Week 1 [Total Pts: 50 Score] |1", grade="40"), "--column"),
        (blackboard(*(f"Lesson 1 [Total Pts: 5 Score] |{n}" for n in (1, 2))), "--column"),
    ],
    ids=range(5),
)
def test_no_column_is_chosen_by_a_guess(root, found, sheet, cause):
    with pytest.raises(CourseError, match=cause):
        fill(root, sheet, found=found)


def test_a_download_says_which_column_and_which_lms_its_work_belongs_to(tmp_path):
    root, work = make_course(tmp_path), solved()
    take(root, {f"First task_101_attempt_2027-01-04-10-00-00_{NAME}": work})
    take(root, {f"S_102_assignsubmission_file/{NAME}": work})
    grade(root)
    for student in ("101", "102"):
        mark_by_hand(root, student, 0)
    sheet = blackboard("Essay [Total Pts: 23 Score] |1", "First task [Total Pts: 23 Score] |2")
    upload, remarks = fill(root, sheet + "102,,\n")
    assert upload == b"Username,First task [Total Pts: 23 Score] |2\n101,20.00\n"
    assert "102: not in the sheet" in remarks  # Moodle's participant 102 is someone else


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (CANVAS_SHEET.replace("Confusion matrix", "Homework"), "--column"),
        (CANVAS_SHEET.replace("10.00", '"1,000"'), "thousands separator"),
        (CANVAS_SHEET.replace("10.00", "0"), "above 0"),
        (CANVAS_SHEET.replace("102", "101"), "2 rows for 101"),
        (CANVAS_SHEET.replace("102", "1.02E+11"), "A spreadsheet has turned"),
        (
            CANVAS_SHEET.replace('"Two, Student",102,008,s2,A,,,', "Two, S,102,8,s,A,,,1"),
            "more cells",
        ),
        (CANVAS_SHEET.replace(",10", ",20"), "Nobody who handed in"),
        (zipped({"xl/workbook.xml": "<workbook/>"}), "save it as CSV"),
        (
            MOODLE_SHEET.replace("Status,Grade,", "Status,").replace(",,10", ",10"),
            "not a sheet from",
        ),
        ("name,grade\na,1\n", "not a sheet from"),
    ],
    ids=range(10),
)
def test_a_doubtful_sheet_is_refused_with_the_cause(root, found, sheet, cause):
    with pytest.raises(CourseError, match=cause):
        fill(root, sheet, found=found)


def test_the_plain_csv_and_the_feedback_archive(root):
    said = run(root, "course", "export", "--output", "all.csv", "--feedback", "feedback.zip")
    rows = {row["student"]: row for row in records((root / "all.csv").read_bytes())}
    assert {student: (row["total"], row["status"][:6]) for student, row in rows.items()} == {
        "101": ("21.0", "graded"),
        "102": ("", "awaits"),
        "103": ("", "ungrad"),
        "104": ("", "absent"),
        "105": ("", "held f"),
        "'=1+1": ("", "needs "),
    }
    assert (rows["102"]["confusion"], rows["104"]["name"]) == ("3.0", "'@Smith, Jr.")
    assert rows["105"]["accuracy"] == "" and "103: no feedback, ungradable" in said
    pages = zipfile.ZipFile(root / "feedback.zip")
    assert pages.namelist() == [f"{id}/{FIRST}.html" for id in (101, 102, 105)]
    assert b"21 of 23" in pages.read(pages.namelist()[0])


def test_nbgraders_own_export_has_no_score_for_work_that_has_none(root):
    run(root, "nbgrader", "export")
    rows = {row["student_id"]: row for row in records((root / "grades.csv").read_bytes())}
    assert {student: row["score"] for student, row in rows.items() if row["score"]} == {
        "101": "21.0"
    }
    assert (len(rows), rows["105"]["status"], rows["105"]["raw_score"]) == (6, HELD, "")


def test_totals_say_when_they_are_incomplete(found):
    ((first, standing),) = found.items()
    second = Assignment(first.course, SECOND, first.release)
    vars(second)["points"] = 30
    theirs = dict.fromkeys(["101", "102"], Standing("", "graded", 30, 21.0))
    rows = {row["student"]: row for row in records(csv_export.totals(found | {second: theirs})[0])}
    assert list(rows["101"].values()) == ["101", "", "21.0", "21.0", "42.0", "53.0", "complete"]
    assert (rows["102"][FIRST], rows["102"]["total"]) == ("", "21.0")
    assert rows["102"]["status"] == f"incomplete: {FIRST} awaits marking"
    assert rows["105"]["status"] == f"incomplete: {FIRST} {HELD}; {SECOND} absent"
    assert rows["104"]["total"] == ""
