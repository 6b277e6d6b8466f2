"""`course archive`: move a finished class into a folder that is itself a course.

The archive is whole before anything is removed, and a file is removed only if the archive has it.
"""

import filecmp
import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from course.config import CONFIG_FILE
from course.errors import CourseError
from course.files import remove_folder, write_atomically
from course.teach.lms.superseded_work import SUPERSEDED
from course.teach.model.course import Course
from course.teach.model.folder_paths import NOBODY, STRUCTURE, Step

UNFINISHED = ".unfinished"  # in an archive whose class has not yet been removed from the course
CLASS_STEPS: tuple[Step, ...] = ("submitted", "autograded", "feedback")
CLASS_FOLDERS = (SUPERSEDED, "reports")
LESSON_STEPS: tuple[Step, ...] = ("source", "source_with_tests", "release")
LESSON_FILES = ("grader_tests", "autotests.yml")
SQLITE = "sqlite:///"
OWN_PLACES = """
# This is an archived class. Whatever is set above, it uses only what is in its own folder.
_here = __file__.removesuffix("nbgrader_config.py")[:-1]
c.CourseDirectory.root = _here
c.CourseDirectory.db_url = "sqlite:///" + _here + "/gradebook.db"
c.Exchange.root = _here + "/exchange"
"""


@dataclass
class Plan:
    """The files and folders to move and to copy, each with its path in the archive."""

    moved: dict[Path, Path] = field(default_factory=dict)
    copied: dict[Path, Path] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)  # that the archive must override


@dataclass(frozen=True)
class Archived:
    moved: list[str]
    left: list[Path]  # files of the class that are still in the course


def archive(course: Course, folder: Path) -> Archived:
    folder = folder.resolve()
    with course.locked():
        plan, marker = _plan(course), folder / UNFINISHED
        if not (marker.is_file() and marker.read_bytes() == bytes(course.root)):
            _check(course, plan, folder)
            _write_archive(course, plan, folder)
        left = [one for path, name in plan.moved.items() for one in _clear(path, folder / name)]
        left = [path for path in left if path != _placeholder(course)]
        marker.unlink()
    return Archived(sorted({name.parts[0] for name in plan.moved.values()}), left)


def _plan(course: Course) -> Plan:
    if not course.db_url.startswith(SQLITE):
        raise CourseError("Only a gradebook that is a SQLite file can be archived.")
    plan, root = Plan(), course.root
    for step in CLASS_STEPS:
        plan.moved |= _folders_of(course, step, "*", plan)
    for step in LESSON_STEPS:
        plan.copied |= _folders_of(course, step, NOBODY, plan)
    plan.moved |= {root / name: Path(name) for name in CLASS_FOLDERS}
    if exchange := course.config.Exchange.get("root"):
        plan.moved[root / exchange / course.id] = Path("exchange", course.id)
    gradebook = root / course.db_url.removeprefix(SQLITE)
    for path in gradebook.parent.glob(f"{glob.escape(gradebook.name)}*"):  # with its journal
        plan.moved[path] = Path("gradebook.db" + path.name.removeprefix(gradebook.name))
    plan.copied |= {root / name: Path(name) for name in LESSON_FILES}
    for part in ("header", "footer"):
        if name := course.config.IncludeHeaderFooter.get(part):
            plan.copied[root / name] = Path(f"{part}.ipynb")
            plan.settings[f"IncludeHeaderFooter.{part}"] = f"{part}.ipynb"
    plan.moved = {path: name for path, name in plan.moved.items() if path.exists()}
    plan.copied = {path: name for path, name in plan.copied.items() if path.exists()}
    return plan


def _folders_of(course: Course, step: Step, student: str, plan: Plan) -> dict[Path, Path]:
    """Return the outermost folders that hold only one of nbgrader's steps."""
    structure = course.folders.settings.get("directory_structure", STRUCTURE)
    before, mark, after = structure.partition("{nbgrader_step}")
    name = course.folders.name_of(step)
    if Path(name).is_absolute() or ".." in Path(name).parts:
        plan.settings[f"CourseDirectory.{step}_directory"] = step
        return {course.root / name: Path(step)}
    pattern = (before + mark + after.partition("/")[0]).format(
        nbgrader_step=glob.escape(name), student_id=student, assignment_id="*"
    )
    found = [path.relative_to(course.root) for path in course.root.glob(pattern)]
    # demo/, or an earlier archive, is a course of its own.
    ours = [path for path in found if not (course.root / path.parts[0] / CONFIG_FILE).exists()]
    return {course.root / path: path for path in ours}


def _check(course: Course, plan: Plan, folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} is already in use. Name a new folder. Nothing was moved.")
    for path in [*plan.moved, *plan.copied]:
        if folder.is_relative_to(path.resolve()):
            raise CourseError(f"{folder} is inside {path}, which would go into it. Name another.")
    files = (file for path in plan.moved for file in _files_in(path))
    if all(file == _placeholder(course) for file in files):
        raise CourseError("There is no class to archive: no gradebook, and nothing handed in.")


def _placeholder(course: Course) -> Path:
    """Return the file that keeps autograded/ in git. It is not archived."""
    return course.root / "autograded" / "README.md"


def _write_archive(course: Course, plan: Plan, folder: Path) -> None:
    draft = folder.with_name(f".{folder.name}.draft")
    remove_folder(draft)
    try:
        write_atomically(draft / ".gitignore", "# Students' work is private.\n*\n")
        write_atomically(draft / UNFINISHED, bytes(course.root))
        for path, name in (plan.copied | plan.moved).items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            if path.is_file():
                shutil.copy2(path, draft / name)
            elif path in plan.copied:
                shutil.copytree(path, draft / name, dirs_exist_ok=True)
            else:
                shutil.copytree(path, draft / name, symlinks=True, copy_function=_link_or_copy)
        (draft / _placeholder(course).relative_to(course.root)).unlink(missing_ok=True)
        settings = "".join(f"c.{name} = {value!r}\n" for name, value in plan.settings.items())
        write_atomically(draft / CONFIG_FILE, _settings_of(course) + OWN_PLACES + settings)
        (draft / "exchange").mkdir(exist_ok=True)
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
    except shutil.Error as error:
        path, _, cause = error.args[0][0]
        raise CourseError(f"Cannot copy {path}: {cause}. Nothing was moved.") from error
    finally:
        remove_folder(draft)


def _settings_of(course: Course) -> str:
    places = [course.root]
    if "root" in course.config.CourseDirectory:  # then the file is at or above where we were run
        places += [Path.cwd(), *Path.cwd().parents]
    files = [place / CONFIG_FILE for place in places if (place / CONFIG_FILE).is_file()]
    return files[0].read_text(encoding="utf-8") if files else "c = get_config()\n"


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)  # takes no time and no room, but only on the same disk
    except OSError:
        shutil.copy2(source, target)


def _files_in(path: Path) -> Iterator[Path]:
    """Yield the file itself, or a folder's files and links. Links are not followed."""
    if not path.is_dir():
        yield path
    for parent, folders, files in os.walk(path):
        yield from (Path(parent, name) for name in files)
        yield from (Path(parent, name) for name in folders if Path(parent, name).is_symlink())


def _clear(path: Path, archived: Path) -> list[Path]:
    """Remove each file of `path` that the archive has. Returns the others."""
    left = []
    for file in _files_in(path):
        try:
            if _is_same(file, archived / file.relative_to(path)):
                file.unlink()
                continue
        except (FileNotFoundError, PermissionError):
            pass
        left.append(file)
    for parent, _, _ in os.walk(path, topdown=False):
        with suppress(OSError):  # it is not empty
            Path(parent).rmdir()
    return left


def _is_same(file: Path, copy: Path) -> bool:
    if copy.is_symlink():
        return file.is_symlink() and file.readlink() == copy.readlink()
    return file.samefile(copy) or filecmp.cmp(file, copy, shallow=False)
