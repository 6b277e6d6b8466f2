"""Edits that remove or replace one part of an expression: an operator, a number, a name."""

import ast
from collections.abc import Iterator, Sequence
from itertools import combinations

from course.checking.advice.repair.tree_edit import Edit, EditKind, Place
from course.checking.function_source import called_name

ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow]
COMPARISONS = [ast.GtE, ast.Gt, ast.LtE, ast.Lt, ast.Eq, ast.NotEq]
OPPOSITES = {ast.And: ast.Or, ast.Or: ast.And, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd}
# Functions that beginners confuse with each other.
SIMILAR_FUNCTIONS = [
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
    ("log", "log10", "log2"),
]
TAKE_AN_AXIS = {"sum", "mean", "min", "max", "argmin", "argmax"}


def removals(place: Place) -> Iterator[Edit]:
    node = place.node
    kept: Sequence[ast.AST] = []
    if isinstance(node, ast.BinOp):
        kept = [node.left, node.right]
    elif isinstance(node, ast.BoolOp):
        kept = node.values
    elif isinstance(node, ast.UnaryOp):
        kept = [node.operand]
    elif isinstance(node, ast.Call):
        kept = node.args[:1]
    elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        kept = [node.value]
    elif isinstance(node, ast.If | ast.Assign | ast.AugAssign | ast.Break):
        kept = [ast.Pass()]
    for part in kept:
        yield place.replaced_by(part, EditKind.EXTRA)


def operator_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) not in OPPOSITES:
        for operator in ARITHMETIC:
            yield place.with_fields(EditKind.OPERATOR, op=operator())


def condition_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    for index, old in enumerate(node.ops) if isinstance(node, ast.Compare) else ():
        for new in COMPARISONS:
            ops = [*node.ops[:index], new(), *node.ops[index + 1 :]]
            is_tie = {type(old), new} in ({ast.Gt, ast.GtE}, {ast.Lt, ast.LtE})
            yield place.with_fields(EditKind.TIE if is_tie else EditKind.COMPARISON, ops=ops)
    if isinstance(node, ast.BoolOp | ast.BinOp) and type(node.op) in OPPOSITES:
        yield place.with_fields(EditKind.LOGIC, op=OPPOSITES[type(node.op)]())
    if place.field == "test":
        yield place.replaced_by(ast.UnaryOp(ast.Not(), node), EditKind.COMPARISON)
    last = place.parent.values[-1] if isinstance(place.parent, ast.BoolOp) else None
    if isinstance(last, ast.Compare) and not isinstance(node, ast.Compare):  # a and b == 0
        yield place.replaced_by(ast.Compare(node, last.ops, last.comparators), EditKind.OPERAND)


def call_edits(place: Place) -> Iterator[Edit]:
    node, name = place.node, called_name(place.node)
    for other in [other for group in SIMILAR_FUNCTIONS if name in group for other in group]:
        field = "attr" if isinstance(node.func, ast.Attribute) else "id"
        yield Edit(EditKind.FUNCTION, node.func.end_lineno, [(node.func, field, other)])
    for axis in (0, 1, None) if name in TAKE_AN_AXIS else ():
        kept = [keyword for keyword in node.keywords if keyword.arg != "axis"]
        call = ast.Call(node.func, node.args, [*kept, ast.keyword("axis", ast.Constant(axis))])
        yield place.replaced_by(call, EditKind.AXIS)


def number_edits(place: Place) -> Iterator[Edit]:
    old = place.node.value if isinstance(place.node, ast.Constant) else None
    if isinstance(old, int | float):
        for new in dict.fromkeys([old + 1, old - 1, 0, 1, 0.5, -1, old * 100, old / 2, 100 - old]):
            yield place.with_fields(EditKind.NUMBER, value=new)


def order_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div):
        yield place.with_fields(EditKind.ORDER, left=node.right, right=node.left)
    if isinstance(node, ast.IfExp):
        yield place.with_fields(EditKind.ORDER, body=node.orelse, orelse=node.body)
    if isinstance(node, ast.Tuple | ast.List | ast.Call):
        field = "args" if isinstance(node, ast.Call) else "elts"
        for first, second in combinations(range(len(getattr(node, field)[:6])), 2):
            items = list(getattr(node, field))
            items[first], items[second] = items[second], items[first]
            yield place.with_fields(EditKind.ORDER, **{field: items})


def name_edits(place: Place, variables: Sequence[str]) -> Iterator[Edit]:
    if getattr(place.node, "id", "") in variables and place.field != "targets":
        for other in variables:
            yield place.with_fields(EditKind.NAME, id=other)
