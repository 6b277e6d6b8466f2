"""Find the wrong part of the formula that a student typed for a value."""

import ast
from contextlib import suppress
from typing import Any

from course.checking.advice.failed_answer import ValueFailure
from course.checking.advice.repair.bracket_edits import bracket_edits
from course.checking.advice.repair.tree_edit import places
from course.checking.advice.rerun.child_process import cpu_limit, run_in_child
from course.checking.advice_text import Clue
from course.checking.function_source import quote
from course.checking.plain_values import Plain, is_number, is_small_count, plain, same

COUNTS = sorted({count * unit for count in range(1, 1001) for unit in (1, 10, 100)})
SECONDS = 0.05  # of processor time, for one evaluation


def mistake_in_formula(failure: ValueFailure) -> Clue | None:
    """Whether other brackets would fix the value, or else another numerator or denominator."""
    cells = failure.notebook.get("_ih", [])  # IPython's history
    formula = _last_assigned(failure.variable.name, cells) if is_number(failure.value) else None
    return run_in_child(_search, formula, failure) if isinstance(formula, ast.BinOp) else None


def _last_assigned(name: str, cells: list[str]) -> ast.expr | None:
    """The expression that the most recent cell assigns to `name`."""
    for cell in reversed(cells):
        with suppress(SyntaxError):
            statements = ast.parse(cell).body if name in cell else []
            for line in [one for one in reversed(statements) if isinstance(one, ast.Assign)]:
                sides = [getattr(side, "elts", [side]) for side in (line.targets[0], line.value)]
                if found := dict(zip(map(ast.unparse, sides[0]), sides[1], strict=False)).get(name):
                    return found
    return None


def _search(formula: ast.BinOp, failure: ValueFailure) -> Clue | None:
    right, quoted, root = failure.variable.right_value, quote(formula), ast.Expression(formula)
    if not same(failure.value, _evaluate(formula, failure.notebook)):
        return None
    for edit in [edit for place in places(root) for edit in bracket_edits(place)]:
        with edit.applied():
            fixed = _evaluate(root.body, failure.notebook)
        if right.matches(fixed) and not is_small_count(fixed):
            label = f"A mistake in one line: {edit.kind.name.lower()}"
            return Clue(label, f"Look at {quoted}. {edit.kind.value}")
    top, bottom = (_evaluate(side, failure.notebook) for side in (formula.left, formula.right))
    if not (isinstance(formula.op, ast.Div) and is_number(top) and is_number(bottom) and bottom):
        return None
    step = 1 if top % 1 == 0 else 0.5  # a tie may count as a half
    by_numerator = any(right.is_exactly(count * step / bottom) for count in COUNTS)
    by_denominator = any(right.is_exactly(top / count) for count in COUNTS)
    if by_numerator == by_denominator:
        return None
    part = "numerator" if by_numerator else "denominator"
    return Clue(f"The wrong {part}", f"In {quoted}, check the {part} first. What should it count?")


def _evaluate(node: ast.expr, notebook: dict[str, Any]) -> Plain:
    with suppress(Exception), cpu_limit(SECONDS):
        return plain(eval(compile(ast.Expression(node), "<edited>", "eval"), notebook))
    return None
