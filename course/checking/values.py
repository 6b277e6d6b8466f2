"""Reduce whatever an answer returns to plain data, and compare and show such data."""

import math
from collections.abc import Iterator, Mapping, ValuesView
from decimal import Decimal
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

# None, a number, a string, or lists and string-keyed dicts of those: what JSON can carry.
Plain = Any

TOLERANCE = 1e-6
MOST_ITEMS = 100_000
MOST_DEPTH = 5
MOST_CHARACTERS = 300


def plain(value: object, depth: int = 0) -> Plain:
    """Drop the differences that don't matter, and any `__eq__` that the value brought along."""
    if value is None or type(value) in (float, bool):
        return value
    if isinstance(value, Integral):
        return int(value) if int(value).bit_length() < 1000 else "<huge integer>"
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, str):
        return str(value)[:MOST_CHARACTERS]
    if depth < MOST_DEPTH:
        if isinstance(value, Mapping):
            return {str(plain(key)): plain(item, depth + 1) for key, item in value.items()}
        if hasattr(value, "__array__"):
            array = np.asarray(value)
            if array.dtype.kind in "biuf" and array.size <= MOST_ITEMS:
                return array.tolist()
            return plain(array.tolist(), depth + 1)
        if isinstance(value, list | tuple | range | Iterator | ValuesView):
            return [plain(item, depth + 1) for item in islice(value, MOST_ITEMS)]
    return f"<{type(value).__name__}>"


def is_number(value: Plain) -> bool:
    return isinstance(value, int | float)


def same(expected: Plain, actual: Plain) -> bool:
    """Equal up to floating-point error, with `nan` equal to `nan`."""
    if expected == actual:
        return True
    if is_number(expected) and is_number(actual):
        if math.isnan(expected):
            return math.isnan(actual)
        relative = TOLERANCE if isinstance(expected, float) else 0
        return math.isclose(expected, actual, rel_tol=relative, abs_tol=TOLERANCE)
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(same, expected, actual))
    if isinstance(expected, dict) and isinstance(actual, dict):
        return expected.keys() == actual.keys() and all(
            same(item, actual[key]) for key, item in expected.items()
        )
    return False


def each_number(value: Plain, change: Any) -> Plain:
    """`value` with `change` applied to every finite number in it."""
    if isinstance(value, list):
        return [each_number(item, change) for item in value]
    if isinstance(value, dict):
        return {key: each_number(item, change) for key, item in value.items()}
    return change(value) if is_number(value) and math.isfinite(value) else value


def show(value: Plain, *, as_tuple: bool = False) -> str:
    """Short text for a message."""
    shorter = each_number(value, lambda x: float(f"{x:.7g}") if isinstance(x, float) else x)
    text = repr(tuple(shorter) if as_tuple and isinstance(shorter, list) else shorter)
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…"
