"""What the visible check stores about one variable of a `Values` or `Decision` exercise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from course.checking.advice_text import Clue
from course.checking.plain_values import Plain, is_number, is_small_count
from course.checking.salted_hashes import HashedValue

WIDE, NARROW = 2, 24  # bands for each factor of 10: one spans a factor of about 3, or of 1.1


class Caution(NamedTuple):
    """An interval of a decision's range that the student's own data shows to be a poor choice.

    Students can read its ends, so take them from the data that they have, and far from the best.
    """

    low: float
    high: float
    label: str
    hint: str


@dataclass(frozen=True)
class Variable:
    """Either it has one right value, stored as hashes, or any value that is `allowed` passes."""

    name: str
    salt: str
    right: Sequence[str]  # digests
    allowed: list[Any]  # the lowest and the highest number, or the words to choose from
    mistakes: list[tuple[Sequence[str], str, str]]  # digests, label, hint
    decimals: int
    form: str = ""  # of the right value, from `form_of`
    is_share: bool = False  # whether the right value is a fraction between 0 and 1
    is_count: bool = False
    is_selection: bool = False  # whether it lists numbered options, so that positions mean nothing
    cautions: Sequence[Caution] = ()
    size: Sequence[float] = ()  # from `band_around`
    pointer: str = ""

    @property
    def right_value(self) -> HashedValue:
        return HashedValue(self.salt, self.decimals, self.right)

    def known_mistake(self, value: Plain) -> Clue | None:
        for digests, label, hint in self.mistakes:
            if HashedValue(self.salt, self.decimals, digests).matches(value):
                return Clue(label, hint)
        return None


def band_around(right: Plain, bands: int = WIDE) -> tuple[float, ...]:
    """The ends of the band that contains a number, on a fixed logarithmic grid.

    Below 1, the grid is one of odds. A student who guesses "higher or lower" finds only the band.
    """
    if not is_number(right) or not 0 < right < math.inf or is_small_count(right):
        return ()
    middle = round(bands * math.log10(right / (1 - right) if right < 1 else right))
    ends = [10 ** ((middle + side) / bands) for side in (-0.5, 0.5)]
    return tuple(float(f"{end / (1 + end) if right < 1 else end:.6g}") for end in ends)
