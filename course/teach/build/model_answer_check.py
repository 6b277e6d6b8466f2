"""Grade the model answer as `course grade` would, and report what would fail for every student."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from course.errors import CourseError, Ungradable
from course.runner.cell_names import names_in
from course.runner.cells import Cell, cell_key, checked_name, describe_cell, grade_id, is_answer
from course.runner.limits import Limits
from course.runner.local_session import local_session
from course.runner.run_all_cells import Opening, Script
from course.runner.session import CellResult, Session
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course
from course.teach.model.notebook import Notebook
from course.teach.sandbox.provided_files import add_files
from course.teach.sandbox.session_pool import NoSandbox, Pool
from course.teach.score.notebook_tests import Files, NotebookScorer, OpenSession
from course.teach.submission.repair import Repaired

# What to do about each kind of failure. The first pattern that is found decides.
REMEDIES = {
    r"whole notebook": "Raise c.Grading.seconds_per_notebook.",
    r"more than \S+ seconds": "Raise c.Grading.seconds_per_cell, or c.Execute.timeout.",
    r"MB of memory": "Raise c.Grading.memory_mb.",
    r"wrote more than \S+ MB|File too large|File size limit": "Raise c.Grading.disk_mb.",
    r"wrote more than \S+ files": "Raise c.Grading.files.",
    r"processes at once": "Raise c.Grading.processes.",
    r"ptrace": "Grade on another machine, or use threads.",
    r"ImportError|ModuleNotFoundError": "Install it here, and add it to c.Syllabus.libraries.",
    r"URLError|ConnectionError|gaierror|https?://|\] Permission denied`": (
        "The sandbox has no network. Put the data beside the notebook, or in a folder of "
        "c.Grading.readable."
    ),
    r"PermissionError|FileNotFoundError|cannot be read|Permission denied|No such file": (
        "A notebook can write only to its own folder. To let it read another, add that to "
        "c.Grading.readable."
    ),
}


@contextmanager
def grading_sessions(course: Course, imports: list[str]) -> Iterator[tuple[OpenSession, list[str]]]:
    """Yield a function that opens sessions as the grader does, and a remark if none can."""
    try:
        pool = Pool(course, imports)
        with closing(pool):
            with pool.session({}):
                pass
            yield pool.session, []
    except NoSandbox:
        remark = (
            "This machine has no sandbox, so the model answers ran without one. Build again where "
            "you grade, to learn whether the sandbox denies anything that they need."
        )
        yield partial(_unconfined_session, course.grading.limits, imports), [remark]


@contextmanager
def _unconfined_session(
    limits: Limits, imports: list[str], files: Files, own: Files, opening: Opening
) -> Iterator[Session]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        add_files(files, Path(folder))
        with local_session(Path(folder), limits, imports) as session:
            yield session


def grade_model_answer(
    assignment: Assignment, notebook: Notebook, open_session: OpenSession
) -> list[str]:
    """Return every problem, with its remedy. Raise CourseError if a declared exercise fails."""
    checks = assignment.table.checks
    ungraded = {checked_name(cell) for cell in notebook.cells} & checks.keys() - set(
        notebook.checks
    )
    cells = [
        source if is_answer(source) else _as_test(cell) if checked_name(cell) in ungraded else cell
        for source, cell in zip(notebook.source_cells, notebook.cells, strict=True)
    ]
    table = replace(
        assignment.grading_tables[notebook],
        checks=notebook.checks | {one: checks[one] for one in ungraded},
    )
    script_type = DemonstrationsScript if notebook.demonstrations else Script
    scorer = NotebookScorer(
        Repaired(notebook, cells), script_type(cells, table, notebook.demonstrations)
    )
    failures, is_fatal = defaultdict(list), bool(notebook.checks)
    try:
        findings = scorer.score(open_session, {})
    except Ungradable as error:
        problems = [f"The whole notebook gets no score, as {error}."]
    else:
        problems, is_fatal = [], False
        for exercise in notebook.exercises:
            finding = findings.get(exercise.key)
            if finding and finding.verdict and finding.points != exercise.points:
                result = (
                    f"earns {finding.points:g} of {exercise.points:g}"
                    if finding.points is not None
                    else "is held"
                )
                why = f"{finding.held or finding.verdict.happened} {finding.hidden_failure}"
                failures[result, why.strip()].append(exercise.id)
                is_fatal |= bool(exercise.declaration)
        for name in sorted(ungraded):
            if not (verdict := scorer.visible.verdict(name)).passed:
                failures["fails its check", verdict.happened].append(name)
                is_fatal = True
    problems += [
        f"The model answer {a} in {', '.join(ids)}. {b}" for (a, b), ids in failures.items()
    ]
    remarks = list(map(_with_remedy, [*_incidents(scorer, cells), *problems]))
    if is_fatal:
        raise CourseError("\n".join(remarks))
    return remarks


def _as_test(cell: Cell) -> Cell:
    """Make an ungraded check a test cell, so that it is judged at its own position."""
    return cell | {"metadata": {"nbgrader": {"grade": True, "grade_id": grade_id(cell)}}}


def _incidents(scorer: NotebookScorer, cells: list[Cell]) -> Iterator[str]:
    """Describe each cell that was stopped, and the first cell to meet each environment error."""
    seen = set()
    for index, result in scorer.visible.results.items():
        cell = describe_cell(cells[index])
        if result.stopped:
            yield f"{cell} {result.stopped}."
        yield from (
            f"{cell} fails in the grader: `{one}`." for one in result.skipped if one not in seen
        )
        seen.update(result.skipped)


def _with_remedy(problem: str) -> str:
    remedy = next((text for pattern, text in REMEDIES.items() if re.search(pattern, problem)), "")
    return f"{problem} {remedy}".strip()


class DemonstrationsScript(Script):
    """Runs every demonstration, and checks that it changes only the names that it sets."""

    opening = ()

    @property
    def _needed(self) -> list[int]:
        return list(self._keys)

    def run_cell(self, session: Session, index: int) -> CellResult:
        cell = self.cells[index]
        if cell_key(cell["source"]) not in self.demonstrations:
            return super().run_cell(session, index)
        before, result, after = session.state(), super().run_cell(session, index), session.state()
        changed = {name for name in before | after if before.get(name) != after.get(name)}
        if others := sorted(changed - names_in(cell["source"]).binds):
            raise CourseError(
                f"{describe_cell(cell)} is tagged as a demonstration, but it changes {others[0]}"
            )
        return result
