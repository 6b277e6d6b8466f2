"""A test case: the arguments of one call, with the expected result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from course.checking.call_inputs import decode, encode
from course.checking.observed_calls import Arguments, Result
from course.checking.plain_values import Plain, plain, same

MAX_SPARES = 40
MAX_SPARE_LENGTH = 1000  # characters in checks.json

Steps = Mapping[str, Plain]  # from the description of each worked step to its value


@dataclass(frozen=True)
class Case:
    arguments: Arguments
    expected: Plain
    is_edge: bool
    steps: Steps = field(default_factory=dict)

    def passes(self, result: Result) -> bool:
        return not result.error and same(self.expected, result.value)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"arguments": list(map(encode, self.arguments))}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Case":
        fields: dict[str, Any] = data | {"arguments": tuple(map(decode, data["arguments"]))}
        return cls(**fields)


def failures(cases: Sequence[Case], results: Sequence[Result]) -> list[Case]:
    return [case for case, result in zip(cases, results, strict=True) if not case.passes(result)]


def spare_inputs(drawn: Iterable[Arguments], hidden: Iterable[Arguments]) -> list[Arguments]:
    """The inputs in `drawn` that are small enough for checks.json, and are not in `hidden`."""
    secret = {repr(plain(given)) for given in filter(_is_small, hidden)}
    fresh = [given for given in filter(_is_small, drawn) if repr(plain(given)) not in secret]
    return fresh[:MAX_SPARES]


def _is_small(arguments: Arguments) -> bool:
    try:
        return len(repr(encode(arguments))) <= MAX_SPARE_LENGTH
    except TypeError:
        return False
