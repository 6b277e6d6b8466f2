"""The student's commands, and the slips that anyone makes at the command line."""

import json
import shutil
import subprocess
import sys

import pytest
from classroom import NAME, SAMPLE, blank, configure, run, solved, with_cell
from lessons import FIRST, ROOT

from course.errors import CourseError
from course.teach.demo import demo_course as demo
from course.teach.model.course import Course


def test_start_never_overwrites_work(tmp_path):
    run(tmp_path, "course", "start", "--no-launch")
    folder = tmp_path / "my-lessons"
    first, second, *others = sorted(folder.glob("*/*.ipynb"))
    first.write_text("mine")
    second.unlink()
    assert "1 copied" in run(tmp_path, "course", "start", "--no-launch")
    assert sorted(folder.glob("*/*.ipynb")) == [first, second, *others]
    assert first.read_text() == "mine"


@pytest.mark.parametrize(
    ("notebook", "status", "says"),
    [
        (with_cell("input()"), 0, "7 of 7"),
        (blank(), 1, "Not attempted"),
        (with_cell("import os; os._exit(1)", solved(accuracy="accuracy = print")), 1, "6 of 7"),
    ],
)
def test_check(tmp_path, notebook, status, says):
    (tmp_path / NAME).write_text(json.dumps(notebook))
    shutil.copy(SAMPLE / "release" / FIRST / "checks.json", tmp_path)
    assert says in run(tmp_path, "course", "check", NAME, status=status)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["grade", "01-confusion"], "The lessons are 01-confusion-matrix"),
        (["check", "missing.ipynb"], "No such file"),
        (["check", "nbgrader_config.py"], "not a notebook"),
        (["due", "1", "01/02/2027"], "day first or month first"),
        (["collect", "1", "missing.zip"], "No such file"),
        (["export", "--output", "a.csv"], "nothing to export"),
        (["start", "nbgrader_config.py"], "Not a directory"),
        (["publish", "source"], "holds other files"),
    ],
)
def test_a_slip_gets_one_clear_line(root, arguments, says):
    (line,) = run(root, "course", *arguments, status=1).splitlines()
    assert says in line


def test_the_wrong_folder(tmp_path):
    (line,) = run(tmp_path, "course", "grade", status=1).splitlines()
    assert "not in a course folder" in line


@pytest.mark.parametrize("setting", [{"secs": 3}, {"memory_mb": "1GB"}, {"late_penalty": 0.1}])
def test_a_doubtful_setting_is_refused(root, setting):
    configure(root, **setting)
    with pytest.raises(CourseError, match=next(iter(setting))):
        Course.load(root)


def test_the_demo_keeps_to_its_own_folder(root):
    before = set(root.iterdir())
    printed = run(root, "course", "demo")
    assert set(root.iterdir()) - before == {root / "demo"}
    assert "23 graded" in printed and len(printed.splitlines()) <= 24
    assert all((root / name).is_file() for name in printed.split() if name.endswith(".html"))
    assert "demo/public/docs/index.html" in printed and (root / "demo/public/docs").is_dir()
    assert len(list(root.glob("demo/feedback/*/*/*.html"))) == demo.STUDENTS - 1


def test_help_imports_nothing_slow():
    script = "import sys, course.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"numpy", "nbgrader", "IPython", "rich"} & set(modules)
