"""An assignment's paths, declarations and settings."""

from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from shlex import quote

from course.checking.declaration import Declaration
from course.checking.hidden_tests import (
    PRIVATE_FILES,
    has_tests_module,
    load_exercises,
)
from course.errors import CourseError
from course.layout import files_below, is_system_file
from course.runner.cells import Cell, read_notebook
from course.teach.model.course_folder import CourseFolder
from course.teach.model.exercise import exercise_named, exercises_in

EARLIER_CELLS_FILE = ".earlier-cells"


@dataclass(frozen=True, eq=False)
class AssignmentFolder:
    """The part of an `Assignment` that its notebooks depend on."""

    course: CourseFolder
    name: str
    release: Path  # the released folder, or the one that a build is making

    @property
    def source(self) -> Path:
        return self.course.folders.of("source", self.name)

    @cached_property
    def source_paths(self) -> list[Path]:
        """The paths of its notebooks in source/."""
        ignored = self.course.config.CourseDirectory.get("ignore", [])
        return [
            path
            for path in sorted(self.source.glob("*.ipynb"))
            if not is_system_file(path.name) and not any(fnmatch(path.name, one) for one in ignored)
        ]

    @cached_property
    def custom_points(self) -> dict[str, float]:
        """The points that `c.Syllabus.points` gives to its exercises, by key."""
        names = self.course.folders.assignments_in("source")
        wanted = self.course.syllabus.points_in(self.name, names)
        paths = self.source_paths if wanted else []
        exercises = [
            one
            for path in paths
            for one in exercises_in(path.stem, self.authored_cells(path), self.declarations)
        ]
        try:
            return {exercise_named(name, exercises).key: wanted[name] for name in wanted}
        except CourseError as error:
            raise CourseError(f"c.Syllabus.points, for {self.name}: {error}") from error

    @property
    def is_lesson(self) -> bool:
        """Whether it has a module in grader_tests/, even one that declares nothing."""
        return has_tests_module(self.course.root, self.name)

    @cached_property
    def declarations(self) -> dict[str, Declaration]:
        return load_exercises(self.course.root, self.name)

    @cached_property
    def earlier_keys(self) -> frozenset[str]:
        """The keys of cells from earlier releases, which students may still hand in."""
        path = self.release / EARLIER_CELLS_FILE
        return frozenset(path.read_text("utf-8").split() if path.is_file() else ())

    def out_of_date(self) -> CourseError:
        return CourseError(
            f"The exercises of {self.name} have changed since its release. "
            f"Run `course build {quote(self.name)}`."
        )

    def authored_cells(self, path: Path) -> list[Cell]:
        """Return the cells of a notebook in source/, between any header and footer."""
        header, footer = map(self.course.config.IncludeHeaderFooter.get, ("header", "footer"))
        documents = [read_notebook(self.course.root / one) for one in (header, path, footer) if one]
        return [cell for document in documents for cell in document["cells"]]

    @cached_property
    def files(self) -> dict[Path, Path]:
        """The files that students get beside the notebooks, by relative path."""
        released = files_below(self.release)
        return {name: path for name, path in released.items() if ".ipynb" not in path.name}

    @cached_property
    def private_files(self) -> dict[Path, Path]:
        """The files that only the hidden tests get beside the notebooks, by relative path."""
        return files_below(self.course.root / PRIVATE_FILES / self.name)
