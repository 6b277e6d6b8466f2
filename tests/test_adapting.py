"""What docs/adapting.md says: own points, private assignments, and taking a new release."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from classroom import (
    ACTIVATED,
    FIRST,
    NAME,
    SECOND,
    WRITTEN,
    cell,
    command,
    edit_source,
    feedback,
    gradebook,
    hand_in,
    make_course,
    mark_by_hand,
    results,
    run,
    set_syllabus,
    solved,
)
from downloads import records
from homework import do_homework, make_homework
from lessons import ROOT

from course.runner.cells import read_notebook
from course.teach.model.course import Course
from course.teach.model.marking_guide import guide_lines
from course.workspace.in_memory_lesson import files_in


def released_text(root):
    return "\n".join(
        one["source"] for one in read_notebook(root / "release" / FIRST / NAME)["cells"]
    )


def test_own_points_reach_the_headings_the_guide_the_marks_and_stock_nbgrader(root):
    hand_in(root, "a", solved(baseline="pass"))
    results(root)
    mark_by_hand(root, "a", 3)
    untouched = files_in(root / "source"), files_in(root / "grader_tests")
    set_syllabus(root, points={"1/confusion": 5, f"{FIRST}/baseline": 0, f"1/{WRITTEN}": 1})
    assert "course build" in command(root, "grade", status=1)
    assert "Manual marks scaled in proportion: 1" in command(root, "build")
    assert (files_in(root / "source"), files_in(root / "grader_tests")) == untouched
    assert re.findall(r"Exercise [146].*\((.*)\)", released_text(root)) == [
        *("5 points", "optional", "1 point")
    ]
    (written,) = [one for one in Course.load(root).assignment(FIRST).exercises if one.by_hand]
    assert [line.points for line in guide_lines(written)] == [0.33, 0.34, 0.33]
    assert results(root)["a"].total == 21 and "21 of 21" in feedback(root, "a")
    shutil.copy(root / "submitted/a" / FIRST / NAME, root / "release" / FIRST / "mine.ipynb")
    run(root / "release" / FIRST, "course", "check", "mine.ipynb")

    (root / "nbgrader_config.py").write_text("")
    hand_in(root, "b", solved())
    run(root, "nbgrader", "autograde", FIRST, "--student", "b")
    with gradebook(root) as book:
        assert book.find_submission(FIRST, "b").score == 20


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"points": {"1/acuracy": 2}}, "Choose from: confusion"),
        ({"points": {"7/accuracy": 2}}, "c.Syllabus.points names '7'"),
        ({"points": {"accuracy": 2}}, "like"),
        ({"points": {"1/accuracy": -1}}, "c.Syllabus"),
        ({"private": ["midtrem"]}, "c.Syllabus.private names 'midtrem'"),
    ],
)
def test_a_wrong_setting_is_refused(root, settings, cause):
    set_syllabus(root, **settings)
    assert cause in command(root, "build", status=1)


def test_a_private_assignment_is_graded_and_never_published(tmp_path):
    root, public = make_course(tmp_path / "course", (FIRST, SECOND)), tmp_path / "public"
    set_syllabus(root, lessons=[1], private=[2])
    hand_in(root, "a", solved(SECOND), lesson=SECOND)
    command(root, "grade")
    command(root, "export", "--totals", "--output", "totals.csv")
    assert records((root / "totals.csv").read_bytes())[0][SECOND] == "2.0"
    assert f"first time: {FIRST}." in command(root, "publish", public, "--self-study")
    command(root, "start", "--no-launch")
    for folder in (public / "release", public / "docs", root / "my-lessons"):
        files = files_in(folder)
        assert files and not [name for name in files if SECOND in name]
        assert not [name for name in files if b"second sample lesson" in files[name]]

    for name in ("pyproject.toml", "hatch_build.py", "README.md"):
        shutil.copy(ROOT / name, root)
    for name in ("course", "docs"):
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    build = [sys.executable, "-m", "build", "--no-isolation", "--sdist", "--wheel", root]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(*root.glob("dist/*.whl")) as wheel:
        assert f"course/lessons/{FIRST}/{NAME}" in wheel.namelist()
        assert SECOND not in str(wheel.namelist())
    with tarfile.open(*root.glob("dist/*.tar.gz")) as sdist:
        assert FIRST in str(sdist.getnames()) and SECOND not in str(sdist.getnames())

    set_syllabus(root, lessons=[], private=[])
    assert f"first time: {SECOND}." in command(root, "publish", public)
    assert "first time" not in command(root, "publish", public)


def test_publish_warns_of_a_missing_prerequisite(tmp_path):
    root = make_course(tmp_path / "course", (FIRST, SECOND))
    set_syllabus(root, lessons=[2])
    assert f"{SECOND} needs {FIRST}, which is left out" in command(root, "publish", tmp_path / "a")


def test_a_new_lesson_enters_no_total_until_it_is_handed_in(tmp_path):
    root = make_course(tmp_path, (FIRST, SECOND))
    hand_in(root, "a", solved())
    command(root, "build", 2)
    command(root, "grade")
    command(root, "export", "--totals", "--output", "totals.csv")
    run(root, "nbgrader", "export")
    for name in ("totals.csv", "grades.csv", "reports/term.html"):
        assert FIRST in (root / name).read_text() and SECOND not in (root / name).read_text()


def test_the_recipe_for_taking_a_new_release(tmp_path):
    def shell(folder, script):
        name = {f"GIT_{who}_NAME": "A" for who in ("AUTHOR", "COMMITTER")}
        environment = ACTIVATED | name | {"EMAIL": "a@example.org", "HOME": str(tmp_path)}
        subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, check=True)

    def rewrite(root, index, text):
        edit_source(root, lambda notebook: notebook["cells"][index].update(source=text))
        shell(root, "course build && git add -A && git commit -qm Edit")

    theirs, ours = make_course(tmp_path / "theirs"), tmp_path / "ours"
    for name in (".gitattributes", ".gitignore"):
        shutil.copy(ROOT / name, theirs)
    shell(
        theirs, "git init -qb main && git add -A && git commit -qm Start && git clone -q . ../ours"
    )
    set_syllabus(ours, points={"1/accuracy": 4})
    rewrite(ours, 1, "Our own welcome.")  # each side writes the whole notebook on one line
    rewrite(theirs, -3, "## Summary card\n\nTheir correction.")

    guide = (ROOT / "docs/adapting.md").read_text().partition("## Take a new release")[2]
    recipe = "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)).replace("URL", str(theirs))
    shell(ours, re.sub(r"(?m)^pip install.*", "", recipe))

    for expected in ("Our own welcome.", "Their correction.", "Accuracy ★ (4 points)"):
        assert expected in released_text(ours)
    assert cell(json.loads((ours / "source" / FIRST / NAME).read_text()), "accuracy")
    shell(ours, "git diff --exit-code HEAD")


def test_partial_credit_from_a_plain_test_is_scaled(tmp_path):
    make_homework(tmp_path)
    path = tmp_path / "source/hw/one.ipynb"
    path.write_text(path.read_text().replace("assert x == 4", "x / 4"))
    (tmp_path / "nbgrader_config.py").write_text("c = get_config()\n")
    set_syllabus(tmp_path, points={"hw/cell-3": 6})
    command(tmp_path, "build")
    for x in (1, 4):
        do_homework(tmp_path, str(x), x=f"x = {x}")
    assert [card.so_far for card in results(tmp_path, "hw").values()] == [1.5, 6]
