"""Synthetic answers, written from an exercise's declaration as a student would type them."""

import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

from course.checking.exercises import Exercise, Function, Mistake
from course.checking.values import plain


def function_text(function: Callable[..., Any], name: str) -> str:
    """`function` under a new name, after the imports and the helpers that it uses."""
    text = textwrap.dedent(inspect.getsource(function))
    definition = re.sub(r"\A.*?^def \w+", f"def {name}", text, count=1, flags=re.S | re.M)
    needs = []
    for used in sorted(_names_in(function.__code__) & function.__globals__.keys()):
        item = function.__globals__[used]
        if isinstance(item, ModuleType):
            needs.append(f"import {item.__name__} as {used}\n".replace(f"{used} as {used}", used))
        elif isinstance(item, FunctionType) and item.__module__ == function.__module__:
            needs.append(function_text(item, used))
        elif callable(item):
            needs.append(f"from {item.__module__} import {item.__name__} as {used}\n")
    return "\n".join([*needs, definition])


def values_text(values: Mapping[str, object]) -> str:
    return "".join(f"{name} = {plain(value)!r}\n" for name, value in values.items())


def mistaken_text(exercise: Exercise, mistake: Mistake, model: str) -> str:
    """An answer cell that makes `mistake`, given the cell's `model` answer."""
    if isinstance(exercise, Function):
        return function_text(mistake.answer, exercise.check.function)
    return f"{model}\n{values_text({mistake.variable: mistake.answer})}"


def _names_in(code: CodeType) -> set[str]:
    inner = [_names_in(item) for item in code.co_consts if isinstance(item, CodeType)]
    return set(code.co_names).union(*inner)
