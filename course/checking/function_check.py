"""The visible check of a function: small inputs, the right results, and each known mistake's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from course.checking.advice.failed_answer import Failure
from course.checking.advice.pipeline import advise_on_function
from course.checking.advice.rerun.endless_loops import find_endless_loop
from course.checking.advice_text import Clue, code
from course.checking.call_inputs import show_argument
from course.checking.cases import Case, failures
from course.checking.forbidden_calls import forbidden_call_verdict
from course.checking.mistake_results import MistakeResults
from course.checking.muted_output import muted
from course.checking.not_implemented import placeholder_verdict
from course.checking.observed_calls import Arguments, Observation, Observer
from course.checking.plain_values import show
from course.checking.time_limit import NO_LIMIT, too_slow
from course.checking.verdict import MAX_LEADING_INPUT, Status, Verdict

BY_HAND = "Work that example by hand, and then follow your code through it line by line."


@dataclass(frozen=True)
class FunctionCheck:
    function: str
    cases: list[Case]  # the ordinary cases, and then the edge cases
    mistakes: list[MistakeResults]
    edge: str  # a description of the edge cases
    returns_tuple: bool
    forbidden: Sequence[str] = ()  # modules that would do the exercise for the student
    needed: Sequence[int] = ()  # positions of the arguments that the result depends on
    parameters: Sequence[str] = ()  # as the known mistakes name them
    by_label: bool = False  # whether a result contains a dict, for which a Series is accepted
    spares: Sequence[Case] = ()  # like the hidden cases, but they earn no points
    pointer: str = ""
    hidden_count: int = 0  # of cases, to estimate how long grading takes

    @property
    def variables(self) -> list[str]:
        return [self.function]

    @property
    def inputs(self) -> list[Arguments]:
        return [case.arguments for case in self.cases]

    @property
    def observer(self) -> Observer:
        return Observer(tuple(self.forbidden), self.by_label)

    def judge(self, seen: Observation, function: object = None) -> Verdict:
        """The verdict on an observation. With the `function` itself, the advice can say more."""
        if verdict := placeholder_verdict(self.function, seen):
            return verdict
        if verdict := forbidden_call_verdict(self.function, seen.forbidden_module, self.forbidden):
            return verdict
        if failures(self.cases, seen.results):
            return self._wrong_result(seen, function)
        if seen.changed_argument:
            return Verdict(
                Status.NOT_YET,
                f"`{self.function}` gives the right results, but it changes its arguments.",
                "The caller still needs that data. Work on a copy.",
                "Changes its argument",
            )
        return Verdict(Status.RIGHT, f"`{self.function}` passes all {len(self.cases)} examples.")

    def examine(self, answers: Sequence[object], time_limit: float = NO_LIMIT) -> Verdict:
        if endless := find_endless_loop(answers[0], self.inputs):
            index, clue = endless
            return self._verdict(self.cases[index], "does not finish.", clue)
        with muted():
            seen = self.observer(answers, self.inputs)
            verdict = self.judge(seen, answers[0])
        if not verdict.passed:
            return verdict
        if slow := too_slow(self.function, seen.seconds, self.hidden_count, time_limit):
            return slow
        if not self.spares:
            return verdict
        # The hidden cases are like the spare ones, so the student should hear of a failure now.
        cases = sorted([*self.cases, *self.spares], key=lambda case: case.is_edge)
        wider = replace(self, cases=cases, spares=(), mistakes=[]).examine(answers)
        return verdict if wider.passed else wider

    def failed_cases(self, function: object) -> list[Case]:
        """The cases that `function` gets wrong, up to the first on which it does not finish."""
        endless = find_endless_loop(function, self.inputs)
        end = endless[0] if endless else len(self.cases)
        results = self.observer([function], self.inputs[:end]).results
        return [*failures(self.cases[:end], results), *self.cases[end : end + 1]]

    def _wrong_result(self, seen: Observation, function: object) -> Verdict:
        failure = Failure(
            name=self.function,
            cases=self.cases,
            results=seen.results,
            function=function,
            known_mistake=self._known_mistake(seen),
            spares=self.spares,
            parameters=self.parameters,
            needed=self.needed,
            printed=seen.printed,
            edge=self.edge,
            pointer=self.pointer,
            by_label=self.by_label,
        )
        case, result = failure.case, failure.result
        if result.error:
            outcome = f"raised {code(f'{result.error}: {result.detail}'.rstrip(': '))}"
        else:
            outcome = f"returned {code(show(result.value, as_tuple=self.returns_tuple))}"
        expected = code(show(case.expected, as_tuple=self.returns_tuple))
        return self._verdict(case, f"{outcome}; expected {expected}.", advise_on_function(failure))

    def _known_mistake(self, seen: Observation) -> Clue | None:
        found = [one for one in self.mistakes if one.matches(seen.results)]
        ordinary = [case for case in self.cases if not case.is_edge]
        results = seen.results[: len(ordinary)]
        if failures(ordinary, results):
            # A wrong formula is the same mistake however the student handles the special cases.
            found += [one for one in self.mistakes if one.matches(results)]
            found += [m for m in self.mistakes if m.matches_apart_from_guards(ordinary, results)]
        return Clue(found[0].label, found[0].hint) if found else None

    def _verdict(self, case: Case, outcome: str, clue: Clue) -> Verdict:
        call = code(f"{self.function}({', '.join(map(show_argument, case.arguments))})")
        advice = clue.hint or BY_HAND
        if len(call) > MAX_LEADING_INPUT:
            call, advice = f"`{self.function}`", f"{advice}\nThe call was {call}."
        return Verdict(Status.NOT_YET, f"{call} {outcome}", advice, clue.label)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "cases": [case.to_json() for case in self.cases],
            "spares": [case.to_json() for case in self.spares],
            "mistakes": [mistake.to_json() for mistake in self.mistakes],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "FunctionCheck":
        fields = {key: data[key] for key in data.keys() - {"library_allowed", "trends"}}  # retired
        fields["cases"] = list(map(Case.from_json, data["cases"]))
        fields["spares"] = list(map(Case.from_json, data.get("spares", ())))
        fields["mistakes"] = list(map(MistakeResults.from_json, data["mistakes"]))
        return cls(**fields)
