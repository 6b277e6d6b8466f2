"""Explain a NameError: a name is not defined, or has no value yet."""

import ast

import numpy as np

from course.checking.advice.exceptions.traceback_location import ErrorLocation
from course.checking.advice_text import closest_match, code
from course.checking.function_source import called_name, names

ALMOST_EQUAL = 0.88  # a notebook has many similar names that mean different things


def explain_name(error: NameError, name: str, location: ErrorLocation) -> str:
    if isinstance(error, UnboundLocalError):
        return _unassigned(name, location)
    return f"{code(name)} is not defined. {_misspelling(name, location) or _undefined(location)}"


def _misspelling(name: str, location: ErrorLocation) -> str:
    frame = location.frame
    known = [*frame.f_locals, *frame.f_globals, *frame.f_builtins]
    if twin := next((other for other in known if other.lower() == name.lower()), ""):
        return f"Python treats capital and small letters as different: you have {code(twin)}."
    if similar := closest_match(name, known, ALMOST_EQUAL):
        return f"Did you mean {code(similar)}?"
    if len(name) > 2 and name.lower() in np.__all__:
        return f"NumPy has one, which you write as {code('np.' + name.lower())}."
    return ""


def _undefined(location: ErrorLocation) -> str:
    if location.frame.f_locals is not location.frame.f_globals:
        return "Check its spelling. If it comes from a library, import it first."
    if called_name(getattr(location.statement, "value", None)) == "check":
        return "Run the cell of your answer first. It must define that name, and raise no error."
    return (
        "If it is text, put it in quotes. If it is a name, first run the line that defines or "
        "imports it. After a restart, run every cell above."
    )


def _unassigned(name: str, location: ErrorLocation) -> str:
    if name in location.frame.f_builtins or callable(location.frame.f_globals.get(name)):
        return f"{code(name)} is both a function and one of your variables. Rename the variable."
    if name in names(location.statement, ast.Store):
        return f"{code(name)} has no value yet. Give it an initial value, earlier in the function."
    return f"{code(name)} has no value yet: for this input, no line that assigns it has run."
