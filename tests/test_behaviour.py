"""An exercise that is graded through a probe."""

import json
import pickle
import statistics
from dataclasses import replace
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.checking import observed_calls
from course.checking.behaviour import Behaviour
from course.checking.behaviour_check import BehaviourCheck
from course.checking.hidden_tests import load_exercises
from course.checking.observed_calls import Observation, Result
from course.checking.verdict import Status
from course.layout import installed_lessons

total = Behaviour(
    "total",
    points=2,
    probe="toy_probe.Total",
    reference=sum,
    visible=[([1, 2],), ([3, 4, 5],)],
    hidden=lambda rng: [([70_001, 2, 3, 4],)],
)
total.mistake("Takes the largest", "Add them.")(max)


def emptying(numbers):
    return sum(numbers.pop() for _ in range(len(numbers)))


total.mistake("Changes the list", "Work on a copy.")(emptying)


def mark(answer):
    ask = partial(pickle.loads(pickle.dumps(total.check.observer)), [answer])
    return total.mark(ask(total.check.inputs), ask)


@pytest.mark.parametrize(
    ("answer", "share", "label"),
    [
        (sum, 1, ""),
        (max, 0, "Takes the largest"),
        (emptying, 0.5, "Changes the list"),
        (lambda numbers: sum(numbers[:3]), 0, "Fits only the examples"),
        (lambda numbers: (emptying if len(numbers) > 3 else sum)(numbers), 0.5, "Changes the list"),
        (lambda numbers: 1 / 0, 0, ""),
    ],
)
def test_an_answer_earns_the_share_of_its_worst_flaw(answer, share, label):
    assert (mark(answer).share, mark(answer).verdict.mistake) == (share, label)


def test_a_missing_answer_is_not_attempted():
    assert (mark(...).share, mark(...).verdict.status) == (0, Status.NOT_ATTEMPTED)


def test_the_stored_check_names_a_mistake_and_holds_no_hidden_case():
    text = json.dumps(total.check.to_json())
    verdict = BehaviourCheck.from_json(json.loads(text)).examine([max])
    assert (verdict.happened, verdict.advice) == (
        "Given `[1, 2]`, `total` returned 2.",
        "Add them.",
    )
    assert "70001" not in text


def test_a_hidden_case_cannot_reach_the_verdict():
    verdict = mark(lambda numbers: str(numbers) if len(numbers) > 3 else sum(numbers)).verdict
    assert not verdict.passed
    assert "70001" not in repr(verdict)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.recursive(st.none() | st.integers() | st.text(max_size=3), st.lists, max_leaves=4))
def test_a_record_of_any_shape_fails_without_an_error(record):
    assert total.check.judge(Observation([Result(record)] * 2)).status is Status.NOT_YET


def test_by_default_the_course_package_is_forbidden_and_libraries_are_allowed(tmp_path):
    (tmp_path / "grader_tests").mkdir()
    (tmp_path / "grader_tests" / "lesson_ps1.py").write_text(
        "from course.checking.behaviour import Behaviour\n"
        "FORBIDDEN = ['statistics', 'course.layout']\n"
        "total = Behaviour('total', points=1, probe='toy_probe.Total', reference=sum,\n"
        "                  visible=[([1, 2],)], hidden=lambda rng: [([3, 4, 5],)])\n"
    )
    exercise = load_exercises(tmp_path, "ps1")["total"]
    stored = BehaviourCheck.from_json(json.loads(json.dumps(exercise.check.to_json())))

    def share(answer):
        ask = partial(exercise.check.observer, [answer])
        return exercise.mark(ask(exercise.check.inputs), ask).share

    def with_a_library(numbers):
        return statistics.mean(numbers) * len(numbers)

    def with_the_package(numbers):
        installed_lessons()
        return sum(numbers)

    assert stored.examine([with_a_library]).passed
    assert share(with_a_library) == 1
    assert "`course.layout`" in stored.examine([with_the_package]).happened
    assert share(with_the_package) == 0
    assert share(lambda numbers: (with_the_package if numbers[2:] else sum)(numbers)) == 0


def test_a_check_that_was_stored_without_forbidden_modules_still_loads():
    stored = {key: value for key, value in total.check.to_json().items() if key != "forbidden"}
    assert BehaviourCheck.from_json(json.loads(json.dumps(stored))).examine([sum]).passed


def test_a_long_input_is_shown_after_the_diagnosis():
    long = replace(total, visible=[(list(range(100, 140)),)])
    verdict = long.check.examine([max])
    assert verdict.happened == "`total` returned 139."
    assert verdict.advice.startswith("Add them.\n") and "[100, 101" in verdict.advice


def test_a_right_answer_that_is_too_slow_to_be_graded_does_not_pass(monkeypatch):
    monkeypatch.setattr(observed_calls, "time", SimpleNamespace(perf_counter=count(0, 10).__next__))
    assert total.check.examine([sum], time_limit=30).mistake == "Too slow"
    assert total.check.examine([sum], time_limit=60).passed
