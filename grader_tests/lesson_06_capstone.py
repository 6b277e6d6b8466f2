"""The capstone: how sure a result is, and a decision that is scored on unseen data."""

import math
import statistics
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from scipy.special import erf, expit
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, confusion_matrix_at_thresholds

from course.checking.exercises import (
    Caution,
    Decision,
    Edge,
    Function,
    Mark,
    Mistake,
    Values,
    Written,
)
from course.checking.verdict import Status, Verdict
from course.data import Scored

from .cases import Steps, matrix_quantities, random_labels


def scipy_wilson(k: int, n: int, z: float) -> tuple[float, float]:
    if n == 0:
        return math.nan, math.nan
    return tuple(binomtest(k, n).proportion_ci(erf(z / math.sqrt(2)), method="wilson"))


def shares_seen(rng: np.random.Generator) -> Iterator[tuple[int, int, float]]:
    for n in (1, 3, 7, 25, 140, 2000, 10**6):
        yield int(rng.integers(n + 1)), n, 1.96
        yield int(rng.integers(n + 1)), n, round(rng.uniform(1, 3), 2)
    yield from [(0, 17, 1.96), (33, 33, 2.58), (0, 0, 1.64)]


wilson = Function(
    "wilson",
    points=3,
    reference=scipy_wilson,
    visible=[(1, 4, 2.0), (8, 10, 1.96), (10, 10, 1.96), (0, 5, 1.0), (45, 60, 2.58), (0, 0, 1.96)],
    hidden=shares_seen,
    edge=Edge("`n = 0`, where both ends are `nan`", lambda k, n, z: n == 0),
    hints=(
        "You don't have to solve anything. The lesson gives one formula for the centre and one "
        "for the reach.",
        "Deal with `n == 0` first. Then work out the centre and the reach on separate lines, with "
        "brackets round each numerator and denominator. The interval runs one reach to either "
        "side of the centre.",
        "```python\n"
        "if ___:\n"
        "    return np.nan, np.nan\n"
        "bottom = n + z**2\n"
        "centre = (___) / bottom\n"
        "reach = ___ / bottom * np.sqrt(___ + ___)\n"
        "return ___, ___\n"
        "```",
    ),
    explanation=(
        "The two lines are the lesson's two formulas, and `n == 0` is tested first because the "
        "reach divides by n. For 8 of 10, the centre is 9.92/13.84 = 0.717 and the reach is "
        "0.227, which gives 0.49 to 0.94. The centre is below the measured 0.8, so the interval "
        "reaches further down than up. The z²/4 under the root is what keeps it from shrinking to "
        "a point at 10 out of 10."
    ),
)


@wilson.working
def _(k: int, n: int, z: float) -> Steps:
    centre, reach = centre_and_reach(k, n, z)
    return {
        "the centre": centre,
        "what stands under the root": k * (n - k) / n + z**2 / 4,
        "the reach": reach,
    }


def centre_and_reach(k: int, n: int, z: float) -> Any:
    if n == 0:
        return math.nan, math.nan
    return (k + z * z / 2) / (n + z * z), z * math.sqrt(k * (n - k) / n + z * z / 4) / (n + z * z)


@wilson.mistake(
    "The plus-or-minus shortcut",
    "That is the shortcut, which takes the standard error at the measured share. "
    "It has no width at 10 out of 10.",
)
def _(k: int, n: int, z: float) -> Any:
    reach = z * math.sqrt(k * (n - k) / n**3)
    return k / n - reach, k / n + reach


@wilson.mistake(
    "Centred on the measured share",
    "The width is right, but the middle is not. Wilson's interval leans towards one half.",
)
def _(k: int, n: int, z: float) -> Any:
    reach = centre_and_reach(k, n, z)[1]
    return k / n - reach, k / n + reach


@wilson.mistake(
    "Returns the centre and the reach",
    "Those are the centre and the reach. The interval is its two ends, the lower one first.",
)
def _(k: int, n: int, z: float) -> Any:
    return centre_and_reach(k, n, z)


@wilson.mistake(
    "Ignores z", "It is right at 95% only. Do you have a fixed number where `z` should be?"
)
def _(k: int, n: int, z: float) -> Any:
    centre, reach = centre_and_reach(k, n, 1.96)
    return centre - reach, centre + reach


@wilson.mistake("0/0 crashes", "With no examples there is no share. Test for that first.")
def _(k: int, n: int, z: float) -> Any:
    reach = z / (n + z * z) * math.sqrt(k * (n - k) / n + z * z / 4)
    centre = (k + z * z / 2) / (n + z * z)
    return centre - reach, centre + reach


@wilson.also_right
def _(hits: int, tries: int, z: float = 1.96) -> Any:
    if not tries:
        return [math.nan] * 2
    return np.sort(np.roots([tries + z * z, -2 * hits - z * z, hits * hits / tries]))


which_n = Values(
    "which-n",
    points=2,
    answers={"recall_k_n": (18, 24), "precision_k_n": (18, 30)},
    pointers={
        "recall_k_n": "`k` is the top of recall's fraction, and `n` is the whole of its bottom.",
        "precision_k_n": (
            "`k` is the top of precision's fraction, and `n` is the whole of its bottom."
        ),
    },
    quantities=matrix_quantities(18, 6, 12, 1964),
    hints=(
        "Write each metric as a fraction of counts, and don't divide.",
        "`k` is the top of the fraction, and `n` is the whole of the bottom. Recall is a share of "
        "the examples that are truly positive. Precision is a share of those that were flagged.",
        "```python\n"
        "tp, fn, fp, tn = 18, 6, 12, 1964\n"
        "recall_k_n = (___, ___ + ___)\n"
        "precision_k_n = (___, ___ + ___)\n"
        "```",
    ),
    explanation=(
        "Recall is 18 found out of 18 + 6 = 24 positives. Precision is 18 right out of 18 + 12 = "
        "30 flags. The 1,964 true negatives are in neither fraction, so they make neither more "
        "certain. This test set of 2,000 is really two small ones: the recall of 0.75 has an "
        "interval from 0.55 to 0.88."
    ),
)
for variable, other, part in [("recall_k_n", 30, "row"), ("precision_k_n", 24, "column")]:
    which_n.mistake(
        variable,
        (18, 2000),
        "The whole test set as n",
        "Most of the 2,000 examples have no say in this metric. Which ones is it a share of?",
    )
    which_n.mistake(
        variable,
        (18, other),
        "Precision and recall swapped",
        f"That belongs to the other metric. This one reads a {part} of the matrix.",
    )
    which_n.mistake(
        variable,
        (3, (54 - other) // 6),
        "The fraction cancelled down",
        "That is the right ratio, but don't cancel it. An interval needs the real counts, because "
        "more examples make it narrower.",
    )
    which_n.mistake(
        variable,
        (18, 36 - other),
        "The mistakes alone as n",
        "`n` counts every try, the right ones too, so it can't be less than `k`.",
    )


def exact_bootstrap(values: Any, resamples: Any) -> tuple[float, float]:
    means = [Fraction(math.fsum(values[i] for i in row)) / len(row) for row in resamples]
    fortieths = statistics.quantiles(means, n=40, method="inclusive")
    return float(fortieths[0]), float(fortieths[-1])


def resampled_values(rng: np.random.Generator) -> Iterator[tuple[Any, Any]]:
    for size, repeats in [(3, 5), (6, 6), (12, 20), (25, 24)]:
        for values in (
            random_labels(rng, size, 0.6),
            rng.choice([-1, 0, 0, 1], size),
            rng.exponential(200, size).round(2),
        ):
            yield values, rng.integers(size, size=(repeats, size))


bootstrap_interval = Function(
    "bootstrap-interval",
    points=3,
    reference=exact_bootstrap,
    visible=[
        (np.array([1, 0]), np.array([[0, 0], [0, 1], [1, 1]])),
        (np.array([0, 4, 300]), np.array([[0, 0, 1], [2, 1, 1], [0, 2, 2], [1, 0, 2]])),
        (np.array([1, -1, 0, 1]), np.array([[0, 3, 3, 2], [1, 1, 2, 0], [2, 2, 0, 1]])),
    ],
    hidden=resampled_values,
    hints=(
        "Start with one row of `resamples`. How do you get from its positions to one mean?",
        "For each row, look up the values at those positions, and take their mean. That gives one "
        "mean for each resample. Then find the two percentiles that leave 95% of those means "
        "between them.",
        "```python\n"
        "means = []\n"
        "for row in resamples:\n"
        "    means.append(___[___].mean())\n"
        "return np.percentile(means, ___), np.percentile(means, ___)\n"
        "```",
    ),
    explanation=(
        "`values[resamples]` looks up every position at once. The result has the shape of "
        "`resamples`, so each row is one imagined test set, and `mean(axis=1)` scores each row. "
        "Those means show how much the result would move from one test set to another. Cutting "
        "2.5% from each end leaves the middle 95%. Percentiles of the values themselves would "
        "answer another question: how much one example differs from the next."
    ),
)


@bootstrap_interval.working
def _(values: Any, resamples: Any) -> Steps:
    return {
        "the values in the resamples": values[resamples],
        "the mean of each resample": values[resamples].mean(axis=1),
    }


@bootstrap_interval.mistake(
    "A 90% interval",
    "You cut 5% from each end, which leaves 90%. The two ends should lose 5% between them.",
)
def _(values: Any, resamples: Any) -> Any:
    return np.percentile(values[resamples].mean(axis=1), [5, 95])


@bootstrap_interval.mistake(
    "Shares given to np.percentile",
    "Both ends are near the lowest mean. `np.percentile` counts from 0 to 100, not from 0 to 1.",
)
def _(values: Any, resamples: Any) -> Any:
    return np.percentile(values[resamples].mean(axis=1), [0.025, 0.975])


@bootstrap_interval.mistake(
    "Means down the columns",
    "You average down the columns, which mixes the resamples. Each row is one test set.",
)
def _(values: Any, resamples: Any) -> Any:
    return np.percentile(values[resamples].mean(axis=0), [2.5, 97.5])


@bootstrap_interval.mistake(
    "The spread of the values, not of their mean",
    "That is how much single examples vary. We want how much a whole resample's mean varies.",
)
def _(values: Any, resamples: Any) -> Any:
    return np.percentile(values[resamples], [2.5, 97.5])


@bootstrap_interval.mistake(
    "Averages the positions",
    "You average the positions themselves. Use them to look up the values first.",
)
def _(values: Any, resamples: Any) -> Any:
    return np.percentile(resamples.mean(axis=1), [2.5, 97.5])


@bootstrap_interval.also_right
def _(values: Any, resamples: Any) -> Any:
    means = [sum(values[i] for i in row) / len(row) for row in resamples]
    return np.quantile(means, 0.025), np.quantile(means, 0.975)


def off_the_diagonal(y_true: Any, pred_a: Any, pred_b: Any) -> tuple[int, int]:
    table = confusion_matrix(y_true == pred_a, y_true == pred_b, labels=[True, False])
    return table[0, 1], table[1, 0]


def two_models(rng: np.random.Generator) -> Iterator[tuple[Any, Any, Any]]:
    for size, share in [(5, 0.5), (11, 0.3), (30, 0.8), (150, 0.1)]:
        truth, a, b = (random_labels(rng, size, share) for _ in range(3))
        yield truth, a, b
        if size < 100:
            yield from [(truth, b, b.copy()), (truth, np.zeros_like(a), truth.copy())]


disagreements = Function(
    "disagreements",
    points=2,
    reference=off_the_diagonal,
    visible=[
        tuple(np.array(rows))
        for rows in (
            [[1, 0, 0], [1, 0, 1], [1, 1, 1]],
            [[1, 1, 0, 0], [0, 1, 1, 0], [1, 0, 0, 0]],
            [[0, 0, 0, 1, 1], [0, 0, 0, 1, 1], [1, 1, 0, 0, 1]],
            [[1, 1], [1, 0], [0, 1]],
            [[1, 0], [1, 1], [0, 1]],
        )
    ],
    hidden=two_models,
    pointer=(
        "Go through that example by position, from 0. A is right at "
        "{[i for i in range(len(y_true)) if pred_a[i] == y_true[i]]}, and B at "
        "{[i for i in range(len(y_true)) if pred_b[i] == y_true[i]]}. Which positions are in just "
        "one of those lists, and what does your code do with each?"
    ),
    hints=(
        "It doesn't matter whether a model said 0 or 1, only whether it was right.",
        "Make one array of True and False that says where A is right, and another for B. Count "
        "the places where the first is True and the second is False. Then count the other way "
        "round.",
        "```python\n"
        "a_ok = ___ == ___\n"
        "b_ok = ___\n"
        "only_a = np.sum(___ & ~___)\n"
        "only_b = ___\n"
        "return only_a, only_b\n"
        "```",
    ),
    explanation=(
        "Comparing each model with the truth turns its answers into right and wrong, so that a "
        "true negative counts as much as a true positive. `~` means not and `&` means and, item "
        "by item. Examples that both get right, or both get wrong, are in neither count. To "
        "finish McNemar's test, give the two counts to SciPy: `binomtest(only_b, only_a + "
        "only_b).pvalue`."
    ),
)


@disagreements.mistake(
    "Counts flags, not right answers",
    "You count who said 1. A model is also right when it says 0 and the truth is 0.",
)
def _(y_true: Any, pred_a: Any, pred_b: Any) -> Any:
    return np.sum(pred_a > pred_b), np.sum(pred_b > pred_a)


@disagreements.mistake(
    "Counts the examples that both get right",
    "Those are all of each model's right answers. Leave out the ones that they share.",
)
def _(y_true: Any, pred_a: Any, pred_b: Any) -> Any:
    return np.sum(pred_a == y_true), np.sum(pred_b == y_true)


@disagreements.mistake(
    "The two models swapped", "The counts are swapped. The first is where A is right, not wrong."
)
def _(y_true: Any, pred_a: Any, pred_b: Any) -> Any:
    differ = pred_a != pred_b
    return np.sum(differ & (pred_a != y_true)), np.sum(differ & (pred_b != y_true))


@disagreements.also_right
def _(truth: Any, first: Any, second: Any) -> Any:
    first_won = [t == a for t, a, b in zip(truth, first, second) if a != b]
    return [first_won.count(True), first_won.count(False)]


def exact_precisions(folds: Any) -> tuple[float, float]:
    def precision(tp: int, fn: int, fp: int, tn: int) -> Any:
        return Fraction(tp, tp + fp) if tp + fp else math.nan

    each = [precision(*fold) for fold in folds.tolist()]
    return float(precision(*folds.sum(axis=0).tolist())), float(sum(each) / len(each))


def fold_counts(rng: np.random.Generator) -> Iterator[tuple[Any]]:
    for folds in (1, 2, 4, 5, 10):
        for most in (8, 900):
            yield (rng.integers([0, 0, 1, 1], most, (folds, 4)),)
        one_silent = rng.integers(1, 30, (folds, 4))
        one_silent[-1, [0, 2]] = 0
        yield (one_silent,)
    yield (np.array([[0, 3, 2, 9], [0, 1, 4, 7]]),)  # flags, but not one find


pooled_and_averaged = Function(
    "pooled-and-averaged",
    points=2,
    reference=exact_precisions,
    visible=[
        (np.array([[1, 2, 0, 7], [2, 1, 4, 3]]),),
        (np.array([[3, 0, 1, 9], [0, 3, 2, 8], [2, 1, 5, 5]]),),
        (np.array([[0, 2, 0, 8], [2, 0, 1, 7]]),),
        (np.array([[0, 1, 0, 4], [0, 2, 0, 3]]),),
        (np.array([[0, 2, 3, 5], [0, 1, 1, 8]]),),
        (np.array([[2, 1, 2, 5], [0, 0, 4, 6]]),),
    ],
    hidden=fold_counts,
    edge=Edge("folds that flag nothing", lambda folds: not folds[:, [0, 2]].any(axis=1).all()),
    hints=(
        "Both results use the same two numbers from each fold. They differ in whether you add "
        "first or divide first.",
        "Take the column of TPs, and work out each fold's number of flags. For `pooled`, total "
        "each of those and divide once. For `averaged`, divide fold by fold and take the mean. "
        "Each result has its own rule for when it is `nan`.",
        "```python\n"
        "finds = folds[:, ___]\n"
        "flagged = ___\n"
        "pooled = ___ / ___ if flagged.sum() > 0 else np.nan\n"
        "averaged = np.mean(___) if ___ else np.nan\n"
        "return pooled, averaged\n"
        "```",
    ),
    explanation=(
        "Columns 0 and 2 are TP and FP, and together they are a fold's flags. Pooling divides "
        "once, so it needs a flag in any one fold: `flags.any()`. Averaging divides in every "
        "fold, so it needs a flag in all of them: `flags.all()`. Pooling gives each flag one vote "
        "and averaging gives each fold one, just as micro and macro did with classes in lesson 5."
    ),
)


@pooled_and_averaged.working
def _(folds: Any) -> Steps:
    finds, flags = folds[:, 0].tolist(), (folds[:, 0] + folds[:, 2]).tolist()
    return {
        "each fold's finds": finds,
        "each fold's flags": flags,
        "the flags of all the folds together": sum(flags),
        "each fold's precision": [tp / flagged for tp, flagged in zip(finds, flags)],
    }


@pooled_and_averaged.mistake(
    "Pooled and averaged swapped",
    "The two are swapped. Pooling adds up the counts first, and divides once.",
)
def _(folds: Any) -> Any:
    tp, fn, fp, tn = folds.T
    return np.mean(tp / (tp + fp)), tp.sum() / (tp + fp).sum()


@pooled_and_averaged.mistake(
    "Recall for precision", "Those are recalls. Precision is a share of what the model flagged."
)
def _(folds: Any) -> Any:
    tp, fn, fp, tn = folds.T
    return tp.sum() / (tp + fn).sum(), np.mean(tp / (tp + fn))


@pooled_and_averaged.mistake(
    "0/0 taken as 0",
    "A fold that flags nothing has no precision. Calling it 0 says that all its flags were wrong.",
)
def _(folds: Any) -> Any:
    tp, fn, fp, tn = folds.T
    return tp.sum() / max((tp + fp).sum(), 1), np.mean(tp / np.maximum(tp + fp, 1))


@pooled_and_averaged.mistake(
    "Skips the undefined folds",
    "You leave out the fold that flags nothing, which hides it. Let it make the mean undefined.",
)
def _(folds: Any) -> Any:
    tp, fn, fp, tn = folds.T
    return tp.sum() / (tp + fp).sum(), np.nanmean(tp / (tp + fp))


@pooled_and_averaged.mistake(
    "One silent fold spoils the pooled precision",
    "One fold flags nothing, but the others do. Are the added counts still 0/0?",
)
def _(folds: Any) -> Any:
    pooled, averaged = exact_precisions(folds)
    return math.nan if math.isnan(averaged) else pooled, averaged


@pooled_and_averaged.also_right
def _(folds: Any) -> Any:
    finds, flags, each = 0, 0, []
    for tp, _fn, fp, _tn in folds:
        finds, flags = finds + tp, flags + tp + fp
        each.append(tp / (tp + fp) if tp + fp else math.nan)
    return finds / flags if flags else math.nan, sum(each) / len(each)


FALSE_ALARM, MISS = 50, 950
# Wide enough for the luck of a sound choice, even one made on half of the validation data.
FULL_WITHIN, HALF_WITHIN = 0.35, 0.75


def pipes(size: int, seed: int) -> Scored:
    """Synthetic pipes. The scores rank well, but are too timid to be probabilities."""
    rng = np.random.RandomState(seed)  # its stream is the same in every NumPy
    leaks = (rng.random_sample(size) < 0.08).astype(int)
    noise = rng.standard_normal(size) + 1.9 * leaks
    return Scored(leaks, expit(0.65 * noise - 2).round(3), "leaking", "sound")


def validation_pipes() -> Scored:
    """Those in source/06-capstone/pipes.csv."""
    return pipes(4000, seed=6)


def practice_pipes() -> Scored:
    """Those in self_study/06-capstone/practice-pipes.csv, which only self-study readers get."""
    return pipes(20_000, seed=7)


def unseen_pipes() -> Scored:
    return pipes(100_000, seed=80_417)


def as_csv(scored: Scored) -> str:
    rows = zip(scored.truth, scored.scores)
    return "leak,score\n" + "".join(f"{leak},{score:.3f}\n" for leak, score in rows)


@cache
def unseen_bills() -> tuple[np.ndarray, np.ndarray]:
    """Each distinct unseen score, ascending, and the bill there. The last bill flags nothing."""
    unseen = unseen_pipes()
    _, fp, fn, tp, thresholds = confusion_matrix_at_thresholds(unseen.truth, unseen.scores)
    return thresholds[::-1], np.append((FALSE_ALARM * fp + MISS * fn)[::-1], MISS * tp[-1])


def on_unseen_pipes(metric: str, threshold: float) -> Mark:
    """Three fixed verdicts: a figure or a direction would let a student tune on the test set."""
    thresholds, bills = unseen_bills()
    excess = bills[np.searchsorted(thresholds, threshold)] / bills.min() - 1
    if excess <= FULL_WITHIN:
        return Mark(1, Verdict(Status.RIGHT, "Your threshold holds up on the unseen pipes."))
    share, how_much = (0.5, "noticeably") if excess <= HALF_WITHIN else (0, "far")
    happened = f"On the unseen pipes, your threshold costs {how_much} more than the best one."
    advice = "Put the company's two prices on its mistakes, and compare thresholds on pipes.csv."
    return Mark(share, Verdict(Status.NOT_YET, happened, advice, "A costly threshold"))


def near_a_constant_model() -> list[Caution]:
    """The thresholds that lose nearly as much on the validation pipes as the better constant."""
    seen = validation_pipes()
    grid = np.arange(101) / 100
    flagged = seen.scores >= grid[:, None]
    bills = FALSE_ALARM * (flagged @ (1 - seen.truth)) + MISS * (~flagged @ seen.truth)
    useful = grid[bills < 0.85 * min(bills[0], bills[-1])]
    too_low = (
        "On the validation pipes, that loses nearly as much as visiting every pipe. "
        "How many of the 4,000 does it visit, and what do the wasted visits cost?"
    )
    too_high = (
        "On the validation pipes, that is little or no cheaper than having no model. "
        "How many of the leaks does it miss, and what do they cost?"
    )
    return [
        Caution(0, round(useful.min() - 0.01, 2), "Visits nearly every pipe", too_low),
        Caution(round(useful.max() + 0.01, 2), 1, "Misses most of the leaks", too_high),
    ]


UNFIT_METRICS = [
    ("accuracy", "Accuracy for unequal mistakes", "Accuracy treats both mistakes alike. Are they?"),
    ("auc", "AUC to choose a threshold", "AUC is the same whichever threshold you choose."),
    ("f1", "F1 for unequal mistakes", "F1 never looks at the prices. What does the company want?"),
    ("precision", "Precision alone", "Precision never sees a miss. Can the company ignore those?"),
    ("recall", "Recall alone", "Visiting every pipe has perfect recall. What would that waste?"),
]

leak_decision = Decision(
    "leak-decision",
    points=4,
    allowed={
        "chosen_metric": ("accuracy", "auc", "cost", "f1", "f-beta", "precision", "recall"),
        "chosen_threshold": (0, 1),
    },
    trial=on_unseen_pipes,
    cautions={"chosen_threshold": near_a_constant_model()},
    mistakes=[
        Mistake(
            "The threshold left at 0.5",
            "That is a default, and knows nothing of this problem. What does it do to the leaks?",
            0.5,
            "chosen_threshold",
        ),
        *[
            Mistake(
                "A formula's threshold on raw scores",
                "A threshold from the prices alone needs calibrated probabilities. "
                "Of the pipes with about that score, what share really leak?",
                by_formula,
                "chosen_threshold",
            )
            for by_formula in (FALSE_ALARM / (FALSE_ALARM + MISS), FALSE_ALARM / MISS)
        ],
        *[Mistake(label, hint, word, "chosen_metric") for word, label, hint in UNFIT_METRICS],
    ],
    hints=(
        "The company has told you what each mistake costs. Which row of the table of metrics is "
        "that? And does lesson 4's formula apply to scores that nobody has checked?",
        "Work out what the two constant models lose: visit every pipe, and visit none. Then work "
        "out the loss at many thresholds, from `leak` and `score`, and plot it. Look at the shape "
        "near the bottom. The middle of a broad, flat stretch is safer than a narrow dip.",
        "```python\n"
        "tried = np.linspace(0, 1, 101)\n"
        "losses = []\n"
        "for t in tried:\n"
        "    wasted = np.sum((score >= t) & (___))\n"
        "    missed = np.sum((___) & (___))\n"
        "    losses.append(___)\n"
        "plt.plot(tried, losses)\n"
        "```",
    ),
    explanation=(
        "Each mistake has a price, so the metric is the cost. The formula would give t* = "
        "50/1,000 = 0.05, but these scores are not calibrated, and 0.05 sends a crew to nearly "
        "every pipe. So we search. The bottom is at 0.22, in a broad valley: anything from 0.13 "
        "to 0.24 earns full points. Calibrating first and then using t* leads to the same "
        "valley.\n\n"
        "**Score your own decision.** This edition has a practice test set beside the notebook: "
        "20,000 more synthetic pipes from the same source. Settle on your threshold first, then "
        "run this once in a new cell.\n\n"
        "```python\n"
        'new_leak, new_score = np.loadtxt("practice-pipes.csv", delimiter=",", skiprows=1).T\n'
        "\n\n"
        "def practice_loss(t):\n"
        "    return np.mean(np.where(new_score >= t, 50 * (1 - new_leak), 950 * new_leak))\n\n\n"
        "yours = practice_loss(chosen_threshold)\n"
        "best = min(map(practice_loss, np.unique(new_score)))\n"
        'print(f"You lose €{yours:.2f} a pipe, {yours / best - 1:.0%} more than the best '
        'threshold.")\n'
        "```\n\n"
        "Up to 35% more would earn 4 points, and up to 75% more would earn 2. If you now change "
        "your threshold and try again, these pipes have become validation data."
    ),
)


recommendation = Written(
    "recommendation",
    hints=(
        "Your reader wants to know what to do, what it saves, and how far to trust you. Get the "
        "numbers first, and write afterwards.",
        "Make an array of what each pipe costs at your threshold. Its mean is the loss per pipe, "
        "and the bootstrap gives its interval. Do the same sum for visiting all and for visiting "
        "none. The share of leaks found is k out of n, so Wilson gives its interval. Last, ask "
        "which pipes chose your threshold, and which measured it.",
        "Send a crew to every pipe that scores ___ or more. I chose this by ___, because ___. It "
        "loses about ___ euros a pipe (from ___ to ___ euros), against ___ for visiting all and "
        "___ for visiting none. It finds ___ of the ___ leaks (from ___ to ___ per cent). Next "
        "year may be worse, because ___.",
    ),
)
