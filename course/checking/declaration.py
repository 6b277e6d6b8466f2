"""The base classes for the exercises that grader_tests/ declares."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from course.checking.call_inputs import copy_of
from course.checking.cases import Steps, spare_inputs
from course.checking.checks_file import Check
from course.checking.observed_calls import Arguments, Observation
from course.checking.plain_values import Plain, is_opaque, parts, plain
from course.checking.verdict import Verdict
from course.errors import CourseError

Answer = Callable[..., Any]
Ask = Callable[[list[Arguments]], Observation]


@dataclass(frozen=True)
class Mark:
    share: float  # the fraction of the points that is earned
    verdict: Verdict
    is_certain: bool = True  # if not, the grader holds the exercise for the instructor

    def out_of(self, points: float) -> float:
        return round(float(self.share * points), 2)


@dataclass(frozen=True)
class Mistake:
    label: str  # a few words, for the class report
    hint: str  # for the student; it never gives the answer
    answer: Any  # a wrong function, or a wrong value of `variable`
    variable: str = ""


@dataclass
class Declaration(ABC):
    """An exercise that has a check. With 0 points, it is an ungraded task."""

    name: str
    _: KW_ONLY
    points: int
    hints: Sequence[str] = ()  # a first step, a plan, and an outline with blanks
    explanation: str = ""  # why the model answer works; for the self-study edition only
    mistakes: list[Mistake] = field(default_factory=list)

    @cached_property
    @abstractmethod
    def check(self) -> Check:
        """The visible check, which students get."""

    @abstractmethod
    def mark(self, seen: Observation, ask: Ask) -> Mark:
        """Grade an answer. `seen` is from the visible inputs, and `ask` observes hidden ones."""

    def earns_full_points(self, mistake: Mistake) -> bool:
        """Whether the tests fail to distinguish this known mistake from a right answer."""
        ask = partial(self.check.observer, [mistake.answer])
        return self.mark(ask(self.check.inputs), ask).share == 1

    def _comparable(self, value: object) -> Plain:
        """Convert an expected result to plain data. Raises CourseError if that is impossible."""
        result = plain(value, by_label=True)
        for _, part in parts(result):
            if is_opaque(part):
                raise CourseError(
                    f"{self.name}: a result of type {part[1:-1]} cannot be compared. Use numbers, "
                    "text, lists, tuples, sets, dicts, arrays, Series or DataFrames."
                )
        return result


@dataclass(kw_only=True)
class Code(Declaration):
    """An exercise whose answer is a function, with the exercise's name in snake case."""

    visible: Sequence[Arguments]  # smallest first
    hidden: Callable[[np.random.Generator], Iterable[Arguments]]
    forbidden: Sequence[str] | None = None  # modules; by default, from the lesson's FORBIDDEN
    alternatives: list[Answer] = field(default_factory=list)
    steps: Callable[..., Mapping[str, Any]] | None = None  # set by `working`

    @cached_property
    def hidden_inputs(self) -> list[Arguments]:
        return list(self.hidden(np.random.default_rng(zlib.crc32(self.name.encode()))))

    def working(self, steps: Callable[..., Mapping[str, Any]]) -> None:
        """Register a function that returns the worked steps of a case, by description."""
        self.steps = steps

    def mistake(self, label: str, hint: str) -> Callable[[Answer], None]:
        """A decorator that registers a wrong answer that students often write."""
        return lambda answer: self.mistakes.append(Mistake(label, hint, answer))

    def also_right(self, answer: Answer) -> None:
        """Register a right answer in another style, which must earn full points too."""
        self.alternatives.append(answer)

    def _spare_inputs(self) -> list[Arguments]:
        drawn = self.hidden(np.random.default_rng(0))  # not the seed of the hidden cases
        return spare_inputs(drawn, self.hidden_inputs)

    def _steps_for(self, arguments: Arguments) -> Steps:
        """The worked steps of one case. An edge case in which they divide by 0 has none."""
        try:
            return plain(self.steps(*map(copy_of, arguments))) if self.steps else {}
        except ZeroDivisionError:
            return {}


def indistinguishable(declaration: Declaration) -> list[str]:
    """The labels of the known mistakes that would earn full points."""
    return [m.label for m in declaration.mistakes if declaration.earns_full_points(m)]
