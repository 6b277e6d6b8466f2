"""The results of a known mistake on the visible cases, which identify it without its code."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from course.checking.cases import Case
from course.checking.observed_calls import Result
from course.checking.plain_values import numbers_in, same

MIN_AGREEMENTS = 2  # one result may be equal by chance


@dataclass(frozen=True)
class MistakeResults:
    label: str
    hint: str
    results: list[Result]

    def matches(self, results: Sequence[Result]) -> bool:
        """Whether `results`, which may leave out the edge cases, all equal this mistake's."""
        pairs = list(zip(self.results, results, strict=False))
        # Many different mistakes raise the same type of exception on every input.
        if all(own.error for own, _ in pairs) and self.results[0].detail not in results[0].detail:
            return False
        return all(own.error == got.error and same(own.value, got.value) for own, got in pairs)

    def matches_apart_from_guards(self, cases: Sequence[Case], results: Sequence[Result]) -> bool:
        """Whether `results` equal this mistake's wherever neither comes from a special case."""
        compared = [
            (case, own, got)
            for case, own, got in zip(cases, self.results, results, strict=False)
            if not _may_come_from_a_guard(own) and not _may_come_from_a_guard(got)
        ]
        return (
            len(compared) >= MIN_AGREEMENTS
            and all(same(own.value, got.value) for _, own, got in compared)
            and not all(case.passes(got) for case, _, got in compared)
        )

    def to_json(self) -> dict[str, Any]:
        # Only the first message is compared, and their wording changes between Pythons.
        results = [[one.value, one.error, ""] for one in self.results]
        results[0][2] = self.results[0].detail
        return vars(self) | {"results": results}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "MistakeResults":
        return cls(data["label"], data["hint"], [Result(*result) for result in data["results"]])


def _may_come_from_a_guard(result: Result) -> bool:
    """Whether it is an exception, `None`, text, or only numbers such as 0, 1 and `nan`."""
    return all(x in (-1, 0, 1) or not math.isfinite(x) for x in numbers_in(result.value))
