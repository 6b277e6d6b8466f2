"""Many classes."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.metrics import (
    confusion_matrix,
    f1_score,
    matthews_corrcoef,
    multilabel_confusion_matrix,
)

from course.checking.exercises import Edge, Function, Values, Written

from .cases import Steps

TWO = np.array([[3, 1], [2, 6]])
THREE = np.array([[5, 1, 0], [2, 3, 4], [1, 0, 2]])
FOUR = np.array([[20, 2, 1, 0], [6, 7, 0, 3], [0, 4, 2, 0], [5, 0, 1, 9]])


def scored(metric: Callable[..., Any], matrix: np.ndarray, **options: Any) -> Any:
    """A scikit-learn metric of a matrix: one example in each cell, weighted by its count."""
    truth, answers = np.indices(matrix.shape).reshape(2, -1)
    return metric(truth, answers, sample_weight=matrix.ravel(), **options)


def random_matrix(rng: np.random.Generator, classes: int, most: int) -> np.ndarray:
    """Classes of unequal size, each with at least one find, and at least one mistake."""
    sizes = most * rng.uniform(0.2, 1, (classes, 1)) ** 2
    shares = rng.random((classes, classes)) ** 3 + np.diag(rng.random(classes))
    matrix = (sizes * shares).astype(np.int64) + np.eye(classes, dtype=np.int64)
    matrix[tuple(rng.choice(classes, 2, replace=False))] += 1
    return matrix


def random_matrices(rng: np.random.Generator) -> list[np.ndarray]:
    """From 2 classes to 15, with fewer than 50,000 examples."""
    shapes = [(2, 9), (2, 900), (3, 9), (3, 40), (3, 2000), (4, 20), (5, 60), (7, 300), (15, 80)]
    return [random_matrix(rng, classes, most) for classes, most in [*shapes, (10, 50)]]


def with_gaps(rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Matrices in which one class has an empty row, an empty column, both, or just no finds."""
    for classes in (3, 6):
        gap = int(rng.integers(classes))
        for rows, columns in [([gap], []), ([], [gap]), ([gap], [gap]), ([], [])]:
            matrix = random_matrix(rng, classes, 30) + 1
            matrix[rows, :] = matrix[:, columns] = matrix[gap, gap] = 0
            yield matrix
    yield np.array([[0, 0, 0], [0, 5, 2], [1, 3, 4]])  # a class that is named just once, wrongly


def label_pairs(rng: np.random.Generator) -> Iterator[tuple[Any, Any, int]]:
    for size, classes in [(6, 2), (9, 3), (25, 4), (50, 7), (120, 12)]:
        truth, answers = rng.integers(classes, size=(2, size))
        truth[:classes], answers[-classes:] = rng.permutation(classes), rng.permutation(classes)
        yield truth, answers, classes
        yield answers.tolist(), truth.tolist(), classes
        if size < 100:
            yield truth, answers, classes + 2
            yield (truth + 1).tolist(), [1] * size, classes + 1
            yield truth, answers + 1, classes + 1


class_matrix = Function(
    "class-matrix",
    points=3,
    reference=lambda t, p, k: confusion_matrix(t, p, labels=range(k)),
    visible=[
        ([0, 0, 1], [0, 1, 1], 2),
        ([0, 1, 2, 2, 2], [1, 2, 0, 0, 2], 3),
        (np.array([2, 0, 1, 1, 0, 0]), np.array([2, 0, 0, 1, 0, 0]), 3),
        ([0, 2, 2], [0, 0, 2], 3),
        ([0, 1, 1], [0, 1, 0], 3),
        ([0, 0, 1], [2, 0, 1], 3),
    ],
    hidden=label_pairs,
    edge=Edge(
        "a class that is missing from the truth or from the answers",
        lambda t, p, k: min(len(set(t)), len(set(p))) < k,
    ),
    hints=(
        "Each example belongs in exactly one cell. Its two labels are that cell's address.",
        "Start from a `k` by `k` table of zeros. Walk through the truths and the answers "
        "together, with `zip`. For each pair, add 1 to one cell. Return the table after the loop "
        "has finished.",
        "```python\n"
        "table = np.zeros(___, dtype=int)\n"
        "for truth, answer in zip(___, ___):\n"
        "    table[___, ___] += ___\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "The classes are numbered from 0, so a label is already a position: the truth picks the "
        "row, and the answer picks the column. The size comes from `k`, not from the labels, so a "
        "class that never appears keeps its row and column of zeros. The loop is needed. "
        "`matrix[y_true, y_pred] += 1` looks the same, but NumPy adds only once to a cell that is "
        "named several times."
    ),
)


def tally(y_true: Any, y_pred: Any, classes: Any) -> Any:
    pairs = Counter(zip(y_true, y_pred))
    return [[pairs[row, column] for column in classes] for row in classes]


@class_matrix.mistake(
    "Transposed", "Your rows and columns have changed places. Which of them holds the truth?"
)
def _(y_true: Any, y_pred: Any, k: int) -> Any:
    return tally(y_pred, y_true, range(k))


@class_matrix.mistake(
    "Each cell counted at most once",
    "No cell gets past 1. Each example must add to its cell. Beware: indexing with whole arrays "
    "and `+= 1` adds only once, however often a pair is repeated.",
)
def _(y_true: Any, y_pred: Any, k: int) -> Any:
    matrix = np.zeros((k, k), dtype=int)
    matrix[y_true, y_pred] += 1
    return matrix


@class_matrix.mistake(
    "Every row is the same list",
    "All your rows are alike. Multiplying a list of lists repeats one row; it doesn't copy it.",
)
def _(y_true: Any, y_pred: Any, k: int) -> Any:
    matrix = [[0] * k] * k
    for t, p in zip(y_true, y_pred):
        matrix[t][p] += 1
    return matrix


@class_matrix.mistake(
    "Returns inside the loop", "Only the first example is counted. Is your `return` in the loop?"
)
def _(y_true: Any, y_pred: Any, k: int) -> Any:
    return tally(y_true[:1], y_pred[:1], range(k))


@class_matrix.mistake(
    "An absent class dropped",
    "A class that never appears still has its row and its column. Which argument says how many "
    "classes there are?",
)
def _(y_true: Any, y_pred: Any, k: int) -> Any:
    return tally(y_true, y_pred, sorted({*y_true, *y_pred}))


@class_matrix.mistake(
    "The size taken from the largest label",
    "The last class may never appear, so the labels can't tell you the size of the matrix.",
)
def _(y_true: Any, y_pred: Any, k: int) -> Any:
    return tally(y_true, y_pred, range(max(*y_true, *y_pred) + 1))


@class_matrix.also_right
def _(y_true: Any, y_pred: Any, k: int) -> Any:
    return tally(y_true, y_pred, range(k))


@class_matrix.also_right
def _(truth: Any, answers: Any, classes: int) -> Any:
    return np.eye(classes)[truth].T @ np.eye(classes)[answers]


def counts_against_rest(matrix: np.ndarray, c: int) -> tuple[int, ...]:
    tn, fp, fn, tp = map(int, scored(multilabel_confusion_matrix, matrix)[c].ravel())
    return tp, fn, fp, tn


one_against_rest = Function(
    "one-against-rest",
    points=2,
    reference=counts_against_rest,
    visible=[
        (THREE, 0),
        (THREE, 1),
        (TWO, 1),
        (FOUR, 2),
        (TWO, 0),
        (np.array([[2, 2, 1], [0, 5, 1], [2, 0, 4]]), 0),
        (np.array([[3, 2], [0, 0]]), 1),
    ],
    hidden=lambda rng: [
        (m, int(rng.integers(len(m)))) for m in [*random_matrices(rng), *with_gaps(rng)]
    ],
    hints=(
        "Row `c` holds everything that truly is class `c`. Column `c` holds everything that was "
        "called `c`. They share one cell.",
        "Read TP from the shared cell. Take it away from the row's total for one kind of mistake, "
        "and from the column's total for the other. TN is whatever is left of the whole matrix.",
        "```python\n"
        "tp = matrix[___, ___]\n"
        "fn = ___.sum() - ___\n"
        "fp = ___.sum() - ___\n"
        "tn = ___\n"
        "return tp, fn, fp, tn\n"
        "```",
    ),
    explanation=(
        "Row `c` is the class's finds and its misses, and column `c` is its finds and its false "
        "alarms. So each total, less the diagonal cell, gives one kind of mistake. Getting TN by "
        "subtraction makes sure that the four counts add up. It also takes in the mix-ups between "
        "two other classes, which are wrong answers but are not wrong about class `c`. For the "
        "fox, 100 − 13 − 2 − 7 = 78."
    ),
)


@one_against_rest.working
def _(matrix: Any, c: int) -> Steps:
    return {
        "the class's own cell": matrix[c, c],
        "the total of its row": matrix[c].sum(),
        "the total of its column": matrix[:, c].sum(),
        "the total of the matrix": matrix.sum(),
    }


@one_against_rest.mistake(
    "FN and FP swapped",
    "Your FN and FP look swapped. The examples in row `c` truly belong to the class. When the "
    "model calls one something else, is that a miss or a false alarm?",
)
def _(matrix: Any, c: int) -> Any:
    tp, row, column = matrix[c, c], matrix[c].sum(), matrix[:, c].sum()
    return tp, column - tp, row - tp, matrix.sum() - row - column + tp


@one_against_rest.mistake(
    "TN taken as the rest of the diagonal",
    "Your four counts leave some examples out. A mix-up between two other classes is a mistake, "
    "but is it a mistake about class `c`?",
)
def _(matrix: Any, c: int) -> Any:
    tp = matrix[c, c]
    return tp, matrix[c].sum() - tp, matrix[:, c].sum() - tp, matrix.trace() - tp


@one_against_rest.mistake(
    "The finds counted as mistakes too",
    "Your FN and FP are too big. One cell of the row, and of the column, is not a mistake.",
)
def _(matrix: Any, c: int) -> Any:
    tp, fn, fp = matrix[c, c], matrix[c].sum(), matrix[:, c].sum()
    return tp, fn, fp, matrix.sum() - tp - fn - fp


@one_against_rest.mistake(
    "The shared cell taken away twice",
    "Your TN is too small. The row and the column overlap: how often do you take that cell away?",
)
def _(matrix: Any, c: int) -> Any:
    tp, row, column = matrix[c, c], matrix[c].sum(), matrix[:, c].sum()
    return tp, row - tp, column - tp, matrix.sum() - row - column


@one_against_rest.mistake(
    "The finds left in TN",
    "Your four counts add up to more than the number of examples. Which cell is in two of them?",
)
def _(matrix: Any, c: int) -> Any:
    tp = matrix[c, c]
    fn, fp = matrix[c].sum() - tp, matrix[:, c].sum() - tp
    return tp, fn, fp, matrix.sum() - fn - fp


@one_against_rest.also_right
def _(matrix: Any, positive: int) -> Any:
    sides = [np.arange(len(matrix)) == positive, np.arange(len(matrix)) != positive]
    return [matrix[rows][:, columns].sum() for rows in sides for columns in sides]


def exact_row_shares(matrix: np.ndarray) -> list[list[Any]]:
    rows = matrix.tolist()
    return [[Fraction(n, sum(row)) if any(row) else math.nan for n in row] for row in rows]


normalise_rows = Function(
    "normalise-rows",
    points=2,
    reference=exact_row_shares,
    visible=[
        (TWO,),
        (THREE,),
        (np.array([[1, 3], [0, 0]]),),
        (np.array([[0, 3], [1, 4]]),),
        (np.array([[0, 0, 0], [1, 2, 1], [0, 0, 0]]),),
    ],
    hidden=lambda rng: [(m,) for m in [*random_matrices(rng), *with_gaps(rng)]],
    edge=Edge("an empty row, which becomes all `nan`", lambda m: not m.sum(axis=1).all()),
    hints=(
        "When you have finished, each row should add up to 1. What must you divide it by?",
        "Find the row totals. NumPy lays a flat array along a row, but you need the totals "
        "standing in a column, one beside each row. `keepdims=True` in `sum` keeps them that way. "
        "Or loop over the rows, and divide one at a time.",
        "```python\n"
        "totals = matrix.sum(axis=___, keepdims=___)  # k rows and 1 column\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "`axis=1` adds along each row, and `keepdims=True` leaves the totals as a column. "
        "Dividing by a column gives every cell its own row's total. Without `keepdims`, the "
        "totals would lie along a row, and cell (i, j) would be divided by the total of row j. "
        "The diagonal would still be right, which makes that slip easy to miss. An empty row "
        "needs no `if`, because NumPy's 0/0 is `nan`. `np.errstate` only silences the warning."
    ),
)


@normalise_rows.working
def _(matrix: Any) -> Steps:
    return {"the total of each row": matrix.sum(axis=1)}


@normalise_rows.mistake(
    "Columns in place of rows", "Your columns add up to 1. It is the rows that should."
)
def _(matrix: Any) -> Any:
    return matrix / matrix.sum(axis=0)


@normalise_rows.mistake(
    "Row totals spread across the columns",
    "The diagonal is right, but your rows don't add up to 1. NumPy lays a flat array of totals "
    "along each row, so every column gets its own divisor. Look at the shape of your totals.",
)
def _(matrix: Any) -> Any:
    return matrix / matrix.sum(axis=1)


@normalise_rows.mistake(
    "Divides by the grand total", "Your whole matrix adds up to 1. Each row should, by itself."
)
def _(matrix: Any) -> Any:
    return matrix / matrix.sum()


@normalise_rows.mistake(
    "Shares stored in an integer array",
    "The fractions are gone. An array of integers drops them, and so does `//`.",
)
def _(matrix: Any) -> Any:
    shares = matrix.copy()
    for index, row in enumerate(matrix):
        shares[index] = row / max(row.sum(), 1)
    return shares


@normalise_rows.mistake(
    "0/0 taken as 0",
    "A 0 on the diagonal says that the model missed the whole class. This class has no examples, "
    "so we can't say.",
)
def _(matrix: Any) -> Any:
    return matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)


@normalise_rows.also_right
def _(matrix: Any) -> Any:
    return [row / sum(row) if any(row) else [math.nan] * len(row) for row in matrix]


three_averages = Values(
    "three-averages",
    points=3,
    answers={"macro_precision": 0.59, "weighted_precision": 0.667, "micro_precision": 0.69},
    pointers={
        "macro_precision": (
            "Worked backwards, that would mean the three precisions add up to {3 * value}. "
            "Check each queue's precision against the total of its column."
        ),
        "weighted_precision": (
            "Worked backwards, that would mean the three precisions, each times its weight, "
            "add up to {100 * value}. A precision comes from a column, and its weight is the "
            "total of a row."
        ),
        "micro_precision": (
            "Worked backwards, that would mean {100 * value} of the answers are right. Add up "
            "the counts of all three queues first, and divide only once."
        ),
    },
    hints=(
        "Precision reads a column. Start by working out the precision of each of the three queues.",
        "Macro is the plain mean of your three precisions. Weighted multiplies each by its "
        "support, which is a row's total, and divides by the number of messages. Micro starts "
        "again from the counts: all the TPs, over all the TPs and FPs.",
        "```python\n"
        "billing = 54 / (54 + ___ + ___)\n"
        "login = ___\n"
        "security = ___\n"
        "macro_precision = (___) / 3\n"
        "weighted_precision = (___ * billing + ___ * login + ___ * security) / ___\n"
        "micro_precision = (___) / (___)\n"
        "```",
    ),
    explanation=(
        "The columns total 75, 20 and 5, so the precisions are 0.72, 0.65 and 0.40. Their plain "
        "mean is 0.590. The supports come from the rows, 60, 30 and 10, and weighting by them "
        "gives 0.667. Micro adds up first: 69 right answers among 100, or 0.690, which is also "
        "the accuracy. Macro is the lowest because it gives the small, weak security queue a full "
        "third of the vote."
    ),
)
three_averages.mistake(
    "macro_precision",
    (54 / 60 + 13 / 30 + 2 / 10) / 3,
    "Rows in place of columns",
    "That is the macro recall. Precision asks how far to trust an answer: a row or a column?",
)
three_averages.mistake(
    "macro_precision",
    0.667,
    "Weighted for macro",
    "The big classes have more say in that. In a macro average every class has the same.",
)
three_averages.mistake(
    "weighted_precision",
    0.69,
    "Weights from the columns",
    "Check both parts. Each precision comes from a column, but its weight is the number of "
    "messages that truly belong to the class.",
)
three_averages.mistake(
    "weighted_precision",
    0.667 / 3,
    "Divides by the number of classes too",
    "Your weights already add up to 1, so there is nothing left to divide by.",
)
three_averages.mistake(
    "micro_precision",
    0.59,
    "Macro for micro",
    "You divided first and averaged afterwards. A micro average adds up the counts first.",
)
three_averages.mistake(
    "micro_precision",
    69 / 131,
    "Each mistake counted twice",
    "You have both the misses and the false alarms below the line. Precision needs one of them.",
)


def exact_weighted_average(scores: Any, matrix: np.ndarray) -> Fraction:
    """Every example carries the score of its true class."""
    carried = [Fraction(scores[row]) * int(number) for (row, _), number in np.ndenumerate(matrix)]
    return sum(carried, Fraction(0)) / int(matrix.sum())


def scores_and_matrices(rng: np.random.Generator) -> Iterator[tuple[Any, np.ndarray]]:
    for index, matrix in enumerate([*random_matrices(rng), *with_gaps(rng)]):
        scores = rng.random(len(matrix))
        yield scores.tolist() if index % 2 else scores, matrix


weighted_average = Function(
    "weighted-average",
    points=1,
    reference=exact_weighted_average,
    visible=[
        ([0.25, 1.0], TWO),
        ([0.9, 0.5, 0.2], THREE),
        (np.array([0.8, 0.6, 0.1, 0.7]), FOUR),
        ([0.5, 0.5, 0.0], THREE),
        ([0.9, 0.0, 0.6], np.array([[4, 1, 0], [0, 0, 0], [1, 0, 2]])),
    ],
    hidden=scores_and_matrices,
    hints=(
        "A class's support is the number of examples that truly belong to it. Is that a row's "
        "total or a column's?",
        "Find the supports. Multiply each score by its class's support, and add up. Then divide "
        "by the total of the supports.",
        "```python\nsupports = matrix.sum(axis=___)\nreturn np.sum(___ * ___) / ___\n```",
    ),
    explanation=(
        "The truth is in rows, so the supports are the row totals. `np.average` multiplies each "
        "score by its weight, adds up, and divides by the total weight. It is as if every example "
        "carried the score of its true class, and we took the plain mean over examples. Weights "
        "from the columns would let a model change its own weights, by naming a class more often."
    ),
)


@weighted_average.working
def _(scores: Any, matrix: Any) -> Steps:
    supports = matrix.sum(axis=1)
    return {
        "each class's support": supports,
        "the number of examples": supports.sum(),
        "each score times its support": supports * scores,
    }


@weighted_average.mistake(
    "Weights from the columns",
    "You weight each class by how often the model names it. Support is counted from the truth.",
)
def _(scores: Any, matrix: Any) -> Any:
    return np.average(scores, weights=matrix.sum(axis=0))


@weighted_average.mistake(
    "Macro for weighted", "That is the macro average. Here a larger class should count for more."
)
def _(scores: Any, matrix: Any) -> Any:
    return np.mean(scores)


@weighted_average.mistake(
    "Divides by the number of classes",
    "An average can't be larger than every score. What do your weights add up to?",
)
def _(scores: Any, matrix: Any) -> Any:
    return np.mean(scores * matrix.sum(axis=1))


@weighted_average.mistake(
    "Weights from the diagonal",
    "You weight each class by its finds. Its support includes the examples that were missed.",
)
def _(scores: Any, matrix: Any) -> Any:
    return np.average(scores, weights=matrix.diagonal())


@weighted_average.also_right
def _(scores: Any, matrix: Any) -> Any:
    return sum(score * sum(row) / matrix.sum() for score, row in zip(scores, matrix))


macro_f1 = Function(
    "macro-f1",
    points=3,
    reference=lambda m: scored(f1_score, m, average="macro", zero_division=np.nan),
    visible=[
        (TWO,),
        (THREE,),
        (FOUR,),
        (np.array([[6, 0], [2, 0]]),),
        (np.array([[3, 0, 1], [0, 0, 0], [2, 0, 4]]),),
        (np.array([[3, 1, 1], [0, 0, 0], [2, 0, 4]]),),
        (np.array([[2, 2], [2, 9]]),),
        (np.array([[0, 2], [3, 0]]),),
        (np.array([[3, 1, 0, 0], [1, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]),),
    ],
    hidden=lambda rng: [(m,) for m in [*random_matrices(rng), *with_gaps(rng)]],
    edge=Edge("the two rules for a class with no true positives", lambda m: not m.diagonal().all()),
    hints=(
        "Work out each F1 from the counts, not from precision and recall. Then only one kind of "
        "class gives 0/0.",
        "For each class, find TP, FN and FP, and from them the denominator of its F1. If that is "
        "0, skip the class. Otherwise keep its F1, even if the F1 is 0. Return the mean of those "
        "that you kept.",
        "```python\n"
        "f1s = []\n"
        "for c in range(len(matrix)):\n"
        "    tp, fn, fp = ___, ___, ___\n"
        "    if ___ > 0:\n"
        "        f1s.append(___ / (___))\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "F1's denominator is 2 TP + FN + FP. A class's row holds TP + FN and its column holds TP "
        "+ FP, so the denominator is just the two totals added together. It is 0 only when both "
        "are empty, and those are the classes that the mask leaves out. A class that is never "
        "found has 0 above the line and something below it, so it scores 0 and counts. Dropping "
        "it would reward a model for ignoring a hard class."
    ),
)


@macro_f1.working
def _(matrix: Any) -> Steps:
    finds = matrix.diagonal()
    misses, false_alarms = matrix.sum(axis=1) - finds, matrix.sum(axis=0) - finds
    below = 2 * finds + misses + false_alarms
    return {
        "each class's misses": misses,
        "each class's false alarms": false_alarms,
        "the F1s that count": 2 * finds[below > 0] / below[below > 0],
    }


def f1_from_counts(matrix: Any) -> Any:
    return 2 * matrix.diagonal() / (matrix.sum(axis=0) + matrix.sum(axis=1))


def f1_from_ratios(matrix: Any) -> Any:
    precision, recall = (matrix.diagonal() / matrix.sum(axis=axis) for axis in (0, 1))
    return 2 * precision * recall / (precision + recall)


@macro_f1.mistake(
    "Weighted for macro", "Your larger classes count for more. Macro gives each class one vote."
)
def _(matrix: Any) -> Any:
    return np.nansum(f1_from_counts(matrix) * matrix.sum(axis=1)) / matrix.sum()


@macro_f1.mistake(
    "F1 of macro precision and macro recall",
    "That is the rival definition: you average first and take an F1 last. Here every class gets "
    "its own F1.",
)
def _(matrix: Any) -> Any:
    precision, recall = (np.nanmean(matrix.diagonal() / matrix.sum(axis=axis)) for axis in (0, 1))
    return 2 * precision * recall / (precision + recall)


@macro_f1.mistake(
    "Micro for macro", "You pool the counts of all the classes. That is the micro average."
)
def _(matrix: Any) -> Any:
    return matrix.trace() / matrix.sum()


@macro_f1.mistake(
    "A class that is never found is dropped",
    "A class with no finds has vanished from your mean, which rewards the model for ignoring it. "
    "Its precision may be 0/0, but is its F1? Work from the counts.",
)
def _(matrix: Any) -> Any:
    return np.nanmean(f1_from_ratios(matrix))


@macro_f1.mistake(
    "An undefined precision spoils the mean",
    "One class's precision or recall is 0/0, and the `nan` has spread. F1 from the counts needs "
    "neither of them.",
)
def _(matrix: Any) -> Any:
    return np.mean(f1_from_ratios(matrix))


@macro_f1.mistake(
    "An absent class spoils the mean",
    "One class is in neither the truth nor the answers, and its `nan` has spread to the mean.",
)
def _(matrix: Any) -> Any:
    return np.mean(f1_from_counts(matrix))


@macro_f1.mistake(
    "An absent class scored as 0",
    "One class is in neither the truth nor the answers. The model made no mistake about it, yet "
    "it drags your mean down.",
)
def _(matrix: Any) -> Any:
    return np.nansum(f1_from_counts(matrix)) / len(matrix)


@macro_f1.mistake(
    "A class with only false alarms is dropped",
    "You leave out every class whose row is empty. Look at this one's column too.",
)
def _(matrix: Any) -> Any:
    return np.mean(f1_from_counts(matrix)[matrix.any(axis=1)])


@macro_f1.also_right
def _(matrix: Any) -> Any:
    scores = []
    for c in range(len(matrix)):
        if tp := matrix[c][c]:
            scores.append(2 / (sum(matrix[c]) / tp + sum(matrix[:, c]) / tp))
        elif any(matrix[c]) or any(matrix[:, c]):
            scores.append(0)
    return sum(scores) / len(scores)


def is_constant(matrix: np.ndarray) -> bool:
    """Whether the truth or the answers hold only one class."""
    return any(np.count_nonzero(matrix.sum(axis=axis)) == 1 for axis in (0, 1))


def correlation_cases(rng: np.random.Generator) -> list[tuple[np.ndarray]]:
    ordinary = [*random_matrices(rng), *with_gaps(rng)]
    worse_than_chance = [np.roll(matrix, 1, axis=1) for matrix in ordinary[:4]]
    huge = [random_matrix(rng, classes, 10**6) for classes in (2, 3, 5)]
    one_answer = np.outer([7, 2, 4], [0, 1, 0])
    return [(m,) for m in [*ordinary, *worse_than_chance, *huge, one_answer, one_answer.T]]


matthews = Function(
    "matthews",
    points=3,
    reference=lambda m: math.nan if is_constant(m) else scored(matthews_corrcoef, m),
    visible=[
        (TWO,),
        (np.array([[1, 4], [3, 0]]),),
        (THREE,),
        (np.array([[6, 0], [2, 0]]),),
        (np.array([[80_000, 10_000], [20_000, 50_000]]),),
        (np.array([[2, 2], [3, 3]]),),
    ],
    hidden=correlation_cases,
    edge=Edge(
        "a denominator of 0, and counts large enough to overflow",
        lambda m: is_constant(m) or m.sum() > 50_000,
    ),
    hints=(
        "The formula has only four ingredients: n, c, the row totals and the column totals. Name "
        "each one first.",
        "Turn the matrix into floats before anything else. Work out the numerator, and then the "
        "two brackets under the root. If their product is 0, return `np.nan`. Test each part "
        "against the camera's numbers in the lesson.",
        "```python\n"
        "m = matrix.astype(___)\n"
        "n, c = ___, ___\n"
        "t, p = m.sum(axis=___), m.sum(axis=___)\n"
        "top = ___ - np.sum(t * p)\n"
        "under_root = (___ - np.sum(t**2)) * (___)\n"
        "if ___:\n"
        "    return np.nan\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "`t @ p` multiplies two arrays item by item and adds up, so it is the formula's sum of "
        "products, and `t @ t` is a sum of squares. `trace` adds up the diagonal, which is the "
        "number right. The change to floats comes first, because an integer that has overflowed "
        "can't be mended afterwards. If one class holds every example, or every answer, its total "
        "is n and its bracket is n² − n² = 0. Something that never varies has no correlation with "
        "anything, hence `nan`."
    ),
)


@matthews.working
def _(matrix: Any) -> Steps:
    counts = matrix.astype(float)
    top, first, second = matthews_parts(counts)
    return {
        "the number of examples": counts.sum(),
        "the number of right answers": counts.trace(),
        "the top of the fraction": top,
        "the first bracket under the root": first,
        "the second bracket": second,
    }


def matthews_parts(matrix: Any) -> Any:
    """The numerator, and the two factors under the square root."""
    n, t, p = matrix.sum(), matrix.sum(axis=1), matrix.sum(axis=0)
    return n * matrix.trace() - t @ p, n * n - t @ t, n * n - p @ p


@matthews.mistake(
    "Integer overflow",
    "Your formula is right, but the product under the root is too big for NumPy's integers, "
    "which wrap round. Change to floats before you multiply; afterwards is too late.",
)
def _(matrix: Any) -> Any:
    above, rows, columns = matthews_parts(matrix)
    return above / np.sqrt(rows * columns)


@matthews.mistake("No square root", "Your results are far too near 0. Check the denominator.")
def _(matrix: Any) -> Any:
    above, rows, columns = matthews_parts(matrix.astype(float))
    return above / (rows * columns)


@matthews.mistake(
    "Row totals in both factors",
    "Both factors under your root come from the rows. The model's answers have totals too.",
)
def _(matrix: Any) -> Any:
    above, rows, _ = matthews_parts(matrix.astype(float))
    return above / rows


@matthews.mistake(
    "The number right is not scaled by n",
    "Your numerator compares a count with a sum of products of counts. Check its first term.",
)
def _(matrix: Any) -> Any:
    above, rows, columns = matthews_parts(matrix.astype(float))
    return (above - (matrix.sum() - 1) * matrix.trace()) / np.sqrt(rows * columns)


@matthews.mistake(
    "0/0 taken as 0",
    "scikit-learn reports 0 here, but in this course a ratio of 0 to 0 is undefined.",
)
def _(matrix: Any) -> Any:
    above, rows, columns = matthews_parts(matrix.astype(float))
    return above / np.sqrt(rows * columns) if rows * columns else 0


@matthews.mistake(
    "Squares the sum of the totals",
    "Your denominator is always 0. Square each total first, and then add them up.",
)
def _(matrix: Any) -> Any:
    return matthews_parts(matrix.astype(float))[0] / np.float64(0)


@matthews.also_right
def _(matrix: Any) -> Any:
    shares = matrix / matrix.sum()
    if max(matrix.sum(axis=0).max(), matrix.sum(axis=1).max()) == matrix.sum():
        return math.nan
    t, p = shares.sum(axis=1), shares.sum(axis=0)
    return (shares.trace() - t @ p) / math.sqrt(1 - t @ t) / math.sqrt(1 - p @ p)


def wrong_cells(matrix: Any) -> Any:
    """The cells off the diagonal, in reading order."""
    return [(row, column) for row, column in np.ndindex(matrix.shape) if row != column]


def worst_cells(matrix: np.ndarray) -> list[tuple[int, int]]:
    most = max(matrix[cell] for cell in wrong_cells(matrix))
    return [cell for cell in wrong_cells(matrix) if matrix[cell] == most]


def confusion_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray]]:
    for matrix in random_matrices(rng):
        yield (matrix,)
        tied = matrix.copy()
        cells = wrong_cells(matrix)
        for index in rng.choice(len(cells), 2, replace=False):
            tied[cells[index]] = matrix.max() + 1
        yield (tied,)


commonest_confusion = Function(
    "commonest-confusion",
    points=2,
    reference=lambda matrix: worst_cells(matrix)[0],
    visible=[
        (TWO,),
        (THREE,),
        (np.array([[40, 3, 5], [4, 9, 0], [0, 2, 1]]),),
        (FOUR,),
        (np.array([[7, 0, 2], [2, 8, 1], [0, 2, 9]]),),
        (np.array([[3, 3], [1, 9]]),),
    ],
    hidden=confusion_cases,
    edge=Edge("ties, where the first in reading order wins", lambda m: len(worst_cells(m)) > 1),
    hints=(
        "The largest cell is usually on the diagonal, and that is not a mistake. How can you keep "
        "the diagonal out of the search?",
        "Visit the cells in reading order, with one loop inside another. Skip those on the "
        "diagonal. Remember the largest count so far, and where it was. Think about whether an "
        "equal count should replace it.",
        "```python\n"
        "most, where = 0, None\n"
        "for row in range(len(matrix)):\n"
        "    for column in range(len(matrix)):\n"
        "        if ___ and matrix[row, column] ___ most:\n"
        "            most, where = ___, ___\n"
        "return where\n"
        "```",
    ),
    explanation=(
        "With the diagonal set to 0, the largest cell is the commonest mistake. We do that to a "
        "copy, because `np.fill_diagonal` changes the array that it is given. `argmax` reads the "
        "matrix as one long row and returns the first of any ties, which is reading order. "
        "`divmod` turns that position back into a cell: in a 3 by 3 matrix, position 5 is one "
        "whole row and 2 more, so it is (1, 2)."
    ),
)


@commonest_confusion.working
def _(matrix: Any) -> Steps:
    mistakes = matrix[~np.eye(len(matrix), dtype=bool)]
    return {"the largest count off the diagonal": mistakes.max()}


@commonest_confusion.mistake(
    "The diagonal included", "That cell holds right answers. A confusion is a mistake."
)
def _(matrix: Any) -> Any:
    return np.unravel_index(matrix.argmax(), matrix.shape)


@commonest_confusion.mistake(
    "Transposed", "You have the right cell, named backwards. The true class comes first."
)
def _(matrix: Any) -> Any:
    return max(wrong_cells(matrix), key=lambda cell: matrix[cell])[::-1]


@commonest_confusion.mistake(
    "A position in the flattened matrix",
    "`argmax` counts along the matrix as if it were one long row. We need a row and a column.",
)
def _(matrix: Any) -> Any:
    return (matrix - np.diag(matrix.diagonal())).argmax()


@commonest_confusion.mistake(
    "The last of tied cells",
    "On a tie you keep the last cell that you meet. Should an equal count replace the best so far?",
)
def _(matrix: Any) -> Any:
    return max((matrix[cell], cell) for cell in wrong_cells(matrix))[1]


@commonest_confusion.also_right
def _(matrix: Any) -> Any:
    return np.argwhere((off := np.triu(matrix, 1) + np.tril(matrix, -1)) == off.max())[0]


micro_is_accuracy = Written(
    "micro-is-accuracy",
    hints=(
        "Take one lynx that was called a fox. In the table of counts, which classes does it add "
        "to, and under which headings?",
        "Find the three totals that micro F1 needs, in terms of n and c. Each right answer adds "
        "to one of them. Work out what each wrong answer adds. Put the totals into the formula "
        "for F1, and simplify. For the colleague, ask which average gives a small class as much "
        "say as a large one.",
        "A right answer is a ___ for its own class, so the TPs add up to ___. A wrong answer is a "
        "___ for its true class and a ___ for the class that it was called. So the FNs add up to "
        "___, and the FPs to ___. Micro F1 is then ___, which simplifies to ___. To see the rare "
        "classes, report ___, because ___.",
    ),
)


hardest_ground = Values(
    "hardest-ground",
    points=0,
    answers={"hardest_class": 3, "hardest_recall": 227 / 626, "mistaken_for": 5},
    quantities={
        "the number of that class's right answers": 227,
        "the number of its misses": 399,
        "the count in its commonest confusion": 246,
        "the total of its row": 626,
        "the total of its column": 422,
        "the number of all the patches": 6435,
    },
    pointers={
        "hardest_class": (
            "Recall reads a row of the matrix, with the truth in rows. Classes are numbered from 0."
        ),
        "hardest_recall": (
            "Take that class's right answers out of all the patches that truly belong to it."
        ),
        "mistaken_for": (
            "Read along the hardest class's row, leave out its right answers, and give a class "
            "number, not a count."
        ),
    },
    hints=(
        "All three answers can be read from the confusion matrix. Build that first.",
        "Divide each cell of the diagonal by its row's total, to get the six recalls. `argmin` "
        "gives the position of the lowest. Then print that class's row, and find its largest cell "
        "off the diagonal.",
        "```python\n"
        "counts = confusion_matrix(___, ___)\n"
        "recalls = ___ / counts.sum(axis=___)\n"
        "hardest_class = recalls.___()\n"
        "hardest_recall = ___\n"
        "print(counts[hardest_class])\n"
        "```",
    ),
    explanation=(
        "`np.add.at` counts every (truth, answer) pair into its cell, as your loop did in "
        "exercise 1. Class 3, damp grey soil, has a recall of 227/626 = 0.363. It is called class "
        "5, very damp grey soil, 246 times, which is more often than it is called by its own "
        "name. It lies between two other kinds of grey soil, and holds only a tenth of the "
        "patches, so an accuracy of 86% hides the failure."
    ),
)
hardest_ground.mistake(
    "hardest_class",
    0,
    "The highest recall for the lowest",
    "That is the class that it finds most easily.",
)
hardest_ground.mistake(
    "hardest_class",
    4,
    "Classes counted from 1",
    "That is not the lowest recall. Remember that the classes are numbered from 0.",
)
hardest_ground.mistake(
    "hardest_recall",
    227 / 422,
    "Precision for recall",
    "That is the class's precision. Recall reads a row.",
)
hardest_ground.mistake(
    "hardest_recall",
    454 / 1048,
    "F1 for recall",
    "That is the class's F1. Recall needs only its row.",
)
hardest_ground.mistake(
    "mistaken_for",
    4,
    "A position in a shortened row",
    "Did you take a cell out of the row before you searched it? The later ones then move up.",
)
hardest_ground.mistake(
    "mistaken_for",
    3,
    "The diagonal included",
    "That is the class itself. Which wrong name does it get most often?",
)
