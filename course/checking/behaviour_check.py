"""The visible check of a function that is judged on what it does, and not only on its result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pkgutil import resolve_name
from typing import Any, Protocol

from course.checking.advice.failed_answer import Failure
from course.checking.advice.pipeline import advise_on_function
from course.checking.advice_text import Clue
from course.checking.cases import Case, Steps
from course.checking.forbidden_calls import forbidden_call_verdict
from course.checking.function_source import has_leftover_raise
from course.checking.muted_output import muted
from course.checking.not_implemented import placeholder_verdict
from course.checking.observed_calls import Arguments, Observation, Result, observe
from course.checking.plain_values import Plain, same
from course.checking.time_limit import NO_LIMIT, too_slow
from course.checking.verdict import MAX_LEADING_INPUT, Status, Verdict


@dataclass(frozen=True)
class Flaw:
    """What a probe found wrong. The declared mistake with the same label supplies the hint."""

    happened: str  # completes a sentence that starts with the function's name
    label: str = ""
    share: float = 0  # the fraction of the points that is earned, if nothing worse is found
    labels: tuple[str, ...] | None = None  # if a value is wrong: its row and column, or ()
    is_certain: bool = True  # False if the probe could not follow the method


class Probe(Protocol):
    """Calls a function and records what it does. Students get it, so it holds no solution."""

    def given(self, *case: Any) -> str:
        """What the function is called with. It completes "It was given ..."."""

    def run(self, function: Any, *case: Any) -> Plain:
        """Call the student's function, in their process, and return a record in plain values."""

    def flaw(self, record: Plain, expected: Plain, *case: Any) -> Flaw | None:
        """What is wrong with the record, if anything. No student code runs here."""


@dataclass(frozen=True)
class ProbeObserver:
    """Runs a probe on some inputs. It is sent to the sandbox, so it holds only names."""

    probe: str
    forbidden: tuple[str, ...] = ()

    def __call__(self, answers: Sequence[object], inputs: Sequence[Arguments]) -> Observation:
        (function,) = answers
        run = function if function is ... else partial(resolve_name(self.probe)().run, function)
        seen = observe([run], inputs, self.forbidden)
        return replace(seen, leftover_raise=seen.is_blank and has_leftover_raise(function))


@dataclass(frozen=True)
class ProbeCase(Case):
    """A case whose result is a record, which a probe judges."""

    probe: str = ""

    def passes(self, result: Result) -> bool:
        return self.flaw(result) is None

    def flaw(self, result: Result) -> Flaw | None:
        if result.error:
            error = " ".join(f"{result.error}: {result.detail}".replace("`", "'").split())
            return Flaw(f"raised `{error.rstrip(':')}`.")
        try:
            return resolve_name(self.probe)().flaw(result.value, self.expected, *self.arguments)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            # The record comes from the student's process, so it may have any shape.
            return Flaw("gave a result in a form that the check cannot read.")


@dataclass(frozen=True)
class MistakeRecords:
    """A known mistake. If the probe has no label for it, its visible records identify it."""

    label: str
    hint: str
    records: list[Plain]  # a [value, error] pair for each visible case, or none


@dataclass(frozen=True)
class BehaviourCheck:
    function: str
    probe: str  # the dotted path of a Probe class
    inputs: list[Arguments]
    expected: list[Plain]  # one for each input
    mistakes: list[MistakeRecords]
    steps: Sequence[Steps] = ()  # one for each input
    spares: Sequence[Sequence[Plain]] = ()  # [input, expected] pairs, which a fix must pass too
    forbidden: Sequence[str] = ()  # modules that would do the exercise for the student

    @property
    def variables(self) -> list[str]:
        return [self.function]

    @property
    def observer(self) -> ProbeObserver:
        return ProbeObserver(self.probe, tuple(self.forbidden))

    @property
    def cases(self) -> list[ProbeCase]:
        cases = self.cases_from(zip(self.inputs, self.expected, strict=True))
        return [replace(case, steps=s) for case, s in zip(cases, self.steps, strict=False)] or cases

    def cases_from(self, pairs: Iterable[Sequence[Plain]]) -> list[ProbeCase]:
        """A case for each (input, expected) pair."""
        return [ProbeCase(tuple(given), right, False, probe=self.probe) for given, right in pairs]

    def examine(self, answers: Sequence[object], time_limit: float = NO_LIMIT) -> Verdict:
        with muted():
            seen = self.observer(answers, self.inputs)
            verdict = self.judge(seen, answers[0])
        # The grader allows each hidden case the whole limit.
        slow = too_slow(self.function, seen.seconds, 1, time_limit)
        return slow if slow and verdict.passed else verdict

    def judge(self, seen: Observation, function: object = None) -> Verdict:
        """The verdict on an observation. With the `function` itself, the advice can say more."""
        if verdict := placeholder_verdict(self.function, seen):
            return verdict
        if verdict := forbidden_call_verdict(self.function, seen.forbidden_module, self.forbidden):
            return verdict
        cases, probe = self.cases, resolve_name(self.probe)()
        if not (worst := worst_flaw(cases, seen.results)):
            return Verdict(Status.RIGHT, f"`{self.function}` passes the check.")
        flaw, index = worst
        label = flaw.label or self._known_label(seen)
        order = sorted(range(len(cases)), key=lambda i: i != index)  # the worst case first
        failure = Failure(
            name=self.function,
            cases=[cases[i] for i in order],
            results=[seen.results[i] for i in order],
            function=function,
            known_mistake=Clue(label, self.hint_for(label)) if label else None,
            spares=self.cases_from(self.spares),
            call=probe.run,
            is_probed=True,
            has_wrong_value=flaw.labels is not None,
        )
        clue, given = advise_on_function(failure), probe.given(*cases[index].arguments)
        happened, advice = f"`{self.function}` {flaw.happened}", clue.hint
        if len(given) > MAX_LEADING_INPUT:
            advice = f"{advice}\nIt was given {given}.".strip()
        else:
            happened = f"Given {given}, {happened}"
        return Verdict(Status.NOT_YET, happened, advice, clue.label)

    def hint_for(self, label: str) -> str:
        return next((mistake.hint for mistake in self.mistakes if mistake.label == label), "")

    def _known_label(self, seen: Observation) -> str:
        """The label of the known mistake that has the same records, up to any exception."""
        records = records_of(seen)
        ran = len(list(takewhile(lambda result: not result.error, seen.results)))
        is_wrong_by_then = worst_flaw(self.cases[:ran], seen.results[:ran])
        for compared in [records, records[:ran]] if is_wrong_by_then else [records]:
            for mistake in self.mistakes:
                if same(mistake.records[: len(compared)], compared):
                    return mistake.label
        return ""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"mistakes": list(map(vars, self.mistakes))}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "BehaviourCheck":
        inputs = list(map(tuple, data["inputs"]))
        mistakes = [MistakeRecords(**mistake) for mistake in data["mistakes"]]
        fields: dict[str, Any] = data | {"inputs": inputs, "mistakes": mistakes}
        return cls(**fields)


def records_of(seen: Observation) -> list[Plain]:
    return [[result.value, result.error] for result in seen.results]


def worst_flaw(cases: Sequence[ProbeCase], results: Sequence[Result]) -> tuple[Flaw, int] | None:
    """The flaw that costs the most points, with the index of its case. A certain one is first."""
    flaws = [case.flaw(result) for case, result in zip(cases, results, strict=True)]
    found = [(flaw, index) for index, flaw in enumerate(flaws) if flaw]
    return min(found, key=lambda pair: (pair[0].share, not pair[0].is_certain), default=None)
