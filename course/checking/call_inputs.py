"""Copy, compare, format and serialise the arguments that an answer is called with."""

import copy
from typing import Any

import numpy as np

from course.checking.plain_values import MAX_CHARACTERS, plain, same, show

_IMMUTABLE = {int, float, bool, str, type(None)}
_COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}


def copy_of(argument: Any) -> Any:
    """A deep copy, with fast paths for the common types."""
    if type(argument) in _IMMUTABLE:
        return argument
    if type(argument) is np.ndarray:
        return argument.copy()
    if type(argument) is list and {*map(type, argument)} <= _IMMUTABLE:
        return argument.copy()
    return copy.deepcopy(argument)


def is_unchanged(before: Any, after: Any) -> bool:
    if before is after:
        return True
    if type(before) is not type(after):
        return False
    if isinstance(before, np.ndarray):
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    if is_pandas(before):
        return bool(before.equals(after))
    if isinstance(before, dict):
        return is_unchanged(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple):
        if {*map(type, before), *map(type, after)} <= _IMMUTABLE:
            return before == after
        return len(before) == len(after) and all(map(is_unchanged, before, after))
    return same(plain(before), plain(after))


def show_argument(argument: Any) -> str:
    """Format an argument as Python code, for a message."""
    if isinstance(argument, np.ndarray):
        return f"np.array({show(plain(argument))})"
    if is_pandas(argument):
        cells = argument.to_dict("list") if argument.ndim == 2 else argument
        is_numbered = list(argument.index) == list(range(len(argument)))
        index = "" if is_numbered else f", index={show(plain(argument.index))}"
        return f"pd.{type(argument).__name__}({show(plain(cells))}{index})"
    if isinstance(argument, dict):
        items = [f"{show_argument(key)}: {show_argument(item)}" for key, item in argument.items()]
        return "{" + ", ".join(items)[:MAX_CHARACTERS] + "}"
    return show(plain(argument), as_tuple=isinstance(argument, tuple))


def encode(argument: Any) -> list[Any]:
    """[type, contents], for JSON. Raises TypeError if `decode` could not rebuild it."""
    kind = type(argument).__name__
    if isinstance(argument, np.ndarray) and argument.dtype.kind in "biufU":
        return [argument.dtype.str, argument.tolist()]
    if kind in _COLLECTIONS:
        items = list(map(encode, argument))
        return [f"{kind} of", sorted(items, key=repr) if "set" in kind else items]
    if isinstance(argument, dict):
        return ["dict", encode(list(argument.items()))]
    if is_pandas(argument) and kind == "DataFrame":
        return [kind, encode(dict(argument.items()))]
    if is_pandas(argument) and kind == "Series":
        contents = argument.tolist(), argument.index.tolist(), str(argument.dtype), argument.name
        return [kind, encode(contents)]
    if type(argument) in _IMMUTABLE:
        return ["plain", argument]
    if isinstance(argument, np.number | np.bool_ | np.str_):
        return ["plain", argument.item()]
    raise TypeError(f"an argument of type {kind} cannot be stored")


def decode(encoded: list[Any]) -> Any:
    kind, contents = encoded
    if kind == "plain":
        return contents
    if kind == "tuple":  # as version 1 stored one
        return tuple(contents)
    if kind.endswith(" of"):
        return _COLLECTIONS[kind.removesuffix(" of")](map(decode, contents))
    if kind == "dict":
        return dict(decode(contents))
    if kind in ("Series", "DataFrame"):
        import pandas as pd  # slow to import, and few lessons need it

        return pd.Series(*decode(contents)) if kind == "Series" else pd.DataFrame(decode(contents))
    return np.array(contents, dtype=kind)


def is_pandas(argument: object) -> bool:
    return type(argument).__module__.startswith("pandas") and hasattr(argument, "axes")
