"""The libraries' customs that trip up beginners, and whose own error messages don't name them."""

import ast
import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np

from course.checking.advice.scene import Scene
from course.checking.advice.source import called_name


def broken_custom(function: Any, call: ast.Call, values: Sequence[Any]) -> str:
    """Completes a sentence that starts with the name of a function whose call has failed."""
    if not values:
        return ""
    name, library = getattr(function, "__name__", ""), getattr(function, "__module__", "") or ""
    settings = [keyword.arg for keyword in call.keywords]
    if name == "drop" and "axis" not in settings and _are_columns(values[0], function):
        return "looks for rows of that name, unless you write `columns=` before it."
    if name == "bootstrap" and library.startswith("scipy") and getattr(values[0], "ndim", 0) == 1:
        return "takes its data inside a tuple, with a comma even for one array: `(values,)`."
    if library.startswith("sklearn") and _has_truth_second(function, values):
        return "takes the true labels first, and yours seem to come second."
    if name == "make_column_transformer" and any(map(_is_more_than_a_pair, call.args)):
        return "takes pairs of one tool and its columns. `make_pipeline` chains two tools into one."
    return ""


def unready_estimator(call: ast.Call, scene: Scene) -> str:
    """What is amiss with a model, a pipeline or a splitter that takes part in a failed call."""
    owner = getattr(call.func, "value", None)
    for node in filter(None, [owner, *call.args, *(word.value for word in call.keywords)]):
        steps = _steps_of(node, scene)
        for part in steps or [scene.value(node)]:
            if isinstance(part, type) and part.__module__.startswith("sklearn"):
                return f"`{part.__name__}` only names a kind of tool. Round brackets make one."
        if any(isinstance(step, list | tuple) for step in steps):
            return "`make_pipeline` takes its steps one by one, with no brackets round them."
        if any(hasattr(step, "predict") and not hasattr(step, "transform") for step in steps[:-1]):
            return "A pipeline runs its steps in order, so the model that predicts comes last."
    return ""


def _steps_of(node: Any, scene: Scene) -> list[Any]:
    """Those of a pipeline, as far as they are known. Anything else has none."""
    if called_name(node) == "make_pipeline":
        return [getattr(step, "elts", None) or scene.value(step) for step in node.args]
    value = scene.value(node)
    return [step for _, step in value.steps] if type(value).__name__ == "Pipeline" else []


def _is_more_than_a_pair(node: ast.expr) -> bool:
    return isinstance(node, ast.Tuple) and len(node.elts) > 2


def _are_columns(given: Any, method: Any) -> bool:
    columns = getattr(getattr(method, "__self__", None), "columns", ())
    wanted = given if isinstance(given, list) else [given]
    return all(isinstance(name, str) and name in columns for name in wanted)


def _has_truth_second(function: Any, values: Sequence[Any]) -> bool:
    if len(values) < 2 or next(iter(inspect.signature(function).parameters), "") != "y_true":
        return False
    first, second = (len(set(np.ravel(value))) for value in values[:2])
    return first > second == 2
