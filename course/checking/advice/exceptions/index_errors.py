"""Explain why indexing with square brackets failed."""

import ast
from typing import Any

import numpy as np

from course.checking.advice.exceptions.traceback_location import UNKNOWN, ErrorLocation
from course.checking.advice_text import WHY_NONE, code
from course.checking.call_inputs import is_pandas
from course.checking.function_source import quote


def explain_indexing(node: ast.Subscript, location: ErrorLocation) -> str:
    """The explanation, or "" if the indexed object is of no type that is known here."""
    owner, accessor = node.value, ""
    if isinstance(owner, ast.Attribute) and owner.attr in ("loc", "iloc"):
        accessor, owner = owner.attr, owner.value
    whole, index = location.value(owner), location.value(node.slice)
    if isinstance(index, slice) and float in (type(index.start), type(index.stop)):
        return "A slice must start and stop at integers. `int(...)` makes one."
    if whole is UNKNOWN:
        return ""
    opening = location.describe(owner)
    if whole is None:
        return f"{opening}. {WHY_NONE}"
    if callable(whole):
        return f"{opening}. Call it with round brackets."
    if not hasattr(whole, "__getitem__") or isinstance(whole, np.number):
        return f"{opening}, so it cannot be indexed."
    if isinstance(whole, dict):
        return f"{opening}, and does not have the key {quote(node.slice)}."
    if is_pandas(whole) and accessor != "iloc":
        cause = _bad_label(whole, index, is_loc=accessor == "loc")
    elif isinstance(whole, list | tuple | str) and isinstance(index, tuple | list | np.ndarray):
        cause = "It takes one index at a time. `np.asarray` makes an array, which takes several."
    elif isinstance(whole, list | tuple | str):
        cause = _bad_position((len(whole),), index)
    else:
        cause = _bad_position(whole.shape, index) if hasattr(whole, "shape") else ""
    return f"{opening}. {cause or 'The index does not fit it.'}"


def _bad_label(table: Any, index: Any, *, is_loc: bool) -> str:
    wanted = index if isinstance(index, list | tuple) else [index]
    columns = list(getattr(table, "columns", ()))
    if columns and (isinstance(index, tuple) or not is_loc):
        for name in wanted[-1:] if is_loc else wanted:
            if isinstance(name, str) and name not in columns:
                return f"It has no column {code(repr(name))}. Its columns are {code(str(columns))}."
    if not is_loc and isinstance(index, tuple) and all(isinstance(one, str) for one in index):
        return "To select several columns, put their names in a list."
    return "These square brackets select by label. To select rows by position, use `.iloc[...]`."


def _bad_position(shape: tuple[int, ...], index: Any) -> str:
    indices = index if isinstance(index, tuple) else (index,)
    if len(indices) > len(shape):
        return "It does not take that many indices."
    for position, length in zip(indices, shape, strict=False):
        if not isinstance(position, int | float | str | np.generic | np.ndarray):
            continue
        positions = np.asarray(position)
        if positions.dtype.kind not in "biu":
            return "An index must be an integer, and this one is not."
        if positions.dtype.kind != "b" and positions.size and positions.max() >= length > 0:
            return f"Indices count from 0, so the last is {length - 1}, not {positions.max()}."
    return ""
