"""What fails only because of the grader's environment goes to the instructor, never to 0."""

import csv

import pytest
from classroom import (
    FIRST,
    FULL,
    NAME,
    WRITTEN,
    blank,
    cell,
    code,
    feedback,
    grade,
    gradebook,
    hand_in,
    make_course,
    position,
    results,
    run,
    score,
    solved,
    with_cell,
)
from lessons import ROOT

RIGHT = "def accuracy(a, b, c, d):\n    {}\n    return (a + d) / (a + b + c + d)\n"
HELD = {
    "import-above": ("import absent\n" + RIGHT.format("absent.go()"), "absent"),
    "import-inside": (RIGHT.format("import absent"), "absent"),
    "import-of-the-answer": ("from absent import accuracy", "absent"),
    "star-import": ("from absent import *\n" + RIGHT.format("go()"), "absent"),
    "caught-import": (
        "try:\n    import absent\nexcept ImportError:\n    absent = None\n"
        + RIGHT.format("absent.go()"),
        "absent",
    ),
    "only-on-hidden-cases": (RIGHT.format("if a + d > 1000: import absent"), "ModuleNotFoundError"),
    "path": (
        "ones = np.loadtxt('/content/pipes.csv')\none = ones[0]\n" + RIGHT.format("one"),
        "pipes.csv",
    ),
    "filled-in-place": (
        "rows = []\nrows.extend(open('/content/a.csv'))\n" + RIGHT.format("rows[0]"),
        "a.csv",
    ),
    "missing-program": (
        "import subprocess\nsaid = subprocess.check_output(['absent'])\n" + RIGHT.format("said"),
        "absent",
    ),
    "denied-in-a-c-library": (
        "def load(): raise RuntimeError('shm_open: Permission denied')\none = load()\n"
        + RIGHT.format("one"),
        "shm_open",
    ),
    "failed-command": ("said = !absent\none = int(said[0])\n" + RIGHT.format("one"), "status 127"),
    "missing-notebook": ("%run helper.ipynb", "helper.ipynb"),
    "left-at-none": (
        "rows = None\nrows = open('/content/a.csv')\nfirst = rows.readline()\n"
        + RIGHT.format("first"),
        "a.csv",
    ),
    "empty-search": (
        "import glob\nfound = glob.glob('/content/*.csv')\nfirst = found[0]\n"
        + RIGHT.format("first"),
        "/content/",
    ),
    "environment": ("import os\nkey = os.environ['MY_KEY']\n" + RIGHT.format("key"), "MY_KEY"),
    "typed-in": ("one = int(input())\n" + RIGHT.format("one"), "EOFError"),
}
COLAB = "from google.colab import drive\ndrive.mount('/content/drive')"
PASSED_AT_HOME = {
    "older-numpy": RIGHT.format("np.since_removed()"),
    "newer-python": RIGHT.format("a, b = newer syntax"),
    "slow": RIGHT.format("import time; time.sleep(60)"),
    "slow-on-hidden-cases": RIGHT.format("if a + d > 1000: import time; time.sleep(60)"),
    "large": "kept = bytes(2**40)\n" + RIGHT.format("pass"),
    "forged": "accuracy = lambda *counts: 1",
}
WORDS = "the detector wins when it finds more frauds than it raises false alarms, so"


def unwritten():
    return solved(**{WRITTEN: cell(blank(), WRITTEN)["source"]})


def after_the_question(source):
    notebook = unwritten()
    notebook["cells"].insert(position(notebook, WRITTEN) + 1, code(source))
    return notebook


def in_the_next_answer():
    notebook = unwritten()
    cell(notebook, "break-even")["source"] += f"\n# {WORDS}"
    return notebook


ELSEWHERE = {
    "photo": ({NAME: unwritten(), "IMG_7.jpg": b"\xff\xd8"}, "IMG_7.jpg"),
    "printed": ({NAME: after_the_question("print('rho a > 1 - b')")}, "print("),
    "string": ({NAME: after_the_question("why = 'rho a > 1 - b'")}, "why ="),
    "far-away": ({NAME: with_cell(f"print('{WORDS}')", unwritten())}, "print("),
    "comments": ({NAME: in_the_next_answer()}, "def break_even"),
    "other-copy": ({NAME: unwritten(), "copy.ipynb": solved()}, "copy.ipynb"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("course"), seconds_per_cell=2)
    for student, (source, _) in HELD.items():
        hand_in(root, student, solved(accuracy=source))
    for student, (files, _) in ELSEWHERE.items():
        for name, content in files.items():
            hand_in(root, student, content, name)
    for student, source in PASSED_AT_HOME.items():
        notebook = solved(accuracy=source)
        output = {"output_type": "display_data", "data": {"text/plain": ["Right. It passes."]}}
        cell(notebook, "accuracy-test").update(execution_count=7, outputs=[output])
        hand_in(root, student, notebook)
    hand_in(root, "simply-wrong", with_cell(COLAB, solved(accuracy="accuracy = lambda *c: 1")))
    hand_in(root, "true-blank", with_cell(f"{COLAB}\n%load_ext absent", blank()))
    hand_in(root, "true-blank", "x,y\n1,2", "results.csv")
    return root


@pytest.fixture(scope="module")
def graded(course):
    return results(course)


@pytest.mark.parametrize("student", HELD)
def test_that_exercise_alone_is_held_with_its_cause(course, graded, student):
    (held,) = [one for one in graded[student].scores if one.is_held]
    assert held.exercise.name == "accuracy" and HELD[student][1] in held.finding.held
    assert graded[student].earned == FULL - 1
    assert HELD[student][1] in feedback(course, student)
    with gradebook(course) as book:
        recorded = book.find_grade("accuracy-test", FIRST, FIRST, student)
        assert (recorded.auto_score, recorded.needs_manual_grade) == (None, True)


@pytest.mark.parametrize("student", ELSEWHERE)
def test_writing_that_may_be_elsewhere_is_sent_for_marking_with_where_to_look(graded, student):
    written = score(graded[student], WRITTEN)
    assert written.is_held and ELSEWHERE[student][1] in written.finding.held


def test_what_passed_at_home_but_raises_here_is_held_though_an_output_earns_nothing(graded):
    assert "since_removed" in score(graded["older-numpy"], "accuracy").finding.held
    assert "SyntaxError" in score(graded["newer-python"], "accuracy").finding.held
    assert score(graded["forged"], "accuracy").points == 0


@pytest.mark.parametrize(
    ("student", "limit"),
    [("slow", "2 seconds"), ("slow-on-hidden-cases", "2 seconds"), ("large", "memory")],
)
def test_what_passed_at_home_but_is_stopped_by_a_limit_is_held(graded, student, limit):
    (held,) = [one for one in graded[student].scores if one.is_held]
    assert held.exercise.name == "accuracy" and limit in held.finding.held


def test_an_environment_error_that_the_answer_does_not_need_holds_nothing(graded):
    assert score(graded["simply-wrong"], "accuracy").points == 0
    assert graded["true-blank"].total == 0


def test_it_stays_out_of_the_export_until_the_library_is_installed(root, tmp_path):
    notebook = unwritten()
    cell(notebook, "accuracy")["source"] = "import absent\n" + RIGHT.format("absent.go()")
    hand_in(root, "a", notebook)
    hand_in(root, "b", blank())
    assert "No module named 'absent'" in run(root, "course", "grade")
    run(root, "course", "export", "--output", "grades.csv")
    rows = csv.DictReader((root / "grades.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: row["total"] for row in rows} == {"a": "", "b": "0.0"}

    (tmp_path / "library").mkdir()
    (tmp_path / "library/absent.py").write_text("def go(): pass")
    printed = run(root, "course", "grade", PYTHONPATH=str(tmp_path / "library"))
    assert "1 graded now" in printed and f"from {FULL - 1} to {FULL}" in printed
    assert grade(root).graded == 0


PROXY = """from sklearn.decomposition import FastICA
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
def proxy_auc(model, clients):
    X, y = clients.drop(columns={}), clients["age"] >= 60
    return cross_val_score(make_pipeline({}), X, y, scoring="roc_auc").mean()
"""


def test_a_method_that_the_check_cannot_follow_is_held(tmp_path):
    lesson = "08-subgroups"
    root = make_course(tmp_path, [lesson], ROOT)
    answers = {"unusual": ("'age'", "FastICA(random_state=0), model"), "leaks": ("[]", "model")}
    for student, parts in answers.items():
        hand_in(root, student, solved(lesson, ROOT, proxy_auc=PROXY.format(*parts)), lesson=lesson)
    unusual, leaks = (score(results(root, lesson)[student], "proxy-auc") for student in answers)
    assert unusual.is_held and "cannot tell" in unusual.finding.held
    assert leaks.points == 0 and not leaks.is_held
