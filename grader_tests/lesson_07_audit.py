"""Audit this score."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
    cross_validate,
    train_test_split,
)
from sklearn.pipeline import Pipeline, make_pipeline

from course.checking.behaviour import Behaviour
from course.checking.exercises import Edge, Function, Values, Written

from .cases import GOOD_AND_BAD_SPY, Columns, Steps, one_random_seed, random_labels, random_seeds

too_late = Values(
    "too-late",
    points=1,
    answers={"too_late": [3, 5, 7]},
    selections=True,
    pointers={
        "too_late": (
            "Take each column in turn. Could the nurse write its value down while the patient"
            " is still at the desk, and without knowing any label?"
        )
    },
    hints=(
        "Stand at the admissions desk as the patient arrives. What could you type in right then?",
        "Take the columns one at a time. Ask when each value gets written down, and what it was "
        "worked out from.",
        "Make two lists: `known at the desk: ___` and `needs something that happens later: ___`. "
        "A value that is worked out from later facts goes in the second.",
    ),
    explanation="The ward at discharge and the number of meals are settled only when the stay "
    "ends. Column 7 is subtler: it averages the labels of the whole table, this patient's own "
    "among them. It would be sound if it used only stays that had ended before this one began.",
)
too_late.mistake(
    "too_late",
    [3, 5],
    "Misses the column made from labels",
    "Those are leaks, and there is another. Is any column worked out from the labels themselves?",
)
too_late.mistake(
    "too_late",
    [3, 4, 5, 7],
    "Takes the past for a leak",
    "One of these is about stays that were over before this one began. The past is fair to use.",
)
too_late.mistake(
    "too_late",
    [3, 7],
    "Misses the running total",
    "Those are leaks, and there is another. Which number keeps growing until the patient leaves?",
)
too_late.mistake(
    "too_late",
    [3, 5, 6, 7],
    "Takes a strong feature for a leak",
    "A column isn't a leak just because it says a lot. Ask only whether it is known in time.",
)


def ranked_rightly(table: Columns, label: str) -> dict[str, float]:
    """Each column's AUC in its better direction, by looking at every pair."""
    aucs = {}
    for name in [name for name in table if name not in (label, "index")]:
        values, truth = np.array(table[name]), np.array(table[label])
        lead = np.sign(values[truth == 1, None] - values[truth == 0]).mean()
        aucs[name] = 0.5 + abs(lead) / 2
    return aucs


def tables_with_a_leak(rng: np.random.Generator) -> Iterator[tuple[Columns, str]]:
    for label, direction in [("fraud", -1), ("left", 1)]:
        truth = random_labels(rng, 40, 0.3)
        table = {
            "weak": (truth + 3 * rng.normal(size=40)).round(1).tolist(),
            label: truth.tolist(),
            "leak": (direction * 2 * truth + rng.integers(0, 4, 40)).tolist(),
            "index": rng.permutation(90)[:40].tolist(),
        }
        yield table, label


column_aucs = Behaviour(
    "column-aucs",
    points=2,
    probe="course.probes.tables.TableProbe",
    reference=ranked_rightly,
    visible=[
        ({"a": [1, 5, 3, 9], "b": [8, 2, 7, 1], "sale": [0, 0, 1, 1]}, "sale"),
        ({"sold": [1, 0, 0, 1, 0], "wait": [2, 9, 2, 1, 6]}, "sold"),
        ({"copy": [1, 0, 1], "fixed": [4, 4, 4], "sold": [1, 0, 1]}, "sold"),
    ],
    hidden=tables_with_a_leak,
    hints=(
        "A column of numbers can stand wherever a model's scores can.",
        "Loop over the columns and skip the label. Score each against the label, turn the result "
        "round if it is below 0.5, and store it under the column's name.",
        "```python\naucs = {}\nfor name in table.columns:\n    if name != ___:\n"
        "        auc = roc_auc_score(___, ___)\n        aucs[name] = ___\n```",
    ),
    explanation="AUC needs only a ranking, so any column of numbers has one. Reversing a ranking "
    "turns its AUC into 1 − AUC. The larger of the two therefore measures how much the column "
    "tells, whichever way it points.",
)


@column_aucs.working
def _(table: Columns, label: str) -> Steps:
    others = [name for name in table if name not in (label, "index")]
    return {
        "each column's own AUC": {name: roc_auc_score(table[label], table[name]) for name in others}
    }


@column_aucs.mistake(
    "Misses a leak that runs backwards",
    "An AUC near 0 is as telling as one near 1: the column just points the other way. "
    "What would its AUC be if you reversed it?",
)
def _(table: Any, label: str) -> Any:
    return {name: roc_auc_score(table[label], table[name]) for name in table if name != label}


@column_aucs.mistake("Scores the label too", "The label predicts itself perfectly. Leave it out.")
def _(table: Any, label: str) -> Any:
    aucs = table.apply(lambda column: roc_auc_score(table[label], column))
    return np.maximum(aucs, 1 - aucs)


@column_aucs.mistake(
    "Takes the last column for the label",
    "The label may be anywhere in the table. The argument `label` gives its name.",
)
def _(table: Any, label: str) -> Any:
    aucs = table.iloc[:, :-1].apply(lambda column: roc_auc_score(table[label], column))
    return np.maximum(aucs, 1 - aucs)


@column_aucs.also_right
def _(table: Any, label: str) -> Any:
    aucs = table.drop(columns=label).apply(lambda column: roc_auc_score(table[label], column))
    return (0.5 + (aucs - 0.5).abs()).sort_values(ascending=False)


def repeats_a_row(train: Columns, test: Columns) -> list[bool]:
    def rows(table: Columns) -> list[tuple[Any, ...]]:
        return list(zip(*[column for name, column in table.items() if name != "index"]))

    return [row in rows(train) for row in rows(test)]


def tables_with_repeats(rng: np.random.Generator) -> Iterator[tuple[Columns, Columns]]:
    for names in (["free", "money", "hash"], ["w", "x", "y", "z"]):
        places = rng.permutation(55).tolist()
        train, test = [
            {name: (rng.integers(0, 3, len(index)) / 2).tolist() for name in names}
            | {"index": index}
            for index in (places[:30], places[30:])
        ]
        yield train, test


seen_before = Behaviour(
    "seen-before",
    points=2,
    probe="course.probes.tables.RowProbe",
    reference=repeats_a_row,
    visible=[
        ({"a": [1, 2], "b": [5, 6]}, {"a": [2, 1, 3], "b": [6, 6, 7]}),
        ({"a": [1, 1, 2], "b": [5, 5, 6]}, {"a": [4, 1, 4], "b": [8, 5, 8], "index": [7, 3, 9]}),
        ({"a": [1, 7], "b": [23, 4]}, {"a": [12, 4, 7], "b": [3, 7, 4]}),
    ],
    hidden=tables_with_repeats,
    hints=(
        "Start with one row of `test`. How would you ask whether `train` has that whole row?",
        "Turn every training row into a tuple and collect the tuples in a set. Then ask of each "
        "test row whether its tuple is in the set.",
        "`frame.itertuples(index=False)` gives the rows as tuples.\n"
        "```python\nknown = set(___)\nreturn [___ in known for row in ___]\n```",
    ),
    explanation="A tuple holds a whole row, so two tuples are equal only if every column agrees. "
    "A set finds one at once, however large the table. `index=False` matters: two copies of a "
    "row have different index labels.",
)


@seen_before.mistake(
    "Compares column by column",
    "Each value of that row is in the training table, but not in the same row. Compare whole rows.",
)
def _(train: Any, test: Any) -> Any:
    return test.isin(train.to_dict("list")).all(axis=1)


@seen_before.mistake(
    "Compares by index",
    "It finds no copy at all. Print what you compare: each should be one row's values, and no "
    "more. `DataFrame.isin` matches on the index, and "
    "`itertuples` includes the index unless you pass `index=False`.",
)
def _(train: Any, test: Any) -> Any:
    return test.isin(train).all(axis=1)


@seen_before.mistake(
    "One result for each column",
    "That is one result for each column. A loop over a table gives its column names, and "
    "`.all()` works down each column unless you say `axis=1`.",
)
def _(train: Any, test: Any) -> Any:
    return [row in train for row in test]


@seen_before.mistake(
    "Counts repeats within the test rows",
    "A test row that repeats another test row is still new to the model. Only `train` counts.",
)
def _(train: Any, test: Any) -> Any:
    return pd.concat([train, test]).duplicated().iloc[len(train) :]


@seen_before.mistake(
    "A merge multiplies rows",
    "`merge` gives one row for each match, and `train` has repeats of its own. Drop those first.",
)
def _(train: Any, test: Any) -> Any:
    return test.merge(train, how="left", indicator=True)["_merge"] == "both"


@seen_before.mistake(
    "Runs the values together",
    "Joined into text, 1 and 23 look just like 12 and 3. A tuple keeps a row's values apart.",
)
def _(train: Any, test: Any) -> Any:
    known, asked = (table.astype(str).agg("".join, axis=1) for table in (train, test))
    return asked.isin(known)


@seen_before.also_right
def _(train: Any, test: Any) -> Any:
    return test.merge(train.drop_duplicates(), how="left", indicator=True)["_merge"] == "both"


@seen_before.also_right
def _(train: Any, test: Any) -> Any:
    return pd.MultiIndex.from_frame(test).isin(pd.MultiIndex.from_frame(train)).astype(int)


pipeline_accuracy = Behaviour(
    "pipeline-accuracy",
    points=3,
    probe="course.probes.leaks.PipelineAccuracy",
    visible=[(0,)],
    hidden=random_seeds,
    hints=(
        "`cross_val_score` refits whatever you hand it, in every fold. What must be refitted?",
        "Join the step and the model into one estimator. Cross-validate that on the raw `X`, and "
        "reduce the folds' scores to one number.",
        "```python\nboth = make_pipeline(___, ___)\nscores = cross_val_score(___, ___, ___)\n"
        "return ___\n```",
    ),
    explanation="The pipeline is one estimator, so `cross_val_score` fits a fresh copy of all of "
    "it in each fold. The step learns from that fold's training rows alone, and is then only "
    "applied to its test rows, just as it would be to new data.",
)


@pipeline_accuracy.mistake(
    "Fits the step before the split",
    "Your scaler, or selector, saw the test rows. It must be fitted again in each fold, on that "
    "fold's training rows alone.",
)
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    return cross_val_score(model, step.fit_transform(X, y), y).mean()


@pipeline_accuracy.mistake(
    "Refits on the test rows",
    "`fit_transform` learns again. The test rows must be prepared just as the training rows "
    "were, with `transform` alone.",
)
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    scores = []
    for train, test in KFold().split(X):
        model.fit(step.fit_transform(X[train], y[train]), y[train])
        scores.append(model.score(step.fit_transform(X[test], y[test]), y[test]))
    return np.mean(scores)


@pipeline_accuracy.mistake(
    "Skips the step", "The model is meant to learn from what `step` gives it. Use the two together."
)
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    return cross_val_score(model, X, y).mean()


@pipeline_accuracy.mistake(
    "Tests on training rows", "A model can simply remember those rows. Test it on others."
)
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    return make_pipeline(step, model).fit(X, y).score(X, y)


@pipeline_accuracy.mistake(
    "Returns every fold's score", "Those are the folds' scores. Return their mean."
)
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    return cross_val_score(make_pipeline(step, model), X, y)


@pipeline_accuracy.mistake(
    "Leaves rows untested",
    "Every row needs a turn. A single split leaves rows out, and so do some splitters.",
)
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    return make_pipeline(step, model).fit(X_train, y_train).score(X_test, y_test)


@pipeline_accuracy.also_right
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    scores = []
    for train, test in StratifiedKFold(4, shuffle=True).split(X, y):
        model.fit(step.fit_transform(X[train], y[train]), y[train])
        scores.append(accuracy_score(y[test], model.predict(step.transform(X[test]))))
    return sum(scores) / len(scores)


@pipeline_accuracy.also_right
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    both = Pipeline([("prepare", step), ("classify", model)])
    return (cross_val_predict(both, X, y, cv=3, n_jobs=-1) == y).mean()


@pipeline_accuracy.also_right
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    scores = cross_validate(make_pipeline(step, model), X, y, return_train_score=True)
    return scores["test_score"].mean()


@pipeline_accuracy.also_right
def _(step: Any, model: Any, X: Any, y: Any) -> Any:
    right = 0
    for train, test in KFold(3).split(X):
        model.fit(step.fit(X[train], y[train]).transform(X)[train], y[train])
        right += sum(model.predict(step.fit(X[train], y[train]).transform(X[test])) == y[test])
    return right / len(y)


speaker_accuracy = Behaviour(
    "speaker-accuracy",
    points=3,
    probe="course.probes.leaks.SpeakerAccuracy",
    visible=[(0,)],
    hidden=random_seeds,
    hints=(
        "The speaker decides which fold a row goes in. The model itself never sees that column.",
        "Take three things from the table: the features, the labels and the groups. "
        "`cross_val_score` needs both the groups and a splitter that uses them.",
        "```python\nsounds = table.drop(columns=[___, ___])\n"
        "scores = cross_val_score(model, sounds, ___, groups=___, cv=___)\nreturn ___\n```",
    ),
    explanation="`GroupKFold` puts all of a speaker's rows in one fold, so each test voice is new "
    "to the model. `groups=` alone is not enough, because the default splitter ignores it. The "
    "speaker's number is no feature: a new speaker's number would mean nothing to the model.",
)


@speaker_accuracy.mistake(
    "A speaker on both sides",
    "The model has heard that voice before. `groups=` takes effect only when `cv=` is a splitter "
    "that uses groups, and you need both.",
)
def _(model: Any, table: Any) -> Any:
    sounds = table.filter(like="sound")
    return cross_val_score(model, sounds, table["vowel"], groups=table["speaker"], cv=5).mean()


@speaker_accuracy.mistake(
    "Gives the model speaker",
    "A new speaker's number tells the model nothing. Use it to split, and not as a feature.",
)
def _(model: Any, table: Any) -> Any:
    X = table.drop(columns="vowel")
    return cross_val_score(model, X, table.vowel, groups=table.speaker, cv=GroupKFold()).mean()


@speaker_accuracy.mistake("Gives the model vowel", "That is the label. It can't be a feature too.")
def _(model: Any, table: Any) -> Any:
    X = table.drop(columns="speaker")
    return cross_val_score(model, X, table.vowel, groups=table.speaker, cv=GroupKFold()).mean()


@speaker_accuracy.mistake(
    "Leaves rows untested", "Speakers differ a great deal, so give every one of them a turn."
)
def _(model: Any, table: Any) -> Any:
    X, new = table.filter(like="sound"), table.speaker >= 12
    return model.fit(X[~new], table.vowel[~new]).score(X[new], table.vowel[new])


@speaker_accuracy.mistake(
    "Returns every fold's score", "Those are the folds' scores. Return their mean."
)
def _(model: Any, table: Any) -> Any:
    X = table.filter(like="sound")
    return cross_val_score(model, X, table.vowel, groups=table.speaker, cv=GroupKFold())


@speaker_accuracy.mistake(
    "Leaves out a feature", "Count the sound columns that you pick. A `range` stops before its end."
)
def _(model: Any, table: Any) -> Any:
    X = table[[f"sound_{number}" for number in range(1, 9)]]
    return cross_val_score(model, X, table.vowel, groups=table.speaker, cv=GroupKFold()).mean()


@speaker_accuracy.also_right
def _(model: Any, table: Any) -> Any:
    X, y = table.iloc[:, 1:-1].to_numpy(), pd.factorize(table["vowel"])[0]
    answers = cross_val_predict(model, X, y, groups=table["speaker"], cv=LeaveOneGroupOut())
    return accuracy_score(y, answers)


@speaker_accuracy.also_right
def _(model: Any, table: Any) -> Any:
    X, scores = table.filter(like="sound"), []
    for fold in range(3):
        new = table.speaker % 3 == fold
        scores.append(clone(model).fit(X[~new], table.vowel[~new]).score(X[new], table.vowel[new]))
    return np.mean(scores)


forward_auc = Behaviour(
    "forward-auc",
    points=3,
    probe="course.probes.leaks.ForwardAuc",
    visible=GOOD_AND_BAD_SPY,
    hidden=one_random_seed,
    hints=(
        "`TimeSeriesSplit` never looks at a date. It trusts the order of the rows.",
        "Put the table in date order first. Then take the features and the labels from it, and "
        "cross-validate with the right splitter and the right metric.",
        "```python\nordered = table.sort_values(___)\nfeatures = ordered.drop(columns=[___, ___])\n"
        "scores = cross_val_score(model, features, ___, cv=___, scoring=___)\nreturn ___\n```",
    ),
    explanation="Once the rows are sorted, each of `TimeSeriesSplit`'s test blocks comes after "
    "all of its training rows. The labels are taken from the sorted table too, so that they stay "
    'with their rows. Without `scoring="roc_auc"`, `cross_val_score` would give accuracy.',
)


@forward_auc.mistake(
    "Learns from the future",
    "Every training row must be older than every test row. That needs a splitter that keeps the "
    "order, and rows that are in date order to begin with.",
)
def _(model: Any, table: Any) -> Any:
    X = table.drop(columns=["date", "subscribed"])
    return cross_val_score(
        model, X, table.subscribed, cv=TimeSeriesSplit(), scoring="roc_auc"
    ).mean()


@forward_auc.mistake(
    "Wrong labels",
    "scikit-learn pairs rows with labels by position. Take both from the same sorted table.",
)
def _(model: Any, table: Any) -> Any:
    X = table.sort_values("date").drop(columns=["date", "subscribed"])
    return cross_val_score(
        model, X, table.subscribed, cv=TimeSeriesSplit(), scoring="roc_auc"
    ).mean()


@forward_auc.mistake(
    "Accuracy for AUC", "That is the accuracy, which `cross_val_score` gives unless told otherwise."
)
def _(model: Any, table: Any) -> Any:
    table = table.sort_values("date")
    X = table.drop(columns=["date", "subscribed"])
    return cross_val_score(model, X, table.subscribed, cv=TimeSeriesSplit()).mean()


@forward_auc.mistake(
    "Gives the model date", "The date is for putting the rows in order. It isn't a feature."
)
def _(model: Any, table: Any) -> Any:
    table = table.sort_values("date")
    X = table.drop(columns="subscribed")
    return cross_val_score(
        model, X, table.subscribed, cv=TimeSeriesSplit(), scoring="roc_auc"
    ).mean()


@forward_auc.mistake(
    "AUC of 0s and 1s", "AUC needs scores. `predict` has already cut them to 0 or 1."
)
def _(model: Any, table: Any) -> Any:
    table = table.sort_values("date")
    X, y, aucs = table.drop(columns=["date", "subscribed"]), table.subscribed, []
    for past, future in TimeSeriesSplit().split(X):
        model.fit(X.iloc[past], y.iloc[past])
        aucs.append(roc_auc_score(y.iloc[future], model.predict(X.iloc[future])))
    return np.mean(aucs)


@forward_auc.also_right
def _(model: Any, table: Any) -> Any:
    X = table.set_index("date").sort_index()
    y, aucs = X.pop("subscribed"), []
    for past, future in TimeSeriesSplit(3, gap=2).split(X):
        model.fit(X.iloc[past], y.iloc[past])
        aucs.append(roc_auc_score(y.iloc[future], model.predict_proba(X.iloc[future])[:, 1]))
    return np.mean(aucs)


honest_auc = Behaviour(
    "honest-auc",
    points=4,
    probe="course.probes.leaks.HonestAuc",
    visible=GOOD_AND_BAD_SPY,
    hidden=one_random_seed,
    hints=(
        "Ask three things of the colleague's code. What is in the columns? What happens before "
        "the split? Which rows end up being tested?",
        "Split first, by position, since the calls are in date order. Leave out what isn't known "
        "before dialling. If you copy sales at all, copy them in the training part only.",
        "```python\ncut = int(___ * len(calls))\ntrain, test = calls.iloc[___], calls.iloc[___]\n"
        "unknown = [___, ___]\nmodel.fit(train.drop(columns=unknown), ___)\n"
        "scores = model.predict_proba(___)[:, 1]\nreturn ___\n```",
    ),
    explanation="The split comes first and follows the calendar, so nothing that is done to the "
    "training rows can reach the test rows. `duration` goes, because the bank must choose whom to "
    "ring before it knows how long they will talk. The copying goes too: it is sound on the "
    "training rows, but a ranking seldom gains from it.",
)


@honest_auc.mistake(
    "Gives the model duration",
    "That is a feature from the future: nobody knows how long a call will last before dialling.",
)
def _(model: Any, calls: Any) -> Any:
    train, test = train_test_split(calls, test_size=0.2, shuffle=False)
    model.fit(train.drop(columns="subscribed"), train.subscribed)
    return roc_auc_score(
        test.subscribed, model.predict_proba(test.drop(columns="subscribed"))[:, 1]
    )


@honest_auc.mistake(
    "Learns from the future",
    "In use, the model will have only the past. The calls come in date order, over several years, "
    "and any shuffle or sort loses that order.",
)
def _(model: Any, calls: Any) -> Any:
    X = calls.drop(columns=["duration", "subscribed"])
    X_train, X_test, y_train, y_test = train_test_split(X, calls.subscribed, random_state=0)
    return roc_auc_score(y_test, model.fit(X_train, y_train).predict_proba(X_test)[:, 1])


@honest_auc.mistake(
    "Copies before the split",
    "The model is being tested on rows that it has learnt by heart. Split first, and copy only "
    "training rows.",
)
def _(model: Any, calls: Any) -> Any:
    calls = pd.concat([calls] + 6 * [calls[calls.subscribed == 1]])
    X = calls.drop(columns=["duration", "subscribed"])
    X_train, X_test, y_train, y_test = train_test_split(X, calls.subscribed, random_state=0)
    return roc_auc_score(y_test, model.fit(X_train, y_train).predict_proba(X_test)[:, 1])


@honest_auc.mistake(
    "Gives the model subscribed", "That is the label. It can't be a feature as well."
)
def _(model: Any, calls: Any) -> Any:
    train, test = train_test_split(calls.drop(columns="duration"), test_size=0.2, shuffle=False)
    return roc_auc_score(
        test.subscribed, model.fit(train, train.subscribed).predict_proba(test)[:, 1]
    )


@honest_auc.mistake(
    "AUC of 0s and 1s", "AUC needs scores. `predict` has already cut them to 0 or 1."
)
def _(model: Any, calls: Any) -> Any:
    X = calls.drop(columns=["duration", "subscribed"])
    X_train, X_test, y_train, y_test = train_test_split(X, calls.subscribed, shuffle=False)
    return roc_auc_score(y_test, model.fit(X_train, y_train).predict(X_test))


@honest_auc.also_right
def _(model: Any, calls: Any) -> Any:
    train, test = train_test_split(calls.drop(columns="duration"), test_size=0.2, shuffle=False)
    train = pd.concat([train] + 6 * [train[train.subscribed == 1]]).sample(frac=1)
    model.fit(train.drop(columns="subscribed"), train.subscribed)
    return roc_auc_score(
        test.subscribed, model.predict_proba(test.drop(columns="subscribed"))[:, 1]
    )


@honest_auc.also_right
def _(model: Any, calls: Any) -> Any:
    X = pd.get_dummies(calls.drop(columns=["duration", "campaign", "day", "month", "subscribed"]))
    return cross_val_score(
        model, X, calls.subscribed, cv=TimeSeriesSplit(), scoring="roc_auc"
    ).mean()


@honest_auc.also_right
def _(model: Any, calls: Any) -> Any:
    X = calls.drop(columns=["duration", "subscribed"])
    return cross_val_score(model, X, calls.subscribed, cv=TimeSeriesSplit(4), scoring="roc_auc")[-1]


def undo_noise(measured: float, noise: float) -> float:
    agreement, wrong = Fraction(measured), Fraction(noise)
    return math.nan if noise == 0.5 else float(0.5 + (agreement - Fraction(1, 2)) / (1 - 2 * wrong))


def noisy_measurements(rng: np.random.Generator) -> Iterator[tuple[float, float]]:
    for noise, place in zip(rng.uniform(0, 0.45, 12).tolist(), rng.random(12).tolist()):
        yield noise + place * (1 - 2 * noise), noise
    yield from [(0.37, 0.0), (0.75, 0.25), (0.5, 0.5)]


true_accuracy = Function(
    "true-accuracy",
    points=2,
    reference=undo_noise,
    visible=[(0.82, 0.1), (0.7, 0.25), (0.6, 0.0), (0.23, 0.05), (0.5, 0.2), (0.5, 0.5)],
    hidden=noisy_measurements,
    edge=Edge(
        "a noise of 0.5, which gives `nan`, and a measured accuracy of 0.5 with less noise",
        lambda measured, noise: measured == 0.5,
    ),
    pointer=(
        "Test it: a model whose true accuracy is {value} would measure {value * (1 - "
        "noise) + (1 - value) * noise} on these labels, and not {measured}."
    ),
    hints=(
        "The formula above goes from the true accuracy to the measured one. You need the way back.",
        "Multiply out the brackets, gather the terms that hold the true accuracy on one side, and "
        "divide. Then ask when that would divide by zero.",
        "Multiplied out, `measured = ___ + true * (___)`. Subtract the first part, and divide by "
        "the second.",
    ),
    explanation="Multiplied out, the measured accuracy is $e + t\\,(1 - 2e)$, a straight line in "
    "$t$. Subtracting $e$ and dividing by the slope undoes it. At $e = 0.5$ the line is flat: the "
    "labels are coin tosses, and every model measures 0.5.",
)


@true_accuracy.mistake(
    "Adds the noise again",
    "That goes from the true accuracy to the measured one. Go the other way.",
)
def _(measured: float, noise: float) -> Any:
    return measured * (1 - noise) + (1 - measured) * noise


@true_accuracy.mistake(
    "Forgets the lucky agreements",
    "When the model and the label are both wrong, they agree. Your formula leaves those out.",
)
def _(measured: float, noise: float) -> Any:
    return measured / (1 - noise)


@true_accuracy.mistake(
    "Adds the noise to the score",
    "Not every wrong label costs the model a point. Where it is wrong too, it gains one.",
)
def _(measured: float, noise: float) -> Any:
    return measured + noise


@true_accuracy.also_right
def _(measured: float, noise: float) -> Any:
    return np.interp(measured, [noise, 1 - noise], [0, 1]) if noise < 0.5 else np.nan


reply = Written(
    "reply-to-the-colleague",
    hints=(
        "Your colleague's code runs, and the number is real. What question does it answer?",
        "Give each flaw a sentence: what it lets the model know that it won't know in use. Then "
        "say what to report, and what even that number can't promise.",
        "The model sees ___, which isn't known until ___. Copying before the split puts ___. "
        "Shuffling lets it ___. I would report ___, measured on ___. It may not hold, since ___.",
    ),
)
