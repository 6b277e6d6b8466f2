"""Write a lesson's released folder: the notebook with its outputs, its checks, and its data."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import nbformat

from course.authoring.executing import add_outputs
from course.authoring.proofreading import find_leaks, proofread
from course.authoring.stripping import for_students, read_source
from course.cells import Notebook, is_answer, is_code, is_test
from course.checking.exercises import Exercise
from course.checking.hidden import load_exercises
from course.checking.table import Table, cell_key
from course.errors import CourseError
from course.layout import CHECKS_FILE

MOST_BYTES = 1_500_000
# Another notebook or an editor's backup beside the source would carry the solutions with it.
NEVER_RELEASED = shutil.ignore_patterns("*.ipynb*", ".*", "__pycache__", "*~")


def make_table(lesson: str, released: Notebook, exercises: Mapping[str, Exercise]) -> Table:
    code = [cell for cell in released["cells"] if is_code(cell) and not is_test(cell)]
    return Table(
        lesson,
        checks={name: exercise.check for name, exercise in exercises.items()},
        examples=[cell_key(cell["source"]) for cell in code if not is_answer(cell)],
        stubs=[cell_key(cell["source"]) for cell in code if is_answer(cell)],
    )


def write_lesson(root: Path, lesson: str, folder: Path) -> None:
    """Build into `folder`, which must not exist yet."""
    source, exercises = read_source(root, lesson), load_exercises(root, lesson)
    shutil.copytree(root / "source" / lesson, folder, ignore=NEVER_RELEASED)
    try:
        proofread(source, exercises)
        released = for_students(source)
        find_leaks(source, released)
        table = make_table(lesson, released, exercises)
        (folder / CHECKS_FILE).write_text(table.dumps(), encoding="utf-8")
        add_outputs(released, folder)
    except CourseError as error:
        raise CourseError(f"{lesson}, {error}") from error
    content = (nbformat.writes(nbformat.from_dict(released)) + "\n").encode()
    if len(content) >= MOST_BYTES:
        raise CourseError(f"{lesson} is {len(content):,} bytes; the limit is {MOST_BYTES:,}.")
    (folder / f"{lesson}.ipynb").write_bytes(content)
