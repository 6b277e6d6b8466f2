"""Run a notebook with its visible tests alone, and judge each answer."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from course.checking.observed_calls import Observation
from course.checking.plain_values import is_number
from course.checking.verdict import Status, Verdict
from course.runner.cell_names import names_in
from course.runner.cells import checked_name, describe_cell, grade_id
from course.runner.run_all_cells import Script
from course.runner.session import CellResult, Session
from course.runner.worker_connection import Stopped

Item = TypeVar("Item")


@dataclass(frozen=True)
class Snapshot:
    """The visible check of an answer, either at its test cell or at the end of the notebook."""

    verdict: Verdict
    seen: Observation | None = None  # None if it never finished
    is_defined: bool = True
    test: int | None = None  # the position of the test cell, if it was taken there


def best(items: Iterable[Item], score: Callable[[Item], tuple[float, Verdict]]) -> Item:
    """Return the item with the best score. Ties go to an attempt, and then to the later one."""

    def rank(item: Item) -> tuple[float, bool]:
        share, verdict = score(item)
        return share, verdict.status is not Status.NOT_ATTEMPTED

    return max(reversed(list(items)), key=rank)


def points_from(result: CellResult, points: float) -> float | None:
    """Return a plain test's points: all, none or its final number. None if that is too large."""
    if result.failed:
        return 0
    if result.value is None or result.value is True:
        return points
    if not is_number(result.value) or not result.value > 0:
        return 0
    return float(result.value) if result.value <= points else None


@dataclass
class VisibleTests:
    script: Script
    session: Session
    advise: bool = False  # whether to add advice to a failure, which takes longer
    results: dict[int, CellResult] = field(default_factory=dict)  # by position; no test or stub
    snapshots: dict[str, list[Snapshot]] = field(default_factory=dict)  # by declared name
    plain_tests: dict[str, CellResult] = field(default_factory=dict)  # by the cell's id

    def run(self) -> None:
        self.results.update(self.script.run(self.session, self._at_test))
        # Students work out of order: a cell may use a name that a later one defines.
        late = [i for i, result in self.own.items() if result.error.startswith("NameError")]
        for index in late:
            self.results[index] = self.script.run_cell(self.session, index)
        for name in self.script.table.checks:
            if self._needs_second_check(name, late):
                self.snapshots.setdefault(name, []).append(self._snapshot(name))

    @property
    def own(self) -> dict[int, CellResult]:
        return {
            index: result for index, result in self.results.items() if self.script.is_own(index)
        }

    def verdict(self, name: str) -> Verdict:
        verdicts = [snapshot.verdict for snapshot in self.snapshots[name]]
        return best(verdicts, lambda verdict: (verdict.passed, verdict))

    def plain_verdict(self, test_id: str, points: float) -> Verdict:
        result = self.plain_tests[test_id]
        earned = points_from(result, points)
        if not result.failed and earned == points:
            return Verdict(Status.RIGHT, "It passes its test.")
        if not result.failed:
            return Verdict(Status.NOT_YET, f"Its test ends in `{result.value}`, out of {points:g}.")
        if result.error.startswith("NotImplementedError"):
            return Verdict(Status.NOT_ATTEMPTED, "`raise NotImplementedError()` is still there.")
        test = next(cell for cell in self.script.cells if grade_id(cell) == test_id)
        earlier = self._failure_to_set(names_in(test["source"]).reads)
        return Verdict(Status.NOT_YET, f"The test {result.failure}.", earlier)

    def environment_error_for(self, name: str) -> str:
        """Return an environment error that may have made a declared answer fail, or ""."""
        with suppress(Stopped):
            return self.session.environment_error_for(self.script.table.checks[name].variables)
        return ""

    def stopped_notes(self) -> list[str]:
        """Return a sentence for each cell or answer that had to be stopped."""
        cells = [
            self._describe_failure(index)
            for index, result in self.results.items()
            if result.stopped
        ]
        last = [snapshots[-1] for snapshots in self.snapshots.values()]
        return cells + [snapshot.verdict.happened for snapshot in last if snapshot.seen is None]

    def _at_test(self, index: int) -> None:
        cell = self.script.cells[index]
        name = checked_name(cell)
        if name in self.script.table.checks:
            self.snapshots[name] = [replace(self._snapshot(name), test=index)]
        else:
            self.plain_tests[grade_id(cell)] = self.script.run_cell(self.session, index)

    def _needs_second_check(self, name: str, late: list[int]) -> bool:
        if name not in self.snapshots:
            return True
        (first,) = self.snapshots[name]
        check = self.script.table.checks[name]
        later = [self.script.cells[i] for i in self.own if i > (first.test or 0) or i in late]
        if any(names_in(cell["source"]).binds.intersection(check.variables) for cell in later):
            # A function that passes may still be a draft. Values get no second guess.
            return check.inputs is not None or not first.verdict.passed
        # A later cell may define or fix a helper that it calls.
        return bool(later) and first.seen is not None and first.verdict.status is Status.NOT_YET

    def _snapshot(self, name: str) -> Snapshot:
        check = self.script.table.checks[name]
        try:
            seen, missing = self.session.observe(check, check.inputs)
        except Stopped as stopped:
            happened = f"`{check.variables[0]}` {stopped} on the visible examples."
            return Snapshot(
                Verdict(Status.NOT_YET, happened, "Does every loop end?", "Never finishes")
            )
        if missing:
            return Snapshot(self._explain_missing(missing[0]), seen, is_defined=False)
        verdict = check.judge(seen)
        if self.advise:
            with suppress(Stopped):
                verdict = self.session.advise(check)
        return Snapshot(verdict, seen)

    def _explain_missing(self, variable: str) -> Verdict:
        if failure := self._failure_to_set([variable]):
            return Verdict(
                Status.NOT_YET,
                f"`{variable}` was never defined. {failure}",
                "Restart the kernel and run every cell to see it happen.",
                "Its cell does not run",
            )
        return Verdict(Status.NOT_ATTEMPTED, f"Nothing in the notebook is called `{variable}`.")

    def _failure_to_set(self, variables: Iterable[str]) -> str:
        """Describe the student's first cell that should have set one of them, but failed."""
        for index, result in self.own.items():
            names = names_in(self.script.cells[index]["source"])
            if result.failed and (names.binds or names.reads).intersection(variables):
                return self._describe_failure(index)
        return ""

    def _describe_failure(self, index: int) -> str:
        return f"{describe_cell(self.script.cells[index])} {self.results[index].failure}."
