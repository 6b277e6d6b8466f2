"""The declaration of an exercise that is graded on what the function does."""

from dataclasses import dataclass
from functools import cached_property

from course.checking.behaviour_check import (
    BehaviourCheck,
    MistakeRecords,
    ProbeCase,
    ProbeObserver,
    records_of,
    worst_flaw,
)
from course.checking.declaration import Answer, Ask, Code, Mark, Mistake
from course.checking.forbidden_calls import forbidden_call_verdict
from course.checking.observed_calls import Arguments, Observation
from course.checking.plain_values import Plain, plain
from course.checking.verdict import Status, Verdict

MAX_PROBED_SPARES = 8


@dataclass(kw_only=True)
class Behaviour(Code):
    """An exercise whose answer is a function, which a probe calls and observes.

    A case is a tuple of plain values for the probe, such as a seed or a small table. `reference`
    takes a case, and returns the expected result, if the probe needs one.
    """

    probe: str  # the dotted path of a Probe class
    reference: Answer | None = None

    @cached_property
    def check(self) -> BehaviourCheck:
        inputs = list(self.visible)
        expected = self._expected(inputs)
        known = [self._known(mistake) for mistake in self.mistakes]
        steps = [self._steps_for(case) for case in inputs]
        function = self.name.replace("-", "_")
        spares, forbidden = self._spares(), tuple(self.forbidden or ())
        return BehaviourCheck(
            function, self.probe, inputs, expected, known, steps, spares, forbidden
        )

    @cached_property
    def _hidden_cases(self) -> list[ProbeCase]:
        expected = self._expected(self.hidden_inputs)
        return self.check.cases_from(zip(self.hidden_inputs, expected, strict=True))

    def mark(self, seen: Observation, ask: Ask) -> Mark:
        """Grade an answer. The verdict reveals nothing of a hidden case but a mistake's label."""
        check = self.check
        visible = worst_flaw(check.cases, seen.results)
        share = visible[0].share if visible else 1
        if seen.forbidden_module in check.forbidden:
            return Mark(0, check.judge(seen))
        if visible and share == 0:
            return Mark(0, check.judge(seen), visible[0].is_certain)
        # A case may fit models, so each is run separately and gets the whole time limit.
        unseen = [ask([arguments]) for arguments in self.hidden_inputs]
        for module in [one.forbidden_module for one in unseen]:
            if verdict := forbidden_call_verdict(check.function, module, check.forbidden):
                return Mark(0, verdict)
        hidden = worst_flaw(self._hidden_cases, [one.results[0] for one in unseen])
        if hidden and hidden[0].share < share:
            return Mark(
                hidden[0].share, self._hidden_failure(hidden[0].label), hidden[0].is_certain
            )
        if visible:
            return Mark(share, check.judge(seen), visible[0].is_certain)
        return Mark(1, Verdict(Status.RIGHT, f"`{check.function}` passes every case."))

    def _hidden_failure(self, label: str) -> Verdict:
        happened = f"`{self.check.function}` fails on data beyond the visible examples."
        if hint := self.check.hint_for(label):
            return Verdict(Status.NOT_YET, happened, hint, label)
        advice = "It must work on any data that the exercise describes, whatever its size or order."
        return Verdict(Status.NOT_YET, happened, advice, "Fits only the examples")

    def _spares(self) -> list[list[Plain]]:
        """Extra cases for the edit search, which runs only where there is a `reference`."""
        inputs = self._spare_inputs()[:MAX_PROBED_SPARES] if self.reference else []
        return [list(spare) for spare in zip(inputs, self._expected(inputs), strict=True)]

    def _expected(self, inputs: list[Arguments]) -> list[Plain]:
        return [plain(self.reference(*case)) if self.reference else None for case in inputs]

    def _known(self, mistake: Mistake) -> MistakeRecords:
        # Records identify a wrong result. The probe itself labels a wrong method.
        if self.reference is None:
            return MistakeRecords(mistake.label, mistake.hint, [])
        seen = ProbeObserver(self.probe)([mistake.answer], self.visible)
        return MistakeRecords(mistake.label, mistake.hint, records_of(seen))
