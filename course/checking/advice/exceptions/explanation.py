"""Explain an exception in plain words, from its type and the code and values that caused it."""

import ast
import inspect
from typing import Any

import numpy as np

from course.checking.advice.exceptions.index_errors import explain_indexing
from course.checking.advice.exceptions.name_errors import explain_name
from course.checking.advice.exceptions.traceback_location import ErrorLocation, describe
from course.checking.advice.exceptions.type_errors import explain_wrong_type
from course.checking.advice.failed_answer import Failure
from course.checking.advice_text import WHY_NONE, Clue, closest_match, code
from course.checking.function_source import quote

# Used when nothing more exact is known. The first type that matches applies.
MEANINGS: list[tuple[type[BaseException], str]] = [
    (UnboundLocalError, "A variable is used before it has a value."),
    (NameError, "A name is not defined. Check its spelling, and its capital letters."),
    (ZeroDivisionError, "Something is divided by 0."),
    (IndexError, "An index is out of range. Indices count from 0."),
    (KeyError, "A key or a column does not exist."),
    (AttributeError, "An object does not have that attribute."),
    (RecursionError, "The function keeps calling itself."),
    (ImportError, "That module, or that name in it, cannot be found."),
    (NotImplementedError, "That is a placeholder. Replace it with your own code."),
    (OverflowError, "A number has become too large, or is infinite."),
    (TypeError, "A value has the wrong type."),
    (ValueError, "A value has the right type, but the wrong size or contents."),
]
UNFAMILIAR = "Call the function yourself in a new cell, to read the whole message."


def explain_exception(failure: Failure) -> Clue | None:
    if (error := failure.result.raised) is None or failure.function is None:
        return None
    notebook = getattr(inspect.unwrap(failure.function), "__globals__", None)
    hint = explain(error, ErrorLocation.of(error, notebook))
    return Clue(f"Raises {type(error).__name__}", hint)


def explain(error: BaseException, location: ErrorLocation | None) -> str:
    meaning = meaning_of(error) or UNFAMILIAR
    if location is None:
        return meaning
    return f"Python stops at {location.line}. {_exact_cause(error, location) or meaning}"


def meaning_of(error: BaseException) -> str:
    return next((words for kind, words in MEANINGS if isinstance(error, kind)), "")


def _exact_cause(error: BaseException, location: ErrorLocation) -> str:
    node = location.node
    if isinstance(node, ast.Raise):
        return "" if isinstance(error, NotImplementedError) else "Return a value. Do not raise."
    if isinstance(error, NameError) and isinstance(node, ast.Name):
        return explain_name(error, node.id, location)
    if isinstance(error, AttributeError) and error.name and isinstance(node, ast.Attribute):
        return _missing_attribute(error.obj, error.name)
    if isinstance(error, ZeroDivisionError) and isinstance(node, ast.BinOp):
        return f"It divides by {quote(node.right)}, which is 0 here."
    if isinstance(error, LookupError | TypeError) and isinstance(node, ast.Subscript):
        return explain_indexing(node, location)
    if isinstance(error, TypeError | ValueError | LookupError):
        return explain_wrong_type(error, location)
    return ""


def _missing_attribute(owner: Any, name: str) -> str:
    attribute = code(f".{name}")
    if owner is None:
        return f"It asks `None` for {attribute}. {WHY_NONE}"
    if isinstance(owner, list | tuple) and hasattr(np.ndarray, name):
        return f"Arrays have {attribute}, but this is a list. `np.asarray` makes an array."
    if isinstance(owner, np.ndarray) and hasattr(list, name):
        return f"Lists have {attribute}, but this is an array. `list(...)` makes a list."
    similar = closest_match(name.lower(), dir(owner))
    guess = f" Did you mean {code('.' + similar)}?" if similar else ""
    return f"That object is {describe(owner)}, and has no {attribute}.{guess}"
