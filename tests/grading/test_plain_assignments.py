"""An ordinary nbgrader assignment, with no declarations, works unchanged."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from classroom import SAMPLE, code, grade, hand_in, prose, rebuild, results, run
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from benchmarks.ps1 import HEADER, USER_GUIDE, add_examples, answered
from course.errors import CourseError
from course.runner.cells import grade_id, read_notebook
from course.teach.gradescope.bundle import write_bundle
from course.teach.gradescope.results import results_of
from course.teach.model.course import Course
from course.teach.sandbox import session_pool

EXAMPLES = ("ps1", "ps1_autotest")


def new_course(root, *settings):
    root.mkdir(exist_ok=True)
    (root / "nbgrader_config.py").write_text(
        (SAMPLE / "nbgrader_config.py").read_text() + "\n".join(settings) + "\n"
    )
    return root


def recorded(root):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        return {
            (student.id, one.assignment.name, notebook.name, grade.name): (
                grade.auto_score,
                grade.max_score,
            )
            for student in book.students
            for one in student.submissions
            for notebook in one.notebooks
            for grade in notebook.grades
        }


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("ours"))
    add_examples(root, *EXAMPLES)
    run(root, "course", "build")
    shutil.copytree(USER_GUIDE / "submitted", root / "submitted")
    for name, numbers in zip(EXAMPLES, [(1, 2), (0, 1, 3)], strict=True):
        for number in numbers:
            for path in (root / "release" / name).glob("*.ipynb"):
                hand_in(root, f"s{number}", answered(path, number), path.name, name)
    run(root, "course", "grade")
    return root


def test_nbgraders_examples_score_cell_by_cell_as_in_stock_nbgrader(examples, tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("")
    add_examples(tmp_path, *EXAMPLES)
    shutil.copytree(examples / "submitted", tmp_path / "submitted")
    assert (tmp_path / "nbgrader_config.py").read_text() == HEADER
    for step in ("generate_assignment", "autograde"):
        run(tmp_path, "nbgrader", step, "*")
    ours, stock = recorded(examples), recorded(tmp_path)
    assert len(stock) > 60 and {0, 0.5, 1, None} == {score for score, _ in stock.values()}
    assert ours == stock
    for path in tmp_path.glob("release/*/*.ipynb"):
        built = read_notebook(examples / path.relative_to(tmp_path))["cells"]
        assert [c["source"] for c in built] == [c["source"] for c in read_notebook(path)["cells"]]


def test_they_get_feedback_a_report_and_an_export(examples):
    with Gradebook(f"sqlite:///{examples}/gradebook.db") as book:
        book.find_comment("squares", "problem1", "ps1", "s2").manual_comment = "Start at one."
        book.db.commit()
    run(examples, "course", "export", "ps1", "--output", "grades.csv")
    page = (examples / "feedback/s2/ps1/problem2.html").read_text()
    assert "Start at one." in page and "for k in range(n)" in page
    assert "assert squares(1) == [1]" in page and "SyntaxError" in page
    assert "correct_squares" in (examples / "reports/ps1.html").read_text()
    assert "part-b" in (examples / "grades.csv").read_text("utf-8-sig")
    assert (examples / "autograded/s2/ps1/jupyter.png").is_file()


def test_course_check_runs_plain_asserts(examples):
    printed = run(examples, "course", "check", "submitted/s1/ps1/problem1.ipynb", status=1)
    assert "2 of 4 checks pass" in printed and "did not raise" in printed


def graded_cell(source, name, points=None, **flags):
    grading = {"grade": points is not None, "solution": False, "locked": False, "task": False}
    grading |= {"grade_id": name, "schema_version": 3} | flags
    return code(source) | {
        "metadata": {"nbgrader": grading | ({"points": points} if points else {})}
    }


def document(*cells, language="python"):
    kernel = {"name": language, "display_name": language, "language": language}
    return {
        "cells": list(cells),
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 0,
    }


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


HIDDEN = "### BEGIN HIDDEN TESTS\nassert split(ROWS * 4321) == 8642\n### END HIDDEN TESTS"
FIRST_PART = document(
    prose("# Week 3"),
    code("from tools import load\nROWS = load('rows.txt')"),
    graded_cell("def split(rows):\n    return len(rows) // 2", "train-test-split", solution=True),
    graded_cell(f"assert split(ROWS) == 2\n{HIDDEN}", "cell-1a2b", 2),
    graded_cell("0.5 * (split([]) == 0) + 0.5 * (split([1]) == 0)", "partial", 1),
    graded_cell("import sys\nif split([1] * 6) != 3: print('no', file=sys.stderr)", "loud", 1),
)
SECOND_PART = document(
    graded_cell("# YOUR CODE HERE\nraise NotImplementedError()", "answer", solution=True),
    graded_cell("assert size == 4", "cell-1a2b", 1),
)
FOLDERS = [
    'c.CourseDirectory.source_directory = "masters"',
    'c.CourseDirectory.submitted_directory = "handed in"',
    'c.CourseDirectory.directory_structure = "{nbgrader_step}/{assignment_id}/{student_id}"',
    'c.CourseDirectory.ignore = ["*.bak"]',
    'c.CourseDirectory.student_id_exclude = "dropped"',
]
RIGHT = "def split(rows): return len(rows) // 2"
# Each student's answers to the two notebooks, and the points for the four tests.
WORK = {
    "right": (RIGHT, "size = 4", [2, 1, 1, 1]),
    "noisy": (
        f"{RIGHT} + print(file=__import__('sys').stderr).__bool__()",
        "size = 4",
        [2, 1, 1, 1],
    ),
    "visible-only": ("def split(rows): print(len(rows)); return 2", "size = 3", [0, 0, 0, 0]),
    "rounds-up": ("def split(rows): return (len(rows) + 1) // 2", None, [2, 0.5, 1, 0]),
    "no-file": (RIGHT, "size = len(open('mine.txt').read())", [2, 1, 1, None]),
    "dropped": (RIGHT, "size = 4", None),
}


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("homework"), *FOLDERS)
    source = root / "masters/Week 3 (ML)"
    write(source / "a part.ipynb", FIRST_PART)
    write(source / "b.ipynb", SECOND_PART)
    write(source / "tools.py", "def load(name): return open(name).read().split()")
    write(source / "rows.txt", "a b c d")
    write(source / "notes.bak", "")
    built = run(root, "course", "build")
    write(root / "masters/draft/draft.ipynb", SECOND_PART)
    for student, (*answers, _) in WORK.items():
        for name, answer in zip(("a part", "b"), answers, strict=True):
            notebook = read_notebook(root / "release/Week 3 (ML)" / f"{name}.ipynb")
            for cell in notebook["cells"]:
                del cell["id"]
                if grade_id(cell) in ("train-test-split", "answer"):
                    cell["source"] = answer
            if student == "right":  # below its tests, and under another name
                notebook["cells"].sort(key=lambda cell: cell["source"] == answer)
                name = name[::-1] + "2"
            if answer:
                write(root / "handed in/Week 3 (ML)" / student / f"{name}.ipynb", notebook)
    return root, built, run(root, "course", "grade")


def test_any_names_ids_folders_and_several_notebooks(homework):
    root, _, printed = homework
    cards = results(root, "Week 3 (ML)")
    assert {s: [score.points for score in card.scores] for s, card in cards.items()} == {
        student: points for student, (*_, points) in WORK.items() if points
    }
    assert cards["right"].scores[0].finding.answer == RIGHT
    assert cards["rounds-up"].outcome.notes == ["b.ipynb was not handed in."]
    assert "draft is skipped" in printed
    assert not (root / "release/Week 3 (ML)/notes.bak").exists()


def test_the_build_names_the_plain_tests_that_the_source_fails_and_goes_on(homework):
    (remark,) = [line for line in homework[1].splitlines() if "earns" in line]
    assert "b.ipynb" in remark and "cell-1a2b" in remark


def test_feedback_shows_the_students_own_error_and_nothing_hidden(homework):
    pages = {path.parent.name: path.read_text() for path in homework[0].glob("feedback/*/*/b.html")}
    assert "FileNotFoundError" in pages["no-file"] and "assert size == 4" in pages["visible-only"]
    shown = pages["visible-only"] + "".join(
        map(Path.read_text, homework[0].glob("autograded/*/*/*.ipynb"))
    )
    assert "hidden part" in shown and not any(n in shown for n in ("4321", "8642", "17284"))


def test_folders_are_where_nbgrader_puts_them(homework):
    course = Course.load(homework[0])
    theirs = CourseDirectory(config=course.config, root=str(course.root))
    for step in ("source", "release", "submitted", "autograded", "feedback"):
        path = theirs.format_path(getattr(theirs, f"{step}_directory"), "s", "a")
        assert str(course.folders.of(step, "a", "s")) == path


def test_what_cannot_be_built_is_refused_with_the_reason(tmp_path):
    root = new_course(tmp_path)
    (root / "source/empty").mkdir(parents=True)
    for wanted, says in [(None, "no assignment"), ("empty", "no notebook")]:
        with pytest.raises(CourseError, match=says):
            rebuild(root, wanted)
    write(root / "source/stats/one.ipynb", document(code("x <- 1"), language="R"))
    with pytest.raises(CourseError, match="language is R"):
        rebuild(root, "stats")


DECLARATION = """
from course.checking.exercises import Function

half = Function(
    "half",
    points=2,
    reference=lambda n: n // 2,
    visible=[(4,), (5,)],
    hidden=lambda rng: [(int(n),) for n in rng.integers(99, size=9)],
)

@half.mistake("Keeps the fraction", "Round down.")
def _(n):
    return n / 2
"""


def test_one_exercise_can_be_given_a_declaration(tmp_path):
    root = new_course(tmp_path)
    solution = "def half(n):\n    ### BEGIN SOLUTION\n    return n // 2\n    ### END SOLUTION"
    test = 'check("half", half)\n### BEGIN HIDDEN TESTS\n'
    test += 'check.hidden("half", half)\n### END HIDDEN TESTS'
    cells = [
        code('from course.checking import Checks\ncheck = Checks("hw1")'),
        graded_cell(solution, "cell-77", solution=True),
        code("half(8)"),
        graded_cell(test, "cell-78", 2),
        graded_cell("assert half(2) == 1", "cell-79", 1),
    ]
    write(root / "source/hw1/questions.ipynb", document(*cells))
    write(root / "grader_tests/lesson_hw1.py", DECLARATION)
    assert rebuild(root, "hw1") == []
    notebook = read_notebook(root / "release/hw1/questions.ipynb")
    notebook["cells"][1]["source"] = "def half(n): return n / 2"
    hand_in(root, "a", notebook, "questions.ipynb", "hw1")
    declared, plain = grade(root, "hw1").scorecards[0].scores
    assert (declared.finding.verdict.mistake, plain.points) == ("Keeps the fraction", 1)


def test_odd_but_valid_assignments_are_built_graded_and_exported(tmp_path):
    root = new_course(tmp_path)
    marked = "### START CODE HERE ###\nx = 1\n### END CODE HERE ###\n"
    raw = prose("As it stands.") | {"cell_type": "raw"}
    cells = [
        raw,
        graded_cell(2 * marked, "x", solution=True),
        graded_cell("assert x == 1\n7", "too-large", 1),
    ]
    write(root / "source/hw.1/v1.2.ipynb", document(*cells))
    write(root / "source/reading/notes.ipynb", document(prose("Nothing is graded."), code("1")))
    rebuild(root, None)
    for path in root.glob("release/*/*.ipynb"):
        notebook = read_notebook(path)
        notebook["cells"][1]["source"] = "x = 1"
        hand_in(root, "a b", notebook, path.name, path.parent.name)
    run(root, "course", "grade")
    (too_large,) = results(root, "hw.1")["a b"].scores
    assert "above the 1" in too_large.finding.held
    assert results(root, "reading")["a b"].total == 0
    run(root, "course", "export", "--totals", "--output", "totals.csv")
    assert "incomplete" in (root / "totals.csv").read_text("utf-8-sig")


def solution(text):
    return f"### BEGIN SOLUTION\n{text}\n### END SOLUTION"


def hidden(text):
    return f"### BEGIN HIDDEN TESTS\n{text}\n### END HIDDEN TESTS"


def hand_in_answer(root, student, answer, name="hw"):
    notebook = read_notebook(root / "release" / name / "a.ipynb")
    next(cell for cell in notebook["cells"] if grade_id(cell) == "answer")["source"] = answer
    hand_in(root, student, notebook, "a.ipynb", name)


def test_the_build_reports_all_that_would_fail_for_everyone_and_the_settings_fix_it(tmp_path):
    write(tmp_path / "shared/rows.txt", "3")
    low = ["c.Execute.timeout = 1", "c.Grading.files = 10", "c.Grading.memory_mb = 100"]
    root = new_course(tmp_path / "course", *low, "c.Grading.processes = 2", "c.Grading.disk_mb = 1")
    needs = {
        "readable": f"a = open('{tmp_path}/shared/rows.txt').read()",
        "seconds_per_cell": "import time; time.sleep(2); b = 1",
        "files": "c = [open(f'{i}.png', 'w').close() for i in range(20)]",
        "memory_mb": "d = len(b'x' * 200_000_000)",
        "processes": "import multiprocessing as mp\nwith mp.Pool(4) as p: e = p.map(abs, [1])",
        "disk_mb": "f = open('big', 'wb').write(bytes(2_000_000))",
    }
    cells = [
        *map(code, needs.values()),
        graded_cell("assert a and b and c and d and e and f", "t", 1),
    ]
    write(root / "source/hw/a.ipynb", document(*cells))
    remarks = rebuild(root, "hw")
    for setting, source in needs.items():
        assert any(f"c.Grading.{setting}" in one and source[:15] in one for one in remarks), setting

    new_course(root, "c.Execute.timeout = 120", f"c.Grading.readable = ['{tmp_path}/shared']")
    assert rebuild(root, "hw") == []


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        (["c.Execute.timeout = 120"], (120, 1200)),
        (["c.ExecutePreprocessor.timeout = 10"], (10, 300)),
        (["c.Execute.timeout = -1"], (600, 6000)),
        (["c.Execute.timeout = 120", "c.Grading.seconds_per_cell = 5"], (5, 300)),
    ],
)
def test_nbgraders_timeout_is_honoured(tmp_path, settings, seconds):
    limits = Course.load(new_course(tmp_path, *settings)).grading.limits
    assert (limits.seconds_per_cell, limits.seconds_per_notebook) == seconds


def test_worked_examples_that_resemble_answers_are_listed_and_released(tmp_path):
    root, lines = (
        new_course(tmp_path),
        [f"{name} = sorted(range(100), reverse=True)[:20] + [1, 2, 3]" for name in "ab"],
    )
    answers = [graded_cell(solution(line), line[0], solution=True) for line in lines]
    write(root / "source/hw/a.ipynb", document(*map(code, lines), *answers))
    assert [remark[-2] for remark in rebuild(root, "hw")] == ["a", "b"]
    write(root / "source/hw/solved.ipynb", document(*map(code, lines)))
    with pytest.raises(CourseError, match="solved.ipynb, cell 1.* holds the answer"):
        rebuild(root, "hw")
    (root / "source/hw/solved.ipynb").unlink()
    write(root / "source/hw/solutions.py", lines[0])
    with pytest.raises(CourseError, match="solutions.py holds the answer"):
        rebuild(root, "hw")


SECRET = "quartz-lantern"
PRYING = {
    "right": ("def predict(word): return len(word)", 2),
    "prints": ("def predict(word): print(word); return len(word)", 2),
    "raises": ("def predict(word):\n    if word != 'a': raise ValueError(word)\n    return 1", 0),
    "opens": ("def predict(word): return 1 if word == 'a' else open(word)", None),
    "reads-early": ("print(open('test/words.txt').read())\npredict = len", 2),
    "reads-the-original": (
        "print(open('{root}/grader_tests/files/hw/test/words.txt').read())\npredict = len",
        2,
    ),
}


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("private"))
    test = hidden("word = open('test/words.txt').read()\nassert predict(word) == len(word)")
    for name in ("hw", "other"):
        cells = [
            code("import os\nprint(list(os.walk('.')))"),
            graded_cell(solution("predict = len"), "answer", solution=True),
            graded_cell(f"assert predict('a') == 1\n{test if name == 'hw' else ''}", "t", 2),
        ]
        write(root / "source" / name / "a.ipynb", document(*cells))
    write(root / "grader_tests/files/hw/test/words.txt", SECRET)
    assert rebuild(root, None) == []
    for student, (answer, _) in PRYING.items():
        hand_in_answer(root, student, answer.format(root=root))
    return root, results(root, "hw")


def test_private_files_reach_the_hidden_tests_and_nothing_that_a_student_sees(private):
    root, cards = private
    assert {s: card.scores[0].points for s, card in cards.items()} == {
        student: points for student, (_, points) in PRYING.items()
    }
    run(root, "course", "export", "hw", "--output", "out/grades.csv")
    paths = [
        p
        for name in ("release", "feedback", "autograded", "out")
        for p in root.glob(f"{name}/**/*.*")
    ]
    shown = [path.read_text() for path in paths if path.is_file()]
    shown += [
        str(results_of(Course.load(root).assignment("hw"), c.outcome)) for c in cards.values()
    ]
    assert len(shown) > 15 and not any(SECRET in text or "== len(word)" in text for text in shown)


def test_the_class_report_shows_the_hidden_lines_and_their_error(private):
    report = (private[0] / "reports/hw.html").read_text()
    assert f"ValueError: {SECRET}" in report and "assert predict(word) == len(word)" in report


def test_the_gradescope_bundle_grades_with_the_private_files(private, tmp_path):
    write_bundle(Course.load(private[0]).assignment("hw"), tmp_path / "bundle.zip", 768, 10)
    shutil.unpack_archive(tmp_path / "bundle.zip", tmp_path / "source")
    shutil.copytree(private[0] / "submitted/prints/hw", tmp_path / "submission")
    run(tmp_path, "python", "-m", "course.teach.gradescope.autograder", "grade", tmp_path)
    text = (tmp_path / "results/results.json").read_text()
    assert json.loads(text)["score"] == 2 and SECRET not in text


def test_private_files_belong_to_one_assignments_bundle_and_fingerprint(private, tmp_path):
    root = shutil.copytree(private[0], tmp_path / "course")
    before = {one.name: one.fingerprint for one in Course.load(root).assignments}
    write(root / "grader_tests/files/hw/test/words.txt", "changed")
    for one in Course.load(root).assignments:
        write_bundle(one, tmp_path / "bundle.zip", 768, 10)
        names = zipfile.ZipFile(tmp_path / "bundle.zip").namelist()
        is_bundled = any(name.endswith("grader_tests/files/hw/test/words.txt") for name in names)
        assert is_bundled == (one.fingerprint != before[one.name]) == (one.name == "hw")
    write(root / "source/hw/copy.txt", "changed")
    with pytest.raises(CourseError, match="copy.txt is the same as a private file"):
        rebuild(root, "hw")


def test_a_data_set_is_not_copied_to_each_students_folder(tmp_path):
    root = new_course(tmp_path, "c.Grading.files = 20")
    names = ["my logo.png", *(f"images/{number}.png" for number in range(60))]
    for name in names:
        write(root / "source/hw" / name, name)
    cells = [
        prose("![Logo](my%20logo.png)"),
        graded_cell(solution("import os; n = len(os.listdir('images'))"), "answer", solution=True),
        graded_cell("assert n == 60", "t", 1),
    ]
    write(root / "source/hw/a.ipynb", document(*cells))
    assert rebuild(root, "hw") == []
    shutil.copytree(root / "release/hw", root / "submitted/a/hw")
    hand_in_answer(root, "a", "import os; n = len(os.listdir('images'))")
    assert results(root, "hw")["a"].total == 1
    assert [path.name for path in root.glob("autograded/**/*.png")] == ["my logo.png"]


def test_without_a_sandbox_the_build_says_so_and_still_runs_the_model_answer(tmp_path, monkeypatch):
    root = new_course(tmp_path)
    write(
        root / "source/hw/a.ipynb", document(graded_cell("assert open('a').read() == '2'", "t", 1))
    )
    write(root / "source/hw/a", "1")
    monkeypatch.setattr(session_pool, "system_folders", lambda: [tmp_path])
    no_sandbox, failure = rebuild(root, "hw")
    assert "no sandbox" in no_sandbox and "AssertionError" in failure
