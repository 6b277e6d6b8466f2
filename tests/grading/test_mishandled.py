"""Work that is there earns its points, whatever was done to the notebook or its file."""

import copy
import json
import os

import nbformat
import pytest
from classroom import (
    FIRST,
    FULL,
    NAME,
    SECOND,
    WRITTEN,
    as_bytes,
    autograded,
    blank,
    cell,
    code,
    gradebook,
    hand_in,
    make_course,
    position,
    prose,
    results,
    run,
    score,
    solved,
    with_cell,
)

from course.runner.cells import grade_id, is_code, is_test
from course.teach.demo.synthetic_answers import WRITTEN_ANSWER

EDITS = {}


def edit(function):
    EDITS[function.__name__] = function


def strip(notebook):
    notebook["nbformat_minor"] = 2
    for one in notebook["cells"]:
        one["metadata"] = {}
        one.pop("id", None)


@edit
def copied_with_metadata(notebook):
    for name in ("confusion", "confusion-test", WRITTEN):
        notebook["cells"].insert(position(notebook, name), copy.deepcopy(cell(notebook, name)))


@edit
def untouched_copies_first(notebook):
    for name in ("confusion", WRITTEN):
        notebook["cells"].insert(position(notebook, name), cell(blank(), name))


@edit
def wrong_schema_and_points(notebook):
    cell(notebook, "accuracy-test")["metadata"]["nbgrader"] |= {"schema_version": 9, "points": 99}
    cell(notebook, "accuracy")["metadata"]["nbgrader"] = "nonsense"


@edit
def stripped_and_older(notebook):
    strip(notebook)


@edit
def tests_and_setup_deleted(notebook):
    notebook["cells"] = [c for c in notebook["cells"] if not is_test(c) and grade_id(c) != "setup"]


@edit
def stripped_with_tests_edited(notebook):
    for one in filter(is_test, notebook["cells"]):
        one["source"] = "# " + one["source"]
    strip(notebook)


@edit
def import_added_to_the_locked_cell(notebook):
    cell(notebook, "setup")["source"] += "\nfrom operator import truediv"
    cell(notebook, "accuracy")["source"] = "accuracy = lambda a, b, c, d: truediv(a+d, a+b+c+d)"


@edit
def retyped_in_place_of_the_cell(notebook):
    for name, new in [("confusion", code), ("spam-matrix", code), (WRITTEN, prose)]:
        notebook["cells"][position(notebook, name)] = new(cell(notebook, name)["source"])


@edit
def retyped_around_the_untouched_cell(notebook):
    for name, new, offset in [
        ("confusion", code, 0),
        ("spam-matrix", code, 2),
        (WRITTEN, prose, 1),
    ]:
        typed, at = new(cell(notebook, name)["source"]), position(notebook, name)
        notebook["cells"][at] = cell(blank(), name)
        notebook["cells"].insert(at + offset, typed)


@edit
def typed_into_the_test_cell(notebook):
    cell(notebook, "baseline-test")["source"] += "\n" + cell(notebook, "baseline")["source"]
    notebook["cells"][position(notebook, "baseline")] = cell(blank(), "baseline")


@edit
def moved_below_its_test(notebook):
    cell(notebook, "spam-matrix")["source"] += "\nspam_accuracy = accuracy(*spam_counts)"
    for name in ("accuracy", "two-thresholds"):
        notebook["cells"].append(notebook["cells"].pop(position(notebook, name)))


@edit
def cell_types_changed(notebook):
    cell(notebook, "accuracy")["cell_type"] = "raw"
    cell(notebook, WRITTEN)["cell_type"] = "code"


@edit
def helpers_and_magics(notebook):
    with_cell("%matplotlib inline\n!pip install nothing\n%pip list\nimport math as m", notebook)
    with_cell("%%time\ndef total(*counts):\n    return m.fsum(counts)", notebook)
    cell(notebook, "accuracy")["source"] = "def accuracy(a, b, c, d): return (a+d) / total(a,b,c,d)"


@edit
def uses_a_worked_example(notebook):
    cell(notebook, "spam-matrix")["source"] += "\nspam_accuracy = 0.09 * len(says_pass)"


@edit
def name_reused_later(notebook):
    notebook["cells"].append(code("accuracy = 0.96\nbaseline = 0.9\nspam_counts = None"))


@edit
def another_kernel(notebook):
    notebook["metadata"] = {"kernelspec": {"name": "conda-env-ml-py", "display_name": "ml"}}


@edit
def only_the_answers(notebook):
    wanted = [c for c in notebook["cells"] if is_code(c) and grade_id(c) and not is_test(c)]
    notebook["cells"] = [code(one["source"]) for one in wanted[1:]] + [cell(notebook, WRITTEN)]


WORSE = solved(accuracy="accuracy = lambda *counts: 0")
FOLDERS = {
    "renamed": {"Lesson 1 (final).ipynb": solved()},
    "subfolder": {f"work/week 1/{NAME}": solved()},
    "browser-ending": {f"{NAME}.txt": solved()},
    "json-ending": {f"{FIRST}.json": solved()},
    "byte-order-mark": {NAME: json.dumps(solved(), ensure_ascii=False).encode("utf-8-sig")},
    "beside-the-blank": {"Copy1.ipynb": solved(), NAME: with_cell("print(1)", blank())},
    "rightly-named-wins": {NAME: solved(), "newer.ipynb": WORSE},
    "fuller-wins": {"z.ipynb": solved(), "a.ipynb": solved(accuracy=""), "b.ipynb": blank()},
    "old-checkpoint": {NAME: solved(), f".ipynb_checkpoints/{NAME}": WORSE, f"._{NAME}": "\0"},
    "only-in-a-checkpoint": {NAME: blank(), f".ipynb_checkpoints/{NAME}": solved()},
    "below-the-blank": {NAME: blank(), f"work/{NAME}": solved()},
    "beside-another-lesson": {"a.ipynb": solved(), NAME: solved(SECOND)},
    "own-module": {
        NAME: solved(accuracy="from mine import accuracy"),
        "mine.py": "def accuracy(a, b, c, d): return (a + d) / (a + b + c + d)",
    },
    "stray-modules": {
        NAME: with_cell("import numpy, colorsys\nif not colorsys.ONE_THIRD: del np"),
        "numpy.py": "raise SystemExit",
        "colorsys.py": "ONE_THIRD = 0",
    },
}
UNGRADABLE = {
    "truncated": ({NAME: as_bytes(solved())[:5000]}, "cut short"),
    "empty": ({NAME: ""}, "empty"),
    "web-page": ({NAME: "<html></html>"}, "not a notebook"),
    "only-a-pdf": ({"work.pdf": "%PDF"}, "work.pdf is not a notebook"),
    "wrong-lesson": ({NAME: solved(SECOND)}, SECOND),
    "unrelated": ({NAME: {"cells": [code("x = 1")]}}, "has nothing of"),
    "damaged-beside-blank": ({NAME: blank(), "mine.ipynb": '{"cells": ['}, "cut short"),
    "too-large": ({NAME: as_bytes(solved()) + b" " * 3_000_000}, "at most 2 MB"),
}
EXPORTS = ["lesson.py", "lesson.html", "work/lesson.pdf", "answers.txt"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("course"), (FIRST, SECOND), file_mb=2)
    for student, change in EDITS.items():
        change(notebook := solved())
        hand_in(root, student, notebook)
    for student, files in (FOLDERS | {s: files for s, (files, _) in UNGRADABLE.items()}).items():
        for age, (name, content) in enumerate(files.items()):
            os.utime(hand_in(root, student, content, name), (1e9 + age, 1e9 + age))
    elsewhere = solved(**{WRITTEN: cell(blank(), WRITTEN)["source"]})
    hand_in(root, "left-blank", elsewhere)
    elsewhere["cells"].append(prose("My derivation is here."))
    hand_in(root, "written-elsewhere", elsewhere)
    hand_in(root, "syntax-error", solved(accuracy="def accuracy(tp, fn, fp, tn)\n    return 1"))
    for number, name in enumerate([*EXPORTS, "results.csv"]):
        hand_in(root, f"export-{number}", blank())
        hand_in(root, f"export-{number}", "def accuracy(a, b, c, d): return 1", name)
    return root


@pytest.fixture(scope="module")
def graded(root):
    return results(root)


@pytest.mark.parametrize("student", [*EDITS, *FOLDERS])
def test_it_is_graded_in_full_and_its_written_answer_is_found(root, graded, student):
    assert graded[student].earned == FULL
    assert [score.finding.answer for score in graded[student].awaiting] == [WRITTEN_ANSWER]
    notebook = nbformat.read(autograded(root, student), 4)
    nbformat.validate(notebook)
    ids = sorted(filter(None, map(grade_id, notebook.cells)))
    assert ids == sorted(filter(None, map(grade_id, blank()["cells"])))
    assert cell(notebook, WRITTEN).source == WRITTEN_ANSWER


def test_a_choice_between_copies_is_reported(graded):
    assert "Copy1.ipynb" in graded["beside-the-blank"].outcome.notes[0]
    assert "newer.ipynb" in graded["rightly-named-wins"].outcome.notes[0]
    assert "not: a.ipynb" in graded["fuller-wins"].outcome.notes[0]
    assert ".ipynb_checkpoints/" in graded["only-in-a-checkpoint"].outcome.notes[0]
    assert "work/" in graded["below-the-blank"].outcome.notes[0]
    assert graded["old-checkpoint"].outcome.notes == []


def test_a_blank_written_answer_is_zero_only_if_it_can_be_nowhere_else(graded):
    assert graded["left-blank"].total == FULL
    assert graded["written-elsewhere"].total is None


def test_an_untouched_notebook_is_held_if_another_file_may_have_the_work(graded):
    for number, name in enumerate(EXPORTS):
        card = graded[f"export-{number}"]
        assert card.total is None
        assert all(one.is_held and name in one.finding.held for one in card.scores)
    assert graded[f"export-{len(EXPORTS)}"].total == 0  # a file of data


def test_a_cell_that_does_not_run_is_named(graded):
    assert graded["syntax-error"].earned == FULL - 1
    assert "SyntaxError" in score(graded["syntax-error"], "accuracy").finding.verdict.happened


def test_what_cannot_be_graded_is_listed_and_gets_no_score(root, graded):
    lines = run(root, "course", "grade", status=1).splitlines()
    with gradebook(root) as book:
        scored = {submission.student_id for submission in book.assignment_submissions(FIRST)}
    assert scored == graded.keys() - UNGRADABLE.keys()
    for student, (_, cause) in UNGRADABLE.items():
        assert any(f"No score for {student}:" in line and cause in line for line in lines), student
