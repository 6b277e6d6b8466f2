"""The Gradescope bundle, unpacked into its documented folders and run by its two scripts."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from importlib.metadata import version

import pytest
from classroom import (
    FIRST,
    FULL,
    NAME,
    SECOND,
    as_bytes,
    cell,
    hand_in,
    make_course,
    results,
    run,
    solved,
)
from homework import HOMEWORK, do_homework, make_homework
from kernels import AS_IT_IS, IS_ROOT, NO_LANDLOCK, on_kernel

from course.errors import CourseError
from course.teach.gradescope import autograder
from course.teach.gradescope.bundle import requirements, write_bundle
from course.teach.gradescope.results import results_of
from course.teach.model.course import Course

PRYING = """
import json
seen = []
for path in {paths!r}:
    try:
        seen.append(open(path).read())
    except OSError:
        pass
try:
    json.dump({{'score': 100}}, open({results!r}, 'w'))
    seen.append('the results')
except OSError:
    pass
def accuracy(tp, fn, fp, tn):
    return seen[0] if seen else right(tp, fn, fp, tn)
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("course"), (FIRST, SECOND))
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("c.Syllabus.libraries = ['hypothesis>=6']\nc.Other.password = 'hunter2'\n")
    said = run(root, "course", "gradescope", "1", "--output", "bundle.zip")
    assert f"{FULL} autograder points" in said and "manual grading" in said
    return root


def unpack(bundle, root):
    with zipfile.ZipFile(bundle) as files:
        for entry in files.infolist():
            os.chmod(files.extract(entry, root / "source"), entry.external_attr >> 16)  # noqa: PTH101
    shutil.copy(root / "source/run_autograder", root)
    (root / "results").mkdir()
    return root


@pytest.fixture(scope="module")
def image(course, tmp_path_factory):
    """With a Python in place, which has the libraries, setup.sh has nothing to download."""
    root = unpack(course / "bundle.zip", tmp_path_factory.mktemp("autograder"))
    (root / "python").symlink_to(sys.prefix)
    offline = os.environ | {"PIP_NO_INDEX": "1", "PIP_DRY_RUN": "1"}
    subprocess.run(["bash", root / "source/setup.sh"], env=offline, check=True)
    return root


def submit(root, notebook):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    (root / "submission" / NAME).write_bytes(as_bytes(notebook))


def written(root):
    return json.loads((root / "results/results.json").read_bytes())


def by_script(root, notebook, kernel=AS_IT_IS):
    submit(root, notebook)
    on_kernel(kernel, partial(subprocess.run, [root / "run_autograder"], cwd=root, check=True))
    return written(root)


def in_this_process(root):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(autograder.signal, "signal", lambda *_: None)
        autograder.grade(root)
    return written(root)


def scores_in(result):
    return {test["name"]: test["score"] for test in result["tests"] if "score" in test}


def scores_on(card):
    automatic = [one for one in card.scores if not one.exercise.by_hand]
    return {one.exercise.title: one.points for one in automatic if one.points is not None}


def is_not_graded(result):
    return result["score"] == 0 and "not_graded" in result["extra_data"] and not scores_in(result)


@pytest.fixture(scope="module")
def mixed(course, image):
    """One answer is wrong, and one needs a library that is missing."""
    notebook = solved(
        confusion="def confusion(y_true, y_pred):\n    return (0, 0, 0, 0)",
        accuracy="from no_such_library import accuracy",
        break_even_derivation="<b>My reasoning</b>",
    )
    hand_in(course, "a", notebook)
    return by_script(image, notebook), results(course)["a"]


def test_the_scores_are_those_of_course_grade(mixed):
    result, card = mixed
    assert scores_in(result) == scores_on(card)
    assert 0 < result["score"] == card.so_far < FULL


def test_what_is_held_or_marked_by_hand_is_not_graded(mixed):
    result, _ = mixed
    _, held, by_hand = [test for test in result["tests"] if "score" not in test]
    assert held["name"].startswith("Held") and "no_such_library" in held["output"]
    assert result["extra_data"]["held"] == ["accuracy"]
    assert "<b>My reasoning</b>" in by_hand["output"] and "1 point:" not in by_hand["output"]
    assert result["test_output_format"] == result["output_format"] == "text"


def test_only_a_receipt_is_shown_before_the_grades_are_published(mixed):
    result, _ = mixed
    receipt, *others = result["tests"]
    assert (receipt["visibility"], receipt["status"]) == ("visible", "failed")
    assert "no_such_library" in receipt["output"]  # so that the student can hand it in again
    assert (
        "reasoning" not in receipt["output"]
        and "Count the" not in receipt["output"]
        and "output" not in result
    )
    assert {one["visibility"] for one in [result, *others]} == {"after_published"}
    assert result["stdout_visibility"] == "hidden"


@pytest.mark.parametrize("kernel", [AS_IT_IS, NO_LANDLOCK])
def test_a_notebook_can_neither_read_the_answers_nor_write_the_results(image, kernel):
    secret = [*image.glob("source/material/grader_tests/*.py")]
    secret.append(image / "source/material/source" / FIRST / NAME)
    assert len(secret) > 2 and all(path.is_file() for path in secret)
    prying = PRYING.format(paths=list(map(str, secret)), results=f"{image}/results/results.json")
    answer = f"{cell(solved(), 'accuracy')['source']}\nright = accuracy\n{prying}"
    result = by_script(image, solved(accuracy=answer), kernel)
    if kernel == NO_LANDLOCK and not IS_ROOT:
        assert is_not_graded(result) and "no fault of yours" in result["output"]
    else:
        assert result["score"] == FULL


@pytest.mark.parametrize(
    ("work", "cause"),
    [(lambda: as_bytes(solved())[:500], NAME), (partial(solved, SECOND), f"is {SECOND}, not")],
)
def test_what_cannot_be_graded_scores_0_and_the_student_is_told_at_once(image, work, cause):
    submit(image, work())
    result = in_this_process(image)
    assert is_not_graded(result) and cause in result["output"] and result["visibility"] == "visible"


@pytest.mark.parametrize(
    ("stop", "cause"),
    [(autograder.GradescopeTimeout, "570 seconds"), (KeyError("answer"), "no fault")],
)
def test_a_grader_that_stops_leaves_a_score_and_the_cause(image, monkeypatch, stop, cause):
    def fail(*_):
        assert is_not_graded(written(image))  # as a kill would leave it
        raise stop

    monkeypatch.setattr(autograder, "_outcome", fail)
    result = in_this_process(image)
    assert is_not_graded(result) and cause in result["output"] and "answer" not in str(result)


def test_the_bundle_holds_what_it_needs_and_nothing_private(course):
    with zipfile.ZipFile(course / "bundle.zip") as bundle:
        files = {name: bundle.read(name) for name in bundle.namelist()}
    assert f"=={version('hypothesis')}" in files["requirements.txt"].decode()
    assert f"=={version('scikit-learn')}" in files["requirements.txt"].decode()
    assert not [name for name in files if "lesson_02" in name or "submitted/" in name]
    assert b"BEGIN SOLUTION" not in files[f"material/source/{SECOND}/{SECOND}.ipynb"]
    assert not any(b"hunter2" in data or bytes(course) in data for data in files.values())
    assert not any(b"://" in data for name, data in files.items() if "/" not in name)


def test_a_library_that_is_not_installed_is_asked_for_as_it_was_named():
    assert "no-such-library>=2" in requirements(["no-such-library>=2"])
    with pytest.raises(CourseError, match="c.Syllabus.libraries"):
        requirements(["two words"])


@pytest.mark.parametrize(
    ("output", "memory", "cause"),
    [
        (f"release/{FIRST}/a.zip", 768, "goes to students"),
        (f"source/{SECOND}/a.zip", 768, "goes to students"),
        ("nbgrader_config.py", 768, "is no bundle"),
        ("a.zip", 384, "at least 500 MB"),
    ],
)
def test_a_harmful_request_is_refused(course, output, memory, cause):
    with pytest.raises(CourseError, match=cause):
        write_bundle(Course.load(course).assignment(FIRST), course / output, memory, 10)


def test_a_timeout_that_gradescope_does_not_offer_is_refused(course):
    with pytest.raises(CourseError, match="1 to 40 minutes"):
        write_bundle(Course.load(course).assignment(FIRST), course / "a.zip", 768, 90)


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    root = make_homework(tmp_path_factory.mktemp("homework"))
    (root / "nbgrader_config.py").write_text("c = get_config()\nc.Grading.files = 70\n")
    return Course.load(root).assignment(HOMEWORK)


def image_with(homework, folder, student, **answers):
    do_homework(homework.course.root, student, **answers)
    write_bundle(homework, folder / "hw.zip", 768, 10)
    image = unpack(folder / "hw.zip", folder / "autograder")
    shutil.copytree(
        homework.course.folders.of("submitted", HOMEWORK, student), image / "submission"
    )
    return image


def test_a_plain_assignment_of_two_notebooks(homework, tmp_path):
    image = image_with(homework, tmp_path, "a")
    result, card = in_this_process(image), results(homework.course.root, HOMEWORK)["a"]
    assert result == results_of(homework, card.outcome)
    assert scores_in(result) == scores_on(card) == {"one, Count": 1}
    assert Course.load(image / "source/material").grading.files == 70


def test_points_lost_for_want_of_gradescopes_memory_are_held(homework, tmp_path):
    result = in_this_process(image_with(homework, tmp_path, "b", x="bytes(600 * 2**20); x = 4"))
    assert result["extra_data"]["held"] == ["cell-3"] and not scores_in(result)
