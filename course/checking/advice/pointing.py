"""Word an edit that mends some code as a pointer to its line, without the edit itself."""

import ast

from course.checking.advice.edits import Edit, Slip
from course.checking.advice.source import Source, called_name, names
from course.checking.advice.words import Clue, code
from course.checking.advice.workbench import Workbench

# An edit of these kinds may only make up for a slip in the line that uses its result.
COMPENSATING = {Slip.EXTRA, Slip.MISSING}
RANGE = "Which positions does the loop meet? They count from 0, and a `range` stops before its end."
SHORT_LINE = 30  # characters


def clue_about(bench: Workbench, name: str, edit: Edit, opening: str) -> Clue:
    source, helper = bench.sources[name], "" if name == bench.name else f", in `{name}`"
    label = f"A slip in one line: {edit.slip.name.lower()}"
    if edit.slip in (Slip.EXTRA, Slip.NUMBER) and _is_counting_loop(source, edit.line):
        return Clue(label, f"{opening} {source.line(edit.line)}{helper}. {RANGE}")
    is_needless_call = edit.slip is Slip.EXTRA and isinstance(edit.piece, ast.Call)
    if edit.slip in COMPENSATING and not is_needless_call and (use := _last_use(source, edit.line)):
        hint = (
            f"{opening} {source.line(edit.line)}{helper}, together with {source.line(use)}. "
            "Between them, a term is missing or one too many."
        )
        return Clue(label, hint)
    place = f"{source.line(edit.line)}{helper}{_narrower(source, edit)}"
    return Clue(label, f"{opening} {place}. {edit.slip.value}")


def _narrower(source: Source, edit: Edit) -> str:
    """The piece at fault, where the line is long. What is missing may belong anywhere in it."""
    if edit.piece is None or edit.slip is Slip.MISSING:
        return ""
    is_function = edit.slip is Slip.FUNCTION
    piece = code(called_name(edit.piece)) if is_function else source.quote(edit.piece)
    line = source.lines[edit.line - 1].split("#")[0].strip()
    return f", above all at {piece}" if len(line) > max(SHORT_LINE, 1.5 * len(piece)) else ""


def clue_about_several(bench: Workbench, name: str, mends: list[Edit]) -> Clue:
    """Gives no kind of slip, since it would be false of all the lines but one."""
    source, helper = bench.sources[name], "" if name == bench.name else f" of `{name}`"
    opening = f"A small change to one of these lines{helper} is enough. Which is not what you mean?"
    in_order = sorted(mends, key=lambda mend: mend.line)
    lines = [f"• Look at {source.line(mend.line)}{_narrower(source, mend)}." for mend in in_order]
    return Clue("A slip in one of a few lines", "\n".join([opening, *lines]))


def _is_counting_loop(source: Source, line: int) -> bool:
    loops = [node for node in ast.walk(source.tree) if isinstance(node, ast.For)]
    return any(loop.lineno == line and called_name(loop.iter) == "range" for loop in loops)


def _last_use(source: Source, line: int) -> int | None:
    """The last line whose arithmetic reads the variable that `line` sets."""
    statements = [node for node in ast.walk(source.tree) if isinstance(node, ast.Assign)]
    made = [name for node in statements if node.lineno == line for name in names(node, ast.Store)]
    sums = [node for node in ast.walk(source.tree) if isinstance(node, ast.BinOp)]
    uses = [node.lineno for node in sums if set(made).intersection(names(node, ast.Load))]
    return max((use for use in uses if use > line), default=None)
