"""Explain why a call in the student's code failed."""

import ast
import inspect
from collections.abc import Sized
from typing import Any

import numpy as np

from course.checking.advice.customs import broken_custom, unready_estimator
from course.checking.advice.scene import UNKNOWN, Scene
from course.checking.advice.source import quote
from course.checking.advice.words import NONE, code, listing

# NumPy's settings, which swallow a number that was meant as data.
SETTINGS = ("axis", "dtype")
MOST_DESCRIBED = 3


def failed_call(error: BaseException, call: ast.Call, scene: Scene) -> str:
    function, name = scene.value(call.func), quote(call.func)
    if function is not UNKNOWN and not callable(function):
        return _not_a_function(function, call, scene)
    values = [scene.value(argument) for argument in call.args]
    if any(value is None for value in values):
        return f"{name} is given `None`. {NONE}"
    if len(values) > 1 and function in (sum, len, sorted, set, list, tuple):
        return f"{name} takes its items together, as one list. Put square brackets round them."
    if function is range and any(isinstance(value, float) for value in values):
        return "`range` counts in whole numbers only. `np.arange` takes fractions too."
    if fault := _misfit(function, call):
        return fault
    if custom := broken_custom(function, call, values):
        return f"{name} {custom}"
    if unready := unready_estimator(call, scene):
        return unready
    if isinstance(error, np.exceptions.AxisError):
        return "The array has no such axis. A table has two, 0 and 1, and a single row has only 0."
    if values and _is_empty(values[0]):
        return f"{quote(call.args[0])} is empty here, and {name} needs at least one item."
    if scene.is_inside_call:
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        tables = [one for one in given if np.iterable(scene.value(one))]
        said = scene.says_of_known(tables[:MOST_DESCRIBED])
        sizes = f" Here, {said}." if said else ""
        return f"{name} refuses what it is given.{sizes}"
    said = scene.says_of_known(call.args)
    return f"{name} can't work with what it is given: {said}." if said else ""


def _is_empty(value: Any) -> bool:
    return value.size == 0 if isinstance(value, np.ndarray) else type(value) is list and not value


def _not_a_function(value: Any, call: ast.Call, scene: Scene) -> str:
    if value is ...:
        return "Put your answer in place of the `...`."
    opening = f"{scene.says(call.func)}, but the round bracket after it calls it as a function."
    if getattr(call.func, "id", "") in scene.frame.f_builtins:
        return f"{opening} A variable has taken the name of Python's {quote(call.func)}. Rename it."
    if isinstance(call.func, ast.Attribute) or not call.args:
        return f"{opening} Leave the brackets out."
    if isinstance(value, Sized):
        return f"{opening} Square brackets pick an item."
    return f"{opening} To multiply, write the `*`."


def _misfit(function: Any, call: ast.Call) -> str:
    """How the call's arguments fail to fit the function's parameters, if they do."""
    name, known = quote(call.func), _parameters(function)
    if not known or any(isinstance(argument, ast.Starred) for argument in call.args):
        return ""
    named = [keyword.arg for keyword in call.keywords]
    if unknown := [word for word in named if word and word not in [p.name for p in known]]:
        return f"{name} has no setting called {code(unknown[0])}."
    if missing := [
        p.name for p in known[len(call.args) :] if p.default is p.empty and p.name not in named
    ]:
        return f"{name} also needs {listing(map(code, missing))}."
    if len(call.args) > len(known):
        return f"{name} takes only {listing(code(parameter.name) for parameter in known)}."
    for argument, parameter in zip(call.args[1:], known[1:], strict=False):
        if parameter.name in SETTINGS:
            return (
                f"{name} reads {quote(argument)} as a setting, {code(parameter.name)}. "
                "Numbers that belong together go in one list or tuple."
            )
    return ""


def _parameters(function: Any) -> list[inspect.Parameter]:
    """Those of a function that says what it takes, and takes a fixed number."""
    if function in (np.array, np.asarray, np.zeros, np.ones):  # older NumPy does not say
        function = _makes_an_array
    try:
        known = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []
    return [] if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in known) else known


def _makes_an_array(contents: object, dtype: object = None, order: object = None) -> None:
    """Has the parameters that NumPy's makers of arrays share."""
