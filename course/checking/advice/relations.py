"""Simple ways in which a wrong number can be related to the right one."""

from collections.abc import Callable
from functools import partial
from operator import add, mul

from course.checking.advice.words import Clue

PERCENTAGE = Clue("A percentage for a share", "Give a share from 0 to 1, not a percentage.")
TOO_BIG = Clue(
    "Off by a factor",
    "That is too big by a whole factor. Is a division missing, or a factor left in?",
)
TOO_SMALL = Clue(
    "Off by a factor",
    "That is too small by a whole factor. Is a factor missing, or the divisor too big?",
)
WRONG_SCALE = Clue("A power of ten", "The digits are right, but not the scale. Check the units.")
OFF_BY_ONE = Clue("Off by one", "That is very near. Is one thing too many counted, or one too few?")

# What would turn the wrong number into the right one, and what to say of it.
Relation = tuple[Callable[[float], float], Clue]


def _factors(*factors: int) -> list[Relation]:
    too_big: list[Relation] = [(partial(mul, 1 / factor), TOO_BIG) for factor in factors]
    return too_big + [(partial(mul, factor), TOO_SMALL) for factor in factors]


LARGE_FACTORS = _factors(*range(4, 10))
RELATIONS: list[Relation] = [
    (partial(mul, 0.01), PERCENTAGE),
    (
        lambda x: 1 - x,
        Clue("The complement", "That is the other part of the whole. Which part is asked for?"),
    ),
    (
        lambda x: -x,
        Clue("The wrong sign", "The sign is wrong. Is a subtraction the wrong way round?"),
    ),
    (
        lambda x: 1 / x if x else 0,
        Clue("Upside down", "That is upside down. Which quantity goes under the line?"),
    ),
    *_factors(2, 3),
    *[(partial(mul, factor), WRONG_SCALE) for factor in (10, 100, 1000, 0.1, 0.001)],
    *[(partial(add, step), OFF_BY_ONE) for step in (1, -1)],
]
