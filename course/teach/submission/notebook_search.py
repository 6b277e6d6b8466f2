"""Find the notebooks to grade in a student's folder, whatever they are called and wherever."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from course.errors import CourseError, Ungradable
from course.runner.cells import Cell, cell_key, grade_id, parse_notebook
from course.teach.model.course import Course
from course.teach.model.notebook import Notebook
from course.teach.submission.repair import Repaired, repair
from course.teach.submission.submitted_files import CHECKPOINTS, NOT_WORK, Submission

MAX_CELLS = 2000
MAX_NAMED = 3  # files, in one message
CODE_OR_DATA = (".py", ".pyc", ".csv", ".tsv", ".json", ".npy", ".npz", ".pkl", ".joblib", ".yml")


@dataclass(frozen=True)
class Copy:
    """A file that is one of the assignment's notebooks."""

    path: Path
    repaired: Repaired
    has_released_cells: bool

    @property
    def answered(self) -> int:
        return sum(map(bool, self.repaired.answers.values()))

    @property
    def is_untouched(self) -> bool:
        return bool(self.repaired.answers) and not self.answered

    @property
    def is_checkpoint(self) -> bool:
        return CHECKPOINTS in self.path.parts


@dataclass
class Found:
    """The files of a submission, by kind. File times are not used, since a backup may lose them."""

    submission: Submission
    copies: dict[Notebook, list[Copy]] = field(default_factory=lambda: defaultdict(list))
    unreadable: list[str] = field(default_factory=list)  # each with the cause
    unrelated: list[str] = field(default_factory=list)  # likewise
    papers: list[Path] = field(default_factory=list)  # photographs and documents
    scripts: list[Path] = field(default_factory=list)  # the student's own Python files

    def best(self, notebook: Notebook) -> Copy | None:
        """Return the copy to grade. None if there is none, or only a blank and a damaged file."""
        saved = [copy for copy in self.copies[notebook] if not copy.is_checkpoint]
        worked = [copy for copy in saved if copy.answered]
        if not worked and (self.unreadable or not saved):
            return None
        return max(
            worked or [copy for copy in self.copies[notebook] if copy.answered] or saved,
            key=lambda copy: (
                copy.path.name == notebook.file_name,
                copy.has_released_cells,
                copy.answered,
                -len(copy.path.parts),
            ),
        )

    def notes(self, notebook: Notebook, best: Copy) -> list[str]:
        """Return notes for the instructor on why `best` was chosen."""
        name = self.submission.name_of(best.path)
        saved = [copy for copy in self.copies[notebook] if not copy.is_checkpoint]
        if rivals := self.rivals(notebook, best):
            names = ", ".join(self.submission.name_of(copy.path) for copy in rivals[:MAX_NAMED])
            return [f"Graded {name}. A different worked copy was not: {names}."]
        if best.is_untouched:
            return ["; ".join([f"No answer was attempted in {name}", *self._others]) + "."]
        is_in_its_place = best.path == self.submission.folder / notebook.file_name
        if best.answered and not is_in_its_place and not all(copy.answered for copy in saved):
            return [f"Graded {name}, as the other copy is untouched."]
        return []

    def rivals(self, notebook: Notebook, best: Copy) -> list[Copy]:
        return [
            copy
            for copy in self.copies[notebook]
            if copy.answered and not copy.is_checkpoint
            if copy.repaired.answers != best.repaired.answers
        ]

    def nothing_to_grade(self) -> Ungradable:
        causes = self.unreadable[:MAX_NAMED] or self._others
        return Ungradable("; ".join(causes) or "the folder holds no notebook")

    @property
    def _others(self) -> list[str]:
        papers = [f"{self.submission.name_of(path)} is not a notebook" for path in self.papers]
        return [*self.unrelated, *papers][:MAX_NAMED]


def find_notebooks(submission: Submission) -> Found:
    if len(submission.entries) > submission.limits.files:
        raise Ungradable(f"the folder holds more than {submission.limits.files:g} files")
    found = Found(submission)
    provided = {name.name for name in submission.assignment.files}.union(NOT_WORK)
    for path in submission.entries:
        try:
            cells = _cells_in(submission, path)
        except CourseError as error:
            if CHECKPOINTS not in path.parts:
                found.unreadable.append(f"{submission.name_of(path)}: {error}")
            continue
        if cells is not None:
            _place(found, path, cells)
        elif path.name in provided or CHECKPOINTS in path.parts:
            continue
        elif path.suffix.lower() in CODE_OR_DATA:
            found.unrelated.append(f"{submission.name_of(path)} is not a notebook")
            if path.suffix.lower() == ".py":
                found.scripts.append(path)
        else:
            found.papers.append(path)
    return found


def _place(found: Found, path: Path, cells: list[Cell]) -> None:
    """Record a notebook as a copy of the released notebook that it shares most cells with."""
    assignment, name = found.submission.assignment, found.submission.name_of(path)
    if len(cells) > MAX_CELLS:
        raise Ungradable(f"{name} has more than {MAX_CELLS:,} cells")
    marks = {cell_key(cell["source"]) for cell in cells}.union(map(grade_id, cells))

    def likeness(notebook: Notebook) -> tuple[int, bool, bool]:
        shared = len(marks & notebook.identifying_keys)
        return shared, notebook.assignment is assignment, notebook.file_name == path.name

    meant = max(Course.of(assignment).released_notebooks, key=likeness)
    if meant.assignment is not assignment:
        found.unrelated.append(f"{name} is {meant.assignment.name}, not {assignment.name}")
    elif not marks.isdisjoint(meant.identifying_keys):
        found.copies[meant].append(Copy(path, repair(cells, meant), has_released_cells=True))
    else:  # the answers may have been typed into a new notebook
        copies = {one: Copy(path, repair(cells, one), False) for one in assignment.notebooks}
        if worked := {one: copy for one, copy in copies.items() if copy.answered}:
            for notebook, copy in worked.items():
                found.copies[notebook].append(copy)
        else:
            found.unrelated.append(f"{name} has nothing of {assignment.name} in it")


def _cells_in(submission: Submission, path: Path) -> list[Cell] | None:
    """Return a notebook's cells, or None for another kind of file. Raises if it is damaged."""
    if path.is_symlink():
        raise CourseError("it is a symbolic link, and links are not followed")
    named = ".ipynb" in path.name.lower() and path.suffix.lower() not in (".pdf", ".html")
    if not submission.can_read(path):
        if named:
            most = submission.limits.file_mb
            raise CourseError(f"it is not a readable file of at most {most:g} MB")
        return None
    content = path.read_bytes()
    try:
        return parse_notebook(content)["cells"]
    except CourseError:
        if named or (b'"cell_type"' in content[:500] and path.suffix != ".py"):
            raise
        return None
