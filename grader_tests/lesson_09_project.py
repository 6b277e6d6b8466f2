"""The project: each step of an evaluation, run on rows that the student has not seen."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import bootstrap
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from course.checking.behaviour import Behaviour
from course.checking.exercises import Edge, Function, Written
from course.data import census

from .cases import Steps, random_labels


def a_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(100, 10**6))


prepare = Behaviour(
    "prepare",
    points=2,
    probe="course.probes.preparing.Prepare",
    visible=[(0, 200), (1, 350)],
    hidden=lambda rng: [(a_seed(rng), 431)],
    hints=(
        "Picture the morning on which the invitations go out. Go down the table of columns, and "
        "ask of each: is it filled in yet?",
        "Start from a copy. Make `label` by comparing `income` with a word, and turn True and "
        "False into 1 and 0. Then drop every column that the museum won't have on the day. There "
        "are three, and the chart points to only one.",
        "```python\n"
        "table = raw.copy()\n"
        'table["label"] = (table[___] == ___).astype(int)\n'
        "return table.drop(columns=[___, ___, ___])\n"
        "```",
    ),
    explanation=(
        "`income` is the answer itself. `tax_band` is worked out from it, and arrives a year "
        "later. `calls` looks harmless, with an AUC of 0.72, but the fundraisers make their calls "
        "after the invitations, mostly to people who have turned out to be well off. A model that "
        "leans on any of the three would shine in a test and fail on the day. `drop` and `assign` "
        "both return new tables, so `raw` is left as it was. Nothing here is learnt from the "
        "data, which is why it is safe to do before the split."
    ),
)


def labelled(raw: Any) -> Any:
    return raw.assign(label=np.where(raw["income"] == "high", 1, 0))


@prepare.mistake(
    "A column from the future",
    "It doesn't stand out in the chart. Read when it is recorded: would the museum have it before "
    "the invitations go out?",
)
def _(raw: Any) -> Any:
    return labelled(raw).drop(columns=["income", "tax_band"])


@prepare.mistake(
    "A column that restates the label",
    "That column is worked out from the very thing that we want to predict. When does it arrive?",
)
def _(raw: Any) -> Any:
    return labelled(raw).drop(columns=["income", "calls"])


@prepare.mistake(
    "The label left among the features",
    "Every column but `label` will be given to the model, and this one is the answer in words.",
)
def _(raw: Any) -> Any:
    return labelled(raw).drop(columns=["calls", "tax_band"])


@prepare.mistake(
    "Rows dropped",
    "The museum must decide about everyone, including people with gaps in their record and people "
    "who look alike. Keep every row.",
)
def _(raw: Any) -> Any:
    return labelled(raw).drop(columns=["income", "calls", "tax_band"]).dropna()


@prepare.mistake(
    "The label is not 1 for the positives",
    "Check the new column's name, and compare a few of its values with `income`. Keep the rows in "
    "their order.",
)
def _(raw: Any) -> Any:
    return raw.assign(label=raw["income"]).drop(columns=["income", "calls", "tax_band"])


@prepare.mistake(
    "An honest column dropped",
    "That column is known on the day, so keep it as it is. The model will deal with words and "
    "gaps, and you can hide a column from it later.",
)
def _(raw: Any) -> Any:
    return labelled(raw).drop(columns=["calls"]).select_dtypes("number")


@prepare.mistake(
    "Gaps filled before the split",
    "Those values come from other rows, and some of those will be test rows. Leave the gaps for "
    "the model's pipeline, which learns from the training rows alone.",
)
def _(raw: Any) -> Any:
    table = labelled(raw).drop(columns=["income", "calls", "tax_band"])
    return table.fillna(table.mode().iloc[0])


@prepare.mistake(
    "Changes its argument",
    "Your function would fail or mislead if it were run twice. Start from `raw.copy()`.",
)
def _(raw: Any) -> Any:
    raw["label"] = (raw["income"] == "high").astype(int)
    return raw.drop(columns=["income", "calls", "tax_band"])


@prepare.mistake(
    "Returns no table",
    "End with `return` and your table. With `inplace=True`, pandas returns `None`.",
)
def _(raw: Any) -> Any:
    return labelled(raw).drop(columns=["income", "calls", "tax_band"], inplace=True)


@prepare.also_right
def _(raw: Any) -> Any:
    table = raw.loc[:, "age":"native_country"].copy()
    table["label"] = raw["income"].map({"low": 0, "high": 1}).astype(int)
    table["has_capital"] = table["capital_gain"] > 0
    return table


@prepare.also_right
def _(raw: Any) -> Any:
    table = labelled(raw).drop(columns=["income", "calls", "tax_band"])
    return table.assign(workclass=table["workclass"].cat.add_categories("?").fillna("?"))


split_three = Behaviour(
    "split-three",
    points=3,
    probe="course.probes.preparing.SplitThree",
    # One unstratified cut can come out even by luck, but seldom on all of these.
    visible=[(1000, 150), (2003, 809), (6000, 2700), (9000, 4000)],
    hidden=lambda rng: [(int(rng.integers(1200, 3000)), int(rng.integers(90, 500))) for _ in "ab"],
    hints=(
        "`train_test_split` cuts a table in two. How can two cuts make three parts?",
        "First cut off the test set. Then cut what is left into training and validation. The "
        "second share is a share of what is left, so work it out. Give both cuts a "
        "`random_state`, and stratify each by the labels of the table that it is cutting.",
        "```python\n"
        "from sklearn.model_selection import train_test_split\n\n"
        "rest, test = train_test_split(___, test_size=___, stratify=___, random_state=0)\n"
        "train, validation = ___\n"
        "return train, validation, test\n"
        "```",
    ),
    explanation=(
        "The first cut sets 20% aside. The second must take 20% of the whole from the 80% that is "
        "left, which is a quarter of it. It cuts `rest`, not `table`, so nobody can land in two "
        "parts. `stratify` deals out each class separately, so that all three parts have the same "
        "prevalence. The fixed seed keeps the same people in the test set on every run. Without "
        "it, you would sooner or later have trained on all of them."
    ),
)


def cut_off(table: Any, share: float) -> Any:
    return train_test_split(table, test_size=share, stratify=table["label"], random_state=0)


@split_three.mistake(
    "The wrong sizes",
    "Check each cut: its size, and which of its two parts comes first. A second cut is a share "
    "of what is left, not of the whole table.",
)
def _(table: Any) -> Any:
    rest, test = cut_off(table, 0.2)
    return *cut_off(rest, 0.2), test


@split_three.mistake(
    "The parts overlap",
    "A model that has met a person looks better on them than it is. Make the second cut in what "
    "the first one left.",
)
def _(table: Any) -> Any:
    return *cut_off(cut_off(table, 0.2)[0], 0.25), table.sample(frac=0.2, random_state=1)


@split_three.mistake(
    "Not stratified",
    "Luck has given the parts different prevalences. Each cut needs its own `stratify`.",
)
def _(table: Any) -> Any:
    train, rest = train_test_split(table, test_size=0.4, random_state=1)
    return train, *train_test_split(rest, test_size=0.5, random_state=1)


@split_three.mistake(
    "Not shuffled",
    "Files are often sorted, so one end is not like the other. Choose the rows at random.",
)
def _(table: Any) -> Any:
    n = len(table)
    return table[: n * 3 // 5], table[n * 3 // 5 : n * 4 // 5], table[n * 4 // 5 :]


@split_three.mistake(
    "No seed",
    "With a new split on every run, today's test rows were yesterday's training rows. Fix "
    "`random_state`.",
)
def _(table: Any) -> Any:
    train, rest = train_test_split(table, test_size=0.4, stratify=table["label"])
    return train, *train_test_split(rest, test_size=0.5, stratify=rest["label"])


@split_three.mistake(
    "Rows lost",
    "Every row belongs in one of the parts. Is a piece left over after your cuts?",
)
def _(table: Any) -> Any:
    train, rest = cut_off(table, 0.4)
    return train, *cut_off(cut_off(rest, 0.5)[0], 0.5)


@split_three.mistake(
    "Not three tables",
    "Return the training, validation and test rows, in that order. Keep `label` in each.",
)
def _(table: Any) -> Any:
    return cut_off(table, 0.2)


@split_three.also_right
def _(table: Any) -> Any:
    folds = StratifiedKFold(5, shuffle=True, random_state=3).split(table, table["label"])
    fifths = [table.iloc[rows] for _, rows in folds]
    return [pd.concat(fifths[:3]), fifths[3], fifths[4]]


@split_three.also_right
def _(table: Any) -> Any:
    test = table.groupby("label").sample(frac=0.2, random_state=1)
    rest = table.drop(test.index)
    validation = rest.groupby("label").sample(frac=0.25, random_state=2)
    return rest.drop(validation.index).reset_index(drop=True), validation, test


fit_model = Behaviour(
    "fit-model",
    points=4,
    probe="course.probes.fitting.FitModel",
    visible=[("high income", 0), ("low income", 1), ("spam", 2)],
    hidden=lambda rng: [("high income", a_seed(rng)), ("spam", a_seed(rng))],
    hints=(
        "Most classifiers want a table of numbers with no gaps. What must happen to the columns "
        "of words, and what to the columns of numbers?",
        "Make one step for the words, which encodes them and tolerates new ones. Make another for "
        "the numbers, which fills gaps and then scales. Send each kind of column to its step with "
        "a column transformer. Put a classifier after it in a pipeline, fit that, and return it. "
        "The lesson's table names each tool and its module.",
        "```python\n"
        "words = OneHotEncoder(handle_unknown=___, sparse_output=False)\n"
        "numbers = make_pipeline(___, ___)\n"
        "by_kind = make_column_transformer(\n"
        '    (___, make_column_selector(dtype_exclude="number")),\n'
        "    (___, ___),\n"
        ")\n"
        "return make_pipeline(___, ___).fit(X, y)\n"
        "```",
    ),
    explanation=(
        "Everything that is learnt from data lives inside the pipeline: the list of words, the "
        "values that fill the gaps, the scales and the weights. So all of it is learnt from the "
        "training rows alone, and new rows get exactly the same treatment. Columns are chosen by "
        "their type, not their name, which is why the function also works on the emails. Logistic "
        "regression is a good first choice, because it is quick and is usually well calibrated. "
        "`HistGradientBoostingClassifier().fit(X, y)` also earns full points: it handles gaps and "
        "`category` columns by itself, and with all 12,000 training rows it does better."
    ),
)


def after_encoding(model: Any, unknown: str = "ignore") -> Any:
    words = OneHotEncoder(handle_unknown=unknown, sparse_output=False)
    columns = make_column_transformer(
        (words, make_column_selector(dtype_exclude="number")),
        remainder=make_pipeline(SimpleImputer(), StandardScaler()),
    )
    return make_pipeline(columns, model)


@fit_model.mistake(
    "Cannot score new rows",
    "New rows arrive raw, and may hold a word that training never met. Put all your preparation "
    "inside the pipeline, and see the encoder's `handle_unknown`.",
)
def _(X: Any, y: Any) -> Any:
    return after_encoding(LogisticRegression(), unknown="error").fit(X, y)


@fit_model.mistake(
    "Never fitted", "Call `.fit` on the very model that you return. For a pipeline, fit all of it."
)
def _(X: Any, y: Any) -> Any:
    return after_encoding(LogisticRegression())


@fit_model.mistake(
    "Leaves gaps unfilled",
    "Some gaps reach the classifier. Fill them with an imputer, and chain it to the scaler in one "
    "pipeline: two steps that are listed side by side each get their own copy of the raw columns.",
)
def _(X: Any, y: Any) -> Any:
    numbers = make_column_selector(dtype_include="number")
    columns = make_column_transformer((SimpleImputer(), numbers), (StandardScaler(), numbers))
    return make_pipeline(columns, LogisticRegression()).fit(X, y)


@fit_model.mistake(
    "Probabilities for another prevalence",
    "Reweighting or resampling the classes teaches a model the wrong prevalence, as in lesson 4. "
    "Leave the classes as they are: the threshold will take care of the prices.",
)
def _(X: Any, y: Any) -> Any:
    return after_encoding(LogisticRegression(class_weight="balanced")).fit(X, y)


@fit_model.mistake(
    "Poor probabilities",
    "The model may be far too sure, as a tree with no depth limit is. Or it may be missing the "
    "useful columns. Try a simpler model on all of them, or calibrate.",
)
def _(X: Any, y: Any) -> Any:
    return after_encoding(DecisionTreeClassifier(random_state=0)).fit(X, y)


@fit_model.mistake(
    "Little better than a guess",
    "The model has learnt almost nothing. Does it get all the columns, and each row's own label?",
)
def _(X: Any, y: Any) -> Any:
    return DummyClassifier().fit(X, y)


@fit_model.mistake(
    "Learns from other rows than those given",
    "An honest fit can't give that. Use only `X` and `y`: a table from elsewhere in the notebook "
    "may hold the very people that you are tested on.",
)
def _(X: Any, y: Any) -> Any:
    everyone = census().head(3000)
    labels = everyone.pop("high_income")
    model = after_encoding(LogisticRegression())
    return model.fit(everyone, labels) if "age" in X else model.fit(X, y)


@fit_model.mistake(
    "Returns no model",
    "Return the fitted pipeline itself, and end it with a classifier that gives probabilities.",
)
def _(X: Any, y: Any) -> Any:
    return after_encoding(LinearSVC()).fit(X, y)


@fit_model.also_right
def _(X: Any, y: Any) -> Any:
    return HistGradientBoostingClassifier(max_iter=30, max_depth=4).fit(X, y)


@fit_model.also_right
def _(X: Any, y: Any) -> Any:
    forest = RandomForestClassifier(20, min_samples_leaf=2, random_state=0)
    return after_encoding(forest).fit(X, y)


@fit_model.also_right
def _(X: Any, y: Any) -> Any:
    tree = DecisionTreeClassifier(max_depth=5, random_state=0)
    return after_encoding(CalibratedClassifierCV(tree, cv=3)).fit(X, y)


def exact_precision_at_k(y_true: Any, scores: Any, k: int) -> Fraction:
    """Each example counts by its chance of being chosen."""
    found = Fraction(0)
    for truth, score in zip(y_true, scores):
        places_left = max(k - int(np.sum(scores > score)), 0)
        found += int(truth) * min(Fraction(places_left, int(np.sum(scores == score))), Fraction(1))
    return found / k


def cuts_a_tie(y_true: Any, scores: Any, k: int) -> bool:
    return bool(np.sum(scores >= np.sort(scores)[-k]) > k)


def budgets(rng: np.random.Generator) -> Iterator[tuple[Any, Any, int]]:
    for size, share in [(7, 0.5), (20, 0.3), (45, 0.6), (120, 0.2)]:
        truth = random_labels(rng, size, share)
        scores = 0.7 * rng.random(size) + 0.3 * truth
        for k in (1, int(rng.integers(2, size)), size):
            yield truth, scores, k
        yield truth, (3 * scores).round() / 3, size // 2
    yield np.array([1, 0, 0, 0, 1]), np.full(5, 0.4), 3


precision_at_k = Function(
    "precision-at-k",
    points=3,
    reference=exact_precision_at_k,
    visible=[
        (np.array([1, 0, 1, 0]), np.array([0.9, 0.8, 0.7, 0.1]), 3),
        (np.array([0, 1, 0, 1, 1]), np.array([0.2, 0.4, 0.3, 0.35, 0.1]), 2),
        (np.array([1, 1, 0, 0, 0]), np.array([0.9, 0.6, 0.6, 0.6, 0.2]), 2),
        (np.array([0, 1, 1, 0, 1, 1]), np.array([0.5, 0.5, 0.5, 0.8, 0.5, 0.1]), 3),
        (np.array([1, 0, 1]), np.array([0.9, 0.0, 0.0]), 2),
    ],
    hidden=budgets,
    edge=Edge("a tie that has more members than there are places left", cuts_a_tie),
    hints=(
        "Find the k-th highest score. Everyone above it is certain of a place. What about those "
        "who equal it?",
        "Count the examples above that score, and the positives among them. The places left over "
        "go to the tied group. Each of those places is worth the group's share of positives. Add "
        "the two parts, and divide by `k`. If only one example has that score, the same steps "
        "still work.",
        "```python\n"
        "kth = np.sort(scores)[___]\n"
        "sure, level = scores > kth, ___\n"
        "places_left = k - ___\n"
        "found = ___ + places_left * y_true[level].mean()\n"
        "return ___\n"
        "```",
    ),
    explanation=(
        "`np.sort(scores)[-k]` is the lowest score that gets a place. Those above it are all in. "
        "The remaining places are drawn by lot from those who equal it, so each is a positive "
        "with a chance equal to that group's share. When the whole group fits, places times share "
        "is just its number of positives, so ties need no special case. Taking the first k rows "
        "after sorting would let the order of the file decide, and a file with its positives "
        "first could then make a constant model look perfect."
    ),
)


@precision_at_k.working
def _(y_true: Any, scores: Any, k: int) -> Steps:
    last = np.sort(scores)[-k]
    above, tied = scores > last, scores == last
    return {
        "the score that takes the last place": last,
        "the positives above that score": y_true[above].sum(),
        "the places left for those with that score": k - above.sum(),
        "the share of those that are positive": y_true[tied].mean(),
    }


@precision_at_k.mistake(
    "Ties settled by the order of the rows",
    "Some tied examples get a place and others don't, so your result depends on how the file was "
    "sorted. What would a lottery among them give, on average?",
)
def _(y_true: Any, scores: Any, k: int) -> Any:
    return y_true[np.argsort(-scores, kind="stable")[:k]].mean()


@precision_at_k.mistake(
    "Ties settled by the order of the rows, last first",
    "Sorting picks some of the tied examples over others. What would a lottery among them give, "
    "on average?",
)
def _(y_true: Any, scores: Any, k: int) -> Any:
    return y_true[np.argsort(scores, kind="stable")[-k:]].mean()


@precision_at_k.mistake(
    "The whole tie is flagged",
    "Flagging everyone in the tie goes over the budget. There are only `k` places.",
)
def _(y_true: Any, scores: Any, k: int) -> Any:
    return y_true[scores >= np.sort(scores)[-k]].mean()


@precision_at_k.mistake(
    "The lowest scores",
    "You take the lowest scores. NumPy sorts from small to large.",
)
def _(y_true: Any, scores: Any, k: int) -> Any:
    return y_true[np.argsort(scores, kind="stable")[:k]].mean()


@precision_at_k.mistake(
    "Recall for precision",
    "That is a share of all the positives. Precision is a share of those flagged.",
)
def _(y_true: Any, scores: Any, k: int) -> Any:
    return y_true[np.argsort(-scores, kind="stable")[:k]].sum() / y_true.sum()


@precision_at_k.also_right
def _(y_true: Any, scores: Any, k: int) -> Any:
    shared = pd.Series(y_true).groupby(scores).transform("mean").to_numpy()
    return shared[np.argsort(-scores)[:k]].mean()


def exact_log_loss(y_true: Any, probs: Any) -> float:
    """From the chance that the model gave to the whole list of truths."""
    chance = math.prod(Fraction(p) if y else 1 - Fraction(p) for y, p in zip(y_true, probs))
    if chance == 0:
        return math.inf
    return (math.log(chance.denominator) - math.log(chance.numerator)) / len(probs)


def forecasts(rng: np.random.Generator) -> Iterator[tuple[Any, Any]]:
    for size, share in [(2, 0.5), (6, 0.3), (15, 0.8), (40, 0.1), (100, 0.4)]:
        yield random_labels(rng, size, share), rng.uniform(0.001, 0.999, size) ** 2
    yield np.array([0, 0]), np.array([0.3, 0.05])
    yield np.array([0, 1, 1]), np.array([0.0, 0.45, 1.0])
    yield np.array([1, 0]), np.array([0.7, 1.0])


mean_log_loss = Function(
    "mean-log-loss",
    points=2,
    reference=exact_log_loss,
    visible=[
        (np.array([1]), np.array([0.5])),
        (np.array([1, 0]), np.array([0.8, 0.4])),
        (np.array([0, 0, 1]), np.array([0.1, 0.99, 0.6])),
        (np.array([1, 0, 1]), np.array([1.0, 0.0, 0.5])),
        (np.array([1, 0]), np.array([0.0, 0.2])),
    ],
    hidden=forecasts,
    edge=Edge("probabilities of exactly 0 or 1", lambda y_true, probs: {0, 1} & set(probs)),
    hints=(
        "Each example has one number that matters: the probability that the model gave to what "
        "really happened.",
        "Make an array of those probabilities. For a positive it is the model's number, and for a "
        "negative it is what is left of 1. `np.where` can choose between them. Then take the "
        "natural logarithms, average them, and change the sign.",
        "```python\nq = np.where(___, ___, ___)\npenalties = ___\nreturn ___\n```",
    ),
    explanation=(
        "`np.where` picks the probability of the truth for each example, and the rest is the "
        "definition. Choosing first matters at the edges. The textbook form, y ln p + (1 − y) "
        "ln(1 − p), works out both logarithms and multiplies one by 0. For a model that is "
        "certain and right, that is 0 times infinity, which is `nan`. Here it is ln 1 = 0. A "
        "model that is certain and wrong gets ln 0, so the mean is infinite, as it should be. "
        "`np.errstate` only silences the warning."
    ),
)


@mean_log_loss.working
def _(y_true: Any, probs: Any) -> Steps:
    given = np.where(y_true == 1, probs, 1 - probs)
    with np.errstate(divide="ignore"):
        return {
            "the probability that each truth was given": given,
            "their logarithms": np.log(given),
        }


@mean_log_loss.mistake(
    "The negatives scored as positives",
    "For a negative example, what happened is a 0. What probability did the model give to that?",
)
def _(y_true: Any, probs: Any) -> Any:
    return -np.mean(np.log(probs))


@mean_log_loss.mistake(
    "No minus sign",
    "The logarithm of a probability is never above 0, but a penalty should be.",
)
def _(y_true: Any, probs: Any) -> Any:
    return np.mean(np.log(abs(1 - y_true - probs)))


@mean_log_loss.mistake("Logarithms to base 10", "The exercise uses the natural logarithm.")
def _(y_true: Any, probs: Any) -> Any:
    return -np.mean(np.log10(abs(1 - y_true - probs)))


@mean_log_loss.mistake(
    "The total for the mean",
    "That is the total, which grows with the size of the data.",
)
def _(y_true: Any, probs: Any) -> Any:
    return -np.sum(np.log(abs(1 - y_true - probs)))


@mean_log_loss.mistake(
    "0 times the logarithm of 0",
    "A model that is certain and right should pay nothing, but 0 times infinity is `nan`. Choose "
    "each example's probability first, and take the logarithm afterwards.",
)
def _(y_true: Any, probs: Any) -> Any:
    return -np.mean(y_true * np.log(probs) + (1 - y_true) * np.log(1 - probs))


@mean_log_loss.also_right
def _(y_true: Any, probs: Any) -> Any:
    chances = [p if y == 1 else 1 - p for y, p in zip(y_true, probs)]
    return math.inf if 0 in chances else -sum(map(math.log, chances)) / len(chances)


choose_and_measure = Behaviour(
    "choose-and-measure",
    points=4,
    probe="course.probes.deciding.ChooseAndMeasure",
    visible=[(0, 0, 10, 40), (1, 2, 10, 20)],
    hidden=lambda rng: [(a_seed(rng), -1.5, 20, 45)],
    hints=(
        "There are two jobs, and each has its own table. Finish the first before you look at the "
        "second table.",
        "Write a helper that gives the cost of each row of a table at a threshold. Use it on "
        "`validation` to find the cheapest of many thresholds, as in lesson 4. Then use it once "
        "on `test`. The mean of that array is the cost, and lesson 6's bootstrap gives its "
        "interval.",
        "```python\n"
        "def each_cost(rows, t):\n"
        '    flagged = rows["score"] >= t\n'
        "    return np.where(flagged, ___, ___)\n\n"
        'tried = np.quantile(___["score"], np.linspace(0, 1, 101))\n'
        "best = min(tried, key=lambda t: ___)\n"
        "costs = each_cost(___, best)\n"
        "means = [___ for _ in range(1000)]  # each the mean of one resample of costs\n"
        "return best, ___, ___, ___\n"
        "```",
    ),
    explanation=(
        "The helper prices every row, so one function serves both the search and the measurement. "
        "The candidates are percentiles of the validation scores, which suits any scale, however "
        "the scores are bunched. `test` first appears after the threshold is settled, so its cost "
        "is a fair estimate for new people. The interval is a bootstrap of the test rows' costs. "
        "It shows the luck of the test set, for this model and this threshold. It doesn't cover a "
        "change in the people or in the prices."
    ),
)


def row_costs(rows: Any, threshold: float, c_fp: int, c_fn: int) -> Any:
    label = rows["label"].to_numpy()
    return np.where(rows["score"].to_numpy() >= threshold, c_fp * (1 - label), c_fn * label)


def searched(rows: Any, c_fp: int, c_fn: int) -> Any:
    tried = rows["score"].quantile(np.linspace(0, 1, 41))
    return min(tried, key=lambda t: row_costs(rows, t, c_fp, c_fn).sum())


def measured(rows: Any, threshold: float, c_fp: int, c_fn: int) -> Any:
    costs = row_costs(rows, threshold, c_fp, c_fn)
    reach = 1.96 * costs.std() / math.sqrt(len(costs))
    return threshold, costs.mean(), costs.mean() - reach, costs.mean() + reach


@choose_and_measure.mistake(
    "The test set helped to choose",
    "That is a leak, and it makes the cost look lower than it is. Settle the threshold before you "
    "touch `test`.",
)
def _(validation: Any, test: Any, c_fp: int, c_fn: int) -> Any:
    return measured(test, searched(test, c_fp, c_fn), c_fp, c_fn)


@choose_and_measure.mistake(
    "A costly threshold",
    "Neither 0.5 nor t* is safe on scores that may not be calibrated. Find what each threshold "
    "costs on the validation rows, with each price on its own mistake.",
)
def _(validation: Any, test: Any, c_fp: int, c_fn: int) -> Any:
    return measured(test, c_fp / (c_fp + c_fn), c_fp, c_fn)


@choose_and_measure.mistake(
    "Not a threshold",
    "Is that a position in your list of thresholds, or a cost? `argmin` gives a position and `min` "
    "the lowest cost. The threshold itself comes first in the result.",
)
def _(validation: Any, test: Any, c_fp: int, c_fn: int) -> Any:
    return measured(test, 8, c_fp, c_fn)


@choose_and_measure.mistake(
    "Reports the validation cost",
    "Those rows chose the threshold, so their cost is optimistic. Measure on the other set.",
)
def _(validation: Any, test: Any, c_fp: int, c_fn: int) -> Any:
    return measured(validation, searched(validation, c_fp, c_fn), c_fp, c_fn)


@choose_and_measure.mistake(
    "Not the mean cost",
    "Flag the test rows with `score >= threshold`, price each mistake, and divide by the number "
    "of test rows.",
)
def _(validation: Any, test: Any, c_fp: int, c_fn: int) -> Any:
    threshold, *costs = measured(test, searched(validation, c_fp, c_fn), c_fp, c_fn)
    return threshold, *(len(test) * cost for cost in costs)


@choose_and_measure.mistake(
    "Not a 95% interval for the mean",
    "The interval should show how much the mean would vary from one test set to another. In "
    "lesson 6's bootstrap, each resample is drawn with replacement, is as large as the test set, "
    "and gives one mean. The interval leaves out 5% of those means, half at each end.",
)
def _(validation: Any, test: Any, c_fp: int, c_fn: int) -> Any:
    threshold = searched(validation, c_fp, c_fn)
    costs = row_costs(test, threshold, c_fp, c_fn)
    return threshold, costs.mean(), *np.percentile(costs, [2.5, 97.5])


@choose_and_measure.mistake(
    "Not four numbers",
    "Return the threshold, the mean cost, and the two ends of its interval, with no brackets "
    "round the last two.",
)
def _(validation: Any, test: Any, c_fp: int, c_fn: int) -> Any:
    threshold, cost, *ends = measured(test, searched(validation, c_fp, c_fn), c_fp, c_fn)
    return threshold, cost, ends


@choose_and_measure.also_right
def _(validation: Any, test: Any, c_fp: int, c_fn: int) -> Any:
    scores = validation[["score"]].to_numpy().clip(1e-9, 1 - 1e-9)
    log_odds = np.log(scores / (1 - scores))
    chances = LogisticRegression().fit(log_odds, validation["label"]).predict_proba(log_odds)[:, 1]
    threshold = validation["score"][chances >= c_fp / (c_fp + c_fn)].min()
    costs = row_costs(test, threshold, c_fp, c_fn)
    ends = bootstrap((costs,), np.mean, n_resamples=400, method="percentile", rng=0)
    return threshold, costs.mean(), *ends.confidence_interval


@choose_and_measure.also_right
def _(validation: Any, test: Any, c_fp: int, c_fn: int) -> Any:
    resamples = [validation.sample(frac=1, replace=True) for _ in range(5)]
    threshold = float(np.median([searched(rows, c_fp, c_fn) for rows in resamples]))
    return [threshold, *(round(x, 2) for x in measured(test, threshold, c_fp, c_fn)[1:])]


evaluation = Written(
    "evaluation",
    hints=(
        "Your reader will act on this without reading your code. Run the final test first, and "
        "take every figure from that page.",
        "Write one short paragraph for each of the five points. For the groups, compare the two "
        "recalls and their intervals, and say in people what the gap means. For the limits, ask "
        "how the people whom the museum will meet differ from those in the file.",
        "Invite everyone who scores ___ or more. The score comes from ___, and does not use ___, "
        "because ___. I fitted it on ___, chose the threshold on ___, and measured once on ___. "
        "It costs ___ euros a person (from ___ to ___ euros), against ___ and ___ for the two "
        "constant rules. Of the high earners it reaches ___ of women and ___ of men, with "
        "intervals of ___ and ___, so I suggest ___. These figures may not hold, because ___. "
        "Before using it, ___.",
    ),
)
