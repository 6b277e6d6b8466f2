"""A piece of advice, and helpers that put values and lists into words."""

import difflib
from collections.abc import Iterable
from typing import NamedTuple

from course.checking.plain_values import Plain, is_number, is_opaque, is_set, shortened, show

MAX_VALUE_LENGTH = 90
# Explanations that more than one rule gives.
WHY_NONE = (
    "`None` comes from a function with no `return`, or from a method that works in place, "
    "such as `.sort()` or `.append(...)`."
)
CARET = "In Python, the operator for a power is `**`, not `^`."
BITWISE_PRECEDENCE = (
    "Python evaluates `&` and `|` before comparisons, so put each comparison in brackets."
)


class Clue(NamedTuple):
    label: str  # a few words that name the mistake, for the class report
    hint: str  # for the student; it never gives the answer


def code(text: str) -> str:
    """`text` in backticks, which a verdict shows as code."""
    return "`" + text.replace("`", "'") + "`"


def brief(value: Plain) -> str:
    """A value as code, shortened to fit in a sentence."""
    return code(shortened(show(value), MAX_VALUE_LENGTH))


def closest_match(name: str, known: Iterable[str], cutoff: float = 0.7) -> str:
    """The known word that `name` may be a misspelling of, or "" if there is none."""
    return "".join(difflib.get_close_matches(name, list(known), n=1, cutoff=cutoff))


def listing(words: Iterable[str]) -> str:
    """The words joined as "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def ordinal(position: int) -> str:
    """The word for a position that counts from 0: "first" for 0."""
    words = ["first", "second", "third", "fourth", "fifth", "sixth"]
    return words[position] if position < len(words) else f"number {position + 1}"


def form_of(value: Plain) -> str:
    """The type of a plain value, in words. checks.json stores these words, so they are fixed."""
    if is_number(value):
        return "one number"
    if is_opaque(value):
        return f"a {code(value[1:-1])}"
    if isinstance(value, str):
        return "text"
    if isinstance(value, list):
        return "a list or a tuple"
    if isinstance(value, dict):
        return "a set" if is_set(value) else "a dict"
    return "`None`"


def which_items(wrong: list[int], length: int) -> Clue:
    """A clue that says which positions of a sequence are wrong."""
    verb = "item is" if len(wrong) == 1 else "items are"
    rest = "The other is" if length - len(wrong) == 1 else "The others are"
    hint = f"The {listing(map(ordinal, wrong))} {verb} wrong. {rest} right."
    return Clue("Some items are wrong", hint)
