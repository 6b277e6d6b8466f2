"""Every small edit of a function, with the likeliest slips first."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, groupby, permutations
from typing import TypeGuard

from course.checking.advice.edits import Change, Edit, Place, Slip, places
from course.checking.advice.guards import binary
from course.checking.advice.replacements import ARITHMETIC, REGROUPINGS, REPLACEMENTS, is_numeral
from course.checking.advice.source import is_filler, parameters, variables


def small_edits(function: ast.FunctionDef) -> Iterator[Edit]:
    given, names = parameters(function), variables(function)
    spots = [place for place in places(function) if not is_filler(place.node)]
    repeated = _repeated(spots)
    for edits_at in (*REGROUPINGS, _removals, *REPLACEMENTS):
        yield from _here_or_everywhere(edits_at, spots, repeated)
    reads = [place for place in spots if _is_read(place.node)]
    yield from _renamings(reads, names)
    for edits_at in (partial(_fixed_numbers, names=given), _totals):
        yield from _here_or_everywhere(edits_at, spots, repeated)
    for place in reads:
        yield from _selections(place, names, given)
    for place in spots:
        yield from _other_quantities(place, names)
    # A missing term is likeliest to be an argument that the function never reads.
    read = {place.node.id for place in reads}
    terms = [place for place in spots if _is_term(place, names)]
    for place in terms:
        yield from _added_terms(place, [name for name in given if name not in read])
        yield from _added_steps(place, given)
    known = [name for name in names if name in read]
    yield from _here_or_everywhere(partial(_added_terms, names=known), terms, _repeated(terms))


def _here_or_everywhere(
    edits_at: Callable[[Place], Iterator[Edit]], spots: list[Place], repeated: list[list[Place]]
) -> Iterator[Edit]:
    """The edits at each place, and then at all like places, since a slip is often repeated."""
    for place in spots:
        yield from edits_at(place)
    for twins in repeated:
        for edits in zip(*map(edits_at, twins), strict=False):
            changes = [change for edit in edits for change in edit.changes]
            yield replace(edits[0], changes=changes, last_line=max(edit.line for edit in edits))


def _repeated(spots: list[Place]) -> list[list[Place]]:
    """The groups of places that have the same operation, comparison, call or number."""
    groups = defaultdict(list)
    for place in spots:
        if isinstance(node := place.node, ast.Constant):
            groups[ast.dump(node)].append(place)
        elif isinstance(node, ast.BinOp):
            groups[ast.dump(node.op) + ast.dump(node.right)].append(place)
            if isinstance(node.left, ast.BinOp):
                groups[ast.dump(node.left.op) + ast.dump(node.op)].append(place)
        elif isinstance(node, ast.Assign):
            groups[f"= {ast.dump(node.value)}"].append(place)
        elif isinstance(node, ast.Compare):
            groups[ast.dump(node.ops[0])].append(place)
        elif isinstance(node, ast.Call):
            groups[getattr(node.func, "attr", None) or ast.dump(node.func)].append(place)
    return [group for group in groups.values() if len(group) > 1]


def _renamings(reads: list[Place], names: list[str]) -> Iterator[Edit]:
    """One use of a variable for another, every use of it, or two of them exchanged."""
    uses = {name: [place.node for place in reads if place.node.id == name] for name in names}
    for place in reads:
        for other in names if place.node.id in names else ():
            if other != place.node.id:
                yield place.sets(Slip.NAME, id=other)
    yield from _renamings_in_a_line(uses)
    for one, other in combinations(names, 2):
        forth: list[Change] = [(node, "id", other) for node in uses[one]]
        back: list[Change] = [(node, "id", one) for node in uses[other]]
        for changes in filter(lambda changes: len(changes) > 1, [forth, back, forth + back]):
            lines = [node.lineno for node, _, _ in changes]
            yield Edit(Slip.NAME, min(lines), changes, max(lines))


def _renamings_in_a_line(uses: dict[str, list[ast.Name]]) -> Iterator[Edit]:
    for name, other in permutations(uses, 2):
        for line, nodes in groupby(uses[name], key=lambda node: node.lineno):
            changes: list[Change] = [(node, "id", other) for node in nodes]
            if 1 < len(changes) < len(uses[name]):
                yield Edit(Slip.NAME, line, changes)


def _selections(place: Place, names: list[str], given: list[str]) -> Iterator[Edit]:
    """A part of a variable for the whole of it, or the length of an argument for a limit."""
    if place.node.id not in names:
        return
    for name in [name for name in names if name not in given]:
        part = ast.Subscript(place.node, ast.Name(name, ast.Load()), ast.Load())
        yield place.becomes(part, Slip.WHOLE)
    for name in given if getattr(getattr(place.parent, "func", None), "id", "") == "range" else ():
        yield place.becomes(ast.parse(f"len({name})", mode="eval").body, Slip.NAME)


def _other_quantities(place: Place, names: list[str]) -> Iterator[Edit]:
    """A variable, or its length, in place of an item or of a call's result."""
    if isinstance(place.node, ast.Subscript | ast.Call) and _is_term(place, names):
        for name in names:
            yield place.becomes(ast.Name(name, ast.Load()), Slip.QUANTITY)
            yield place.becomes(_call("len", ast.Name(name, ast.Load())), Slip.QUANTITY)


def _totals(place: Place) -> Iterator[Edit]:
    if isinstance(place.node, ast.Subscript) and isinstance(place.node.ctx, ast.Load):
        yield place.becomes(_call("sum", place.node.value), Slip.PART)


def _call(name: str, argument: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), [argument], [])


def _fixed_numbers(place: Place, names: list[str]) -> Iterator[Edit]:
    if is_numeral(place.node) and place.field != "slice":
        for name in names:
            for text in (name, f"len({name})", f"{name}.sum()", f"{name}[-1]"):
                new = ast.parse(text, mode="eval").body
                yield place.becomes(new, Slip.FIXED)


def _removals(place: Place) -> Iterator[Edit]:
    node, kept = place.node, []
    if isinstance(node, ast.BinOp):
        kept = [node.left, node.right]
    elif isinstance(node, ast.BoolOp):
        kept = node.values
    elif isinstance(node, ast.UnaryOp):
        kept = [node.operand]
    elif isinstance(node, ast.Call):
        kept = [node.func.value] if _is_method(node.func, "round") else node.args[:1]
        if len(node.args) > 1:
            yield place.sets(Slip.EXTRA, args=node.args[1:])
    elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        kept = [node.value]
    elif isinstance(node, ast.If | ast.Assign | ast.AugAssign | ast.Break | ast.Expr | ast.Return):
        yield place.becomes(ast.Pass(), Slip.EXTRA)
    for part in kept:
        yield place.becomes(part, Slip.EXTRA)


def _is_method(function: ast.expr, name: str) -> TypeGuard[ast.Attribute]:
    return getattr(function, "attr", "") == name and ast.unparse(function) != f"np.{name}"


def _added_terms(place: Place, names: list[str]) -> Iterator[Edit]:
    for name in names:
        for operator in ARITHMETIC:
            longer = binary(place.node, operator(), ast.Name(name, ast.Load()))
            yield place.becomes(longer, Slip.MISSING)


def _added_steps(place: Place, given: list[str]) -> Iterator[Edit]:
    yield place.becomes(binary(ast.Constant(1), ast.Sub(), place.node), Slip.MISSING)
    for operator, number in [(ast.Pow, 2), (ast.Pow, 0.5), (ast.Mult, 2), (ast.Div, 2)]:
        yield place.becomes(binary(place.node, operator(), ast.Constant(number)), Slip.MISSING)
    yield place.becomes(_call("sum", place.node), Slip.MISSING)
    for name in given[:1]:
        length = _call("len", ast.Name(name, ast.Load()))
        yield place.becomes(binary(place.node, ast.Div(), length), Slip.MISSING)
    backwards = ast.Subscript(place.node, ast.Slice(step=ast.Constant(-1)), ast.Load())
    yield place.becomes(backwards, Slip.DIRECTION)


def _is_term(place: Place, names: list[str]) -> bool:
    if isinstance(place.node, ast.Name):
        return _is_read(place.node) and place.node.id in names
    is_stored = isinstance(getattr(place.node, "ctx", None), ast.Store)
    return isinstance(place.node, ast.BinOp | ast.Call | ast.Subscript) and not is_stored


def _is_read(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
