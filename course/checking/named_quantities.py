"""Recognise a wrong number as one of an exercise's named quantities, or as a ratio of two."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from course.checking.plain_values import Plain, is_number, is_small_count, same
from course.checking.salted_hashes import digest_of

TYPED, COMPUTED = 3, 5  # decimal places. With more of them, fewer numbers match by chance


@dataclass(frozen=True)
class Quantities:
    salt: str = ""
    names: Sequence[str] = ()
    # From a number's digest to its index in `names`, or to those of its numerator and denominator.
    readings: Mapping[str, Sequence[int]] = field(default_factory=dict)

    @classmethod
    def of(cls, quantities: Mapping[str, float], salt: str) -> "Quantities":
        """Hash each quantity and each ratio, except the numbers that can be made in two ways."""
        sizes = [float(size) for size in quantities.values()]
        made: dict[tuple[int, ...], float] = {(i,): size for i, size in enumerate(sizes)}
        for part, whole in permutations(range(len(sizes)), 2):
            if 1 <= sizes[part] < sizes[whole]:
                made[part, whole] = sizes[part] / sizes[whole]
        ways = defaultdict(list)
        for way, number in made.items():
            for digits in (TYPED, COMPUTED):
                ways[digest_of(number, digits, salt)].append(way)
        readings = {digest: found[0] for digest, found in sorted(ways.items()) if len(found) == 1}
        return cls(salt, list(quantities), readings)

    def describe(self, number: Plain) -> str:
        """What the number is, in words, or "" if it is not recognised."""
        if not is_number(number) or is_small_count(number):
            return ""
        digits = TYPED if same(number, round(number, TYPED)) else COMPUTED
        way = self.readings.get(digest_of(number, digits, self.salt), ())
        return ", divided by ".join(self.names[index] for index in way)
