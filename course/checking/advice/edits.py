"""One small edit of a piece of code, and the kind of slip that it would mend."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from typing import Any

from course.checking.advice.guards import is_guard, is_tick

# A node and one of its fields, or a list and a position in it; and what to put there.
Change = tuple[Any, str | int, Any]


class Slip(Enum):
    """The kinds of slip that an edit can mend, each with what the student is told."""

    BRACKETS = "Check its brackets: Python does `**` first, then `*` and `/`, then `+` and `-`."
    SIGNS = "Check each sign. A minus in front of a bracket turns round every sign inside it."
    SCOPE = "Which should come first, the arithmetic or the function? Look at what it is given."
    OPERATOR = "One of its operators is not the one that you need."
    JOIN = "With an array, `+` adds to every item. It joins only two lists; see `np.append`."
    TIE = "Look at its comparison. Does a tie count?"
    COMPARISON = "Look at its comparison. Is it the test that you mean, and the right way round?"
    LOGIC = "Look at its condition. Must all of its parts hold, or just one?"
    NEGATION = "Look at its condition. Does it hold when you want it to, or when you don't?"
    HALF = "Each side of `and` or `or` is a test of its own. Does each say all that you mean?"
    UPDATE = "Should it replace the old value, or build on it?"
    BRANCHES = "Each `if` is tested afresh, and an `else` belongs to the last alone. See `elif`."
    LEAVING = "It ends the whole loop, not just this turn. What about the turns still to come?"
    STAYING = "Once that happens, should the loop go on? A later turn may spoil the result."
    INDENTATION = "Look at how far it is indented. When should it run, and how many times?"
    FUNCTION = "It calls a function that does something other than what you need."
    AXIS = "Should it work along each row, down each column, or on everything at once?"
    ORDER = "Two things in it are the wrong way round."
    DIRECTION = "Which end should come first: the lowest or the highest?"
    NUMBER = "One of the numbers in it is not the one that you need."
    FIXED = "It has a fixed number where the result should depend on what the function is given."
    NAME = "One of the names in it stands for the wrong quantity."
    QUANTITY = "One of the quantities in it is not the one that you need."
    WHOLE = "It uses the whole of a list or an array, where only a part of it is meant."
    PART = "It takes a single item, where more of the list or the array is meant."
    EXTRA = "It does something that the exercise does not ask for."
    MISSING = "Something is missing from it, or from what goes into it. Check it term by term."


@dataclass(frozen=True)
class Edit:
    slip: Slip
    line: int
    changes: Sequence[Change]
    last_line: int = 0  # of an edit that is made in several places
    piece: ast.expr | None = None  # of the line, where the slip lies

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Changes the tree in place, which is much quicker than copying it."""
        before = [(holder, key, _exchange(holder, key, new)) for holder, key, new in self.changes]
        try:
            yield
        finally:
            for change in reversed(before):
                _exchange(*change)


def _exchange(holder: Any, key: Any, new: Any) -> Any:
    """Makes a change, and returns what was there before."""
    slots = holder if isinstance(holder, list) else vars(holder)
    old, slots[key] = slots[key], new
    return old


@dataclass(frozen=True)
class Place:
    """A node, and where it hangs in the tree."""

    node: Any
    parent: Any
    field: str

    def becomes(self, new: ast.AST, slip: Slip) -> Edit:
        _locate(new, self.node)
        held = getattr(self.parent, self.field)
        if isinstance(held, list):
            return self._edit(slip, [(held, held.index(self.node), new)])
        return self._edit(slip, [(self.parent, self.field, new)])

    def sets(self, slip: Slip, **fields: Any) -> Edit:
        return self._edit(slip, [(self.node, *item) for item in fields.items()])

    def _edit(self, slip: Slip, changes: list[Change]) -> Edit:
        # To single out one name or number would be to give the mend.
        piece = self.parent if isinstance(self.node, ast.Name | ast.Constant) else self.node
        is_quotable = isinstance(piece, ast.expr) and not isinstance(piece, ast.Slice | ast.Tuple)
        return Edit(slip, self.node.lineno, changes, piece=piece if is_quotable else None)


def _locate(new: ast.AST, old: ast.AST) -> None:
    """Gives the parts that are new the position of `old`, without which they would not compile."""
    if not hasattr(new, "lineno"):
        ast.copy_location(new, old)
        for child in ast.iter_child_nodes(new):
            _locate(child, old)


def places(parent: ast.AST) -> Iterator[Place]:
    """Each statement and expression under `parent`, in reading order, but for the guards."""
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if not isinstance(node, ast.AST) or is_tick(node):
                continue
            if isinstance(node, ast.stmt | ast.expr) and not is_guard(node):
                yield Place(node, parent, field)
            yield from places(node)
