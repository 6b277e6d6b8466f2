"""Where things are: the installed lessons, and an instructor's course folder."""

from pathlib import Path

from course.errors import CourseError

PACKAGE = Path(__file__).resolve().parent
CHECKS_FILE = "checks.json"
TIMESTAMP_FILE, SECRET_FILE = "timestamp.txt", "submission_secret.txt"  # nbgrader's names
RECEIPT_FILE = "collected.json"
NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def installed_lessons() -> Path:
    """The released lessons: inside the package in a wheel, beside it in a clone."""
    packaged = PACKAGE / "lessons"
    return packaged if packaged.is_dir() else PACKAGE.parent / "release"


def course_root(start: Path) -> Path:
    """The course folder at or above `start`."""
    for folder in (start.resolve(), *start.resolve().parents):
        if (folder / "source").is_dir() and (folder / "grader_tests").is_dir():
            return folder
    raise CourseError(
        f"{start} is not in a course folder. Run this where source/ and grader_tests/ are."
    )


def notebook_in(stage: Path, lesson: str) -> Path:
    """A lesson's notebook under `stage`, which is source/ or release/."""
    return stage / lesson / f"{lesson}.ipynb"


def feedback_page(root: Path, student: str, lesson: str) -> Path:
    return root / "feedback" / student / lesson / f"{lesson}.html"


def report_page(root: Path, lesson: str) -> Path:
    return root / "reports" / f"{lesson}.html"


def is_litter(name: str) -> bool:
    """A file or folder that a system or an editor made, not a person."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def lessons_in(stage: Path) -> list[str]:
    return sorted(path.name for path in stage.glob("*") if notebook_in(stage, path.name).is_file())


def choose_lessons(root: Path, wanted: str | None) -> list[str]:
    """Every lesson, or the one meant by a name, a number such as `01`, or a completed path."""
    lessons = lessons_in(root / "source")
    if wanted is None:
        return lessons
    name = Path(wanted).name
    meant = [lesson for lesson in lessons if name == lesson or name.zfill(2) == lesson[:2]]
    if len(meant) != 1:
        raise CourseError(f"There is no lesson {wanted!r}. The lessons are {', '.join(lessons)}.")
    return meant
