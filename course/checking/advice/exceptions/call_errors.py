"""Explain why a call failed."""

import ast
import inspect
from collections.abc import Sized
from typing import Any

import numpy as np

from course.checking.advice.exceptions.traceback_location import UNKNOWN, ErrorLocation
from course.checking.advice_text import WHY_NONE, code
from course.checking.function_source import called_name, quote


def explain_call(error: BaseException, call: ast.Call, location: ErrorLocation) -> str:
    function, name = location.value(call.func), quote(call.func)
    values = [location.value(argument) for argument in call.args]
    if function is not UNKNOWN and not callable(function):
        return _not_callable(function, call, location)
    if any(value is None for value in values):
        return f"{name} is given `None`. {WHY_NONE}"
    if len(values) > 1 and function in (sum, len, sorted, set, list, tuple):
        return f"{name} takes its items together, as one list. Put square brackets round them."
    if isinstance(error, KeyError) and called_name(call) == "drop" and not call.keywords:
        return f"{name} looks for rows with that label. To drop columns, write `columns=`."
    if isinstance(error, np.exceptions.AxisError):
        return "The array has no such axis. A 2-D array has axes 0 and 1; a 1-D array has only 0."
    if mismatch := _wrong_arguments(function, call):
        return f"{name} {mismatch}"
    for argument in [*call.args, *(keyword.value for keyword in call.keywords)]:
        if isinstance(value := location.value(argument), type) and "sklearn" in value.__module__:
            return f"{quote(argument)} is a class. To create an instance, add `()` after it."
    known = location.describe_known(call.args[:3])
    return f"{name} failed with these arguments. One may be wrong or missing." + (
        f" Here, {known}." if known else ""
    )


def _not_callable(value: Any, call: ast.Call, location: ErrorLocation) -> str:
    if value is ...:
        return "Replace the `...` with your answer."
    opening = f"{location.describe(call.func)}, but the round brackets call it as a function."
    if getattr(call.func, "id", "") in location.frame.f_builtins:
        return f"{opening} Your variable hides Python's own {quote(call.func)}, so rename it."
    if isinstance(call.func, ast.Attribute) or not call.args:
        return f"{opening} Leave them out."
    if isinstance(value, Sized):
        return f"{opening} To select an item, use square brackets."
    return f"{opening} To multiply, write `*`."


def _wrong_arguments(function: Any, call: ast.Call) -> str:
    """How the call fails to match the function's signature, or "" if it matches."""
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return ""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # many built-in functions have none
        return ""
    try:
        signature.bind(*call.args, **{str(keyword.arg): None for keyword in call.keywords})
    except TypeError as error:
        return f"is called with the wrong arguments: {error}."
    for argument, parameter in zip(call.args[1:], list(signature.parameters)[1:], strict=False):
        if parameter in ("axis", "dtype"):
            return (
                f"reads {quote(argument)} as its {code(parameter)} parameter. "
                "Numbers that belong together go in one list or tuple."
            )
    return ""
