"""From an LMS's download to submitted/."""

import zipfile
from datetime import datetime

import pytest
from classroom import FIRST, FULL, NAME, gradebook, results, run, solved
from downloads import CANVAS_SHEET, MOODLE_SHEET, filed, save, take, zipped

from course.errors import CourseError
from course.teach.due_and_adjust import set_due
from course.teach.lms import download_files
from course.teach.lms.collect import collect
from course.teach.model.course import Course

PAST = datetime(2020, 1, 15, 12)


@pytest.mark.parametrize(
    ("lms", "files", "expected"),
    [
        (
            "Canvas",
            {"één_de_la_101_9001_work_1_2_b.ipynb": "a", "two_LATE_102_9002_x-1.ipynb": "b"},
            {"101:work_1_2_b.ipynb": "a", "102:x.ipynb": "b"},
        ),
        (
            "Canvas",
            {
                "all_2027_01_15/one_101_9_x-1.ipynb": "new",
                "all_2027_01_15/one_101_8_x.ipynb": "first",
            },
            {"101:x.ipynb": "new", "101:upload 8 of x.ipynb": "first"},
        ),
        (
            "Canvas",
            {
                "one_101_9_work.zip": zipped({"in/x.ipynb": "a", "__MACOSX/in/._x.ipynb": ""}),
                "one_101_10_timestamp.txt": "1999",
                "__MACOSX/._one_101_9_work.zip": "",
                ".DS_Store": "",
            },
            {"101:work/in/x.ipynb": "a", "101:student-timestamp.txt": "1999"},
        ),
        (
            "Moodle",
            {
                "Student Één_101_assignsubmission_file/x_1_2_y.ipynb": "a",
                "Student_Two_102_assignsubmission_file_/in/x.ipynb": "b",
                "Student Three_103_assignsubmission_file_x.ipynb": "c",
            },
            {"101:x_1_2_y.ipynb": "a", "102:in/x.ipynb": "b", "103:x.ipynb": "c"},
        ),
        (
            "Blackboard",
            {
                "Week_1_s_one_attempt_2027-01-04-10-00-00.txt": "Name: Student One (s_one)\r\n",
                "Week_1_s_one_attempt_2027-01-04-10-00-00_x.ipynb": "old",
                "Week_1_s_one_attempt_2027-01-04-11-00-00_y.ipynb": "new",
                "Week_1_s_two_attempt_2027-01-04-11-00-00_x.ipynb": "b",
            },
            {"s_one:y.ipynb": "new", "s_two:x.ipynb": "b"},
        ),
    ],
)
def test_a_download_is_recognised_and_filed_and_a_second_run_changes_nothing(
    root, lms, files, expected
):
    done = take(root, files)
    assert (done.lms, done.unplaced, filed(root)) == (lms, [], expected)
    kept = filed(root, "superseded")
    assert list(kept.values()) == [text for text in files.values() if text == "old"]
    zipfile.ZipFile(root / "download.zip").extractall(root / "unpacked")
    again = collect(Course.load(root).assignment(FIRST), root / "unpacked", None, [])
    assert (set(again.counts), filed(root), filed(root, "superseded")) == (
        {"unchanged"},
        expected,
        kept,
    )


def test_what_cannot_be_placed_is_listed_and_the_rest_is_filed(root):
    trap = zipped({"../x.ipynb": "a"})
    done = take(root, {"one_101_9_x.ipynb": "a", "two_102_text.html": "", "z_103_9_w.zip": trap})
    assert done.counts["new"] == 2 and "two_102_text.html" in done.unplaced[0]
    assert "103: z_103_9_w.zip has a path that leads outside" in done.remarks[0]


@pytest.mark.parametrize("name", ["../one_101_9_x.ipynb", "/x", "a\\..\\..\\x", "C:/x"])
def test_a_path_that_escapes_is_refused(root, name):
    with pytest.raises(CourseError, match="outside its folder"):
        take(root, {"two_102_9_x.ipynb": "a", name: "b"})
    assert filed(root) == {}


def test_a_download_that_is_too_large_or_of_no_known_kind_is_refused(root, monkeypatch):
    with pytest.raises(CourseError, match="not a download from Canvas.*add --plain"):
        take(root, {"notes.txt": ""})
    with pytest.raises(CourseError, match="not a zip"):
        collect(Course.load(root).assignment(FIRST), save(root / "a.zip", "<html>"), None, [])
    monkeypatch.setattr(download_files, "MAX_MB", 1)
    with pytest.raises(CourseError, match="more than 1 MB"):
        take(root, {"one_101_9_x.ipynb": bytes(2_000_000)})


@pytest.mark.parametrize("name", ["one_101_{}_x.ipynb", "One_101_assignsubmission_file/x.ipynb"])
def test_a_resubmission_replaces_but_never_destroys_and_an_old_download_does_not_undo_it(
    root, name
):
    take(root, {name.format(8): "old"})
    assert "replaces other work" in take(root, {name.format(9): "new"}).remarks[0]
    take(root, {name.format(8): "old"})
    assert filed(root) == {"101:x.ipynb": "new"}
    assert list(filed(root, "superseded").values()) == ["old"]


@pytest.mark.parametrize(
    ("on_time", "late"),
    [
        ("one_101_8_x.ipynb", "one_LATE_101_9_x-1.ipynb"),
        ("One_101_assignsubmission_file/x.ipynb",) * 2,
        ("W_101_attempt_2020-01-14-10-00-00_x.ipynb", "W_101_attempt_2020-01-17-10-00-00_x.ipynb"),
    ],
)
def test_a_late_resubmission_waits_for_the_instructor(root, on_time, late):
    set_due(Course.load(root).assignment(FIRST), PAST, None)
    take(root, {on_time: "on time"})
    for _ in range(2):
        assert "late resubmission is not graded" in take(root, {late: "late"}).remarks[0]
        assert filed(root) == {"101:x.ipynb": "on time"}
    take(root, {late: "late"}, accept_late=["101"])
    for name, content in [(on_time, "on time"), (late, "late")]:
        take(root, {name: content})
        assert filed(root) == {"101:x.ipynb": "late"}
    assert "on time" in filed(root, "superseded").values()


def test_an_extension_lets_a_late_attempt_in(root):
    files = {f"W_101_attempt_2020-01-{day}-10-00-00_x.ipynb": str(day) for day in (14, 17)}
    set_due(Course.load(root).assignment(FIRST), PAST, None)
    take(root, files)
    assert filed(root) == {"101:x.ipynb": "14"}
    set_due(Course.load(root).assignment(FIRST), datetime(2020, 1, 20), "101")
    take(root, files)
    assert filed(root) == {"101:x.ipynb": "17"}
    assert "not graded" not in (root / "submitted/101" / FIRST / "collected.json").read_text()


def test_moodles_sheet_gives_a_lasting_id_and_the_time(root):
    download = save(root / "d.zip", zipped({f"S_101_assignsubmission_file/{NAME}": solved()}))
    sheet = save(root / "sheet.csv", MOODLE_SHEET)
    run(root, "course", "collect", "1", download, "--sheet", sheet, TZ="Europe/Paris")
    result = results(root)["one@example.org"]
    assert (result.name, result.earned) == ("Student Één", FULL)
    with gradebook(root) as book:
        assert book.find_submission(FIRST, result.student).timestamp == datetime(2027, 1, 4, 16, 3)


def test_changed_work_is_not_hidden_by_an_old_copy_of_the_sheet(root):
    for content in ("old", "new"):
        take(root, {"S_101_assignsubmission_file/x.ipynb": content}, MOODLE_SHEET)
    assert filed(root) == {"one@example.org:x.ipynb": "new"}


def test_a_sheet_that_does_not_go_with_the_download_is_refused(root):
    with pytest.raises(CourseError, match="is from Canvas"):
        take(root, {"S_101_assignsubmission_file/x": ""}, CANVAS_SHEET)
    with pytest.raises(CourseError, match="this assignment's sheet"):
        take(root, {"S_999_assignsubmission_file/x": ""}, MOODLE_SHEET)
