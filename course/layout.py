"""The paths of the installed lessons, and of an instructor's course folder."""

from pathlib import Path

from course.errors import CourseError

PACKAGE = Path(__file__).resolve().parent
CAN_TEACH = (PACKAGE / "teach").is_dir()  # the public edition has no such folder
CHECKS_FILE = "checks.json"
QUIZZES_FOLDER = "grader_tests/quizzes"  # the declarations of quiz questions
SYLLABUS_FILE = "syllabus.json"  # beside an edition's lessons


def installed_lessons() -> Path:
    """Return the folder of released lessons: in the package for a wheel, beside it for a clone."""
    packaged = PACKAGE / "lessons"
    return packaged if packaged.is_dir() else PACKAGE.parent / "release"


def students_guide() -> Path:
    packaged = PACKAGE / "docs"
    return (packaged if packaged.is_dir() else PACKAGE.parent / "docs") / "students.md"


def course_root(start: Path) -> Path:
    """Return the folder that holds grader_tests/, at or above `start`."""
    for folder in (start.resolve(), *start.resolve().parents):
        if (folder / "grader_tests").is_dir():
            return folder
    raise CourseError(f"There is no grader_tests/ in {start}, or in any folder above it.")


def notebook_in(stage: Path, lesson: str) -> Path:
    """Return the path of a lesson's notebook under `stage`, which is source/ or release/."""
    return stage / lesson / f"{lesson}.ipynb"


def is_system_file(name: str) -> bool:
    """Whether a file or folder was made by the operating system or an editor."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def files_below(folder: Path) -> dict[Path, Path]:
    """Return each file by its path from the folder, in order, without hidden and system files."""
    paths = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        name: path
        for name, path in paths.items()
        if path.is_file() and not any(map(is_system_file, name.parts))
    }
