"""A small edit of a syntax tree, and the kind of mistake that it would fix."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from typing import Any

# A node and the name of a field, or a list and an index; and the new value to put there.
Change = tuple[Any, str | int, Any]


class EditKind(Enum):
    """Each value is what the student is told about the line."""

    BRACKETS = "Check its brackets: Python does `**` first, then `*` and `/`, then `+` and `-`."
    OPERATOR = "Check each operator in it."
    TIE = "Check its comparison. What should happen when the two sides are equal?"
    COMPARISON = "Check its comparison. Is it the test that you mean?"
    LOGIC = "Check its condition. Must all of its parts be true, or only one?"
    OPERAND = "Each side of `and` or `or` is a separate test. Is each side complete?"
    UPDATE = "Should it replace the old value, or add to it?"
    BRANCHES = "Each `if` is a separate test, and `else` belongs only to the last. See `elif`."
    BREAK = "It ends the whole loop, not only this iteration. What about the remaining items?"
    INDENTATION = "Check its indentation. When should it run, and how many times?"
    FUNCTION = "Check each function that it calls. Is it the one that you need?"
    AXIS = "Should it work along each row, down each column, or on the whole array?"
    ORDER = "Two things in it are in the wrong order."
    NUMBER = "Check each number in it."
    NAME = "Check each variable in it. Is it the quantity that you need?"
    EXTRA = "Check each term and each call in it. Are they all needed?"


@dataclass(frozen=True)
class Edit:
    kind: EditKind
    line: int
    changes: Sequence[Change]

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Change the tree in place, and then restore it. That is much faster than a copy."""
        undo = [(holder, key, _exchange(holder, key, new)) for holder, key, new in self.changes]
        try:
            yield
        finally:
            for change in reversed(undo):
                _exchange(*change)


@dataclass(frozen=True)
class Place:
    """A node, and the field of its parent that holds it."""

    node: Any
    parent: Any
    field: str

    def replaced_by(self, new: ast.AST, kind: EditKind) -> Edit:
        _copy_location(new, self.node)
        held = getattr(self.parent, self.field)
        if isinstance(held, list):
            return Edit(kind, self.node.lineno, [(held, held.index(self.node), new)])
        return Edit(kind, self.node.lineno, [(self.parent, self.field, new)])

    def with_fields(self, kind: EditKind, **fields: Any) -> Edit:
        return Edit(kind, self.node.lineno, [(self.node, *item) for item in fields.items()])


def places(parent: ast.AST) -> Iterator[Place]:
    """Every statement and expression inside `parent`."""
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.stmt | ast.expr):
                yield Place(node, parent, field)
            if isinstance(node, ast.AST):
                yield from places(node)


def _exchange(holder: Any, key: Any, new: Any) -> Any:
    """Make one change, and return the value that it replaces."""
    slots = holder if isinstance(holder, list) else vars(holder)
    old, slots[key] = slots[key], new
    return old


def _copy_location(new: ast.AST, old: ast.AST) -> None:
    """Give the new nodes the position of `old`. Python cannot compile a node that has none."""
    if not hasattr(new, "lineno"):
        ast.copy_location(new, old)
        for child in ast.iter_child_nodes(new):
            _copy_location(child, old)
