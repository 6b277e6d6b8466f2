"""Recompute the numbers in lesson 6, and test that its decision is graded fairly."""

import itertools
import math
import re
from functools import partial

import numpy as np
import pytest
from lessons import ROOT, assert_states, exercises, model_answer, run_alone
from scipy.special import logit
from scipy.stats import binom, binomtest, bootstrap
from sklearn.datasets import load_breast_cancer
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course import data
from course.checking.observed_calls import observe
from course.explorers.bootstrap import bootstrap_explorer
from course.explorers.uncertainty import size_explorer
from course.figures import uncertainty as figures
from course.figures.outcomes import count
from grader_tests import lesson_06_capstone as capstone
from grader_tests.lesson_06_capstone import FN_COST, FP_COST

LESSON = "06-capstone"
BY_FORMULA = FP_COST / (FP_COST + FN_COST)

states = partial(assert_states, LESSON)


@pytest.fixture(autouse=True)
def in_the_lessons_folder(monkeypatch):
    monkeypatch.chdir(ROOT / "source" / LESSON)


@pytest.fixture
def validation():
    leak, score = np.loadtxt("pipes.csv", delimiter=",", skiprows=1, unpack=True)
    return leak.astype(int), score


def wilson(k, n):
    return binomtest(k, n).proportion_ci(method="wilson")


def exact(k, n):
    return binomtest(k, n).proportion_ci(method="exact")


def width(k, n):
    return np.ptp(wilson(k, n))


def rounded(*numbers):
    return [f"{number:.2f}" for number in numbers]


def test_eight_out_of_ten():
    ways = [math.comb(10, heads) for heads in (8, 9, 10)]
    error = math.sqrt(0.25 / 10)
    states("c371c307", *rounded(*exact(8, 10)))
    states("adfd190b", *ways, sum(ways), f"{2**10:,}", round(2**10 / sum(ways)))
    states("adfd190b", f"{ways[0] / 2**10:.1%}", f"{error:.3f}")
    states("adfd190b", *rounded(*exact(8, 10), 1.96 * error))
    chances = [f"{chance:.1%}" for chance in binom.pmf(8, 10, [0.3, 0.5, 0.9])]
    assert re.findall(r"[\d.]+%", figures.eight_of_ten().alt) == chances
    assert binomtest(8, 10, alternative="greater").proportion_ci().low < 0.5, "one-sided too"


def test_where_the_intervals_differ():
    assert wilson(8, 10).high < 0.95 < exact(8, 10).high
    assert binom.sf(7, 10, 0.3) < 1 / 40 < binom.sf(7, 10, 0.5)
    assert binom.sf(7, 10, exact(8, 10).low) == pytest.approx(1 / 40)
    wald_high = 0.8 + 1.96 * math.sqrt(0.8 * 0.2 / 10)
    states("065099c2", f"{binom.cdf(8, 10, 0.95):.1%}", *rounded(wald_high))
    states("recall-it", *rounded(exact(10, 10).low))


def test_the_coverage_of_the_forty_intervals():
    low, _, high = figures.repeated_intervals()
    covering = [k for k in range(31) if wilson(k, 30).low <= 0.7 <= wilson(k, 30).high]
    coverage = binom.pmf(covering, 30, 0.7).sum()
    states("289cafb4", np.sum((low <= 0.7) & (high >= 0.7)), len(low), f"{coverage:.0%}")


def test_more_resamples_do_not_narrow_the_interval():
    tumours = run_alone(LESSON, "y_test, logistic")
    explorer = bootstrap_explorer(tumours["y_test"], tumours["logistic"])
    assert {200, 2000} <= set(explorer.sliders[0].values)
    few, many = (
        np.ptp([float(end) for end in re.findall(r"\d\.\d+", explorer.view(n).readout)[-2:]])
        for n in (200, 2000)
    )
    assert many == pytest.approx(few, rel=0.2)


def test_how_large_a_test_set():
    states("e13dec62", *rounded(width(200, 250) / 2), 250, f"{250 * 100:,}")
    states("recall-it", *rounded(width(80, 100), width(1280, 1600)), "1,600")


def test_the_size_explorer_starts_at_eight_of_ten_and_always_measures_the_same_value():
    explorer = size_explorer()
    assert "{:.3f} to {:.3f}".format(*wilson(8, 10)) in explorer.picture().alt
    for at in itertools.product(*[slider.values for slider in explorer.sliders]):
        counts = re.findall(r": (\d+) of (\d+)<", explorer.view(*at).html().replace(",", ""))
        assert [int(k) / int(n) for k, n in counts] == [0.8] * 2


def test_which_n_has_the_declared_answers():
    tp, fn, fp, _ = counts = (18, 6, 12, 1964)
    answers = exercises(LESSON)["which-n"].answers
    assert answers == {"recall_k_n": (tp, tp + fn), "precision_k_n": (tp, tp + fp)}
    states("e13dec62", f"{sum(counts):,}", counts)


def test_the_same_accuracies_are_different_evidence():
    for case, table in enumerate(figures.SAME_ACCURACIES.values(), start=1):
        (both, only_a), (only_b, _) = table
        n, p_value = np.sum(table), binomtest(only_b, only_a + only_b).pvalue
        assert (p_value < 0.05) == (case == 1)
        for correct in (both + only_a, both + only_b):
            states("comparing", n, *rounded(correct / n, *wilson(correct, n)))
        states("109e56c7", only_b, only_a + only_b)
        states("d5839810", round(1 / p_value))


def test_one_split_of_the_tumours_hides_a_difference_that_every_split_shows():
    gain = run_alone(LESSON, "gain")["gain"]
    low, high = bootstrap((gain,), np.mean, method="percentile", rng=0).confidence_interval
    assert low < 0 < high
    features, benign = load_breast_cancer(return_X_y=True)
    differences, rescaled_differences = [], []
    for seed in range(20):
        X_train, X_test, y_train, y_test = train_test_split(
            features, 1 - benign, test_size=0.3, stratify=1 - benign, random_state=seed
        )
        logistic, neighbours, rescaled = (
            model.fit(X_train, y_train).score(X_test, y_test)
            for model in (
                data.logistic_model(),
                KNeighborsClassifier(),
                make_pipeline(StandardScaler(), KNeighborsClassifier()),
            )
        )
        differences.append(logistic - neighbours)
        rescaled_differences.append(logistic - rescaled)
    assert min(differences) > 0
    states("21075f21", len(gain), len(differences), *rounded(np.mean(differences)))
    states("21075f21", *rounded(np.mean(rescaled_differences)))


def test_cross_validation_detects_the_model_that_memorises():
    names = run_alone(LESSON, "memoriser, fold_accuracies")
    training, test = (
        names["memoriser"].score(names[f"X_{part}"], names[f"y_{part}"])
        for part in ("train", "test")
    )
    assert training == 1 and test < 0.95
    assert names["fold_accuracies"].mean() == pytest.approx(test, abs=0.02)


def test_the_three_folds():
    folds = np.array([[1, 0, 0, 0], [3, 0, 2, 0], [4, 0, 10, 0]])
    tp, predicted = folds[:, 0], folds.sum(axis=1)
    results = exercises(LESSON)["pooled-and-averaged"].reference(folds)
    states("pooling", *tp, tp.sum(), *predicted, predicted.sum())
    states("pooling", *rounded(*tp / predicted, *results))


def test_optimism():
    correct = np.arange(201)
    best_of_100 = np.diff(binom.cdf(correct, 200, 0.8) ** 100, prepend=0) @ correct / 200
    true, samples = figures.tuning_curves()
    reported, actual = samples.max(axis=1).mean(), true[samples.argmax(axis=1)].mean()
    states("aee4e04b", *rounded(best_of_100))
    states("296c6c8b", len(samples), *rounded(reported, actual))


@pytest.mark.parametrize("stage", ["source", "release"])
def test_students_get_the_validation_data_and_no_other(stage):
    folder = ROOT / stage / LESSON
    assert (folder / "pipes.csv").read_text() == capstone.as_csv(capstone.validation_pipes())
    assert {path.name for path in folder.glob("[!.]*")} <= {
        f"{LESSON}.ipynb",
        "checks.json",
        "pipes.csv",
    }


def test_a_self_study_reader_can_score_a_decision_as_the_grader_would(monkeypatch, capsys):
    folder = ROOT / "grader_tests" / "self_study" / LESSON
    monkeypatch.chdir(folder)
    practice = capstone.practice_pipes()
    assert (folder / "practice-pipes.csv").read_text() == capstone.as_csv(practice)
    for others in (capstone.validation_pipes(), capstone.unseen_pipes()):
        assert abs(np.corrcoef(practice.scores[:4000], others.scores[:4000])[0, 1]) < 0.05
    (recipe,) = re.findall(r"```python(.*?)```", capstone.leak_decision.explanation, re.DOTALL)
    for threshold in (0.05, 0.1, 0.15, 0.22, 0.3, 0.5):
        exec(recipe, {"np": np, "chosen_threshold": threshold})
        excess = int(re.search(r"(\d+)% more", capsys.readouterr().out)[1]) / 100
        bands = [excess <= capstone.FULL_WITHIN, excess <= capstone.HALF_WITHIN]
        assert np.mean(bands) == capstone.on_unseen_pipes("cost", threshold).share


def test_choosing_one_threshold_is_only_a_little_optimistic(other_validation_sets):
    unseen = capstone.unseen_pipes()
    _, true_totals = costs_on_a_grid(unseen.truth, unseen.scores, 100)
    totals = np.array([costs_on_a_grid(*pipes, 100)[1] for pipes in other_validation_sets])
    measured, true = totals.min(axis=1) / 4000, true_totals[totals.argmin(axis=1)] / 100_000
    assert 0 < true.mean() - measured.mean() < 0.1 * true.mean()


def test_the_task_and_the_model_recommendation(validation):
    leak, score = validation
    threshold = run_alone(LESSON, model_answer(LESSON, "leak-decision"))["chosen_threshold"]
    tp, fn, fp, _ = count(leak, score >= threshold)
    losses = np.where(score >= threshold, FP_COST * (1 - leak), FN_COST * leak)
    ends = bootstrap((losses,), np.mean, n_resamples=1000, method="percentile", rng=0)
    assert fp / (tp + fp) == pytest.approx(2 / 3, abs=0.01)
    states("task", f"€{FP_COST}", f"€{FN_COST}", f"{len(leak):,}")
    states("141de720", f"{capstone.FULL_WITHIN:.0%}", f"{capstone.HALF_WITHIN:.0%}")
    states(
        "recommendation",
        *[threshold, FN_COST // FP_COST, tp, tp + fn, 0.12, 0.24],
        *[f"€{amount:.0f}" for amount in (losses.mean(), *ends.confidence_interval)],
        *[f"€{amount:.2f}" for amount in (FP_COST * (1 - leak.mean()), FN_COST * leak.mean())],
        *[f"{recall:.0%}" for recall in (tp / (tp + fn), *wilson(tp, tp + fn))],
    )
    assert {earned(t) for t in np.arange(120, 241) / 1000} == {1}


def mark(metric, threshold):
    return exercises(LESSON)["leak-decision"].mark(observe([metric, threshold], None), None)


def earned(threshold):
    return mark("cost", threshold).share


def costs_on_a_grid(leak, score, steps):
    grid = np.arange(steps + 1) / steps
    not_visited = [np.searchsorted(np.sort(score[leak == label]), grid) for label in (0, 1)]
    return grid, FP_COST * (np.sum(leak == 0) - not_visited[0]) + FN_COST * not_visited[1]


def cheapest(leak, score, steps=1000):
    grid, totals = costs_on_a_grid(leak, score, steps)
    return grid[totals.argmin()]


def middle_of_the_flat_region(leak, score):
    grid, totals = costs_on_a_grid(leak, score, 200)
    return np.median(grid[totals <= 1.1 * totals.min()])


def best_f_beta(leak, score, beta_squared=FN_COST / FP_COST):
    precision, recall, thresholds = precision_recall_curve(leak, score)
    with np.errstate(divide="ignore"):
        return thresholds[np.argmin((1 / precision + beta_squared / recall)[:-1])]


def calibrated_by_sigmoid(leak, score):
    log_odds = logit(score)[:, None]
    model = LogisticRegression(solver="newton-cholesky").fit(log_odds, leak)
    chances = model.predict_proba(log_odds)[:, 1]
    return score[chances >= BY_FORMULA].min()


def calibrated_by_isotonic(leak, score):
    return score[IsotonicRegression().fit_transform(score, leak) >= BY_FORMULA].min()


VALID_METHODS = {
    "cheapest of every threshold": cheapest,
    "cheapest in steps of 0.01": lambda leak, score: cheapest(leak, score, 100),
    "cheapest in steps of 0.05": lambda leak, score: cheapest(leak, score, 20),
    "cheapest in steps of 0.1": lambda leak, score: cheapest(leak, score, 10),
    "cheapest on half of the data": lambda leak, score: cheapest(leak[::2], score[::2]),
    "mean over five folds": lambda leak, score: np.mean(
        [cheapest(leak[fold::5], score[fold::5]) for fold in range(5)]
    ),
    "middle of the flat region": middle_of_the_flat_region,
    "F-beta from the costs": best_f_beta,
    "sigmoid calibration": calibrated_by_sigmoid,
    "isotonic calibration": calibrated_by_isotonic,
}


@pytest.fixture(scope="module")
def other_validation_sets():
    return [(pipes.truth, pipes.scores) for pipes in (capstone.pipes(4000, s) for s in range(100))]


@pytest.mark.parametrize("method", VALID_METHODS)
def test_every_valid_method_passes_on_any_validation_set(method, validation, other_validation_sets):
    chosen = {VALID_METHODS[method](*pipes) for pipes in [validation, *other_validation_sets]}
    assert [threshold for threshold in chosen if earned(threshold) < 1] == []


def test_holding_back_any_half_of_the_students_file_passes(validation):
    leak, score = validation
    halves = [np.random.RandomState(seed).permutation(4000)[:2000] for seed in range(300)]
    assert {earned(t) for t in {cheapest(leak[half], score[half]) for half in halves}} == {1}


def test_the_verdicts_would_be_the_same_on_other_unseen_pipes(validation):
    valid = [round(1000 * method(*validation)) for method in VALID_METHODS.values()]
    for seed in range(100, 130):
        unseen = capstone.pipes(100_000, seed)
        _, totals = costs_on_a_grid(unseen.truth, unseen.scores, 1000)
        excess = totals / totals.min() - 1
        assert excess[valid].max() <= capstone.FULL_WITHIN
        assert excess[[0, round(1000 * BY_FORMULA), 500, 1000]].min() > capstone.HALF_WITHIN


@pytest.mark.parametrize("threshold", [0, BY_FORMULA, 0.5, 1])
def test_the_trial_itself_fails_the_default_the_formula_and_both_constants(threshold):
    assert capstone.on_unseen_pipes("cost", threshold).share == 0


def test_tuning_for_f1_loses_points_whatever_it_is_called(validation, other_validation_sets):
    chosen = {best_f_beta(*pipes, beta_squared=1) for pipes in [validation, *other_validation_sets]}
    assert max(map(earned, chosen)) < 1


def test_either_metric_that_can_use_the_costs_passes():
    words = exercises(LESSON)["leak-decision"].allowed["chosen_metric"]
    assert [word for word in words if mark(word.upper(), 0.2).share] == ["cost", "f-beta"]


def test_feedback_gives_no_figure_and_no_direction():
    marks = [capstone.on_unseen_pipes("cost", t) for t in np.arange(1001) / 1000]
    assert [share for share, _ in itertools.groupby(m.share for m in marks)] == [0, 0.5, 1, 0.5, 0]
    assert len(set(marks)) == 3
    assert not any(re.search(r"\d", repr(m.verdict)) for m in set(marks))


def test_the_check_warns_of_absurd_thresholds_and_of_none_that_earns_points():
    check = exercises(LESSON)["leak-decision"].check
    warned = [t for t in np.arange(1001) / 1000 if not check.examine(["cost", t]).passed]
    assert {0, 0.053, 0.95, 1} <= set(warned)
    assert {capstone.on_unseen_pipes("cost", t).share for t in warned} == {0}
    assert "validation" in check.examine(["cost", 0.95]).advice
    assert not check.examine(["cost", True]).passed


@pytest.mark.parametrize(
    ("fp_cost", "fn_cost"), [(950, 50), (1, 1), (50, 95), (500, 950), (5, 950), (4, 300), (50, 900)]
)
def test_the_ungraded_check_catches_any_wrong_cost(validation, fp_cost, fn_cost):
    leak, score = validation
    _, fn, fp, _ = count(leak, score >= 0.4)
    check = exercises(LESSON)["pipe-cost"].check
    assert check.examine([FP_COST * fp + FN_COST * fn]).passed
    assert not check.examine([fp_cost * fp + fn_cost * fn]).passed


@pytest.mark.parametrize("threshold", [0.068, 0.329, 0.33])
def test_the_check_names_the_best_threshold_for_a_cost_that_is_ten_times_too_large(threshold):
    verdict = exercises(LESSON)["leak-decision"].check.examine(["cost", threshold])
    assert not verdict.passed and "costs" in verdict.mistake


def test_calling_the_interval_of_the_figures_earns_nothing():
    exercise = exercises(LESSON)["wilson"]

    def borrowed(k, n, z):
        figures.share_interval(8, 10)
        return model(k, n, z)

    model = run_alone(LESSON, model_answer(LESSON, "wilson"))["wilson"]
    ask = partial(exercise.check.observer, [borrowed])
    assert exercise.mark(ask(exercise.check.inputs), ask).share == 0
