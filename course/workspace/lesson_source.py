"""Find the newest lessons that a student has: an edition's, a course folder's, or the package's."""

import json
import os
from dataclasses import dataclass
from importlib.metadata import Distribution, entry_points
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from course.config import CONFIG_FILE, Syllabus, load_config, read_section
from course.errors import CourseError
from course.layout import PACKAGE, SYLLABUS_FILE, installed_lessons, is_system_file
from course.workspace.in_memory_lesson import Lesson, files_in
from course.workspace.lesson_links import relinked


@dataclass(frozen=True)
class Origin:
    release: Path
    syllabus: Syllabus
    drafts: tuple[str, ...] = ()  # in source/, and so fit to be named by the syllabus

    @classmethod
    def find(cls, here: Path) -> "Origin":
        """Find the lessons. A folder comes first, as `git pull` does not update the package."""
        for folder in (here, *here.parents, *_installed_from()):
            if (folder / CONFIG_FILE).is_file():
                config = load_config(folder)
                settings = config.CourseDirectory
                root = folder / settings.get("root", "")
                release = root / settings.get("release_directory", "release")
                if drafts := _lessons_in(root / settings.get("source_directory", "source")):
                    return cls(release, read_section(Syllabus, config), tuple(drafts))
            if (folder / "release" / SYLLABUS_FILE).is_file():
                return cls._published(folder / "release")
        return cls._published(installed_lessons())

    @classmethod
    def _published(cls, release: Path) -> "Origin":
        path = release / SYLLABUS_FILE
        try:
            return cls(release, Syllabus(**json.loads(path.read_bytes()) if path.is_file() else {}))
        except ValueError as error:
            raise CourseError(f"{path} is damaged. Download the course again.") from error

    def lessons(self) -> list[Lesson]:
        released = _lessons_in(self.release)
        known = sorted({*released, *self.drafts})
        private = self.syllabus.private_among(known)
        names = [name for name in self.syllabus.in_use(known) if name not in private]
        found = [Lesson(name, files_in(self.release / name)) for name in names if name in released]
        if not found:
            raise CourseError(f"{self.release} holds no lesson. `course build` releases them.")
        return relinked(found)

    def has_other_package(self) -> bool:
        """Whether an edition's copy of this package differs from the one that is running."""
        theirs = self.release.parent / "course"
        if not (self.release / SYLLABUS_FILE).is_file() or self.release == installed_lessons():
            return False
        return any(
            not (PACKAGE / name).is_file() or (PACKAGE / name).read_bytes() != content
            for name, content in files_in(theirs).items()
        )


def this_distribution() -> Distribution | None:
    """Return the installed distribution, found by its command because it may be renamed."""
    commands = entry_points(group="console_scripts", name="course")
    return next((command.dist for command in commands), None)


def _installed_from() -> list[Path]:
    """Return the folder that was given to `pip install`, in a list, or an empty list."""
    distribution = this_distribution()
    record = json.loads(distribution and distribution.read_text("direct_url.json") or "{}")
    if "dir_info" not in record:
        return []
    folder = Path(url2pathname(urlparse(record["url"]).path))
    # On a shared machine it may be an instructor's private one.
    return [folder] if os.access(folder, os.R_OK | os.X_OK) else []


def _lessons_in(stage: Path) -> list[str]:
    names = {path.parent.name for path in stage.glob("*/*.ipynb") if not is_system_file(path.name)}
    return sorted(name for name in names if not is_system_file(name))
