"""Any run of harmless edits leaves a notebook's scores as they were."""

import copy
from contextlib import closing

import pytest
from classroom import FIRST, FULL, SAMPLE, WRITTEN, blank, code, prose, solved
from hypothesis import given, settings
from hypothesis import strategies as st

from course.runner.cells import grade_id, is_answer, is_code
from course.runner.preload_libraries import imports_in
from course.runner.run_all_cells import Script
from course.teach.demo.synthetic_answers import WRITTEN_ANSWER
from course.teach.model.course import Course
from course.teach.sandbox.session_pool import Pool
from course.teach.score.notebook_tests import NotebookScorer
from course.teach.submission.misplaced_answers import writing_elsewhere
from course.teach.submission.repair import repair

COURSE = Course.load(SAMPLE)
(NOTEBOOK,) = COURSE.assignment(FIRST).notebooks
SCRATCH = ["1/0", "print('hi')", "input()", "def (", "", "%who", "exit()", "x = 3", "import os"]
ANSWERS = {cell["source"] for cell in solved()["cells"] if is_answer(cell)}
STUBS = {grade_id(cell): cell for cell in blank()["cells"] if is_answer(cell)}


def is_work(cell):
    return cell["source"].strip() in {answer.strip() for answer in ANSWERS}


def duplicate(cells, at, other):
    cells.insert(other, copy.deepcopy(cells[at]))


def move(cells, at, other):
    if is_code(cells[at]):
        cells.insert(other, cells.pop(at))


def delete(cells, at, other):
    if not is_work(cells[at]):
        del cells[at]


def forget(cells, at, other):
    for cell in cells[at : at + other]:
        cell["metadata"] = {}
        cell.pop("id", None)


def retype(cells, at, other):
    if is_work(cell := cells[at]) and grade_id(cell):
        cells[at] = copy.deepcopy(STUBS[grade_id(cell)])
        cells.insert(at + other % 2, (code if is_code(cell) else prose)(cell["source"]))


def scribble(cells, at, other):
    cells.insert(at, code(SCRATCH[other % len(SCRATCH)]) if other % 4 else prose("A note."))


def pad(cells, at, other):
    cells[at]["source"] += "\n\n"


@pytest.fixture(scope="module")
def pool():
    with closing(Pool(COURSE, imports_in(NOTEBOOK.cells))) as pool:
        yield pool


@settings(max_examples=60)
@given(st.randoms(use_true_random=False, note_method_calls=False), st.integers(5, 60))
def test_harmless_edits_change_no_score(pool, rng, count):
    cells = solved()["cells"]
    for _ in range(count):
        change = rng.choice([duplicate, move, delete, forget, retype, retype, scribble, pad])
        change(cells, rng.randrange(len(cells)), rng.randrange(len(cells)))
    repaired = repair(cells, NOTEBOOK)
    script = Script(
        repaired.cells, NOTEBOOK.assignment.grading_tables[NOTEBOOK], NOTEBOOK.demonstrations
    )
    findings = NotebookScorer(repaired, script).score(pool.session, {})
    assert sum(finding.points for finding in findings.values()) == FULL
    writing = [*writing_elsewhere(repaired, WRITTEN), {"source": repaired.answers[WRITTEN]}]
    assert any(WRITTEN_ANSWER in cell["source"] for cell in writing)
