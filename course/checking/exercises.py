"""The kinds of exercise that grader_tests/ declares, and how each is graded."""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from course.checking.advice_text import form_of
from course.checking.call_inputs import copy_of, encode
from course.checking.cases import Case, failures
from course.checking.declaration import Answer, Ask, Code, Declaration, Mark, Mistake
from course.checking.function_check import FunctionCheck
from course.checking.hashed_variable import NARROW, WIDE, Caution, Variable, band_around
from course.checking.mistake_results import MistakeResults
from course.checking.named_quantities import Quantities
from course.checking.observed_calls import Arguments, Observation, Result, observe
from course.checking.plain_values import each_number, is_small_count, parts, plain, same
from course.checking.salted_hashes import HashedValue
from course.checking.value_check import ValueCheck
from course.checking.verdict import Status, Verdict
from course.errors import CourseError

EDGE_SHARE = 0.5


@dataclass(frozen=True)
class Edge:
    """The special inputs that an exercise mentions. Failing only these costs half the points."""

    description: str  # completes "The other examples test ..."
    applies: Callable[..., Any]


@dataclass(kw_only=True)
class Function(Code):
    """A function that is judged on its results."""

    reference: Answer
    edge: Edge | None = None
    library_allowed: bool = False  # if True, nothing is forbidden
    pointer: str = ""  # a sentence that tests a wrong result

    @cached_property
    def check(self) -> FunctionCheck:
        cases = self._worked_cases(self.visible)
        inputs = [case.arguments for case in cases]
        try:
            encode(inputs)
        except TypeError as error:
            raise CourseError(f"{self.name}: among its visible inputs, {error}.") from error
        check = FunctionCheck(
            function=self.name.replace("-", "_"),
            cases=cases,
            mistakes=[],
            edge=self.edge.description if self.edge else "",
            returns_tuple=isinstance(self.reference(*map(copy_of, inputs[0])), tuple),
            forbidden=() if self.library_allowed else tuple(self.forbidden or ()),
            by_label=any(isinstance(p, dict) for case in cases for _, p in parts(case.expected)),
            parameters=[*inspect.signature(self.mistakes[0].answer).parameters]
            if self.mistakes
            else (),
            needed=[i for i in range(len(inputs[0])) if self._depends_on(i, cases)],
            spares=self._worked_cases(self._spare_inputs()),
            pointer=self.pointer,
            hidden_count=len(self.hidden_inputs),
        )
        results = [check.observer([mistake.answer], inputs).results for mistake in self.mistakes]
        mistakes = [
            MistakeResults(mistake.label, mistake.hint, [replace(r, raised=None) for r in own])
            for mistake, own in zip(self.mistakes, results, strict=True)
        ]
        return replace(check, mistakes=mistakes)

    def _depends_on(self, position: int, cases: list[Case]) -> bool:
        """Whether the first case's result changes with its argument at `position`."""
        first, *others = cases
        mixed = [
            (*first.arguments[:position], argument, *first.arguments[position + 1 :])
            for other in others[:3]
            for argument in other.arguments[position : position + 1]
        ]
        own = first.arguments[position]
        if isinstance(own, list | np.ndarray):
            mixed.append((*first.arguments[:position], own[::-1], *first.arguments[position + 1 :]))
        results = (observe([self.reference], [args], by_label=True).results[0] for args in mixed)
        return any(not got.error and not same(first.expected, got.value) for got in results)

    @cached_property
    def hidden_cases(self) -> list[Case]:
        return self._cases(self.hidden_inputs)

    def _worked_cases(self, inputs: Iterable[Arguments]) -> list[Case]:
        """The cases with their worked steps, and with the edge cases last."""
        cases = sorted(self._cases(inputs), key=lambda case: case.is_edge)
        return [replace(case, steps=self._steps_for(case.arguments)) for case in cases]

    def _cases(self, inputs: Iterable[Arguments]) -> list[Case]:
        return [
            Case(
                args,
                self._comparable(self.reference(*map(copy_of, args))),
                bool(self.edge and self.edge.applies(*args)),
            )
            for args in inputs
        ]

    def mark(self, seen: Observation, ask: Ask) -> Mark:
        """Grade an answer. The verdict never quotes a hidden input or its result."""
        verdict = self.check.judge(seen)
        failed = failures(self.check.cases, seen.results)
        if seen.forbidden_module in self.check.forbidden or not all(
            case.is_edge for case in failed
        ):
            return Mark(0, verdict)
        unseen = ask(self.hidden_inputs)
        failed += failures(self.hidden_cases, unseen.results)
        if unseen.forbidden_module in self.check.forbidden or not all(
            case.is_edge for case in failed
        ):
            if not verdict.passed:
                return Mark(0, verdict)
            advice = (
                "Try it on the most unusual inputs that the exercise allows, and on large ones."
            )
            happened = f"`{self.check.function}` fails on inputs beyond the visible examples."
            return Mark(0, Verdict(Status.NOT_YET, happened, advice, "Fits only the examples"))
        if not verdict.passed:
            return Mark(EDGE_SHARE, verdict)
        if failed or unseen.changed_argument:
            happened = f"`{self.check.function}` passes the ordinary cases."
            edge_cases = f"The other cases test {self.check.edge}."
            advice = edge_cases if failed else "Leave its arguments unchanged."
            return Mark(
                EDGE_SHARE, Verdict(Status.NOT_YET, happened, advice, "Misses the edge case")
            )
        return Mark(1, Verdict(Status.RIGHT, f"`{self.check.function}` passes every case."))


@dataclass
class Variables(Declaration):
    """An exercise whose answer is some variables."""

    @cached_property
    @abstractmethod
    def check(self) -> ValueCheck: ...

    def mistake(self, variable: str, value: object, label: str, hint: str) -> None:
        self.mistakes.append(Mistake(label, hint, value, variable))

    def earns_full_points(self, mistake: Mistake) -> bool:
        given = Result(plain(mistake.answer, by_label=True))
        named = [part for part in self.check.parts if part.name == mistake.variable]
        return all(self.check.judge_one(part, given, {}).passed for part in named)

    def _hashed_mistakes(
        self, variable: str, salt: str, decimals: int
    ) -> list[tuple[Sequence[str], str, str]]:
        return [
            (HashedValue.of(self._comparable(m.answer), salt, decimals).digests, m.label, m.hint)
            for m in self.mistakes
            if m.variable == variable
        ]


@dataclass(kw_only=True)
class Values(Variables):
    """An exercise whose answer is some variables, each worth the same points."""

    answers: Mapping[str, Any]
    decimals: int = 3
    pointers: Mapping[str, str] = field(default_factory=dict)  # by variable
    quantities: Mapping[str, Any] = field(default_factory=dict)  # the question's numbers, by name
    selections: bool = False  # whether each answer lists numbered options

    @cached_property
    def check(self) -> ValueCheck:
        parts = [self._variable(name) for name in self.answers]
        return ValueCheck(parts, Quantities.of(self.quantities, self.name))

    def _variable(self, name: str) -> Variable:
        salt, right = f"{self.name}/{name}", self._comparable(self.answers[name])
        mistakes = self._hashed_mistakes(name, salt, self.decimals)
        for digits in range(2, self.decimals):
            coarse = HashedValue.of(
                each_number(right, partial(round, ndigits=digits)), salt, self.decimals
            )
            hint = f"Close. Give {self.decimals} decimal places, or let Python do the calculation."
            mistakes.append((coarse.digests, "Rounds the result", hint))
        digests = HashedValue.of(right, salt, self.decimals).digests
        return Variable(
            name,
            salt,
            digests,
            [],
            mistakes,
            self.decimals,
            form_of(right),
            is_share=isinstance(right, float) and 0 < right < 1,
            is_count=type(right) is int and not is_small_count(right),
            is_selection=self.selections,
            size=band_around(right, WIDE if self.points else NARROW),
            pointer=self.pointers.get(name, ""),
        )

    def mark(self, seen: Observation, ask: object) -> Mark:
        verdicts = self.check.judge_each(seen, {})
        return Mark(sum(v.passed for v in verdicts) / len(verdicts), self.check.summary(verdicts))


@dataclass(kw_only=True)
class Decision(Variables):
    """A choice with many valid answers, which `trial` scores on data that students never see.

    `allowed` gives each variable its (lowest, highest) or its lower-case words. `trial` takes the
    values in that order. `cautions` make the visible check warn, and leave the score to `trial`.
    """

    allowed: Mapping[str, Sequence[Any]]
    trial: Callable[..., Mark]
    cautions: Mapping[str, Sequence[Caution]] = field(default_factory=dict)

    @cached_property
    def check(self) -> ValueCheck:
        return ValueCheck([self._variable(name) for name in self.allowed])

    def _variable(self, name: str) -> Variable:
        decimals, cautions = 6, self.cautions.get(name, ())
        mistakes = self._hashed_mistakes(name, name, decimals)
        return Variable(
            name, name, [], [*self.allowed[name]], mistakes, decimals, cautions=cautions
        )

    def mark(self, seen: Observation, ask: object) -> Mark:
        without_cautions = ValueCheck([replace(part, cautions=()) for part in self.check.parts])
        verdict = without_cautions.judge(seen)
        if not verdict.passed:
            return Mark(0, verdict)
        values = [result.value for result in seen.results]
        return self.trial(*[v.strip().casefold() if isinstance(v, str) else v for v in values])


@dataclass
class Written:
    """A written answer. It is graded manually, so it has hints but no check."""

    name: str
    _: KW_ONLY
    hints: Sequence[str] = ()
