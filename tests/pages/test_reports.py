"""The class report, the feedback and the term page, from a gradebook that is filled directly."""

from datetime import datetime

import pytest
from bs4 import BeautifulSoup
from homework import enter_findings, graded_cell, make_homework
from nbgrader.api import Gradebook

from course.checking.verdict import Status, Verdict
from course.teach.due_and_adjust import set_due
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.model.course import Course
from course.teach.model.exercise import exercises_in
from course.teach.model.outcome import Finding
from course.teach.pages.page_files import update_pages

LESSONS = ("a", "b", "c", "d")
DUE, LATER, FUTURE = datetime(2020, 1, 1), datetime(2020, 1, 3), datetime(2999, 1, 1)
SWAPPED = Verdict(Status.NOT_YET, "It gave 3.", "Look again.", "Swapped")
# The share that each student earns in the first three lessons. The fourth is not yet due.
SHARES = {
    "steady": (1, 1, 1),
    "fine": (1, 1, 1),
    "overruled": (0.9, 0.9, 0.9),
    "<i>fading": (1, 0.6, 0.5),
    "late": (0.1, 0.9, 0.9),
    "gone": (1, None, None),
    "extended": (1, 1, None),
}


def findings(share):
    verdict = None if share == 1 else SWAPPED
    by_hand = {"one/cell-1": 2, "two/cell-1": 3, "two/drawing": 4}
    rest = {key: Finding("", points * min(share + 0.1, 1)) for key, points in by_hand.items()}
    return rest | {"one/cell-3": Finding("x = 3", int(share == 1), verdict)}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = make_homework(tmp_path_factory.mktemp("term"), LESSONS)
    course = Course.load(root)
    for at, lesson in enumerate(LESSONS[:3]):
        set_due(course.assignment(lesson), DUE, None)
        found = {name: findings(row[at]) for name, row in SHARES.items() if row[at] is not None}
        enter_findings(root, found, lesson, {"late": LATER})
        (root / "submitted/overruled" / lesson).mkdir(parents=True)
    set_due(course.assignment("c"), FUTURE, "extended")
    set_due(course.assignment("d"), FUTURE, None)
    enter_findings(root, {"steady": findings(1)}, "d")
    with Gradebook(course.db_url) as book:
        for lesson in LESSONS[:3]:
            book.find_grade("cell-3", "one", lesson, "overruled").manual_score = 1
        book.db.commit()
    with open_gradebook(course) as db:
        books = [Book(db, assignment) for assignment in course.assignments]
        update_pages(course, db, books)
    return root


def page(root, path):
    return BeautifulSoup((root / path).read_text(), "html.parser")


def attention(root, lesson):
    lines = page(root, f"reports/{lesson}.html").select("p.said:has(> strong)")
    return {line.strong.text: line.text for line in lines}


def test_attention_has_every_reason_and_those_who_handed_in_nothing(root):
    assert "Earned only 0 of 1 automatic points. Late by 2 d." in attention(root, "a")["late"]
    last = attention(root, "c")
    assert last["gone"] == "gone: Handed in nothing." and "extension until" in last["extended"]
    assert "steady" not in last


def test_an_override_to_full_marks_is_neither_wrong_nor_a_misconception(root):
    feedback = page(root, "feedback/overruled/a/one.html").text
    assert "Not yet" not in feedback and "Look again" not in feedback and "full points" in feedback
    (belief,) = page(root, "reports/a.html").select(".belief")
    assert "late" in belief.text and "overruled" not in belief.text


def test_the_term_page_says_who_is_falling_behind(root):
    rows = page(root, "reports/term.html").select("#behind tbody tr")
    reasons = {row.strong.text: row.span.text for row in rows}
    assert reasons == {
        "gone": "Handed in nothing for b, c.",
        "<i>fading": "Fell from 100% to 58%, far more than the class.",
        "late": "Late with each of the last 2.",
    }


def test_the_term_page_says_which_misconceptions_persist(root):
    (row,) = page(root, "reports/term.html").select("#persist tbody tr")
    assert row.strong.text == "Swapped" and row.p.text == "<i>fading, late"
    assert [cell.text for cell in row.select("td")] == ["1", "2", "2", ""]


def test_an_id_that_nbgrader_generated_is_never_shown():
    stub = graded_cell("code", "def squares(n): ...", "cell-2f1fab2d0e0c3e11", solution=True)
    tests = [graded_cell("code", "assert 1", f"cell-c02def8941bde83{n}", 1) for n in range(2)]
    labels = [one.label for one in exercises_in("hw", [stub, *tests], {})]
    assert labels == ["Question 1 (squares)", "Question 2 (squares)"]
