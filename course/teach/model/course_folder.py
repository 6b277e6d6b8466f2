"""A course's folder and settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from traitlets.config import Config

from course.config import Syllabus
from course.errors import CourseError
from course.teach.model.folder_paths import Folders
from course.teach.model.settings import Grading

SECONDS_TO_WAIT = 5


@dataclass(frozen=True, eq=False)
class CourseFolder:
    """The part of a `Course` that its assignments depend on."""

    root: Path
    config: Config
    grading: Grading
    syllabus: Syllabus

    @property
    def id(self) -> str:
        return self.config.CourseDirectory.get("course_id") or "default_course"

    @property
    def db_url(self) -> str:
        return self.config.CourseDirectory.get("db_url", f"sqlite:///{self.root / 'gradebook.db'}")

    @cached_property
    def folders(self) -> Folders:
        return Folders(self.root, self.config.CourseDirectory)

    def is_excluded(self, student: str) -> bool:
        return student in self.config.CourseDirectory.get("student_id_exclude", "").split(",")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold a lock, so that two commands cannot change the course at once."""
        try:
            held = FileLock(self.root / ".course.lock").acquire(timeout=SECONDS_TO_WAIT)
        except Timeout as error:
            raise CourseError(
                "Another command is working on this course. Try again when it has finished."
            ) from error
        with held:
            yield
