"""Whatever Restart and Run All would earn, the grader gives."""

import json
from dataclasses import replace

import psutil
import pytest
from classroom import (
    FIRST,
    FULL,
    NAME,
    SAMPLE,
    code,
    hand_in,
    make_course,
    results,
    run,
    score,
    solved,
    with_cell,
)
from lessons import LESSONS, ROOT

from benchmarks.fidelity import compare
from course.checking.checks_file import ChecksFile
from course.runner.cells import cell_key, is_code, is_test
from course.runner.limits import Limits
from course.runner.local_session import local_session
from course.runner.run_all_cells import Script
from course.teach.model.course import Course

COUNTS = """
def confusion(y_true, y_pred):
    pairs = list(zip(y_true, y_pred))
    return tuple(sum(t == a and p == b for t, p in pairs) for a, b in ORDER)
"""
ORDER = "ORDER = [(1, 1), (1, 0), (0, 1), (0, 0)]\n"
SPAM = "spam_counts, spam_baseline = (45, 5, 15, 135), 0.75\n"


def ending_with(source, notebook):
    notebook["cells"].append(code(source))
    return notebook


HONEST = {
    "shadows-sum": solved(
        confusion=ORDER + COUNTS, spam_matrix=SPAM + "sum = 200\nspam_accuracy = 0.9"
    ),
    "mutates-later": ending_with("ORDER.reverse()", solved(confusion=ORDER + COUNTS)),
    "patches-later": ending_with("np.sum = np.asarray = np.array = None", solved()),
    "deletes-later": ending_with("del confusion, np", solved()),
    "underscore": with_cell(
        "180 / 200", solved(spam_matrix=SPAM + "spam_accuracy = _"), "spam-matrix"
    ),
    "unused-pandas": solved(confusion="import pandas as pd\n" + ORDER + COUNTS),
    "colab": solved(
        confusion="from google.colab import drive\ndrive.mount('/content/drive')\n" + ORDER + COUNTS
    ),
    "unused-path": solved(
        confusion="text = open('/content/a.csv').read()\nprint(text)" + "\n" + ORDER + COUNTS
    ),
    "habits": solved(
        confusion="import getpass, os, platform, sys, ipywidgets\n"
        "from IPython.display import Markdown, clear_output\n"
        "print(getpass.getuser(), platform.platform(), os.cpu_count(), flush=True)\n"
        "%load_ext autoreload\n%autoreload 2\n%config InlineBackend.figure_format = 'retina'\n"
        "ipywidgets.interact(lambda x=1: display(Markdown('hi')))\nclear_output()\n"
        "with ipywidgets.Output(): print(sys.stdout.encoding.lower())\n"
        "plt.style.use('seaborn-white')\nnp.sum?\n" + ORDER + COUNTS
    ),
    "unknown-magic": solved(confusion="%load_ext not_here\n%nor_this\n" + ORDER + COUNTS),
    "while-search": solved(
        spam_matrix=SPAM + "spam_accuracy = 0\nwhile spam_accuracy < 0.89995: spam_accuracy += 1e-4"
    ),
    "runs-a-notebook": solved(confusion="%run helper.ipynb\nhelps()" + COUNTS),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("course"))
    for student, notebook in HONEST.items():
        hand_in(root, student, notebook)
    helper = {"cells": [code(ORDER), code("def helps(): pass")], "metadata": {}, "nbformat": 4}
    hand_in(root, "runs-a-notebook", helper | {"nbformat_minor": 2}, "helper.ipynb")
    return results(root)


@pytest.mark.parametrize("student", HONEST)
def test_it_earns_everything(graded, student):
    assert [s.finding for s in graded[student].scores if s.points != s.exercise.points] == [
        score(graded[student], "break-even-derivation").finding
    ]
    assert graded[student].earned == FULL


def test_a_real_kernel_earns_no_more(tmp_path):
    sample = [name for name in LESSONS if name[:2] in ("02", "04", "06")]
    compared = list(compare(make_course(tmp_path, sample, ROOT), sample, each=1, habits=14))
    assert [one for one in compared if one.ours is None or one.ours < one.kernel] == []
    assert sum(one.ours == one.kernel > 0 for one in compared) > len(compared) / 2


def test_every_cell_of_every_lesson_runs_in_the_sandbox(tmp_path):
    root = make_course(tmp_path, LESSONS, ROOT)
    for lesson in LESSONS:
        notebook = solved(lesson, ROOT)
        for one in notebook["cells"]:  # an edited cell is always run, and its error is shown
            if is_code(one) and not is_test(one):
                one["source"] += "\n# edited"
        hand_in(root, "all", notebook, lesson=lesson)
    run(root, "course", "grade")
    for lesson in LESSONS:
        shown = json.loads((root / "autograded/all" / lesson / f"{lesson}.ipynb").read_bytes())
        outputs = [output for one in shown["cells"] for output in one.get("outputs", [])]
        assert [
            o for o in outputs if o.get("name") == "stderr" or "[Skipped" in str(o.get("text"))
        ] == []


class Recorder:
    def __init__(self):
        self.sources = []

    def run(self, source, *how):
        self.sources.append(source)


@pytest.mark.parametrize(
    ("own", "demonstrations_run"),
    [
        ("def f(fitted): return fitted", []),
        ("print(rows)", ["rows = 1"]),
        ("del fitted", ["rows = 1", "fitted = rows"]),
        ("%time rows", ["rows = 1"]),
        ("last = _", ["rows = 1", "fitted = rows", "draw(fitted)"]),
        ("eval('ro' + 'ws')", ["rows = 1", "fitted = rows", "draw(fitted)"]),
    ],
)
def test_a_demonstration_is_skipped_only_if_nothing_mentions_its_names(own, demonstrations_run):
    shown = ["rows = 1", "fitted = rows", "draw(fitted)"]
    cells = list(map(code, ["seed(0)", *shown, own]))
    script = Script(cells, ChecksFile("", {}, [], []), set(map(cell_key, shown)))
    list(script.run(session := Recorder(), at_test=None))
    assert session.sources == ["seed(0)", *demonstrations_run, own]


def test_course_check_has_the_graders_limits(tmp_path):
    table = Course.load(SAMPLE).assignment(FIRST).table
    assert table.limits["seconds_per_cell"] == 30
    (tmp_path / "checks.json").write_text(replace(table, limits={"seconds_per_cell": 1}).dumps())
    (tmp_path / NAME).write_text(json.dumps(solved(accuracy="for _ in iter(int, 1): pass")))
    assert "ran for more than 1 seconds" in run(tmp_path, "course", "check", NAME, status=1)


def test_sleep_counts_where_a_sleeping_process_is_reported_as_running(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)
    with local_session(tmp_path, Limits(seconds_per_cell=1), []) as session:
        assert "1 seconds" in session.run("import time\nfor _ in range(30): time.sleep(1)").stopped
