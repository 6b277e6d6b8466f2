"""The edits that put one thing in place of another: an operator, a number, a function."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from course.checking.advice.brackets import bracket_edits, exchanged_terms, retyped_operators
from course.checking.advice.edits import Change, Edit, Place, Slip
from course.checking.advice.guards import EVERY_PAIR, binary
from course.checking.advice.statements import statement_edits

ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.Div]
COMPARISONS = [ast.GtE, ast.Gt, ast.LtE, ast.Lt, ast.Eq, ast.NotEq]
OPPOSITES = {ast.And: ast.Or, ast.Or: ast.And, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd}
# Functions that are taken for one another.
FAMILIES = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("max", "argmax"),
    ("any", "all"),
    ("sum", "len", "max"),
    ("sum", "mean", "cumsum"),
    ("count", "sum"),
    ("mean", "median", "nanmean"),
    ("sort", "argsort", "unique"),
    ("percentile", "quantile"),
    ("zeros", "ones"),
    ("sqrt", "square"),
    ("log", "log10", "log2"),
    ("zip", EVERY_PAIR),
]
REDUCTIONS = {"sum", "mean", "min", "max", "argmin", "argmax"}


def _joins(place: Place) -> Iterator[Edit]:
    node = place.node
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add)
    if is_sum and ast.List in (type(node.left), type(node.right)):
        both: list[ast.expr] = [ast.Starred(side, ast.Load()) for side in (node.left, node.right)]
        yield place.becomes(ast.List(both, ast.Load()), Slip.JOIN)


def operator_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) not in OPPOSITES:
        sides = [node.left, node.right] if isinstance(node, ast.BinOp) else []
        operands = [side.value for side in sides if isinstance(side, ast.Constant)]
        for operator in ARITHMETIC:
            if not isinstance(node.op, operator) and not _does_nothing(operator(), operands):
                yield place.sets(Slip.OPERATOR, op=operator())
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.BitXor | ast.Pow):
        for base, exponent in [(node.left, node.right), (node.right, node.left)]:
            yield place.becomes(binary(base, ast.Pow(), exponent), Slip.OPERATOR)


def _halves(place: Place) -> Iterator[Edit]:
    """`a == 0 and b == 0` for `a and b == 0`."""
    last = place.parent.values[-1] if isinstance(place.parent, ast.BoolOp) else None
    if isinstance(last, ast.Compare) and isinstance(
        place.node, ast.Name | ast.Subscript | ast.BinOp
    ):
        yield place.becomes(ast.Compare(place.node, last.ops, last.comparators), Slip.HALF)


def _logic(place: Place) -> Iterator[Edit]:
    node = place.node
    for index, old in enumerate(node.ops) if isinstance(node, ast.Compare) else ():
        for new in COMPARISONS:
            if not isinstance(old, new):
                ops = [*node.ops[:index], new(), *node.ops[index + 1 :]]
                is_tie = {type(old), new} in ({ast.Gt, ast.GtE}, {ast.Lt, ast.LtE})
                yield place.sets(Slip.TIE if is_tie else Slip.COMPARISON, ops=ops)
    if isinstance(node, ast.BoolOp | ast.BinOp) and type(node.op) in OPPOSITES:
        yield place.sets(Slip.LOGIC, op=OPPOSITES[type(node.op)]())
    if place.field == "test":
        yield place.becomes(ast.UnaryOp(ast.Not(), node), Slip.NEGATION)


def _calls(place: Place) -> Iterator[Edit]:
    node = place.node
    if not isinstance(node, ast.Call):
        return
    field = "attr" if isinstance(node.func, ast.Attribute) else "id"
    name = getattr(node.func, field, "")
    for other in [other for family in FAMILIES if name in family for other in family]:
        if other != name:
            yield Edit(Slip.FUNCTION, node.lineno, [(node.func, field, other)], piece=node)
    if name == "len" and node.args:
        total = ast.Call(ast.Attribute(node.args[0], "sum", ast.Load()), [], [])
        yield place.becomes(total, Slip.FUNCTION)
        last = ast.Subscript(node.args[0], ast.Constant(-1), ast.Load())
        yield place.becomes(last, Slip.FUNCTION)
    options: list[tuple[Slip, str, Any]] = []
    if name in REDUCTIONS:
        options = [(Slip.AXIS, "axis", axis) for axis in (0, 1, None)]
        options.append((Slip.AXIS, "keepdims", True))
    elif name in ("sorted", "sort"):
        options = [(Slip.DIRECTION, "reverse", reverse) for reverse in (True, False)]
    for slip, option, value in options:
        kept = [keyword for keyword in node.keywords if keyword.arg != option]
        call = ast.Call(node.func, node.args, [*kept, ast.keyword(option, ast.Constant(value))])
        yield place.becomes(call, slip)


def _numbers(place: Place) -> Iterator[Edit]:
    if is_numeral(place.node):
        old = place.node.value
        for new in dict.fromkeys([old + 1, old - 1, 0, 1, 0.5, -1, old * 100, old / 2, 100 - old]):
            if new != old and not _does_nothing(getattr(place.parent, "op", None), [new]):
                yield place.sets(Slip.NUMBER, value=new)


def _does_nothing(operator: Any, numbers: list[Any]) -> bool:
    """Whether such a step might as well be removed, which mends a slip of another kind."""
    if isinstance(operator, ast.Mult):
        return 0 in numbers or 1 in numbers
    if isinstance(operator, ast.Div):
        return numbers[-1:] == [1]
    return isinstance(operator, ast.Add) and 0 in numbers


def _order(place: Place) -> Iterator[Edit]:
    node = place.node
    yield from exchanged_terms(place)
    if isinstance(node, ast.IfExp):
        yield place.sets(Slip.ORDER, body=node.orelse, orelse=node.body)
    if isinstance(node, ast.Tuple | ast.List | ast.Call):
        field = "args" if isinstance(node, ast.Call) else "elts"
        for first, second in combinations(range(len(getattr(node, field)[:6])), 2):
            items = list(getattr(node, field))
            items[first], items[second] = items[second], items[first]
            yield place.sets(Slip.ORDER, **{field: items})
    for keyword in node.keywords if isinstance(node, ast.Call) and node.args else ():
        changes: list[Change] = [(node.args, 0, keyword.value), (keyword, "value", node.args[0])]
        yield Edit(Slip.ORDER, node.lineno, changes, piece=node)


def is_numeral(node: Any) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


# Likeliest slips first. Those of the first list keep every name and number that was typed.
REGROUPINGS = [_joins, _halves, statement_edits, bracket_edits, operator_edits, retyped_operators]
REPLACEMENTS = [_logic, _calls, _numbers, _order]
