"""Edits that add, remove or move the brackets in a formula."""

import ast
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from course.checking.advice.repair.tree_edit import Edit, EditKind, Place

# A formula as it is typed: operands with operators between them. A bracketed part is one operand.
Tokens = list[Any]
PRECEDENCE = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.FloorDiv: 2, ast.Pow: 3}


def bracket_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    if _is_arithmetic(node) and not _is_unbracketed_in(node, place.parent):
        for tokens in _regroupings(_tokens(node)):
            yield place.replaced_by(_tree(tokens), EditKind.BRACKETS)


def _regroupings(tokens: Tokens) -> Iterator[Tokens]:
    operands = range(0, len(tokens), 2)
    spans = [span for span in combinations(operands, 2) if _changes_meaning(tokens, *span)]
    for first, last in spans:
        yield _grouped(tokens, first, last)
    for left, right in product(spans, spans):  # both sides of a fraction or a product
        if left[1] + 2 == right[0] and isinstance(tokens[left[1] + 1], ast.Div | ast.Mult):
            yield _grouped(_grouped(tokens, *right), *left)
    for index in operands:
        if _is_arithmetic(tokens[index]):
            yield [*tokens[:index], *_tokens(tokens[index]), *tokens[index + 1 :]]


def _changes_meaning(tokens: Tokens, first: int, last: int) -> bool:
    weakest = min(tokens[first + 1 : last : 2], key=_precedence)
    if first > 0 and _needs_brackets(weakest, tokens[first - 1], is_right=True):
        return True
    return last + 1 < len(tokens) and _needs_brackets(weakest, tokens[last + 1], is_right=False)


def _needs_brackets(inner: ast.operator, outer: ast.operator, *, is_right: bool) -> bool:
    if _precedence(inner) == _precedence(outer):
        return is_right and isinstance(outer, ast.Sub | ast.Div | ast.FloorDiv)
    return _precedence(inner) < _precedence(outer)


def _is_unbracketed_in(node: Any, parent: Any) -> bool:
    if not (_is_arithmetic(node) and _is_arithmetic(parent)):
        return False
    return not _needs_brackets(node.op, parent.op, is_right=node is parent.right)


def _tokens(node: ast.BinOp) -> Tokens:
    sides: list[Any] = [node.left, node.right]
    left, right = (_tokens(side) if _is_unbracketed_in(side, node) else [side] for side in sides)
    return [*left, node.op, *right]


def _tree(tokens: Tokens) -> ast.expr:
    if len(tokens) == 1:
        return tokens[0]
    root = min(range(len(tokens) - 2, 0, -2), key=lambda index: _precedence(tokens[index]))
    return ast.BinOp(_tree(tokens[:root]), tokens[root], _tree(tokens[root + 1 :]))


def _grouped(tokens: Tokens, first: int, last: int) -> Tokens:
    return [*tokens[:first], _tree(tokens[first : last + 1]), *tokens[last + 1 :]]


def _precedence(operator: Any) -> int:
    return PRECEDENCE[type(operator)]


def _is_arithmetic(node: Any) -> bool:
    return isinstance(node, ast.BinOp) and type(node.op) in PRECEDENCE
