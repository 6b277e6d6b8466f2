"""Make edited code stop in time and do no harm, with no signal and no second process.

Every turn of a loop and every call reports to a meter, which raises when its time is up. The ways
to spend long in one step are refused: a huge power, range or list, and a list that holds itself.
So are the known ways to crash NumPy or pandas.
"""

import ast
import copy
import time
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from course.checking.advice.source import called_name
from course.checking.arguments import is_pandas

TICK, EXPONENT, INDEX, EVERY_PAIR = "__tick__", "__exponent__", "__index__", "__product__"
NESTING, ROWS = "__nesting__", "__rows__"
MAKERS_FROM_ROWS = {"DataFrame", "from_records", "from_tuples"}
CONTAINERS = {list, tuple, dict}
DEEPEST = 5
LARGEST_EXPONENT = 1000
LONGEST_RANGE = 100_000

_NESTING_CHECK = ast.parse(f"{NESTING}(locals())").body[0]


class OutOfTime(BaseException):
    """Not an Exception, so that the code's own `except Exception` lets it through."""


class Meter:
    """Counts steps and processor time, so that a busy machine changes nothing."""

    def __init__(self) -> None:
        self.allow(0, 0)

    def allow(self, steps: float, seconds: float) -> None:
        self.steps_left, self._deadline = steps, time.thread_time() + seconds

    def tick(self) -> bool:
        self.steps_left -= 1
        if self.steps_left < 0 or time.thread_time() > self._deadline:
            raise OutOfTime
        return True

    def builtins(self) -> dict[str, Any]:
        """The names that guarded and edited code needs."""
        return {
            TICK: self.tick,
            EXPONENT: _small_exponent,
            INDEX: copy.copy,
            NESTING: _refuse_deep_nesting,
            ROWS: _sound_rows,
            "range": _short_range,
            "pow": _power,
            EVERY_PAIR: _few_pairs,
        }


def add_guards(tree: ast.AST) -> None:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            node.body.insert(0, ast.Expr(_call(TICK)))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _call(TICK))
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
            node.right = ast.copy_location(_call(EXPONENT, node.right), node.right)
        elif isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Pow):
            node.value = _call(EXPONENT, node.value)
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            node.slice = _copied(node.slice)
        elif isinstance(node, ast.Call) and called_name(node) in MAKERS_FROM_ROWS:
            node.args[:1] = [ast.copy_location(_call(ROWS, rows), rows) for rows in node.args[:1]]
            for keyword in [keyword for keyword in node.keywords if keyword.arg == "data"]:
                keyword.value = ast.copy_location(_call(ROWS, keyword.value), keyword.value)
        elif (
            isinstance(node, ast.Constant)
            and type(node.value) is int
            and node.value > LONGEST_RANGE
        ):
            node.value = float(node.value)  # no edit can then make a list or an array that long
    ast.fix_missing_locations(tree)


def with_nesting_checks(statement: Any) -> Any:
    """A copy in which whatever may store something in a list is followed by a look at the lists.

    An edit may give `gaps.append(gaps)`, and NumPy would never finish reading that list.
    """
    if not hasattr(statement, "body"):
        return statement
    fields = dict(vars(statement))
    for field in fields.keys() & {"body", "orelse", "finalbody", "handlers"}:
        fields[field] = []
        for inner in getattr(statement, field):
            fields[field].append(with_nesting_checks(inner))
            if _may_store(inner):
                fields[field].append(_NESTING_CHECK)
    return type(statement)(**fields)


def _may_store(statement: Any) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Call | ast.ListComp) and not is_tick(statement)
    if not isinstance(statement, ast.Assign | ast.AugAssign):
        return False
    target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
    value = statement.value
    sides = [value.left, value.right] if isinstance(value, ast.BinOp) else [value]
    return isinstance(target, ast.Subscript) or any(isinstance(x, ast.List) for x in sides)


def _refuse_deep_nesting(variables: dict[str, Any]) -> None:
    level: list[Any] = [variables]
    for _ in range(DEEPEST):
        contents = (one.values() if type(one) is dict else one for one in level)
        level = [*{id(x): x for items in contents for x in items if type(x) in CONTAINERS}.values()]
        if not level:
            return
    raise OutOfTime


def _copied(index: ast.expr) -> ast.expr:
    """An edit may give `m[m, 0] += 1`, on which NumPy 2.1 writes outside the array."""
    if isinstance(index, ast.Tuple):
        index.elts = list(map(_copied, index.elts))
        return index
    if isinstance(index, ast.Slice | ast.Starred):
        return index
    return ast.copy_location(_call(INDEX, index), index)


def _sound_rows(rows: Any) -> Any:
    """An edit may put a whole table among the rows, on which pandas writes outside its array."""
    rows = list(rows) if isinstance(rows, Iterator) else rows
    if isinstance(rows, list | tuple) and any(is_pandas(row) and row.ndim > 1 for row in rows):
        raise TypeError("a table is not a row")
    return rows


def binary(left: ast.expr, operator: ast.operator, right: ast.expr) -> ast.BinOp:
    """`left operator right`, guarded."""
    if isinstance(operator, ast.Pow) and not is_guard(right):
        right = _call(EXPONENT, right)
    return ast.BinOp(left, operator, right)


def is_tick(node: ast.AST) -> bool:
    call = node.value if isinstance(node, ast.Expr) else node
    return isinstance(call, ast.Call) and getattr(call.func, "id", "") == TICK


def is_guard(node: ast.AST) -> bool:
    return getattr(getattr(node, "func", node), "id", "") in (EXPONENT, INDEX, ROWS)


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _small_exponent(exponent: Any) -> Any:
    if isinstance(exponent, int) and abs(exponent) > LARGEST_EXPONENT:
        raise OverflowError("the exponent is too large to try")
    return float(exponent) if isinstance(exponent, int) and exponent > 5 else exponent  # as 10**9


def _power(base: Any, exponent: Any) -> Any:
    return base ** _small_exponent(exponent)


def _few_pairs(*sequences: Any) -> Any:
    return islice(product(*sequences), LONGEST_RANGE)


def _short_range(*bounds: int) -> range:
    if len(range(*bounds)) > LONGEST_RANGE:
        raise OverflowError("the range is too long to try")
    return range(*bounds)
