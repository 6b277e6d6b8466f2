"""Whose work is whose: each LMS's names, groups, anonymous marking, times and plain files."""

import io
import json
import zipfile
from datetime import datetime

import nbformat
import pytest
from classroom import FIRST, NAME, grade, gradebook, mark_by_hand, results, solved
from downloads import (
    BLACKBOARD_SHEET,
    CANVAS_SHEET,
    GROUP_SHEET,
    MOODLE_SHEET,
    filed,
    fill,
    records,
    standings_of,
    take,
    zipped,
)
from hypothesis import given
from hypothesis import strategies as st

from course.errors import CourseError
from course.teach.due_and_adjust import set_due
from course.teach.lms import canvas, plain_files
from course.teach.lms.data_classes import Entry, KnownNames
from course.teach.lms.feedback_zip import feedback_archive
from course.teach.model.course import Course
from course.teach.submission.collected_json import Receipt

UUID = "1b4e28ba-2fa1-41d2-883f-0016d3cca427"
OTTERS = "Sea Otters_12_assignsubmission_file"


def read(lms, files, keys=()):
    files = files if isinstance(files, dict) else dict.fromkeys(files, b"")
    entries = [Entry(name, 0, lambda content=content: content) for name, content in files.items()]
    return lms.read(entries, KnownNames(keys, {NAME, "part-1.ipynb", "pipes.csv"}))


def names_in(reading):
    return {attempt.key: sorted(attempt.files) for attempt in reading.attempts}


def returned(root):
    content, _ = feedback_archive(standings_of(root))
    return zipfile.ZipFile(io.BytesIO(content))


@pytest.mark.parametrize(
    ("files", "keys", "expected"),
    [
        (["team_3_4101_9001_x.ipynb"], (), {"4101": ["x.ipynb"]}),
        (["team_3_LATE_4101_9001_7_x.ipynb"], (), {"4101": ["7_x.ipynb"]}),
        (["one_4101_9001_2_x.ipynb"], (), {"4101": ["2_x.ipynb"]}),
        (["one_4101_9001_007_x.ipynb"], (), {"4101": ["007_x.ipynb"]}),
        (["team_2027_4101_9001_x.ipynb"], {"4101"}, {"4101": ["x.ipynb"]}),
        (
            ["one_4101_9001_1234567_x", "two_4102_9002_y"],
            (),
            {"4101": ["1234567_x"], "4102": ["y"]},
        ),
        (
            ["anon_aB3x9_9001_x", "LATE_anon_12345_9002_y"],
            (),
            {"anon_aB3x9": ["x"], "anon_12345": ["y"]},
        ),
        (["anon_4101_9001_x"], (), {"4101": ["x"]}),
        ([f"a_1_2_helpers-{UUID}.py", "a_1_3_tools-1.py"], (), {"1": ["helpers.py", "tools.py"]}),
        (["a_1_2_part-1.ipynb", "a_1_3_photo-1.jpg"], (), {"1": ["part-1.ipynb", "photo-1.jpg"]}),
        (["a_1_2_pipes-2.csv"], (), {"1": ["pipes-2.csv", "pipes.csv"]}),
        (
            {"a_1_2_x.ipynb": b"open('my.tar.gz')", "a_1_3_my-1.tar.gz": b""},
            (),
            {"1": ["my-1.tar.gz", "my.tar.gz", "x.ipynb"]},
        ),
    ],
)
def test_canvas_names(files, keys, expected):
    assert names_in(read(canvas, files, keys)) == expected


@given(
    st.from_regex(r"[a-zé]{1,8}(_[a-z]{1,3})?(_[1-9][0-9]{0,4})?", fullmatch=True),
    st.sampled_from(["", "_LATE"]),
    st.from_regex(r"([0-9]{1,8}_){0,2}work\.ipynb", fullmatch=True),
    st.booleans(),
)
def test_no_canvas_name_goes_to_another_user_if_there_is_a_sheet(name, late, original, has_peer):
    files = [f"{name}{late}_410001_9000001_{original}", *(["b_410002_9000002_x"] * has_peer)]
    assert names_in(read(canvas, files, {"410001", "410002"}))["410001"] == [original]


def test_a_canvas_name_that_could_be_either_of_two_users_is_not_placed(root):
    done = take(root, {"team_2027_4101_9001_x.ipynb": "a"})
    assert filed(root) == {} and "user 2027 or 4101. Give --sheet" in done.refused[0]


def test_anonymous_canvas_work_is_returned_and_later_reaches_its_row(root):
    work = solved(accuracy="from helpers import accuracy")
    helper = "def accuracy(tp, fn, fp, tn): return (tp + tn) / (tp + fn + fp + tn)"
    files = {"9001_mine-1.ipynb": work, "9002_helpers-1.py": helper}
    take(root, {f"anon_aB3x9_{name}": text for name, text in files.items()}, CANVAS_SHEET)
    assert results(root)["anon_aB3x9"].earned == 20
    mark_by_hand(root, "anon_aB3x9", 0)
    assert returned(root).namelist() == ["anon_aB3x9_9001_feedback.ipynb"]
    with pytest.raises(CourseError, match="anonymous"):
        fill(root, CANVAS_SHEET)

    named = {f"two_102_{name}": text for name, text in files.items()}
    take(root, named | {"one_101_9003_all.zip": zipped({NAME: solved()})}, CANVAS_SHEET)
    assert list(results(root)) == ["101", "anon_aB3x9"]
    assert records(fill(root, CANVAS_SHEET)[0])[1]["ID"] == "102"
    pages = returned(root)
    inner = zipfile.ZipFile(io.BytesIO(pages.read("student_101_9003_feedback.zip")))
    assert inner.namelist() == [f"{FIRST}.html"]
    notebook = nbformat.from_dict(json.loads(pages.read("student_102_9001_feedback.ipynb")))
    nbformat.validate(notebook)
    assert "20 of 23" in notebook.cells[1].outputs[0].data["text/html"]


@pytest.mark.parametrize(
    "header",
    [
        GROUP_SHEET.partition("\n")[0],
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert",
    ],
)
def test_a_moodle_groups_work_goes_to_each_member_and_nobody_else(root, header):
    files = {
        f"{OTTERS}/x.ipynb": "otters",
        "Default group_assignsubmission_file/x.ipynb": "default",
        "Stoats_13_assignsubmission_file/x.ipynb": "stoats",
    }
    done = take(root, files, header + "\n" + GROUP_SHEET.partition("\n")[2])
    assert filed(root) == {
        "one@example.org:x.ipynb": "otters",
        "three@example.org:x.ipynb": "otters",
        "four@example.org:x.ipynb": "default",
    }
    assert done.refused == ["Stoats_13: the sheet has no such group."]
    assert Receipt.of(root / "submitted/one@example.org" / FIRST).group == "Sea_Otters"


def test_older_moodle_gives_each_member_a_folder_and_two_groups_may_share_a_name(root):
    take(root, {"Sea Otters-Student One_11_assignsubmission_file_/x": "a"}, GROUP_SHEET)
    done = take(
        root,
        {f"Voles_{n}_assignsubmission_file/x": "b" for n in (1, 2)}
        | {"Sea Otters-Participant_13_assignsubmission_file_/x": "a"},
        GROUP_SHEET,
    )
    assert filed(root) == {"one@example.org:x": "a", "three@example.org:x": "a"}
    assert len(done.refused) == 2


def test_group_work_that_was_collected_without_its_sheet_still_reaches_the_members(root):
    def graded():
        return {row["Identifier"]: row["Grade"] for row in records(fill(root, GROUP_SHEET)[0])}

    files = {f"{OTTERS}/{NAME}": solved()}
    take(root, files)
    grade(root)
    mark_by_hand(root, "12", 3, "Well argued.")
    assert graded() == {"Participant 11": "10.00", "Participant 13": "10.00"}

    assert "marks are in superseded/12/" in take(root, files, GROUP_SHEET).remarks[0]
    assert "Well argued." in filed(root, "superseded")["12:marks.txt"]
    assert list(results(root)) == ["one@example.org", "three@example.org"]
    assert returned(root).namelist() == [f"{OTTERS}_/{FIRST}.html"]
    mark_by_hand(root, "one@example.org", 3)
    assert graded() == {"Participant 11": "10.00"}
    with pytest.raises(CourseError, match="another assignment's worksheet"):
        fill(root, GROUP_SHEET.replace("Participant 1", "Participant 5"))


def test_moodles_status_and_times(root):
    def handed_in(student):
        return (root / "submitted" / student / FIRST / "timestamp.txt").read_text()[:16]

    def notes(student):
        return Receipt.of(root / "submitted" / student / FIRST).notes

    extended = "Submitted for grading - Extension granted until: Friday, 8 January 2027, 5:00 PM"
    sheet = (
        MOODLE_SHEET.replace("5:03 PM", "4:30 PM")
        .replace("9:00 AM", "10:15")
        .replace("two@example.org,Submitted", f'two@example.org,"{extended}"')
    )
    draft = sheet.replace("One@example.org,Submitted", "One@example.org,Draft (not submitted)")
    set_due(Course.load(root).assignment(FIRST), datetime(2027, 1, 4, 16), None, "Europe/Paris")
    files = {f"S_{number}_assignsubmission_file/x": "a" for number in (101, 102)}
    said = "\n".join(take(root, files, draft).remarks)
    assert "Times are read in Europe/Paris" in said and "08 January 2027, 17:00 CET" in said
    assert handed_in("one@example.org") == "2027-01-04 15:30"
    assert handed_in("two@example.org") == "2027-01-04 09:15"
    assert notes("one@example.org") == ["In Moodle its status is: Draft (not submitted)."]
    with gradebook(root) as book:
        assert book.find_submission(FIRST, "two@example.org").duedate == datetime(2027, 1, 8, 16)

    take(root, files, sheet, zone="America/New_York")
    assert (handed_in("one@example.org"), notes("one@example.org")) == ("2027-01-04 21:30", [])


def test_a_moodle_sheet_for_anonymous_marking_gives_no_names(root):
    sheet = (
        "Identifier,Status,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 7,Submitted for grading,,10.00,-\n"
    )
    take(root, {"Participant_7_assignsubmission_file/x": "a"}, sheet)
    with gradebook(root) as book:
        assert [(one.id, one.first_name) for one in book.students] == [("7", "Participant")]


def test_blackboards_sheet_shows_where_a_username_starts(root):
    files = {f"Week_1_s_{n}_attempt_2027-01-04-10-00-00_x": n for n in ("101", "102")}
    take(root, files, BLACKBOARD_SHEET.replace('"10', '"s_10'))
    assert filed(root) == {"s_101:x": "101", "s_102:x": "102"}


def test_plain_names():
    files = [
        *("a.b@example.org.ipynb", "b/in/x.ipynb", "c.ipynb", "c (1).ipynb", "C.jpg", "d.zip"),
        *("e.ipynb.txt", NAME, "Untitled3.ipynb", "roster.csv"),
    ]
    reading = read(plain_files, files)
    assert names_in(reading) == {
        "a.b@example.org": ["a.b@example.org.ipynb"],
        "b": ["in/x.ipynb"],
        "c": ["C.jpg", "c (1).ipynb", "c.ipynb"],
        "d": ["d.zip"],
        "e": ["e.ipynb.txt"],
    }
    assert (len(reading.doubts), [entry.path for entry in reading.unmatched]) == (2, ["roster.csv"])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["mail/a.ipynb", "mail/b/x.ipynb"], {"a:a.ipynb", "b:x.ipynb"}),
        (["download/a.ipynb"], {"a:a.ipynb"}),
        (["a/x.ipynb"], {"a:x.ipynb"}),
        ([f"a/{NAME}", "a/scratch.ipynb"], {f"a:{NAME}", "a:scratch.ipynb"}),
    ],
)
def test_a_zip_of_plain_files_may_be_wrapped_in_a_folder(root, files, expected):
    done = take(root, dict.fromkeys(files, "work"), is_plain=True)
    assert set(filed(root)) == expected and "check their ids: a" in done.remarks[0]


def test_work_that_came_by_mail_replaces_the_same_students_work_from_the_lms(root):
    download = {"S_101_assignsubmission_file/x.ipynb": "old"}
    take(root, download, MOODLE_SHEET)
    take(root, {"One@Example.org.ipynb": "new"}, is_plain=True)
    take(root, download, MOODLE_SHEET)
    assert filed(root) == {"one@example.org:One@Example.org.ipynb": "new"}
    assert list(filed(root, "superseded").values()) == ["old"]
