"""A table of simple relations between a wrong number and the right one."""

from collections.abc import Callable

from course.checking.advice_text import Clue

PERCENTAGE = Clue("Returns a percentage", "Give a fraction from 0 to 1, not a percentage.")
COMPLEMENT = Clue("Gives the complement", "That is the complement. Which part is asked for?")
SIGN = Clue("The wrong sign", "The sign is wrong. Is a subtraction in the wrong order?")
RECIPROCAL = Clue("Inverts the ratio", "That is the reciprocal. Which quantity is the denominator?")
TOO_LARGE = Clue(
    "Off by a factor", "That is too large by a whole-number factor. Is a division missing?"
)
TOO_SMALL = Clue(
    "Off by a factor",
    "That is too small by a whole-number factor. Is a factor missing, or the denominator wrong?",
)
SCALE = Clue("Off by a power of ten", "The digits are right, but not the scale. Check the units.")
OFF_BY_ONE = Clue("Off by one", "That is very close. Did you count one too many, or one too few?")

# A function that turns the wrong number into the right one, and the clue for it.
Relation = tuple[Callable[[float], float], Clue]


def _times(factor: float) -> Callable[[float], float]:
    return lambda x: x * factor


# Each of these names a cause.
CONVERSIONS: list[Relation] = [
    (_times(0.01), PERCENTAGE),
    (lambda x: 1 - x, COMPLEMENT),
    (_times(-1), SIGN),
    (lambda x: 1 / x if x else 0, RECIPROCAL),
]
# Each of these has many possible causes.
OFFSETS: list[Relation] = [
    *[(_times(1 / factor), TOO_LARGE) for factor in (2, 3)],
    *[(_times(factor), TOO_SMALL) for factor in (2, 3)],
    *[(_times(factor), SCALE) for factor in (10, 100, 1000, 0.1, 0.001)],
    (lambda x: x + 1, OFF_BY_ONE),
    (lambda x: x - 1, OFF_BY_ONE),
]
