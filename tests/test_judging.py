"""What counts as right: digits, containers, forbidden calls, and what a declaration may hold."""

import json
import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from course.checking.declaration import indistinguishable
from course.checking.exercises import Caution, Decision, Function, Mark, Values
from course.checking.hidden_tests import load_exercises, load_hints
from course.checking.hidden_tests import tests_text as text_of_tests
from course.checking.observed_calls import Observation
from course.checking.verdict import Status, Verdict
from course.errors import CourseError
from course.teach.build.source_checks import check_cells


def shipped(declaration):
    check = declaration.check
    return type(check).from_json(json.loads(json.dumps(check.to_json())))


def share(declaration, *answers):
    ask = partial(declaration.check.observer, answers)
    return declaration.mark(ask(declaration.check.inputs), ask).share


def value(right):
    return Values("v", points=1, answers={"v": right})


def function(reference, *visible):
    return Function("f", points=1, reference=reference, visible=visible, hidden=lambda rng: visible)


@pytest.mark.parametrize(
    ("right", "fair", "unfair"),
    [
        (21 / 450, [0.047, 0.0467, 0.04667, 1 - 0.953], [21 / 444, 0.0473, 0.0468, 0.046, 0.05]),
        (0.0625, [0.062, 0.063, np.float32(0.0625)], [0.0624, 0.06]),
        (34 / 45, [0.756, (1 + 0.667 + 0.6) / 3], [0.7559, (1 + 0.67 + 0.6) / 3]),
        (480, [480.0, 0.1 * 4800], [480.0004, "480"]),
        ({3, 4}, [{4, 3}, frozenset([3.0, 4])], [{3, 5}, {3}, set(), [3, 4]]),
        (
            {"a": 1, "b": 0.5},
            [{"b": 0.5, "a": 1}, pd.Series({"b": 0.5, "a": 1})],
            [{"a": 0.5, "b": 1}],
        ),
    ],
)
def test_a_value_is_judged_to_its_digits_and_by_its_contents(right, fair, unfair):
    declared = value(right)
    for answer, is_fair in [*((one, True) for one in fair), *((one, False) for one in unfair)]:
        assert share(declared, answer) == is_fair == shipped(declared).examine([answer]).passed


@given(st.floats(-1000, 1000), st.integers(3, 12))
def test_any_rounding_of_a_value_is_right_and_its_neighbours_are_not(right, digits):
    assert share(value(right), round(right, digits)) == 1
    assert share(value(right), right + 0.0011) == share(value(right), right - 0.0011) == 0


def test_no_value_is_stored_in_clear():
    stored = json.dumps(value([0.31415, 271828, "otter"]).check.to_json())
    assert not any(text in stored for text in ("0.314", "271828", "otter"))


@pytest.mark.parametrize(
    ("right", "answer", "words"),
    [
        ([3, 4, 5], {3, 4, 5}, "is right, but it is a set"),
        (0.9, "0.9", "is right, but it is text"),
        (0.9, "90%", "is right, but it is text"),
        (0.9, [0.9], "is right, but it is a list"),
        ((45, 5), {"tp": 45, "fn": 5}, "is right, but it is a dict"),
        ((45, 5, 15, 135), [[45, 5], [15, 135]], "one flat sequence"),
        (176, 352, "too large by"),
        (176, 88, "too small by"),
        (21 / 450, 0.953, "the complement"),
        (0.72, 72, "not a percentage"),
        (0.72, 17, "between 0 and 1"),
        ((1, 2, 3), (1, 2, 9), "The third item is wrong"),
        (21 / 450, 21 / 444, "Close"),
    ],
)
def test_the_way_in_which_a_value_is_wrong_is_named(right, answer, words):
    assert words in shipped(value(right)).examine([answer]).advice


@pytest.mark.parametrize(
    ("picked", "words"),
    [
        ([2, 5], "All of those are right, and at least one is missing."),
        ([1, 2, 5, 7], "It has 1 wrong item, and nothing is missing."),
        (
            [0, 1, 2],
            "It has 2 wrong items, and at least one is missing.",
        ),
        ([1, 4, 6], "It has 3 wrong items"),
    ],
)
def test_a_selection_is_judged_by_what_is_in_it_and_not_by_position(picked, words):
    exercise = Values("v", points=1, answers={"v": [2, 5, 7]}, selections=True)
    assert words in shipped(exercise).examine([picked]).advice


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(JSON)
def test_whatever_a_student_gives_gets_a_verdict(answer):
    pairs = function(lambda n: (n, [n, n / 7]), (1,), (2,))
    assert not pairs.check.examine([lambda n: answer]).passed
    for right in (0.1234567, (17, 0.4321), {"ab": 0.4321}, {17, 19}):
        assert not value(right).check.examine([answer]).passed


def test_results_that_are_sets_dicts_or_labelled_are_compared_by_their_contents():
    distinct = function(set, ([1, 2, 1],), (["a", "b"],))
    assert share(distinct, lambda items: frozenset(items[::-1])) == 1
    assert share(distinct, lambda items: {items[0]}) == 0
    table = pd.DataFrame({"group": ["b", "a", "b"], "hit": [1.0, 0.0, 0.5]}, index=[7, 8, 9])
    means = function(lambda rows: rows.groupby("group").hit.mean(), (table,))
    for answer, earned in [
        (lambda rows: rows.groupby("group", sort=False).hit.mean(), 1),
        (lambda rows: {"b": rows.hit[[7, 9]].mean(), "a": 0}, 1),
        (lambda rows: pd.Series([0, 0.75], index=["b", "a"]), 0),
        (lambda rows: rows.pop("hit").groupby(rows.group).mean(), 0.5),
    ]:
        assert share(means, answer) == earned
        assert shipped(means).examine([answer]).passed == (earned == 1)
    assert list(table) == ["group", "hit"]


def test_arguments_reach_the_student_as_they_were_declared():
    arguments = (
        {1: [(2, 3)], "a": {4}},
        [np.array([True])],
        pd.Series([1, 2], ["x", "y"], name="n"),
    )
    assert repr(shipped(function(lambda *given: 0, arguments)).inputs) == repr([arguments])


def test_what_cannot_be_compared_or_stored_is_refused_when_declared():
    with pytest.raises(CourseError, match="f: a result of type complex cannot be compared"):
        shipped(function(complex, (1,)))
    with pytest.raises(CourseError, match="an argument of type builtin_function_or_method"):
        shipped(function(lambda how: how([1]), (len,)))


def test_the_build_refuses_a_mistake_that_cannot_be_told_from_the_answer():
    double = function(lambda n: 2 * n, (0,), (2,))
    double.mistake("Squares", "")(lambda n: n * n)
    double.mistake("Adds two", "")(lambda n: n + 2)
    assert indistinguishable(double) == ["Squares"]
    rate = value(21 / 450)
    rate.mistake("v", 21 / 444, "Far enough", "")
    rate.mistake("v", 70 / 1501, "Too near", "")
    with pytest.raises(CourseError, match="'Too near' cannot be told from the answer"):
        check_cells([], {"v": rate})


def test_a_forbidden_call_is_noticed_however_late_it_comes():
    def borrowing(y_true, scores):
        rows = pd.DataFrame({"truth": y_true, "score": scores}).sort_values("score")
        sum(n for n in range(2000))  # each step of a generator is a call
        return roc_auc_score(rows.truth, rows.score)

    pair_auc = function(roc_auc_score, ([0, 1, 1], [0.3, 0.2, 0.9]))
    pair_auc.forbidden = ["sklearn.metrics"]
    assert share(pair_auc, borrowing) == 0
    assert shipped(pair_auc).examine([borrowing]).mistake == "Calls the library"
    assert share(replace(pair_auc, library_allowed=True, mistakes=[]), borrowing) == 1


def test_importing_a_forbidden_module_is_not_calling_it(tmp_path, monkeypatch):
    (tmp_path / "ready_made.py").write_text("def same(n):\n    return n\nsame(1)")
    monkeypatch.syspath_prepend(tmp_path)
    declared = replace(function(abs, (1,)), forbidden=["ready_made"])
    assert share(declared, lambda n: __import__("ready_made") and n) == 1
    assert share(declared, lambda n: __import__("ready_made").same(n)) == 0


def test_a_caution_warns_and_leaves_the_score_to_the_trial():
    choice = Decision(
        "d",
        points=1,
        allowed={"t": (0, 1)},
        trial=lambda t: Mark(0.5, Verdict(Status.NOT_YET, "")),
        cautions={"t": [Caution(0.9, 1, "Flags nothing", "It flags no pipe.")]},
    )
    assert shipped(choice).examine([0.95]).advice == "It flags no pipe."
    assert shipped(choice).examine([0.5]).status is Status.READY
    assert not shipped(choice).examine([True]).passed
    assert share(choice, 0.95) == 0.5


@given(JSON, JSON, JSON)
def test_an_observation_is_rebuilt_from_anything_or_refused(whole, result, error):
    flags = {"printed": whole, "changed_argument": whole, "forbidden_module": ""}
    for sent in (whole, flags | {"results": [{"value": result, "error": error, "detail": ""}]}):
        try:
            seen = Observation.from_json(sent)
        except ValueError:
            continue
        assert re.fullmatch(r"[\w.]*", seen.results[0].error)
        assert isinstance(function(abs, (7,)).check.judge(seen), Verdict)


def test_declarations_are_optional_and_their_text_covers_subfolders(tmp_path):
    assert load_exercises(tmp_path, "ps1") == {} and text_of_tests(tmp_path, "ps1") == b""
    for name, text in {
        "__init__.py": "FORBIDDEN = ('statistics',)",
        "lesson_ps1.py": "from course.checking.exercises import Function, Written\n"
        "f = Function('f', points=1, reference=abs, visible=[(1,)], hidden=lambda rng: [])\n"
        "why = Written('why', hints=['Think.'])",
        "lesson_ps2.py": "# another lesson",
        "tables/rates.csv": "in a subfolder",
        "__pycache__/old.pyc": "bytecode",
    }.items():
        (tmp_path / "grader_tests" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "grader_tests" / name).write_text(text)
    assert load_exercises(tmp_path, "ps1")["f"].check.forbidden == ("statistics",)
    assert load_exercises(tmp_path, "ps3") == {}
    assert load_hints(tmp_path, "ps1") == {"f": [], "why": ["Think."]}
    text = text_of_tests(tmp_path, "ps1")
    assert b"in a subfolder" in text and b"bytecode" not in text and b"another" not in text
