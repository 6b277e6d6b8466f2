"""Rules that compare a function's wrong results with the expected ones, without its code."""

import math
from collections.abc import Callable
from functools import partial
from itertools import permutations

from course.checking.advice.failed_answer import Failure
from course.checking.advice.numeric_relations import CONVERSIONS, OFFSETS, Relation
from course.checking.advice_text import Clue, form_of, which_items
from course.checking.plain_values import Plain, each_number, same

MAX_PERMUTED = 5  # items
Rule = Callable[[Failure], Clue | None]


def cause_in_results(failure: Failure) -> Clue | None:
    """A mistake that explains every wrong result."""
    return _first_match(CAUSES, failure)


def pattern_in_results(failure: Failure) -> Clue | None:
    """What the wrong results have in common."""
    if failure.case.is_edge:
        hint = f"The ordinary examples pass. The other examples test {failure.edge}."
        return Clue("Misses the edge case", hint)
    return _first_match(PATTERNS, failure)


def _first_match(rules: list[Rule], failure: Failure) -> Clue | None:
    if failure.is_probed or failure.result.error:
        return None
    return next(filter(None, (rule(failure) for rule in rules)), None)


def _no_result(failure: Failure) -> Clue | None:
    if any(got is not None for _, got in failure.pairs):
        return None
    if failure.printed:
        return Clue("Prints instead of returning", "`print` only shows a value. Use `return`.")
    hint = "The function ends without reaching a `return`. Is it missing, or indented too far?"
    return Clue("Returns nothing", hint)


def _wrong_type(failure: Failure) -> Clue | None:
    expected, got = failure.case.expected, failure.result.value
    if form_of(got) == form_of(expected):
        return None
    if got is None:
        hint = "It returns `None`. Does every path through the function end in a `return`?"
        return Clue("Returns nothing", hint)
    if form_of(got) == "text":
        return Clue("Text for a number", "Quotes make a string. Return a number, or `np.nan`.")
    return Clue("The wrong form", f"It returns {form_of(got)}, but {form_of(expected)} is needed.")


def _rounded(failure: Failure) -> Clue | None:
    def always(change: Callable[[float], float]) -> bool:
        return all(same(each_number(right, change), got) for right, got in failure.pairs)

    # A function that always returns 0 or 1 only looks as if it rounds.
    if _constant(failure):
        return None
    if always(math.floor):
        return Clue("Integer division", "The fractional part is lost. `//` drops it; `/` keeps it.")
    if any(always(partial(round, ndigits=digits)) for digits in range(6)):
        hint = "Only the first digits are right. Do not round, or choose from a grid of values."
        return Clue("Rounds the result", hint)
    return None


def _related(relations: list[Relation], failure: Failure) -> Clue | None:
    for undo, clue in relations:
        if all(same(expected, each_number(got, undo)) for expected, got in failure.pairs):
            return clue
    return None


def _reordered(failure: Failure) -> Clue | None:
    pairs = failure.pairs
    if not _are_sequences_of_right_length(failure):
        return None
    if all(same(expected, got[::-1]) for expected, got in pairs):
        return Clue("The wrong order", "The items are right, but in reverse order.")
    for order in permutations(range(_tuple_length(failure))):
        if all(same(expected, [got[i] for i in order]) for expected, got in pairs):
            return Clue("The wrong order", "The items are right, but in the wrong order.")
    if not all(isinstance(row, list) for _, got in pairs for row in got):
        return None
    if all(same(expected, list(map(list, zip(*got, strict=False)))) for expected, got in pairs):
        return Clue("Swaps rows and columns", "The numbers are right, but the table is transposed.")
    return None


def _constant(failure: Failure) -> Clue | None:
    (first_expected, first_got), *others = failure.pairs
    varies = not all(same(first_expected, expected) for expected, _ in others)
    if varies and all(same(first_got, got) for _, got in others):
        return Clue("Ignores its arguments", "It returns the same result for every example.")
    return None


def _undefined(failure: Failure) -> Clue | None:
    if same(math.nan, failure.result.value):
        hint = "It returns `nan`. Look for 0/0, or an `if` that is true for too many inputs."
        return Clue("Undefined too often", hint)
    return None


def _some_items(failure: Failure) -> Clue | None:
    length = _tuple_length(failure) if _are_sequences_of_right_length(failure) else 0
    wrong = [i for i in range(length) if not all(same(a[i], b[i]) for a, b in failure.pairs)]
    return which_items(wrong, length) if 0 < len(wrong) < length else None


def _are_sequences_of_right_length(failure: Failure) -> bool:
    return all(_length(expected) == _length(got) > 0 for expected, got in failure.pairs)


def _tuple_length(failure: Failure) -> int:
    """The length of the expected results, if it is always the same and is small. Otherwise 0."""
    lengths = {_length(expected) for expected, _ in failure.pairs}
    return lengths.pop() if len(lengths) == 1 and max(lengths) <= MAX_PERMUTED else 0


def _length(value: Plain) -> int:
    return len(value) if isinstance(value, list) else 0


CAUSES: list[Rule] = [_no_result, _wrong_type, _rounded, partial(_related, CONVERSIONS), _reordered]
PATTERNS: list[Rule] = [partial(_related, OFFSETS), _constant, _undefined, _some_items]
