"""What a visible check says, and how results are compared."""

import json
import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_exercises import EXERCISES

from course.checking import observed_calls
from course.checking.exercises import Function
from course.checking.observed_calls import observe
from course.checking.plain_values import plain, same

NUMBERS = st.one_of(st.integers(-(10**9), 10**9), st.floats())


def verdict(name, *answers):
    check = EXERCISES[name].check
    return check.judge(observe(answers, check.inputs))


def right(tp, fn, fp, tn):
    return (tp + tn) / (tp + fn + fp + tn)


def overwriting(y_true, probs):
    probs -= y_true
    return np.mean(probs**2)


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("accuracy", lambda *counts: print(right(*counts)), "Prints instead of returning"),
        ("accuracy", lambda *counts: None, "Returns nothing"),
        ("accuracy", lambda *counts: 100 * right(*counts), "Returns a percentage"),
        ("accuracy", lambda *counts: round(right(*counts), 2), "Rounds the result"),
        ("accuracy", lambda *counts: right(*counts) // 1, "Ignores its arguments"),
        ("accuracy", lambda *counts: right(4, 1, 1, 4), "Ignores its arguments"),
        ("accuracy", lambda *counts: str(right(*counts)), "Text for a number"),
        ("brier", overwriting, "Changes its argument"),
    ],
)
def test_mistakes_that_any_function_can_make_are_named(name, answer, mistake):
    assert verdict(name, answer).mistake == mistake


def test_not_yet_shows_the_smallest_failing_input_with_expected_and_actual():
    said = verdict("confusion", lambda truth, answers: (0, 0, 2, 1)).happened
    assert (
        said
        == "`confusion([1, 1, 0], [0, 0, 0])` returned `(0, 0, 2, 1)`; expected `(0, 2, 0, 1)`."
    )


def test_a_long_input_is_shown_after_the_diagnosis():
    inputs = [(list(range(100, 140)),)]
    total = Function("total", points=1, reference=sum, visible=inputs, hidden=lambda rng: [])
    said = total.check.examine([max])
    assert said.happened == "`total` returned `139`; expected `4780`."
    assert "total([100, 101" in said.advice.splitlines()[-1]


@pytest.mark.parametrize(
    ("first", "later", "passes"),
    [(0.01, 0.01, True), (9, 0.01, True), (0.01, 1.5, False), (20, 0.01, False)],
)
def test_a_right_answer_that_is_too_slow_to_be_graded_does_not_pass(
    monkeypatch, first, later, passes
):
    """There are 5 visible calls and 14 hidden ones. A slow first call may only be an import."""
    durations = []

    def slow(*counts):
        durations.append(later if durations else first)
        return right(*counts)

    monkeypatch.setattr(
        observed_calls, "time", SimpleNamespace(perf_counter=lambda: sum(durations))
    )
    said = EXERCISES["accuracy"].check.examine([slow], time_limit=30)
    assert (said.passed, said.mistake) == (passes, "" if passes else "Too slow")


def test_a_wrong_value_is_not_corrected_for_the_student():
    said = repr(verdict("spam", (45, 5, 15, 135), 0.5))
    assert "`counts` is right" in said and "0.625" not in said


def test_each_wrong_value_is_named_and_a_near_miss_gets_its_hint():
    said = verdict("spam", (135, 15, 5, 45), 0.5)
    assert said.mistake == "The wrong order" and "`precision`" in said.happened


def test_what_an_answer_returns_is_shown_as_text():
    assert "<img" not in verdict("accuracy", lambda *counts: "<img src=x>")._repr_html_()


@given(st.lists(NUMBERS, min_size=1, max_size=8))
def test_a_result_is_the_same_in_any_container_and_after_a_trip_through_json(numbers):
    for container in (tuple, iter, np.array):
        assert same(numbers, json.loads(json.dumps(plain(container(numbers)))))
    assert not same(numbers, numbers[1:])


@given(st.floats(0, 1))
def test_a_fraction_differs_from_its_neighbours_and_from_nan(share):
    assert not any(same(share, other) for other in (share + 1e-4, math.nan, str(share), None))
