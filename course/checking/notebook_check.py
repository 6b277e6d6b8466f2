"""The `check` object that a lesson's notebook calls."""

import difflib
import os
import sys
import textwrap
from collections import Counter
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from IPython.display import display

from course.checking.cell_errors import explain_cell_errors
from course.checking.checks_file import Check, ChecksFile
from course.checking.function_check import FunctionCheck
from course.checking.function_source import Source, globals_used
from course.checking.hidden_tests import score
from course.checking.notebook_outputs import Note, Summary
from course.checking.optional_advice import fallible
from course.checking.solutions import read_solution
from course.checking.value_check import ValueCheck
from course.checking.verdict import Status, Verdict
from course.checking.written_answers import saved_written_answers
from course.errors import CourseError

VALIDATE_WIDTH = 72  # nbgrader cuts longer lines short


class MessageOnlyError(Exception):
    """An error for which IPython shows only the message, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        lines = str(self).splitlines()
        return [part for line in lines for part in textwrap.wrap(line, VALIDATE_WIDTH)]


class CheckFailed(MessageOnlyError, AssertionError):
    """Raised by a failing check under nbgrader's Validate."""


class CheckUsageError(MessageOnlyError, CourseError):
    """`check` was called with an unknown exercise or the wrong arguments."""


class Checks:
    """A lesson's visible checks: `check = Checks(lesson)`, then `check(exercise, answer)`."""

    def __init__(self, lesson: str) -> None:
        self._lesson = lesson
        self._folder = Path.cwd()
        self._hints_given: Counter[str] = Counter()
        if not _nbgrader_mode():
            explain_cell_errors()

    @cached_property
    def _table(self) -> ChecksFile:
        return ChecksFile.load(self._lesson, self._folder)

    def __call__(self, exercise: str, *answers: object) -> None:
        if _nbgrader_mode() == "autograde":
            return  # the hidden test that follows gives the score, partial credit included
        name = self._find(exercise)
        check = self._table.checks.get(name)
        if check is None:
            raise CheckUsageError(f'"{name}" is a written answer, so it has hints but no check.')
        if len(answers) != len(check.variables):
            raise CheckUsageError(f'Call it as check("{name}", {", ".join(check.variables)}).')
        verdict, hints = check.examine(answers, self._table.time_limit), self._table.hints.get(name)
        if verdict.status is Status.NOT_YET and (helper := self._wrong_helper(check, answers[0])):
            advice = f"It calls `{helper}`, which does not pass its own check yet. Fix that first."
            verdict = replace(verdict, advice=advice, mistake="Calls a function that is wrong")
        if not verdict.passed and hints:
            offer = f'For a hint, run `check.hint("{name}")` in a new cell.'
            verdict = replace(verdict, advice=f"{verdict.advice}\n{offer}".strip())
        # Only Validate needs an error. Anywhere else it would stop Run All.
        if _nbgrader_mode() == "validate" and not verdict.passed:
            raise CheckFailed(repr(verdict))
        display(verdict)
        # A pointer is about the wrong variable, but the first hint may be about another one.
        has_pointers = isinstance(check, ValueCheck) and all(part.pointer for part in check.parts)
        if verdict.status is Status.NOT_YET and not verdict.mistake and hints and not has_pointers:
            display(Note(f"**The first hint.** {hints[0]}"))  # the check could name no cause

    def hint(self, exercise: str) -> None:
        """Show an exercise's next hint, below those that it has already given."""
        if _nbgrader_mode() == "autograde":
            return
        name = self._find(exercise)
        hints = self._table.hints.get(name)
        if not hints:
            display(Note("This exercise has no hints. Look again at the example just above it."))
            return
        self._hints_given[name] += 1
        given = hints[: self._hints_given[name]]
        steps = [f"**Hint {n} of {len(hints)}.**\n\n{hint}" for n, hint in enumerate(given, 1)]
        if len(given) < len(hints):
            ending = "Try that first. For the next hint, run this cell again."
        elif read_solution(self._lesson, self._folder, name):
            ending = f'That was the last hint. `check.solution("{name}")` shows a worked solution.'
        else:
            ending = "That was the last hint. If you need more help, show someone your work."
        display(Note("\n\n".join([*steps, ending])))

    def solution(self, exercise: str) -> None:
        """Show an exercise's worked solution, which only the self-study edition has."""
        if _nbgrader_mode() == "autograde":
            return
        name = self._find(exercise)
        text = read_solution(self._lesson, self._folder, name)
        if text is None:
            text = "This edition has no solutions, because its exercises may count for a grade."
            if self._table.hints.get(name):
                text += f' For step-by-step hints, run `check.hint("{name}")`.'
        display(Note(text))

    def all(self) -> None:
        """Show the status of every exercise, from the notebook's current variables."""
        if _nbgrader_mode() == "autograde":
            return
        table, variables = self._table, sys._getframe(1).f_globals
        verdicts, defined = {}, set()
        for name, check in table.checks.items():
            if missing := [variable for variable in check.variables if variable not in variables]:
                happened = f"Run the cell that defines `{missing[0]}`."
                verdicts[name] = Verdict(Status.NOT_ATTEMPTED, happened)
            else:
                answers = [variables[variable] for variable in check.variables]
                verdicts[name] = check.examine(answers, table.time_limit)
                defined.add(name)
        graded = {name: verdicts[name] for name in table.graded_among(defined)}
        with_points = set(graded).union(*table.graded)
        ungraded = {name: one for name, one in verdicts.items() if name not in with_points}
        written = {name: False for name in table.hints if name not in verdicts}
        display(Summary(graded, ungraded, written | saved_written_answers(self._folder)))

    def hidden(self, exercise: str, *answers: object, points: float | None = None) -> float:
        """Return the points earned, for nbgrader to read. It needs grader_tests/."""
        return score(self._folder, self._lesson, exercise, answers, points)

    @fallible
    def _wrong_helper(self, check: Check, answer: object) -> str:
        """The name of a wrong function from another exercise that this answer calls, if any."""
        source = Source.of(answer)
        used = globals_used(answer, source) if source else {}
        for other in self._table.checks.values():
            if other is check or not isinstance(other, FunctionCheck):
                continue
            helper = used.get(other.function)
            failed = other.failed_cases(helper) if callable(helper) else []
            # A helper that fails only edge cases cannot explain a failure on an ordinary example.
            if failed and (not failed[0].is_edge or _fails_only_at_edges(check, answer)):
                return other.function
        return ""

    def _find(self, exercise: object) -> str:
        """The name of an exercise, given that name, its function or one of its variables."""
        checks = self._table.checks
        known = list(checks | self._table.hints)
        spellings = {key: name for name, check in checks.items() for key in check.variables}
        spellings |= {
            spelling: name for name in known for spelling in (name, name.replace("-", "_"))
        }
        given = str(getattr(exercise, "__name__", exercise))
        if given in spellings:
            return spellings[given]
        near = difflib.get_close_matches(given.lower(), spellings, n=1)
        guess = (
            f'Did you mean "{spellings[near[0]]}"?' if near else f"There are: {', '.join(known)}."
        )
        raise CheckUsageError(f"There is no exercise {given[:60]!r} here. {guess}")


def _fails_only_at_edges(check: Check, answer: object) -> bool:
    return isinstance(check, FunctionCheck) and all(c.is_edge for c in check.failed_cases(answer))


def _nbgrader_mode() -> str:
    return os.environ.get("NBGRADER_EXECUTION", "")
