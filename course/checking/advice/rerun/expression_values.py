"""Record the values that each expression of a function takes. For use in a child process."""

import ast
from typing import Any

from course.checking.advice.failed_answer import Failure
from course.checking.advice.rerun.function_copy import FunctionCopy
from course.checking.plain_values import Plain, plain

Trace = dict[ast.AST, list[Plain]]  # each expression's values during one call
RECORDED = (
    *(ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.Call, ast.ListComp),
    *(ast.Subscript, ast.Attribute, ast.Name),
)
RECORD = "__record__"


def trace_expressions(failure: Failure) -> list[Trace] | None:
    """One trace for each case, or None if the function cannot be run again."""
    function = FunctionCopy(failure)
    source, nodes = function.sources[failure.name], []
    traces: list[Trace] = []

    class Recorder(ast.NodeTransformer):
        def visit(self, node: Any) -> Any:
            self.generic_visit(node)
            is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            if not isinstance(node, RECORDED) or not is_read:
                return node
            nodes.append(node)
            return ast.Call(ast.Name(RECORD, ast.Load()), [ast.Constant(len(nodes) - 1), node], [])

    def record(index: int, value: Any) -> Any:
        # To read an iterator would be to use it up.
        if isinstance(value, int | float | list | tuple) or hasattr(value, "__array__"):
            traces[-1].setdefault(nodes[index], []).append(plain(value))
        return value

    if not function.behaves_as_original():
        return None
    function.globals[RECORD] = record
    source.tree.body = list(map(Recorder().visit, source.tree.body))
    ast.fix_missing_locations(source.tree)
    function.define(failure.name)
    for case in failure.cases:
        traces.append({})
        if function.call(case).error == "TimeoutError":
            return None
    return traces
