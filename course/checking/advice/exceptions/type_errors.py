"""Explain a TypeError or a ValueError: a value does not suit the way in which it is used."""

import ast
from typing import Any

from course.checking.advice.exceptions.call_errors import explain_call
from course.checking.advice.exceptions.traceback_location import ErrorLocation
from course.checking.advice_text import BITWISE_PRECEDENCE, CARET, WHY_NONE, counted
from course.checking.function_source import quote

AMBIGUOUS = "Python needs one True or False there, but an array or a Series has one for each item."


def explain_wrong_type(error: BaseException, location: ErrorLocation) -> str:
    """The explanation, or "" if the code that failed is of no kind that is known here."""
    node = location.node
    if "truth value of" in str(error):
        return _ambiguous_truth(getattr(node, "test", node))
    # Since Python 3.13, a loop that cannot start is reported at the thing that it loops over.
    looped = [getattr(loop, "iter", None) for loop in ast.walk(location.statement)]
    items = getattr(getattr(node, "generators", [node])[0], "iter", node)
    if items in looped and "not iterable" in str(error):
        return _not_iterable(items, location)
    if isinstance(node, ast.Call):
        return explain_call(error, node, location)
    if isinstance(node, ast.BinOp):
        return _bad_operands([node.left, node.right], node.op, location)
    if isinstance(node, ast.AugAssign):
        target = ast.parse(ast.unparse(node.target), mode="eval").body
        return _bad_operands([target, node.value], node.op, location)
    if isinstance(node, ast.Compare):
        return _bad_operands([node.left, *node.comparators], node.ops[0], location)
    if isinstance(node, ast.Tuple | ast.List):
        return _bad_unpacking(node, location)
    return ""


def _ambiguous_truth(test: ast.AST) -> str:
    if isinstance(test, ast.BoolOp):
        return f"{AMBIGUOUS} For `and` and `or`, use `&` and `|`, with each side in brackets."
    if isinstance(test, ast.Compare) and len(test.ops) > 1:
        if any(isinstance(node, ast.BitAnd | ast.BitOr) for node in ast.walk(test)):
            return BITWISE_PRECEDENCE
        return f"{AMBIGUOUS} Split the chain into two comparisons, and join them with `&`."
    if isinstance(getattr(test, "op", None), ast.Not):
        return f"{AMBIGUOUS} For `not` on each item, use `~`."
    return f"{AMBIGUOUS} Do you mean one item, `.any()`, `.all()`, or a NumPy function?"


def _bad_operands(operands: list[Any], operator: Any, location: ErrorLocation) -> str:
    if isinstance(operator, ast.BitXor):
        return CARET
    for operand in operands:
        value, opening = location.value(operand), location.describe(operand)
        if value is None:
            return f"{opening}. {WHY_NONE}"
        if callable(value):
            return f"{opening}. To get its result, call it with round brackets."
        if isinstance(operand, ast.List) and len(operand.elts) == 1:
            return "Square brackets make a list. To group part of a formula, use round brackets."
        if isinstance(value, list | tuple):
            return (
                f"{opening}, and this operator does not work on each item of it. "
                "Select one item, or make an array with `np.asarray`."
            )
    if isinstance(operator, ast.BitAnd | ast.BitOr):
        return BITWISE_PRECEDENCE
    known = location.describe_known(operands)
    return f"The operator cannot combine its two sides. Here, {known}." if known else ""


def _bad_unpacking(target: ast.Tuple | ast.List, location: ErrorLocation) -> str:
    opening, statement = f"It assigns to {counted(len(target.elts), 'name')}", location.statement
    if not isinstance(statement, ast.Assign) or target not in statement.targets:
        return f"{opening} in each iteration. To loop over two lists together, use `zip`."
    known = location.describe_known([statement.value])
    return f"{opening}, but {known or 'the right side has a different number of items'}."


def _not_iterable(items: ast.expr, location: ErrorLocation) -> str:
    if location.value(items) is None:
        return f"{location.describe(items)}. {WHY_NONE}"
    return f"A loop needs a sequence, such as a list or `range(n)`, and {quote(items)} is not one."
