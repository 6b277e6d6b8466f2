"""A threshold moving through a few examples, optionally beside the student's own `confusion`."""

from collections.abc import Callable, Sequence

from course.checking.observing import observe
from course.checking.values import same, show
from course.data import Scored
from course.explorers.explorer import THRESHOLD, Explorer
from course.explorers.panels import (
    ACCURACY,
    Ratio,
    in_words,
    matrix_panel,
    ratios_panel,
    strip_panel,
)
from course.explorers.scene import View
from course.explorers.sweep import Sweep
from course.figures.parts import OUTCOMES, Counts

ACCURACY_AND_ROWS = (
    ACCURACY,
    Ratio("Positives found", "TP", "TP FN"),
    Ratio("Negatives left alone", "TN", "FP TN"),
)


def threshold_explorer(
    data: Scored,
    ratios: Sequence[Ratio] = ACCURACY_AND_ROWS,
    *,
    confusion: Callable[..., object] | None = None,
) -> Explorer:
    """Give your own `confusion` to see the cells in which it disagrees with the true counts."""
    sweep = Sweep(data)

    def view(threshold: float) -> View:
        counts = sweep.at(threshold)
        notes, remark = [""] * 4, ""
        if confusion is not None:
            notes, remark = _compare(confusion, data, threshold, counts)
        panels = [
            strip_panel(data, threshold),
            matrix_panel(counts, data.positive, data.negative, notes),
        ]
        if ratios:
            panels.append(ratios_panel(counts, ratios))
        return View(panels, f"At {threshold:.2f}: {in_words(counts, ratios)} {remark}".strip())

    return Explorer(view, THRESHOLD)


def _compare(
    confusion: Callable[..., object], data: Scored, threshold: float, counts: Counts
) -> tuple[list[str], str]:
    """A note for each cell that the student's function gets wrong, and a sentence about them."""
    answers = (data.scores >= threshold).astype(int)
    (result,) = observe([confusion], [(data.truth, answers)]).results
    if result.error == "NotImplementedError":
        return [""] * 4, "Once you have written confusion, run this cell again to compare it."
    if result.error:
        return [""] * 4, f"Your confusion raised {result.error}: {result.detail}"
    if not isinstance(result.value, list) or len(result.value) != 4:
        return [""] * 4, f"Your confusion returned {show(result.value)}, not four counts."
    notes = [
        "" if same(true, theirs) else f"yours: {show(theirs)[:8]}"
        for true, theirs in zip(counts, result.value, strict=True)
    ]
    wrong = [outcome.short for outcome, note in zip(OUTCOMES, notes, strict=True) if note]
    return notes, f"Your confusion {'disagrees on ' + ', '.join(wrong) if wrong else 'agrees'}."
