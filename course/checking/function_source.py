"""The source code and the syntax tree of a student's function."""

import ast
import inspect
import linecache
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from course.checking.advice_text import code
from course.checking.plain_values import shortened

MAX_QUOTE_LENGTH = 120


@dataclass(frozen=True)
class Source:
    tree: ast.FunctionDef
    lines: list[str]  # of the whole cell

    @classmethod
    def of(cls, function: Any) -> "Source | None":
        """The source of `function`, or None if it has none, as with a built-in function."""
        function = inspect.unwrap(function) if callable(function) else None
        if not isinstance(function, FunctionType):
            return None
        compiled = function.__code__
        cell = parse_cell(compiled)
        for node in ast.walk(cell) if cell else ():
            if _first_line(node) == compiled.co_firstlineno and _name(node) == compiled.co_name:
                return cls(_as_definition(node), linecache.getlines(compiled.co_filename))
        return None

    @property
    def parameters(self) -> list[str]:
        return [argument.arg for argument in [*self.tree.args.posonlyargs, *self.tree.args.args]]

    @property
    def variables(self) -> list[str]:
        """The parameters, and then every name that the function assigns to."""
        given = [node.arg for node in ast.walk(self.tree) if isinstance(node, ast.arg)]
        return list(dict.fromkeys([*given, *names(self.tree, ast.Store)]))

    def line(self, number: int) -> str:
        return quote_line(self.lines, number)


def has_leftover_raise(function: Any) -> bool:
    """Whether the function's body has a `raise` statement beside other statements."""
    source = Source.of(function)
    body = [node for node in source.tree.body if not is_filler(node)] if source else []
    return 0 < sum(isinstance(node, ast.Raise) for node in body) < len(body)


def is_filler(node: ast.AST) -> bool:
    """Whether the statement is a docstring, `...` or `pass`."""
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass)


def parse_cell(compiled: CodeType) -> ast.Module | None:
    """The syntax tree of the cell or file that a code object comes from."""
    try:
        return ast.parse("".join(linecache.getlines(compiled.co_filename)))
    except (SyntaxError, ValueError):
        return None


def quote_line(lines: list[str], number: int) -> str:
    return f"line {number}, {quote_text(lines[number - 1])}"


def quote_text(line: str) -> str:
    return code(shortened(line.strip(), MAX_QUOTE_LENGTH))


def quote(node: ast.AST) -> str:
    return code(shortened(ast.unparse(node), MAX_QUOTE_LENGTH // 2))


def called_name(node: Any) -> str:
    """The `f` of `f(...)` or of `x.f(...)`, or "" if the node is not a call."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", "") or getattr(function, "id", "")


def names(tree: ast.AST, context: type[ast.expr_context]) -> list[str]:
    """The names in `tree` that are read (`ast.Load`) or assigned to (`ast.Store`)."""
    found = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    return list(dict.fromkeys(node.id for node in found if isinstance(node.ctx, context)))


def globals_used(function: Any, source: Source) -> dict[str, Any]:
    """The global variables that the function reads, by name."""
    notebook = inspect.unwrap(function).__globals__
    used = [name for name in names(source.tree, ast.Load) if name not in source.variables]
    return {name: notebook[name] for name in used if name in notebook}


def helpers_of(function: Any, source: Source) -> dict[str, Source]:
    """The notebook's own functions that the function calls, by name."""
    notebook = inspect.unwrap(function).__globals__
    used = globals_used(function, source).items()
    own = {name: Source.of(f) for name, f in used if getattr(f, "__globals__", None) is notebook}
    return {name: helper for name, helper in own.items() if helper}


def _name(node: ast.AST) -> str:
    if isinstance(node, ast.Lambda):
        return "<lambda>"
    return node.name if isinstance(node, ast.FunctionDef) else ""


def _first_line(node: Any) -> int:
    return getattr([*getattr(node, "decorator_list", []), node][0], "lineno", 0)


def _as_definition(node: Any) -> ast.FunctionDef:
    """A `def` without its decorators, or a lambda rewritten as a `def`."""
    if isinstance(node, ast.FunctionDef):
        node.decorator_list = []
        return node
    definition: Any = ast.parse("def anonymous(): pass").body[0]
    definition.args = node.args
    definition.body = [ast.copy_location(ast.Return(node.body), node.body)]
    return ast.copy_location(definition, node)
