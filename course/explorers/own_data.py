"""The curves explorer, on labels and scores that the user brings."""

import math
from decimal import ROUND_FLOOR, Context, Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course.data import Scored
from course.explorers.curves import Curves
from course.explorers.explorer import HUNDREDTHS, Explorer, Slider
from course.explorers.scene import View

MOST_STOPS = 2 * len(HUNDREDTHS)
MOST_LABELS_SHOWN = 5


def explore(y_true: ArrayLike, scores: ArrayLike, positive: object = None) -> Explorer:
    """Move a threshold through your own scores, and watch the matrix, metrics and curves.

    `y_true` holds two classes. `positive` names the one that you are looking for; leave it out
    for 0 and 1, -1 and 1, or False and True. `scores` are finite numbers on any scale, higher
    for the positive class. Both may be lists, arrays or pandas columns, and are paired by
    position. Input that can't be judged raises a ValueError that says what to change.

    >>> explorer = explore(["spam", "genuine", "spam"], [2.5, -1.0, 0.3], positive="spam")
    """
    data = _scored(y_true, scores, positive)
    curves = Curves(data)
    distinct = curves.sweep.thresholds
    stops, start = _stops(data, distinct)
    captions = _captions(stops, distinct) | {math.inf: "above all"}

    def view(threshold: float) -> View:
        heading = f"Looking for {data.positive}, threshold {captions[threshold]}"
        return curves.view(threshold, heading)

    return Explorer(view, Slider("Threshold", list(captions), start, captions.__getitem__))


def _scored(y_true: ArrayLike, scores: ArrayLike, positive: object) -> Scored:
    # As objects, because NumPy would turn a nan among text labels into the text "nan".
    labels = _column("y_true", y_true, object)
    numbers = _column("scores", scores, None if hasattr(scores, "dtype") else object)
    if len(labels) != len(numbers):
        raise ValueError(
            f"y_true and scores differ in length: {len(labels):,} and {len(numbers):,}. "
            "Give one score for each label."
        )
    positive, negative = _classes(labels, positive)
    return Scored((labels == positive).astype(int), _finite(numbers), str(positive), str(negative))


def _column(name: str, values: Any, dtype: type | None) -> np.ndarray:
    array = np.asarray(values, dtype)
    if name == "scores" and array.ndim == 2 and array.shape[1] == 2:
        raise ValueError(
            "scores has two columns, as predict_proba gives. Pass only the positive class's: "
            "predict_proba(X)[:, 1] if that class is model.classes_[1], or else [:, 0]."
        )
    if array.shape[1:] == (1,):
        array = array[:, 0]
    if array.ndim != 1:
        got = f"shape {array.shape}" if array.ndim else type(values).__name__
        raise ValueError(f"{name} must be one list, array or column of values; got {got}.")
    if not len(array):
        raise ValueError(f"{name} is empty.")
    if array.dtype == object and any(np.iterable(v) and not isinstance(v, str) for v in array[:1]):
        raise ValueError(f"{name} must hold one value for each example, not a list for each.")
    missing = [*map(_is_missing, array)] if array.dtype == object else array != array
    (gaps,) = np.nonzero(missing | np.ma.getmask(values).ravel())
    if len(gaps):
        raise ValueError(
            f"{name} has missing values: {len(gaps):,} of {len(array):,}, the first at position "
            f"{gaps[0]}. Drop those examples from both y_true and scores, or fill them in."
        )
    return array


def _is_missing(value: object) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA is neither true nor false
        return True


def _classes(labels: np.ndarray, positive: object) -> tuple[object, object]:
    """The positive label and the negative one, as `labels` spells them."""
    classes = [c.item() if isinstance(c, np.generic) else c for c in dict.fromkeys(labels)]
    found = ", ".join(map(repr, classes[:MOST_LABELS_SHOWN]))
    if len(classes) == 1:
        raise ValueError(f"y_true holds only one class, {found}. The curves need examples of both.")
    if len(classes) > 2:
        raise ValueError(
            f"y_true must hold two classes, but has {len(classes):,}, among them {found}. The "
            "labels come first and the scores second. To judge one class against the rest, "
            "pass np.asarray(y_true) == that_class."
        )
    if positive is None:
        if set(classes) not in ({0, 1}, {-1, 1}):
            raise ValueError(
                f"Name the positive class: positive={classes[0]!r} or positive={classes[1]!r}."
            )
        positive = 1
    if positive not in classes:
        raise ValueError(f"positive={positive!r} is not in y_true, whose classes are {found}.")
    index = classes.index(positive)
    return classes[index], classes[1 - index]


def _finite(scores: np.ndarray) -> np.ndarray:
    if scores.dtype.kind not in "iuf":
        for score in scores.tolist():
            if not isinstance(score, float | Real | Decimal | np.bool_):
                raise ValueError(
                    f"scores must be numbers, but one is {score!r}. "
                    "Use predict_proba or decision_function, not predict."
                )
        scores = scores.astype(float)
    if np.isinf(scores).any():
        raise ValueError("scores must be finite. Limit the infinite ones with np.clip.")
    return scores


def _stops(data: Scored, distinct: np.ndarray) -> tuple[np.ndarray, float]:
    """The slider's thresholds, and the one to start at."""
    stops = distinct
    if len(distinct) > MOST_STOPS:
        # Each class's own percentiles, or the slider would leap over a rare class.
        classes = [data.scores[data.truth == label] for label in (0, 1)]
        stops = np.union1d(*[np.quantile(c, HUNDREDTHS, method="nearest") for c in classes])
    # Where `predict` cuts: probabilities at one half, and signed scores at zero.
    usual = 0.5 if stops.dtype.kind == "f" and stops[0] >= 0 and stops[-1] <= 1 else 0
    if stops[0] < usual <= stops[-1]:
        start = stops.dtype.type(usual)
        return np.union1d(stops, [start]), start
    return stops, stops[len(stops) // 2]


def _captions(stops: np.ndarray, distinct: np.ndarray) -> dict[float, str]:
    """For each stop, a short number that flags exactly the same examples, so is safe to copy."""
    ladder = np.union1d(stops, distinct)
    return {
        stop: _shortened(stop, ladder[rung - 1] if rung else -math.inf)
        for stop, rung in zip(stops, np.searchsorted(ladder, stops), strict=True)
    }


def _shortened(stop: np.number, below: float) -> str:
    if isinstance(stop, np.floating):
        for digits in range(3, 17):
            short = float(Context(digits, ROUND_FLOOR).create_decimal(str(stop)))
            if short > below:
                return str(short)
    return str(stop)
