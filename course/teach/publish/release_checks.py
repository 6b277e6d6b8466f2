"""Check that a released assignment is up to date and holds no answer, before publishing it."""

import shutil
import tempfile
from pathlib import Path
from shlex import quote

from course.errors import CourseError
from course.layout import CHECKS_FILE
from course.teach.build.answer_leaks import check_for_leaks
from course.teach.build.example_outputs import is_example
from course.teach.build.release_folder import copy_files
from course.teach.build.student_version import for_students
from course.teach.model.assignment import Assignment
from course.teach.model.notebook import Notebook
from course.workspace.in_memory_lesson import Lesson, files_in


def checked_release(assignment: Assignment) -> Lesson:
    """Return the files that the build released. Any other file in release/ is left out."""
    rebuild = f"Run `course build {quote(assignment.name)}`."
    if not all(map(_is_as_built, assignment.notebooks)):
        raise CourseError(
            f"release/{assignment.name} is out of date, or has been worked in. {rebuild}"
        )
    with tempfile.TemporaryDirectory() as scratch:
        staged = Assignment(assignment.course, assignment.name, Path(scratch, assignment.name))
        copy_files(assignment, staged.release)
        for name in (CHECKS_FILE, *(notebook.file_name for notebook in assignment.notebooks)):
            if (assignment.release / name).is_file():  # stock nbgrader writes no checks
                shutil.copy(assignment.release / name, staged.release)
        try:
            check_for_leaks(staged)
        except CourseError as error:
            raise CourseError(f"{assignment.name}: {error}") from error
        files = files_in(staged.release)
    for name, content in files.items():
        built = assignment.release / name
        if not built.is_file() or built.read_bytes() != content:
            raise CourseError(f"{assignment.name}: {name} has changed since the build. {rebuild}")
    return Lesson(assignment.name, files)


def is_up_to_date(assignment: Assignment) -> bool:
    """Whether release/ holds what the source builds, as far as can be told without running it."""
    try:
        return bool(checked_release(assignment))
    except CourseError:
        return False


def _is_as_built(notebook: Notebook) -> bool:
    stripped, cells = for_students(notebook)["cells"], notebook.cells
    has_same_text = [cell["source"] for cell in stripped] == [cell["source"] for cell in cells]
    return has_same_text and all(is_example(cell) for cell in cells if cell.get("outputs"))
