"""`course publish`: what goes out, what it leaves alone, and how the grader takes its notebooks."""

import ast
import json
import shutil
import tomllib
from pathlib import Path

import nbformat
import nbgrader
import pytest
from classroom import (
    NAME,
    WRITTEN,
    automatic_points,
    cell,
    hand_in,
    make_course,
    position,
    prose,
    rebuild,
    results,
    run,
    score,
    set_syllabus,
    solved,
)
from editions import REPOSITORY, as_colab_saves, edition, under, worked, write
from hypothesis import given
from hypothesis import strategies as st
from lessons import ALL_LESSONS, FIRST, LESSONS, ROOT, exercises, model_answer

from course.errors import CourseError
from course.layout import PACKAGE, notebook_in
from course.teach.model.course import Course
from course.teach.publish.edition import publish
from course.teach.publish.edition_update import merge
from course.teach.publish.jinja_env import render
from course.workspace.cell_stamps import is_stamped, stamp_code, stamp_markdown
from course.workspace.in_memory_lesson import files_in

PS1 = Path(nbgrader.__file__).parent / "docs/source/user_guide/source/ps1"


@pytest.fixture
def public(tmp_path):
    return tmp_path / "public"


@pytest.mark.parametrize("self_study", [False, True])
def test_every_lesson_is_a_valid_notebook_that_leads_to_colab(self_study):
    files = edition(self_study=self_study)
    for lesson in ALL_LESSONS:
        notebook = nbformat.reads(files[f"release/{lesson}/{lesson}.ipynb"].decode(), 4)
        nbformat.validate(notebook)
        link = REPOSITORY.colab(lesson, f"{lesson}.ipynb")
        assert link in notebook.cells[0].source and link in files["README.md"].decode()
        assert REPOSITORY.nbviewer(lesson, f"{lesson}.ipynb") in files["README.md"].decode()
        first = next(one for one in notebook.cells if one.cell_type == "code")
        assert REPOSITORY.archive in first.source
        text = "".join(one.source for one in notebook.cells)
        assert "Run the next two cells first" in text
        assert ("Download .ipynb" in text) == (lesson in LESSONS)


def test_the_added_cells_are_no_work_of_the_students(tmp_path):
    root = make_course(tmp_path, origin=ROOT)
    for student, self_study in [("default", False), ("self-study", True)]:
        published = edition(self_study=self_study)[f"release/{FIRST}/{NAME}"]
        hand_in(root, f"blank-{student}", as_colab_saves(json.loads(published)))
        notebook = as_colab_saves(worked(published, FIRST))
        cell(notebook, WRITTEN)["source"] = "My derivation."
        notebook["cells"].insert(position(notebook, WRITTEN) + 1, prose("And its end."))
        hand_in(root, f"solved-{student}", notebook)
    notebook = as_colab_saves(worked(edition()[f"release/{FIRST}/{NAME}"], FIRST))
    fetch = next(one for one in notebook["cells"] if one["cell_type"] == "code")
    fetch["source"] = ["HALF = 0.5\n", *fetch["source"], "\nbring = print\n"]
    cell(notebook, "accuracy")["source"] = "accuracy = lambda a, b, c, d: 2*HALF*(a+d)/(a+b+c+d)"
    hand_in(root, "typed-in-ours", notebook)

    for student, card in results(root).items():
        assert not any(one.is_held for one in card.scores), student
        if student.startswith("blank"):
            assert card.total == 0 and "No answer was attempted" in card.outcome.notes[0]
        else:
            assert card.so_far == automatic_points(card) > 0 and card.outcome.notes == []
        if student.startswith("solved"):
            assert score(card, WRITTEN).finding.answer == "My derivation.\n\nAnd its end."


@given(st.text(), st.sampled_from([stamp_code, stamp_markdown]))
def test_a_stamp_fits_until_someone_types_in_the_cell(text, stamp):
    stamped = stamp(f"{text} ours")
    assert is_stamped(stamped) and is_stamped(f"{stamped}\n")
    assert not is_stamped(f"mine {stamped}") and not is_stamped(f"{stamped}\nmine")


def test_publishing_again_keeps_the_instructors_lines_and_files(root, public):
    publish(Course.load(root), public, "https://github.com/a-school/lessons.git", self_study=True)
    readme = public / "README.md"
    lines = readme.read_text().replace("## On your", "Office hours: Friday.\n\n## On your")
    readme.write_text(f"{lines}Good luck!\n".replace("With conda", "With Anaconda"))
    theirs = {"LICENSE": b"a", "docs/CNAME": b"b", f"release/{FIRST}/slides.pdf": b"c"}
    write(theirs | {"docs/site.css": b"edited"}, public)
    set_syllabus(root, title="Statistics 101")

    remarks = publish(Course.load(root), public).remarks
    files, text = files_in(public), readme.read_text()
    assert text.startswith("# Statistics 101\n") and "a-school/lessons/blob" in text
    assert "Friday.\n\n## On your" in text and text.endswith("\nGood luck!\n")
    assert "With Anaconda" in text and "With conda" not in text and "self-study" not in text
    assert theirs.items() <= files.items() and not any("solutions.json" in name for name in files)
    assert "docs/site.css" in remarks[0] and "any commit" in remarks[1]
    assert publish(Course.load(root), public).remarks == [] and files_in(public) == files


LINES = st.lists(st.sampled_from("abcdef"), max_size=8)


@given(LINES, LINES, st.integers(0, 8))
def test_a_merge_keeps_an_added_line_and_brings_every_new_one(base, ours, at):
    texts = ["\n".join(lines) for lines in (base, [*base[:at], "added", *base[at:]], ours)]
    assert merge(texts[0], texts[0], texts[2]).split() == ours
    assert "added" in merge(*texts).split()


def test_an_edition_of_version_1_is_brought_up_to_date(root, public):
    old = {
        ".published": render("version-1/published").encode(),
        "README.md": (render("version-1/README.md") + "Office hours: Friday.\n").encode(),
        "course/cli.py": b"",
        "pyproject.toml": b"",
        "docs/index.html": b"their own page",
    }
    write(old, public)
    with pytest.raises(CourseError, match="docs/index.html is yours"):
        publish(Course.load(root), public)
    (public / "docs/index.html").unlink()
    publish(Course.load(root), public)
    text = (public / "README.md").read_text()
    assert "Office hours" in text and "## Read" not in text and text.count("pip install .") == 1
    assert not (public / "course/cli.py").exists()


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("export.py", model_answer(FIRST, "confusion"), "export.py holds solutions"),
        ("notes/mine.txt", cell(solved(), "confusion")["source"], "holds the answer to confusion"),
        ("new.csv", "1,2\n", "new.csv has changed since the build"),
    ],
    ids=["an export", "a copy", "data"],
)
def test_a_file_dropped_into_source_after_the_build_stays_in(root, public, name, content, says):
    write({name: content.encode()}, root / "source" / FIRST)
    with pytest.raises(CourseError, match=says):
        publish(Course.load(root), public)
    assert not public.exists()


def test_work_that_was_saved_in_release_stays_in(root, public):
    (root / "release" / FIRST / "solved-copy.ipynb").write_text(json.dumps(solved()))
    publish(Course.load(root), public)
    assert [path.name for path in public.rglob("*.ipynb")] == [NAME]
    notebook_in(root / "release", FIRST).write_text(json.dumps(solved()))
    with pytest.raises(CourseError, match="worked in"):
        publish(Course.load(root), public)


def test_a_plain_assignment_is_published_and_started_and_a_draft_is_not(root, public, tmp_path):
    shutil.copytree(PS1, root / "source/ps1")
    rebuild(root, "ps1")
    shutil.copytree(PS1, root / "source/draft")
    assert "draft is skipped" in run(root, "course", "publish", public)
    assert not list(public.rglob("draft"))
    assert (public / "docs/ps1/jupyter.png").is_file()
    assert 'href="../ps1/problem2.html"' in (public / "docs/ps1/problem1.html").read_text()
    assert "../ps1/problem1.ipynb" in notebook_in(public / "release", FIRST).read_text()
    for folder in (root, public):
        run(folder, "course", "start", "--no-launch")
        names = {"problem1.ipynb", "problem2.ipynb", "jupyter.png"}
        assert names <= files_in(folder / "my-lessons/ps1").keys()

    for name in ("problem1.ipynb", "problem2.ipynb"):
        blank = as_colab_saves(json.loads((public / "release/ps1" / name).read_bytes()))
        hand_in(root, "published", blank, name, "ps1")
        hand_in(root, "released", (root / "release/ps1" / name).read_bytes(), name, "ps1")
    cards = results(root, "ps1")
    assert cards["published"].scores == cards["released"].scores


def test_one_place_sets_the_title_the_lessons_and_the_libraries(tmp_path, public):
    root = make_course(tmp_path / "course", LESSONS[:3], ROOT)
    first, second, third = LESSONS[:3]
    set_syllabus(root, title='<Ten> "weeks"', lessons=[1, third], libraries=["not-installed>=2"])
    course = Course.load(root)
    assert [one.name for one in course.assignments] == [first, third]
    with pytest.raises(CourseError, match="not in use"):
        course.assignment("2")

    remark, *_ = publish(course, public).remarks
    printed = run(root, "course", "start", "--no-launch")
    assert '<Ten> "weeks"' in printed and "not-installed>=2" in printed and "pip install" in remark
    files = files_in(public)
    project = tomllib.loads(files["pyproject.toml"].decode())["project"]
    assert project["dependencies"][-1] == "not-installed>=2"
    assert b"not-installed>=2" in files[f"release/{first}/{NAME}"]
    assert b"<h1>&lt;Ten&gt;" in files["docs/index.html"]
    for lessons in (under("release", files), under("docs", files), files_in(root / "my-lessons")):
        assert not [name for name, data in lessons.items() if f"../{second}".encode() in data]
        assert not under(second, lessons)
    for folder in (public / "release", root / "my-lessons"):
        assert f"(../{third}/" in notebook_in(folder, first).read_text()
        assert "**Next:**" not in notebook_in(folder, third).read_text()

    set_syllabus(root, lessons=["03-thresholds"])
    with pytest.raises(CourseError, match=f"'03-thresholds', but the lessons are {first}"):
        Course.load(root).choose(None)


def test_a_renamed_package_is_published_under_its_new_name(root, public):
    shutil.copytree(PACKAGE, root / "course")
    shutil.copytree(ROOT / "docs", root / "docs")
    text = (ROOT / "pyproject.toml").read_text().replace("judging-a-classifier", "stats-101")
    (root / "pyproject.toml").write_text(text)
    run(root, "course", "publish", public, PYTHONPATH=str(root))
    assert 'name = "stats-101"' in (public / "pyproject.toml").read_text()


def test_every_worked_solution_is_whole_python_or_has_a_marking_guide():
    for lesson in LESSONS:
        solutions = json.loads(edition(self_study=True)[f"release/{lesson}/solutions.json"])
        for name, text in solutions.items():
            if name in exercises(lesson):
                ast.parse(text.removeprefix("```python\n").partition("```")[0])
            else:
                assert "Mark your own answer" in text and " point" in text and "```" not in text


def test_course_check_finds_the_data_of_a_lone_notebook(tmp_path):
    notebook = worked(edition()["release/06-capstone/06-capstone.ipynb"], "06-capstone")
    (tmp_path / "Copy of 06.ipynb").write_text(json.dumps(as_colab_saves(notebook)))
    assert "6 of 6 checks pass" in run(tmp_path, "course", "check", "Copy of 06.ipynb")
