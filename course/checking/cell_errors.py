"""Show an explanation below the traceback when one of the student's cells raises an error."""

import ast
import sys
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionResult
from IPython.display import display

from course.checking.advice.exceptions.explanation import explain, meaning_of
from course.checking.advice.exceptions.syntax_errors import explain_syntax_error
from course.checking.advice.exceptions.traceback_location import ErrorLocation
from course.checking.muted_output import muted
from course.checking.optional_advice import fallible
from course.checking.verdict import Status, Verdict
from course.errors import CourseError

NOTHING_RAN = "None of this cell has run, so a check still sees the old values."


def explain_cell_errors() -> None:
    if shell := get_ipython():
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: ExecutionResult | None) -> None:
    if result and (verdict := _explanation(result)):
        display(verdict)


@fallible
def _explanation(result: ExecutionResult) -> Verdict | None:
    syntax_error, error = result.error_before_exec, result.error_in_exec
    if isinstance(syntax_error, SyntaxError):
        info: Any = result.info
        advice = "" if _parses(info.raw_cell) else NOTHING_RAN
        return Verdict(Status.NOT_YET, explain_syntax_error(syntax_error, info.raw_cell), advice)
    # The course's own errors explain themselves.
    if error is None or not meaning_of(error) or isinstance(error, CourseError):
        return None
    with muted():
        location = ErrorLocation.of(error, vars(sys.modules["__main__"]))
        if location is None or not _is_accidental(error, location):
            return None
        return Verdict(Status.NOT_YET, explain(error, location))


def _parses(cell: str) -> bool:
    """Whether the cell parses. If so, IPython ran the statements above the one that failed."""
    try:
        with muted():
            ast.parse(cell)
    except SyntaxError:
        return False
    return True


def _is_accidental(error: BaseException, location: ErrorLocation) -> bool:
    """Whether the error comes from ordinary code: not from `raise`, `assert` or a magic."""
    is_deliberate = isinstance(location.statement, ast.Raise | ast.Assert)
    is_magic = "get_ipython()" in ast.unparse(location.statement)
    return isinstance(error, NotImplementedError) or not (is_deliberate or is_magic)
