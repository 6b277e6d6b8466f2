"""The folders that hold answers or students' work, which no notebook may be able to read."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from course.config import CONFIG_FILE
from course.errors import CourseError
from course.teach.model.course_folder import CourseFolder
from course.teach.model.folder_paths import Step

PRIVATE_NAMES = ["grader_tests", "superseded", "reports", "exchange", "demo", ".git"]
SYSTEM = ["/proc", "/sys", "/dev"]


def private_folders(course: CourseFolder) -> dict[Path, str]:
    """Return each with its description. A setting or a link may put one outside the course."""
    names = [*PRIVATE_NAMES, *map(course.folders.name_of, get_args(Step))]
    names.append(course.config.Exchange.get("root", "exchange"))
    if course.db_url.startswith("sqlite:///"):
        names.append(course.db_url.removeprefix("sqlite:///"))
    return {(course.root / name).resolve(): f"this course's {Path(name).name}" for name in names}


def shared_data_folders(course: CourseFolder, private: dict[Path, str]) -> Iterator[str]:
    """Yield the folders of `c.Grading.readable`. Raise CourseError if one is not safe to read."""
    private = private | {Path(name): f"the system's {name}" for name in SYSTEM}
    for name in course.grading.readable:
        folder = course.root / Path(name).expanduser()
        real, setting = folder.resolve(), f"c.Grading.readable names {name}"
        if not real.is_dir():
            raise CourseError(f"{setting}, which is not a folder.")
        for path, description in private.items():
            if path.is_relative_to(real) or real.is_relative_to(path):
                raise CourseError(f"{setting}, so students' code could read {description}.")
        # Another course, or an archive of this one.
        for pattern in (CONFIG_FILE, f"*/{CONFIG_FILE}", f"*/*/{CONFIG_FILE}"):
            for path in real.glob(pattern):
                raise CourseError(f"{setting}, which holds the course in {path.parent}.")
        yield str(folder)
