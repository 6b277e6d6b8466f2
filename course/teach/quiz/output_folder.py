"""Write a quiz's files where students will not get them."""

from itertools import count
from pathlib import Path

from course.errors import CourseError
from course.files import write_atomically
from course.layout import PACKAGE
from course.teach.model.course import Course
from course.teach.model.folder_paths import Step
from course.teach.publish.edition_update import RECORD_FILE
from course.teach.quiz.output_formats import KEY_FILE

DEFAULT_PARENT = "quizzes"  # in the course's folder, and ignored by git
STUDENTS_STEPS: tuple[Step, ...] = ("source", "release", "feedback")


def check_private(course: Course, folder: Path) -> None:
    """Raise an error if the files of `folder` can go to students."""
    folders = course.folders
    shared = [
        *(course.root / folders.name_of(step) for step in STUDENTS_STEPS),
        *(place for one in course.all_assignments for place in (one.source, one.release)),
        course.root / "grader_tests",  # it goes into Gradescope bundles and self-study editions
        course.root / course.config.Exchange.get("root", "exchange"),
        PACKAGE,
    ]
    shared = [place.resolve() for place in shared]
    for place in (folder.resolve(), *folder.resolve().parents):
        if place in shared or (place / RECORD_FILE).is_file():
            raise CourseError(
                f"The quiz holds its answers, and files in {place} can go to students. "
                "Give --output another folder."
            )
        if place.is_file():
            raise CourseError(f"{place} is a file. Give --output a folder.")


def write_quiz(folder: Path, files: dict[str, bytes]) -> Path | None:
    """Write the files. If another quiz's key was there, return the name that it now has."""
    key, kept = folder / KEY_FILE, None
    if key.is_file() and key.read_bytes() != files[KEY_FILE]:  # its papers may be printed already
        names = (key.with_stem(f"earlier-key-{number}") for number in count(1))
        kept = key.rename(next(name for name in names if not name.exists()))
    for name, content in files.items():
        write_atomically(folder / name, content)
    return kept
