"""The files and the requirements of the package that students install."""

import re
import tomllib
from dataclasses import dataclass

from packaging.requirements import Requirement

from course.errors import CourseError
from course.layout import PACKAGE
from course.workspace.in_memory_lesson import Files, files_in
from course.workspace.lesson_source import this_distribution

# A wheel keeps its lessons and the student's guide inside the package.
NOT_FOR_STUDENTS = ("teach", "plugin.py", "lessons", "docs")
TEACH = re.compile(r"""(;| and) extra == ["']teach["']$""")  # how a wheel marks that extra


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    python: str
    dependencies: list[str]
    libraries: list[str]  # that the syllabus adds
    for_teaching: list[str]  # the teach extra

    @classmethod
    def with_libraries(cls, libraries: list[str]) -> "Package":
        """Read the package's metadata from pyproject.toml, or from the installed wheel."""
        if (path := PACKAGE.parent / "pyproject.toml").is_file():
            project = tomllib.loads(path.read_text(encoding="utf-8"))["project"]
            fields = ("name", "version", "requires-python", "dependencies")
            name, version, python, needs = (project[field] for field in fields)
            teach = project["optional-dependencies"]["teach"]
            return cls(name, version, python, needs, libraries, teach)
        if (wheel := this_distribution()) is None:
            raise CourseError('The package is not installed. Run: pip install ".[teach]"')
        needs = [need for need in wheel.requires or () if "extra ==" not in need]
        teach = [TEACH.sub("", need) for need in wheel.requires or () if TEACH.search(need)]
        python = wheel.metadata["Requires-Python"]
        return cls(wheel.name, wheel.version, python, needs, libraries, teach)

    @property
    def for_a_kernel(self) -> list[str]:
        """The dependencies without versions, so that pip upgrades nothing in a live kernel."""
        names = [Requirement(need).name for need in self.dependencies]
        return [name for name in names if name != "jupyterlab"]


def package_files() -> Files:
    files = files_in(PACKAGE)
    return {name: files[name] for name in files if name.split("/")[0] not in NOT_FOR_STUDENTS}
