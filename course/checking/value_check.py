"""The visible check of variables. It stores salted hashes, so that students cannot read answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from IPython.core.getipython import get_ipython

from course.checking.advice.failed_answer import ValueFailure
from course.checking.advice.pipeline import advise_on_value
from course.checking.advice_text import Clue, code, form_of, listing
from course.checking.hashed_variable import Caution, Variable
from course.checking.muted_output import muted
from course.checking.named_quantities import Quantities
from course.checking.observed_calls import Observation, Observer, Result
from course.checking.plain_values import Plain, is_number, show
from course.checking.time_limit import NO_LIMIT
from course.checking.verdict import Status, Verdict

NO_CLUE = "Check which numbers go into it."


@dataclass(frozen=True)
class ValueCheck:
    parts: list[Variable]
    quantities: Quantities = field(default_factory=Quantities)

    @property
    def variables(self) -> list[str]:
        return [part.name for part in self.parts]

    @property
    def inputs(self) -> None:
        return None

    @property
    def observer(self) -> Observer:
        return Observer(by_label=any(part.form == form_of({}) for part in self.parts))

    def examine(self, answers: Sequence[object], time_limit: float = NO_LIMIT) -> Verdict:
        notebook = shell.user_ns if (shell := get_ipython()) else {}
        with muted():
            return self.summary(self.judge_each(self.observer(answers, None), notebook))

    def judge(self, seen: Observation) -> Verdict:
        return self.summary(self.judge_each(seen, {}))

    def judge_each(self, seen: Observation, notebook: dict[str, Any]) -> list[Verdict]:
        pairs = zip(self.parts, seen.results, strict=True)
        return [self.judge_one(part, result, notebook) for part, result in pairs]

    def judge_one(self, part: Variable, result: Result, notebook: dict[str, Any]) -> Verdict:
        if result.error == "NotImplementedError":
            return Verdict(Status.NOT_ATTEMPTED, f"`{part.name}` is still `...`.")
        value = result.value
        happened = f"`{part.name}` is {code(show(value, as_tuple=not part.is_selection))}."
        if part.right_value.matches(value):
            return Verdict(Status.RIGHT, happened)
        if part.allowed:
            clue = part.known_mistake(value) or _objection_to_choice(part, value)
        else:
            others = [other for other in self.parts if other is not part]
            clue = advise_on_value(ValueFailure(part, value, others, self.quantities, notebook))
        if clue is None:
            return Verdict(Status.READY, happened)
        return Verdict(Status.NOT_YET, happened, clue.hint or NO_CLUE, clue.label)

    def summary(self, verdicts: list[Verdict]) -> Verdict:
        """One verdict for all the variables, with the advice for the first that is wrong."""
        if all(verdict.status is Status.NOT_ATTEMPTED for verdict in verdicts):
            return Verdict(
                Status.NOT_ATTEMPTED,
                "Replace each `...` with your answer, and then run that cell and this check.",
            )
        if failed := [verdict for verdict in verdicts if not verdict.passed]:
            first = min(failed, key=lambda verdict: verdict.status is Status.NOT_ATTEMPTED)
            named = list(zip(map(code, self.variables), verdicts, strict=True))
            right = [name for name, one in named if one.status is Status.RIGHT]
            wrong = [
                name for name, one in named if one.status is Status.NOT_YET and one is not first
            ]
            happened = first.happened
            if right:
                happened = f"{listing(right)} {'are' if right[1:] else 'is'} right. {happened}"
            if wrong:
                happened += f" Check {listing(wrong)} too."
            return Verdict(Status.NOT_YET, happened, first.advice, first.mistake)
        happened = " ".join(verdict.happened for verdict in verdicts)
        if any(verdict.status is Status.READY for verdict in verdicts):
            return Verdict(Status.READY, happened, "It is graded on data that you have not seen.")
        return Verdict(Status.RIGHT, happened)

    def to_json(self) -> dict[str, Any]:
        return {"parts": [vars(part) for part in self.parts], "quantities": vars(self.quantities)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "ValueCheck":
        return cls(
            [
                Variable(**part | {"cautions": [Caution(*c) for c in part.get("cautions", ())]})
                for part in data["parts"]
            ],
            Quantities(**data.get("quantities", {})),
        )


def _objection_to_choice(part: Variable, value: Plain) -> Clue | None:
    """Why a decision's value is not allowed or is a poor choice, or None if it is acceptable."""
    if isinstance(part.allowed[0], str):
        if isinstance(value, str) and value.strip().casefold() in part.allowed:
            return None
        words = ", ".join(code(repr(word)) for word in part.allowed)
        return Clue("Not one of the choices", f"Choose one of {words}.")
    low, high = part.allowed
    wanted = f"Give one number from {low} to {high}."
    if isinstance(value, bool) or not is_number(value):
        form = "a boolean" if isinstance(value, bool) else form_of(value)
        return Clue("The wrong form", f"That is {form}. {wanted}")
    if not low <= value <= high:
        if value > high == 1:
            wanted += " Is yours an index, a percentage, or the best value of the metric?"
        return Clue("Out of range", wanted)
    cautions = [caution for caution in part.cautions if caution.low <= value <= caution.high]
    return Clue(cautions[0].label, cautions[0].hint) if cautions else None
