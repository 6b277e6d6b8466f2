"""Costs and calibration."""

import math
from collections.abc import Iterator
from fractions import Fraction
from statistics import mean
from typing import Any

import numpy as np
from sklearn.metrics import brier_score_loss

from course.checking.exercises import Edge, Function, Values, Written

from .cases import Steps, random_counts, random_labels, sparse_counts


def priced_counts(rng: np.random.Generator) -> Iterator[tuple[float, ...]]:
    for counts in random_counts(rng):
        yield *counts, *rng.uniform(0.1, 50, 2).round(2).tolist()
    for counts in sparse_counts(rng):
        yield *counts, *rng.integers(1, 400, 2).tolist()


mean_cost = Function(
    "mean-cost",
    points=1,
    reference=lambda tp, fn, fp, tn, c_fp, c_fn: float(
        np.average([0, c_fn, c_fp, 0], weights=[tp, fn, fp, tn])
    ),
    visible=[
        (1, 1, 2, 6, 1, 5),
        (3, 2, 1, 1, 4, 10),
        (8, 2, 32, 958, 4, 300),
        (2, 0, 3, 4, 0.5, 7),
        (2, 1, 3, 4, 0.125, 7),
    ],
    hidden=priced_counts,
    hints=(
        "Only two of the four cells cost anything. Which two, and which price goes with each?",
        "First work out the bill: each kind of mistake times its own price, added up. Then share "
        "the bill among all the examples, including the ones that the model got right.",
        "```python\nbill = ___ * fp + ___ * fn\nexamples = ___\nreturn ___ / ___\n```",
    ),
    explanation=(
        "The numerator is the bill. False alarms are `fp` and misses are `fn`, and each meets its "
        "own price. The denominator holds all four cells, because a right answer is free but is "
        "still an example. Try model B: (4 × 32 + 300 × 2)/1,000 = €0.728. With both prices at 1 "
        "the formula becomes the error rate, which is a quick way to test it."
    ),
)


@mean_cost.working
def _(tp: int, fn: int, fp: int, tn: int, c_fp: float, c_fn: float) -> Steps:
    return {"the bill": c_fp * fp + c_fn * fn, "the number of examples": tp + fn + fp + tn}


@mean_cost.mistake(
    "The prices swapped",
    "Each price is on the other mistake. The counts come as FN then FP, but look at the order "
    "of the prices.",
)
def _(tp: int, fn: int, fp: int, tn: int, c_fp: float, c_fn: float) -> Any:
    return (c_fp * fn + c_fn * fp) / (tp + fn + fp + tn)


@mean_cost.mistake("The total for the mean", "That is the whole bill. What is it for one example?")
def _(tp: int, fn: int, fp: int, tn: int, c_fp: float, c_fn: float) -> Any:
    return c_fp * fp + c_fn * fn


@mean_cost.mistake(
    "The cost per mistake",
    "You share the bill among the mistakes. Right answers are free, but they are examples too.",
)
def _(tp: int, fn: int, fp: int, tn: int, c_fp: float, c_fn: float) -> Any:
    return (c_fp * fp + c_fn * fn) / (fn + fp)


@mean_cost.mistake("Missing brackets", "Python divides before it adds. Check your brackets.")
def _(tp: int, fn: int, fp: int, tn: int, c_fp: float, c_fn: float) -> Any:
    return c_fp * fp + c_fn * fn / (tp + fn + fp + tn)


@mean_cost.also_right
def _(tp: int, fn: int, fp: int, tn: int, alarm: float, miss: float) -> Any:
    shares = np.array([tp, fn, fp, tn]) / (tp + fn + fp + tn)
    return shares[1] * miss + shares[2] * alarm


third_model = Values(
    "third-model",
    points=2,
    answers={"bill_c": 480, "tie_price": 176},
    pointers={
        "bill_c": (
            "Worked backwards, that is the price of {value / 4} false alarms. How many misses"
            " does C make, and how many false alarms?"
        ),
        "tie_price": (
            "Test it: at that price, B's whole bill is €{32 * 4 + 2 * value}. Is that C's bill?"
        ),
    },
    quantities={
        "the number of C's false alarms": 120,
        "the number of C's flags": 130,
        "the cost of B's false alarms": 128,
        "B's bill at €300 a miss": 728,
        "C's bill less the cost of B's false alarms": 352,
    },
    hints=(
        "Write down model C's four counts first. Of its 130 flags, how many are mistakes?",
        "C misses nothing, so its bill is the same whatever a miss costs. B has 32 false alarms "
        "and 2 misses, so its bill grows with the price of a miss. Call that price m, set the two "
        "bills equal, and solve for m.",
        "```python\n"
        "bill_c = (___ - ___) * 4\n"
        "# At the tie, 32 * 4 + 2 * tie_price equals bill_c.\n"
        "tie_price = (___ - ___) / ___\n"
        "```",
    ),
    explanation=(
        "Ten of C's 130 flags are finds, so 120 are false alarms, and its bill is 120 × €4 = "
        "€480. It has no misses, so that bill never moves. B pays €128 for its false alarms, plus "
        "two misses. The bills are equal when 128 + 2m = 480, so m = €176. Together with the "
        "lesson's first tie, that settles the choice at any price: A wins below €16, B from €16 "
        "to €176, and C above that."
    ),
)
third_model.mistake(
    "bill_c",
    130 * 4,
    "Every flag charged as a false alarm",
    "You charge for every flag. Some of them are finds, and those are free.",
)
third_model.mistake(
    "bill_c", 120 * 300, "The prices swapped", "Are model C's mistakes misses or false alarms?"
)
third_model.mistake(
    "bill_c",
    0.48,
    "The mean for the total",
    "That is for one payment. Give the bill for all 1,000.",
)
third_model.mistake(
    "tie_price",
    480 / 2,
    "Leaves out one model's false alarms",
    "Model B pays for false alarms too, not only for misses.",
)
third_model.mistake(
    "tie_price",
    176 / 4,
    "The ratio for the price",
    "Two slips give that. Is it a number of false alarms, and not of euros? Or did you share "
    "the gap between the bills among more misses than B makes?",
)
third_model.mistake(
    "tie_price",
    (520 - 128) / 2,
    "Every flag charged as a false alarm",
    "Your method is right, but it starts from a bill that charges for model C's finds.",
)
third_model.mistake(
    "tie_price", 480 / 10, "Compared with model A", "That is the tie with model A. The rival is B."
)


def scored_examples(rng: np.random.Generator, size: int, share: float) -> tuple[Any, Any]:
    """Labels, and scores that lean towards them, in no order and with many ties."""
    truth = random_labels(rng, size, share)
    levels = np.sort(rng.uniform(0.01, 0.99, min(size, 40)).round(3))
    ranks = (0.65 * rng.random(size) + 0.35 * truth) * len(levels)
    return truth, levels[ranks.astype(int)]


def priced_scores(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    for size, share in [(6, 0.5), (9, 0.4), (15, 0.6), (24, 0.3), (60, 0.1)]:
        truth, scores = scored_examples(rng, size, share)
        yield truth, scores, 4, int(rng.integers(5, 40))
        yield truth.tolist(), scores.tolist(), int(rng.integers(3, 12)), 2
    yield [0, 1, 1, 0, 1], [0.0, 1.0, 0.0, 0.37, 0.52], 2, 9
    yield [1, 1, 1], [0.62, 0.17, 0.4], 5, 3
    yield [1, 1, 0, 0, 0, 1], [0.44, 0.91, 0.44, 0.44, 0.2, 0.73], 3, 4
    yield [0, 0, 0], [0.3, 1.0, 0.55], 1, 50
    yield np.array([1, 0, 1, 0, 1]), np.array([0.15, 0.35, 0.55, 0.75, 0.95]), 7, 7
    yield [0, 1, 0], [0.85, 0.65, 0.25], 6, 6


def bill_at(threshold: float, y_true: Any, scores: Any, c_fp: int, c_fn: int) -> int:
    wrong = [truth for truth, score in zip(y_true, scores) if truth != (score >= threshold)]
    return c_fp * wrong.count(0) + c_fn * wrong.count(1)


def candidates(scores: Any) -> list[float]:
    return [math.inf, *sorted(set(scores), reverse=True)]


def cheapest_thresholds(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> list[float]:
    """Every candidate that has the lowest bill, highest first."""
    bills = {t: bill_at(t, y_true, scores, c_fp, c_fn) for t in candidates(scores)}
    lowest = min(bills.values())
    return [threshold for threshold, bill in bills.items() if bill == lowest]


def is_tie_or_flags_nothing(*arguments: Any) -> bool:
    best = cheapest_thresholds(*arguments)
    return len(best) > 1 or math.inf in best


cheapest_threshold = Function(
    "cheapest-threshold",
    points=3,
    reference=lambda *arguments: cheapest_thresholds(*arguments)[0],
    visible=[
        ([1, 0, 1], [0.9, 0.6, 0.3], 1, 5),
        ([1, 0, 1], [0.9, 0.6, 0.3], 5, 1),
        ([1, 1, 0, 0], [0.8, 0.5, 0.5, 0.5], 2, 3),
        ([0, 1, 1, 0], [0.5, 0.8, 0.5, 0.5], 2, 3),
        (np.array([0, 1, 0, 1, 1]), np.array([0.412, 0.7, 0.1, 0.418, 0.95]), 4, 300),
        ([0, 1], [0.7, 0.4], 3, 1),
        ([1, 0, 1], [0.9, 0.6, 0.3], 2, 2),
        ([1, 0, 1], [0.3, 0.6, 0.9], 2, 2),
        ([1, 1], [0.0, 0.6], 1, 1),
    ],
    hidden=priced_scores,
    edge=Edge(
        "ties for the lowest bill, and inputs where it is cheapest to flag nothing",
        is_tie_or_flags_nothing,
    ),
    hints=(
        "Start with a smaller problem. Given just one threshold, how would you work out its bill?",
        "Make a list of candidates: the scores, and `np.inf`. For each one, flag the scores that "
        "reach it, count the false alarms and the misses, and price them. Remember the best so "
        "far. If you go from the highest candidate to the lowest, a tie should not replace the "
        "best.",
        "```python\n"
        "y_true, scores = np.asarray(y_true), np.asarray(scores)\n"
        "best, lowest = None, np.inf\n"
        "for threshold in sorted(list(scores) + [___], reverse=True):\n"
        "    fp = np.sum((scores >= threshold) & (___))\n"
        "    fn = np.sum((___) & (___))\n"
        "    bill = ___\n"
        "    if ___:\n"
        "        best, lowest = threshold, bill\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "The inner function prices one threshold: a false alarm is flagged and not positive, and "
        "a miss is positive and not flagged. Between two neighbouring scores the flags stay the "
        "same, so the distinct scores cover every possible matrix but one. `np.inf` adds that "
        "one, in which nothing is flagged. `min(..., key=bill)` returns the candidate, not its "
        "bill, and keeps the first of any that tie. That is why the candidates are listed from "
        "the highest down."
    ),
)


@cheapest_threshold.working
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Steps:
    tried = candidates(scores)

    def each_bill(*prices: int) -> list[int]:
        return [bill_at(threshold, y_true, scores, *prices) for threshold in tried]

    return {
        "the candidates": tried,
        "each one's false alarms": each_bill(1, 0),
        "each one's misses": each_bill(0, 1),
        "each one's bill": each_bill(c_fp, c_fn),
    }


@cheapest_threshold.mistake(
    "t* on raw scores",
    "That formula holds only for calibrated probabilities, and these scores may be anything. "
    "Use the labels to find what each candidate really costs.",
)
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    return c_fp / (c_fp + c_fn)


@cheapest_threshold.mistake(
    "The prices swapped",
    "Each price is on the other mistake. A negative that gets flagged is a false alarm.",
)
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    return min(candidates(scores), key=lambda t: bill_at(t, y_true, scores, c_fn, c_fp))


@cheapest_threshold.mistake(
    "> for >=", "An example whose score equals the threshold is flagged. Is it in your code?"
)
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    return min(candidates(scores), key=lambda t: bill_at(t + 1e-9, y_true, scores, c_fp, c_fn))


@cheapest_threshold.mistake(
    "The bill for the threshold", "That is the lowest bill. Return the threshold that gives it."
)
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    return min(bill_at(t, y_true, scores, c_fp, c_fn) for t in candidates(scores))


@cheapest_threshold.mistake(
    "Tied scores split",
    "You flag the examples one at a time, but a threshold can't part two that share a score.",
)
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    order = np.argsort(-np.asarray(scores), kind="stable")
    changes = np.where(np.asarray(y_true)[order] == 1, -c_fn, c_fp)
    return [math.inf, *np.asarray(scores)[order]][np.argmin([0, *np.cumsum(changes)])]


@cheapest_threshold.mistake(
    "A grid of thresholds",
    "An even grid can step over the best threshold. Take the candidates from the scores.",
)
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    grid = candidates(np.arange(101) / 100)
    return min(grid, key=lambda t: bill_at(t, y_true, scores, c_fp, c_fn))


@cheapest_threshold.mistake(
    "Never tries flagging nothing",
    "Even the highest score flags one example. Which candidate flags none?",
)
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    return min(candidates(scores)[1:], key=lambda t: bill_at(t, y_true, scores, c_fp, c_fn))


@cheapest_threshold.mistake(
    "The lowest of tied thresholds",
    "Two thresholds share the lowest bill here. Which of them does the exercise ask for?",
)
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    return min(candidates(scores)[::-1], key=lambda t: bill_at(t, y_true, scores, c_fp, c_fn))


@cheapest_threshold.mistake(
    "+ on an array adds, and doesn't join",
    "It works on lists only. On an array, `+` adds to every score and doesn't append. "
    "`list(scores)` makes a list of either.",
)
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    tried = sorted(scores + [math.inf], reverse=True)
    return min(tried, key=lambda t: bill_at(t, y_true, scores, c_fp, c_fn))


@cheapest_threshold.also_right
def _(y_true: Any, scores: Any, c_fp: int, c_fn: int) -> Any:
    best, lowest = None, math.inf
    for threshold in sorted(scores) + [math.inf]:
        cost = bill_at(threshold, y_true, scores, c_fp, c_fn) / len(scores)
        if cost <= lowest:
            best, lowest = threshold, cost
    return best


prices_and_thresholds = Values(
    "prices-and-thresholds",
    points=2,
    answers={"spam_threshold": 0.875, "alarms_per_miss": 19},
    pointers={
        "spam_threshold": (
            "Worked backwards, that makes a false alarm {value / (1 - value)} times as bad as"
            " a miss. Which mistake is losing a genuine email, and how bad is it?"
        ),
        "alarms_per_miss": (
            "Test it: if a false alarm costs 1 and a miss costs that, then t* is {1 / (1 + "
            "value)}, and not 0.05."
        ),
    },
    hints=(
        "Only the ratio of the prices matters, so you may call the cheaper mistake €1.",
        "For the mail service, decide which mistake is the false alarm, and put both prices into "
        "the formula for t*. For the clinic, let a false alarm cost 1 and a miss cost m. You know "
        "t*, so solve the same formula for m.",
        "```python\n"
        "spam_threshold = ___ / (___ + ___)  # a lost genuine email is a false alarm\n"
        "# The clinic's threshold says that 1 / (1 + m) equals 0.05.\n"
        "alarms_per_miss = ___\n"
        "```",
    ),
    explanation=(
        "Spam is positive, so losing a genuine email is a false alarm. With prices of 7 and 1, t* "
        "= 7/8 = 0.875: the filter must be very sure before it acts. For the clinic, 1/(1 + m) = "
        "0.05 gives 1 + m = 20, so m = 19. It is 19 and not 20 because, of 20 patients at that "
        "probability, 1 is ill and 19 are not. Every threshold on a probability implies a ratio "
        "of prices, whether or not anybody chose one."
    ),
)
prices_and_thresholds.mistake(
    "spam_threshold",
    1 / 8,
    "The ratio inverted",
    "When a false alarm is the dearer mistake, should the filter need more certainty or less?",
)
prices_and_thresholds.mistake(
    "spam_threshold",
    7,
    "C_FP/C_FN",
    "One price over the other gives the odds at the tie. A threshold is a probability.",
)
prices_and_thresholds.mistake(
    "spam_threshold",
    6 / 7,
    "One price in the denominator",
    "Nearly. Give each mistake a price, and look at the denominator of t*.",
)
prices_and_thresholds.mistake(
    "alarms_per_miss",
    20,
    "C_FP/C_FN",
    "Nearly. You took the threshold to be one price over the other. Look at its denominator.",
)
prices_and_thresholds.mistake(
    "alarms_per_miss",
    1 / 19,
    "The ratio inverted",
    "That makes a miss the cheaper mistake. Would such a clinic act on a chance of only 5%?",
)


def where_choices_tie(c_fp: float, c_fn: float, c_tp: float) -> float:
    """The saving from a flag is a straight line in p, so its two ends fix where it is 0."""
    return float(np.interp(0, [0 - c_fp, c_fn - c_tp], [0, 1]))


def three_prices(rng: np.random.Generator) -> Iterator[tuple[float, ...]]:
    for dearest in (3, 10, 10, 50, 500, 5000):
        c_fp, c_tp, extra = rng.uniform(0.1, dearest, 3).round(2).tolist()
        yield c_fp, c_tp + extra, c_tp
        yield math.ceil(extra), math.ceil(c_fp), 0
        yield c_fp, c_fp + extra, c_fp


cost_threshold = Function(
    "cost-threshold",
    points=2,
    reference=where_choices_tie,
    visible=[(1, 4, 0), (2, 9, 4), (6, 5, 2), (4, 300, 100)],
    hidden=three_prices,
    pointer=(
        "Test it: at p = {value}, flagging is expected to cost {value * c_tp} for a find "
        "plus {(1 - value) * c_fp} for a false alarm, and letting it pass {value * c_fn}."
        " Those two choices should tie."
    ),
    hints=(
        "Not flagging costs what it did before. What changes is the cost of flagging a payment "
        "that turns out to be fraud.",
        "A flag is now a false alarm with probability 1 − p, and a find with probability p. "
        "Weight each price by its probability, and add. Set that equal to the expected cost of "
        "not flagging. Then gather every term that holds p on one side.",
        "```python\n"
        "# Flagging:      (1 - p) * ___ + p * ___\n"
        "# Not flagging:  p * ___\n"
        "# Set them equal, and gather:  ___ = p * (___)\n"
        "return ___ / (___)\n"
        "```",
    ),
    explanation=(
        "Flagging costs (1 − p) × `c_fp` + p × `c_tp`, and not flagging costs p × `c_fn`. Set "
        "them equal and gather the terms in p: `c_fp` = p × (`c_fp` + `c_fn` − `c_tp`). This is "
        "the lesson's t*, with the price of a miss replaced by `c_fn - c_tp`, which is what a "
        "find really saves. Two quick tests: with `c_tp = 0` the old formula comes back, and "
        "dearer finds raise the threshold."
    ),
)


@cost_threshold.mistake(
    "Finds are still free",
    "You haven't used `c_tp`. A flag now costs something whichever way the truth falls.",
)
def _(c_fp: float, c_fn: float, c_tp: float) -> Any:
    return c_fp / (c_fp + c_fn)


@cost_threshold.mistake(
    "The ratio inverted",
    "That is 1 − t*. As a miss gets dearer, should the threshold rise or fall?",
)
def _(c_fp: float, c_fn: float, c_tp: float) -> Any:
    return (c_fn - c_tp) / (c_fp + c_fn - c_tp)


@cost_threshold.mistake(
    "C_FP/C_FN",
    "You have the odds at the tie. A flag is a false alarm only with probability 1 − p.",
)
def _(c_fp: float, c_fn: float, c_tp: float) -> Any:
    return c_fp / (c_fn - c_tp)


@cost_threshold.mistake(
    "The price of a find has the wrong sign",
    "In your formula, dearer finds make the bank flag more. Check the signs as you collect terms.",
)
def _(c_fp: float, c_fn: float, c_tp: float) -> Any:
    return c_fp / (c_fp + c_fn + c_tp)


@cost_threshold.mistake(
    "Every flag charged as a find",
    "You charge `c_tp` for every flag. It is due only when the example is positive.",
)
def _(c_fp: float, c_fn: float, c_tp: float) -> Any:
    return (c_fp + c_tp) / (c_fp + c_fn)


@cost_threshold.also_right
def _(alarm: float, miss: float, find: float) -> Any:
    return 1 / (1 + (miss - find) / alarm)


def exact_point(y_true: Any, probs: Any, low: float, high: float) -> tuple[float, float]:
    inside = [(Fraction(p), Fraction(int(y))) for y, p in zip(y_true, probs) if low < p <= high]
    if not inside:
        return math.nan, math.nan
    return float(mean(p for p, _ in inside)), float(mean(y for _, y in inside))


def binned_scores(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    for size, share in [(8, 0.5), (14, 0.3), (40, 0.6), (150, 0.2)]:
        truth, probs = scored_examples(rng, size, share)
        levels = np.unique(probs).tolist()
        yield truth, probs, levels[0], levels[-2]
        yield truth.tolist(), probs.tolist(), 0.4, 1.0
    yield [0, 1, 1, 0], [0.0, 1.0, 0.25, 0.1], 0.0, 0.25
    yield [0, 1, 0, 1], [0.0, 1.0, 0.85, 0.9], 0.8, 1.0
    yield [0, 0, 0], [0.15, 0.3, 0.7], 0.1, 0.5
    yield np.array([0, 1, 1]), np.array([0.2, 0.3, 0.9]), 0.3, 0.6


reliability_point = Function(
    "reliability-point",
    points=2,
    reference=exact_point,
    visible=[
        ([0, 1, 0], [0.2, 0.7, 0.9], 0.5, 1.0),
        ([1, 0, 0, 1], [0.1, 0.15, 0.4, 0.8], 0.0, 0.5),
        (np.array([0, 1, 1, 0, 1]), np.array([0.2, 0.25, 0.4, 0.35, 0.9]), 0.2, 0.4),
        ([0, 1], [0.1, 0.9], 0.4, 0.6),
        ([1, 0], [0.9, 0.2], 0.5, 1.0),
        ([0, 1], [0.0, 0.2], 0.0, 0.5),
    ],
    hidden=binned_scores,
    edge=Edge(
        "an empty bin, where both results are `nan`",
        lambda y_true, probs, low, high: not any(low < p <= high for p in probs),
    ),
    hints=(
        "Both results are means over the same few examples. The mean of some 0s and 1s is the "
        "share of 1s.",
        "Turn both arguments into arrays. Make a mask, an array of True and False, that says "
        "which probabilities are in the bin. If none is, return the two `nan`s. Otherwise use the "
        "mask to pick from each array, and take the two means.",
        "```python\n"
        "y_true, probs = np.asarray(y_true), np.asarray(probs)\n"
        "in_bin = (___) & (___)\n"
        "if in_bin.sum() == 0:\n"
        "    return ___, ___\n"
        "return ___[in_bin].mean(), ___\n"
        "```",
    ),
    explanation=(
        "One mask picks the same examples from both arrays, so the two means describe the same "
        "group: what the model said of it, and what happened. The mask needs `&` and brackets, "
        "since `low < probs <= high` does not work on arrays. A bin owns only its upper edge, so "
        "that a probability on an edge is never counted twice. An empty bin has no mean, and we "
        "say so with `nan` rather than draw a point at 0."
    ),
)


@reliability_point.working
def _(y_true: Any, probs: Any, low: float, high: float) -> Steps:
    truth, inside = (in_bin(values, probs, low, high) for values in (y_true, probs))
    if not inside.size:
        return {}
    return {
        "the number of examples in the bin": inside.size,
        "their mean probability": sum(inside) / inside.size,
        "the share of them that are positive": truth.mean(),
    }


def in_bin(values: Any, probs: Any, low: float, high: float) -> Any:
    return np.array([value for value, p in zip(values, probs) if low < p <= high])


@reliability_point.mistake(
    "The two results swapped", "The numbers are right. What the model said comes first."
)
def _(y_true: Any, probs: Any, low: float, high: float) -> Any:
    return in_bin(y_true, probs, low, high).mean(), in_bin(probs, probs, low, high).mean()


@reliability_point.mistake(
    "The bin's middle for its mean",
    "You give the middle of the bin. The probabilities in it may crowd towards one end.",
)
def _(y_true: Any, probs: Any, low: float, high: float) -> Any:
    return (low + high) / 2, in_bin(y_true, probs, low, high).mean()


@reliability_point.mistake(
    "The wrong edge included",
    "Some probabilities sit exactly on an edge. Which of its two edges does a bin own?",
)
def _(y_true: Any, probs: Any, low: float, high: float) -> Any:
    edges = low - 1e-9, high - 1e-9
    return in_bin(probs, probs, *edges).mean(), in_bin(y_true, probs, *edges).mean()


@reliability_point.mistake(
    "Both edges included",
    "A probability on an edge would land in two bins. Which of its edges does a bin own?",
)
def _(y_true: Any, probs: Any, low: float, high: float) -> Any:
    edges = low - 1e-9, high
    return in_bin(probs, probs, *edges).mean(), in_bin(y_true, probs, *edges).mean()


@reliability_point.mistake(
    "A share of all the examples",
    "You divide the bin's positives by all the examples. The share is of those in the bin.",
)
def _(y_true: Any, probs: Any, low: float, high: float) -> Any:
    positives = in_bin(y_true, probs, low, high).sum()
    return in_bin(probs, probs, low, high).mean(), positives / len(y_true)


@reliability_point.mistake(
    "Compares a whole list with a number",
    "It works on arrays only. `np.asarray` turns a list into an array.",
)
def _(y_true: Any, probs: Any, low: float, high: float) -> Any:
    inside = (probs > low) & (probs <= high)
    return probs[inside].mean(), y_true[inside].mean()


@reliability_point.mistake(
    "0/0 crashes", "No example falls in this bin. Test for that before you divide."
)
def _(y_true: Any, probs: Any, low: float, high: float) -> Any:
    columns = [in_bin(values, probs, low, high).tolist() for values in (probs, y_true)]
    return [sum(column) / len(column) for column in columns]


@reliability_point.also_right
def _(y_true: Any, probs: Any, low: float, high: float) -> Any:
    inside = np.digitize(probs, [low, high], right=True) == 1
    return np.array([probs, y_true]) @ inside / inside.sum()


def forecasts(rng: np.random.Generator) -> Iterator[tuple[Any, Any]]:
    for size, share in [(3, 0.5), (7, 0.3), (20, 0.8), (120, 0.05)]:
        truth = random_labels(rng, size, share)
        yield truth, rng.random(size)
        yield truth.tolist(), (rng.random(size) ** 3).tolist()
    yield [0, 0, 0], [0.0, 0.35, 1.0]
    yield [1], [0.15]


brier = Function(
    "brier",
    points=2,
    reference=lambda y_true, probs: brier_score_loss(y_true, probs, labels=[0, 1]),
    visible=[
        ([1, 0], [0.9, 0.4]),
        ([0, 0, 1], [0.1, 0.9, 0.6]),
        (np.array([1, 0, 1, 1]), np.array([1.0, 0.25, 0.3, 0.95])),
        ([0, 0], [0.1, 0.2]),
        ([1], [0.8]),
    ],
    hidden=forecasts,
    hints=(
        "Look at the figure again. What is the side of each square, and what do we do with the "
        "areas?",
        "Turn both arguments into arrays, so that you can subtract one from the other. Square "
        "each gap. Take the mean last.",
        "```python\ngaps = np.asarray(___) - np.asarray(___)\nsquares = ___\nreturn ___\n```",
    ),
    explanation=(
        "Subtracting two arrays gives every example's gap at once, and `np.asarray` makes that "
        "work for lists too. The order of the steps matters. Squaring first stops a guess that is "
        "too high from cancelling one that is too low. Taking the mean, not the sum, lets you "
        "compare test sets of different sizes. For truths (1, 0) and probabilities (0.8, 0.4), "
        "that is (0.04 + 0.16)/2 = 0.10."
    ),
)


@brier.working
def _(y_true: Any, probs: Any) -> Steps:
    squares = np.subtract(probs, y_true) ** 2
    return {"each example's squared gap": squares, "their total": squares.sum()}


@brier.mistake("The gaps are not squared", "You average the sides of the squares, not their areas.")
def _(y_true: Any, probs: Any) -> Any:
    return np.mean(np.abs(np.subtract(probs, y_true)))


@brier.mistake(
    "The total for the mean", "That is the total, which grows with the size of the data."
)
def _(y_true: Any, probs: Any) -> Any:
    return np.sum(np.subtract(probs, y_true) ** 2)


@brier.mistake(
    "Squares after averaging",
    "You average first, so a guess that is too high cancels one that is too low.",
)
def _(y_true: Any, probs: Any) -> Any:
    return np.mean(np.subtract(probs, y_true)) ** 2


@brier.mistake(
    "Scores the answers, not the probabilities",
    "That is the error rate at 0.5. The Brier score needs no threshold.",
)
def _(y_true: Any, probs: Any) -> Any:
    return np.mean((np.asarray(probs) >= 0.5) != y_true)


@brier.mistake(
    "Subtracts plain lists",
    "Python can't subtract one list from another. `np.asarray` turns a list into an array.",
)
def _(y_true: Any, probs: Any) -> Any:
    return np.mean((probs - y_true) ** 2)


@brier.also_right
def _(y_true: Any, probs: Any) -> Any:
    return sum((1 - p) ** 2 if y else p**2 for y, p in zip(y_true, probs)) / len(probs)


def exact_correction(p: float, old: float, new: float) -> float:
    """Reweights each class by how much commoner it has become, with no odds on the way."""
    positives = Fraction(p) * Fraction(new) / Fraction(old)
    negatives = (1 - Fraction(p)) * (1 - Fraction(new)) / (1 - Fraction(old))
    return float(positives / (positives + negatives))


def prevalence_changes(rng: np.random.Generator) -> list[tuple[float, ...]]:
    ordinary = [tuple(shares) for shares in rng.uniform(0.01, 0.99, (12, 3)).tolist()]
    extreme = [(0.999, 0.5, 0.001), (0.002, 0.01, 0.6), (0.37, 0.15, 0.15), (0.3, 0.3, 0.04)]
    return [*ordinary, *extreme, (0, 0.4, 0.7), (1, 0.25, 0.03)]


correct_prevalence = Function(
    "correct-prevalence",
    points=3,
    reference=exact_correction,
    visible=[
        (0.9, 0.5, 0.01),
        (0.5, 0.2, 0.4),
        (0.3, 0.1, 0.05),
        (0.0, 0.5, 0.1),
        (1.0, 0.5, 0.1),
    ],
    hidden=prevalence_changes,
    edge=Edge("`p` of 0 or 1, which stays as it is", lambda p, old, new: p in (0, 1)),
    hints=(
        "The formula is about odds, but you are given probabilities, and must return one.",
        "Turn `p`, `old` and `new` into odds. Use the formula to get the new odds. Odds of x to 1 "
        "mean x positives among x + 1 examples, which takes you back to a probability. One value "
        "of `p` has no finite odds, so deal with it first.",
        "```python\n"
        "if p == ___:\n"
        "    return p\n"
        "odds_p, odds_old, odds_new = p / (1 - p), ___, ___\n"
        "corrected = ___  # still odds\n"
        "return ___ / (___)\n"
        "```",
    ),
    explanation=(
        "`factor` is how much commoner positives have become, compared with negatives. Think of "
        "the examples that got this score as `p` positives for every `1 - p` negatives. At the "
        "new prevalence there are `p * factor` positives for those same negatives, and the new "
        "probability is their share of the total. This is the lesson's count of 90 frauds among "
        "1,080 payments, in symbols. It never divides by `1 - p`, so a `p` of 1 needs no special "
        "case."
    ),
)


@correct_prevalence.working
def _(p: float, old: float, new: float) -> Steps:
    return {
        "the odds of `p`": odds(p),
        "the odds of `old`": odds(old),
        "the odds of `new`": odds(new),
        "the corrected odds": odds(p) * odds(new) / odds(old),
    }


def odds(p: float) -> float:
    return p / (1 - p)


@correct_prevalence.mistake(
    "Scales the probability, not the odds",
    "You scale `p` itself, which could take it past 1. It is the odds that get scaled.",
)
def _(p: float, old: float, new: float) -> Any:
    return p * new / old


@correct_prevalence.mistake(
    "The odds for the probability", "Those are the new odds. Turn them back into a probability."
)
def _(p: float, old: float, new: float) -> Any:
    return odds(p) * odds(new) / odds(old)


@correct_prevalence.mistake(
    "The prevalences swapped",
    "Your correction goes the wrong way. When positives get rarer, should `p` rise or fall?",
)
def _(p: float, old: float, new: float) -> Any:
    return p / (p + (1 - p) * odds(new) / odds(old))


@correct_prevalence.mistake(
    "Assumes that the old classes were balanced",
    "You haven't used `old`. The lesson's example could leave it out only because its odds were 1.",
)
def _(p: float, old: float, new: float) -> Any:
    return p / (p + (1 - p) / odds(new))


@correct_prevalence.mistake(
    "The prevalences in place of their odds",
    "You scale by the ratio of the prevalences. The share of negatives has changed as well.",
)
def _(p: float, old: float, new: float) -> Any:
    return p / (p + (1 - p) * old / new)


@correct_prevalence.mistake(
    "Certainty divides by zero",
    "A probability of 1 has infinite odds. Deal with it before you divide.",
)
def _(p: float, old: float, new: float) -> Any:
    corrected = odds(p) * odds(new) / odds(old)
    return corrected / (1 + corrected)


@correct_prevalence.also_right
def _(p: float, old: float, new: float) -> Any:
    log_odds = np.log(p) - np.log1p(-p) + np.log(odds(new) / odds(old))
    return 1 / (1 + np.exp(-log_odds))


advise_a_colleague = Written(
    "advise-a-colleague",
    hints=(
        "Your colleague's arithmetic is right. Ask what the formula needs of the scores, and "
        "whether they have shown that.",
        "Take the three questions in turn. What happens to the AUC if every score is halved? How "
        "common does the model believe that faults are, and which way does that push its scores? "
        "Which of the lesson's repairs fits, and what must be true of the data that you check it "
        "on?",
        "AUC measures only ___, so it can't show that ___. The threshold of 0.1 is right only if "
        "___. The model learnt that ___ of parts are faulty, so its scores are too ___, and you "
        "will inspect too ___. To mend this, ___. Then check ___ on parts that ___.",
    ),
)


spam_promise = Values(
    "spam-promise",
    points=0,
    answers={"promised_alarms": 7.396, "real_alarms": 117},
    decimals=1,
    pointers={
        "promised_alarms": (
            "Worked backwards, that gives each of the 1,458 blocked emails a chance of {value"
            " / 1458} of being genuine, on average. Look at some of their scores. Does that "
            "fit?"
        ),
        "real_alarms": (
            "A false alarm is an email that is both blocked and genuine. Do you test for both?"
        ),
    },
    quantities={
        "the number of blocked emails": 1458,
        "the number of blocked spams": 1341,
        "the number of spams": 1813,
        "the number of genuine emails": 2788,
        "the number of blocked genuine emails": 117,
        "the number of all the emails": 4601,
    },
    hints=(
        "If a score is the chance of spam, what is the chance that the email is genuine?",
        "Make a mask of the blocked emails. Use it to pick out their scores, turn each into a "
        "chance of being genuine, and add those up. Then use the same mask on the truths, and "
        "count the genuine emails.",
        "```python\n"
        "stopped = inbox.scores >= ___\n"
        "promised_alarms = np.sum(___ - inbox.scores[___])\n"
        "real_alarms = np.sum(___ == ___)\n"
        "```",
    ),
    explanation=(
        "The filter blocks 1,458 emails, and gives most of them a score very near 1. Their "
        "chances of being genuine add up to only 7.4, yet 117 are genuine: 16 times as many as it "
        "promised. This is one bin of a reliability diagram, in counts. The threshold of 0.9 is "
        "the right t* for these prices, but not for these scores. The logistic regression "
        "promises 24 false alarms and makes 35, which is far closer."
    ),
)
spam_promise.mistake(
    "promised_alarms",
    1450.604,
    "Adds the chances of spam",
    "That is how many of the blocked emails it expects to be spam. A false alarm is genuine.",
)
spam_promise.mistake(
    "promised_alarms",
    145.8,
    "The threshold for every score",
    "You give every blocked email the chance that goes with 0.9. Use each one's own score.",
)
spam_promise.mistake(
    "real_alarms",
    1341,
    "Finds for false alarms",
    "Those blocked emails really are spam. Count the genuine ones.",
)
spam_promise.mistake(
    "real_alarms",
    1458,
    "Every flag as a false alarm",
    "That is every blocked email. Which of them were mistakes?",
)
spam_promise.mistake(
    "real_alarms",
    472,
    "Misses for false alarms",
    "Those are the spams that got through. A false alarm is a genuine email that was blocked.",
)
