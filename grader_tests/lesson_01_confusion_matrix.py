"""The confusion matrix and accuracy."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from course.checking.exercises import Edge, Function, Values, Written

from .cases import Steps, matrix_quantities, random_counts, random_labels, sparse_counts

# The references are exact, and the tests hold them to scikit-learn. Importing that here would
# add a fifth to the time that a class takes to grade.
STUDENT_SCORES = [0.18, 0.18, 0.38, 0.38, 0.73, 0.27, 0.62, 0.62, 0.82, 0.82]  # the last 5 passed


def cells_of(truth: Any, answers: Any) -> tuple[int, ...]:
    pairs = Counter(zip(map(int, truth), map(int, answers)))
    return pairs[1, 1], pairs[1, 0], pairs[0, 1], pairs[0, 0]


def share_right(*amounts: float) -> Fraction:
    """From how much falls in each cell, as counts or as shares."""
    tp, fn, fp, tn = map(Fraction, map(float, amounts))
    return 1 - (fn + fp) / (tp + fn + fp + tn)


def label_pairs(rng: np.random.Generator) -> Iterator[tuple[Any, Any]]:
    for size, share in [(4, 0.5), (7, 0.3), (12, 0.7), (40, 0.1), (300, 0.03)]:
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
    reference=cells_of,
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
    hints=(
        "Take one example. Its truth is 1 or 0, and so is the model's answer. Which cell "
        "does each of the four combinations belong to?",
        "Start four counters at 0. Go through the truths and the answers together, with "
        "`zip`, and add 1 to the one counter that fits each pair. Return the counters after "
        "the loop has ended.",
        "```python\n"
        "tp = fn = fp = tn = 0\n"
        "for truth, answer in zip(y_true, y_pred):\n"
        "    if truth == 1 and answer == 1:\n"
        "        tp += 1\n"
        "    elif ___:\n"
        "        fn += 1\n"
        "    elif ___:\n"
        "        fp += 1\n"
        "    else:\n"
        "        ___\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "Every example answers two yes-or-no questions: is it truly positive, and was it "
        "flagged? The first line works both out for all the examples at once. Each cell of "
        "the matrix is then one combination of the two. A miss, for instance, is positive "
        "and not flagged.\n\n"
        "Two details matter. `np.asarray` comes first because `[1, 0] == 1` is a single "
        "`False` for a list, but one answer for each item of an array. And `== 1` turns 0s "
        'and 1s into booleans, on which `~` means "not". Since `True == 1`, booleans pass '
        "through unchanged.\n\n"
        "A missing class needs no special code, because a combination that never occurs "
        "adds up to 0. A loop with four counters is just as right."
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
    reference=share_right,
    visible=[(2, 1, 0, 4), (1, 3, 2, 5), (0, 2, 1, 0), (12, 3, 20, 61)],
    hidden=lambda rng: [*random_counts(rng), *sparse_counts(rng)],
    hints=(
        "Two of the four counts are right answers. Their names start with the same word.",
        "Add up the right answers. Add up all the examples. Divide the first total by the second.",
        "```python\nright = ___ + ___\neveryone = ___\nreturn ___ / ___\n```",
    ),
    explanation=(
        "The first word of an outcome's name says whether the model was right, so the right "
        "answers are the true positives and the true negatives. Every example is in exactly "
        "one cell, so the four counts add up to the number of examples.\n\n"
        "Both sums need their brackets, because Python divides before it adds. Notice that "
        "FN and FP appear only in the total. Swap them and the accuracy stays the same, "
        "which is why it can't tell one kind of mistake from the other."
    ),
)


@accuracy.working
def _(tp: int, fn: int, fp: int, tn: int) -> Steps:
    return {"the number of right answers": tp + tn, "the number of examples": tp + fn + fp + tn}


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
    numbered = enumerate(STUDENT_SCORES, start=1)
    return [number for number, score in numbered if (score >= threshold) != (number > 5)]


two_thresholds = Values(
    "two-thresholds",
    points=2,
    answers={"wrong_at_low": students_wrong_at(0.2), "wrong_at_high": students_wrong_at(0.8)},
    selections=True,
    pointers={
        "wrong_at_low": (
            "Go through the students by their numbers, 1 to 10. Is each flagged at 0.2, and does "
            "that differ from the truth?"
        ),
        "wrong_at_high": (
            "Go through the students by their numbers, 1 to 10. Is each flagged at 0.8, and does "
            "that differ from the truth?"
        ),
    },
    hints=(
        "A threshold changes what the model says, and never the truth. Use the `score` and "
        "`truth` columns of the first table, and ignore its `says` column.",
        "Take threshold 0.2. For each student, write 1 if the score is at least 0.2, and 0 "
        "if not. Note the student's number wherever that differs from the truth. Then do "
        "the same for 0.8.",
        "Run this in a new cell, once for each threshold. Each list should have as many "
        "students as an accuracy of 0.7 gets wrong.\n\n"
        "```python\n"
        "for position in range(10):\n"
        "    says = students.scores[position] >= ___\n"
        "    if says != ___:\n"
        '        print("student", position + 1)\n'
        "```",
    ),
    explanation=(
        "At 0.2 the bar is low. Everyone who passed clears it, but so do students 3, 4 and "
        "5, who failed. All three mistakes are false alarms.\n\n"
        "At 0.8 the bar is high. Nobody who failed clears it, but nor do students 6, 7 and "
        "8, who passed. All three mistakes are misses.\n\n"
        "Three mistakes in ten is an accuracy of 0.7 either way. The two lists have no "
        "student in common, and no kind of mistake in common. Accuracy counts the mistakes, "
        "and forgets who suffered them."
    ),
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
    for size, share in [(5, 0.3), (9, 0.8), (30, 0.1), (31, 0.9), (101, 0.45), (300, 0.98)]:
        labels = random_labels(rng, size, share)
        yield from [(labels,), (labels.tolist(),), ([size % 2] * size,)]


baseline = Function(
    "baseline",
    points=2,
    reference=lambda t: max(share_right(*cells_of(t, [always] * len(t))) for always in (0, 1)),
    visible=[([1, 0, 0],), ([1, 1, 1, 0],), ([0, 1],), (np.array([1, 0, 1, 1, 1, 0, 1]),), ([0],)],
    hidden=label_lists,
    hints=(
        "There are only two constant models. If the labels are `[1, 0, 0]`, how many does "
        "each of them get right?",
        "Find the share of the labels that are 1. That is what one constant model scores, "
        "and the other scores all the rest. Return whichever is larger.",
        "The mean of some 0s and 1s is the share of them that are 1. Python's own `max(x, "
        "y)` gives the larger of two numbers.\n\n"
        "```python\n"
        "always_positive = ___\n"
        "always_negative = ___\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        'Adding up 0s and 1s counts the 1s, so their mean is the prevalence. "Always '
        'positive" is right on exactly those examples, and "always negative" is right on '
        "all the others.\n\n"
        "It is tempting to return `1 - rho` alone, because positives are rare in most of "
        "our examples. But where 90% of students pass, the constant model to beat is "
        '"always pass". `max` covers both cases, and shows that the baseline of two classes '
        "is never below 0.5.\n\n"
        "The function never sees a model. A baseline belongs to the data."
    ),
)


@baseline.working
def _(y_true: Any) -> Steps:
    rho = np.mean(y_true)
    return {'the accuracy of "always positive"': rho, 'the accuracy of "always negative"': 1 - rho}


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
    pointers={
        "spam_counts": (
            "Test it against the report: your counts make {sum(value)} emails, of which "
            "{value[0] + value[1]} are spam and {value[0] + value[2]} are marked."
        ),
        "spam_accuracy": (
            "Worked backwards, that would mean the filter gets {200 * value} of the emails "
            "right. Which two of your four counts are right answers?"
        ),
        "spam_baseline": (
            "Worked backwards, that would mean a constant answer gets {200 * value} of the "
            "emails right. How many does each constant answer get?"
        ),
    },
    quantities=matrix_quantities(45, 5, 15, 135),
    hints=(
        "The report gives you one cell and some totals. Which of its numbers is the total "
        "of a row (the truth), and which is the total of a column (what the filter said)?",
        "Put the marked emails that really are spam in their cell. The rest of the spam row "
        "are misses, and the rest of the marked column are false alarms. TN is whatever is "
        "left of the 200. For the baseline, picture a filter that always gives the commoner "
        "answer.",
        "```text\n"
        "               marked   not marked   total\n"
        "truly spam       45        ___         50\n"
        "truly genuine   ___        ___        ___\n"
        "total            60        ___        200\n"
        "```\n\n"
        "Accuracy is (___ + ___)/200. The baseline is the total of the larger row, out of "
        "200.",
    ),
    explanation=(
        "Start with the one cell that the report gives: TP is 45. The spam row holds 50, so "
        "5 were missed. The marked column holds 60, so 15 were false alarms. The genuine "
        "row holds 200 − 50 = 150, and taking those 15 away leaves TN = 135.\n\n"
        "The diagonal holds 45 + 135 = 180 of the 200, an accuracy of 0.9. A filter that "
        "marks nothing is right on the 150 genuine emails, so the baseline is 0.75.\n\n"
        "Beware of two coincidences. Here 45/50 is also 0.9, and 45/60 is also 0.75, but "
        "those fractions answer other questions. If you used them, try the drill that "
        "follows the exercise, where they differ."
    ),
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
    return float(share_right(*shares))


accuracy_from_rates = Function(
    "accuracy-from-rates",
    points=1,
    reference=population_accuracy,
    visible=[
        (0.1, 0.5, 1.0),
        (0.25, 0.9, 0.6),
        (0.7, 0.35, 0.84),
        (0.0, 0.8, 0.6),
        (1.0, 0.8, 0.6),
    ],
    hidden=lambda rng: [(float(rng.random()), a, b) for a, b in detectors(rng)],
    edge=Edge("a prevalence of 0 or 1", lambda rho, a, b: rho in (0, 1)),
    hints=(
        "Accuracy is an average of the two row rates, but the rows are not the same size. "
        "What share of all the examples is in each row?",
        "Multiply each row's rate by that row's share of the examples, and add the two "
        "results. `rho` is the share that are positive, and `a` is the rate for the "
        "positives.",
        "```python\n"
        "share_of_negatives = ___\n"
        "right_on_positives = ___ * ___\n"
        "right_on_negatives = ___ * ___\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "Picture 1,000 examples with `rho = 0.1`, `a = 0.8` and `b = 0.9`. There are 100 "
        "positives, and 80 are found. There are 900 negatives, and 810 are left alone. That "
        "is 890 right answers, an accuracy of 0.89.\n\n"
        "The formula does the same sum without the 1,000. `rho * a` is the share of all "
        "examples that are true positives, 0.08, and `(1 - rho) * b` is the share that are "
        "true negatives, 0.81.\n\n"
        "The smaller `rho` is, the less `a` matters. That is how a detector can find "
        "nothing and still score 99%."
    ),
)


@accuracy_from_rates.working
def _(rho: float, a: float, b: float) -> Steps:
    return {
        "the share of all examples that are true positives": rho * a,
        "the share that are true negatives": (1 - rho) * b,
    }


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


break_even_derivation = Written(
    "break-even-derivation",
    hints=(
        "You need two accuracies, both written with rho: the detector's, and that of "
        '"always negative". The lesson has given you each of them.',
        "Write down that the first accuracy is greater than the second. Move the term with "
        "b to the right, and take out the factor that the right side now has in common. "
        "Then divide, and say why dividing keeps the direction of the inequality.",
        "```text\n"
        "The detector wins when   ___ + ___ > ___\n"
        "Take ___ from each side: ___ > (1 - rho) * (___)\n"
        "Divide by ___ and by ___, which is allowed because ___.\n"
        "```\n\n"
        "For the meaning, go back to the line before you divided. Each side is the share of "
        "all examples that fall in one cell of the matrix. Which cells?",
    ),
)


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
    pointer=(
        "Test it: at a prevalence of {value}, the detector's accuracy is {value * a + (1 "
        '- value) * b}, and that of "always negative" is {1 - value}. They should tie. '
        "Which line of your algebra first fails with those numbers?"
    ),
    hints=(
        "At the break-even point neither model wins, so the `>` in exercise 7 becomes `=`. "
        "You need that equation solved for ρ.",
        "Work on paper first. Multiply both sides by `a` and by 1 − ρ, so that no fraction "
        "is left. Gather the terms with ρ on one side, take ρ out as a factor, and divide. "
        "In the code, deal with the special case before you divide.",
        "On paper, ρ × (___) = ___. Then:\n\n"
        "```python\n"
        "if ___ and ___:\n"
        "    return np.nan\n"
        "top = ___\n"
        "bottom = ___\n"
        "return top / bottom\n"
        "```",
    ),
    explanation=(
        "At the tie, finds equal false alarms: ρa = (1 − ρ)(1 − b). Multiplying out gives "
        "ρa = (1 − b) − ρ(1 − b). Move the last term to the left, and ρ(a + 1 − b) = 1 − b. "
        "Dividing gives the result.\n\n"
        "Test it on an easy case. With `b = 1` there are no false alarms, and the formula "
        "gives 0: such a detector wins at any prevalence above 0, as it should.\n\n"
        "The bottom of the fraction is 0 only when `a = 0` and `b = 1`, which is the "
        "special case. Working out the odds first, and the prevalence from them, would also "
        "divide by 0 for every other detector with `a = 0`."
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
    visible=[(0.6, 0.8), (0.9, 0.7), (0.75, 0.98), (1.0, 0.5), (0.3, 0.0), (0.0, 1.0)],
    hidden=detectors,
    edge=Edge("rates of exactly 0 or 1", lambda a, b: {a, b} & {0, 1}),
    pointer=(
        "Test it: at a prevalence of {value}, the detector's accuracy is {value * a + (1 "
        '- value) * b}, and that of "always positive" is {value}. They should tie. Which '
        "line of your algebra first fails with those numbers?"
    ),
    hints=(
        '"Always positive" is right on every positive and on nothing else. What is its '
        "accuracy, in terms of ρ?",
        "Set the detector's accuracy, from exercise 6, equal to that rival's. Multiply out "
        "the brackets, gather every term with ρ on one side, and divide. Test your formula "
        "with `a = 8/10` and `b = 958/990`.",
        "```text\n"
        "rho*a + (1 - rho)*b = ___\n"
        "rho*a + ___ - ___   = ___\n"
        "___                 = rho * (___)\n"
        "rho                 = ___ / (___)\n"
        "```",
    ),
    explanation=(
        '"Always positive" scores ρ, so the tie is at ρa + (1 − ρ)b = ρ. Taking ρa from '
        "both sides leaves (1 − ρ)b = ρ(1 − a).\n\n"
        "Read that line before you solve it. On the left are the negatives that the "
        "detector leaves alone, which is all that it gains over this rival. On the right "
        "are its misses, which are all that it loses. They tie when the two are equal.\n\n"
        "Gathering the terms gives b = ρ(b + 1 − a), and dividing gives the result. It is "
        "exercise 8 with the two classes swapped: `1 - break_even(b, a)` is the same "
        "number."
    ),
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


@upper_break_even.mistake(
    "The other crossing, mirrored",
    "That is the first crossing, measured from the other end. The two dots are not mirror images, "
    "because the detector is better on one class. Which class is the rare one now?",
)
def _(a: float, b: float) -> Any:
    return a / (a + 1 - b)


@upper_break_even.also_right
def _(a: float, b: float) -> Any:
    return np.linalg.solve([[a - b - 1]], [-b])[0]


def mean_recall(*counts: int) -> float:
    rows = [(counts[0], sum(counts[:2])), (counts[3], sum(counts[2:]))]
    if not all(size for _, size in rows):
        return math.nan
    return float(sum(Fraction(int(right), int(size)) for right, size in rows) / 2)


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
    hints=(
        "Each row of the matrix is one true class. Which two counts make up the positives, "
        "and which two make up the negatives?",
        "Work out the size of each row. If either is 0, return `np.nan` at once. Otherwise "
        "find the share of each row that is right, and take the mean of the two shares.",
        "```python\n"
        "positives = ___ + ___\n"
        "negatives = ___ + ___\n"
        "if ___ or ___:\n"
        "    return np.nan\n"
        "a = ___ / positives\n"
        "b = ___ / negatives\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "The positives are TP and FN, because a false negative is really a positive. In the "
        "same way the negatives are FP and TN. Dividing each right count by its own row "
        "removes the size of the row, so 10 frauds have as much say as 990 honest payments.\n\n"
        "The test comes before the division, and looks at the rows' totals. A row with TP = "
        "0 and FN = 5 has a real rate, 0. Only a row with nobody in it has no rate at all, "
        "and then there is nothing to take the mean of."
    ),
)


@balanced_accuracy.working
def _(tp: int, fn: int, fp: int, tn: int) -> Steps:
    return {
        "the rate of the positives' row": tp / (tp + fn),
        "the rate of the negatives' row": tn / (fp + tn),
    }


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
    hints=(
        "Without `labels`, scikit-learn puts class 0 first, in the rows and in the columns. "
        "The truth is still in the rows.",
        "`matrix[row, column]` counts the examples whose truth is `row` and whose answer is "
        "`column`. Both start from 0. Write down the truth and the answer for each of TP, "
        "FN, FP and TN, and look each one up.",
        "```python\n"
        "tp = matrix[___, ___]  # truly 1, says 1\n"
        "fn = matrix[___, ___]  # truly ___, says ___\n"
        "fp = ___\n"
        "tn = ___\n"
        "return tp, fn, fp, tn\n"
        "```",
    ),
    explanation=(
        "With the default layout, a cell's position is its meaning: `matrix[1, 0]` counts "
        "truth 1 and answer 0, the misses. So the top row is the negatives, TN then FP, and "
        "the bottom row is the positives, FN then TP.\n\n"
        "The first line unpacks the two rows into those four names, and the second lists "
        "them in our order. That happens to be scikit-learn's order backwards, so "
        "`matrix.ravel()[::-1]` works too.\n\n"
        "This slip is easy to overlook at work, because accuracy comes out the same "
        "whichever way round you read the matrix."
    ),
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


inbox_report = Values(
    "inbox-report",
    points=0,
    answers={
        "inbox_counts": (1658, 155, 144, 2644),
        "inbox_accuracy": (1658 + 2644) / 4601,
        "inbox_baseline": 2788 / 4601,
    },
    pointers={
        "inbox_counts": (
            "Test it: your counts make {sum(value)} emails, of which {value[0] + value[1]} "
            "are spam and {value[0] + value[2]} are flagged. There are 4,601 emails and 1,813"
            " spams, and 1,802 scores are at least 0.5."
        ),
        "inbox_accuracy": (
            "Worked backwards, that would mean the filter gets {4601 * value} of the emails "
            "right. Which two of your four counts are right answers?"
        ),
        "inbox_baseline": (
            "Worked backwards, that would mean a constant answer gets {4601 * value} of the "
            "emails right. How many does each constant answer get?"
        ),
    },
    quantities=matrix_quantities(1658, 155, 144, 2644),
    hints=(
        "`inbox.scores` holds scores, and the counts need answers. How did the lesson turn "
        "the students' scores into answers?",
        "Compare the scores with the threshold. Give the truth and those answers to your "
        "`confusion`, and its four counts to your `accuracy`. The baseline needs only the "
        "truth.",
        "A `*` hands over the four counts as four arguments.\n\n"
        "```python\n"
        "inbox_answers = inbox.scores >= ___\n"
        "inbox_counts = confusion(___, ___)\n"
        "inbox_accuracy = ___(*inbox_counts)\n"
        "inbox_baseline = ___\n"
        "```",
    ),
    explanation=(
        "Real data needs nothing new: a threshold turns the scores into answers, and the "
        "four combinations of truth and answer give the counts. The model answer spells "
        "them out, but a call to your own `confusion` is better.\n\n"
        "The filter finds 1,658 spams and misses 155. It flags 144 genuine emails and "
        "leaves 2,644 alone. That is an accuracy of 0.935. Genuine email is the commoner "
        "class, so the baseline is 2,788/4,601 = 0.606."
    ),
)
inbox_report.mistake(
    "inbox_counts",
    (1658, 144, 155, 2644),
    "FN and FP swapped",
    "Your FN and FP look swapped. Did you give the truth first, and the answers second?",
)
inbox_report.mistake(
    "inbox_counts",
    (2644, 144, 155, 1658),
    "Top left taken as TP",
    "That is scikit-learn's own order, with the 0s first. Turn it round just once: with the "
    "option that puts the 1s first, or with `from_sklearn`, but not with both.",
)
inbox_report.mistake(
    "inbox_accuracy",
    1658 / 1813,
    "Accuracy over the positives only",
    "That is the share of the spam that is found. Accuracy covers the genuine email too.",
)
inbox_report.mistake(
    "inbox_baseline",
    1813 / 4601,
    "The prevalence",
    "That is the score for flagging everything. Is there a better constant answer?",
)
inbox_report.mistake(
    "inbox_baseline",
    (155 + 2644) / 4601,
    "A baseline from the model's answers",
    "The baseline depends on the truth alone, not on what this filter flagged.",
)
