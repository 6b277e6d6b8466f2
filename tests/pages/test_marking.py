"""`course mark`, and the pages around it, on a plain nbgrader assignment."""

import json
import shutil
from dataclasses import replace

import nbformat
import pytest
from bs4 import BeautifulSoup
from classroom import grade, hand_in
from homework import (
    HOMEWORK,
    SCRIPT,
    cards_of,
    data_of,
    do_homework,
    enter_findings,
    make_homework,
    photograph,
)
from nbgrader.api import Gradebook
from typer.testing import CliRunner

from course.cli import make_app
from course.cli.mark import names_in
from course.errors import CourseError
from course.teach.marking.anonymous_answer import answers_in
from course.teach.marking.answer_order import similar_order
from course.teach.marking.marker_pages import hand_out
from course.teach.marking.marks_import import import_marks
from course.teach.model.course import Course
from course.teach.model.marking_guide import guide_lines

WHY, COUNT, TIDY, DRAWING = "one/cell-1", "one/cell-3", "two/cell-1", "two/drawing"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = make_homework(tmp_path_factory.mktemp("marking"))
    why = f"So rho*a*b is $\\rho$. {SCRIPT} ![p](attachment:p.png)"
    do_homework(root, "ada-first", why, tidy="print(6 * 7)", pasted=photograph("PNG"))
    do_homework(root, "bob-second", "", x="import not_installed\nx = not_installed.four")
    hand_in(root, "bob-second", photograph(size=(3200, 20)), "bob-second.jpg", HOMEWORK)
    hand_in(root, "bob-second", f"<svg>{SCRIPT}</svg>", "bob-second.svg", HOMEWORK)
    grade(root, HOMEWORK)
    return root


@pytest.fixture
def root(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def assignment(root):
    return Course.load(root).assignment(HOMEWORK)


def page_for(root):
    (path,) = hand_out(assignment(root), ["ann"]).pages
    return path


def offered(root):
    """What the page holds for each student and exercise."""
    answers = answers_in(assignment(root), list(cards_of(root).values()), [])
    places = {one.id: (one.card.student[:3], one.score.exercise.key) for one in answers}
    questions = data_of(page_for(root))["questions"]
    return {places[one["id"]]: one | {"question": q} for q in questions for one in q["answers"]}


def saved(root, marker, answer, points, ticks=(), comment="", time=1):
    lines = answer["question"]["lines"] if ticks else []
    mark = {"answer": answer["id"], "version": answer["version"], "time": time, "points": points}
    mark |= {"out_of": answer["question"]["points"], "comment": comment}
    mark["lines"] = [line | {"earned": n in ticks} for n, line in enumerate(lines, start=1)]
    path = root / f"{marker}-{answer['id']}-{time}.json"
    path.write_text(
        json.dumps({"format": 1, "lesson": HOMEWORK, "marker": marker, "marks": [mark]})
    )
    return path


def read_in(root, *paths):
    return import_marks(assignment(root), list(paths))


def score(root, student="ada-first", key=WHY):
    return next(one for one in cards_of(root)[student].scores if one.exercise.key == key)


def feedback(root, student="ada-first"):
    return BeautifulSoup((root / "feedback" / student / "hw/one.html").read_text(), "html.parser")


def in_formgrader(root, points, comment=None):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        book.find_grade("cell-1", "one", HOMEWORK, "ada-first").manual_score = points
        if comment:
            book.find_comment("cell-1", "one", HOMEWORK, "ada-first").manual_comment = comment
        book.db.commit()


def test_the_page_has_every_answer_with_its_pictures_and_no_name(root):
    assert set(offered(root)) == {("bob", COUNT)} | {
        (student, key) for student in ("ada", "bob") for key in (WHY, TIDY, DRAWING)
    }
    text = page_for(root).read_text()
    assert "ada-first" not in text and "bob-second" not in text and SCRIPT not in text
    assert "not_installed&#x27;" in text and "may be in file-1.jpg" in text
    assert "A pasted picture" in text and 'data-name="file-2.svg.txt"' in text
    assert "<pre>42\n</pre>" in text  # what the code that is marked by hand printed
    assert "<pre># a curve\nfor x in [9]:\n    print(x * 9)</pre>" in text and "<pre>81\n" in text


def test_markers_get_equal_shares_and_no_answer_twice(root):
    pages = hand_out(assignment(root), ["Ann Lee", "../bo", "Zoë"]).pages
    assert {path.name: count for path, count in pages.items()} == {
        "Ann-Lee.html": 3,
        "bo.html": 2,
        "Zoë.html": 2,
    }
    ids = [a["id"] for path in pages for q in data_of(path)["questions"] for a in q["answers"]]
    assert len(set(ids)) == 7
    with pytest.raises(CourseError, match="name of their own"):
        hand_out(assignment(root), ["ann", "Ann"])


def test_marks_reach_nbgrader_and_the_student_and_can_be_imported_twice(root):
    answers = offered(root)
    files = [
        saved(root, "ann", answers["ada", WHY], 1.5, [1, 3], f"**Good** $x^2$ {SCRIPT}"),
        saved(root, "ann", answers["ada", TIDY], 2.5),
        saved(root, "bo", answers["ada", DRAWING], 4, comment="Neat."),
        saved(root, "bo", answers["bob", COUNT], 1, comment="It would have worked."),
    ]
    assert len(read_in(root, *files).agreed) == 4
    page = feedback(root)
    assert [cell.text for cell in page.select(".lines td")] == [
        "✓ Earned 1",
        "✗ Not earned",
        "✓ Earned 0.5",
    ]
    assert page.select(".said math msup") and SCRIPT in page.text and not page.select("img, script")
    assert "Not yet" not in feedback(root, "bob-second").text
    again = read_in(root, *files)
    assert (again.agreed, again.known, again.conflicts, again.awaiting) == ([], 4, [], 3)
    assert feedback(root) == page
    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        submission = book.find_submission(HOMEWORK, "ada-first")
        assert (submission.score, submission.needs_manual_grade) == (9, False)
        assert book.find_comment("drawing", "two", HOMEWORK, "ada-first").comment == "Neat."


def test_a_conflict_is_reported_and_nobody_wins(root):
    answer = offered(root)["ada", WHY]
    ann, bo = saved(root, "ann", answer, 1.5, [1, 2]), saved(root, "bo", answer, 1.5, [1, 3])
    (conflict,) = read_in(root, ann, bo).conflicts
    assert "ann gave 1.5 (ticked 1, 2); bo gave 1.5 (ticked 1, 3)" in conflict
    assert score(root).points is None
    read_in(root, ann)
    assert read_in(root, saved(root, "bo", answer, 2)).conflicts and score(root).points == 1.5
    assert not read_in(root, saved(root, "bo", answer, 1.5, [1, 2], "Yes.", time=2)).conflicts
    assert score(root).comment == "Yes."


def test_a_marker_can_revise_but_not_undo_the_formgrader(root):
    answer = offered(root)["ada", WHY]
    in_formgrader(root, None, "Mine.")
    first = saved(root, "ann", answer, 1, [1], "Old.")
    second = saved(root, "ann", answer, 2, [1, 2, 3], "New.", time=2)
    for path in (first, second, first):
        read_in(root, path)
    assert (score(root).points, score(root).comment) == (2, "Mine.\n\nNew.")
    in_formgrader(root, 0.5)
    assert read_in(root, second).known == 1
    (conflict,) = read_in(root, saved(root, "ann", answer, 1, time=3)).conflicts
    assert "Formgrader" in conflict and (score(root).points, score(root).lines) == (0.5, [])


@pytest.mark.parametrize("change", [{"answer": "Something else."}, {"pictures": "other"}])
def test_a_mark_for_an_answer_that_has_changed_is_refused(root, change):
    path = saved(root, "ann", offered(root)["ada", WHY], 2)
    do_homework(root, "ada-first", "Something else.")
    assert "Run `course grade`" in read_in(root, path).refused[0]
    assert hand_out(assignment(root), ["ann"]).superseded == ["ada-first"]
    enter_findings(root, {"ada-first": {WHY: replace(score(root).finding, **change)}})
    assert "has changed" in read_in(root, path).refused[0]
    assert score(root).points is None


def test_a_bad_file_stops_the_import_and_a_bad_mark_is_refused(root):
    answer = offered(root)["ada", WHY]
    good, bad = saved(root, "ann", answer, 2), root / "bad.json"
    text = good.read_text()
    for content in ["", "[]", text[:-9], text.replace('"points": 2', '"points": NaN'), "<html>"]:
        bad.write_text(content)
        with pytest.raises(CourseError, match="bad.json is not a file of marks"):
            read_in(root, good, bad)
    bad.write_text(text.replace('"hw"', '"other"'))
    with pytest.raises(CourseError, match="marks for 'other'"):
        read_in(root, bad)
    wrong = [saved(root, "bo", answer, 2.5), saved(root, "bo", answer | {"id": "x"}, 1)]
    assert len(read_in(root, *wrong).refused) == 2
    assert score(root).points is None
    bad.write_text(text, "utf-16")  # as an editor may save it
    assert read_in(root, bad).agreed


def test_the_command_takes_several_files_either_way(root, monkeypatch):
    monkeypatch.chdir(root)
    answers = offered(root)
    a, b, c = (str(saved(root, "ann", answers["ada", key], 1)) for key in (WHY, TIDY, DRAWING))

    def mark(*words):
        return CliRunner().invoke(make_app(), ["mark", HOMEWORK, *words])

    assert "cy.html: 2 to mark" in mark("--markers", "ann", "bo", "cy").output
    assert "2 imported, 0 imported before" in mark("--import", a, b).output
    done = mark("--import", a, "--import", b, c)
    assert "1 imported, 2 imported before" in done.output and done.exit_code == 0
    assert mark("--import", str(saved(root, "bo", answers["ada", WHY], 0))).exit_code == 1


def test_names_are_parted_by_commas_or_spaces():
    for words in (["a,b"], ["a b"], ["a, b,"], ["a", "b"], ["a,", "b"]):
        assert names_in(words) == ["a", "b"]
    assert names_in(["A Lee, B Ray"]) == names_in(["A Lee", "B Ray"]) == ["A Lee", "B Ray"]


def test_a_guide_is_read_from_prose_or_comments(graded):
    exercise = assignment(graded).exercises[0]
    assert guide_lines(exercise)[1].text == "counts the false alarms, by any route."
    code = replace(exercise, source="x = 1\n# - 2 points: runs\n# * **-0.5 marks:** is slow\ny = 2")
    assert [(one.points, one.text) for one in guide_lines(code)] == [(2, "runs"), (-0.5, "is slow")]


def test_similar_answers_are_neighbours():
    texts = ["red apple pie", "", "blue sky above", "red apple tart", "", "blue sky below"]
    order = similar_order(texts)
    assert all(abs(order.index(at) - order.index(at + 3)) == 1 for at in range(3))


def test_the_formgrader_gets_a_valid_notebook_and_the_photograph(graded):
    folder = graded / "autograded/bob-second/hw"
    nbformat.validate(notebook := nbformat.read(folder / "one.ipynb", 4))
    (copy,) = (path for path in folder.iterdir() if path.suffix != ".ipynb")
    assert copy.read_bytes() == photograph(size=(3200, 20))
    assert copy.name in notebook.cells[2].source and "Held for you" in notebook.cells[2].source


def test_held_work_is_plain_in_the_report_and_the_feedback(graded):
    report = BeautifulSoup((graded / "reports/hw.html").read_text(), "html.parser")
    assert any("not_installed" in one.text and "bob" in one.text for one in report.select("p.held"))
    assert "not_installed" in feedback(graded, "bob-second").select(".said.held")[-1].text
    assert (graded / "reports/term.html").is_file()
