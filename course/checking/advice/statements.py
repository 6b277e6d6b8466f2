"""The edits of whole statements: how they update a variable, branch, and are indented."""

import ast
from collections.abc import Iterator
from typing import Any

from course.checking.advice.edits import Change, Edit, Place, Slip


def statement_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Subscript):
        yield place.becomes(ast.AugAssign(node.targets[0], ast.Add(), node.value), Slip.UPDATE)
    if isinstance(node, ast.AugAssign):
        yield place.becomes(ast.Assign([node.target], node.value), Slip.UPDATE)
    if isinstance(node, ast.Break | ast.Return):
        yield place.becomes(ast.Continue(), Slip.LEAVING)
    if isinstance(node, ast.For | ast.While | ast.If):
        yield from _indentations(place)
    if isinstance(node, ast.If):
        yield from _chained_ifs(place)
        stop = ast.copy_location(ast.Break(), node)
        yield place.sets(Slip.STAYING, body=[*node.body, stop])
        if node.orelse:
            change = (node, "orelse", [*node.orelse, stop])
            yield Edit(Slip.STAYING, node.orelse[-1].lineno, [change])


def _is_early_exit(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and isinstance(statement.body[-1], ast.Return)


def _chained_ifs(place: Place) -> Iterator[Edit]:
    """Turn the `if` statements that follow this one into its `elif` branches."""
    block = getattr(place.parent, place.field)
    start = end = block.index(place.node)
    changes: list[Change] = []
    while end + 1 < len(block) and isinstance(block[end + 1], ast.If) and not block[end].orelse:
        changes.append((block[end], "orelse", [block[end + 1]]))
        end += 1
    if changes:
        changes.append((place.parent, place.field, [*block[: start + 1], *block[end + 1 :]]))
        yield Edit(Slip.BRANCHES, block[end].lineno, changes)


def _indentations(place: Place) -> Iterator[Edit]:
    """Move statements across either end of a block."""
    outer, inner = getattr(place.parent, place.field), place.node.body
    index = outer.index(place.node)
    before, after = outer[:index], outer[index + 1 :]
    start = 0 if isinstance(place.node, ast.If) else 1  # a loop opens with its guard

    def edit(moved: ast.stmt, above: list[Any], inside: list[Any], below: list[Any]) -> Edit:
        body = (place.parent, place.field, [*above, place.node, *below])
        return Edit(Slip.INDENTATION, moved.lineno, [body, (place.node, "body", inside)])

    for cut in range(start + 1, len(inner)):
        if not _is_early_exit(inner[cut]):  # out of the loop it is harmless, but still needless
            yield edit(inner[cut], before, inner[:cut], [*inner[cut:], *after])
        above = [*before, *inner[start:cut]]
        yield edit(inner[start], above, [*inner[:start], *inner[cut:]], after)
    if not isinstance(inner[-1], ast.Return | ast.Continue | ast.Break):  # it would never run
        for cut in range(1, len(after) + 1):
            yield edit(after[0], before, [*inner, *after[:cut]], after[cut:])
    for cut in range(1, len(before)):
        inside = [*inner[:start], *before[cut:], *inner[start:]]
        yield edit(before[cut], before[:cut], inside, after)
        if later := before[cut + 1 :]:  # or that one statement alone
            inside = [*inner[:start], before[cut], *inner[start:]]
            yield edit(before[cut], [*before[:cut], *later], inside, after)
