"""The confusion matrix and accuracy."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.metrics import accuracy_score, confusion_matrix, recall_score

from course import data
from course.checking.exercises import Edge, Function, Values

from .cases import random_counts, random_labels, sparse_counts

# One example of each outcome, which counts can weight: scikit-learn then scores a matrix.
TRUTH, ANSWERS = [1, 1, 0, 0], [1, 0, 1, 0]


def label_pairs(rng: np.random.Generator) -> Iterator[tuple[Any, Any]]:
    for size, share in [(4, 0.5), (7, 0.3), (12, 0.7), (40, 0.1), (300, 0.4), (2000, 0.03)]:
        truth, answers = random_labels(rng, size, share), random_labels(rng, size, 0.35)
        yield truth, answers
        yield truth[::-1].tolist(), answers.tolist()
        if size < 100:
            yield truth == 1, answers == 0
            yield (truth == 0).tolist(), (answers == 1).tolist()
            yield truth, answers == 1
            yield truth, np.zeros_like(truth)
            yield [size % 2] * size, [size % 2] * size


confusion = Function(
    "confusion",
    points=3,
    reference=lambda t, p: tuple(confusion_matrix(t, p, labels=[1, 0]).ravel()),
    visible=[
        ([1, 1, 0], [0, 0, 0]),
        ([1, 0, 0, 0], [1, 1, 1, 0]),
        (np.array([1, 1, 1, 0, 0, 0]), np.array([1, 1, 0, 0, 0, 0])),
        ([1, 1], [1, 1]),
        ([True, False, False], [True, True, True]),
        (np.array([True, True, False]), np.array([False, False, False])),
        (np.array([1, 0, 0]), np.array([True, False, False])),
    ],
    hidden=label_pairs,
    edge=Edge(
        "booleans, and inputs in which only one class appears",
        lambda t, p: np.asarray(p).dtype == bool or len({*t, *p}) == 1,
    ),
)


def tally(y_true: Any, y_pred: Any, order: str) -> Any:
    pairs = Counter(f"{t:d}{p:d}" for t, p in zip(map(int, y_true), map(int, y_pred)))
    return tuple(pairs[pair] for pair in order.split())


@confusion.mistake(
    "FN and FP swapped",
    "Your FN and FP look swapped. The model said 0 when the truth was 1: "
    "is that a miss or a false alarm?",
)
def _(y_true: Any, y_pred: Any) -> Any:
    return tally(y_true, y_pred, "11 01 10 00")


@confusion.mistake(
    "The 0s come first, as in scikit-learn",
    "Your counts are in reverse, as if 0 were the positive class. "
    "Here 1 is positive and its row comes first.",
)
def _(y_true: Any, y_pred: Any) -> Any:
    return tally(y_true, y_pred, "00 01 10 11")


@confusion.mistake(
    "Counts in the order TP, TN, FP, FN",
    "The counts are right, but not their order. Read the table row by row: TP, FN, FP, TN.",
)
def _(y_true: Any, y_pred: Any) -> Any:
    return tally(y_true, y_pred, "11 00 01 10")


@confusion.mistake(
    "Counts in the order TP, FP, TN, FN",
    "The counts are right, but not their order. Start with the row of real positives, and "
    "finish it before you go on to the negatives.",
)
def _(y_true: Any, y_pred: Any) -> Any:
    return tally(y_true, y_pred, "11 01 00 10")


@confusion.mistake(
    "Returns inside the loop",
    "Only the first example is counted. Is your `return` inside the loop?",
)
def _(y_true: Any, y_pred: Any) -> Any:
    return tally(y_true[:1], y_pred[:1], "11 10 01 00")


@confusion.mistake(
    "Compares a whole list with a number",
    "It works on arrays only. For a list, `labels == 1` is one `False`, not one answer for each "
    "item. `np.asarray` turns a list into an array.",
)
def _(y_true: Any, y_pred: Any) -> Any:
    return tuple(np.sum((y_true == t) & (y_pred == p)) for t in (1, 0) for p in (1, 0))


@confusion.mistake(
    "~ on integers",
    "A count can't be negative. `~` means 'not' only for booleans: `~0` is -1 and `~1` is -2.",
)
def _(y_true: Any, y_pred: Any) -> Any:
    t, p = np.asarray(y_true), np.asarray(y_pred)
    return np.sum(t & p), np.sum(t & ~p), np.sum(~t & p), np.sum(~t & ~p)


@confusion.mistake(
    "and on arrays, or & without brackets",
    "Python wanted one True or False and got an array. To combine two arrays item by item, use "
    "`&` rather than `and`, and put each comparison in its own brackets.",
)
def _(y_true: Any, y_pred: Any) -> Any:
    t, p = np.asarray(y_true), np.asarray(y_pred)
    return tuple(np.sum(t == a and p == b) for a in (1, 0) for b in (1, 0))


@confusion.mistake(
    "Fails when one class is absent",
    "A class that never appears still has its cells. They hold 0.",
)
def _(y_true: Any, y_pred: Any) -> Any:
    classes = sorted({*y_true, *y_pred}, reverse=True)
    return tuple(list(zip(y_true, y_pred)).count((t, p)) for t in classes for p in classes)


@confusion.also_right
def _(y_true: Any, y_pred: Any) -> Any:
    return np.bincount(3 - 2 * np.asarray(y_true, int) - np.asarray(y_pred, int), minlength=4)


@confusion.also_right
def _(truth: Any, answers: Any) -> Any:
    counts = [0.0] * 4
    for t, p in zip(truth, answers):
        print("looking at", t, p)
        counts[(0 if t else 2) + (0 if p else 1)] += 1
    return counts


accuracy = Function(
    "accuracy",
    points=1,
    reference=lambda *counts: accuracy_score(TRUTH, ANSWERS, sample_weight=counts),
    visible=[(2, 1, 0, 4), (1, 3, 2, 5), (0, 2, 1, 0), (12, 3, 20, 61)],
    hidden=lambda rng: [*random_counts(rng), *sparse_counts(rng)],
)


@accuracy.mistake("Missing brackets", "Python divides before it adds. Check your brackets.")
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tp + tn / (tp + fn + fp + tn)


@accuracy.mistake("Counts only TP as right", "The model can be right in two ways. You count one.")
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tp / (tp + fn + fp + tn)


@accuracy.mistake("The error rate", "That is the share that the model gets wrong.")
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return (fn + fp) / (tp + fn + fp + tn)


@accuracy.also_right
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return 1 - Fraction(fn + fp, tp + fn + fp + tn)


def students_wrong_at(threshold: float) -> list[int]:
    students = data.students()
    return (1 + np.flatnonzero((students.scores >= threshold) != students.truth)).tolist()


two_thresholds = Values(
    "two-thresholds",
    points=2,
    answers={"wrong_at_low": students_wrong_at(0.2), "wrong_at_high": students_wrong_at(0.8)},
)
for variable, threshold in [("wrong_at_low", 0.2), ("wrong_at_high", 0.8)]:
    two_thresholds.mistake(
        variable,
        [number - 1 for number in students_wrong_at(threshold)],
        "Numbers the students from 0",
        "Those look like positions in an array, which start at 0. The students start at 1.",
    )
    two_thresholds.mistake(
        variable,
        students_wrong_at(round(1 - threshold, 1)),
        "The threshold's direction reversed",
        "Those are the mistakes at the other threshold. "
        "Does a lower bar make the model say 'pass' more often, or less?",
    )
    two_thresholds.mistake(
        variable,
        sorted({*students_wrong_at(threshold)} - {*students_wrong_at(0.5)}),
        "Only the new mistakes",
        "Those are the students who have become wrong. Is anyone still wrong from threshold 0.5?",
    )


def label_lists(rng: np.random.Generator) -> Iterator[tuple[Any]]:
    for size, share in [(5, 0.3), (9, 0.8), (30, 0.1), (31, 0.9), (400, 0.45), (2000, 0.98)]:
        labels = random_labels(rng, size, share)
        yield from [(labels,), (labels.tolist(),), ([size % 2] * size,)]


baseline = Function(
    "baseline",
    points=2,
    reference=lambda t: max(accuracy_score(t, [always] * len(t)) for always in (0, 1)),
    visible=[([1, 0, 0],), ([1, 1, 1, 0],), ([0, 1],), (np.array([1, 0, 1, 1, 1, 0, 1]),), ([0],)],
    hidden=label_lists,
)


@baseline.mistake(
    "The baseline always says negative",
    "You always answer 0. When most labels are 1, a better constant answer is available.",
)
def _(y_true: Any) -> Any:
    return 1 - np.mean(y_true)


@baseline.mistake("The prevalence", "That is the prevalence: the score for always answering 1.")
def _(y_true: Any) -> Any:
    return np.mean(y_true)


@baseline.mistake("A count for a share", "That is how many it gets right. Accuracy is a share.")
def _(y_true: Any) -> Any:
    return max(Counter(y_true).values())


@baseline.mistake(
    "A list's method on an array",
    "Lists have `.count`, but arrays don't. `list(y_true)` makes a list of either.",
)
def _(y_true: Any) -> Any:
    return max(y_true.count(0), y_true.count(1)) / len(y_true)


@baseline.also_right
def _(labels: Any) -> Any:
    return Fraction(Counter(labels).most_common(1)[0][1], len(labels))


spam_matrix = Values(
    "spam-matrix",
    points=3,
    answers={"spam_counts": (45, 5, 15, 135), "spam_accuracy": 0.9, "spam_baseline": 0.75},
)
spam_matrix.mistake(
    "spam_counts",
    (45, 15, 5, 135),
    "FN and FP swapped",
    "Your FN and FP look swapped. Is a genuine email marked as spam a miss or a false alarm?",
)
spam_matrix.mistake(
    "spam_counts",
    (45, 5, 15, 150),
    "TN taken as every negative",
    "Your four counts add up to more than 200. Not every genuine email was left alone.",
)
spam_matrix.mistake(
    "spam_counts",
    (45, 5, 15, 140),
    "TN taken as everything unmarked",
    "Your four counts add up to more than 200. Not every unmarked email was genuine.",
)
spam_matrix.mistake(
    "spam_accuracy",
    45 / 60,
    "Accuracy over the flagged examples only",
    "That covers only the marked emails. Accuracy covers all 200.",
)
spam_matrix.mistake(
    "spam_baseline",
    0.25,
    "The prevalence",
    "That is the score for marking everything. Is there a better constant answer?",
)
spam_matrix.mistake(
    "spam_baseline",
    0.7,
    "A baseline from the model's answers",
    "The baseline depends on the truth alone, not on what this filter marked.",
)


def detectors(rng: np.random.Generator) -> list[tuple[float, ...]]:
    """Pairs of rates (a, b), some of them perfect or hopeless in one row."""
    ordinary = [tuple(rates) for rates in rng.uniform(0.05, 0.999, (12, 2)).tolist()]
    return [*ordinary, (1.0, 0.37), (0.62, 1.0), (0.0, 0.45), (0.28, 0.0), (1.0, 1.0)]


def population_accuracy(rho: float, a: float, b: float) -> float:
    shares = [rho * a, rho * (1 - a), (1 - rho) * (1 - b), (1 - rho) * b]
    return accuracy_score(TRUTH, ANSWERS, sample_weight=shares)


accuracy_from_rates = Function(
    "accuracy-from-rates",
    points=1,
    reference=population_accuracy,
    visible=[(0.1, 0.5, 1.0), (0.25, 0.9, 0.6), (0.7, 0.35, 0.84)],
    hidden=lambda rng: [(float(rng.random()), a, b) for a, b in detectors(rng)],
)


@accuracy_from_rates.mistake(
    "The weights swapped", "The weights are on the wrong rows. Which row does `rho` measure?"
)
def _(rho: float, a: float, b: float) -> Any:
    return (1 - rho) * a + rho * b


@accuracy_from_rates.mistake(
    "Ignores the prevalence", "You weight the rows equally, but they are not the same size."
)
def _(rho: float, a: float, b: float) -> Any:
    return (a + b) / 2


@accuracy_from_rates.mistake(
    "Missing brackets", "Python multiplies before it subtracts. Check your brackets."
)
def _(rho: float, a: float, b: float) -> Any:
    return rho * a + 1 - rho * b


@accuracy_from_rates.also_right
def _(prevalence: float, found: float, left_alone: float) -> Any:
    return np.interp(prevalence, [0, 1], [left_alone, found])


def where_it_ties(a: float, b: float, rival_a: float, rival_b: float) -> float:
    """Both accuracies are straight lines in the prevalence, so two points of the gap fix it."""
    at_0, at_1 = Fraction(b) - Fraction(rival_b), Fraction(a) - Fraction(rival_a)
    return math.nan if at_0 == at_1 else float(at_0 / (at_0 - at_1))


break_even = Function(
    "break-even",
    points=2,
    reference=lambda a, b: where_it_ties(a, b, 0, 1),
    visible=[(0.6, 0.8), (0.9, 0.7), (0.5, 1.0), (0.75, 0.98), (0.0, 0.7), (0.0, 1.0)],
    hidden=lambda rng: [*detectors(rng), (0, 1)],
    edge=Edge(
        "`a = 0` and `b = 1`, each alone and both together. Only together do they give `nan`",
        lambda a, b: a == 0 or b == 1,
    ),
)


@break_even.mistake(
    "The odds in place of the prevalence",
    "You have the odds, ρ/(1 − ρ). One more step of algebra turns them into ρ itself.",
)
def _(a: float, b: float) -> Any:
    return (1 - b) / a if a else math.nan


@break_even.mistake(
    "b in place of 1 − b",
    "`b` is the share of negatives that are left alone. What share become false alarms?",
)
def _(a: float, b: float) -> Any:
    return b / (a + b)


@break_even.mistake(
    "The ratio upside down",
    "That is 1 − ρ. With fewer false alarms, should a detector need more positives or fewer?",
)
def _(a: float, b: float) -> Any:
    return a / (a + 1 - b) if a + 1 - b else math.nan


@break_even.mistake(
    "0/0 crashes",
    "This detector is 'always negative' itself, so no one prevalence is the answer. "
    "Test for that before you divide.",
)
def _(a: float, b: float) -> Any:
    return (1 - b) / (a + 1 - b)


@break_even.mistake(
    "Works out the odds first",
    "With `a = 0` the odds are infinite, but the prevalence is not. "
    "Simplify on paper until you no longer divide by `a` alone.",
)
def _(a: float, b: float) -> Any:
    if a == 0 and b == 1:
        return math.nan
    odds = (1 - b) / a
    return odds / (1 + odds)


@break_even.mistake(
    "Undefined whenever a is 0",
    "This detector raises false alarms, so it is not 'always negative'. "
    "At what prevalence would those stop costing it anything?",
)
def _(a: float, b: float) -> Any:
    return (1 - b) / (a + 1 - b) if a else math.nan


@break_even.also_right
def _(a: float, b: float) -> Any:
    return 1 - np.float64(a) / (a + (1 - b))


upper_break_even = Function(
    "upper-break-even",
    points=2,
    reference=lambda a, b: where_it_ties(a, b, 1, 0),
    visible=[(0.6, 0.8), (0.9, 0.7), (0.75, 0.98), (1.0, 0.5), (0.3, 0.0)],
    hidden=detectors,
    edge=Edge("`a = 1`, and to `b = 0`", lambda a, b: a == 1 or b == 0),
)


@upper_break_even.mistake(
    "Compared with 'always negative' again",
    "That is the tie with 'always negative'. What accuracy does 'always positive' have?",
)
def _(a: float, b: float) -> Any:
    return (1 - b) / (a + 1 - b)


@upper_break_even.mistake(
    "The negatives' share in place of the prevalence",
    "That is the share of negatives at the tie. The prevalence is the share of positives.",
)
def _(a: float, b: float) -> Any:
    return (1 - a) / (b + 1 - a)


@upper_break_even.mistake(
    "The odds in place of the prevalence",
    "You have the odds, ρ/(1 − ρ). A prevalence can't be more than 1.",
)
def _(a: float, b: float) -> Any:
    return b / (1 - a)


@upper_break_even.mistake(
    "Works out the odds first",
    "With `a = 1` the odds are infinite, but the prevalence is not. "
    "Simplify on paper until one fraction is left.",
)
def _(a: float, b: float) -> Any:
    odds = b / (1 - a)
    return odds / (1 + odds)


@upper_break_even.also_right
def _(a: float, b: float) -> Any:
    return np.linalg.solve([[a - b - 1]], [-b])[0]


def mean_recall(*counts: int) -> float:
    options = {"sample_weight": counts, "average": None, "zero_division": np.nan}
    return recall_score(TRUTH, ANSWERS, **options).mean()


balanced_accuracy = Function(
    "balanced-accuracy",
    points=2,
    reference=mean_recall,
    visible=[(1, 1, 0, 6), (2, 1, 4, 5), (0, 3, 0, 9), (12, 3, 20, 61), (0, 0, 1, 3), (2, 1, 0, 0)],
    hidden=lambda rng: [*random_counts(rng), *sparse_counts(rng)],
    edge=Edge(
        "an empty row, where the result is `nan`",
        lambda tp, fn, fp, tn: tp + fn == 0 or fp + tn == 0,
    ),
)


def share(part: int, whole: int, otherwise: float = math.nan) -> float:
    return part / whole if whole else otherwise


@balanced_accuracy.mistake(
    "Rows weighted by their size",
    "That is plain accuracy: the bigger row has the bigger say. Give each row the same weight.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return (tp + tn) / (tp + fn + fp + tn)


@balanced_accuracy.mistake(
    "Columns in place of rows",
    "You divide by the columns, which are the model's answers. A row is one true class.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return (share(tp, tp + fp) + share(tn, tn + fn)) / 2


@balanced_accuracy.mistake(
    "The mean of two shares of TP",
    "Both of your rates are about true positives. One should be about the negative row.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return (share(tp, tp + fp) + share(tp, tp + fn)) / 2


@balanced_accuracy.mistake(
    "0/0 crashes", "One class has no examples here. Test for an empty row before you divide."
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return (tp / (tp + fn) + tn / (fp + tn)) / 2


@balanced_accuracy.mistake(
    "0/0 taken as 0",
    "A rate of 0 says that the model got the whole row wrong. This row is empty, so we can't say.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return (share(tp, tp + fn, 0) + share(tn, fp + tn, 0)) / 2


@balanced_accuracy.mistake(
    "Undefined whenever TP or TN is 0",
    "Getting a whole row wrong is a real result. Which part of a fraction must not be 0?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return (tp / (tp + fn) + tn / (fp + tn)) / 2 if tp and tn else math.nan


@balanced_accuracy.also_right
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    matrix = np.array([[tp, fn], [fp, tn]])
    return np.mean(matrix.diagonal() / matrix.sum(axis=1))


from_sklearn = Function(
    "from-sklearn",
    points=2,
    reference=lambda matrix: tuple(np.flip(matrix).ravel()),
    visible=[(np.array([[5, 1], [2, 3]]),), (np.array([[90, 4], [0, 6]]),)],
    hidden=lambda rng: [(np.reshape(counts, (2, 2)),) for counts in random_counts(rng)],
)


@from_sklearn.mistake(
    "Top left taken as TP",
    "You read the top left as TP. scikit-learn sorts the labels, so which class comes first?",
)
def _(matrix: Any) -> Any:
    return matrix.ravel()


@from_sklearn.mistake(
    "FN and FP swapped",
    "TP and TN are right, but the mistakes are swapped. scikit-learn also has the truth in rows.",
)
def _(matrix: Any) -> Any:
    return matrix[1, 1], matrix[0, 1], matrix[1, 0], matrix[0, 0]


@from_sklearn.also_right
def _(matrix: Any) -> Any:
    return matrix.ravel().tolist()[::-1]
