"""Precision, recall and F1."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from course.checking.exercises import Edge, Function, Values, Written

from .cases import Counts, Steps, matrix_quantities, random_counts, sparse_counts

# No two cells are equal, so that every mix-up of cells shows.
LOPSIDED = [(3, 1, 2, 6), (1, 4, 2, 9), (12, 3, 20, 61)]


def exactly(part: int | Fraction, whole: int | Fraction) -> float:
    return float(Fraction(part, whole)) if whole else math.nan


def share(part: float, whole: float, otherwise: float = math.nan) -> float:
    return part / whole if whole else otherwise


def any_counts(rng: np.random.Generator) -> list[Counts]:
    return [*random_counts(rng), *sparse_counts(rng), (0, 0, 0, 0)]


recall = Function(
    "recall",
    points=2,
    reference=lambda tp, fn, fp, tn: exactly(tp, tp + fn),
    visible=[*LOPSIDED, (0, 2, 0, 5), (2, 0, 1, 0), (0, 0, 1, 3), (0, 0, 0, 0)],
    hidden=any_counts,
    edge=Edge("data with no positives, where the result is `nan`", lambda tp, fn, *_: tp + fn == 0),
    hints=(
        "Recall starts from the examples that are truly positive. Each of them was either "
        "found or missed.",
        "Add up the two counts in the positive row. If that total is 0, return `np.nan`. "
        "Otherwise return the share of it that was found.",
        "```python\npositives = ___ + ___\nif ___:\n    return np.nan\nreturn ___ / ___\n```",
    ),
    explanation=(
        "Every true positive and every false negative is really a positive, and nothing "
        "else is. So `tp + fn` is all that there was to find, and recall is the share that "
        "was found. FP and TN play no part, which is why flagging everything gives a "
        "perfect recall.\n\n"
        "`x if positives else np.nan` is a short way to write an `if`: Python treats 0 as "
        "false. The test is on the bottom of the fraction. With TP = 0 and FN = 3 the "
        "recall is a real 0, and only 0/0 is undefined."
    ),
)


@recall.working
def _(tp: int, fn: int, fp: int, tn: int) -> Steps:
    return {"the number of positives": tp + fn}


@recall.mistake(
    "Precision and recall swapped",
    "You divide by the flagged examples, a column. Recall starts from those that are truly "
    "positive. Where do the ones that weren't found end up?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tp, tp + fp)


@recall.mistake(
    "Divides by every example", "You divide by the whole table. Recall asks about one class only."
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tp, tp + fn + fp + tn)


@recall.mistake("Missing brackets", "Python divides before it adds. Check your brackets.")
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tp / tp + fn


@recall.mistake(
    "0/0 crashes", "There is nothing to find here. Test for an empty row before you divide."
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tp / (tp + fn)


@recall.mistake(
    "0/0 taken as 0", "A recall of 0 says that every positive was missed. Were there any to miss?"
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tp, tp + fn, 0)


@recall.mistake(
    "Undefined whenever TP is 0",
    "Finding none of several positives is a real result. Which part of a fraction must not be 0?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tp / (tp + fn) if tp else math.nan


@recall.also_right
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return 1 - np.divide(fn, tp + fn)


precision = Function(
    "precision",
    points=2,
    reference=lambda tp, fn, fp, tn: exactly(tp, tp + fp),
    visible=[*LOPSIDED, (0, 0, 2, 5), (2, 1, 0, 0), (0, 1, 0, 3), (0, 0, 0, 0)],
    hidden=any_counts,
    edge=Edge(
        "a model that flags nothing, where the result is `nan`", lambda tp, fn, fp, tn: tp + fp == 0
    ),
    hints=(
        "Precision starts from the examples that the model flagged. Each flag was either a "
        "find or a false alarm.",
        "Add up the two counts in the flagged column. If that total is 0, return `np.nan`. "
        "Otherwise return the share of it that was right.",
        "```python\nflags = ___ + ___\nif ___:\n    return np.nan\nreturn ___ / ___\n```",
    ),
    explanation=(
        "The second word of an outcome's name is what the model said, so the flags are the "
        'two outcomes that end in "positive". Precision is the share of them that were '
        "true. Misses play no part: a model that flags one sure case and misses a thousand "
        "has a perfect precision.\n\n"
        "With no flags there is nothing to judge. Returning 0 would claim that every flag "
        "was wrong, and returning 1 that every flag was right. `nan` claims neither."
    ),
)


@precision.working
def _(tp: int, fn: int, fp: int, tn: int) -> Steps:
    return {"the number of flags": tp + fp}


@precision.mistake(
    "Precision and recall swapped",
    "You divide by the true class, a row. Precision starts from what the model flagged. "
    "Which kind of mistake is a flag?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tp, tp + fn)


@precision.mistake(
    "Accuracy in place of precision",
    "That is accuracy, which judges every answer. Precision judges only the flags.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tp + tn, tp + fn + fp + tn)


@precision.mistake("Missing brackets", "Python divides before it adds. Check your brackets.")
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tp / tp + fp


@precision.mistake(
    "0/0 crashes", "This model flags nothing. Test for an empty column before you divide."
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tp / (tp + fp)


@precision.mistake(
    "0/0 taken as 0", "A precision of 0 says that every flag was wrong. Were there any flags?"
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tp, tp + fp, 0)


@precision.mistake(
    "0/0 taken as 1", "A model that flags nothing has no wrong flags, but no right ones either."
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tp, tp + fp, 1)


@precision.mistake(
    "Undefined whenever TP is 0",
    "Raising only false alarms is a real result. Which part of a fraction must not be 0?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tp / (tp + fp) if tp else math.nan


@precision.also_right
def _(finds: int, misses: int, false_alarms: int, rest: int) -> Any:
    try:
        return Fraction(finds, finds + false_alarms)
    except ZeroDivisionError:
        return float("nan")


NO_NEGATIVES = Edge(
    "data with no negatives, where the result is `nan`", lambda tp, fn, fp, tn: fp + tn == 0
)

specificity = Function(
    "specificity",
    points=1,
    reference=lambda tp, fn, fp, tn: exactly(tn, fp + tn),
    visible=[*LOPSIDED, (1, 0, 2, 0), (3, 1, 0, 0), (0, 0, 0, 0)],
    hidden=any_counts,
    edge=NO_NEGATIVES,
    hints=(
        "Specificity is recall for the other class. Which two counts hold the examples that "
        "are truly negative?",
        "A false positive is really a negative. Add up the negative row, and return "
        "`np.nan` if it is empty. Otherwise return the share of it that the model got "
        "right.",
        "```python\nnegatives = ___ + ___\nif ___:\n    return np.nan\nreturn ___ / ___\n```",
    ),
    explanation=(
        "The negatives are those left alone, TN, and those flagged by mistake, FP. "
        "Specificity is the share that were left alone.\n\n"
        'The names set a trap. FN and TN both end in "negative", but that word is what the '
        "model said, so together they make a column. A row always pairs one true outcome "
        "with the false outcome of the opposite name: TP with FN, and TN with FP."
    ),
)


@specificity.working
def _(tp: int, fn: int, fp: int, tn: int) -> Steps:
    return {"the number of negatives": fp + tn}


@specificity.mistake(
    "Divides by the unflagged column",
    "You divide by everything that the model called negative. "
    "Is a false negative truly a negative?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tn, tn + fn)


@specificity.mistake(
    "The false-positive rate",
    "That is the share of the negatives that the model gets wrong. Specificity counts successes.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(fp, fp + tn)


@specificity.mistake(
    "0/0 crashes", "There are no negatives here. Test for an empty row before you divide."
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tn / (fp + tn)


@specificity.mistake(
    "0/0 taken as 0", "A specificity of 0 says that every negative was flagged. Were there any?"
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tn, fp + tn, 0)


@specificity.also_right
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return 1 - np.float64(fp) / (fp + tn)


false_positive_rate = Function(
    "false-positive-rate",
    points=2,
    reference=lambda tp, fn, fp, tn: exactly(fp, fp + tn),
    visible=[*LOPSIDED, (1, 0, 2, 0), (3, 1, 0, 0), (3, 0, 0, 0)],
    hidden=any_counts,
    edge=NO_NEGATIVES,
    hints=(
        "Say in words what each count in the draft holds. Is every example that it calls "
        "`negatives` truly negative?",
        "Try the draft on the emails, whose counts are (4, 1, 2, 3). Five of them are "
        "genuine. What does the draft think that number is? Mend that sum, and keep the "
        "test for 0.",
        "```python\n"
        "negatives = ___ + ___  # the row of examples that are truly negative\n"
        "if negatives == 0:\n"
        "    return ___\n"
        "return ___ / negatives\n"
        "```",
    ),
    explanation=(
        "The draft adds FN and TN, which is everything that the model *called* negative. "
        "The rate needs everything that *is* negative, FP and TN. On the emails the draft "
        "gives 2/4, and the right result is 2/5.\n\n"
        "The colleague's test passed because the students have FN = FP = 1, so the wrong "
        "count stood in for the right one. A test can only catch a mix-up between two "
        "numbers that differ. Test a metric on four different counts."
    ),
)


@false_positive_rate.working
def _(tp: int, fn: int, fp: int, tn: int) -> Steps:
    return {"the number of negatives": fp + tn}


@false_positive_rate.mistake(
    "Divides by the unflagged column",
    "That is still the draft. Both of the cells that it adds up have 'negative' in their names. "
    "Do both hold examples that are truly negative?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(fp, fn + tn)


@false_positive_rate.mistake(
    "The false-positive rate as 1 − precision",
    "That is the share of the alarms that are false. This rate reads a row, not a column.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(fp, tp + fp)


@false_positive_rate.mistake(
    "Specificity", "That is the share of the negatives that are left alone. This rate is the rest."
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tn, fp + tn)


@false_positive_rate.mistake(
    "Guards the wrong sum",
    "The division is mended. Does your test for 0 look at the same sum that you divide by?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return fp / (fp + tn) if fn + tn else math.nan


@false_positive_rate.mistake(
    "0/0 crashes", "There are no negatives here. Test for an empty row before you divide."
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return fp / (fp + tn)


@false_positive_rate.mistake(
    "Changes the top of the draft's fraction",
    "That is FN out of all that is not flagged. This rate counts false alarms, out of a row.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(fn, fn + tn)


@false_positive_rate.also_right
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return 1 - share(tn, fp + tn)


def weighted_harmonic_mean(tp: int, fn: int, fp: int, tn: int, beta: float = 1) -> float:
    """From the reciprocals of recall and precision, where the model answers use the counts."""
    if tp == 0:
        return 0.0 if fn or fp else math.nan
    weight = Fraction(beta) ** 2
    return exactly(1 + weight, weight / Fraction(tp, tp + fn) + 1 / Fraction(tp, tp + fp))


NO_FINDS = Edge(
    "TP = 0, where the result is 0 if there is any mistake and `nan` if there is none",
    lambda tp, *_: tp == 0,
)
WITHOUT_FINDS = [(0, 2, 1, 4), (0, 2, 0, 5), (0, 0, 0, 3)]

f1 = Function(
    "f1",
    points=2,
    reference=weighted_harmonic_mean,
    visible=[*LOPSIDED, (2, 1, 0, 4), (2, 0, 0, 0), *WITHOUT_FINDS],
    hidden=any_counts,
    edge=NO_FINDS,
    hints=(
        "The lesson gives F1 in two forms. One of them still works when precision is undefined.",
        "Use the form that is written with the counts. Work out the bottom of its fraction "
        "first, return `np.nan` if that is 0, and otherwise divide.",
        "```python\n"
        "top = ___ * tp\n"
        "bottom = top + ___ + ___\n"
        "if ___:\n"
        "    return np.nan\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "The bottom of the fraction is recall's row, TP + FN, plus precision's column, TP + "
        "FP. A find belongs to both, so it is counted twice, on the bottom and on the top. "
        "With no mistakes the two are equal, and F1 is 1.\n\n"
        "Going through precision and recall gives the same number whenever TP is above 0. "
        "When TP is 0, that route divides 0 by 0, although a model that makes mistakes and "
        "finds nothing plainly deserves 0. The counts need only one test, since their sum "
        "is 0 only if all three are."
    ),
)


@f1.working
def _(tp: int, fn: int, fp: int, tn: int) -> Steps:
    return {"the top of the fraction": 2 * tp, "its bottom": 2 * tp + fn + fp}


@f1.mistake(
    "F1 as the plain mean",
    "That is halfway between precision and recall. F1 lies nearer the smaller of the two.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return (share(tp, tp + fp) + share(tp, tp + fn)) / 2


@f1.mistake("F1 without its 2", "Your results are half the size. What should a perfect model get?")
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tp, 2 * tp + fn + fp)


@f1.mistake(
    "TP counted once",
    "In your result, a find weighs no more than a mistake. It belongs to recall's row and to "
    "precision's column, so it alone should count twice. What does each 2 multiply?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(tp, tp + fn + fp)


@f1.mistake(
    "TP doubled on top only",
    "A perfect model would score 2. Treat the finds alike above and below the line.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(2 * tp, tp + fn + fp)


@f1.mistake(
    "Undefined whenever TP is 0",
    "This model makes mistakes and finds nothing, which is bad rather than unknown. "
    "Does the form with counts divide by 0 here?",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    p, r = share(tp, tp + fp), share(tp, tp + fn)
    return share(2 * p * r, p + r)


@f1.mistake(
    "Crashes when precision and recall are 0",
    "Precision and recall are both 0 here, and you divide by their sum. Work from the counts.",
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    p, r = share(tp, tp + fp), share(tp, tp + fn)
    return 2 * p * r / (p + r)


@f1.mistake("0/0 crashes", "Only true negatives are left here. Test for 0 before you divide.")
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return 2 * tp / (2 * tp + fn + fp)


@f1.mistake(
    "0/0 taken as 0", "This model made no mistake, and had nothing to find. Does it deserve a 0?"
)
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return share(2 * tp, 2 * tp + fn + fp, 0)


@f1.also_right
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    if tp == 0:
        return 0 if fn + fp else np.nan
    p, r = tp / (tp + fp), tp / (tp + fn)
    return 2 * p * r / (p + r)


@f1.also_right
def _(tp: int, fn: int, fp: int, tn: int) -> Any:
    return tp / (tp + np.mean([fn, fp]))


f_beta = Function(
    "f-beta",
    points=2,
    reference=weighted_harmonic_mean,
    visible=[
        (3, 1, 2, 6, 2),
        (1, 4, 2, 9, 0.5),
        (12, 3, 20, 61, 3),
        (3, 1, 2, 6, 1),
        *[(*counts, 2) for counts in WITHOUT_FINDS],
    ],
    hidden=lambda rng: [
        (*counts, (0.1, 0.5, 1, 1.5, 2, 10)[index % 6])
        for index, counts in enumerate(any_counts(rng))
    ],
    edge=NO_FINDS,
    hints=(
        "This is F1 with weights, and the weight is beta squared. In Python a power is "
        "written `**`.",
        "Work out the weight once. The top of the fraction is TP times one more than the "
        "weight. The bottom is that same top plus the mistakes, and only one kind of "
        "mistake is multiplied by the weight. Test the bottom for 0.",
        "```python\n"
        "weight = ___\n"
        "top = (___) * tp\n"
        "bottom = top + ___ + ___\n"
        "if ___:\n"
        "    return np.nan\n"
        "return top / bottom\n"
        "```\n\n"
        "With the counts (8, 2, 32, 958) and `beta = 2`, you should get 0.5.",
    ),
    explanation=(
        "The weighted finds appear on the top and on the bottom, so the code names them "
        "once.\n\n"
        "To see why the weight belongs on FN, try the extremes. As beta shrinks to 0, the "
        "FN term vanishes and TP/(TP + FP) is left, which is precision. As beta grows, FP "
        "is swamped by the other terms and TP/(TP + FN) is left, which is recall. At `beta "
        "= 1` it is F1.\n\n"
        "Beta is above 0, so the bottom is 0 only when TP, FN and FP all are."
    ),
)


@f_beta.working
def _(tp: int, fn: int, fp: int, tn: int, beta: float) -> Steps:
    finds = (1 + beta**2) * tp
    return {
        "the finds, with their weight": finds,
        "the misses, with theirs": beta**2 * fn,
        "the bottom of the fraction": finds + beta**2 * fn + fp,
    }


@f_beta.mistake(
    "Beta inverted",
    "Your weight is on the wrong mistake. A large beta favours recall: which one lowers that?",
)
def _(tp: int, fn: int, fp: int, tn: int, beta: float) -> Any:
    return share((1 + beta**2) * tp, (1 + beta**2) * tp + fn + beta**2 * fp)


@f_beta.mistake(
    "Beta not squared", "You use beta itself as the weight. With beta = 2, what multiplies FN?"
)
def _(tp: int, fn: int, fp: int, tn: int, beta: float) -> Any:
    return share((1 + beta) * tp, (1 + beta) * tp + beta * fn + fp)


@f_beta.mistake("Squares 1 + beta", "Look at what is inside the square: (1 + β)² is not 1 + β².")
def _(tp: int, fn: int, fp: int, tn: int, beta: float) -> Any:
    return share((1 + beta) ** 2 * tp, (1 + beta) ** 2 * tp + beta**2 * fn + fp)


@f_beta.mistake("^ for a power", "In Python, `^` works on the bits of integers. A power is `**`.")
def _(tp: int, fn: int, fp: int, tn: int, beta: Any) -> Any:
    return share((1 + beta ^ 2) * tp, (1 + beta ^ 2) * tp + beta ^ 2 * fn + fp)


@f_beta.mistake(
    "Undefined whenever TP is 0",
    "This model makes mistakes and finds nothing, which is bad rather than unknown.",
)
def _(tp: int, fn: int, fp: int, tn: int, beta: float) -> Any:
    p, r = share(tp, tp + fp), share(tp, tp + fn)
    return share((1 + beta**2) * p * r, beta**2 * p + r)


@f_beta.mistake("0/0 crashes", "Only true negatives are left here. Test for 0 before you divide.")
def _(tp: int, fn: int, fp: int, tn: int, beta: float) -> Any:
    return (1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp)


@f_beta.mistake("^ for a power", "In Python, `^` is not a power. Write `**`.")
def _(tp: int, fn: int, fp: int, tn: int, beta: Any) -> Any:
    return share((1 + beta ^ 2) * tp, (1 + beta ^ 2) * tp + (beta ^ 2) * fn + fp)


@f_beta.also_right
def _(tp: int, fn: int, fp: int, tn: int, beta: float) -> Any:
    return tp / (tp + np.average([fn, fp], weights=[beta * beta, 1]))


six_metrics = Values(
    "six-metrics",
    points=3,
    answers={
        "weld_accuracy": 464 / 500,
        "weld_precision": 35 / 56,
        "weld_recall": 35 / 50,
        "weld_specificity": 429 / 450,
        "weld_fpr": 21 / 450,
        "weld_f1": 70 / 106,
    },
    pointers={
        "weld_accuracy": (
            "Worked backwards, that would mean the camera gets {500 * value} welds right. "
            "Which cells hold the right answers?"
        ),
        "weld_precision": (
            "Worked backwards, that would mean {56 * value} of the flagged welds are cracked. "
            "Which column holds the flagged ones, and how many of those are?"
        ),
        "weld_recall": (
            "Worked backwards, that would mean {50 * value} of the cracked welds are flagged. "
            "Which row holds the cracked ones, and how many of those are?"
        ),
        "weld_specificity": (
            "Worked backwards, that would mean {450 * value} of the sound welds are passed. "
            "Which row holds the sound ones, and how many of those are?"
        ),
        "weld_fpr": (
            "Worked backwards, that would mean {450 * value} of the sound welds are flagged. "
            "Which row holds the sound ones, and how many of those are?"
        ),
        "weld_f1": (
            "F1 must lie between your precision and your recall. How often does TP count in it?"
        ),
    },
    quantities=matrix_quantities(35, 15, 21, 429),
    hints=(
        "Name the four counts before you divide anything. In scikit-learn's default layout, "
        "the top left is not TP.",
        "The first row is the welds that are truly 0, or sound. The first column is the "
        "welds that the camera called 0. Set `tp`, `fn`, `fp` and `tn`, and then give each "
        "metric its formula, or call the functions that you have written.",
        "```text\n"
        "                 says sound   says cracked\n"
        "truly sound      ___ = 429    ___ = 21\n"
        "truly cracked    ___ = 15     ___ = 35\n"
        "```\n\n"
        'Precision divides by the column "says ___". Recall divides by the row "truly ___". '
        "Specificity and the false-positive rate share the other row.",
    ),
    explanation=(
        "scikit-learn puts class 0 first, so the top row is the sound welds: TN = 429 and "
        "FP = 21. The bottom row is the cracked ones: FN = 15 and TP = 35.\n\n"
        'After that, each metric is a matter of "out of what?" Accuracy is out of all 500 '
        "welds. Precision is out of the 56 flags, and recall is out of the 50 cracks. "
        "Specificity and the false-positive rate are both out of the 450 sound welds, so "
        "they add up to 1.\n\n"
        "Read together, they say more than the accuracy of 0.928 does. The camera misses 3 "
        "cracks in 10, and 3 of its alarms in 8 are false."
    ),
)
for variable, value in [
    ("weld_precision", 429 / 444),
    ("weld_recall", 429 / 450),
    ("weld_specificity", 35 / 50),
    ("weld_f1", 858 / 894),
]:
    six_metrics.mistake(
        variable,
        value,
        "Top left taken as TP",
        "You have the sound welds as the positives. Which class does scikit-learn put first?",
    )
six_metrics.mistake(
    "weld_fpr",
    15 / 50,
    "The share of the positives that are missed",
    "That is the share of the cracked welds that are missed. Which class is this rate about, and "
    "which row does scikit-learn give it?",
)
for variable, value in [("weld_precision", 35 / 50), ("weld_recall", 35 / 56)]:
    six_metrics.mistake(
        variable,
        value,
        "Precision and recall swapped",
        "Your row and column look swapped. Which of the two mistakes is a crack that was missed?",
    )
six_metrics.mistake(
    "weld_specificity",
    429 / 444,
    "Divides by the unflagged column",
    "You divide by the welds that the camera passed. Were all of those truly sound?",
)
six_metrics.mistake(
    "weld_fpr",
    21 / 56,
    "The false-positive rate as 1 − precision",
    "That is the share of the alarms that are false. This rate reads a row, not a column.",
)
six_metrics.mistake(
    "weld_fpr",
    21 / 444,
    "Divides by the unflagged column",
    "That is what the colleague's draft gives. Are all the welds that the camera passed sound?",
)
six_metrics.mistake(
    "weld_fpr",
    0.046,
    "Cuts off the digits",
    "Close. Round the third decimal place to the nearest digit, or give the fraction.",
)
six_metrics.mistake(
    "weld_f1",
    (35 / 56 + 35 / 50) / 2,
    "F1 as the plain mean",
    "That is halfway between precision and recall. F1 lies nearer the smaller of the two.",
)


def finds_and_false_alarms(rho: float, a: float, b: float) -> tuple[Fraction, Fraction]:
    positives = Fraction(rho)
    return positives * Fraction(a), (1 - positives) * (1 - Fraction(b))


def population_precision(rho: float, a: float, b: float) -> float:
    finds, false_alarms = finds_and_false_alarms(rho, a, b)
    return exactly(finds, finds + false_alarms)


def populations(rng: np.random.Generator) -> list[tuple[float, ...]]:
    """Triples (rho, a, b): from very rare positives to common ones, then the extremes."""
    prevalences = np.geomspace(0.0005, 0.9, 14).tolist()
    ordinary = [(rho, *rng.uniform(0.3, 0.999, 2).tolist()) for rho in prevalences]
    extreme = [(0.0, 0.7, 0.6), (1.0, 0.45, 0.8), (0.3, 0.0, 0.9), (0.02, 0.6, 1.0), (0.15, 1, 0)]
    nothing_flagged = [(0.35, 0, 1), (0.0, 0.55, 1.0), (1.0, 0.0, 0.4)]
    return [*ordinary, *extreme, *nothing_flagged]


precision_from_rates = Function(
    "precision-from-rates",
    points=3,
    reference=population_precision,
    visible=[
        *[(0.2, 0.5, 0.75), (0.1, 0.8, 0.95), (0.6, 0.9, 0.3)],
        *[(0.2, 0.0, 1.0), (0.0, 0.8, 1.0), (1.0, 0.0, 0.5)],  # nothing is flagged
        *[(0.2, 0.0, 0.5), (0.0, 0.8, 0.5), (0.2, 0.5, 1.0), (1.0, 0.8, 0.5)],  # something is
    ],
    hidden=populations,
    edge=Edge(
        "inputs of exactly 0 or 1. The result is `nan` only when nothing is flagged",
        lambda *rates: not all(finds_and_false_alarms(*rates)),
    ),
    hints=(
        "Follow one row of the table. Where did the 9 come from, and where did the 99 come "
        "from? Do the same with letters in place of numbers.",
        "The finds are the positives' share times the rate at which positives are flagged. "
        "The false alarms are the negatives' share times the rate at which negatives are "
        "flagged, and that rate is not `b` itself. Precision is the finds' share of the two "
        "together.",
        "```python\n"
        "found = ___ * ___\n"
        "wrongly_flagged = (___) * (___)\n"
        "if ___ == 0:\n"
        "    return np.nan\n"
        "return ___ / (___)\n"
        "```\n\n"
        "With 0.01, 0.9 and 0.9, you should get the opening's 0.083.",
    ),
    explanation=(
        "A share `rho` of the examples are positive, and a share `a` of those are flagged. "
        "So `rho * a` of all the examples are finds. A share `1 - rho` are negative, and `1 "
        "- b` of those are flagged, which gives the false alarms. Then precision is what it "
        "always was: finds out of flags. The number of examples would multiply top and "
        "bottom alike, so we never need it.\n\n"
        "Nothing is flagged in several different cases, such as `a = 0` with `b = 1`, or "
        "`rho = 0` with `b = 1`. Testing the bottom of the fraction covers them all.\n\n"
        "When `rho` is tiny, precision is high only if `1 - b` is tinier still. For a rare "
        "class, specificity matters most."
    ),
)


@precision_from_rates.working
def _(rho: float, a: float, b: float) -> Steps:
    finds, false_alarms = rho * a, (1 - rho) * (1 - b)
    return {
        "the share of all examples that are finds": finds,
        "the share that are false alarms": false_alarms,
        "the share that are flagged": finds + false_alarms,
    }


@precision_from_rates.mistake(
    "Ignores the prevalence",
    "That holds only when the classes are the same size. Each rate is a share of its own row: "
    "how big is each row?",
)
def _(rho: float, a: float, b: float) -> Any:
    return share(a, a + 1 - b)


@precision_from_rates.mistake(
    "b in place of 1 − b",
    "`b` is the share of negatives that are left alone. What share become false alarms?",
)
def _(rho: float, a: float, b: float) -> Any:
    return share(rho * a, rho * a + (1 - rho) * b)


@precision_from_rates.mistake(
    "False alarms drawn from everyone",
    "You take the false alarms as a share of everyone. Who can be a false alarm?",
)
def _(rho: float, a: float, b: float) -> Any:
    return share(rho * a, rho * a + 1 - b)


@precision_from_rates.mistake(
    "The odds in place of a share",
    "That is finds for each false alarm. Precision is the finds' share of all the flags.",
)
def _(rho: float, a: float, b: float) -> Any:
    return share(rho * a, (1 - rho) * (1 - b))


@precision_from_rates.mistake(
    "0/0 crashes", "Nothing is flagged here. Test the share that is flagged before you divide."
)
def _(rho: float, a: float, b: float) -> Any:
    return rho * a / (rho * a + (1 - rho) * (1 - b))


@precision_from_rates.mistake(
    "Undefined whenever nothing is found",
    "Finding nothing is not the same as flagging nothing. Are there false alarms here?",
)
def _(rho: float, a: float, b: float) -> Any:
    return rho * a / (rho * a + (1 - rho) * (1 - b)) if rho and a else math.nan


@precision_from_rates.also_right
def _(prevalence: float, found: float, left_alone: float) -> Any:
    ill = 1000 * prevalence
    healthy = 1000 - ill
    return np.divide(ill * found, ill * found + (healthy - healthy * left_alone))


counts_from_reports = Values(
    "counts-from-reports",
    points=3,
    answers={"first_counts": (60, 20, 40, 380), "second_counts": (72, 48, 18, 462)},
    pointers={
        "first_counts": (
            "Test it against the report: your counts make {sum(value)} examples and {value[0]"
            " + value[1]} positives, with a precision of {value[0] / (value[0] + value[2])} "
            "and a recall of {value[0] / (value[0] + value[1])}."
        ),
        "second_counts": (
            "Test it against the report: your counts make {sum(value)} examples, with an "
            "accuracy of {(value[0] + value[3]) / sum(value)}, a precision of {value[0] / "
            "(value[0] + value[2])} and a recall of {value[0] / (value[0] + value[1])}."
        ),
    },
    hints=(
        "Each ratio ties two counts together. In the first report, which ratio is a share "
        "of a total that you already know?",
        "First report: recall and the number of positives give TP. Precision and TP give "
        "the number of flags. Subtraction gives the rest.\n\n"
        "Second report: accuracy gives FN + FP. Use recall to write FN as a multiple of TP, "
        "and precision to write FP as a multiple of TP. That leaves one equation in TP.",
        "```text\n"
        "First:   TP = ___ * 80          flags = TP / ___\n"
        "         FN = 80 - ___          FP = flags - ___\n\n"
        "Second:  FN + FP = ___ * 600\n"
        "         positives = TP / 0.6,  so FN = ___ * TP\n"
        "         flags = TP / 0.8,      so FP = ___ * TP\n\n"
        "Both:    TN = everyone - ___\n"
        "```",
    ),
    explanation=(
        "**First report.** Recall is a share of the 80 positives, so TP = 60 and FN = 20. "
        "Those 60 finds are 0.6 of the flags, so there are 100 flags and FP = 40. The other "
        "380 examples are TN.\n\n"
        "**Second report.** An accuracy of 0.89 leaves 66 mistakes among the 600. A recall "
        "of 0.6 means 4 misses for every 6 finds, so FN is 2/3 of TP. A precision of 0.8 "
        "means 2 false alarms for every 8 finds, so FP is 1/4 of TP. Together the mistakes "
        "are 11/12 of TP, and so TP = 72. Then FN = 48, FP = 18 and TN = 462.\n\n"
        "A matrix has four unknowns, and each report gave four facts. Check your counts by "
        "working the ratios out again."
    ),
)
counts_from_reports.mistake(
    "first_counts",
    (48, 32, 16, 404),
    "Precision and recall swapped",
    "You took precision as a share of the positives. Which metric reads that row?",
)
counts_from_reports.mistake(
    "first_counts",
    (60, 20, 168, 252),
    "The false-positive rate as 1 − precision",
    "1 − precision is a share of the flags, not of the negatives. How many flags were there?",
)
counts_from_reports.mistake(
    "first_counts",
    (60, 20, 24, 396),
    "False alarms as a share of the finds",
    "1 − precision is a share of all the flags, not of the finds. How many flags were there?",
)
counts_from_reports.mistake(
    "first_counts",
    (60, 40, 20, 380),
    "FN and FP swapped",
    "Your FN and FP look swapped. Does your top row add up to the number of positives?",
)
counts_from_reports.mistake(
    "second_counts",
    (72, 18, 48, 462),
    "FN and FP swapped",
    "Your FN and FP look swapped. Recall is the lower of the two: which mistake is commoner?",
)
counts_from_reports.mistake(
    "second_counts",
    (72, 48, 18, 534),
    "TN taken as every right answer",
    "Your four counts add up to more than 600. Not every right answer is a true negative.",
)

advise_the_clinic = Written(
    "advise-the-clinic",
    hints=(
        "Think of the patients behind the counts. What happens to one who is missed, and to "
        "one who is a false alarm?",
        "Work out the two ratios at 0.1. Then look at F1's formula: does anything in it "
        "know what a mistake does to a patient? Last, subtract one matrix from the other, "
        "to see how many patients your choice helps and how many it troubles.",
        '"At 0.1, precision is ___ and recall is ___. F1 leaves out ___. Here, a miss '
        "means ___ and a false alarm means ___, so ___. I recommend ___, which gives ___ in "
        'return for ___."',
    ),
)

stricter_filter = Values(
    "stricter-filter",
    points=0,
    answers={
        "strict_precision": 1291 / 1326,
        "strict_recall": 1291 / 1813,
        "quiet_precision": population_precision(0.05, 1291 / 1813, 2753 / 2788),
    },
    pointers={
        "strict_precision": (
            "Worked backwards, that would mean {1326 * value} of the 1,326 emails that score "
            "at least 0.9 are spam. Count them."
        ),
        "strict_recall": (
            "Worked backwards, that would mean {1813 * value} of the 1,813 spams score at "
            "least 0.9. Count them."
        ),
        "quiet_precision": (
            "Three numbers go into it: the new prevalence, 0.05, and the filter's two row rates "
            "when its threshold is 0.9. With that prevalence and the right recall, your answer "
            "needs a false-positive rate of {0.0375 * (1 / value - 1)}. "
            "Which of your three is not as it should be?"
        ),
    },
    quantities=matrix_quantities(1291, 522, 35, 2753),
    hints=(
        "The first two numbers come from one matrix. For the third, ask which of the "
        "filter's ratios stay the same when the prevalence changes.",
        "Count the four outcomes at 0.9, and work out the precision, the recall and the "
        "specificity. The last two carry over to the quiet inbox. Give them to your "
        "function from exercise 8, with the new prevalence.",
        "A `*` hands over the four counts as four arguments.\n\n"
        "```python\n"
        "from sklearn.metrics import confusion_matrix\n\n"
        "strict_counts = confusion_matrix(___, ___, labels=[1, 0]).ravel()\n"
        "strict_precision = ___(*strict_counts)\n"
        "strict_recall = ___\n"
        "quiet_precision = precision_from_rates(___, ___, ___)\n"
        "```",
    ),
    explanation=(
        "`is_spam[is_flagged]` keeps the truth of the flagged emails only, so its mean is "
        "the share of the flags that are spam: the precision. Swapping the two names gives "
        "the recall. At 0.9 the counts are (1291, 522, 35, 2753), so precision is 0.974 and "
        "recall is 0.712.\n\n"
        "The filter flags 35 of the 2,788 genuine emails. That rate and the recall carry "
        "over to the quiet inbox, if its email resembles Spambase's. Of every 1,000 emails "
        "there, about 36 are finds and 12 are false alarms, a precision of 0.749."
    ),
)
for variable, swapped, at_one_half in [
    ("strict_precision", 1291 / 1813, 1658 / 1802),
    ("strict_recall", 1291 / 1326, 1658 / 1813),
]:
    stricter_filter.mistake(
        variable,
        swapped,
        "Precision and recall swapped",
        "Your precision and recall look swapped. Did you give the truth first?",
    )
    stricter_filter.mistake(
        variable, at_one_half, "The default threshold", "That is at 0.5. This filter is stricter."
    )
stricter_filter.mistake(
    "quiet_precision",
    1291 / 1326,
    "Ignores the prevalence",
    "That is the precision on Spambase. With less spam to find, will it stay the same?",
)
stricter_filter.mistake(
    "quiet_precision",
    population_precision(0.05, 1291 / 1813, 1291 / 1326),
    "Precision in place of specificity",
    "You carry the old precision over to the new inbox. Which two ratios do carry over?",
)
