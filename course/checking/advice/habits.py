"""What is nearly always a mistake, and can be seen by reading the code."""

import ast
from collections.abc import Container, Iterator

from course.checking.advice.source import (
    Source,
    called_name,
    quote,
    subject,
)
from course.checking.advice.words import NO_POWER, UNBRACKETED, UNCALLED, Clue, code

Found = Iterator[Clue]
NUMPY_IN_PLACE = {
    "fill_diagonal",
    "put",
    "putmask",
    "place",
    "copyto",
    "seterr",
    "set_printoptions",
}
COPYING = {
    *("sorted", "reversed", "list", "set", "float", "int", "round", "abs", "astype", "reshape"),
    *("sort_values", "sort_index", "drop", "dropna", "fillna", "assign", "rename", "copy"),
    *("set_index", "reset_index", "concat", "sum", "mean", "max", "min"),
}
SUMMARIES = {"sum", "mean", "median", "max", "min", "std", "argmax", "argmin", "any", "all"}
RESULT_FIELDS = {ast.Return: "value", ast.Assign: "value", ast.If: "test", ast.UnaryOp: "operand"}
ITERATORS = {"zip", "map", "filter", "itertuples", "iterrows"}
LIST_IN_PLACE = {"append", "extend", "sort", "reverse"}


def sure_faults(source: Source, sequences: Container[str]) -> Found:
    """`sequences` names the parameters that are given a list or an array."""
    for node in ast.walk(source.tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
            if isinstance(node.right, ast.Constant | ast.BinOp):
                yield source.clue(node, "^ for a power", NO_POWER)
        elif isinstance(node, ast.Expr) and isinstance(
            node.value, ast.BinOp | ast.Compare | ast.Attribute
        ):
            hint = "It works something out and throws it away: nothing stores it or returns it."
            yield source.clue(node, "A result is thrown away", hint)
        elif isinstance(node, ast.Expr) and _gives_a_new_thing(node.value):
            hint = (
                f"{code(called_name(node.value))} changes nothing: it gives back a new value, and "
                "nothing here stores that."
            )
            yield source.clue(node, "A result is thrown away", hint)
        elif method := _uncalled_method(node):
            hint = f"{quote(method)} {UNCALLED}"
            yield source.clue(method, "A method is not called", hint)
        elif isinstance(node, ast.Assign) and _works_in_place(node.value):
            hint = (
                f"{code(called_name(node.value))} changes the thing itself and gives back `None`, "
                "which is what this line stores."
            )
            yield source.clue(node, "Stores None", hint)
        elif isinstance(node, ast.Assign) and node.targets[1:] and _is_container(node.value):
            hint = "That makes one thing with two names, so whatever goes into one is in both."
            yield source.clue(node, "Two names for one list", hint)
        elif isinstance(node, ast.Call) and _measures_a_where(node, source):
            hint = (
                "`np.where` gives its positions inside a tuple, so this length is always 1. "
                "The positions are that tuple's first item."
            )
            yield source.clue(node, "The length of a tuple", hint)
        elif isinstance(node, ast.For) and _always_returns(node.body):
            hint = "It is inside the loop, so the function ends on the loop's first turn."
            yield source.clue(node.body[-1], "Returns inside the loop", hint)
        elif isinstance(node, ast.For) and _indexes_by_item(node, source, sequences):
            hint = "The loop gives the items themselves, but they are then used as positions."
            yield source.clue(node, "Items for positions", hint)
        elif isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]).endswith("nan"):
            hint = "`nan` is equal to nothing, not even itself. `np.isnan` tests for it."
            yield source.clue(node, "Compares with nan", hint)
        elif isinstance(node, ast.Compare) and _is_identity_test(node):
            hint = "`is` asks whether two things are one and the same object. `==` compares values."
            yield source.clue(node, "`is` for `==`", hint)
        elif isinstance(node, ast.Compare) and _searches_an_iterator(node, source):
            hint = (
                f"{quote(node.comparators[0])} hands out its items only once, so the first search "
                "uses them up. Keep them in a set or a list."
            )
            yield source.clue(node, "An iterator is used up", hint)
        elif isinstance(node, ast.Compare) and _joins_a_number(node.comparators[0]):
            yield source.clue(node, "A comparison without brackets", UNBRACKETED)
        elif isinstance(node, ast.For) and _unzipped(node):
            hint = "That loops over the lists themselves. `zip` takes their items side by side."
            yield source.clue(node, "No zip", hint)
        elif isinstance(node, ast.Return) and _joins_names(node.value):
            hint = "That gives back just one of them. To return both, put a comma between them."
            yield source.clue(node, "`and` for a comma", hint)
        elif isinstance(node, ast.Return) and node in source.tree.body[:-1]:
            hint = "A function ends at its first `return`, so the lines below it never run."
            yield source.clue(node, "Lines after the return", hint)
        elif isinstance(node, ast.BoolOp) and isinstance(node.values[-1], ast.Constant):
            hint = (
                f"Each side of `and` or `or` is a test of its own, even {quote(node.values[-1])}."
            )
            yield source.clue(node, "Half a comparison", hint)
        elif isinstance(node, ast.Subscript) and ast.unparse(node.value).endswith("[:]"):
            hint = "`[:]` gives the whole table again, so the next bracket still picks a row."
            yield source.clue(node, "A row for a column", hint)
        elif isinstance(node, ast.BinOp) and _repeats_a_row(node):
            hint = "Multiplying a list of lists repeats one and the same row, not copies of it."
            yield source.clue(node, "Every row is the same list", hint)


def _uncalled_method(node: ast.AST) -> ast.Attribute | None:
    """Such as the `scores.mean` of `return scores.mean`, or the `ok.any` of `if not ok.any:`."""
    field = RESULT_FIELDS.get(type(node))
    value = getattr(node, field) if field else None
    if isinstance(value, ast.Attribute) and value.attr in SUMMARIES:
        return value if ast.unparse(value.value) != "np" else None
    return None


def _is_identity_test(node: ast.Compare) -> bool:
    is_none = ast.unparse(node.comparators[0]) == "None"
    return isinstance(node.ops[0], ast.Is | ast.IsNot) and not is_none


def _searches_an_iterator(node: ast.Compare, source: Source) -> bool:
    searched = node.comparators[0]
    if not isinstance(node.ops[0], ast.In | ast.NotIn) or not isinstance(searched, ast.Name):
        return False
    made = source.definition(searched)
    return isinstance(made, ast.GeneratorExp) or called_name(made) in ITERATORS


def _joins_a_number(node: ast.expr) -> bool:
    """The `1 & flagged` of `truth == 1 & flagged`."""
    is_joined = isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr)
    return is_joined and isinstance(getattr(node, "left", None), ast.Constant)


def _unzipped(loop: ast.For) -> bool:
    return isinstance(loop.target, ast.Tuple) and _are_names(getattr(loop.iter, "elts", []))


def _joins_names(node: ast.expr | None) -> bool:
    return isinstance(getattr(node, "op", None), ast.And) and _are_names(
        getattr(node, "values", [])
    )


def _are_names(nodes: list[ast.expr]) -> bool:
    return bool(nodes) and all(isinstance(node, ast.Name) for node in nodes)


def _gives_a_new_thing(call: ast.expr) -> bool:
    if not isinstance(call, ast.Call) or {"inplace", "out"} & {word.arg for word in call.keywords}:
        return False
    owner = ast.unparse(getattr(call.func, "value", call.func))
    if owner == "np":
        return called_name(call) not in NUMPY_IN_PLACE
    return called_name(call) in COPYING


def _works_in_place(call: ast.expr) -> bool:
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
        return False
    is_numpy = ast.unparse(call.func.value) == "np"
    return call.func.attr in (NUMPY_IN_PLACE if is_numpy else LIST_IN_PLACE)


def _is_container(node: ast.expr) -> bool:
    return isinstance(node, ast.List | ast.Dict) or called_name(node) in ("list", "zeros")


def _measures_a_where(call: ast.Call, source: Source) -> bool:
    if called_name(call) != "len" or not call.args:
        return False
    measured = source.definition(call.args[0])
    return (
        isinstance(measured, ast.Call)
        and called_name(measured) == "where"
        and not measured.args[1:]
    )


def _always_returns(body: list[ast.stmt]) -> bool:
    if any(isinstance(node, ast.Continue) for statement in body for node in ast.walk(statement)):
        return False
    last = body[-1]
    if isinstance(last, ast.If) and last.orelse:
        return _always_returns(last.body) and _always_returns(last.orelse)
    return isinstance(last, ast.Return)


def _repeats_a_row(node: ast.BinOp) -> bool:
    rows = node.left.elts if isinstance(node.left, ast.List) else []
    holds_a_list = any(isinstance(part, ast.List) for row in rows for part in ast.walk(row))
    return isinstance(node.op, ast.Mult) and holds_a_list


def _indexes_by_item(loop: ast.For, source: Source, sequences: Container[str]) -> bool:
    """A loop over a dict or a table gives names, and those are meant for square brackets."""
    made = source.definition(loop.iter)
    items = subject(made) if called_name(made) in ("array", "asarray", "list") else made
    if ast.unparse(items) not in sequences:
        return False
    lookup = f"{ast.unparse(loop.iter)}[{ast.unparse(loop.target)}]"
    lookups = [node for node in ast.walk(loop) if isinstance(node, ast.Subscript)]
    return lookup in map(ast.unparse, lookups)
