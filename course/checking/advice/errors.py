"""Say in plain words what an exception means, from its type and the code and values behind it."""

import ast
from typing import Any

import numpy as np

from course.checking.advice.indexing import bad_index
from course.checking.advice.misuse import misuse
from course.checking.advice.scene import UNKNOWN, Scene, kind_of
from course.checking.advice.source import quote
from course.checking.advice.unknown_names import unknown_name, unset_name
from course.checking.advice.words import NONE, Clue, code, nearest

# For when nothing more exact is known. The first that fits is used.
MEANINGS: list[tuple[type[BaseException], str]] = [
    (UnboundLocalError, "A variable is used before it has been given a value."),
    (NameError, "A name is used that Python has not met. Check its spelling and its capitals."),
    (ZeroDivisionError, "Something is divided by 0."),
    (IndexError, "It asks for a position that is not there. Positions count from 0."),
    (KeyError, "It looks up a key that is not there."),
    (AttributeError, "It asks a value for something that this kind of value does not have."),
    (RecursionError, "The function calls itself, again and again."),
    (ImportError, "That module, or that name in it, cannot be found."),
    (AssertionError, "One of your own `assert` lines does not hold for this input."),
    (NotImplementedError, "That is a placeholder. Put your own code in its place."),
    (OverflowError, "A number has grown too large, or is infinite."),
    (TypeError, "A value is not of the kind that is needed there."),
    (ValueError, "A value is of the right kind, but its size or its contents do not fit."),
]
UNFAMILIAR = "Make that call yourself in a new cell to read the whole message."


def clue_from_error(error: BaseException, scene: Scene | None) -> Clue:
    meaning = meaning_of(error) or UNFAMILIAR
    label = f"Stops with {type(error).__name__}"
    if scene is None:
        return Clue(label, meaning)
    return Clue(label, f"It stops at {scene.line}. {_exactly(error, scene) or meaning}")


def meaning_of(error: BaseException) -> str:
    return next((words for kind, words in MEANINGS if isinstance(error, kind)), "")


def _exactly(error: BaseException, scene: Scene) -> str:
    node = scene.node
    if isinstance(node, ast.Raise):
        return "" if isinstance(error, NotImplementedError) else "Return a value; don't raise."
    if isinstance(error, NameError) and isinstance(node, ast.Name):
        if isinstance(error, UnboundLocalError):
            return unset_name(node.id, scene)
        return unknown_name(node.id, scene)
    if isinstance(error, AttributeError) and error.name and not scene.is_inside_call:
        return _missing_attribute(error.obj, error.name)
    if isinstance(error, AttributeError) and isinstance(node, ast.Attribute):
        owner = scene.value(node.value)  # a library may raise an error that says of neither
        return "" if owner is UNKNOWN else _missing_attribute(owner, node.attr)
    if isinstance(error, ZeroDivisionError) and isinstance(node, ast.BinOp):
        return f"It divides by {quote(node.right)}, which is 0 here."
    if isinstance(error, LookupError | TypeError) and isinstance(node, ast.Subscript):
        return bad_index(node, scene)
    return misuse(error, scene) if isinstance(error, TypeError | ValueError | LookupError) else ""


def _missing_attribute(owner: Any, name: str) -> str:
    if owner is None:
        return f"It asks `None` for {code('.' + name)}. {NONE}"
    if isinstance(owner, list | tuple) and hasattr(np.ndarray, name):
        return f"Arrays have {code('.' + name)}, but this is a list. `np.asarray` makes an array."
    if isinstance(owner, np.ndarray) and hasattr(list, name):
        return f"Lists have {code('.' + name)}, but this is an array. `list(...)` makes a list."
    near = name.lower() if name.lower() in dir(owner) else nearest(name, dir(owner))
    guess = f" Did you mean {code('.' + near)}?" if near else ""
    return f"That is {kind_of(owner)}, which has no {code('.' + name)}.{guess}"
