"""Where in the student's code an exception was raised, and the values at that place."""

import ast
import linecache
from dataclasses import dataclass
from itertools import islice
from types import FrameType, TracebackType
from typing import Any

import numpy as np

from course.checking.advice_text import code, counted, listing
from course.checking.call_inputs import is_pandas
from course.checking.function_source import parse_cell, quote, quote_line

UNKNOWN = object()
MAY_HAVE_SIDE_EFFECTS = (ast.Call, ast.comprehension, ast.NamedExpr, ast.Starred)


@dataclass(frozen=True)
class ErrorLocation:
    frame: FrameType
    line: str  # quoted, with its number
    node: Any  # the expression or statement that failed
    statement: Any

    @classmethod
    def of(cls, error: BaseException, notebook: object) -> "ErrorLocation | None":
        """The innermost frame whose globals are `notebook`, or None if that has no source."""
        entry, own = error.__traceback__, None
        while entry:
            own = entry if entry.tb_frame.f_globals is notebook else own
            entry = entry.tb_next
        cell = parse_cell(own.tb_frame.f_code) if own else None
        around = _nodes_around(cell, own) if own and cell else []
        statements = [node for node in around if isinstance(node, ast.stmt)]
        if not own or not statements:  # a decorator is not inside a statement
            return None
        line = quote_line(linecache.getlines(own.tb_frame.f_code.co_filename), own.tb_lineno)
        return cls(own.tb_frame, line, around[-1], statements[-1])

    def value(self, node: Any) -> Any:
        """The value of an expression, or UNKNOWN if evaluating it fails or could change things."""
        if any(isinstance(part, MAY_HAVE_SIDE_EFFECTS) for part in ast.walk(node)):
            return UNKNOWN
        try:
            compiled = compile(ast.Expression(node), "<expression>", "eval")
            return eval(compiled, self.frame.f_globals, dict(self.frame.f_locals))
        except Exception:
            return UNKNOWN

    def describe(self, node: Any) -> str:
        """A phrase such as "`scores` is a list of 3 items"."""
        return f"{quote(node)} is {describe(self.value(node))}"

    def describe_known(self, nodes: list[Any]) -> str:
        """`describe` for each of the nodes that is not a literal and has a known value."""
        named = [node for node in nodes if not isinstance(node, ast.Constant)]
        known = [node for node in named if self.value(node) is not UNKNOWN]
        return listing(map(self.describe, known)) if known else ""


def describe(value: Any) -> str:
    """The type and the size of a value, in words."""
    if value is ...:
        return "still `...`"
    if value is None or isinstance(value, bool | np.bool_):
        return code(str(value))
    if isinstance(value, int | float | np.number):
        return "a single number"
    if isinstance(value, str):
        return "a string"
    if isinstance(value, np.ndarray):
        return f"an array of shape {code(str(value.shape))}"
    if type(value) in (list, tuple, set, dict):
        return f"a {type(value).__name__} of {counted(len(value), 'item')}"
    if is_pandas(value):
        return f"a {type(value).__name__} of {counted(len(value), 'row')}"
    return "a function" if callable(value) else f"of type {code(type(value).__name__)}"


def _nodes_around(cell: ast.Module, entry: TracebackType) -> list[Any]:
    """The statements and expressions that contain the failed instruction, outermost first."""
    positions = entry.tb_frame.f_code.co_positions()
    first, last, start, end = next(islice(positions, entry.tb_lasti // 2, None))
    if start is None:
        return []
    return [
        node
        for node in ast.walk(cell)
        if isinstance(node, ast.stmt | ast.expr)
        and (node.lineno, node.col_offset) <= (first, start)
        and (last, end) <= (node.end_lineno, node.end_col_offset)
    ]
