"""What the Formgrader's buttons and lists call, and the exchange behind them."""

import getpass
import json
import shutil
from datetime import datetime
from pathlib import Path

import nbgrader
import pytest
from classroom import (
    FIRST,
    FULL,
    NAME,
    configure,
    hand_in,
    mark_by_hand,
    results,
    solved,
)
from nbgrader.apps import NbGraderAPI
from traitlets.config import Config

from course.files import write_atomically
from course.teach.due_and_adjust import set_due
from course.teach.model.course import Course
from course.teach.submission.collected_json import Receipt

PS1 = Path(nbgrader.__file__).parent / "docs/source/user_guide/source/ps1"


def formgrader(root):
    config = Config(Course.load(root).config)
    config.CourseDirectory.root = str(root)
    config.ExchangeCollect.check_owner = False
    return NbGraderAPI(config=config)


def submit(root, student, time, files, lesson=FIRST):
    stamp = f"2027-03-{time}.000000 UTC"
    folder = root / "exchange/judging-a-classifier/inbound" / f"{student}+{lesson}+{stamp}+x1Y2"
    stamps = {"timestamp.txt": stamp, "submission_secret.txt": f"{student} {time}"}
    for name, content in (files | stamps).items():
        write_atomically(folder / name, content)
    return folder


def released_pages(root):
    return [path.read_text() for path in root.glob("exchange/*/feedback/*.html")]


def log_of(result):
    assert max(map(len, result["log"].splitlines())) <= 70  # or the dialog cuts it off
    return " ".join(result["log"].split())


def succeeded(result):
    assert result["success"], result
    return log_of(result)


def failed(result):
    assert not result["success"] and "error" not in result, result
    return log_of(result)


def test_a_fresh_course_can_be_released(root):
    api = formgrader(root)
    assert not api.exchange_missing and api.get_assignments()[0]["releaseable"]
    assert "WARNING" not in succeeded(api.release_assignment(FIRST))


def test_the_exchange_takes_the_newest_copy_that_was_on_time_for_that_student(root):
    def work():
        return {p.parts[-3]: p.read_text() for p in root.glob("submitted/*/*/x.ipynb")}

    api, lesson = formgrader(root), Course.load(root).assignment(FIRST)
    set_due(lesson, datetime(2027, 3, 1, 23, 59), None)
    set_due(lesson, datetime(2027, 3, 3), "extended")
    again = {"extended": "02 12:00:00", "seconds": "01 23:59:30", "late": "02 00:00:00"}
    for student in again:
        submit(root, student, "01 09:00:00", {"x.ipynb": "old"})
    succeeded(api.collect(FIRST))
    for student, time in again.items():
        submit(root, student, time, {"x.ipynb": "new"})
    folder = submit(root, "only+late", "05 09:00:00", {"x.ipynb": "new"})
    (folder / NAME).symlink_to(root / "source" / FIRST / NAME)
    assert "late: A late resubmission" in succeeded(api.collect(FIRST))
    assert work() == {"extended": "new", "seconds": "new", "late": "old", "only+late": "new"}
    assert "is not graded" in Receipt.of(root / "submitted/late" / FIRST).notes[0]
    assert len(list(root.glob("superseded/*/*/*/x.ipynb"))) == 2
    assert (root / "submitted/only+late" / FIRST / NAME).is_symlink()

    set_due(lesson, datetime(2027, 3, 3), "late")
    succeeded(api.collect(FIRST))
    assert work()["late"] == "new" and not Receipt.of(root / "submitted/late" / FIRST).notes


def test_no_button_reports_success_for_stale_or_missing_feedback(root):
    api = formgrader(root)
    succeeded(api.release_assignment(FIRST))
    assert "holds nothing" in failed(api.release_feedback(FIRST))
    submit(root, "a", "01 09:00:00", {NAME: json.dumps(solved())})
    submit(root, "damaged", "01 09:00:00", {NAME: '{"cells": ['})
    succeeded(api.collect(FIRST))
    hand_in(root, "by-mail", solved())
    assert "since it was autograded" in failed(api.release_feedback(FIRST, "a"))
    cause = f"{NAME}: the file is cut short or damaged."
    assert f"damaged has no score and no feedback: {cause}" in failed(api.generate_feedback(FIRST))

    mark_by_hand(root, "a", 2)
    succeeded(api.release_feedback(FIRST, "a"))
    (page,) = released_pages(root)
    assert f"{FULL + 2} of 23" in page
    mark_by_hand(root, "a", 3)
    said = failed(api.release_feedback(FIRST))
    assert f"damaged gets no feedback: {cause}" in said and "did not come through the" in said
    (page,) = released_pages(root)
    assert "23 of 23" in page


def test_scores_are_shown_after_the_late_penalty_and_follow_marks_and_deadlines(root):
    def shown():
        rows = [
            *api.get_submissions(FIRST),
            *api.get_notebook_submissions(FIRST, FIRST),
            *api.get_students(),
            *api.get_student_submissions("a"),
            *api.get_student_notebook_submissions("a", FIRST),
        ]
        averages = [*api.get_assignments(), *api.get_notebooks(FIRST)]
        return {row["score"] for row in rows} | {round(row["average_score"], 2) for row in averages}

    def move(text):
        with api.gradebook as book:
            return book.update_or_create_assignment(FIRST, duedate=text).duedate

    configure(root, late_penalty=10)
    api = formgrader(root)
    hand_in(root, "a", solved())
    hand_in(root, "a", "2027-03-04 12:00:00.000000 UTC", "timestamp.txt")
    results(root)
    assert move("2027-03-01T17:00 -0800") == datetime(2027, 3, 2, 1)
    set_due(Course.load(root).assignment(FIRST), datetime(2027, 3, 4), "a")
    assert shown() == {18}
    move("2027-03-03T17:00 +0000")
    mark_by_hand(root, "a", 3)
    assert shown() == {20.7} == {results(root)["a"].total}
    move("2027-03-05T17:00 +0000")
    assert shown() == {23}


def test_a_plain_assignment_from_its_creation_to_released_feedback(root):
    api, student = formgrader(root), getpass.getuser()
    api.get_assignments()
    with api.gradebook as book:
        book.update_or_create_assignment("ps1", duedate=None)
    (root / "source/ps1").mkdir()
    assert "holds no notebook yet" in failed(api.generate_assignment("ps1"))
    shutil.copytree(PS1, root / "source/ps1", dirs_exist_ok=True)
    succeeded(api.generate_assignment("ps1"))
    succeeded(api.release_assignment("ps1"))
    work = {path.name: path.read_bytes() for path in PS1.glob("*.ipynb")}
    submit(root, student, "01 09:00:00", work, "ps1")
    succeeded(api.collect("ps1"))
    succeeded(api.autograde("ps1", student))
    assert api.get_submission("ps1", student)["score"] == pytest.approx(3)
    succeeded(api.release_feedback("ps1"))
    assert len(released_pages(root)) == 2
