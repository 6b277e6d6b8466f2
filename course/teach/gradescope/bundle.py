"""`course gradescope`: a zip of this package, one assignment, and Gradescope's two scripts."""

import io
import json
import sys
import zipfile
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import Version

from course.checking.hidden_tests import tests_files
from course.config import CONFIG_FILE
from course.errors import CourseError
from course.files import write_atomically
from course.layout import PACKAGE
from course.teach.gradescope.bundle_settings import (
    COURSE,
    ENGINE,
    GRADERS_MB,
    MIN_NOTEBOOK_MB,
    SETTINGS_FILE,
    BundleSettings,
)
from course.teach.model.assignment import Assignment
from course.teach.model.assignment_folder import EARLIER_CELLS_FILE
from course.teach.model.course import Course
from course.teach.publish.package import Package
from course.workspace.in_memory_lesson import Files, files_in

SCRIPTS = Path(__file__).with_name("scripts")
MAX_MINUTES = 40
EXECUTABLE = ("setup.sh", "run_autograder")
UNIX, REGULAR_FILE = 3, 0o100000  # in a zip's entries


def write_bundle(assignment: Assignment, output: Path, memory_mb: int, minutes: int) -> None:
    settings = BundleSettings(assignment.name, memory_mb, minutes)
    if settings.notebook_mb < MIN_NOTEBOOK_MB:
        raise CourseError(f"The autograder needs at least {GRADERS_MB + MIN_NOTEBOOK_MB} MB.")
    if not 1 <= minutes <= MAX_MINUTES:
        raise CourseError(f"Gradescope allows a timeout of 1 to {MAX_MINUTES} minutes.")
    if not assignment.exercises:
        raise CourseError(f"{assignment.name} has no exercise that carries points.")
    _check_place(assignment, output)
    # A checkout on Windows may have changed their line endings, which bash cannot read.
    scripts = {name: data.replace(b"\r\n", b"\n") for name, data in files_in(SCRIPTS).items()}
    written = {
        SETTINGS_FILE: json.dumps(asdict(settings)),
        "python-version": "{}.{}".format(*sys.version_info),
        "requirements.txt": "\n".join(requirements(assignment.course.syllabus.libraries)),
    }
    files = scripts | {name: f"{text}\n".encode() for name, text in written.items()}
    files |= _under(f"{ENGINE}/course", _engine()) | _under(COURSE, _course_of(assignment))
    write_atomically(output, _zipped(files))


def requirements(libraries: list[str]) -> list[str]:
    """Return the requirements, with students' libraries pinned to the versions installed here."""
    package = Package.with_libraries(libraries)
    return [*map(_pinned, [*package.dependencies, *libraries]), *package.for_teaching]


def _pinned(need: str) -> str:
    try:
        requirement = Requirement(need)
    except InvalidRequirement as error:
        raise CourseError(f"c.Syllabus.libraries: pip would not know {need!r}.") from error
    with suppress(PackageNotFoundError):
        installed = Version(version(requirement.name)).public
        if not requirement.url and installed in requirement.specifier:
            requirement.specifier &= f"=={installed}"
    return str(requirement)


def _check_place(assignment: Assignment, output: Path) -> None:
    course = Course.of(assignment)
    handed_out = [path for one in course.all_assignments for path in (one.source, one.release)]
    for folder in [*handed_out, course.root / course.folders.name_of("release"), PACKAGE]:
        if output.resolve().is_relative_to(folder.resolve()):
            raise CourseError(f"The bundle holds the answers, and {folder} goes to students.")
    if output.is_file() and output.stat().st_size and not _is_a_bundle(output):
        raise CourseError(f"{output} is there already, and is no bundle. Name another file.")


def _is_a_bundle(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, "run_autograder").exists()


def _engine() -> Files:
    files = files_in(PACKAGE)  # a wheel keeps the lessons and a guide there too
    return {name: files[name] for name in files if not name.startswith(("lessons/", "docs/"))}


def _course_of(assignment: Assignment) -> Files:
    """Return the files of a course folder that has the answers to this assignment only."""
    course, name = Course.of(assignment), assignment.name
    files = {CONFIG_FILE: _settings(assignment).encode()}
    # Of the others, only enough to know work that was handed in for the wrong assignment.
    for notebook in course.released_notebooks:
        place = f"{notebook.assignment.name}/{notebook.file_name}"
        files[f"source/{place}"] = files[f"release/{place}"] = _notebook(notebook.cells)
        earlier = "\n".join(sorted(notebook.assignment.earlier_keys))
        files[f"release/{notebook.assignment.name}/{EARLIER_CELLS_FILE}"] = earlier.encode()
    for notebook in assignment.notebooks:
        files[f"source/{name}/{notebook.file_name}"] = _notebook(notebook.authored_cells)
        if notebook.with_tests.is_file():
            place = f"source_with_tests/{name}/{notebook.file_name}"
            files[place] = notebook.with_tests.read_bytes()
    for inside, path in assignment.files.items():
        files[f"release/{name}/{inside.as_posix()}"] = path.read_bytes()
    for path in [*tests_files(course.root, name), *assignment.private_files.values()]:
        files[path.relative_to(course.root).as_posix()] = path.read_bytes()
    return files


def _notebook(cells: list[dict]) -> bytes:
    bare = [cell | {"outputs": []} if "outputs" in cell else cell for cell in cells]
    return json.dumps({"cells": bare, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def _settings(assignment: Assignment) -> str:
    """Return a config file with only the settings that affect scores. Others may hold passwords."""
    grading = assignment.course.grading
    settings: dict[str, object] = {
        f"Grading.{name}": value for name, value in asdict(grading.limits).items()
    }
    editable = sorted(path.as_posix() for path in assignment.editable_files)
    points = assignment.custom_points.items()
    settings["Syllabus.points"] = {f"{assignment.name}/{key}": value for key, value in points}
    settings["Grading.sandbox"] = grading.sandbox
    settings["Autograde.exclude_overwriting"] = {assignment.name: editable}
    lines = [f"c.{name} = {_literal(value)}" for name, value in settings.items()]
    return "\n".join(["c = get_config()", *lines, ""])


def _literal(value: object) -> str:
    return "float('inf')" if value == float("inf") else ascii(value)


def _under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def _zipped(files: Files) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as bundle:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = UNIX  # or the modes are ignored
            entry.external_attr = (REGULAR_FILE | (0o755 if name in EXECUTABLE else 0o644)) << 16
            bundle.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
