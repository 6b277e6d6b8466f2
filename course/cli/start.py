"""`course start`: a student's own copy of the lessons."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

from typer import Argument, Option

from course.cli.common import this_course
from course.cli.terminal import say
from course.errors import CourseError
from course.layout import CAN_TEACH

if TYPE_CHECKING:
    from course.workspace.file_sync import CopyReport
    from course.workspace.in_memory_lesson import Lesson


def start(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("my-lessons"),
    launch: Annotated[bool, Option(help="Open JupyterLab.")] = True,
    self_study: Annotated[
        bool, Option("--self-study", help="Add the solutions from source/.", hidden=not CAN_TEACH)
    ] = False,
) -> None:
    """Copy the lessons, never over your work, and open them."""
    from course.checking.solutions import SOLUTIONS_FILE
    from course.workspace.file_sync import copy_files
    from course.workspace.glossary import GLOSSARY_FILE, glossary_for
    from course.workspace.in_memory_lesson import files_of
    from course.workspace.lesson_source import Origin
    from course.workspace.missing_libraries import missing_libraries

    origin = Origin.find(Path.cwd())
    if folder.resolve().is_relative_to(origin.release.resolve()):
        raise CourseError(f"{folder} holds the course's own copies. Name another folder.")
    if not self_study and origin.drafts and any(folder.glob(f"*/{SOLUTIONS_FILE}")):
        say(f"{folder} keeps its solutions. For lessons without them, name another folder.")
        self_study = True
    lessons = _with_solutions(origin.lessons()) if self_study else origin.lessons()
    files = files_of(lessons)
    if glossary := glossary_for(origin.release.parent, lessons, lessons_at=""):
        files[GLOSSARY_FILE] = glossary.encode()
    copied = copy_files(files, folder)
    _report(origin.syllabus.title, lessons, copied, folder)
    warnings = [
        f"Your {name} is untouched. A newer copy is beside it: {Path(newer).name}"
        for name, newer in copied.newer_copies.items()
    ]
    if missing := missing_libraries(origin.syllabus.libraries):
        warnings.append(f"The lessons also need: pip install {missing}")
    if origin.has_other_package():
        edition = origin.release.parent
        warnings.append(f"The course's code has changed too. In {edition}, run: pip install .")
        # Until then, the notebooks import it from where it is.
        paths = [str(edition), os.environ.get("PYTHONPATH")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    say(*warnings)
    if launch:
        first = f"{lessons[0].name}/{lessons[0].notebooks[0]}"
        open_jupyterlab(folder, first if first in copied.new else None, quietly=bool(warnings))


def _with_solutions(lessons: "list[Lesson]") -> "list[Lesson]":
    if not CAN_TEACH:
        raise CourseError("--self-study needs the course's source/, which an edition lacks.")
    course = this_course()
    from course.teach.publish.worked_solutions import with_solutions

    return [with_solutions(lesson, course.assignment(lesson.name)) for lesson in lessons]


def _report(title: str, lessons: "list[Lesson]", copied: "CopyReport", folder: Path) -> None:
    notebooks = {f"{lesson.name}/{name}" for lesson in lessons for name in lesson.notebooks}
    new, corrected = notebooks.intersection(copied.new), notebooks.intersection(copied.corrected)
    counts = f"{len(new)} copied, {len(notebooks - new - corrected)} left as they were"
    say(f"{title}, in {folder}: {counts}.")
    say(*(f"  Corrected: {name}, which you had not changed." for name in sorted(corrected)))


def open_jupyterlab(folder: Path, notebook: str | None, *, quietly: bool) -> None:
    """Start JupyterLab. With `quietly` it logs less, so that our warnings stay on the screen."""
    from jupyterlab.labapp import main

    page = f"/lab/tree/{quote(notebook)}" if notebook else "/lab"
    os.chdir(folder)
    level = "WARN" if quietly else "INFO"
    main(["--allow-root", f"--log-level={level}", f"--LabApp.default_url={page}"])
