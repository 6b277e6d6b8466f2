"""Explain a name that Python has not met, or that has no value yet."""

import ast

import numpy as np

from course.checking.advice.scene import Scene
from course.checking.advice.source import called_name, names, parse_cell
from course.checking.advice.words import code, nearest

ALL_BUT_EQUAL = 0.88  # a notebook has many names that are alike, and mean different things


def unknown_name(name: str, scene: Scene) -> str:
    return f"Nothing is called {code(name)}. {_misspelling(name, scene) or _absence(name, scene)}"


def _misspelling(name: str, scene: Scene) -> str:
    own = [*scene.variables(), *scene.frame.f_code.co_varnames]
    shared = [*scene.frame.f_globals, *scene.frame.f_builtins]
    if twin := next((known for known in [*own, *shared] if known.lower() == name.lower()), ""):
        return f"Capitals matter to Python: you have {code(twin)}."
    if near := nearest(name, own, ALL_BUT_EQUAL) or nearest(name, shared, ALL_BUT_EQUAL):
        return f"There is {code(near)}: check the spelling of both."
    if len(name) > 2 and name.lower() in np.__all__:
        return f"NumPy has one, which you write {code('np.' + name.lower())}."
    near = nearest(name, own)
    return f"Did you mean {code(near)}?" if near else ""


def _absence(name: str, scene: Scene) -> str:
    line = getattr(scene.statement, "value", None)
    if name in ("np", "pd", "numpy", "math"):
        return "A library must be imported first, and used by the name it is given."
    if scene.frame.f_locals is not scene.frame.f_globals:
        return "A function knows its arguments, and what its earlier lines have worked out."
    if called_name(line) == "check":
        return "Run the cell of your answer first. It must use that name, and end with no error."
    if isinstance(line, ast.Compare) and line.left is scene.node:
        return "Two `=` compare. To store a value, use one."
    if (cell := parse_cell(scene.frame.f_code)) and name in names(cell, ast.Store):
        return "This cell sets it further down, but Python runs the lines in order."
    return (
        "If it is a word, put it in quotes. If it is a name, run the cell of this notebook that "
        "sets it. After a restart, run every cell above."
    )


def unset_name(name: str, scene: Scene) -> str:
    is_known = name in scene.frame.f_builtins or callable(scene.frame.f_globals.get(name))
    if is_known and isinstance(scene.statement, ast.Assign | ast.Return):
        return f"{code(name)} is both a function and one of your variables. Rename the variable."
    if name in names(scene.statement, ast.Store):
        hint = "Give it a first one, further up in the function."
        return f"{code(name)} has no value yet to build on. {hint}"
    return f"{code(name)} has no value yet: for this input, no line that sets it has run."
