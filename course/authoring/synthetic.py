"""Synthetic answers, written from an exercise's declaration as a student would type them."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping
from types import FunctionType, ModuleType
from typing import Any

from course.checking.exercises import Exercise, Function, Mistake
from course.checking.values import plain


def function_text(function: Callable[..., Any], name: str) -> str:
    """`function` under a new name, after the imports and the helpers that it uses."""
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(definition, ast.FunctionDef)
    definition.name, definition.decorator_list, definition.returns = name, [], None
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
    needs = []
    names = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
    for used in sorted(names & function.__globals__.keys() - set(function.__code__.co_varnames)):
        item = function.__globals__[used]
        if isinstance(item, ModuleType):
            needs.append(f"import {item.__name__} as {used}\n".replace(f"{used} as {used}", used))
        elif isinstance(item, FunctionType) and item.__module__ == function.__module__:
            needs.append(function_text(item, used))
        elif callable(item):
            needs.append(f"from {item.__module__} import {item.__name__} as {used}\n")
    return "\n".join([*needs, ast.unparse(definition) + "\n"])


def values_text(values: Mapping[str, object]) -> str:
    return "".join(f"{name} = {plain(value)!r}\n" for name, value in values.items())


def mistaken_text(exercise: Exercise, mistake: Mistake, model: str) -> str:
    """An answer cell that makes `mistake`, given the cell's `model` answer."""
    if isinstance(exercise, Function):
        return function_text(mistake.answer, exercise.check.function)
    return f"{model}\n{values_text({mistake.variable: mistake.answer})}"
