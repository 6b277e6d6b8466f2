"""Where in the student's own code an exception arose, and what the values there were."""

import ast
import linecache
import traceback
from dataclasses import dataclass
from itertools import islice
from types import FrameType, TracebackType
from typing import Any

import numpy as np

from course.checking.advice.recipe import bench_for
from course.checking.advice.source import parse_cell, quote, quote_line
from course.checking.advice.words import code, counted, listing
from course.checking.arguments import is_pandas

UNKNOWN = object()


@dataclass(frozen=True)
class Scene:
    frame: FrameType
    line: str  # quoted, with its number
    node: Any  # the expression or statement that failed
    statement: Any
    is_inside_call: bool  # whether it came from deeper down, in a library

    @classmethod
    def of(cls, error: BaseException, home: object) -> "Scene | None":
        """The deepest step among those whose globals are `home`. None if it has no source."""
        step, own = error.__traceback__, None
        while step:
            own = step if step.tb_frame.f_globals is home else own
            step = step.tb_next
        cell = parse_cell(own.tb_frame.f_code) if own else None
        around = _nodes_around(cell, own) if own and cell else []
        statements = [node for node in around if isinstance(node, ast.stmt)]
        if not own or not statements:  # a decorator is in none
            return None
        line = quote_line(linecache.getlines(own.tb_frame.f_code.co_filename), own.tb_lineno)
        return cls(own.tb_frame, line, around[-1], statements[-1], own.tb_next is not None)

    @property
    def function(self) -> str:
        """The name of the outermost function that the line is written in, if it has one."""
        name = self.frame.f_code.co_qualname.partition(".")[0]
        return name if name.isidentifier() else ""

    def variables(self) -> dict[str, Any]:
        """Those of the function, and of the functions that it stands in."""
        found: dict[str, Any] = {}
        for frame, _ in traceback.walk_stack(self.frame):
            if frame.f_globals is self.frame.f_globals and frame.f_locals is not frame.f_globals:
                found = dict(frame.f_locals) | found
        return found

    def value(self, node: Any) -> Any:
        """What an expression there comes to, or UNKNOWN if that cannot be had harmlessly."""
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            known = self.frame.f_builtins | self.frame.f_globals | self.variables()
            return known.get(node.id, UNKNOWN)
        try:
            bench = bench_for([ast.Expr(node)], self.frame.f_globals, self.variables())
            return bench.evaluate(node, {}) if bench else UNKNOWN
        except Exception:
            return UNKNOWN

    def says(self, node: Any) -> str:
        """Such as "`scores` is a list of 3 items"."""
        return f"{quote(node)} is {kind_of(self.value(node))}"

    def says_of_known(self, nodes: list[Any]) -> str:
        """`says` of each but the literals. Nothing if the value of one is unknown."""
        asked = [node for node in nodes if not isinstance(node, ast.Constant)]
        if not asked or any(self.value(node) is UNKNOWN for node in asked):
            return ""
        return listing(map(self.says, asked))


def kind_of(value: Any) -> str:
    if value is UNKNOWN:
        return "not what is needed there"
    if value is ...:
        return "still `...`"
    if value is None or isinstance(value, bool | np.bool_):
        return code(str(value))
    if isinstance(value, int | float | np.number):
        return "a single number"
    if isinstance(value, str):
        return "text"
    if isinstance(value, np.ndarray) and value.ndim != 1:
        return f"an array of shape {code(str(value.shape))}"
    if isinstance(value, np.ndarray):
        return f"an array of {counted(len(value), 'item')}"
    if type(value) in (list, tuple, set, dict):
        return f"a {type(value).__name__} of {counted(len(value), 'item')}"
    if is_pandas(value):
        return f"a {type(value).__name__} of {counted(len(value), 'row')}"
    return "a function" if callable(value) else f"a {code(type(value).__name__)}"


def _nodes_around(cell: ast.Module, step: TracebackType) -> list[Any]:
    """The statements and expressions that hold the failed instruction, outermost first."""
    positions = step.tb_frame.f_code.co_positions()
    first, last, start, end = next(islice(positions, step.tb_lasti // 2, None))
    if start is None:
        return []
    return [
        node
        for node in ast.walk(cell)
        if isinstance(node, ast.stmt | ast.expr)
        and (node.lineno, node.col_offset) <= (first, start)
        and (last, end) <= (node.end_lineno, node.end_col_offset)
    ]
