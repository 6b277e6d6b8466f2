"""Edits of whole statements: how they update a variable, branch, and are indented."""

import ast
from collections.abc import Iterator
from typing import Any

from course.checking.advice.repair.tree_edit import Change, Edit, EditKind, Place


def statement_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Subscript):
        addition = ast.AugAssign(node.targets[0], ast.Add(), node.value)
        yield place.replaced_by(addition, EditKind.UPDATE)
    if isinstance(node, ast.AugAssign):
        yield place.replaced_by(ast.Assign([node.target], node.value), EditKind.UPDATE)
    if isinstance(node, ast.Break | ast.Return):
        yield place.replaced_by(ast.Continue(), EditKind.BREAK)
    if isinstance(node, ast.For | ast.While | ast.If):
        yield from _indentations(place)
    if isinstance(node, ast.If):
        yield from _elif_chain(place)


def _elif_chain(place: Place) -> Iterator[Edit]:
    """Turn the `if` statements that follow this one into its `elif` branches."""
    block = getattr(place.parent, place.field)
    start = end = block.index(place.node)
    changes: list[Change] = []
    while end + 1 < len(block) and isinstance(block[end + 1], ast.If) and not block[end].orelse:
        changes.append((block[end], "orelse", [block[end + 1]]))
        end += 1
    if changes:
        changes.append((place.parent, place.field, [*block[: start + 1], *block[end + 1 :]]))
        yield Edit(EditKind.BRANCHES, block[end].lineno, changes)


def _indentations(place: Place) -> Iterator[Edit]:
    """Move statements into or out of a block, at either end."""
    outer, inner = getattr(place.parent, place.field), place.node.body
    index = outer.index(place.node)
    before, after = outer[:index], outer[index + 1 :]

    def edit(moved: ast.stmt, above: list[Any], inside: list[Any], below: list[Any]) -> Edit:
        block = (place.parent, place.field, [*above, place.node, *below])
        return Edit(EditKind.INDENTATION, moved.lineno, [block, (place.node, "body", inside)])

    for cut in range(1, len(inner)):
        yield edit(inner[cut], before, inner[:cut], [*inner[cut:], *after])
        yield edit(inner[0], [*before, *inner[:cut]], inner[cut:], after)
    if not isinstance(inner[-1], ast.Return | ast.Continue | ast.Break):  # nothing runs after it
        for cut in range(1, len(after) + 1):
            yield edit(after[0], before, [*inner, *after[:cut]], after[cut:])
    for cut in range(1, len(before)):
        yield edit(before[cut], before[:cut], [*before[cut:], *inner], after)
