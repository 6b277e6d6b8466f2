"""The wheel, the sdist and the editions: each works alone, and only self-study holds answers."""

import json
import re
import subprocess
import sys
import tarfile
import venv
import zipfile

import pytest
from answers import secrets, secrets_in
from classroom import FULL, NAME, hand_in, run, solved
from editions import edition, under, write
from lessons import ALL_LESSONS, FIRST, LESSONS, ROOT, source_cells

from course.layout import notebook_in
from course.runner.cells import is_answer
from course.teach.model.course import Course
from course.workspace.in_memory_lesson import files_in

PRIVATE = re.compile(r"(^|/)(source|grader_tests|tests)/|solutions\.json")
FOR_SELF_STUDY = files_in(ROOT / "grader_tests" / "self_study")


def assert_no_answers(files):
    assert list(filter(PRIVATE.search, files)) == []
    for lesson in (one.name for one in Course.load(ROOT).public_assignments):
        if lesson in ALL_LESSONS:
            assert sum(name.endswith(f"{lesson}.ipynb") for name in files) == 1
    assert [secret.name for secret in secrets_in(files)] == []
    assert not set(FOR_SELF_STUDY.values()) & set(files.values())
    assert not [name for name, content in files.items() if b".mistake(" in content]


def install(folder, requirement):
    """A clean environment, and its `course` command."""
    venv.create(folder / "env", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", "env"]
    run(folder, *pip, "install", "--no-compile", requirement)
    return folder / "env/bin/course"


def assert_a_student_can_work(folder, course):
    run(folder, course, "start", "--no-launch")
    assert_no_answers(files_in(folder / "my-lessons"))
    notebook = notebook_in(folder / "my-lessons", FIRST)
    notebook.write_text(json.dumps(solved(FIRST, ROOT)))
    assert re.search(r"(\d+) of \1 checks pass", run(folder, course, "check", notebook))


def test_the_default_edition_and_its_site_hold_no_answer():
    assert_no_answers(edition())
    assert not under("course/teach", edition()) and "docs/students.md" in edition()


@pytest.mark.parametrize("ending", [".ipynb", "solutions.json", ".html"])
def test_the_same_search_finds_every_answer_in_the_self_study_edition(ending):
    files = {name: data for name, data in edition(self_study=True).items() if name.endswith(ending)}
    found = secrets_in(files)
    assert [secret.name for secret in secrets() if secret not in found] == []
    answers = sum(is_answer(cell) for lesson in LESSONS for cell in source_cells(lesson))
    assert len({secret.name for secret in found if ":" not in secret.name}) == answers


def test_the_self_study_edition_has_its_extra_files():
    assert FOR_SELF_STUDY
    assert FOR_SELF_STUDY.items() <= under("release", edition(self_study=True)).items()


def test_the_wheel_and_the_sdist(root, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "-o", tmp_path, ROOT], check=True)
    (wheel,), (sdist,) = tmp_path.glob("*-py3-none-any.whl"), tmp_path.glob("*.tar.gz")
    with zipfile.ZipFile(wheel) as archive:
        assert_no_answers({name: archive.read(name) for name in archive.namelist()})
    with tarfile.open(sdist) as archive:
        assert_no_answers({one.name: archive.extractfile(one).read() for one in archive})

    course = install(tmp_path, f"{wheel}[teach]")
    assert_a_student_can_work(tmp_path, course)
    assert "not in a course" in run(tmp_path, course, "start", "--self-study", status=1)
    hand_in(root, "a", solved())
    assert f" {FULL} of" in run(root, course, "grade", PATH="/usr/bin")

    run(root, course, "publish", tmp_path / "public")
    published = files_in(tmp_path / "public")
    assert under("course", published) == under("course", edition())
    assert published["docs/students.md"] == edition()["docs/students.md"]
    assert b'"scikit-learn>=' in published["pyproject.toml"]


def test_a_student_installs_the_edition_and_pulls_a_correction(tmp_path):
    public = write(edition(), tmp_path / "public")
    course = install(tmp_path, public)
    assert_a_student_can_work(tmp_path, course)
    commands = run(tmp_path, course, "--help").partition("Commands:")[2]
    assert re.findall(r"^  (\w+)", commands, re.MULTILINE) == ["start", "check"]
    assert "self-study" not in run(tmp_path, course, "start", "--help")
    assert "edition lacks" in run(tmp_path, course, "start", "--self-study", status=1)

    mine = notebook_in(tmp_path / "my-lessons", FIRST)
    work = mine.read_bytes()
    for lesson in LESSONS[:2]:
        path = notebook_in(public / "release", lesson)
        path.write_text(path.read_text().replace("Summary card", "Corrected card"))
    printed = run(tmp_path, course, "start", "--no-launch")  # not from the edition's own folder
    assert f"{NAME} is untouched. A newer copy" in printed and "pip install" not in printed
    assert mine.read_bytes() == work
    assert "Corrected card" in mine.with_stem(f"{FIRST}-newer").read_text()
    assert "Corrected card" in notebook_in(tmp_path / "my-lessons", LESSONS[1]).read_text()

    (public / "course/figures/added.py").write_text("")
    assert "run: pip install ." in run(public, course, "start", "--no-launch")
