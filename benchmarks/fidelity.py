"""Grade honest notebooks here and in a real kernel: `python -m benchmarks.fidelity [EACH]`."""

import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.bench import LESSONS, scratch_course
from benchmarks.habits import code_cell, habitual_notebook
from course.files import write_atomically
from course.runner.cells import Document, grade_id, is_code
from course.teach.build.example_outputs import ThisPython
from course.teach.build.release_folder import copy_files
from course.teach.grader import Grader
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course

# Every cell still runs. Only the drawing of the lessons' pictures, which takes longest, does not.
DRAW_NOTHING = """
get_ipython().display_formatter.mimebundle_formatter.enabled = False
get_ipython().display_formatter.ipython_display_formatter.enabled = False
"""


@dataclass(frozen=True)
class Comparison:
    student: str
    exercise: str
    ours: float | None
    kernel: float


def compare(root: Path, lessons: list[str], each: int, habits: int) -> Iterator[Comparison]:
    course = Course.load(root)
    assignments = list(map(course.assignment, lessons))
    notebooks = {}
    for lesson in lessons:
        for seed in range(each):
            student = f"{lesson[:2]}-{seed}"
            notebooks[student] = habitual_notebook(root, lesson, seed, habits)
            path = course.folders.of("submitted", lesson, student) / f"{lesson}.ipynb"
            write_atomically(path, json.dumps(notebooks[student]))
    for summary in Grader(course).grade(assignments):
        for card in summary.scorecards:
            assert not card.outcome.cause, card
            points = run_all(summary.assignment, notebooks[card.student])
            for score in card.scores:
                if not score.exercise.by_hand:
                    exercise = score.exercise.id
                    yield Comparison(card.student, exercise, score.points, points[exercise])


def run_all(assignment: Assignment, notebook: Document) -> dict[str, float]:
    """Run every cell in a new kernel, and return each test cell's points, hidden part included."""
    tests = {one.id: one.source for one in assignment.exercises if not one.by_hand}
    code = [cell for cell in notebook["cells"] if is_code(cell)]
    sources = [DRAW_NOTHING, *(tests.get(grade_id(cell), cell["source"]) for cell in code)]
    document = nbformat.from_dict({"cells": list(map(code_cell, sources)), "metadata": {}})
    with tempfile.TemporaryDirectory(dir=assignment.course.root) as scratch:
        copy_files(assignment, folder := Path(scratch, "work"))
        NotebookClient(
            document,
            kernel_manager_class=ThisPython,
            resources={"metadata": {"path": str(folder)}},
            allow_errors=True,
        ).execute(env=os.environ | {"NBGRADER_EXECUTION": "autograde"})
    return {
        grade_id(cell): sum(
            float(output.data["text/plain"])
            for output in ran.outputs
            if output.output_type == "execute_result"
        )
        for cell, ran in zip(code, document.cells[1:], strict=True)
        if grade_id(cell) in tests
    }


if __name__ == "__main__":
    each, tally = int(sys.argv[1]) if sys.argv[1:] else 40, Counter[str]()
    with scratch_course() as course_root:
        for one in compare(course_root, LESSONS, each, habits=6):
            if one.ours == one.kernel:
                tally["the same"] += 1
            else:
                tally["more here" if (one.ours or 0) > one.kernel else "held or less here"] += 1
                print(one, flush=True)
    print(f"{len(LESSONS) * each} notebooks. Exercises: {dict(tally)}")
