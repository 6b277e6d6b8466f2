"""What users have stored must always open. Add samples here, and never change one."""

import json
import shutil
import tarfile

import pytest
from classroom import gradebook, make_course
from lessons import LESSONS, ROOT
from matplotlib import pyplot

from course.checking.checks_file import ChecksFile
from course.checking.observed_calls import observe
from course.checking.verdict import Verdict
from course.errors import CourseError
from course.runner.cells import is_code, read_notebook
from course.teach.demo.synthetic_answers import WRITTEN_ANSWER
from course.teach.grader import Grader
from course.teach.marking.marks_import import import_marks
from course.teach.model.course import Course
from course.teach.model.outcome import Outcome
from course.teach.submission.collected_json import Receipt

KEPT = shutil.ignore_patterns("*.ipynb", "checks.json")
OUTCOME = """{"format": 1, "fingerprint": "ab", "cause": "", "notes": ["A note."],
"outdated_marks": {"why": 2.0}, "findings": {
"why": {"answer": "Because.", "points": null, "verdict": null},
"f-test": {"answer": "f = 1", "points": 0.5,
"verdict": {"status": "Not yet", "happened": "h", "advice": "a", "mistake": "m"}}}}"""
RECEIPT = """{"digest": "ab", "lms": "Canvas", "key": "101", "name": "one", "order": 9,
"late": true, "accepted": false, "notes": []}"""
CHECKS = """{"lesson": "sample", "examples": [], "stubs": [], "checks": {
"f": {"function": "f", "edge": "", "returns_tuple": false, "library_allowed": false,
"cases": [{"arguments": [["<i8", [1, 2]]], "expected": 3, "is_edge": false}],
"mistakes": [{"label": "m", "hint": "h", "results": [[2, ""]]}]},
"v": {"parts": [{"name": "v", "salt": "s", "right": ["7797f1e2a7de42df"], "allowed": [],
"mistakes": [], "decimals": 3}]}}}"""


def test_an_outcome_in_the_gradebook():
    outcome = Outcome.loads(OUTCOME, "l")
    assert (
        outcome.findings["l/f-test"].verdict.mistake == "m" and outcome.outdated_marks["l/why"] == 2
    )
    with pytest.raises(CourseError, match="newer release"):
        Outcome.loads('{"format": 99}', "l")


def test_a_receipt_in_a_submission(tmp_path):
    (tmp_path / "collected.json").write_text(RECEIPT)
    assert Receipt.of(tmp_path).late


def test_the_checks_beside_a_half_worked_notebook(tmp_path):
    (tmp_path / "checks.json").write_text(CHECKS)
    function, value = ChecksFile.load("sample", tmp_path).checks.values()
    assert function.judge(observe([sum], function.inputs)).passed
    assert function.judge(observe([max], function.inputs)).mistake == "m"
    assert value.judge(observe([0.25], None)).passed


FIRST_NINE = [lesson for lesson in LESSONS if "01" <= lesson[:2] <= "09"]
RELEASES = {1: FIRST_NINE[:6], 2: FIRST_NINE}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """By format: today's course, with a synthetic class that an old release graded and marked."""
    roots = {}
    for version, lessons in RELEASES.items():
        roots[version] = make_course(
            tmp_path_factory.mktemp("course"), lessons, ROOT, late_penalty=10
        )
        with tarfile.open(ROOT / f"tests/stored/format-{version}.tar.xz") as archive:
            archive.extractall(roots[version], filter="data")
    return roots


def points_by_lesson(root):
    with gradebook(root) as book:
        return {
            one.name: {cell.name: cell.max_score for cell in one.notebooks[0].grade_cells}
            for one in book.assignments
        }


@pytest.mark.parametrize("version", RELEASES)
def test_a_class_keeps_its_marks_comments_and_totals(stored, version):
    root = stored[version]
    points, totals = points_by_lesson(root), json.loads((root / "totals.json").read_text())
    course = Course.load(root)
    summaries = Grader(course).grade(course.assignments)
    # An instructor may have changed a lesson's points since, and with them its totals.
    unchanged = [name for name, now in points_by_lesson(root).items() if now == points[name]]
    for summary in (one for one in summaries if one.assignment.name in unchanged):
        cards = {card.student: card for card in summary.scorecards}
        assert {s: card.total for s, card in cards.items()} == totals[summary.assignment.name]
        assert any(card.penalty for card in cards.values()) and not cards["solved"].outcome.notes
        for score in (one for one in cards["solved"].scores if one.exercise.by_hand):
            assert (score.comment, score.finding.answer) == ("A synthetic comment.", WRITTEN_ANSWER)
            assert score.is_manual and bool(score.lines) == (version == 2)
    for path in root.glob("marks/01*.json"):
        done = import_marks(course.assignment(path.stem), [path])
        assert (done.known, done.agreed, done.refused, done.conflicts) == (3, [], [], [])


@pytest.mark.filterwarnings("ignore::FutureWarning")  # old notebooks make old calls
@pytest.mark.parametrize(
    ("version", "lesson"), [(v, lesson) for v, lessons in RELEASES.items() for lesson in lessons]
)
def test_a_worked_notebook_still_runs_with_its_own_checks(stored, version, lesson, monkeypatch):
    folder = stored[version] / "my-lessons" / lesson
    shutil.copytree(ROOT / "release" / lesson, folder, ignore=KEPT, dirs_exist_ok=True)
    cells = read_notebook(folder / f"{lesson}.ipynb")["cells"]
    monkeypatch.chdir(folder)
    said, variables = [], {"display": lambda *_: None}
    monkeypatch.setattr("course.checking.notebook_check.display", said.append)
    for cell in filter(is_code, cells):
        exec(cell["source"], variables)
    pyplot.close("all")
    statuses = [verdict.status for verdict in said if isinstance(verdict, Verdict)]
    if version == 1:  # only its first four exercises were answered
        assert statuses[:4] == ["Right"] * 4 and set(statuses[4:]) == {"Not attempted"}
    else:
        assert statuses and set(statuses) <= {"Right", "Ready"}
