"""Write an assignment's released folder: its notebooks, its checks, and its other files."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import compute_checksum, ignore_patterns

from course.errors import CourseError
from course.files import write_atomically
from course.layout import CHECKS_FILE
from course.runner.cells import Cell, Document, cell_key, checked_name, grading_of, is_answer
from course.teach.build.answer_leaks import check_for_leaks
from course.teach.build.example_outputs import add_outputs
from course.teach.build.model_answer_check import grade_model_answer
from course.teach.build.source_checks import (
    check_cells,
    check_each_declaration_is_used_once,
    misstated_points,
)
from course.teach.build.student_version import check_source, for_students, write_autotests
from course.teach.model.assignment import Assignment
from course.teach.model.assignment_folder import EARLIER_CELLS_FILE
from course.teach.model.notebook import Notebook
from course.teach.score.notebook_tests import OpenSession
from course.teach.submission.misplaced_answers import comment_keys

MAX_BYTES = 1_500_000  # of a lesson with its outputs
# Notebooks are stripped and written one by one. An editor's backup would carry the solutions.
NEVER_COPIED = ["*.ipynb*", ".*", "__pycache__", "*~"]


def copy_files(assignment: Assignment, folder: Path) -> None:
    """Copy the files that students get unchanged, by nbgrader's `ignore` and `include` settings."""
    settings = CourseDirectory(config=assignment.course.config)
    # By default nbgrader would leave out any file above 100 MB.
    largest = assignment.course.config.CourseDirectory.get("max_file_size")
    ignore = ignore_patterns([*NEVER_COPIED, *settings.ignore], settings.include, largest)
    shutil.copytree(assignment.source, folder, ignore=ignore)


def draft_release(current: Assignment, folder: Path) -> tuple[Assignment, list[str]]:
    """Release the assignment in `folder`, without outputs. Return it, and remarks."""
    draft, remarks = Assignment(current.course, current.name, folder), []
    copy_files(current, folder)
    for path in draft.source_paths:
        notebook = Notebook(draft, path.stem)
        with _errors_name(notebook):
            remarks += [f"{_place(notebook)}: {remark}." for remark in _write_stripped(notebook)]
    try:
        check_each_declaration_is_used_once(draft)
        write_atomically(folder / CHECKS_FILE, draft.table.dumps())
        remarks += [f"{draft.name}/{remark}" for remark in check_for_leaks(draft)]
    except CourseError as error:
        raise CourseError(f"{draft.name}: {error}") from error
    _remember_earlier_cells(current, draft)
    return draft, remarks


def finish_notebook(
    open_session: OpenSession, assignment: Assignment, notebook: Notebook
) -> list[str]:
    """Give a lesson its outputs, and grade the model answer. Return remarks."""
    with _errors_name(notebook):
        is_ungraded_lesson = assignment.is_lesson and not assignment.points
        warnings = _write_with_outputs(notebook) if notebook.checks or is_ungraded_lesson else []
        remarks = warnings + grade_model_answer(assignment, notebook, open_session)
    return [f"{_place(notebook)}: {remark}" for remark in remarks]


def _write_stripped(notebook: Notebook) -> list[str]:
    check_source(notebook)
    checked = set(map(checked_name, notebook.authored_cells))
    declared = {
        name: one for name, one in notebook.assignment.declarations.items() if name in checked
    }
    check_cells(notebook.authored_cells, declared)
    misstated = list(misstated_points(notebook.authored_cells))
    if misstated and declared:
        raise CourseError(misstated[0])
    write_autotests(notebook)
    write_atomically(
        notebook.assignment.release / notebook.file_name, _text(for_students(notebook))
    )
    return misstated


def _write_with_outputs(notebook: Notebook) -> list[str]:
    """Save the notebook with its examples' outputs. Return the warnings that they printed."""
    document = for_students(notebook)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # It runs in a copy, so that no file that it writes is released.
        folder = shutil.copytree(notebook.assignment.release, Path(scratch, notebook.name))
        warnings = add_outputs(document, folder)
    content = _text(document).encode()
    if len(content) >= MAX_BYTES:
        raise CourseError(f"it is {len(content):,} bytes; the limit is {MAX_BYTES:,}.")
    write_atomically(notebook.assignment.release / notebook.file_name, content)
    return warnings


def _remember_earlier_cells(current: Assignment, draft: Assignment) -> None:
    """Record the text that this release drops. Students may hand it in, but did not write it."""
    before = [cell for notebook in current.released for cell in _provided(notebook)]
    after = [cell for notebook in draft.released for cell in notebook.cells]
    earlier = (current.earlier_keys | _keys_of(before)) - _keys_of(after)
    if earlier:
        write_atomically(draft.release / EARLIER_CELLS_FILE, "\n".join(sorted(earlier)) + "\n")


def _keys_of(cells: list[Cell]) -> set[str]:
    return {cell_key(cell["source"]) for cell in cells} | comment_keys(cells)


def _provided(notebook: Notebook) -> list[Cell]:
    """Return its cells, except any answer that someone has worked on in release/ itself."""
    return [cell for cell in notebook.cells if not is_answer(cell) or _is_untouched(cell)]


def _is_untouched(cell: Cell) -> bool:
    return grading_of(cell).get("checksum") == compute_checksum(nbformat.from_dict(cell))


def _text(document: Document) -> str:
    return nbformat.writes(document) + "\n"


def _place(notebook: Notebook) -> str:
    name = notebook.assignment.name
    return name if notebook.name == name else f"{name}/{notebook.file_name}"


@contextmanager
def _errors_name(notebook: Notebook) -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        raise CourseError(f"{_place(notebook)}: {error}") from error
