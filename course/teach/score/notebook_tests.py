"""Score a notebook's tests. Its code runs in a session, but the verdicts are reached here."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from course.checking.declaration import Declaration, Mark
from course.checking.observed_calls import Arguments, Observation
from course.checking.verdict import Status, Verdict
from course.runner.cells import cell_key, grade_id, is_test
from course.runner.environment_errors import is_environment_error_name
from course.runner.run_all_cells import Opening, Script
from course.runner.session import CellResult, Session
from course.runner.visible_tests import Snapshot, VisibleTests, best, points_from
from course.runner.worker_connection import Stopped
from course.teach.model.exercise import Exercise
from course.teach.model.outcome import Finding
from course.teach.submission.repair import Repaired

# How code fails on another version of Python or of a library.
VERSION_ERRORS = ("AttributeError", "SyntaxError", "TypeError")
PASSES = Verdict(Status.RIGHT, "It passes its test.")
FAILS_HIDDEN = Verdict(Status.NOT_YET, "It does not pass all of the hidden part of its test.")

Files = dict[Path, Path]
# Takes the assignment's files, the student's own files, and the cells that will run first.
OpenSession = Callable[[Files, Files, Opening], AbstractContextManager[Session]]


@dataclass(frozen=True)
class DeclaredResult:
    mark: Mark
    failed_hidden: bool = False  # whether hidden inputs took points away
    environment_error: str = ""
    stopped: str = ""  # why it never finished the hidden inputs


class NotebookScorer:
    """First the notebook runs as its student would run it, and all its output is collected.

    Only then are hidden inputs sent, so none can appear in feedback. If a hidden test must run at
    its own cell, the notebook runs a second time, with the private files. Only points are taken
    from that run, and an error for the instructor.
    """

    def __init__(self, repaired: Repaired, script: Script) -> None:
        self._repaired, self._script = repaired, script
        self._assignment = repaired.notebook.assignment
        self._exercises = [one for one in repaired.notebook.exercises if not one.by_hand]
        self._declared: dict[str, DeclaredResult] = {}  # by the exercise's id
        self._hidden: dict[str, CellResult] = {}  # of plain tests, with their hidden parts

    def score(self, open_session: OpenSession, own_files: Files) -> dict[str, Finding]:
        """Return a finding for each automatic exercise, by its key."""
        provided, private = self._assignment.files, self._assignment.private_files
        with open_session(provided, own_files, self._script.opening) as session:
            self.visible = VisibleTests(self._script, session)
            self.visible.run()
            for exercise in self._exercises:
                if exercise.declaration:
                    self._declared[exercise.id] = self._judge_at_the_end(exercise.declaration)
        if again := list(filter(self._needs_second_run, self._exercises)):
            script = self._with_hidden_tests(again)
            own_files = {name: path for name, path in own_files.items() if name not in private}
            with open_session(provided | private, own_files, script.opening) as session:
                self._run_hidden_tests(script, again, session)
        return {
            one.key: self._declared_finding(one) if one.declaration else self._plain_finding(one)
            for one in self._exercises
        }

    def _judge_at_the_end(self, declaration: Declaration) -> DeclaredResult:
        tried = []
        for snapshot in self.visible.snapshots[declaration.name]:
            tried.append(_judge(declaration, snapshot, self.visible.session))
            if tried[-1].mark.share == 1:
                return tried[-1]
        error = next((one.environment_error for one in tried if one.environment_error), "")
        return replace(
            best(tried, lambda one: (one.mark.share, one.mark.verdict)),
            failed_hidden=any(one.failed_hidden for one in tried),
            environment_error=error or self.visible.environment_error_for(declaration.name),
        )

    def _needs_second_run(self, exercise: Exercise) -> bool:
        if exercise.declaration:
            return self._declared[exercise.id].failed_hidden
        return cell_key(exercise.source) not in self._repaired.notebook.keys

    def _with_hidden_tests(self, needed: list[Exercise]) -> Script:
        """Return the script with its plain tests in full, up to the last test that is needed."""
        whole = {one.id: one.source for one in self._exercises if not one.declaration}
        cells = [
            cell | {"source": whole[grade_id(cell)]} if grade_id(cell) in whole else cell
            for cell in self._script.cells
        ]
        ids = {exercise.id for exercise in needed}
        last = max(i for i, cell in enumerate(cells) if is_test(cell) and grade_id(cell) in ids)
        return replace(self._script, cells=cells[: last + 1])

    def _run_hidden_tests(self, script: Script, needed: list[Exercise], session: Session) -> None:
        by_id = {exercise.id: exercise for exercise in self._exercises}

        def at_test(index: int) -> None:
            exercise = by_id.get(grade_id(script.cells[index]))  # None for an ungraded check
            if exercise and not exercise.declaration:
                self._hidden[exercise.id] = script.run_cell(session, index)
            elif exercise and exercise.declaration and exercise in needed:
                snapshot = self.visible.snapshots[exercise.name][0]
                self._keep_if_better(exercise, _judge(exercise.declaration, snapshot, session))

        for _ in script.run(session, at_test):
            pass

    def _keep_if_better(self, exercise: Exercise, second: DeclaredResult) -> None:
        share, first_share = second.mark.share, self._declared[exercise.id].mark.share
        if self._assignment.private_files and share >= first_share:
            # Its verdict could repeat something that the answer read from a private file.
            mark = replace(second.mark, verdict=PASSES if share == 1 else FAILS_HIDDEN)
            self._declared[exercise.id] = replace(second, mark=mark)
        elif share > first_share:
            self._declared[exercise.id] = second

    def _declared_finding(self, exercise: Exercise) -> Finding:
        result = self._declared[exercise.id]
        points, held = result.mark.out_of(exercise.points), ""
        if points < exercise.points:
            passed = self.visible.verdict(exercise.name).passed
            incident = result.stopped if passed else self._first_incident()
            held = self._why_held(exercise, result.environment_error, incident)
            if not (held or result.mark.is_certain):
                held = "The check cannot tell whether its method is sound."
        return Finding(self._answer(exercise), None if held else points, result.mark.verdict, held)

    def _plain_finding(self, exercise: Exercise) -> Finding:
        visible = self.visible.plain_tests[exercise.id]
        result = self._hidden.get(exercise.id, visible)
        points = points_from(result, exercise.authored_points)
        if points is not None and exercise.points != exercise.authored_points:
            is_full = points == exercise.authored_points and not result.failed
            fraction = 1 if is_full else points / (exercise.authored_points or 1)
            points = round(fraction * exercise.points, 2)
        finding = Finding(self._answer(exercise), points, PASSES)
        if points == exercise.points and (points or not result.failed):
            return finding
        verdict = self.visible.plain_verdict(exercise.id, exercise.authored_points)
        if result is not visible and not visible.failed:
            verdict = FAILS_HIDDEN
            failure = result.failure if result.failed else f"ended in `{result.value}`"
            finding = replace(finding, hidden_failure=f"It {failure}.")
        # An error's text from the second run could quote a hidden case.
        error = result.environment_error and (
            visible.environment_error or _kind_of(result.environment_error)
        )
        incident = self._first_incident() if visible.failed else ""
        held = self._why_held(
            exercise, error, f"Its test {result.stopped}." if result.stopped else incident
        )
        if points is None:
            worth = exercise.authored_points
            held = f"Its test ends in a number above the {worth:g} that it is worth."
        return replace(finding, points=None if held else points, verdict=verdict, held=held)

    def _first_incident(self) -> str:
        """Describe the first cell or line that was stopped or skipped, or return ""."""
        skipped = [cause for result in self.visible.results.values() for cause in result.skipped]
        notes = [*self.visible.stopped_notes(), *(f"A line failed: `{one}`." for one in skipped)]
        return notes[0] if notes else ""

    def _why_held(self, exercise: Exercise, environment_error: str, incident: str) -> str:
        """Say why an exercise that lost points needs the instructor, or return ""."""
        if environment_error:
            return f"It needs something that failed in the grader: `{environment_error}`."
        opening = list(self.visible.results.values())[: len(self._script.opening)]
        if any(result.stopped for result in opening):
            return f"A provided cell did not finish. {self._first_incident()}"
        if exercise.id not in self._repaired.passed_when_saved:
            return ""
        if error := self._version_error(exercise):
            return (
                f"Its saved output shows a pass, but here it raised `{error}`. Do versions differ?"
            )
        return incident and f"Its saved output shows a pass, but it did not pass here. {incident}"

    def _version_error(self, exercise: Exercise) -> str:
        visible, cells = self.visible, self._script.cells
        errors = [r.error for i, r in visible.own.items() if grade_id(cells[i]) in exercise.answers]
        if not exercise.declaration:
            errors.append(visible.plain_tests[exercise.id].error)
        elif seen := visible.snapshots[exercise.name][0].seen:
            errors += [f"{result.error}: {result.detail}" for result in seen.results]
        return next((error for error in errors if error.startswith(VERSION_ERRORS)), "")

    def _answer(self, exercise: Exercise) -> str:
        texts = [self._repaired.answers.get(name, "") for name in exercise.answers]
        return "\n\n".join(filter(None, texts))


def _judge(declaration: Declaration, snapshot: Snapshot, session: Session) -> DeclaredResult:
    if snapshot.seen is None:
        return DeclaredResult(Mark(0, snapshot.verdict))
    hidden: list[Observation] = []

    def ask(inputs: list[Arguments]) -> Observation:
        hidden.append(session.observe(declaration.check, inputs)[0])
        return hidden[-1]

    try:
        mark = declaration.mark(snapshot.seen, ask)
    except Stopped as stopped:
        name = declaration.check.variables[0]
        happened = f"`{name}` {stopped} on inputs beyond the visible examples."
        advice = "It must finish for any input that the exercise allows, large ones too."
        verdict = Verdict(Status.NOT_YET, happened, advice, "Never finishes")
        return DeclaredResult(Mark(0, verdict), failed_hidden=True, stopped=happened)
    if not snapshot.is_defined:  # the snapshot says why not, which the check cannot
        mark = Mark(mark.share, snapshot.verdict)
    errors = [f"{r.error}: {r.detail}" for r in snapshot.seen.results]
    errors += [r.error for observation in hidden for r in observation.results]
    error = next((one for one in errors if is_environment_error_name(one.partition(":")[0])), "")
    lost_more = mark.share == 0 or (snapshot.verdict.passed and mark.share < 1)
    return DeclaredResult(mark, bool(hidden) and lost_more, error)


def _kind_of(error: str) -> str:
    kind = error.partition(":")[0]
    return kind if is_environment_error_name(kind) else "an import, a file or a command"
