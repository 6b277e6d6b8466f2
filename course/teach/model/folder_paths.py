"""The paths of a course's folders, from nbgrader's `c.CourseDirectory` settings."""

import glob
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from course.layout import is_system_file

Step = Literal["source", "source_with_tests", "release", "submitted", "autograded", "feedback"]
NOBODY = "."  # nbgrader's student for the steps that have none
STRUCTURE = "{nbgrader_step}/{student_id}/{assignment_id}"
TIMESTAMP_FILE, SECRET_FILE = "timestamp.txt", "submission_secret.txt"  # nbgrader's names


@dataclass(frozen=True, eq=False)
class Folders:
    """Builds the paths without importing nbgrader, which takes seconds."""

    root: Path
    settings: dict[str, Any]

    def of(self, step: Step, assignment: str, student: str = NOBODY) -> Path:
        return self.root / self.settings.get("directory_structure", STRUCTURE).format(
            nbgrader_step=self.name_of(step), student_id=student, assignment_id=assignment
        )

    def name_of(self, step: Step) -> str:
        return self.settings.get(f"{step}_directory", step)

    def assignments_in(self, step: Step) -> list[str]:
        return _names_that_fit(self.of(step, "\0"))

    def students_in(self, step: Step, assignment: str) -> list[str]:
        return _names_that_fit(self.of(step, assignment, "\0"))

    def report(self, name: str) -> Path:
        return self.root / "reports" / f"{name}.html"


def _names_that_fit(pattern: Path) -> list[str]:
    """Return each name that gives a folder or a link when put in place of the null character."""
    before, _, after = str(pattern).partition("\0")
    paths = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
    folders = [path for path in paths if Path(path).is_dir() or Path(path).is_symlink()]
    names = [path.removeprefix(before).removesuffix(after) for path in folders]
    return sorted(name for name in names if not is_system_file(name))
