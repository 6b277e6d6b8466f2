"""Whether code can be run again, edited, without touching anything outside itself."""

import ast
import re
from fractions import Fraction
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from course.checking.advice.source import names
from course.checking.arguments import is_pandas

LIBRARIES = {
    *("builtins", "collections", "copy", "decimal", "fractions", "functools", "itertools"),
    *("math", "numpy", "operator", "_operator", "_functools", "pandas", "scipy", "statistics"),
    "sklearn.metrics",
}
# What reaches files, the screen, a shared setting or a random generator, even in those libraries.
REACHING = re.compile(
    r"__.*|open|input|exec|eval|compile|globals|vars|[gs]etattr|delattr|breakpoint|help|exit|quit"
    r"|get_ipython|.*random.*|mtrand|seed|sample|rvs|io|save.*|load.*|dump.*|read_.*|.*memmap"
    r"|tofile|to_(?!numpy|list|dict|frame).*|plot|hist|boxplot|seterr.*|set_.*option.*|options"
)
ENDLESS = {"count", "cycle", "repeat"}  # in itertools
MOST_ITEMS = 100_000


def is_harmless(tree: ast.AST, outside: dict[str, Any]) -> bool:
    """`outside` holds what the code reads from the notebook, but for the student's functions."""
    words: set[str] = set()
    own = {*outside, *names(tree, ast.Store)}  # a variable may well be called `options`
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            if not isinstance(node.ctx, ast.Load):
                return False
            words.add(node.attr)
        elif isinstance(node, ast.Name) and node.id not in own:
            words.add(node.id)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            paths = [f"{getattr(node, 'module', '')}.{alias.name}" for alias in node.names]
            if not all(_is_allowed(path.strip(".").split(".")) for path in paths):
                return False
            words.update(*(path.split(".") for path in paths))
    for value in outside.values():
        if not is_data(value):
            path = _library_path(value)
            if not _is_allowed(path):
                return False
            words.update(path)
    is_endless = "itertools" in words and not words.isdisjoint(ENDLESS)
    return not is_endless and not any(map(REACHING.fullmatch, words))


def is_data(value: Any, depth: int = 0) -> bool:
    """Whether it is numbers and text alone, and small enough to copy."""
    if isinstance(value, np.ndarray):
        return type(value) is np.ndarray and value.dtype != object and value.size <= MOST_ITEMS
    if is_pandas(value):
        return value.size <= MOST_ITEMS
    if type(value) is SimpleNamespace:
        return is_data(vars(value), depth)
    if type(value) in (list, tuple, set, dict):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        is_small = depth < 3 and len(items) <= MOST_ITEMS // 100
        return is_small and all(is_data(item, depth + 1) for item in items)
    return value is None or isinstance(value, int | float | str | range | Fraction | np.generic)


def _is_allowed(path: list[str]) -> bool:
    return path[0] in LIBRARIES or ".".join(path[:2]) in LIBRARIES


def _library_path(value: Any) -> list[str]:
    """Such as numpy, linalg, norm. A method is bound to some object, so it is no library's."""
    if isinstance(value, ModuleType):
        return value.__name__.split(".")
    if isinstance(value, np.ufunc):
        return ["numpy", value.__name__]
    if not isinstance(getattr(value, "__self__", None), ModuleType | None):
        return [""]
    return f"{getattr(value, '__module__', '')}.{getattr(value, '__name__', '__')}".split(".")
