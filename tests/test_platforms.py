"""The commands on a simulated Mac and a simulated Windows."""

import shutil
import subprocess
import sys

import pytest
from classroom import SAMPLE, grade
from homework import HOMEWORK, do_homework, make_homework
from lessons import ROOT

ADVICE = (
    "Grading needs Linux: use WSL, a container or Gradescope (`course gradescope`). "
    "docs/platforms.md has the steps."
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("graded") / "course"
    root.mkdir()
    shutil.copy(SAMPLE / "nbgrader_config.py", root)
    do_homework(make_homework(root), "zoë")
    grade(root, HOMEWORK)
    return root


def endings_on(system, root, *commands):
    """The exit status of each command, or the line with which it stopped."""
    python = [sys.executable, "-X", "warn_default_encoding", ROOT / "tests/other_system.py"]
    done = subprocess.run([*python, system, *commands], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return dict(line.split(" => ") for line in done.stdout.splitlines() if " => " in line)


def test_on_windows_all_but_grading_works(graded, tmp_path):
    """Windows lacks all that a Mac lacks."""
    root = shutil.copytree(graded, tmp_path / "course")
    shutil.copytree(root / "submitted/zoë" / HOMEWORK, tmp_path / "mail/b")
    commands = [
        "build",
        "publish ../public",
        "start ../mine --no-launch",
        "check ../mail/b/one.ipynb",
        "gradescope hw --output ../hw.zip",
        "due hw '2027-03-01 17:00 UTC'",
        "collect hw ../mail --plain",
        "mark hw --markers a",
        "export --totals --output ../totals.csv",
        "archive ../archive",
    ]
    refused = ["demo", "grade", "grade --no-sandbox"]
    endings = endings_on("win32", root, *refused, *commands)
    assert endings == dict.fromkeys(commands, "0") | dict.fromkeys(refused, ADVICE)
    for made in ("public/docs/index.html", "mine/hw", "hw.zip", "archive/submitted/b"):
        assert (tmp_path / made).exists()


def test_a_mac_grades_only_if_told_to_do_without_the_sandbox(graded, tmp_path):
    root = shutil.copytree(graded, tmp_path / "course")
    do_homework(root, "b")
    endings = endings_on("darwin", root, "demo", "grade", "grade --no-sandbox")
    assert endings == {"demo": ADVICE, "grade": ADVICE, "grade --no-sandbox": "0"}
    assert (root / "feedback/b").exists() and not (root / "demo").exists()
