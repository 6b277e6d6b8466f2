"""Show the author's worked steps for the failing example, and mark those that the code computes."""

import ast
import math
from typing import Any

from course.checking.advice.failed_answer import Failure
from course.checking.advice.rerun.child_process import run_in_child
from course.checking.advice.rerun.expression_values import Trace, trace_expressions
from course.checking.advice_text import Clue, brief
from course.checking.function_source import called_name
from course.checking.plain_values import Plain, numbers_in

OPENING = "Here is one way to work that example by hand."
MIN_AGREEMENTS = 2  # an expression may equal a step once by chance

Numbers = frozenset[float]


def compare_worked_steps(failure: Failure) -> Clue | None:
    """The steps, each with a ✓ or a ✗ where that is known. The clue has a label if one has a ✗."""
    steps = failure.case.steps
    if not steps or not failure.has_wrong_value:
        return None
    marks = (failure.source and run_in_child(_marks, failure)) or dict.fromkeys(steps, "•")
    lines = [f"{marks[s]} {s[0].upper()}{s[1:]}: {brief(value)}." for s, value in steps.items()]
    if missed := [step for step in steps if marks[step] == "✗"]:
        opening = f"{OPENING} A ✗ marks a value that your code does not always compute."
        return Clue(f"Goes wrong at {missed[0]}", "\n".join([opening, *lines]))
    if set(marks.values()) == {"✓"}:
        opening = f"{OPENING} Your code computes all these values, so check how it uses them."
        return Clue("", "\n".join([opening, *lines]))
    return Clue("", "\n".join([f"{OPENING} Does your code agree?", *lines]))


def _marks(failure: Failure) -> dict[str, str] | None:
    nodes: Any = ast.walk(failure.source.tree) if failure.source else ()
    means = [node for node in nodes if called_name(node) == "mean"]
    averaged = {call.args[0] if call.args else getattr(call.func, "value", None) for call in means}
    traces = trace_expressions(failure)
    if traces is None:
        return None
    candidates = [_candidates(trace, averaged) for trace in traces]

    def is_computed(step: str, positions: list[int]) -> bool:
        """Whether one expression equals the step in the first case, and wherever else it runs."""
        right = {i: _rounded(numbers_in(failure.cases[i].steps[step])) for i in positions}
        return any(
            all(candidates[i].get(key, right[i]) == right[i] for i in positions)
            for key in candidates[positions[0]]
        )

    marks, shown = {}, failure.passed.index(False)
    for step in failure.case.steps:
        others = [i for i, case in enumerate(failure.cases) if step in case.steps]
        passed = [i for i in others if failure.passed[i]]
        if is_computed(step, [shown, *others]):
            marks[step] = "✓"
        elif len(passed) >= MIN_AGREEMENTS and not is_computed(step, passed):
            marks[step] = "•"  # the code gets right results by a method without this step
        else:
            marks[step] = "✗"
    # Code that has none of many steps probably uses another method.
    return None if len(marks) > 3 and "✓" not in marks.values() else marks


def _candidates(trace: Trace, averaged: set[Any]) -> dict[tuple[ast.AST, str], Numbers]:
    """What could stand for a step: each expression's values, and totals that the code implies."""
    found = {}
    for node, values in trace.items():
        numbers = numbers_in(values)
        found[node, "values"] = _rounded(numbers)
        if node in averaged or all(isinstance(number, bool) for number in numbers):
            found[node, "total"] = _rounded([sum(numbers)])
            found[node, "count"] = _rounded([len(numbers)])
    return found


def _rounded(numbers: list[Plain]) -> Numbers:
    """The numbers without order, repeats or rounding error, in which right methods may differ."""
    return frozenset(round(number + 1e-9, 6) for number in numbers if not math.isnan(number))
