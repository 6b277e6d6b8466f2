"""What the advisers are told about a function or a value that failed its check."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from course.checking.advice_text import Clue
from course.checking.cases import Case
from course.checking.function_source import Source
from course.checking.hashed_variable import Variable
from course.checking.named_quantities import Quantities
from course.checking.observed_calls import Result
from course.checking.plain_values import Plain


@dataclass(frozen=True, kw_only=True)
class Failure:
    name: str
    cases: Sequence[Case]  # the ordinary cases, and then the edge cases
    results: Sequence[Result]
    function: Any = None  # None in the grader, which judges the results in another process
    known_mistake: Clue | None = None
    spares: Sequence[Case] = ()
    parameters: Sequence[str] = ()  # as the exercise names them
    needed: Sequence[int] = ()  # positions of the arguments that the result depends on
    printed: bool = False
    edge: str = ""  # a description of the edge cases
    pointer: str = ""
    by_label: bool = False  # as for `plain`
    call: Callable[..., Any] = operator.call  # takes the function, and then a case's arguments
    is_probed: bool = False  # whether the results are a probe's records, not return values
    has_wrong_value: bool = True  # False if a probe found a flaw only in the method

    @cached_property
    def source(self) -> Source | None:
        return Source.of(self.function)

    @cached_property
    def passed(self) -> list[bool]:
        return [case.passes(got) for case, got in zip(self.cases, self.results, strict=True)]

    @property
    def case(self) -> Case:
        """The first case that fails, which is the one that the student is shown."""
        return self.cases[self.passed.index(False)]

    @property
    def result(self) -> Result:
        return self.results[self.passed.index(False)]

    @cached_property
    def pairs(self) -> list[tuple[Plain, Plain]]:
        """(expected, returned) for each call that returned. Edge cases count once the rest pass."""
        return [
            (case.expected, result.value)
            for case, result in zip(self.cases, self.results, strict=True)
            if not result.error and (self.case.is_edge or not case.is_edge)
        ]


@dataclass(frozen=True)
class ValueFailure:
    variable: Variable
    value: Plain
    others: Sequence[Variable]  # of the same exercise
    quantities: Quantities
    notebook: dict[str, Any]  # the student's variables; empty in the grader
