"""The course, assignments and students that an nbgrader command or button asks for."""

from copy import deepcopy
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from course.teach.model.assignment import Assignment
from course.teach.model.course import Course


@dataclass(frozen=True)
class Request:
    course: Course
    assignment_id: str  # these two may be patterns
    student_id: str

    @classmethod
    def of(cls, app: Any) -> "Request":
        """Build a request from any nbgrader object that has a `coursedir`."""
        where, config = app.coursedir, deepcopy(app.config)
        for name in where.trait_names(config=True):  # a script or a flag may have set them
            if getattr(where, name) != where.trait_defaults(name):
                config.CourseDirectory[name] = getattr(where, name)
        course = Course.from_config(Path(where.root), config)
        return cls(course, where.assignment_id, where.student_id or "*")

    @property
    def assignments(self) -> list[Assignment]:
        matching = [a for a in self.course.assignments if _matches(a.name, self.assignment_id)]
        return matching or self.course.choose(self.assignment_id)

    @property
    def released_assignments(self) -> list[Assignment]:
        """The released assignments, or else the drafts, whose use raises a clear error."""
        return [one for one in self.assignments if one.released] or self.assignments

    def is_for(self, student: str) -> bool:
        return _matches(student, self.student_id) and not self.course.is_excluded(student)

    def nothing_matches(self) -> str:
        submitted, lesson = self.course.folders.name_of("submitted"), self.assignments[0].name
        return f"{submitted}/ holds nothing that matches {self.student_id}/{lesson}."


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)
