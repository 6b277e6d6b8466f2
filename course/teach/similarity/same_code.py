"""Find submissions whose code is the same, and that share an answer which is rare in the class."""

import ast
import builtins
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from course.checking.verdict import Status
from course.runner.cells import squeeze
from course.teach.model.scorecard import Score, Scorecard

MIN_ANSWERS = 3  # with fewer, two students can agree by chance
# An answer is rare if, apart from any two students, at most one in this many gave it.
RARE_IF_WRONG, RARE_IF_RIGHT = 4, 10
MAX_CHARACTERS = 20_000
Result = tuple[float | None, str]  # the points, and the known mistake


def same_code(cards: list[Scorecard]) -> Iterator[tuple[list[Scorecard], dict[int, int]]]:
    """Yield each group, with the number of others who gave each of its rare answers, by index."""
    indices = [at for at, score in enumerate(cards[0].scores) if score.exercise.is_code]

    @cache  # counted once for the class, and not again for each group
    def answers_with(at: int, result: Result) -> Counter[str]:
        scores = (card.scores[at] for card in cards)
        return Counter(_code(score) for score in scores if _result(score) == result)

    # Equal code earns equal points, so most submissions need not be parsed at all.
    for candidates in _groups(cards, lambda card: [_result(card.scores[at]) for at in indices]):
        for group in _groups(candidates, lambda card: [_code(card.scores[at]) for at in indices]):
            attempted = {_code(group[0].scores[at]): at for at in indices}
            attempted.pop("", None)
            rare = {}
            for code, at in attempted.items():
                score = group[0].scores[at]
                count = answers_with(at, _result(score))[code]
                if _is_rare(score, count, len(cards)):
                    rare[at] = count - len(group)
            if rare and len(attempted) >= MIN_ANSWERS:
                yield group, rare


def _is_rare(score: Score, count: int, class_size: int) -> bool:
    also_gave_it, others = count - 2, class_size - 2
    if score.finding.verdict is not None and not score.finding.verdict.passed:
        return also_gave_it * RARE_IF_WRONG <= others
    # A class that is too small cannot show that a right answer is unusual.
    return (also_gave_it + 1) * RARE_IF_RIGHT <= others


def _groups(cards: list[Scorecard], key: Callable[[Scorecard], list]) -> list[list[Scorecard]]:
    by_key = defaultdict(list)
    for card in cards:
        by_key[tuple(key(card))].append(card)
    return [group for group in by_key.values() if len(group) > 1]


def _result(score: Score) -> Result:
    return score.finding.points, score.finding.verdict.mistake if score.finding.verdict else ""


def _code(score: Score) -> str:
    """Return the normalised answer, or "" for one that was not attempted."""
    verdict = score.finding.verdict
    is_blank = verdict is not None and verdict.status is Status.NOT_ATTEMPTED
    return "" if is_blank else normalised(score.finding.answer[:MAX_CHARACTERS])


@lru_cache(maxsize=4096)
def normalised(code: str) -> str:
    """Return code without its comments, docstrings, imports, layout and choice of names."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = [_Normaliser().visit(one) for one in ast.parse(code).body]
        return "\n".join(map(ast.dump, filter(None, statements)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # a magic, for example
        lines = [line for line in code.splitlines() if not line.lstrip().startswith(("%", "!"))]
        if len(lines) < len(code.splitlines()):
            return normalised("\n".join(lines))
        return squeeze("".join(line.partition("#")[0] for line in lines))


class _Normaliser(ast.NodeTransformer):
    """Numbers the names of one statement in the order in which they appear."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def _number(self, name: str) -> str:
        return str(self._numbers.setdefault(name, len(self._numbers)))

    def visit_Name(self, node: ast.Name) -> ast.Name:
        is_own = node.id in self._numbers or isinstance(node.ctx, ast.Store)
        return ast.Name(self._number(node.id)) if is_own or node.id not in vars(builtins) else node

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(self._number(node.arg))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.name, node.returns = self._number(node.name), None
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Import(self, node: ast.AST) -> None:
        return None

    visit_ImportFrom = visit_Pass = visit_Import
