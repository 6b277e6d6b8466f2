"""The numbers in the lesson on auditing a score, and what its checks say."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from lessons import assert_says, exercises, model_answer, run_alone, source_cells
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    TimeSeriesSplit,
    cross_val_score,
    train_test_split,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course import data
from course.explorers.leaks import leaks_explorer
from course.figures import leaks as figures

LESSON = "07-audit"


def solution(name):
    return run_alone(LESSON, model_answer(LESSON, name))[name.replace("-", "_")]


def example(phrase):
    (code,) = [cell["source"] for cell in source_cells(LESSON) if phrase in cell["source"]]
    return run_alone(LESSON, code)


def mark(name, answer):
    exercise = exercises(LESSON)[name]
    ask = partial(exercise.check.observer, [answer])
    return exercise.mark(ask(exercise.check.inputs), ask)


def boosted():
    return HistGradientBoostingClassifier(random_state=0)


def test_the_stored_audit_agrees_with_fresh_fits_of_the_lessons_code():
    stored, calls = data.bank_audit().auc[0], data.bank()
    reported = example("def colleague_auc")["colleague_auc"](boosted(), calls)
    assert reported == pytest.approx(stored[1, 1, 1], abs=0.005)
    honest = solution("honest-auc")(boosted(), calls)
    assert honest == pytest.approx(stored[0, 0, 0], abs=0.04)
    assert 0.6 < honest < 0.75
    assert_says(
        LESSON, f"**AUC is {stored[1, 1, 1]:.2f}**", f"**About {stored[0, 0, 0]:.2f} at best**"
    )


def test_the_auc_is_lower_within_a_month():
    calls = data.bank().drop(columns="duration")
    sold, cut = calls.pop("subscribed"), int(0.8 * len(calls))
    scores = boosted().fit(calls[:cut], sold[:cut]).predict_proba(calls[cut:])[:, 1]
    newest = pd.DataFrame({"sold": sold[cut:], "score": scores})
    months = [rows for _, rows in newest.groupby(data.bank_dates()[cut:].dt.to_period("M"))]
    aucs = [roc_auc_score(rows["sold"], rows["score"]) for rows in months]
    assert np.average(aucs, weights=list(map(len, months))) == pytest.approx(0.6, abs=0.015)
    assert_says(LESSON, f"spans {len(months)} months", "the AUC averages about 0.60")


def test_the_score_falls_as_the_leaks_are_switched_off():
    trees, forest = data.bank_audit().auc
    steps = [trees[1, 1, 1], trees[1, 0, 1], trees[0, 0, 1], trees[0, 0, 0]]
    assert_says(
        LESSON, "go from {:.2f} to {:.2f}, then to {:.2f}, and then to {:.2f}".format(*steps)
    )
    assert np.argmin(np.diff(steps)) == 1
    assert min(forest[1, 1, 1], forest[0, 1, 1]) > 0.999
    assert forest[0, 0, 0] <= trees[0, 0, 0]
    view = leaks_explorer().view
    assert view(0, 0, 0, 0).readout.startswith("No leak is left in.")
    assert f"{forest[0, 1, 1]:.4f}" in view(0, 1, 1, 1).readout


def test_each_stored_curve_has_its_stored_area():
    audit = data.bank_audit()
    assert np.trapezoid(audit.recall, audit.fpr) == pytest.approx(audit.auc, abs=0.002)


def test_single_columns_and_drift():
    calls = data.bank()
    sold = calls["subscribed"]
    aucs = solution("column-aucs")(calls.select_dtypes("number"), "subscribed")
    assert max(aucs, key=aucs.get) == "duration"
    by_date = roc_auc_score(sold, data.bank_dates().rank())
    cut = int(0.8 * len(calls))
    assert_says(
        LESSON,
        f"{sold.mean():.1%} of the calls are sales",
        f"with an AUC of {aucs['duration']:.2f}",
        f"1 − {1 - aucs['campaign']:.2f} = {aucs['campaign']:.2f}",
        f"their date gives an AUC of {by_date:.2f}",
        f"{sold[:cut].mean():.1%} were sales. Of the newest fifth, {sold[cut:].mean():.1%} were",
    )


def test_several_earlier_periods_are_little_better_than_guessing():
    calls = data.bank().drop(columns="duration")
    sold, early = calls.pop("subscribed"), list(TimeSeriesSplit().split(calls))[:3]
    assert max(cross_val_score(boosted(), calls, sold, cv=early, scoring="roc_auc")) < 0.6


def test_repeated_emails():
    train, test = train_test_split(data.spam(), test_size=0.2, random_state=0)
    train_labels, test_labels = train.pop("spam"), test.pop("spam")
    twins = np.array(solution("seen-before")(train, test))
    nearest = make_pipeline(StandardScaler(), KNeighborsClassifier(1)).fit(train, train_labels)
    right = nearest.predict(test) == test_labels
    assert_says(
        LESSON,
        f"{len(test)} emails, and {twins.sum()} of those",
        f"{right[twins].mean():.2f} on the twins, and {right[~twins].mean():.2f} on the rest",
    )


def test_choosing_columns_first_finds_a_signal_in_noise():
    study = example("study_dice = ")
    noise, ill = study["pure_noise"], study["is_ill"]
    assert cross_val_score(LogisticRegression(), study["best_twenty"], ill).mean() > 0.8
    honest = solution("pipeline-accuracy")(SelectKBest(k=20), LogisticRegression(), noise, ill)
    assert honest == pytest.approx(0.5, abs=0.05)


def test_new_voices():
    accuracy = solution("speaker-accuracy")(KNeighborsClassifier(1), data.vowels())
    assert accuracy == pytest.approx(0.55, abs=0.03)
    alt = figures.heard_and_unheard().alt
    assert "0.55 when they are not" in alt
    assert "from 0.36 to 0.79" in alt
    assert_says(LESSON, "about 0.55", "from 0.36 to 0.79")


def test_the_formula_for_noisy_labels_matches_a_simulation():
    model_right, label_right = np.random.default_rng(0).random((2, 200_000)) < [[0.95], [0.9]]
    measured = np.mean(model_right == label_right)
    assert_says(LESSON, f"0.855 + 0.005 = {measured:.2f}")
    assert solution("true-accuracy")(measured, 0.1) == pytest.approx(0.95, abs=0.003)


@pytest.mark.parametrize(
    ("mended", "named"),
    [
        ((), "Gives the model duration"),
        (("duration",), "Copies before the split"),
        (("duration", "copies"), "Learns from the future"),
        (("duration", "order"), "Copies before the split"),
        (("copies", "order"), "Gives the model duration"),
        (("duration", "copies", "order"), ""),
    ],
)
def test_the_check_names_a_leak_that_is_left(mended, named):
    def partly_mended(model, calls):
        if "duration" in mended:
            calls = calls.drop(columns="duration")
        if "copies" not in mended:
            calls = pd.concat([calls] + 6 * [calls[calls["subscribed"] == 1]])
        train, test = train_test_split(calls, test_size=0.2, shuffle="order" not in mended)
        model.fit(train.drop(columns="subscribed"), train["subscribed"])
        scores = model.predict_proba(test.drop(columns="subscribed"))[:, 1]
        return roc_auc_score(test["subscribed"], scores)

    result = mark("honest-auc", partly_mended)
    assert (result.verdict.mistake, result.share) == (named, 0 if named else 1)


@pytest.mark.parametrize(
    ("splitter", "finish", "share", "said"),
    [
        (KFold(), np.mean, 0, "is on both sides"),
        (GroupKFold(), np.max, 0, "The accuracy on its test rows is"),
        (GroupKFold(), lambda scores: round(scores.mean(), 2), 0, "Don't round"),
        (GroupKFold(), lambda scores: 100 * scores.mean(), 0, "not a percentage"),
        (GroupKFold(), print, 0, "returned nothing"),
        (GroupKFold(2), np.mean, 1, "passes"),
    ],
)
def test_the_check_says_what_went_wrong(splitter, finish, share, said):
    def answer(model, table):
        sounds = table.filter(like="sound")
        return finish(
            cross_val_score(model, sounds, table.vowel, groups=table.speaker, cv=splitter)
        )

    result = mark("speaker-accuracy", answer)
    assert result.share == share
    assert said in result.verdict.happened


def test_a_model_of_ones_own_is_turned_down_and_a_changed_table_costs_half():
    sound = solution("speaker-accuracy")
    own = mark("speaker-accuracy", lambda model, table: sound(KNeighborsClassifier(1), table))
    assert (own.share, "Use that argument" in own.verdict.happened) == (0, True)

    def spoiling(model, table):
        accuracy = sound(model, table)
        table.pop("vowel")
        return accuracy

    assert mark("speaker-accuracy", spoiling).share == 0.5
