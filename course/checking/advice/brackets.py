"""The edits that regroup a formula: they add, remove or move brackets, or exchange two terms."""

import ast
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from course.checking.advice.edits import Edit, Place, Slip
from course.checking.advice.guards import binary, is_guard

# An expression as it is typed: operands with operators between. What is bracketed is one operand.
Row = list[Any]
STRENGTH = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.FloorDiv: 2, ast.Pow: 3}
ROUNDING = ("int", "round")  # moved on to a count, they would only vanish


def bracket_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    if _is_arithmetic(node) and not _continues_row(node, place.parent):
        is_sum = all(_strength(operator) == 1 for operator in _row(node)[1::2])
        for row in _regroupings(_row(node)):
            yield place.becomes(_tree(row), Slip.SIGNS if is_sum else Slip.BRACKETS)
    if _is_arithmetic(node) and (left := _subject(node.left)):  # sum(a) * b, and sum(a) * sum(b)
        for right in filter(None, [node.right, _subject(node.right)]):
            yield place.becomes(_applied(node.left, binary(left, node.op, right)), Slip.SCOPE)
    if _is_arithmetic(node) and _is_arithmetic(node.left):  # (a + (b - c)) * d
        inner = binary(node.left.right, node.op, node.right)
        yield place.becomes(binary(node.left.left, node.left.op, inner), Slip.BRACKETS)
    inside = _subject(node)
    if _is_arithmetic(inside):  # sum(a * b)
        outside = binary(_applied(node, inside.left), inside.op, inside.right)
        yield place.becomes(outside, Slip.SCOPE)


def retyped_operators(place: Place) -> Iterator[Edit]:
    """Another operator that makes the same text group otherwise: `a + b * c` for `a + b + c`."""
    if not _is_arithmetic(place.node) or _continues_row(place.node, place.parent):
        return
    row = _row(place.node)
    for index in range(1, len(row), 2) if len(row) > 3 else ():
        for operator in (ast.Add(), ast.Sub(), ast.Mult(), ast.Div()):
            if _strength(operator) != _strength(row[index]):
                retyped = _tree([*row[:index], operator, *row[index + 1 :]])
                yield place.becomes(retyped, Slip.OPERATOR)


def exchanged_terms(place: Place) -> Iterator[Edit]:
    """Two operands in each other's places, such as `a - c + b` for `a - b + c`."""
    if not _is_arithmetic(place.node) or _continues_row(place.node, place.parent):
        return
    row = _row(place.node)
    for first, second in combinations(range(0, len(row), 2), 2):
        if any(isinstance(op, ast.Sub | ast.Div) for op in row[max(first - 1, 0) : second]):
            exchanged = list(row)
            exchanged[first], exchanged[second] = row[second], row[first]
            yield place.becomes(_tree(exchanged), Slip.ORDER)


def _regroupings(row: Row) -> Iterator[Row]:
    operands = range(0, len(row), 2)
    spans = [span for span in combinations(operands, 2) if _changes_meaning(row, *span)]
    for first, last in spans:
        yield _grouped(row, first, last)
    for top, bottom in product(spans, spans):  # both sides of a fraction or a product
        if top[1] + 2 == bottom[0] and isinstance(row[top[1] + 1], ast.Div | ast.Mult):
            yield _grouped(_grouped(row, *bottom), *top)
    for index in operands:
        if _is_arithmetic(row[index]):
            yield [*row[:index], *_row(row[index]), *row[index + 1 :]]


def _changes_meaning(row: Row, first: int, last: int) -> bool:
    weakest = min(row[first + 1 : last : 2], key=_strength)
    on_left = first > 0 and _needs_brackets(weakest, row[first - 1], is_right=True)
    on_right = last + 1 < len(row) and _needs_brackets(weakest, row[last + 1], is_right=False)
    return on_left or on_right


def _needs_brackets(inner: ast.operator, outer: ast.operator, *, is_right: bool) -> bool:
    if _strength(inner) == _strength(outer):
        return is_right and isinstance(outer, ast.Sub | ast.Div | ast.FloorDiv)
    return _strength(inner) < _strength(outer)


def _continues_row(node: Any, parent: Any) -> bool:
    """Whether `node` stands in `parent` with no brackets round it."""
    if not (_is_arithmetic(node) and _is_arithmetic(parent)):
        return False
    return not _needs_brackets(node.op, parent.op, is_right=node is parent.right)


def _row(node: ast.BinOp) -> Row:
    sides: list[Any] = [node.left, node.right]
    left, right = (_row(side) if _continues_row(side, node) else [side] for side in sides)
    return [*left, node.op, *right]


def _tree(row: Row) -> ast.expr:
    if len(row) == 1:
        return row[0]
    last_done = min(range(len(row) - 2, 0, -2), key=lambda index: _strength(row[index]))
    return binary(_tree(row[:last_done]), row[last_done], _tree(row[last_done + 1 :]))


def _grouped(row: Row, first: int, last: int) -> Row:
    return [*row[:first], _tree(row[first : last + 1]), *row[last + 1 :]]


def _strength(operator: Any) -> int:
    return STRENGTH[type(operator)]


def _is_arithmetic(node: Any) -> bool:
    return isinstance(node, ast.BinOp) and type(node.op) in STRENGTH


def _subject(node: Any) -> Any:
    """The `x` of `f(x)` or of `x.f()`. None for any other node."""
    if not isinstance(node, ast.Call) or len(node.args) > 1 or is_guard(node):
        return None
    if ast.unparse(node.func) in ROUNDING:
        return None
    return node.args[0] if node.args else getattr(node.func, "value", None)


def _applied(call: Any, subject: ast.expr) -> ast.Call:
    """The same call, of another subject."""
    if call.args:
        return ast.Call(call.func, [subject], call.keywords)
    return ast.Call(ast.Attribute(subject, call.func.attr, ast.Load()), [], call.keywords)
