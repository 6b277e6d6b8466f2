"""Rules that find a mistake by reading the source code of a wrong function."""

import ast
import inspect
import re
from collections.abc import Callable
from types import ModuleType
from typing import Any

from course.checking.advice.exceptions.traceback_location import describe
from course.checking.advice.failed_answer import Failure
from course.checking.advice_text import BITWISE_PRECEDENCE, CARET, Clue, code, counted
from course.checking.function_source import called_name, globals_used, names

RETURNS_A_COPY = re.compile(
    r"np\.(append|sort|array|asarray)|sorted"
    r"|.*\.(astype|reshape|round|sort_values|drop|dropna|fillna|assign|rename|reset_index)"
)
REDUCTIONS = {"sum", "mean", "median", "max", "min", "std", "argmax", "argmin", "any", "all"}


def wrong_signature(failure: Failure) -> Clue | None:
    """The answer is not a function, or its parameters are not those of the exercise."""
    if failure.function is not None and not callable(failure.function):
        hint = (
            f"`{failure.name}` is {describe(failure.function)}, not a function. If a variable has "
            "the same name, rename it, and run the function's cell again."
        )
        return Clue("Not a function", hint)
    if not failure.source or failure.is_probed:
        return None
    own, usual = failure.source.parameters, list(failure.parameters)
    if own != usual and sorted(own) == sorted(usual):
        hint = f"The arguments are passed in the order `{', '.join(usual)}`. Check the `def` line."
        return Clue("The wrong parameters", hint)
    try:
        inspect.signature(failure.function).bind(*failure.case.arguments)
    except TypeError:
        count = counted(len(failure.case.arguments), "argument")
        hint = f"It is called with {count}. Restore the `def` line that the exercise gives."
        return Clue("The wrong parameters", hint)
    return None


def ignored_argument(failure: Failure) -> Clue | None:
    if not failure.source:
        return None
    read, parameters = names(failure.source.tree, ast.Load), failure.source.parameters
    unread = [name for i, name in enumerate(parameters) if i in failure.needed and name not in read]
    hint = f"It never uses {' or '.join(map(code, unread))}, which the result depends on."
    return Clue("Ignores an argument", hint) if unread else None


def notebook_variable(failure: Failure) -> Clue | None:
    if not failure.source or not failure.has_wrong_value:
        return None
    for name, value in globals_used(failure.function, failure.source).items():
        if not callable(value) and not isinstance(value, ModuleType):
            hint = (
                f"It uses {code(name)}, a global variable of the notebook, which does not change "
                "with the arguments. Should the result depend on it?"
            )
            return Clue("Uses a global variable", hint)
    return None


def common_python_mistake(failure: Failure) -> Clue | None:
    """The first line that matches one of LINE_RULES."""
    if not (source := failure.source):
        return None
    for node in ast.walk(source.tree):
        for node_type, find, label, hint in LINE_RULES:
            if isinstance(node, node_type) and (found := find(node, failure)):
                line = getattr(found, "lineno", getattr(node, "lineno", 0))
                return Clue(label, f"Look at {source.line(line)}. {hint}")
    return None


def _caret(node: ast.BinOp, failure: Failure) -> bool:
    return isinstance(node.op, ast.BitXor) and ast.unparse(node.right) in ("2", "0.5")


def _discarded(node: ast.Expr, failure: Failure) -> bool:
    if isinstance(node.value, ast.Call) and "inplace=" not in ast.unparse(node):
        return bool(RETURNS_A_COPY.fullmatch(ast.unparse(node.value.func)))
    return isinstance(node.value, ast.BinOp | ast.Compare)


def _uncalled(node: ast.Return | ast.If, failure: Failure) -> bool:
    value = node.value if isinstance(node, ast.Return) else getattr(node.test, "operand", node.test)
    return isinstance(value, ast.Attribute) and value.attr in REDUCTIONS


def _return_in_loop(loop: ast.For, failure: Failure) -> ast.stmt | None:
    can_continue = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
    return loop.body[-1] if isinstance(loop.body[-1], ast.Return) and not can_continue else None


def _items_as_indices(loop: ast.For, failure: Failure) -> bool:
    lookup = f"{ast.unparse(loop.iter)}[{ast.unparse(loop.target)}]"
    return _is_list_argument(loop.iter, failure) and lookup in map(ast.unparse, ast.walk(loop))


def _list_equals_number(node: ast.Compare, failure: Failure) -> bool:
    other = node.comparators[0]
    is_item = ast.unparse(other).isalnum() and not _is_list_argument(other, failure)
    return is_item and isinstance(node.ops[0], ast.Eq) and _is_list_argument(node.left, failure)


def _constant_as_condition(node: ast.If, failure: Failure) -> bool:
    """Matches `if p == 0 or 1`."""
    return isinstance(node.test, ast.BoolOp) and isinstance(node.test.values[-1], ast.Constant)


def _unbracketed(node: ast.Compare, failure: Failure) -> bool:
    """Matches `y == 1 & mask`, which Python reads as `y == (1 & mask)`."""
    right: Any = node.comparators[0]
    is_bitwise = isinstance(getattr(right, "op", None), ast.BitAnd | ast.BitOr)
    return is_bitwise and isinstance(right.left, ast.Constant)


def _equals_plus(node: ast.Assign, failure: Failure) -> bool:
    return ast.unparse(node.value) == "+1"


def _length_of_where(node: ast.Call, failure: Failure) -> bool:
    inner: Any = node.args[0] if called_name(node) == "len" and node.args else None
    return called_name(inner) == "where" and len(inner.args) == 1


def _shared_list(node: ast.Assign, failure: Failure) -> bool:
    return len(node.targets) > 1 and isinstance(node.value, ast.List | ast.Dict)


def _is_list_argument(node: ast.expr, failure: Failure) -> bool:
    """Whether it is a parameter that is a list in the failing case, and is never reassigned."""
    source, name = failure.source, ast.unparse(node)
    if not source or failure.is_probed or name in names(source.tree, ast.Store):
        return False
    arguments = dict(zip(source.parameters, failure.case.arguments, strict=False))
    return isinstance(arguments.get(name), list)


# A type of node; a test for it, which may return another node to point at; a label; and a hint.
LINE_RULES: list[tuple[Any, Callable[[Any, Failure], object], str, str]] = [
    (ast.BinOp, _caret, "Uses ^ for a power", CARET),
    (ast.Assign, _equals_plus, "Uses =+ for +=", "`=+ 1` assigns 1. To add 1, write `+= 1`."),
    (ast.Compare, _unbracketed, "A comparison without brackets", BITWISE_PRECEDENCE),
    (ast.Call, _length_of_where, "Measures a tuple", "`np.where` returns a tuple of arrays."),
    (
        ast.Expr,
        _discarded,
        "Discards a result",
        "It computes a new value, but nothing stores that value or returns it.",
    ),
    (
        ast.Assign,
        _shared_list,
        "Two names for one list",
        "That gives two names to one object, so whatever you add to one is also in the other.",
    ),
    (
        ast.Return | ast.If,
        _uncalled,
        "Does not call a method",
        "It names a method, but does not call it. Add `()` after the name.",
    ),
    (
        ast.For,
        _return_in_loop,
        "Returns inside the loop",
        "It is inside the loop, so the function ends in the first iteration.",
    ),
    (
        ast.For,
        _items_as_indices,
        "Uses items as indices",
        "The loop gives the items of the list, but the code uses them as indices.",
    ),
    (
        ast.Compare,
        _list_equals_number,
        "Compares a whole list",
        "It compares a whole list with a number. Pick one item, or use `np.asarray` first.",
    ),
    (
        ast.If,
        _constant_as_condition,
        "An incomplete comparison",
        "Each side of `and` or `or` is a separate test, so each needs its own comparison.",
    ),
]
