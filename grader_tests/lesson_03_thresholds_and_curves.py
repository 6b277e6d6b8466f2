"""Thresholds and curves."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from course.checking.exercises import Edge, Function, Values, Written

from .cases import Steps, random_labels

Table = tuple[np.ndarray, np.ndarray, np.ndarray]  # thresholds, tps, fps


def scored_examples(rng: np.random.Generator) -> Iterator[tuple[Any, Any]]:
    """In no order and on any scale, with ties and without. Small enough for a double loop."""
    for size, share in [(4, 0.5), (7, 0.3), (12, 0.7), (25, 0.2), (60, 0.1)]:
        truth = random_labels(rng, size, share)
        scores = rng.normal(size=size) + truth
        yield truth, 1 / (1 + np.exp(-scores))
        yield truth[::-1].tolist(), (30 * scores).tolist()
        yield truth, scores.round()
    yield [0, 1, 1, 0, 0], [7] * 5
    yield [1, 0, 1, 0], [0.50004, 0.50003, 0.50002, 0.50001]


def table(tps: list[int], fps: list[int]) -> Table:
    return np.arange(9, 9 - len(tps), -1) / 10, np.array(tps), np.array(fps)


def tables(rng: np.random.Generator) -> Iterator[Table]:
    """What `sweep` gives. Every other table has tied scores, and some open with false alarms."""
    for index, size in enumerate([4, 5, 6, 8, 10, 12, 15, 20, 24, 30, 40, 70]):
        found = random_labels(rng, size, rng.uniform(0.2, 0.7))
        found[:-1] |= rng.random(size - 1) < np.linspace(0.5, -0.5, size - 1)
        finds, alarms = found.copy(), 1 - found
        if index % 2:
            finds, alarms = finds * rng.integers(1, 4, size), alarms + rng.integers(0, 3, size)
        if index % 3 == 0:
            finds, alarms = np.append(0, finds), np.append(2, alarms)
        alarms[-1] += 1
        yield np.sort(rng.normal(size=len(finds)))[::-1].copy(), finds.cumsum(), alarms.cumsum()


TIES = Edge(
    "tied scores, and scores that are very close but not tied",
    lambda y_true, scores: np.diff(np.sort(scores)).min() < 2e-6,
)
SMALL_EXAMPLES = [
    ([1, 0, 0], [0.9, 0.6, 0.2]),
    ([0, 1, 1, 0], [0.1, 0.8, 0.3, 0.4]),
    (np.array([1, 0, 1, 0, 0]), np.array([-0.5, 2.5, 4.0, -3.0, 1.125])),
    ([1, 0, 0], [0.7, 0.7, 0.2]),
    (np.array([0, 1, 1, 0, 1]), np.array([0.4, 0.9, 0.4, 0.1, 0.4])),
    ([1, 0], [0.5, 0.5]),
    ([1, 0, 1], [0.999999, 0.999998, 0.2]),
]


def library_sweep(y_true: Any, scores: Any) -> Table:
    fpr, tpr, thresholds = roc_curve(y_true, scores, drop_intermediate=False)
    positives = np.sum(y_true)
    tps, fps = np.rint(tpr * positives), np.rint(fpr * (len(y_true) - positives))
    # The curve's first point flags nothing, and a sweep table has no row for that.
    return thresholds[1:].astype(float), tps[1:].astype(int), fps[1:].astype(int)


sweep = Function(
    "sweep",
    points=3,
    reference=library_sweep,
    visible=SMALL_EXAMPLES,
    hidden=scored_examples,
    edge=TIES,
    hints=(
        "Split the job in two. First list the thresholds. Then, for one threshold, count as "
        "you did in lesson 1.",
        "`set` removes repeated scores, and `sorted(..., reverse=True)` puts the highest "
        "first. For each of those thresholds, find the examples that it flags. Count the "
        "positives and the negatives among them, and add each count to its own list.",
        "```python\n"
        "y_true, scores = np.asarray(y_true), np.asarray(scores)\n"
        "thresholds = sorted(___, reverse=True)\n"
        "tps, fps = [], []\n"
        "for threshold in thresholds:\n"
        "    flagged = ___\n"
        "    tps.append(np.sum(___ & ___))\n"
        "    fps.append(___)\n"
        "return thresholds, tps, fps\n"
        "```",
    ),
    explanation=(
        "This version sorts once. `order` holds the positions of the scores from highest to "
        "lowest. Using it on both arrays keeps each label with its score. A running total "
        "of the labels is then TP after each example, and a running total of `1 - truth` is "
        "FP.\n\n"
        "Ties are the catch. For scores 0.8, 0.6, 0.6 the running totals have three rows, "
        "but the middle one flags one 0.6 without the other, which no threshold can do. So "
        "we keep a row only if the next score is different. The final row has no next score "
        "and is always kept: that is the appended `True`.\n\n"
        "A loop that counts afresh at each threshold gives the same table. It reads every "
        "example once for each threshold, so it becomes slow on large data."
    ),
)


@sweep.working
def _(y_true: Any, scores: Any) -> Steps:
    thresholds, tps, fps = sweep.reference(y_true, scores)
    return {
        "the thresholds, in any order": thresholds,
        "the positives that each one flags": tps,
        "the negatives that each one flags": fps,
    }


def counted_at(thresholds: Any, y_true: Any, scores: Any, flags: Any) -> Any:
    flagged = flags(np.asarray(scores), np.asarray(thresholds)[:, None])
    return thresholds, flagged @ np.asarray(y_true), flagged @ (1 - np.asarray(y_true))


@sweep.mistake(
    "> in place of >=",
    "Each count lags one step behind. Is an example flagged when its score equals the threshold?",
)
def _(y_true: Any, scores: Any) -> Any:
    return counted_at(np.unique(scores)[::-1], y_true, scores, np.greater)


@sweep.mistake(
    "Thresholds from low to high",
    "The rows are right but in reverse. Sorting goes upwards unless you turn it round.",
)
def _(y_true: Any, scores: Any) -> Any:
    return counted_at(np.unique(scores), y_true, scores, np.greater_equal)


@sweep.mistake(
    "Counts each score alone",
    "You count only the examples at each score. A threshold flags those above it too.",
)
def _(y_true: Any, scores: Any) -> Any:
    return counted_at(np.unique(scores)[::-1], y_true, scores, np.equal)


@sweep.mistake(
    "Sorts the scores but not the labels",
    "The scores are sorted, but the labels stayed where they were. Each must follow its score.",
)
def _(y_true: Any, scores: Any) -> Any:
    return sorted(scores, reverse=True), np.cumsum(y_true), np.cumsum(1 - np.asarray(y_true))


@sweep.mistake(
    "Tied scores split",
    "A tied score has more than one row. No threshold can flag one of two equal scores "
    "without the other, so which of those rows can really happen?",
)
def _(y_true: Any, scores: Any) -> Any:
    order = np.argsort(scores, kind="stable")[::-1]
    truth = np.asarray(y_true)[order]
    return np.asarray(scores)[order], truth.cumsum(), (1 - truth).cumsum()


@sweep.mistake(
    "Tied scores split, with the labels in order",
    "Equal scores have a row each. They cross the threshold together, so they share one row.",
)
def _(y_true: Any, scores: Any) -> Any:
    order = np.argsort(-np.asarray(scores), kind="stable")
    truth = np.asarray(y_true)[order]
    return np.asarray(scores)[order], truth.cumsum(), (1 - truth).cumsum()


@sweep.mistake(
    "A row for each example",
    "Your counts are right, but a tied score's row is repeated. List each threshold once.",
)
def _(y_true: Any, scores: Any) -> Any:
    return counted_at(np.sort(scores)[::-1], y_true, scores, np.greater_equal)


@sweep.also_right
def _(y_true: Any, scores: Any) -> Any:
    thresholds = sorted(set(scores), reverse=True)
    flagged = [[y for y, score in zip(y_true, scores) if score >= t] for t in thresholds]
    return [thresholds, [f.count(1) for f in flagged], [f.count(0) for f in flagged]]


SMALL_TABLES = [
    table([1, 1, 2], [0, 2, 3]),
    table([1, 1, 2, 3, 3], [0, 1, 1, 1, 4]),
    table([2, 3, 3, 7], [1, 1, 4, 6]),
    table([0, 1, 2, 2], [1, 1, 1, 5]),
]
# In the last two the first row finds everything, and in the last it is the only row.
CURVE_EXAMPLES = [
    rows[1:] for rows in (*SMALL_TABLES, table([2, 2, 2], [0, 1, 3]), table([2], [3]))
]


def exact_rates(tps: np.ndarray, fps: np.ndarray) -> tuple[list[Fraction], ...]:
    return tuple([Fraction(n, max(ns)) for n in [0, *ns]] for ns in (fps.tolist(), tps.tolist()))


roc_points = Function(
    "roc-points",
    points=1,
    reference=exact_rates,
    visible=CURVE_EXAMPLES,
    hidden=lambda rng: [rows[1:] for rows in tables(rng)],
    hints=(
        "Each rate is a count divided by the size of its class. Which row of the table "
        "tells you how many positives and negatives there are?",
        "The last row flags everything, so it holds P and N. Divide all the TPs by one, and "
        "all the FPs by the other. Then put the point for flagging nothing at the front of "
        "both.",
        "`np.append(5, values)` makes a new array with 5 in front of `values`.\n\n"
        "```python\n"
        "positives, negatives = ___, ___\n"
        "tpr = np.append(___, tps / ___)\n"
        "fpr = np.append(___, ___)\n"
        "return ___, ___\n"
        "```",
    ),
    explanation=(
        "The lowest threshold flags every example, so its TP is the number of positives and "
        "its FP is the number of negatives. Position `-1` picks that last row. Dividing by "
        "them turns counts into rates, and makes the curve end at (1, 1).\n\n"
        "The table has no row for a threshold above every score. There nothing is flagged "
        "and both rates are 0, so we add that point ourselves. Without it, the first step "
        "of the walk would be missing.\n\n"
        "The false-positive rate comes first because it is plotted across, as in "
        "`plt.plot(fpr, tpr)`."
    ),
)


@roc_points.working
def _(tps: Any, fps: Any) -> Steps:
    return {
        "the number of positives": tps[-1],
        "the number of negatives": fps[-1],
        "each row's true-positive rate": tps / tps[-1],
        "each row's false-positive rate": fps / fps[-1],
    }


@roc_points.mistake(
    "No starting point",
    "One point is missing. Where is the curve when nothing is flagged? "
    "Note that `+` joins lists, but adds arrays item by item.",
)
def _(tps: Any, fps: Any) -> Any:
    return fps / fps[-1], tps / tps[-1]


@roc_points.mistake("The axes swapped", "The two are swapped. The horizontal axis comes first.")
def _(tps: Any, fps: Any) -> Any:
    return np.append(0, tps / tps[-1]), np.append(0, fps / fps[-1])


@roc_points.mistake(
    "Divides by every example",
    "Your curve never reaches (1, 1). Each rate is a share of one class, not of all examples.",
)
def _(tps: Any, fps: Any) -> Any:
    return np.append(0, fps) / (tps[-1] + fps[-1]), np.append(0, tps) / (tps[-1] + fps[-1])


@roc_points.mistake(
    "Sums the running totals",
    "The counts are running totals already, so their sum counts examples many times over. "
    "Which row flags everything?",
)
def _(tps: Any, fps: Any) -> Any:
    return np.append(0, fps) / fps.sum(), np.append(0, tps) / tps.sum()


@roc_points.also_right
def _(tps: Any, fps: Any) -> Any:
    return np.pad([fps / max(fps), tps / max(tps)], [(0, 0), (1, 0)])


pair_auc = Function(
    "pair-auc",
    points=2,
    reference=roc_auc_score,
    visible=SMALL_EXAMPLES,
    hidden=scored_examples,
    edge=TIES,
    hints=(
        "Think of the grid of ticks and crosses. It has one square for every way of "
        "choosing one positive and one negative.",
        "Make a list of the positives' scores, and a list of the negatives' scores. Put a "
        "loop over one list inside a loop over the other. Give each pair its credit, and "
        "divide the total by the number of pairs.",
        "```python\n"
        "positives = [s for y, s in zip(y_true, scores) if ___]\n"
        "negatives = ___\n"
        "credit = 0\n"
        "for p in positives:\n"
        "    for n in negatives:\n"
        "        if ___:\n"
        "            credit += 1\n"
        "        elif ___:\n"
        "            credit += ___\n"
        "return credit / (___)\n"
        "```",
    ),
    explanation=(
        "The code builds the grid from the lesson. Indexing with `None` stands the "
        "positives' scores up as a column, while the negatives' scores stay a row. When "
        "NumPy compares a column with a row, it compares every item of one with every item "
        "of the other. Two nested loops do the same.\n\n"
        "The mean of a grid of `True` and `False` is the share that are `True`. So the "
        "first mean is the share of pairs ranked rightly, and the second is the share that "
        "are tied.\n\n"
        "A tie earns a half because a coin toss would order it rightly half of the time. "
        "That gives a model with one score for everything an AUC of 0.5, the same as "
        "guessing."
    ),
)


@pair_auc.working
def _(y_true: Any, scores: Any) -> Steps:
    leads = gaps(y_true, scores)
    return {
        "the number of pairs of one positive and one negative": leads.size,
        "the pairs that are ranked rightly": np.sum(leads > 0),
        "what all the pairs earn, with ties": np.sum(leads > 0) + np.sum(leads == 0) / 2,
    }


def gaps(y_true: Any, scores: Any) -> Any:
    truth, scores = np.asarray(y_true), np.asarray(scores, float)
    return np.subtract.outer(scores[truth == 1], scores[truth == 0])


@pair_auc.mistake("A tie counts as a loss", "A tied pair earns nothing from you. Is it wrong?")
def _(y_true: Any, scores: Any) -> Any:
    return np.mean(gaps(y_true, scores) > 0)


@pair_auc.mistake(
    "A tie counts as a win",
    "A tied pair earns full credit from you, so one score for everything would be perfect.",
)
def _(y_true: Any, scores: Any) -> Any:
    return np.mean(gaps(y_true, scores) >= 0)


@pair_auc.mistake(
    "Counts the pairs ranked wrongly",
    "That is the area above the curve. Which of the pair should have the higher score?",
)
def _(y_true: Any, scores: Any) -> Any:
    return np.mean(1 - np.sign(gaps(y_true, scores))) / 2


@pair_auc.mistake(
    "AUC from hard labels",
    "You cut the scores at 0.5 first, which throws their order away. AUC needs no threshold.",
)
def _(y_true: Any, scores: Any) -> Any:
    return np.mean(1 + np.sign(gaps(y_true, np.asarray(scores) >= 0.5))) / 2


@pair_auc.mistake(
    "Divides by the examples, not the pairs",
    "You divide by the number of examples. How many squares does the grid have?",
)
def _(y_true: Any, scores: Any) -> Any:
    return np.sum(1 + np.sign(gaps(y_true, scores))) / 2 / len(scores)


@pair_auc.mistake(
    "Compares a whole list with a number",
    "For a list, `y_true == 1` is one `False`, not one answer for each item. "
    "`np.asarray` turns a list into an array.",
)
def _(y_true: Any, scores: Any) -> Any:
    return np.mean(1 + np.sign(scores[y_true == 1][:, None] - scores[y_true == 0])) / 2


@pair_auc.also_right
def _(y_true: Any, scores: Any) -> Any:
    positives = [score for y, score in zip(y_true, scores) if y]
    negatives = [score for y, score in zip(y_true, scores) if not y]
    credit = [1 if p > n else 0.5 if p == n else 0 for p in positives for n in negatives]
    return sum(credit) / len(credit)


def library_average_precision(tps: np.ndarray, fps: np.ndarray) -> float:
    """Each row becomes one positive and one negative, weighted by how many it adds."""
    added = np.diff([tps, fps], prepend=0).ravel()
    scores = np.tile(-np.arange(len(tps)), 2)
    return average_precision_score(np.repeat([1, 0], len(tps)), scores, sample_weight=added)


average_precision = Function(
    "average-precision",
    points=2,
    reference=library_average_precision,
    visible=CURVE_EXAMPLES,
    hidden=lambda rng: [rows[1:] for rows in tables(rng)],
    hints=(
        "Each row of the table is one step. How wide is it, and how high?",
        "Go down the rows, and remember the recall of the row before, which starts at 0. "
        "For each row, work out recall and precision. Add the gain in recall times the "
        "precision to a running total.",
        "```python\n"
        "area, recall_before = 0, 0\n"
        "for tp, fp in zip(tps, fps):\n"
        "    recall_here = tp / ___\n"
        "    precision_here = ___\n"
        "    area += (___) * ___\n"
        "    recall_before = ___\n"
        "return area\n"
        "```",
    ),
    explanation=(
        "`np.diff` subtracts each count from the next, which gives the new finds in each "
        "row. `prepend=0` says that there were none before the first row, so the first step "
        "isn't lost. Dividing by the number of positives turns new finds into a gain in "
        "recall: the step's width.\n\n"
        "The step's height is that row's precision. Every row flags something, so there is "
        "no 0/0. A row that adds only false alarms has a width of 0, and needs no special "
        "code.\n\n"
        "The widths add up to 1. So AP really is an average: of the precision at which each "
        "positive was found."
    ),
)


@average_precision.working
def _(tps: Any, fps: Any) -> Steps:
    recall = tps / tps[-1]
    return {
        "each row's precision": tps / (tps + fps),
        "each row's recall": recall,
        "the recall that each row adds": np.diff(recall, prepend=0),
    }


@average_precision.mistake(
    "AP as a trapezoid",
    "You join the points with slopes. Each step is flat, at the precision where it ends.",
)
def _(tps: Any, fps: Any) -> Any:
    return np.trapezoid(np.append(1, tps / (tps + fps)), np.append(0, tps / tps[-1]))


@average_precision.mistake(
    "The plain mean of the precisions",
    "You give every row the same weight. How wide is the step of a row that finds nothing new?",
)
def _(tps: Any, fps: Any) -> Any:
    return np.mean(tps / (tps + fps))


@average_precision.mistake(
    "Drops the first step", "The first step is missing. What is recall before the first row?"
)
def _(tps: Any, fps: Any) -> Any:
    return np.diff(tps / tps[-1]) @ (tps / (tps + fps))[1:]


@average_precision.mistake(
    "Every step equally wide",
    "Your steps are all equally wide. With tied scores, one row can find several positives.",
)
def _(tps: Any, fps: Any) -> Any:
    return np.mean((tps / (tps + fps))[np.diff(tps, prepend=0) > 0])


@average_precision.mistake(
    "The row before the first is the last",
    "In Python, position -1 is the last row. What is recall before the first row?",
)
def _(tps: Any, fps: Any) -> Any:
    recall = tps / tps[-1]
    return (recall - np.roll(recall, 1)) @ (tps / (tps + fps))


@average_precision.also_right
def _(tps: Any, fps: Any) -> Any:
    total, before = 0, 0
    for tp, fp in zip(tps, fps):
        total += (tp - before) * tp / (tp + fp)
        before = tp
    return total / before


SIX_PARTS = [1, 0, 1, 0, 1, 0], [9, 7, 7, 5, 3, 1]

six_parts = Values(
    "six-parts",
    points=2,
    answers={
        "parts_auc": roc_auc_score(*SIX_PARTS),
        "parts_ap": average_precision_score(*SIX_PARTS),
    },
    pointers={
        "parts_auc": (
            "Worked backwards, that would mean the pairs earn {9 * value} in all. List every "
            "pair of one cracked part and one sound part. What does each earn?"
        ),
        "parts_ap": (
            "Worked backwards, that would mean the precisions just after the three finds add "
            "up to {3 * value}. Write out the sweep table. What are they?"
        ),
    },
    quantities={
        "what the pairs earn": 6.5,
        "the number of pairs that are ranked rightly, with no tie": 6,
        "the number of cracked-and-sound pairs": 9,
        "the number of all pairs of parts, alike or not": 15,
        "six parts times six": 36,
    },
    hints=(
        "The two 7s are tied. For the AUC they make a tied pair. For the AP they cross the "
        "threshold together, in one row.",
        "AUC: for each cracked part, count the sound parts that score lower, with a half "
        "for a tie. Divide by the number of pairs.\n\n"
        "AP: write the sweep table. For each row in which TP grows, multiply the gain in "
        "recall by that row's precision. Add those up.",
        "```text\n"
        "AUC = (___ + ___ + ___) / (___ × ___)\n\n"
        "threshold   TP    FP    gain in recall   precision\n"
        "    9        1     0         1/3            1/1\n"
        "    7       ___   ___        ___            ___\n"
        "    5       ___   ___        ___            ___\n"
        "    3       ___   ___        ___            ___\n"
        "    1       ___   ___        ___            ___\n"
        "```",
    ),
    explanation=(
        "**AUC.** Three cracked parts and three sound ones make 9 pairs. The cracked 9 "
        "beats all three sound parts. The cracked 7 beats two and ties with one, which "
        "earns 2.5. The cracked 3 beats one. That is 6.5 out of 9, or 0.722.\n\n"
        "**AP.** Recall grows by a third at thresholds 9, 7 and 3. At 9, the one flag is "
        "right. At 7, both 7s come in together, so 2 of 3 flags are right. At 3, it is 3 of "
        "5. The mean of those three precisions is 0.756.\n\n"
        "Taking the cracked 7 before the sound one would give a precision of 2/2. That uses "
        "the truth to break the tie, which the scanner can't do."
    ),
)
six_parts.mistake(
    "parts_auc", 6 / 9, "A tie counts as a loss", "One pair is tied. What does it earn?"
)
six_parts.mistake(
    "parts_auc", 7 / 9, "A tie counts as a win", "One pair is tied. Is it ranked rightly?"
)
six_parts.mistake(
    "parts_ap",
    (1 + 1 + 3 / 5) / 3,
    "Tied scores split",
    "You flag the cracked 7 before the sound 7. No threshold can do that.",
)
six_parts.mistake(
    "parts_ap",
    (1 + 2 / 3 + 2 / 4 + 3 / 5 + 3 / 6) / 5,
    "The plain mean of the precisions",
    "You average over every threshold. Only those that raise recall have a step.",
)

brochure = Values(
    "brochure",
    points=2,
    answers={"brochure_alarms": 1000, "fpr_needed": 360 / 20_000},
    pointers={
        "brochure_alarms": (
            "Test it: that is a false-positive rate of {value / 20000}. Which payments can "
            "raise a false alarm, and what share of them do?"
        ),
        "fpr_needed": (
            "Test it: that rate gives {20000 * value} false alarms a day. How many real "
            "alarms are there, and is that half of them all?"
        ),
    },
    quantities={
        "the number of frauds": 400,
        "the number of honest payments": 20000,
        "the number of all the payments": 20400,
        "the number of frauds that are found": 360,
        "the number of frauds that are missed": 40,
        "the brochure's false alarms": 1000,
        "all the brochure's alarms": 1360,
        "the honest payments that are left alone": 19000,
    },
    hints=(
        "A false-positive rate is a share of one class. Which of the two classes can raise "
        "a false alarm?",
        "For the first number, apply the rate to that class. For the second, start by "
        "counting the frauds that are found in a day. Work out how many false alarms would "
        "make half of all the alarms real, and turn that count back into a rate.",
        "```text\n"
        "false alarms a day    = 0.05 * ___\n"
        "finds a day           = ___ * 400\n"
        "false alarms allowed  = ___      (half of all the alarms are finds)\n"
        "rate needed           = false alarms allowed / ___\n"
        "```",
    ),
    explanation=(
        "The false-positive rate is a share of the honest payments: 5% of 20,000 is 1,000 "
        "false alarms a day. Recall is a share of the frauds: 90% of 400 is 360 finds. So "
        "only 360 of the 1,360 alarms are real, a precision of 0.26.\n\n"
        "For half of the alarms to be real, there must be one false alarm for each find. "
        "That allows 360 of the 20,000, a rate of 0.018.\n\n"
        "On an ROC plot, 0.05 and 0.018 both look close to the left edge. Turn a rate into "
        "a count a day before you judge it."
    ),
)
brochure.mistake(
    "brochure_alarms",
    1020,
    "FPR as a share of every example",
    "A fraud can't be a false alarm. Which payments is the rate a share of?",
)
brochure.mistake(
    "brochure_alarms",
    20,
    "FPR as a share of the positives",
    "That is 5% of the frauds. Which row of the matrix holds the false alarms?",
)
brochure.mistake(
    "brochure_alarms",
    1360,
    "Counts every alarm",
    "That is all the alarms, and some of them are real.",
)
brochure.mistake(
    "fpr_needed",
    180 / 20_000,
    "Half as many false alarms as finds",
    "If half of the alarms are real, how many false alarms come with each find?",
)
brochure.mistake(
    "fpr_needed",
    0.5,
    "FPR as 1 − precision",
    "That is the share of alarms that are false. The rate is a share of the honest payments.",
)
brochure.mistake(
    "fpr_needed",
    400 / 20_000,
    "Assumes that every positive is found",
    "That allows one false alarm for each fraud. Does every fraud raise an alarm?",
)

rare_positives = Written(
    "rare-positives",
    hints=(
        "The sampling shrank one row of the matrix and left the other whole. Which counts "
        "are in the row that shrank?",
        "Rebuild the matrix for the whole day, by scaling up that row alone. Work out "
        "recall, precision and the number of alarms again. For the AUC, think of its pairs: "
        "does a random sample of honest payments score differently from all of them?",
        "The whole day has TP = ___, FN = ___, FP = ___ and TN = ___.\n\n"
        '"___ and ___ will hold, because ___. But each honest payment in the test set '
        'stands for ___. So expect about ___ alarms a day, and a precision of about ___."',
    ),
)


def rows_of(thresholds: np.ndarray, tps: np.ndarray, fps: np.ndarray) -> list[Any]:
    return list(zip(thresholds.tolist(), tps.tolist(), fps.tolist()))


def most_found(thresholds: Any, tps: Any, fps: Any, budget: int) -> float:
    allowed = [(tp, t) for t, tp, fp in rows_of(thresholds, tps, fps) if fp <= budget]
    return max(allowed)[1] if allowed else math.nan


def budgets(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    for thresholds, tps, fps in tables(rng):
        yield thresholds, tps, fps, int(rng.choice(fps))
        if len(tps) < 25:
            yield from [(thresholds, tps, fps, 0), (thresholds, tps, fps, 1000)]


within_budget = Function(
    "within-budget",
    points=2,
    reference=most_found,
    visible=[
        (*SMALL_TABLES[0], 3),
        (*SMALL_TABLES[0], 2),
        (*SMALL_TABLES[1], 2),
        (*SMALL_TABLES[2], 5),
        (*SMALL_TABLES[1], 0),
        (*SMALL_TABLES[3], 0),
        (*table([0, 0, 2], [1, 2, 3]), 2),
        (np.array([1.0, 0.0, -1.0]), np.array([1, 2, 2]), np.array([0, 0, 2]), 1),
    ],
    hidden=budgets,
    edge=Edge(
        "a budget too small to find anything. The result is `nan` only if no row is within it",
        lambda thresholds, tps, fps, budget: not tps[fps <= budget].any(),
    ),
    hints=(
        "There are two stages: set aside the rows that break the budget, and then find the "
        "best of those that are left.",
        "Go down the table, and remember the best threshold so far and its TP. Replace them "
        "only when a row is within the budget and finds strictly more, so that a tie stays "
        "with the higher threshold. Choose starting values that even a row with no finds "
        "will beat.",
        "```python\n"
        "best, most_found = ___, ___\n"
        "for threshold, tp, fp in zip(thresholds, tps, fps):\n"
        "    if ___ and ___:\n"
        "        best, most_found = ___, ___\n"
        "return best\n"
        "```",
    ),
    explanation=(
        "`allowed` holds one `True` or `False` for each row, and indexing with it keeps the "
        "rows that are within the budget. If it keeps none, there is no threshold to "
        "return. That test must come first, because `np.argmax` fails on an empty array.\n\n"
        "`np.argmax` gives the first of several equal values, and the table starts with the "
        "highest threshold, so ties go the right way. The position that it gives is among "
        "the allowed rows, so it is looked up among the allowed thresholds.\n\n"
        "Why prefer the higher threshold? If two rows find the same number, the lower one "
        "has only added false alarms."
    ),
)


@within_budget.working
def _(thresholds: Any, tps: Any, fps: Any, budget: int) -> Steps:
    allowed = fps <= budget
    if not allowed.any():
        return {}
    return {
        "the number of rows within the budget": allowed.sum(),
        "the true positives of those rows": tps[allowed],
    }


@within_budget.mistake(
    "Spends the whole budget",
    "You take the lowest threshold allowed. Do its last false alarms buy any more finds?",
)
def _(thresholds: Any, tps: Any, fps: Any, budget: int) -> Any:
    return min(thresholds[fps <= budget], default=math.nan)


@within_budget.mistake("< in place of <=", "Using exactly the budget is allowed.")
def _(thresholds: Any, tps: Any, fps: Any, budget: int) -> Any:
    return thresholds[np.argmax(tps[fps < budget])] if fps[0] < budget else math.nan


@within_budget.mistake(
    "argmax lands on 0 when nothing is allowed",
    "That threshold breaks the budget. `argmax` gives 0 even when no row qualifies.",
)
def _(thresholds: Any, tps: Any, fps: Any, budget: int) -> Any:
    return thresholds[np.argmax(tps * (fps <= budget))]


@within_budget.mistake(
    "The recall in place of the threshold",
    "That is the best recall. Return the threshold that reaches it.",
)
def _(thresholds: Any, tps: Any, fps: Any, budget: int) -> Any:
    return max(tps[fps <= budget], default=math.nan) / tps[-1]


@within_budget.mistake(
    "The position in place of the threshold",
    "That is the best row's position. Return the threshold in that row.",
)
def _(thresholds: Any, tps: Any, fps: Any, budget: int) -> Any:
    return np.argmax(tps[fps <= budget]) if fps[0] <= budget else math.nan


@within_budget.mistake(
    "Passes over rows that find nothing",
    "Some rows are within this budget, though they find nothing. "
    "If your best so far starts at 0, can one of them ever beat it?",
)
def _(thresholds: Any, tps: Any, fps: Any, budget: int) -> Any:
    found = tps * (fps <= budget)
    return thresholds[np.argmax(found)] if found.any() else math.nan


@within_budget.also_right
def _(thresholds: Any, tps: Any, fps: Any, budget: int) -> Any:
    best, most = float("nan"), -1
    for threshold, tp, fp in zip(thresholds, tps, fps):
        if fp <= budget and tp > most:
            best, most = threshold, tp
    return best


# The rows' precisions agree to three decimal places, and so do their F1s.
CLOSE_CALL = table([4000, 4001], [1000, 1001])
ROUNDS_FIRST = (
    "Rounds before choosing",
    "These two rows are very close, but not tied. If you round before you compare them, they look "
    "the same.",
)


def most_precise(thresholds: Any, tps: Any, fps: Any, floor: float) -> float:
    rows = [row for row in rows_of(thresholds, tps, fps) if row[1] >= Fraction(floor) * tps[-1]]
    return max(rows, key=lambda row: (Fraction(row[1], row[1] + row[2]), row[1]))[0]


above_floor = Function(
    "above-floor",
    points=2,
    reference=most_precise,
    visible=[
        (*SMALL_TABLES[0], 0.5),
        (*table([1, 2, 3, 3], [0, 0, 1, 2]), 0.25),
        (*SMALL_TABLES[1], 0.5),
        (*SMALL_TABLES[2], 1.0),
        (*table([4, 7], [1, 2]), 0.5),
        (*CLOSE_CALL, 0.5),
        (*table([1, 1, 2, 2], [1, 2, 2, 5]), 0.5),
    ],
    # Floors that are exact in binary, so that dividing and multiplying agree at the boundary.
    hidden=lambda rng: [
        (*rows, floor)
        for rows in tables(rng)
        for floor in rng.choice([0.125, 0.25, 0.5, 0.75, 0.875, 1], 2, replace=False).tolist()
    ],
    hints=(
        "Precision goes up and down along the table, so the first row that reaches the "
        "floor may not be the best. You have to look at them all.",
        "Go down the table, working out each row's recall and precision. Remember the best "
        "precision so far among the rows that reach the floor. Lower thresholds come later, "
        "so let a row that only equals the best take its place.",
        "```python\n"
        "best, best_precision = None, -1\n"
        "for threshold, tp, fp in zip(thresholds, tps, fps):\n"
        "    recall_here = ___\n"
        "    precision_here = ___\n"
        "    if ___ and ___:\n"
        "        best, best_precision = ___, ___\n"
        "return best\n"
        "```",
    ),
    explanation=(
        "`np.where` keeps the precision of each row that reaches the floor, and gives every "
        "other row −1. No real precision is that low, so those rows can't win. Marking "
        "rows, instead of removing them, keeps the array lined up with `thresholds`.\n\n"
        "The second line picks every threshold that has the best precision, and takes the "
        "lowest. `np.argmax` would take the first, which is the highest. At equal precision "
        "the lower threshold finds more, so it is the better buy."
    ),
)


@above_floor.working
def _(thresholds: Any, tps: Any, fps: Any, floor: float) -> Steps:
    recall = tps / tps[-1]
    allowed = recall >= floor
    return {
        "each row's recall": recall,
        "the number of rows that reach the floor": allowed.sum(),
        "the best precision among them": np.max((tps / (tps + fps))[allowed]),
    }


@above_floor.mistake(
    "Stops at the first threshold that reaches the floor",
    "You stop as soon as recall reaches the floor. Can precision rise again further down?",
)
def _(thresholds: Any, tps: Any, fps: Any, floor: float) -> Any:
    return thresholds[np.argmax(tps / tps[-1] >= floor)]


@above_floor.mistake(
    "A tie goes to the higher threshold",
    "Two thresholds are equally precise here, and you take the one that finds less. "
    "`argmax` picks the first of equals.",
)
def _(thresholds: Any, tps: Any, fps: Any, floor: float) -> Any:
    return thresholds[np.argmax(tps / (tps + fps) * (tps / tps[-1] >= floor))]


@above_floor.mistake(
    "A position in the filtered rows used on all rows",
    "You find a position among the allowed rows, then look it up among all the thresholds.",
)
def _(thresholds: Any, tps: Any, fps: Any, floor: float) -> Any:
    precision = (tps / (tps + fps))[tps / tps[-1] >= floor]
    return thresholds[np.flatnonzero(precision == precision.max())[-1]]


@above_floor.mistake(*ROUNDS_FIRST)
def _(thresholds: Any, tps: Any, fps: Any, floor: float) -> Any:
    precision = np.where(tps / tps[-1] >= floor, tps / (tps + fps), -1).round(3)
    return thresholds[precision == precision.max()].min()


@above_floor.also_right
def _(thresholds: Any, tps: Any, fps: Any, floor: float) -> Any:
    rows = zip(thresholds, tps, fps)
    return min((fp / tp, t) for t, tp, fp in rows if tp >= floor * max(tps))[1]


def by_f1(thresholds: Any, tps: Any, fps: Any) -> list[tuple[Fraction, float]]:
    rows, positives = rows_of(thresholds, tps, fps), int(tps[-1])
    return sorted((Fraction(2 * tp, tp + fp + positives), t) for t, tp, fp in rows)


def tables_with_one_best(rng: np.random.Generator) -> Iterator[Table]:
    for rows in [*tables(rng), *tables(rng)]:
        *_, (second, _), (best, _) = by_f1(*rows)
        if best > second:
            yield rows


best_f1_threshold = Function(
    "best-f1-threshold",
    points=2,
    reference=lambda *rows: by_f1(*rows)[-1][1],
    visible=[*SMALL_TABLES, table([1, 4, 5], [0, 4, 20]), table([1, 4, 5], [0, 0, 1]), CLOSE_CALL],
    hidden=tables_with_one_best,
    edge=Edge("a first row with no true positive", lambda thresholds, tps, fps: tps[0] == 0),
    hints=(
        "F1 needs TP, FN and FP. The table has two of them. How can you get the third from "
        "the number of positives?",
        "Work out FN for every row, and then F1 for every row. Use the form of F1 that is "
        "written with counts, because the other form gives 0/0 when TP is 0. Find the "
        "position of the largest F1, and return the threshold at that position.",
        "Arithmetic on arrays works on every row at once.\n\n"
        "```python\n"
        "misses = ___ - tps\n"
        "f1_by_row = ___ / (___)\n"
        "best_row = np.argmax(___)\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "The last row flags everything, so `tps[-1]` is the number of positives. Whatever a "
        "row has not found, it has missed. With the three counts as arrays, one line gives "
        "F1 for every row, and `np.argmax` gives the position of the best.\n\n"
        "The form with counts matters. In a row with no finds, precision and recall are "
        "both 0, and the other form gives `nan`. `np.argmax` treats `nan` as the largest "
        "value, so it would choose one of the worst rows, with no error."
    ),
)


@best_f1_threshold.working
def _(thresholds: Any, tps: Any, fps: Any) -> Steps:
    misses = tps[-1] - tps
    return {
        "the number of positives": tps[-1],
        "each row's misses": misses,
        "each row's F1": 2 * tps / (2 * tps + misses + fps),
    }


@best_f1_threshold.mistake(
    "argmax lands on nan",
    "With no true positive, precision and recall are both 0, so your F1 is 0/0, and `argmax` "
    "takes `nan` for the largest. Which form of F1 has no such gap?",
)
def _(thresholds: Any, tps: Any, fps: Any) -> Any:
    precision, recall = tps / (tps + fps), tps / tps[-1]
    return thresholds[np.argmax(2 * precision * recall / (precision + recall))]


@best_f1_threshold.mistake(
    "The F1 in place of the threshold", "That is the best F1. Return the threshold that gives it."
)
def _(thresholds: Any, tps: Any, fps: Any) -> Any:
    return np.max(2 * tps / (tps + fps + tps[-1]))


@best_f1_threshold.mistake(
    "Leaves out the misses",
    "You pick the best precision. F1 counts the misses too: how many are there in each row?",
)
def _(thresholds: Any, tps: Any, fps: Any) -> Any:
    return thresholds[np.argmax(2 * tps / (2 * tps + fps))]


@best_f1_threshold.mistake(*ROUNDS_FIRST)
def _(thresholds: Any, tps: Any, fps: Any) -> Any:
    return thresholds[np.argmax((2 * tps / (tps + fps + tps[-1])).round(3))]


@best_f1_threshold.also_right
def _(thresholds: Any, tps: Any, fps: Any) -> Any:
    return thresholds[np.nanargmax(2 / ((tps + fps) / tps + tps[-1] / tps))]


two_filters = Values(
    "two-filters",
    points=0,
    answers={"logistic_finds": 1148, "forest_finds": 1429},
    quantities={
        "the number of all the spams": 1813,
        "the number of genuine emails": 2788,
        "the budget": 20,
        "the number of spams that the logistic filter misses": 1813 - 1148,
        "the number of spams that the forest misses": 1813 - 1429,
    },
    pointers={
        "logistic_finds": (
            "Test it: at your threshold, count the spams and the genuine emails that are "
            "flagged. The genuine ones must be 20 at most, and a lower threshold must break "
            "that budget."
        ),
        "forest_finds": (
            "Test the threshold on the forest's own scores. It must flag 20 genuine "
            "emails at most, and a lower one must break that budget."
        ),
    },
    hints=(
        "This is exercise 8 again, but you want the number of finds, not the threshold. "
        "Each filter needs its own sweep table.",
        "Call `roc_curve` with `drop_intermediate=False`, and multiply each rate by the "
        "size of its class. Round the results to whole numbers. Keep the rows that are "
        "within the budget, and take the largest TP among them.",
        "```python\n"
        "def most_finds(scored):\n"
        "    fpr, tpr, cuts = roc_curve(___, ___, drop_intermediate=False)\n"
        "    fps = np.round(fpr * ___)\n"
        "    tps = np.round(___)\n"
        "    return max(tps[___])\n\n\n"
        "logistic_finds = most_finds(___)\n"
        "forest_finds = ___\n"
        "```",
    ),
    explanation=(
        "A sweep table works, but one budget has a short cut. Sort the genuine emails by "
        "score. You may flag the top 20, so the threshold must stay above the 21st from the "
        "top. Every spam that scores above that email can be caught, and no other can.\n\n"
        "The logistic regression catches 1,148 of the 1,813 spams, and the forest catches "
        "1,429. That is a recall of 0.633 against 0.788, from two models whose AUCs differ "
        "by 0.004.\n\n"
        "We chose each threshold on the same emails that we counted, so both figures are a "
        "little hopeful."
    ),
)
for variable, with_19_alarms, at_one_half in [
    ("logistic_finds", 1091, 1658),
    ("forest_finds", 1411, 1670),
]:
    two_filters.mistake(
        variable,
        with_19_alarms,
        "Stops short of the budget",
        "A lower threshold catches more, and still keeps to the budget. Exactly 20 is allowed.",
    )
    two_filters.mistake(
        variable,
        at_one_half,
        "The default threshold",
        "That is what it catches at 0.5. How many genuine emails does it lose there?",
    )
    two_filters.mistake(
        variable,
        two_filters.answers[variable] / 1813,
        "A share for a count",
        "That is the recall. How many spams is it?",
    )
