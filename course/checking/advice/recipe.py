"""The lines that a student typed to work out a value, as a function that can be edited."""

import ast
import copy
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from IPython.core.getipython import get_ipython

from course.checking.advice.source import Source, names
from course.checking.advice.workbench import Workbench


def recipe_of(name: str) -> Workbench | None:
    """From the latest cell that sets `name`. None if there is none that is harmless to run."""
    shell = get_ipython()
    notebook = shell.user_ns if shell else {}
    for cell in reversed(notebook.get("_ih", [])):
        with suppress(SyntaxError):
            statements = ast.parse(cell).body if name in cell else []
            for index in reversed(range(len(statements))):
                if value := _assigned(statements[index], name):
                    last = ast.copy_location(ast.Return(value), value)
                    return _bench(name, last, statements[:index], cell, notebook)
    return None


def _assigned(statement: ast.stmt, name: str) -> ast.expr | None:
    if not isinstance(statement, ast.Assign):
        return None
    target, value = statement.targets[0], statement.value
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return dict(zip(map(ast.unparse, target.elts), value.elts, strict=False)).get(name)
    return value if ast.unparse(target) == name else None


def _bench(
    name: str, last: ast.stmt, earlier: list[ast.stmt], cell: str, notebook: dict[str, Any]
) -> Workbench | None:
    """`last`, after the earlier assignments that it needs. Other names keep their values."""
    lines, body, wanted = cell.splitlines(keepends=True), [last], set(names(last, ast.Load))
    for statement in reversed(earlier):
        made = wanted.intersection(names(statement, ast.Store))
        wanted -= made
        is_needed = made and isinstance(statement, ast.Assign)
        if is_needed and bench_for([statement], notebook):
            body.insert(0, statement)
            wanted.update(names(statement, ast.Load))
    return bench_for(body, notebook, name=name, lines=lines)


def bench_for(
    body: list[ast.stmt],
    notebook: dict[str, Any],
    local: dict[str, Any] | None = None,
    name: str = "",
    lines: Sequence[str] = (),
) -> Workbench | None:
    """A copy of some statements as a function with no arguments, if they are harmless to run."""
    function: Any = ast.parse("def recipe(): pass").body[0]
    function.body = copy.deepcopy(body)
    known = notebook | (local or {})
    used = {key: known[key] for key in names(function, ast.Load) if key in known}
    return Workbench.around(name, Source(function, list(lines)), used, notebook)
