"""`course grade` beside stock nbgrader, on the assignments that are named, or on all.

They are the lessons, nbgrader's `ps1`, and `large`, a homework with 100 MB of data.
With --busy, a fifth of the class use a lesson's variables and draw plots of their own.
With --scale: 2,000 students, and endless loops.
"""

import json
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
from nbgrader.api import Gradebook

from benchmarks import large_homework, ps1
from benchmarks.bench import LESSONS, command, hand_in, scratch_course
from course.files import write_atomically
from course.teach.due_and_adjust import set_due
from course.teach.model.course import Course

CLASS, SAMPLE, LARGE_CLASS, LOOPS = 200, 5, 2000, 4
Fill = Callable[[Path, range], None]  # hands in the work of these students
# For each plain assignment: how to add it to a course, and how to answer it.
HOMEWORK = {
    "ps1": (lambda root: ps1.add_examples(root, "ps1"), ps1.answered),
    large_homework.NAME: (large_homework.add_homework, large_homework.answered),
}


def hand_in_homework(name: str, root: Path, numbers: range) -> None:
    add, answered = HOMEWORK[name]
    add(root)
    command(root, "course", "build", name)
    for number in numbers:
        for path in (root / "release" / name).glob("*.ipynb"):
            text = json.dumps(answered(path, number), indent=1)
            write_atomically(root / "submitted" / f"s{number:04}" / name / path.name, text)


def sample_scores(root: Path, lesson: str) -> list[dict[str, float]]:
    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        submissions = [book.find_submission(lesson, f"s{number:04}") for number in range(SAMPLE)]
        return [
            {grade.name: grade.auto_score for one in submission.notebooks for grade in one.grades}
            for submission in submissions
        ]


def beside_stock(lesson: str, fill: Fill) -> None:
    with scratch_course() as root:
        fill(root, range(CLASS))
        ours, again = (command(root, "course", "grade", lesson) for _ in range(2))
        scores = sample_scores(root, lesson)
    with scratch_course() as root:
        fill(root, range(SAMPLE))
        (root / "nbgrader_config.py").write_text(ps1.HEADER if lesson == "ps1" else "")
        set_due(Course.load(root).assignment(lesson), None, None)  # registers the lesson
        steps = ("autograde", "generate_feedback")
        stock = sum(command(root, "nbgrader", step, lesson) for step in steps)
        # A class would share nbgrader's start-up, so the sample is not charged for it.
        stock -= len(steps) * command(root, "nbgrader", "autograde", "none", check=False)
        assert sample_scores(root, lesson) == scores
    each = stock / SAMPLE
    print(
        f"{lesson}: {CLASS} in {ours:.1f} s, and {again:.1f} s with nothing changed. "
        f"Stock takes {each:.2f} s each, for the same scores: {each * CLASS / ours:.0f} times.",
        flush=True,
    )


def grade_with_memory(root: Path, lesson: str) -> tuple[float, float]:
    """Return the seconds, and the peak MB of all the processes with shared pages counted once."""
    peak, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.5):
            total = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    total += process.memory_full_info().pss
            peak = max(peak, total)

    threading.Thread(target=watch, daemon=True).start()
    taken = command(root, "course", "grade", lesson)
    done.set()
    return taken, peak / 2**20


def at_scale(lesson: str) -> None:
    for size, loops in [(CLASS, LOOPS), (LARGE_CLASS, 0)]:
        with scratch_course() as root:
            hand_in(root, lesson, range(size))
            hand_in(root, lesson, range(0, size, size // LOOPS)[:loops], "while True: pass")
            taken, peak = grade_with_memory(root, lesson)
        print(
            f"{size} students, {loops} endless loops: {taken:.1f} s, "
            f"{1000 * taken / size:.0f} ms each, {peak:.0f} MB"
        )


def hand_in_lesson(lesson: str, root: Path, numbers: range) -> None:
    hand_in(root, lesson, numbers)
    if "--busy" in sys.argv:
        hand_in(root, lesson, numbers[::5], is_busy=True)


if __name__ == "__main__":
    if "--scale" in sys.argv:
        at_scale(LESSONS[0])
    else:
        for name in [one for one in sys.argv[1:] if one != "--busy"] or [*LESSONS, *HOMEWORK]:
            beside_stock(
                name, partial(hand_in_homework if name in HOMEWORK else hand_in_lesson, name)
            )
