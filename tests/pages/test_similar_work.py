"""Similar work in the class report."""

import random

import pytest
from bs4 import BeautifulSoup
from classroom import FIRST, SAMPLE, WRITTEN, make_course
from homework import SCRIPT
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.copies import disguised_code, disguised_prose
from benchmarks.written_answers import independent_answer
from course.checking.verdict import Status, Verdict
from course.teach.demo.synthetic_answers import model_answers
from course.teach.model.course import Course
from course.teach.model.outcome import Finding, Outcome
from course.teach.model.scorecard import Score, Scorecard
from course.teach.pages.jinja_env import render
from course.teach.pages.report import Report
from course.teach.similarity.groups import find_similar
from course.teach.similarity.same_code import normalised
from course.teach.submission.collected_json import Receipt

MODEL = model_answers(SAMPLE, FIRST)
WRONG = "def accuracy(tp, fn, fp, tn):\n    right = tp\n    return right / (tp + fn + fp + tn)"
UNUSUAL = "def accuracy(tp, fn, fp, tn):\n    return np.average([1, 0], weights=[tp + tn, fn + fp])"
PARAGRAPH = (
    "Picture a thousand lorries at the border, of which nine carry contraband. The dog barks at "
    "eight of those, but also at forty honest drivers, so the guard who never stops anybody "
    "makes fewer mistakes than the dog does."
)


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return Course.load(make_course(tmp_path_factory.mktemp("similar"))).assignment(FIRST)


def scorecards(lesson, changes, others=30):
    """A class in which everyone gives the model answers, apart from `changes`, by student."""
    cards = []
    for student, own in ({f"s{number}": {} for number in range(others)} | changes).items():
        cards.append(card := Scorecard(student, "", Outcome("")))
        for exercise in lesson.exercises:
            answer = (MODEL | own)[exercise.answers[0]]
            is_wrong = normalised(answer) == normalised(WRONG)
            status = Status.NOT_YET if is_wrong else Status.RIGHT
            verdict = Verdict(status if answer else Status.NOT_ATTEMPTED, "")
            card.scores.append(Score(exercise, Finding(answer, 1 - is_wrong, verdict), 0))
    return cards


def listed(lesson, changes, others=30):
    groups = find_similar(lesson, scorecards(lesson, changes, others))
    return [{card.student for card in group.cards} for group in groups]


@pytest.mark.parametrize("shared", [WRONG, UNUSUAL])
def test_a_disguised_copy_with_a_rare_answer_is_listed(lesson, shared):
    original = MODEL | {"accuracy": shared}
    copy = {
        name: text if name == WRITTEN else disguised_code(text, random.Random(0))
        for name, text in original.items()
    }
    assert listed(lesson, {"a": original, "b": copy}) == [{"a", "b"}]


@pytest.mark.parametrize("others", [2, 30, 300])
def test_common_right_answers_are_never_listed(lesson, others):
    assert listed(lesson, {}, others) == []


def test_a_common_mistake_is_not_listed(lesson):
    changes = {f"m{n}": {"accuracy": WRONG, "baseline": f"baseline = {n}"} for n in range(15)}
    assert listed(lesson, changes | {"a": {"accuracy": WRONG}, "b": {"accuracy": WRONG}}) == []


def test_one_shared_mistake_in_blank_notebooks_is_not_listed(lesson):
    nearly_blank = dict.fromkeys(MODEL, "") | {"accuracy": WRONG}
    assert listed(lesson, {"a": nearly_blank, "b": nearly_blank}) == []


def test_a_reworded_paragraph_is_listed_and_independent_answers_are_not(lesson):
    rng = random.Random(0)
    changes = {f"i{number}": {WRITTEN: independent_answer(rng)} for number in range(100)}
    changes |= {"a": {WRITTEN: PARAGRAPH}, "b": {WRITTEN: disguised_prose(PARAGRAPH, rng)}}
    assert listed(lesson, changes) == [{"a", "b"}]


def test_text_from_the_lesson_is_ignored(lesson):
    cells = [cell for cell in lesson.notebooks[0].cells if cell["cell_type"] == "markdown"]
    quoted = {WRITTEN: "\n".join(cell["source"] for cell in cells)}
    assert listed(lesson, {"a": quoted, "b": quoted}) == []


def test_a_known_group_is_left_out_but_not_its_copier(lesson):
    team = dict.fromkeys(["team-a", "team-b"], {WRITTEN: PARAGRAPH})
    for student in team:
        Receipt("", group="Otters").save(lesson.course.folders.of("submitted", FIRST, student))
    assert listed(lesson, team) == []
    assert listed(lesson, team | {"other": {WRITTEN: PARAGRAPH}}) == [{*team, "other"}]


def test_the_report_shows_the_answers_as_text_and_states_its_limits(lesson):
    texts = {"a": f"{PARAGRAPH} {SCRIPT}", "b": f"Entirely mine. {PARAGRAPH} {SCRIPT}"}
    cards = scorecards(lesson, {student: {WRITTEN: text} for student, text in texts.items()})
    values = {"report": Report(lesson, cards, []), "similar": find_similar(lesson, cards)}
    page = BeautifulSoup(render("report", assignment=lesson, **values), "html.parser")
    section = page.select_one("section#alike")
    assert section.h3.text == "a, b" and not page.select("img, script")
    assert [side.text for side in section.select(".sides pre")] == list(texts.values())
    assert "cannot see" in section.text


@given(st.integers())
def test_names_comments_and_layout_are_ignored(seed):
    plain = "def f(tp, fn):\n    n = sum([tp, fn])\n    return tp / n if n else float('nan')"
    disguised = f'%time 1\n"""Mine."""\n{disguised_code(plain, random.Random(seed))}'
    assert normalised(disguised) == normalised(plain)
    assert normalised(plain.replace("return tp", "return fn")) != normalised(plain)
    assert normalised(plain.replace("sum", "max")) != normalised(plain)


@given(st.text("ab1. \n#'\"()[]=,%é\0") | st.text())
def test_any_text_can_be_normalised(text):
    assert isinstance(normalised(text), str)
