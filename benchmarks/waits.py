"""Every other wait, for students and for instructors."""

import json
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.bench import (
    LESSONS,
    ROOT,
    command,
    hand_in,
    new_kernel,
    scratch_course,
    seconds,
    submission,
)
from course.files import write_atomically
from course.layout import notebook_in
from course.runner.cells import is_code, is_test
from course.teach.demo.synthetic_answers import model_answers, synthetic_notebook
from course.teach.due_and_adjust import set_due
from course.teach.model.course import Course

FIRST = LESSONS[0]
LIBRARIES = (
    "import ipywidgets, matplotlib.pyplot, numpy, scipy.special, sklearn.datasets, "
    "sklearn.linear_model, sklearn.metrics, sklearn.pipeline"
)
# What the Formgrader's button calls, in a server that has nbgrader imported already.
BUTTON = f"""
import time
from nbgrader.apps import NbGrader, NbGraderAPI
app = NbGrader()
app.load_config_file()
for student in ("s0000", "s0001"):
    start = time.perf_counter()
    assert NbGraderAPI(config=app.config).autograde("{FIRST}", student)["success"]
    print(time.perf_counter() - start)
"""


def in_a_new_kernel(folder: Path, sources: list[str]) -> list[float]:
    with new_kernel(folder) as run:
        return [seconds(partial(run, source)) for source in sources]


def student(root: Path, lesson: str) -> None:
    notebook = synthetic_notebook(ROOT, lesson, model_answers(ROOT, lesson))
    cells, path = list(filter(is_code, notebook["cells"])), notebook_in(root / "release", lesson)
    write_atomically(path, json.dumps(notebook))
    runs = [in_a_new_kernel(path.parent, [cell["source"] for cell in cells]) for _ in range(3)]
    times = [median(column) for column in zip(*runs, strict=True)]
    bare = median(in_a_new_kernel(path.parent, [LIBRARIES])[0] for _ in range(3))
    slowest = max(time for time, cell in zip(times, cells, strict=True) if is_test(cell))
    ours = command(path.parent, "course", "check", path, repeats=3)
    theirs = command(path.parent, "nbgrader", "validate", path, repeats=3)
    print(
        f"{lesson}: first cell {times[0]:.2f} s ({times[0] / bare:.2f} of the bare imports), "
        f"slowest check {1000 * slowest:.0f} ms, Run All {sum(times):.1f} s, "
        f"course check {ours:.1f} s (validate {theirs:.1f} s: {theirs / ours:.1f} times)"
    )


def button(config: str) -> list[float]:
    with scratch_course() as root:
        write_atomically(root / "nbgrader_config.py", config)
        set_due(Course.load(root).assignment(FIRST), None, None)  # registers the lesson
        hand_in(root, FIRST, range(2))
        command = [sys.executable, "-c", BUTTON]
        done = subprocess.run(command, cwd=root, capture_output=True, check=True)
        return list(map(float, done.stdout.split()))


def week(size: int) -> None:
    with scratch_course() as root:
        with zipfile.ZipFile(root / "canvas.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(size):
                archive.writestr(f"s_{number}_{number}_work.ipynb", submission(FIRST, number))
        rows = [f"S {number},{number}," for number in range(size)]
        write_atomically(
            root / "a.csv", "\n".join(["Student,ID,Lesson 1 (1)", "Points Possible,,10", *rows])
        )
        collect = command(root, "course", "collect", FIRST, "canvas.zip", "--sheet", "a.csv")
        command(root, "course", "grade")
        export = command(root, "course", "export", FIRST, "--sheet", "a.csv", "--output", "b.csv")
    print(f"{size} students: collect {collect:.1f} s, export {export:.1f} s")


if __name__ == "__main__":
    print(f"course --help {command(ROOT, 'course', '--help', repeats=9):.2f} s")
    with scratch_course() as course:
        print(f"course build {command(course, 'course', 'build'):.0f} s")
        for name in sys.argv[1:] or LESSONS:
            student(course, name)
    clicks = zip(button((ROOT / "nbgrader_config.py").read_text()), button(""), strict=True)
    for click, (ours, stock) in enumerate(clicks, start=1):
        print(
            f"Autograde click {click}: {ours:.1f} s (stock {stock:.1f} s: {stock / ours:.1f} times)"
        )
    week(30)
    week(2000)
