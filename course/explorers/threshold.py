"""An explorer of the threshold on a few examples. It can also test a student's `confusion`."""

import inspect
from collections.abc import Callable, Sequence
from types import FunctionType

from course.checking.observed_calls import observe
from course.checking.plain_values import same, show
from course.data import Scored
from course.explorers.explorer import THRESHOLD, Explorer
from course.explorers.panels import (
    ACCURACY,
    TRUE_NEGATIVE_RATE,
    TRUE_POSITIVE_RATE,
    Ratio,
    in_words,
    matrix_panel,
    ratios_panel,
    strip_panel,
)
from course.explorers.scene import View
from course.explorers.slider import in_full
from course.explorers.threshold_counts import Sweep
from course.figures.outcomes import OUTCOMES, Counts

RUN_AGAIN = "After you fix it, run this cell again."
NO_NOTES: Sequence[str] = ("",) * 4
ACCURACY_AND_RATES = (ACCURACY, TRUE_POSITIVE_RATE, TRUE_NEGATIVE_RATE)


def threshold_explorer(
    data: Scored,
    ratios: Sequence[Ratio] = ACCURACY_AND_RATES,
    *,
    confusion: Callable[..., object] | None = None,
) -> Explorer:
    """Explore `ratios` at each threshold, and outline any count that `confusion` gets wrong."""
    sweep = Sweep(data)

    def view(threshold: float) -> View:
        counts = sweep.at(threshold)
        notes, remark = NO_NOTES, ""
        if confusion is not None:
            notes, remark = _compare(confusion, data, threshold, counts)
        panels = [
            strip_panel(data, threshold),
            matrix_panel(counts, data.positive, data.negative, notes),
        ]
        if ratios:
            panels.append(ratios_panel(counts, ratios))
        return View(panels, f"At {in_full(threshold)}: {in_words(counts, ratios)} {remark}".strip())

    return Explorer(view, THRESHOLD)


def _compare(
    confusion: Callable[..., object], data: Scored, threshold: float, counts: Counts
) -> tuple[Sequence[str], str]:
    """A note for each cell that the student's function gets wrong, and a sentence about them."""
    if _has_been_replaced(confusion):
        return NO_NOTES, "You have changed confusion. Run this cell again to compare the new one."
    predictions = (data.scores >= threshold).astype(int)
    (result,) = observe([confusion], [(data.truth, predictions)]).results
    if result.error == "NotImplementedError":
        return NO_NOTES, "After you have written confusion, run this cell again to compare it."
    if result.error:
        return NO_NOTES, f"Your confusion raised {result.error}: {result.detail}. {RUN_AGAIN}"
    if not isinstance(result.value, list) or len(result.value) != 4:
        returned = show(result.value)
        return NO_NOTES, f"Your confusion returned {returned}, not four counts. {RUN_AGAIN}"
    notes = [
        "" if same(correct, theirs) else f"yours: {show(theirs)[:8]}"
        for correct, theirs in zip(counts, result.value, strict=True)
    ]
    wrong = [outcome.short for outcome, note in zip(OUTCOMES, notes, strict=True) if note]
    if wrong:
        return notes, f"Your confusion disagrees on {', '.join(wrong)}. {RUN_AGAIN}"
    return notes, "Your confusion agrees."


def _has_been_replaced(function: Callable[..., object]) -> bool:
    """Whether the notebook has since defined another function of the same name."""
    if not isinstance(function, FunctionType):
        return False
    newest = function.__globals__.get(function.__qualname__, function)
    return inspect.unwrap(newest) is not inspect.unwrap(function)
