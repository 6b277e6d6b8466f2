"""Rules for a wrong value. They know the right value only by its hashes."""

import ast
import math
import re
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain

from course.checking.advice.failed_answer import ValueFailure
from course.checking.advice.numeric_relations import CONVERSIONS, OFFSETS, PERCENTAGE, SCALE
from course.checking.advice.pointer_templates import fill_in
from course.checking.advice_text import WHY_NONE, Clue, counted, form_of, ordinal, which_items
from course.checking.plain_values import (
    SET,
    Plain,
    each_number,
    is_number,
    is_set,
    is_small_count,
    plain,
    same,
)
from course.checking.salted_hashes import MAX_EXTRA_DIGITS, HashedValue

MAX_ITEMS = 50  # of a sequence that is compared item by item
# What to add when a value of the wrong type has one of these types.
TYPE_HINTS = {
    "text": "Quotes make a string, so leave them out.",
    "a set": "Curly brackets make a set, which has no order. Use round or square brackets.",
    "a `function`": "To get a function's result, call it with its arguments.",
    "`None`": WHY_NONE,
}


def known_wrong_value(failure: ValueFailure) -> Clue | None:
    return failure.variable.known_mistake(failure.value)


def answer_to_another_part(failure: ValueFailure) -> Clue | None:
    if any(other.right_value.matches(failure.value) for other in failure.others):
        hint = "That is the answer to another part of this exercise. What does this part ask for?"
        return Clue("Answers another part", hint)
    return None


def wrong_form(failure: ValueFailure) -> Clue | None:
    value, form = failure.value, failure.variable.form
    if not form or form_of(value) == form:
        return None
    is_right_inside = failure.variable.right_value.matches(_contents(value))
    opening = "Its content is right, but it" if is_right_inside else "It"
    extra = TYPE_HINTS.get(form_of(value), "")
    if isinstance(value, list) and len(value) == 2 and form == form_of(0):
        extra = "A comma makes a tuple. Use a decimal point, and no thousands separator."
    hint = f"{opening} is {form_of(value)}, and {form} is needed. {extra}"
    return Clue("The wrong form", hint.strip())


def named_quantity(failure: ValueFailure) -> Clue | None:
    if words := failure.quantities.describe(failure.value):
        return Clue(f"Gives {words}", f"That is {words}. Is that what the question asks for?")
    return None


def wrong_selection(failure: ValueFailure) -> Clue | None:
    """How many of the chosen options are wrong, and whether any is missing, but not which."""
    value, right = failure.value, failure.variable.right_value
    length = _length_of(right) if failure.variable.is_selection else None
    if length is None or not isinstance(value, list) or not all(map(is_number, value)):
        return None
    chosen = set(value[:MAX_ITEMS])
    correct = sum(any(right.matches_at((i,), item) for i in range(length)) for item in chosen)
    if correct == len(chosen) == length:
        return None
    wrong = len(chosen) - correct
    opening = f"It has {counted(wrong, 'wrong item')}" if wrong else "All of those are right"
    rest = "at least one is missing" if correct < length else "nothing is missing"
    return _with_pointer(Clue("The wrong selection", f"{opening}, and {rest}."), failure)


def related_number(failure: ValueFailure) -> Clue | None:
    value, right = failure.value, failure.variable.right_value
    if is_small_count(value):  # any two of these are related in some way
        return None
    # A computed number has more digits to compare than a typed one, so fewer match by chance.
    is_typed = same(value, _rounded(value, right.decimals + 1))
    digits = right.decimals if is_typed else right.decimals + MAX_EXTRA_DIGITS
    for undo, clue in CONVERSIONS + OFFSETS:
        if right.matches(_rounded(each_number(value, undo), digits)):
            is_scale = clue is PERCENTAGE and is_number(value) and not failure.variable.is_share
            return SCALE if is_scale else clue
    return None


def wrong_items(failure: ValueFailure) -> Clue | None:
    right, length = failure.variable.right_value, _length_of(failure.variable.right_value)
    if length is None or not isinstance(failure.value, list):
        return None
    items = failure.value[: MAX_ITEMS + 1]
    if all(isinstance(item, list) for item in items) and len([*chain(*items)]) == length:
        return Clue("The wrong form", "Give one flat sequence, with no brackets inside it.")
    if len(items) != length:
        amount = "few" if len(items) < length else "many"
        return Clue(f"Too {amount} items", f"It has too {amount} items.")
    fits = [[i for i in range(length) if right.matches_at((i,), item)] for item in items]
    if all(fits) and len(set(chain(*fits))) == length:
        return Clue("The wrong order", "The items are right, but in the wrong order.")
    wrong = [i for i in range(length) if i not in fits[i]]
    clue = which_items(wrong, length) if 0 < len(wrong) < length else Clue("", "No item is right.")
    for i in wrong:
        if words := failure.quantities.describe(items[i]):
            return clue._replace(hint=f"{clue.hint} Your {ordinal(i)} item is {words}.")
    return _with_pointer(clue, failure)


def impossible_number(failure: ValueFailure) -> Clue | None:
    value, variable = failure.value, failure.variable
    if not is_number(value):
        return None
    if not math.isfinite(value):
        return Clue("Not a number", "That comes from a division by 0, or the mean of no items.")
    if variable.is_share and not 0 <= value <= 1:
        hint = "A fraction is between 0 and 1. Is this a count, or are brackets missing?"
        return Clue("Not between 0 and 1", hint)
    if variable.is_count and 0 < value < 1:
        return Clue("Gives a fraction for a count", "The question asks for a whole number.")
    if variable.size and value < 0:
        return Clue("Negative", "That is negative. Is a subtraction in the wrong order?")
    return None


def nearly_right(failure: ValueFailure) -> Clue | None:
    right = failure.variable.right_value
    steps = range(-2, 3) if is_number(failure.value) else ()  # in the last decimal place
    nearby = [failure.value + step * 10**-right.decimals for step in steps]
    if any(right.matches(_rounded(number, right.decimals)) for number in nearby):
        hint = (
            "Close, but the last digits are wrong. If you rounded a step, let Python do the whole "
            "calculation. If you did not, check each number that you used."
        )
        return Clue("Close, but not equal", hint)
    return None


def too_high_or_low(failure: ValueFailure) -> Clue | None:
    """The direction, if the value is far from right, and the author's pointer."""
    value, band, hint = failure.value, failure.variable.size, ""
    if band and is_number(value) and not band[0] <= value <= band[1]:
        hint = "That is too low." if value < band[0] else "That is too high."
    clue = _with_pointer(Clue("", hint), failure)
    return clue if clue.hint else None


def _with_pointer(clue: Clue, failure: ValueFailure) -> Clue:
    pointer = fill_in(failure.variable.pointer, failure.value)
    return clue._replace(hint=f"{clue.hint}\n{pointer}".strip())


def _rounded(value: Plain, digits: int) -> Plain:
    return each_number(value, partial(round, ndigits=digits))


def _contents(value: Plain) -> Plain:
    """The value without the quotes, set, dict or one-item list around it."""
    if isinstance(value, str):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return plain(ast.literal_eval(value.strip()))
        with suppress(ValueError, ArithmeticError):
            digits = re.sub(r"[^-\d./]", "", value)  # without a currency or a percent sign
            return float(Fraction(digits)) / (100 if "%" in value else 1)
    if isinstance(value, dict):
        return value[SET] if is_set(value) else list(value.values())
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _length_of(right: HashedValue) -> int | None:
    return next(filter(right.has_length, range(MAX_ITEMS + 1)), None)
