"""Fill in a pointer: an author's sentence that tests a wrong answer, with formulas in braces."""

import re
from collections.abc import Mapping

from course.checking.advice.failed_answer import Failure
from course.checking.advice_text import Clue, brief, form_of
from course.checking.plain_values import Plain, is_number, plain

FORMULA = re.compile(r"\{(.+?)\}")


def pointer_for_result(failure: Failure) -> Clue | None:
    value = failure.result.value
    if form_of(value) != form_of(failure.case.expected):
        return None
    arguments = dict(zip(failure.parameters, map(plain, failure.case.arguments), strict=False))
    text = fill_in(failure.pointer, value, arguments)
    return Clue("", text) if text else None


def fill_in(pointer: str, value: Plain, arguments: Mapping[str, Plain] | None = None) -> str:
    """The pointer with its formulas evaluated, or "" if they cannot be evaluated for `value`."""
    items = value if isinstance(value, list) else [value]
    if FORMULA.search(pointer) and not all(map(is_number, items)):
        return ""
    variables = {"value": value, **(arguments or {})}
    variables["__builtins__"] = {"sum": sum, "len": len, "range": range}
    try:
        return FORMULA.sub(lambda formula: _format(eval(formula[1], variables)), pointer)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return ""


def _format(number: Plain) -> str:
    """Four significant figures, or a whole number from 1,000 up. Raises for `nan` and `inf`."""
    if isinstance(number, list):
        return brief(number)
    return f"{number:,.0f}" if abs(int(number)) >= 1000 else f"{number:.4g}"
