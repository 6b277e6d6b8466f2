"""The lessons' quiz questions: right keys, and no way to guess."""

import shutil
from collections import Counter

import numpy as np
import pytest
from classroom import command
from lessons import LESSONS, ROOT

from benchmarks.quiz_keys import verify
from benchmarks.quiz_reader import read_key
from course.files import write_atomically
from course.layout import QUIZZES_FOLDER, notebook_in
from course.teach.quiz.question_kinds import choose_kinds, load_kinds
from course.teach.quiz.versions import draw_quiz, usable_problem

WITH_QUIZZES = sorted({"00-in-one-hour", *LESSONS, "11-rare-classes-and-drift"})
VERSIONS, DRAWS = 12, 300


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A course that uses every lesson, whichever ones this course's syllabus chooses."""
    root = tmp_path_factory.mktemp("course")
    shutil.copytree(ROOT / QUIZZES_FOLDER, root / QUIZZES_FOLDER)
    for lesson in WITH_QUIZZES:
        write_atomically(notebook_in(root / "source", lesson), "")
    return root


@pytest.fixture(scope="module")
def problems():
    """Many problems of each kind. Their pictures are not drawn."""
    rng = np.random.default_rng(0)
    return {
        kind.name: [usable_problem(kind, rng) for _ in range(DRAWS)]
        for kind in choose_kinds(load_kinds(ROOT, WITH_QUIZZES), [])
    }


def test_every_key_is_right_on_paper_and_in_each_lms(root, tmp_path):
    command(root, "quiz", *WITH_QUIZZES, "--versions", VERSIONS, "--seed", 3, "--output", tmp_path)
    verified = verify(tmp_path)
    assert verified.total() == len(read_key(tmp_path)) and min(verified.values()) >= VERSIONS


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("key.csv", b"\r\n1,1a,", b"\r\n1,1a,1"),
        ("paper.html", b"is tested on ", b"is tested on 1"),
        ("moodle.xml", b"<tolerance>0<", b"<tolerance>5<"),
    ],
)
def test_the_verification_notices_a_wrong_file(root, tmp_path, name, old, new):
    command(root, "quiz", 1, "--versions", 1, "--seed", 3, "--output", tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(old, new))
    with pytest.raises(AssertionError, match="matrix-from-report, version 1"):
        verify(tmp_path)


@pytest.mark.parametrize("lesson", WITH_QUIZZES)
def test_a_lesson_has_calculation_judgement_and_a_curve(problems, lesson):
    own = [problems[kind.name][0] for kind in load_kinds(ROOT, [lesson])]
    has_choices = {hasattr(problem.questions[0], "wrong") for problem in own}
    assert len(own) >= 4 and has_choices == {True, False}
    assert any(problem.picture for problem in own)


def test_no_answer_is_common_enough_to_guess(problems):
    for name, drawn in problems.items():
        for versions_of_part in zip(*(problem.questions for problem in drawn), strict=True):
            answers = [one.answer for one in versions_of_part]
            counts = Counter(one if isinstance(one, str) else round(one, 3) for one in answers)
            assert max(counts.values()) / DRAWS < 0.35, name


def test_the_length_of_a_choice_is_no_clue(problems):
    for name, drawn in problems.items():
        questions = [one.questions[0] for one in drawn if hasattr(one.questions[0], "wrong")]
        wins = Counter()  # of choosing by rank in length, with ties broken at random
        for one in questions:
            lengths = sorted(map(len, [one.answer, *one.wrong]))
            ranks = [rank for rank, length in enumerate(lengths) if length == len(one.answer)]
            wins.update({rank: 1 / len(ranks) for rank in ranks})
        assert all(count / DRAWS < 0.35 for count in wins.values()), name


def test_the_position_of_a_choice_is_no_clue():
    kinds = choose_kinds(load_kinds(ROOT, WITH_QUIZZES), ["which-metric"])
    quiz = draw_quiz("", kinds, DRAWS, seed=0)
    letters = Counter(problem.parts[0].answer for (problem,) in quiz.versions)
    assert sorted(letters) == list("ABCD") and max(letters.values()) / DRAWS < 0.32
