"""Who is in the class, and what happens to their records when things change."""

import csv
import json
import shutil

import pytest
from classroom import (
    FIRST,
    NAME,
    WRITTEN,
    command,
    feedback,
    gradebook,
    make_course,
    mark_by_hand,
    run,
    solved,
)
from downloads import BLACKBOARD_SHEET, CANVAS_SHEET, MOODLE_SHEET, records, save, take
from homework import cards_of, mark_on_page

WRONG = "def accuracy(tp, fn, fp, tn): return tp"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """101 is right, 102 has one wrong answer, 103's file is damaged and 104 handed in nothing."""
    root = make_course(tmp_path_factory.mktemp("class"))
    work = {"101": solved(), "102": solved(accuracy=WRONG), "103": "{"}
    take(root, {f"a_{s}_9{s}_{NAME}": one for s, one in work.items()}, CANVAS_SHEET)
    command(root, "grade", status=1)
    return root


@pytest.fixture
def root(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def totals(root):
    command(root, "export", "--totals", "--output", "totals.csv")
    return {row["student"]: row for row in records((root / "totals.csv").read_bytes())}


def reversed_columns(sheet):
    rows = csv.reader(sheet.splitlines())
    return "\n".join(",".join(f'"{cell}"' for cell in reversed(row)) for row in rows)


def page(root, name):
    return (root / "reports" / f"{name}.html").read_text()


def nbgraders_score(root, student):
    with gradebook(root) as book:
        return book.find_submission(FIRST, student).score


def test_a_student_who_handed_in_nothing_is_on_every_page(root):
    assert "Student Four (104)</strong>: Handed in nothing" in page(root, FIRST)
    assert "Student Four (104)" in page(root, "term")
    assert totals(root)["104"]["status"] == f"incomplete: {FIRST} absent"
    assert "1 handed in nothing: Student Four (104)." in command(root, "grade", status=1)


@pytest.mark.parametrize(
    ("sheet", "file", "absent"),
    [
        (MOODLE_SHEET, "Student Één_101_assignsubmission_file/a.ipynb", "four@example.org"),
        (BLACKBOARD_SHEET, "Week 1_101_attempt_2027-01-01-10-00-00_a.ipynb", "104"),
        (CANVAS_SHEET + '"Student, Test",999,,abc,A,,,\n', "a_101_9101_a.ipynb", "104"),
        (reversed_columns(CANVAS_SHEET), "a_101_9101_a.ipynb", "104"),
    ],
)
def test_each_lms_gives_the_class_list(tmp_path, sheet, file, absent):
    take(root := make_course(tmp_path), {file: solved()}, sheet)
    rows = totals(root)
    assert len(rows) == 4 and rows[absent]["name"] == "Student Four"


def test_ex_on_a_canvas_sheet_excuses_until_it_is_removed(root):
    excusing = CANVAS_SHEET.replace("s2,A,,", "s2,A,,EX").replace("s4,A,,", "s4,A,,ex")
    for sheet, status in [(excusing, "excused"), (CANVAS_SHEET, "")]:
        command(root, "export", "--sheet", save(root / "s.csv", sheet), "--output", "up.csv")
        rows = totals(root)
        assert [rows[s][FIRST] for s in ("102", "104")] == [status] * 2
        assert (float(rows["104"]["out_of"]) == 0) == bool(status)


@pytest.mark.parametrize("was_graded_twice", [False, True])
def test_renaming_a_folder_moves_its_marks(root, was_graded_twice):
    mark_by_hand(root, "102", 2, "Nearly.")
    shutil.copytree(root / "submitted/102", root / "submitted/104")
    if was_graded_twice:
        command(root, "grade", status=1)
    shutil.rmtree(root / "submitted/102")
    assert "102 is now 104" in command(root, "grade", status=1)
    rows = totals(root)
    assert (rows["104"]["total"], rows["102"]["total"]) == ("21.0", "")
    assert "Nearly." in feedback(root, "104") and not (root / "feedback/102" / FIRST).exists()


def test_an_id_that_was_only_a_typing_error_disappears(root):
    for old, new in [("101", "1O1"), ("1O1", "101")]:
        (root / "submitted" / old).rename(root / "submitted" / new)
        command(root, "grade", status=1)
    assert list(totals(root)) == ["101", "102", "103", "104"]


def test_deleting_a_folder_ends_an_error_but_loses_no_grade(root):
    for student in ("102", "103"):
        shutil.rmtree(root / "submitted" / student)
    printed = command(root, "grade")
    assert "handed in nothing: Student Three (103)" in printed and "No score" not in printed
    assert "(102): the folder is gone" in printed
    assert nbgraders_score(root, "102") == 19


def test_a_resubmission_after_an_override_has_one_figure(root):
    with gradebook(root) as book:
        book.find_grade("accuracy-test", FIRST, FIRST, "102").manual_score = 0.5
        book.db.commit()
    take(root, {f"a_102_9902_{NAME}": solved(accuracy=f"{WRONG} + 1")}, CANVAS_SHEET)
    assert "19.5 of 23" in command(root, "grade", status=1) and nbgraders_score(root, "102") == 19.5
    assert cards_of(root, FIRST)["102"].scores[1].is_outdated


def test_a_mark_above_its_maximum_goes_back_for_marking(root):
    mark_by_hand(root, "101", 5)
    assert totals(root)["101"]["status"].endswith("awaits marking")


@pytest.mark.parametrize("is_imported_first", [False, True])
def test_a_conflict_is_settled_in_the_formgrader(root, is_imported_first):
    files = [mark_on_page(root, FIRST, name, points) for name, points in [("ann", 2), ("bo", 1)]]
    if is_imported_first:
        command(root, "mark", 1, "--import", files[0])
    for _ in range(2):
        printed = command(root, "mark", 1, "--import", *files, status=1)
    assert json.loads(files[0].read_text())["marks"][0]["answer"][:6] in printed
    for student in ("101", "102"):
        mark_by_hand(root, student, 2)
    assert "settled: 2" in command(root, "mark", 1, "--import", *files)
    assert totals(root)["101"]["total"] == "22.0"


def test_a_comment_without_points_is_kept(root):
    command(root, "mark", 1, "--import", mark_on_page(root, FIRST, "ann", None, "See me."))
    assert "See me." in feedback(root, "101") and cards_of(root, FIRST)["101"].total is None
    command(root, "mark", 1, "--import", mark_on_page(root, FIRST, "ann", 3, "Good.", time=2))
    assert "See me." not in feedback(root, "101") and "23 of 23" in feedback(root, "101")


def test_a_comment_on_an_ungraded_answer_is_delivered(root):
    with gradebook(root) as book:
        book.find_comment("inbox-report", FIRST, FIRST, "101").manual_comment = "Well spotted."
        book.db.commit()
    command(root, "grade", status=1)
    assert "Well spotted." in feedback(root, "101")


def test_a_new_round_of_marking_removes_the_old_pages(root):
    for markers in ("ann,bo", "cy"):
        command(root, "mark", 1, "--markers", markers)
    assert [path.name for path in root.glob("reports/marking/*/*")] == ["cy.html"]


def test_a_huge_file_is_refused_without_being_read(root):
    with (root / "huge.json").open("wb") as file:
        file.truncate(6 * 2**30)
    assert "Nothing was imported" in command(root, "mark", 1, "--import", "huge.json", status=1)
    assert "larger than" in command(root, "check", "huge.json", status=1)


def test_validate_gives_the_cause_for_an_unreadable_file(root):
    (root / "cut.ipynb").write_text('{"cells": [')
    printed = run(root, "nbgrader", "validate", "cut.ipynb")
    assert "cut short" in printed and "FAILED" in printed and "Traceback" not in printed


def test_an_adjustment_survives_regrading_shows_in_the_feedback_and_is_undone(root):
    command(root, "adjust", 1, "--exercise", "accuracy", "--full", "--comment", "<b>Our error")
    command(root, "adjust", 1, "--student", 102, "--exercise", WRITTEN, "--points", 1.5)
    command(root, "grade", "--force", status=1)
    assert nbgraders_score(root, "102") == 21.5 and totals(root)["102"]["total"] == "21.5"
    assert "&lt;b&gt;Our error" in feedback(root, "102") and "Adjustments" in page(root, FIRST)
    command(root, "adjust", 1, "--exercise", "accuracy", "--clear")
    command(root, "adjust", 1, "--student", 102, "--exercise", WRITTEN, "--clear")
    assert nbgraders_score(root, "102") == 19 and totals(root)["102"]["total"] == ""


def test_an_adjustment_gives_a_result_to_work_that_is_damaged_or_absent(root):
    command(root, "adjust", 1, "--student", 103, "--points", 11.5)
    command(root, "adjust", 1, "--student", 104, "--excuse")
    command(root, "grade")
    command(root, "export", "--sheet", "sheet.csv", "--output", "upload.csv")
    rows = records((root / "upload.csv").read_bytes())[1:]
    assert [row["Confusion matrix (8)"] for row in rows] == ["5.00", "EX"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--student 999 --excuse", "Nobody in the class"),
        ("--exercise acuracy --full", "Choose from: confusion, accuracy"),
        ("--exercise accuracy --points 2", "between 0 and 1"),
        ("--student 101 --points nan", "between 0 and 23"),
        ("--student 101 --full --excuse", "exactly one"),
        ("--student 101", "exactly one"),
        ("--student 101 --clear", "no such adjustment"),
    ],
)
def test_a_doubtful_adjustment_is_refused(root, options, cause):
    assert cause in command(root, "adjust", 1, *options.split(), status=1)
