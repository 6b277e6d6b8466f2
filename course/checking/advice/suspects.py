"""What is odd, on reading it, in a function that is known to be wrong."""

import ast
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any

from course.checking.advice.source import (
    Source,
    called_name,
    names,
    outside_values,
    parameters,
    variables,
)
from course.checking.advice.words import Clue, code

Found = Iterator[Clue]
REORDERING = {"sort_values", "sample"}


def likely_faults(function: Any, source: Source, needed: Sequence[int]) -> Found:
    """`needed` holds the positions of the arguments that the right result depends on."""
    for name, value in outside_values(function, source.tree).items():
        if not callable(value) and not isinstance(value, ModuleType):
            hint = (
                f"It uses {code(name)}, a variable of the notebook, which is not made afresh from "
                "the arguments of each call. Should the result depend on it?"
            )
            yield Clue("Uses a variable of the notebook", hint)
    read, given = names(source.tree, ast.Load), parameters(source.tree)
    if unread := [name for i, name in enumerate(given) if i in needed and name not in read]:
        them = "it" if len(unread) == 1 else "them"
        hint = f"It never uses {' or '.join(map(code, unread))}, but the result depends on {them}."
        yield Clue("Ignores an argument", hint)
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            yield from _idle_variable(source, node, node.targets[0].id)
            yield from _never_updated(source, node, node.targets[0].id, node.value)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Tuple):
            for name, value in zip(names(node, ast.Store), node.value.elts, strict=False):
                yield from _never_updated(source, node, name, value)
        elif isinstance(node, ast.For) and _pairs_everything(node, given):
            hint = "A loop inside a loop meets every pair of items. `zip` takes them side by side."
            yield source.clue(node.body[0], "Every pair", hint)
        elif isinstance(node, ast.For) and _skips_the_first(node):
            hint = "Positions count from 0, so this loop never meets the first item."
            yield source.clue(node, "Counts from 1", hint)
    yield from loop_faults(source)


def loop_faults(source: Source) -> Found:
    """Misuses of what a loop gives, or leaves behind."""
    for loop in source.tree.body:
        if isinstance(loop, ast.For):
            yield from _last_turn(source, loop)
            yield from _spent_argument(source, loop)
            yield from _positions_for_labels(source, loop)


def _spent_argument(source: Source, loop: ast.For) -> Found:
    """An argument that the loop counts down, and that the result is then divided by."""
    steps = [node for node in ast.walk(loop) if isinstance(node, ast.AugAssign)]
    spent = {ast.unparse(step.target) for step in steps}.intersection(parameters(source.tree))
    for later in source.tree.body[source.tree.body.index(loop) + 1 :]:
        for node in ast.walk(later):
            if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.Div):
                continue
            if (name := ast.unparse(node.right)) in spent:
                hint = f"The loop has changed {code(name)}, so it is no longer what was given."
                yield source.clue(node, "Overwrites an argument", hint)


def _positions_for_labels(source: Source, loop: ast.For) -> Found:
    """A splitter's positions are given to `.loc`, in a table that has been put in another order."""
    called = set(map(called_name, ast.walk(source.tree)))
    is_renumbered = "reset_index" in called or "ignore_index" in ast.unparse(source.tree)
    if called_name(loop.iter) != "split" or is_renumbered or called.isdisjoint(REORDERING):
        return
    for node in ast.walk(loop):
        is_by_label = isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") == "loc"
        if is_by_label and set(names(node, ast.Load)) & set(names(loop.target, ast.Store)):
            hint = (
                "A splitter gives positions, which are for `.iloc`. `.loc` goes by the index, "
                "which moved with the rows when they were put in another order."
            )
            yield source.clue(node, "Positions for labels", hint)


def _last_turn(source: Source, loop: ast.For) -> Found:
    """A variable that each turn of the loop replaces, and that is read once the loop is over."""
    if any(isinstance(node, ast.Break) for node in ast.walk(loop)):
        return
    stored = [node for node in loop.body if isinstance(node, ast.Assign)]
    replaced = [name for node in stored for name in names(node, ast.Store)]
    stale = {*names(loop.target, ast.Store), *set(replaced).difference(names(loop, ast.Load))}
    for later in source.tree.body[source.tree.body.index(loop) + 1 :]:
        stale.difference_update(names(later, ast.Store))
        for name in sorted(stale.intersection(names(later, ast.Load))):
            hint = f"The loop is over by then, so {code(name)} holds only its last turn's value."
            yield source.clue(later, "Only the last turn counts", hint)


def _idle_variable(source: Source, assignment: ast.Assign, name: str) -> Found:
    is_fixed = set(names(assignment.value, ast.Load)).isdisjoint(variables(source.tree))
    if name in parameters(source.tree) and is_fixed:
        hint = f"It replaces {code(name)}, so what the function was given is lost."
        yield source.clue(assignment, "Overwrites an argument", hint)
    uses = [node for node in ast.walk(source.tree) if getattr(node, "id", "") == name]
    reads = [node for node in uses if isinstance(getattr(node, "ctx", None), ast.Load)]
    loops = [node for node in ast.walk(source.tree) if isinstance(node, ast.For)]
    is_overwritten = any(
        loop.body[-1] is assignment and name in names(loop.target, ast.Store) for loop in loops
    )
    if not reads or is_overwritten:
        hint = f"It sets {code(name)}, but that value is never used."
        yield source.clue(assignment, "A result is thrown away", hint)


def _never_updated(source: Source, assignment: ast.Assign, name: str, start: ast.expr) -> Found:
    """A running total, or a best so far, that is set before a loop and not in it."""
    nodes = list(ast.walk(source.tree))
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    is_container = any(
        isinstance(node, ast.Attribute | ast.Subscript) and node.value in uses for node in nodes
    )
    if is_container or sum(isinstance(node.ctx, ast.Store) for node in uses) != 1:
        return
    looped = [part for loop in nodes if isinstance(loop, ast.For) for part in ast.walk(loop)]
    if ast.unparse(start) not in ("0", "0.0", "-1", "None"):
        is_fixed = set(names(start, ast.Load)).isdisjoint(variables(source.tree))
        looped = [part for part in looped if is_fixed and isinstance(part, ast.Compare)]
    if any(name in names(part, ast.Load) for part in looped):
        hint = f"{code(name)} keeps this first value on every turn of the loop. Should it?"
        yield source.clue(assignment, "A variable is never updated", hint)


def _skips_the_first(loop: ast.For) -> bool:
    """A loop from 1 is meant where each turn looks back at the position before."""
    looks_back = f"{ast.unparse(loop.target)} - 1" in ast.unparse(loop)
    return ast.unparse(loop.iter).startswith("range(1, len(") and not looks_back


def _pairs_everything(loop: ast.For, given: list[str]) -> bool:
    loops = [loop, loop.body[0]]
    return all(isinstance(one, ast.For) and ast.unparse(one.iter) in given for one in loops)
