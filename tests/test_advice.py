"""Which advice a wrong answer gets, and that looking for it does no harm."""

import logging
import os
import random
from pathlib import Path
from unittest.mock import Mock

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.utils.capture import capture_output
from lessons import LESSONS, exercises, model_answer, run_alone
from toy_exercises import EXERCISES, LONG_ANSWERS

from benchmarks.mutants import blamed_lines, mutants_of
from course.checking.advice import pipeline
from course.checking.advice.repair import edit_search
from course.checking.advice.rerun import child_process, endless_loops
from course.checking.exercises import Function
from course.checking.hashed_variable import band_around
from course.checking.observed_calls import Observation
from course.checking.optional_advice import STRICT
from course.checking.verdict import Status

HEADERS = {
    "accuracy": "tp, fn, fp, tn",
    "recall": "tp, fn, fp, tn",
    "balanced-accuracy": "tp, fn, fp, tn",
    "precision-from-rates": "rho, a, b",
    "confusion": "y_true, y_pred",
    "brier": "y_true, probs",
}
ACCURACY = "(tp + tn) / (tp + fn + fp + tn)"
ONE_EDIT_AWAY = "return (tp * tn) / (tp + fn + fp + tn)"


def examine(shell, code, name="accuracy", exercises=EXERCISES):
    check = exercises[name].check
    shell.run_cell(code, store_history=True).raise_error()
    return check.examine([shell.user_ns[variable] for variable in check.variables])


def examine_body(shell, name, body):
    """The verdict on a function whose lines 2, 3, ... are `body`, separated by " ; "."""
    header = f"def {name.replace('-', '_')}({HEADERS[name]}):"
    return examine(shell, "\n    ".join([header, *body.split(" ; ")]), name)


def edited(name, old, new):
    assert old in LONG_ANSWERS[name]
    return LONG_ANSWERS[name].strip().replace(old, new)


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "label"),
    [
        ("balanced-accuracy", "tp + fn", "tp * fn", 2, "operator"),
        ("balanced-accuracy", "tn / neg", "fp / neg", 7, "name"),
        ("balanced-accuracy", "total / 2", "tpr + tnr / 2", 9, "brackets"),
        ("confusion", "elif t == 1:", "elif t == 0:", 6, "comparison"),
        ("confusion", "t == 1 and", "t == 1 or", 4, "logic"),
        ("confusion", "elif t == 1:", "if t == 1:", 6, "branches"),
        ("brier", "total += error", "total = error", 5, "update"),
        ("brier", "        total +=", "    total +=", 5, "indentation"),
        ("brier", "len(probs)", "sum(probs)", 6, "function"),
        ("brier", "** 2", "** 3", 5, "number"),
        ("brier", "** 2", "** 2\n        break", 6, "break"),
        ("brier", "    return", "        return", 6, "Returns inside the loop"),
        ("brier", "total += error ** 2", "total + error ** 2", 5, "Discards a result"),
        ("brier", "total += error ** 2", "total += int(error * 9) ^ 2", 5, "Uses ^ for a power"),
        ("confusion", "fn += 1", "fn =+ 1", 7, "Uses =+ for +="),
        ("confusion", "t == 1 and", "y_true == 1 and", 4, "Compares a whole list"),
        ("confusion", "t == 1 and p == 1", "t == 0 & p", 4, "A comparison without brackets"),
        ("confusion", "elif t == 1:", "elif t == 2 or 1:", 6, "An incomplete comparison"),
    ],
)
def test_the_wrong_line_and_the_kind_of_mistake_are_named(shell, name, old, new, line, label):
    verdict = examine(shell, edited(name, old, new), name)
    assert blamed_lines(verdict.advice) == {line}
    assert verdict.mistake.removeprefix("A mistake in one line: ") == label


@pytest.mark.parametrize(
    ("name", "body", "label"),
    [
        ("accuracy", "return (tp + tn) / 10", "Ignores an argument"),
        ("accuracy", "return (tp + tn) / (0 * fn * fp + total)", "Uses a global variable"),
        ("accuracy", "return (tp + fn + fp + tn) / (tp + tn)", "Inverts the ratio"),
        ("accuracy", f"return 1 - {ACCURACY}", "Gives the complement"),
        ("accuracy", f"return np.array([{ACCURACY}]).mean", "Does not call a method"),
        ("recall", "return tp / (tp + fn) if tp + fn else 'nan'", "Text for a number"),
        ("recall", "return tp / (tp + fn) if tp + fn else 0.25 * fp", "Misses the edge case"),
        ("brier", "a = b = [] ; return 0.5", "Two names for one list"),
        ("brier", "return len(np.where(probs > y_true)) / 7", "Measures a tuple"),
        ("brier", "n = 0 ; for i in y_true: n += y_true[i] ; return n", "Uses items as indices"),
    ],
)
def test_a_cause_is_named(shell, name, body, label):
    shell.user_ns["total"] = 10
    assert examine_body(shell, name, body).mistake == label


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("total += y_true[0]", "initial value"),
        ("for i in len(probs): pass", "A loop needs a sequence"),
        ("return y_true.mean()", "`np.asarray`"),
        ("return probs.count(1)", "`list(...)`"),
        ("return sum(1, 2, 3)", "as one list"),
        ("return np.max(probs, 0.5)", "`axis` parameter"),
        ("return probs.sum(axis=1)", "no such axis"),
        ("return brier()", "wrong arguments"),
        ("return (1 - probs[0])(2)", "To multiply"),
        ("return 1 - y_true", "a list of 2 items"),
        ("return probs + np.ones(7)", "shape `(2,)`"),
        ("return probs[2]", "the last is 1"),
        ("return y_true[probs[0]]", "must be an integer"),
        ("a, b, c = y_true", "3 names"),
        ("return probs > 0 and probs < 1", "use `&` and `|`"),
        ("return 0 < probs < 1", "Split the chain"),
        ("return len(y_true.sort())", "failed with"),
        ("y = y_true.sort() ; return y[0]", "works in place"),
        ("return 1 / y_true[1]", "divides by `y_true[1]`"),
        ("return sqrt(2)", "`np.sqrt`"),
        ("sum = sum(probs)", "Rename the variable"),
    ],
)
def test_an_exception_is_explained_and_no_line_is_blamed(shell, body, words):
    verdict = examine_body(shell, "brier", body)
    assert verdict.mistake.startswith("Raises") and not blamed_lines(verdict.advice)
    assert "stops at line" in verdict.advice and words in verdict.advice


def test_a_wrong_signature_is_named(shell):
    for code in ["accuracy = lambda tp, fn: 0", "accuracy = lambda fn, tp, fp, tn: tp / 9"]:
        assert examine(shell, code).mistake == "The wrong parameters"
    assert examine(shell, "accuracy = 0.8").mistake == "Not a function"


def test_an_exception_is_explained_even_where_the_code_cannot_be_read():
    verdict = EXERCISES["accuracy"].check.examine([eval("lambda tp, fn, fp, tn: TP")])
    assert "not defined" in verdict.advice


def test_a_wrong_line_in_a_helper_is_named(shell):
    code = "def total(a, b, c, d):\n    return a + b * c + d\n"
    code += "def accuracy(tp, fn, fp, tn):\n    return (tp + tn) / total(tp, fn, fp, tn)"
    advice = examine(shell, code).advice
    assert blamed_lines(advice) == {2} and "in `total`" in advice


@pytest.mark.parametrize(
    "body",
    [
        "return tp / (tp + fp)",
        "return tp / max(tp + fp, 1)",
        "return tp / (tp + fp + 1e-9)",
        "if tp + fn == 0: return np.nan ; return tp / (tp + fp)",
        "if tp + fp == 0: return np.nan ; return tp / (tp + fp)",
        "if tp + fp == 0: return 0 ; return tp / (tp + fp)",
        "if tp + fp == 0: return 'undefined' ; return tp / (tp + fp)",
        "if tp == 0 or tn == 0: return None ; return tp / (tp + fp)",
        "if min(tp, fn, fp, tn) == 0: return 1 ; return tp / (tp + fp)",
    ],
)
def test_a_known_mistake_is_named_whatever_guard_is_round_it(shell, body):
    verdict = examine_body(shell, "recall", body)
    assert (verdict.mistake, verdict.advice) == ("Precision", "That is precision.")
    check = EXERCISES["recall"].check
    assert check.judge(check.observer([shell.user_ns["recall"]], check.inputs)) == verdict


def test_a_right_formula_under_a_wrong_guard_is_not_taken_for_another_formula(shell):
    verdict = examine_body(shell, "recall", "if tn == 0: return 0 ; return tp / (tp + fn)")
    assert verdict.mistake != "Precision"


@pytest.mark.parametrize(
    ("name", "body"),
    [
        (
            "balanced-accuracy",
            "if tp + fn == 0 or fp + tn == 0: ;     return np.nan ; "
            "a = tp / (tp + fp) ; b = tn / (tn + fn) ; return (a + b) / 2",
        ),
        (
            "precision-from-rates",
            "if rho * a + (1 - rho) * (1 - b) == 0: ;     return np.nan ; "
            "return rho * b / (rho * b + (1 - rho) * (1 - a))",
        ),
    ],
)
def test_a_right_guard_is_not_blamed(shell, name, body):
    verdict = examine_body(shell, name, body)
    assert not verdict.passed and blamed_lines(verdict.advice).isdisjoint({2, 3})


def test_a_definition_is_not_blamed_for_the_wrong_use_of_its_variable(shell):
    body = "total = tp + fn + fp + tn ; right = tp + tn ; return fn / total"
    assert blamed_lines(examine_body(shell, "accuracy", body).advice) == {4}
    swapped = edited("confusion", "elif t == 1", "elif p > 0").replace("elif p == 1", "elif t > 0")
    assert blamed_lines(examine(shell, swapped, "confusion").advice) <= {6, 8}


def assert_blames_only_changed_lines(shell, name, mutants, exercises):
    """Returns the number of mutants in which a line is blamed."""
    count = 0
    for mutant in mutants:
        blamed = blamed_lines(examine(shell, mutant.code, name, exercises).advice)
        assert blamed <= mutant.changed, mutant.code
        count += bool(blamed)
    return count


@pytest.mark.parametrize("name", LONG_ANSWERS)
def test_a_blamed_line_is_always_one_that_was_changed(shell, name):
    mutants = random.Random(0).sample(mutants_of(LONG_ANSWERS[name]), 40)
    assert assert_blames_only_changed_lines(shell, name, mutants, EXERCISES) >= 5


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_correct_line_of_a_model_answer_is_blamed(shell, lesson):
    for name, exercise in exercises(lesson).items():
        if isinstance(exercise, Function):
            shell.user_ns.update(run_alone(lesson, model_answer(lesson, name)))
            mutants = mutants_of(model_answer(lesson, name))
            mutants = random.Random(name).sample(mutants, min(3, len(mutants)))
            assert_blames_only_changed_lines(shell, name, mutants, exercises(lesson))


def test_the_advice_does_not_give_the_fix(shell):
    advice = examine_body(shell, "accuracy", ONE_EDIT_AWAY).advice
    assert blamed_lines(advice) == {2} and "tp + tn" not in advice


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        (edit_search, "SECONDS", -1),
        (child_process, "CAN_FORK", False),
        (os, "fork", Mock(side_effect=PermissionError)),
        (edit_search, "small_edits", lambda source: os._exit(1)),
    ],
    ids=["out of time", "no fork", "fork is refused", "the child dies"],
)
def test_a_search_that_cannot_finish_names_no_line(shell, monkeypatch, module, name, value):
    monkeypatch.setattr(module, name, value)
    verdict = examine_body(shell, "accuracy", ONE_EDIT_AWAY)
    assert verdict.status is Status.NOT_YET and verdict.advice and not blamed_lines(verdict.advice)


@pytest.mark.parametrize(
    "effect",
    [
        "notes.append(tp)",
        "np.random.rand()",
        "Path('log.txt').write_text(Path('log.txt').read_text() + 'x')",
        "log.write('x'); log.flush()",
        "os.mkdir(f'folder-{len(os.listdir())}')",
    ],
)
def test_side_effects_happen_only_for_the_visible_examples(shell, effect, tmp_path, monkeypatch):
    def state_after(folder, run):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        np.random.seed(0)
        with Path("log.txt").open("w") as log:
            shell.user_ns.update(notes=[], log=log, Path=Path, os=os)
            run()
        files = sorted(path.name for path in Path().iterdir())
        return len(shell.user_ns["notes"]), np.random.rand(), Path("log.txt").read_text(), files

    def call_directly():
        for arguments in EXERCISES["accuracy"].check.inputs:
            shell.user_ns["accuracy"](*arguments)

    body = f"{effect} ; {ONE_EDIT_AWAY}"
    checked = state_after("a", lambda: examine_body(shell, "accuracy", body))
    assert checked == state_after("b", call_directly)


@pytest.mark.parametrize(
    "lines",
    [
        "i = 0 ; while i < tp: i += 1",
        "i = 2 ; while i < 50: i = i * i",
        "i = 10 * 10**9",
        "i = [0] * (10**9 // 10**8)",
        "items = [] ; for x in (tp, fn): items.append(x) ; i = np.mean(items)",
    ],
    ids=["endless", "huge numbers", "huge power", "huge list", "list inside itself"],
)
def test_edits_that_would_never_end_are_stopped(shell, monkeypatch, lines):
    monkeypatch.setattr(child_process, "TIMEOUT", 5)
    monkeypatch.setattr(edit_search, "SECONDS", 0.5)
    body = f"{lines} ; return (tp + fn + fp + tn) ** 0.3 / 9"
    assert examine_body(shell, "accuracy", body).status is Status.NOT_YET


@pytest.mark.parametrize(
    "loop", ["while tp > 0: fn += 1", "while True: ;     try: fn += 1 ;     except: pass"]
)
def test_an_endless_loop_is_named_even_without_fork(shell, monkeypatch, loop):
    monkeypatch.setattr(endless_loops, "SECONDS", 0.1)
    monkeypatch.setattr(child_process, "CAN_FORK", False)
    verdict = examine_body(shell, "accuracy", loop)
    assert verdict.mistake == "Never finishes" and "line 2" in verdict.advice


def test_a_loop_that_is_only_long_is_left_to_finish(shell):
    assert examine_body(
        shell, "accuracy", f"i = 0 ; while i < 999: i += 1 ; return {ACCURACY}"
    ).passed


def test_a_right_answer_shows_none_of_its_output(shell, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    shell.run_cell("import logging, matplotlib.pyplot as plt\nfrom IPython.display import display")
    noise = "plt.plot([tp]) ; display(tp) ; logging.warning(tp) ; print(tp)"
    figures = plt.get_fignums()
    with capture_output() as shown:
        assert examine_body(shell, "accuracy", f"{noise} ; return {ACCURACY}").passed
        assert (shown.stdout, shown.stderr, shown.outputs) == ("", "", [])
        logging.warning("still works")
    assert "still works" in shown.stderr and plt.get_fignums() == figures


def test_an_answer_that_fits_only_the_visible_examples_fails_the_check(shell):
    verdict = examine_body(shell, "accuracy", f"return {ACCURACY} if tp < 10 else 0")
    check = EXERCISES["accuracy"].check
    assert check.judge(check.observer([shell.user_ns["accuracy"]], check.inputs)).passed
    assert not verdict.passed


@pytest.mark.parametrize(
    ("formula", "label"),
    [
        ("35 / 35 + 21", "A mistake in one line: brackets"),
        ("33 / (35 + 21)", "The wrong numerator"),
        ("35 / 57", "The wrong denominator"),
        ("(notes.append(1) or 35) / 57", "The wrong denominator"),
        ("np.random.rand() / 2", ""),
    ],
)
def test_the_wrong_part_of_a_typed_formula_is_named(shell, formula, label):
    code = f"notes = []\nnp.random.seed(1)\ncounts = 45, 5, 15, 135\nprecision = {formula}"
    verdict = examine(shell, code, "spam")
    assert verdict.mistake == label and "0.625" not in verdict.advice
    assert len(shell.user_ns["notes"]) == formula.count("notes")


@given(st.floats(1e-4, 0.9999) | st.floats(10, 1e6))
def test_higher_or_lower_finds_a_wide_band_and_not_the_answer(right):
    low, high = band_around(right)
    assert low <= right * 1.00001 and right <= high * 1.00001
    assert band_around((low + high) / 2) == (low, high) or low < 10 <= high
    scale = (lambda fraction: fraction / (1 - fraction)) if right < 1 else float
    assert scale(high) / scale(low) > 3


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (f"raise NotImplementedError() ; return {ACCURACY}", Status.NOT_YET),
        (f"result = {ACCURACY} ; raise NotImplementedError()", Status.NOT_YET),
        ("'A docstring.' ; raise NotImplementedError()", Status.NOT_ATTEMPTED),
    ],
)
def test_the_grader_tells_a_leftover_placeholder_from_a_blank(shell, body, status):
    exercise = EXERCISES["accuracy"]
    examine_body(shell, "accuracy", body)
    seen = exercise.check.observer([shell.user_ns["accuracy"]], exercise.check.inputs)
    mark = exercise.mark(Observation.from_json(seen.to_json()), ask=None)
    assert (mark.share, mark.verdict.status) == (0, status)


@pytest.mark.parametrize("where", ["parent", "child"])
def test_a_bug_in_an_adviser_raises_in_the_tests_and_is_hidden_from_students(
    shell, monkeypatch, where
):
    if where == "parent":
        monkeypatch.setattr(pipeline, "FUNCTION_ADVISERS", [None])
    else:
        monkeypatch.setattr(edit_search, "small_edits", None)
    with pytest.raises(TypeError):
        examine_body(shell, "accuracy", ONE_EDIT_AWAY)
    monkeypatch.delenv(STRICT)
    assert examine_body(shell, "accuracy", ONE_EDIT_AWAY).status is Status.NOT_YET
