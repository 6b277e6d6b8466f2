"""Find the line of a wrong function in which one small edit makes every example pass.

An edit in a correct line can cancel a mistake in another line. So the search tries every edit, and
names a line only if no other line has a fix.
"""

import ast
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from course.checking.advice.failed_answer import Failure
from course.checking.advice.repair import expression_edits
from course.checking.advice.repair.bracket_edits import bracket_edits
from course.checking.advice.repair.statement_edits import statement_edits
from course.checking.advice.repair.tree_edit import Edit, EditKind, Place, places
from course.checking.advice.rerun.child_process import run_in_child
from course.checking.advice.rerun.function_copy import FunctionCopy
from course.checking.advice_text import Clue
from course.checking.cases import Case
from course.checking.function_source import Source, called_name, is_filler, names

SECONDS = 0.5  # of processor time. A search that does not finish names no line


def line_with_small_fix(failure: Failure) -> Clue | None:
    return run_in_child(_search, failure) if failure.source and failure.has_wrong_value else None


def _search(failure: Failure) -> Clue | None:
    deadline, function = time.process_time() + SECONDS, FunctionCopy(failure)
    if not function.behaves_as_original():
        return None
    cases = _cases_to_pass(function, failure)
    fixes: dict[int, tuple[str, Edit]] = {}  # the first in each line
    for name, source in function.sources.items():
        for edit in small_edits(source):
            if time.process_time() > deadline or len(fixes) > 1:
                return None
            if edit.line not in fixes and _is_a_fix(function, name, edit, cases):
                fixes[edit.line] = name, edit
        function.define(name)
    if len(fixes) != 1:
        return None
    ((name, edit),) = fixes.values()
    source, helper = function.sources[name], "" if name == failure.name else f", in `{name}`"
    if _may_cancel_another_line(edit, source, set(function.sources)):
        return None
    hint = f"Look at {source.line(edit.line)}{helper}. {edit.kind.value}"
    return Clue(f"A mistake in one line: {edit.kind.name.lower()}", hint)


def _may_cancel_another_line(edit: Edit, source: Source, functions: set[str]) -> bool:
    """Whether the edit removes or reorders terms in a line that shares values with other lines.

    A term that is missing or misplaced in one of those lines has the same effect, and the search
    may have no edit that fixes it there.
    """
    nodes = list(ast.walk(source.tree))
    defining = [node for node in nodes if isinstance(node, ast.Assign | ast.Tuple)]
    shared = functions.union(*(names(node, ast.Store) for node in defining))
    used = {node.id for node in nodes if isinstance(node, ast.Name) and node.lineno == edit.line}
    return bool(used & shared) and edit.kind in (EditKind.EXTRA, EditKind.ORDER)


def _cases_to_pass(function: FunctionCopy, failure: Failure) -> list[Case]:
    """The cases that a fix must pass, with those that now fail first."""
    failed, passed = [], []
    for case in [*failure.cases, *failure.spares]:
        if case.passes(function.call(case)):
            passed.append(case)
        # An edge case may fail for a second reason, such as a missing guard.
        elif failure.case.is_edge or not case.is_edge:
            failed.append(case)
    return failed + passed


def _is_a_fix(function: FunctionCopy, name: str, edit: Edit, cases: list[Case]) -> bool:
    with edit.applied():
        return function.define(name) and all(case.passes(function.call(case)) for case in cases)


def small_edits(source: Source) -> Iterator[Edit]:
    """Every small edit of a function, with the most likely kinds of mistake first."""
    everywhere = [place for place in places(source.tree) if not is_filler(place.node)]
    for edits_at in (
        statement_edits,
        bracket_edits,
        expression_edits.condition_edits,
        expression_edits.call_edits,
        expression_edits.removals,
        expression_edits.operator_edits,
        expression_edits.number_edits,
        partial(expression_edits.name_edits, variables=source.variables),
        expression_edits.order_edits,
    ):
        for place in everywhere:
            yield from edits_at(place)
        for group in _repeated_in_a_line(everywhere):
            for edits in zip(*map(edits_at, group), strict=False):
                yield replace(edits[0], changes=[one for edit in edits for one in edit.changes])


def _repeated_in_a_line(everywhere: list[Place]) -> list[list[Place]]:
    """Groups of equal expressions in one line, since a student often repeats a mistake."""
    groups = defaultdict(list)
    for place in everywhere:
        if isinstance(place.node, ast.expr):
            text = called_name(place.node) or ast.unparse(place.node)
            groups[place.node.lineno, type(place.node), text].append(place)
    return [group for group in groups.values() if len(group) > 1]
