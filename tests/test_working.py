"""The steps, pointers and quantities that a check uses when it cannot name a line."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lessons import LESSONS, exercises

from course.checking.advice.pointer_templates import FORMULA, fill_in
from course.checking.advice.repair import edit_search
from course.checking.advice.rerun import child_process
from course.checking.exercises import Function, Values
from course.checking.named_quantities import Quantities
from course.checking.plain_values import each_number, plain
from course.checking.value_check import ValueCheck

mean_gap = Function(
    "mean-gap",
    points=1,
    reference=lambda xs, ys: sum(abs(x - y) for x, y in zip(xs, ys, strict=True)) / len(xs),
    visible=[([1, 5], [4, 3]), ([2, 2, 9], [1, 7, 0]), ([8, 1, 1, 3], [2, 6, 5, 3])],
    hidden=lambda rng: [(rng.random(5).tolist(), rng.random(5).tolist())],
    steps=lambda xs, ys: {
        "each gap": [abs(x - y) for x, y in zip(xs, ys, strict=True)],
        "their total": sum(abs(x - y) for x, y in zip(xs, ys, strict=True)),
    },
)


@pytest.fixture
def advice(shell, monkeypatch):
    monkeypatch.setattr(edit_search, "SECONDS", -1)  # so that no edit is found

    def on(*lines):
        shell.run_cell("\n    ".join(["def mean_gap(xs, ys):", *lines]), store_history=True)
        return mean_gap.check.examine([shell.user_ns["mean_gap"]]).advice

    return on


def test_a_step_is_found_in_an_array_or_in_a_loop(advice):
    in_array = advice("return np.max(np.abs(np.subtract(xs, ys)))")
    in_loop = advice("return max(abs(x - y) for x, y in zip(xs, ys))")
    for text in (in_array, in_loop):
        assert "✓ Each gap: `[3, 2]`" in text and "✗ Their total: `5`" in text


def test_a_mean_is_known_to_hold_a_total(advice):
    text = advice("return np.mean(np.abs(np.subtract(xs, ys))) ** 1.1")
    assert "computes all these" in text and "✗" not in text


def test_agreeing_on_one_example_is_not_enough(advice):
    assert "✗ Their total: `5`" in advice("return max(xs) / len(ys) + 0.1")


def test_code_that_cannot_be_followed_gets_the_steps_unmarked(advice):
    text = advice("return xs[0] + ys[0] + np.random.rand()")
    assert "• Their total: `5`" in text and "✗" not in text


def test_without_fork_the_steps_are_shown_unmarked(advice, monkeypatch):
    monkeypatch.setattr(child_process, "CAN_FORK", False)
    assert "• Each gap: `[3, 2]`" in advice("return np.max(np.abs(np.subtract(xs, ys)))")


@given(st.recursive(st.none() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=5))
@settings(derandomize=True)
def test_a_pointer_is_filled_in_or_left_out_whatever_the_value(value):
    text = fill_in("That makes {1 / value} and {200 * value}.", plain(value))
    assert not text or (math.isfinite(value) and "{" not in text)


def test_a_pointer_reads_as_a_person_would_write_it():
    assert (
        fill_in("{value}, {value * n} and {1 / 3}", 0.5, {"n": 40_001}) == "0.5, 20,000 and 0.3333"
    )


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_pointer_can_be_filled_in_and_gives_no_right_value(lesson):
    for exercise in exercises(lesson).values():
        if isinstance(exercise, Function) and exercise.pointer:
            given = dict(zip(exercise.check.parameters, exercise.visible[0], strict=True))
            assert fill_in(exercise.pointer, 0.123, given)
        for name, pointer in exercise.pointers.items() if isinstance(exercise, Values) else ():
            right = plain(exercise.answers[name])
            text = fill_in(pointer, each_number(right, lambda x: 0.77 * x))
            assert text and (not FORMULA.search(pointer) or f" {right} " not in text)


share = Values(
    "share",
    points=1,
    answers={"x": 12 / 47, "pair": (12, 47)},
    quantities={
        "TP": 12,
        "TP + FP": 47,
        "FN": 17,
        "twice TP": 24,
        "all": 94,
    },
)


@pytest.mark.parametrize(
    ("x", "pair", "words"),
    [
        (0.362, (12, 47), "That is FN, divided by TP + FP."),
        (17 / 47, (12, 47), "That is FN, divided by TP + FP."),
        (47, (12, 47), "That is TP + FP."),
        (0.255, (12, 94), "Your second item is all."),
    ],
)
def test_a_wrong_value_is_read_as_the_quantities_that_make_it(x, pair, words):
    shipped = ValueCheck.from_json(json.loads(json.dumps(share.check.to_json())))
    assert words in shipped.examine([x, pair]).advice


def test_a_number_that_can_be_made_in_two_ways_is_given_no_reading():
    assert Quantities.of(share.quantities, "salt").describe(0.5) == ""
    assert Quantities.of(share.quantities, "salt").describe(0.3617021 + 0.0002) == ""


def test_the_quantities_are_not_shipped_in_clear():
    shipped = vars(share.check.quantities)
    positions = {position for way in shipped["readings"].values() for position in way}
    assert positions <= set(range(len(share.quantities))) and "47" not in repr(shipped["names"])
