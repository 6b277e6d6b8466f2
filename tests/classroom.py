"""A scratch copy of the sample course, and notebooks to hand in to it."""

import contextlib
import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

from nbgrader.api import Gradebook
from typer.testing import CliRunner

from course.cli import make_app
from course.errors import CourseError
from course.layout import notebook_in
from course.runner.cells import grade_id
from course.teach.build.pipeline import build
from course.teach.demo.synthetic_answers import model_answers, synthetic_notebook
from course.teach.grader import Grader
from course.teach.model.course import Course

SCRIPTS = Path(sysconfig.get_path("scripts"))
# For nbgrader and Jupyter, which look for programs on PATH. `course` must do without.
ACTIVATED = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
SAMPLE = Path(__file__).with_name("sample")
FIRST, SECOND = "01-confusion-matrix", "02-precision-recall-f1"
FULL = 20  # the first lesson's automatic points
WRITTEN = "break-even-derivation"
NAME = f"{FIRST}.ipynb"


def make_course(root, lessons=(FIRST,), origin=SAMPLE, **settings):
    for stage in ("source", "release"):
        for lesson in lessons:
            shutil.copytree(origin / stage / lesson, root / stage / lesson)
    shutil.copytree(origin / "grader_tests", root / "grader_tests")
    shutil.copy(origin / "nbgrader_config.py", root)
    if origin != SAMPLE:  # an instructor's settings may name lessons that were not copied
        _keep_settings_for(lessons, root, Course.load(origin))
    configure(root, **settings)
    return root


def _keep_settings_for(lessons, root, origin):
    names = origin.folders.assignments_in("source")
    points = {
        f"{lesson}/{exercise}": value
        for lesson in lessons
        for exercise, value in origin.syllabus.points_in(lesson, names).items()
    }
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(f"\nc.Syllabus.update(lessons=[], private=[], points={points!r})\n")


def configure(root, **settings):
    with (root / "nbgrader_config.py").open("a") as config:
        config.writelines(f"c.Grading.{name} = {value!r}\n" for name, value in settings.items())


def solved(lesson=FIRST, origin=SAMPLE, **changes):
    changes = {name.replace("_", "-"): text for name, text in changes.items()}
    return synthetic_notebook(origin, lesson, model_answers(origin, lesson) | changes)


def automatic_points(card):
    """The most that a student can earn before marking."""
    return sum(one.exercise.points for one in card.scores if not one.exercise.by_hand)


def blank(lesson=FIRST, origin=SAMPLE):
    return synthetic_notebook(origin, lesson, {})


def position(notebook, name):
    return [grade_id(cell) for cell in notebook["cells"]].index(name)


def cell(notebook, name):
    return notebook["cells"][position(notebook, name)]


def code(source):
    return prose(source) | {"cell_type": "code", "outputs": [], "execution_count": None}


def prose(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def with_cell(source, notebook=None, before="accuracy"):
    notebook = notebook or solved()
    notebook["cells"].insert(position(notebook, before), code(source))
    return notebook


def as_bytes(content):
    text = json.dumps(content) if isinstance(content, dict) else content
    return text.encode() if isinstance(text, str) else text


def hand_in(root, student, content, name=None, lesson=FIRST):
    path = root / "submitted" / student / lesson / (name or f"{lesson}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def grade(root, lesson=FIRST):
    course = Course.load(root)
    (summary,) = Grader(course).grade(course.choose(lesson))
    return summary


def rebuild(root, lesson=FIRST):
    course = Course.load(root)
    return build(course, course.choose(lesson))


def results(root, lesson=FIRST):
    return {result.student: result for result in grade(root, lesson).scorecards}


def score(result, exercise):
    return next(one for one in result.scores if one.exercise.name == exercise)


def feedback_page(root, student, lesson=FIRST):
    return root / "feedback" / student / lesson / f"{lesson}.html"


def feedback(root, student):
    return feedback_page(root, student).read_text()


def autograded(root, student):
    return notebook_in(root / "autograded" / student, FIRST)


def gradebook(root):
    return Gradebook(f"sqlite:///{root}/gradebook.db", "judging-a-classifier")


def mark_by_hand(root, student, points, comment=None):
    with gradebook(root) as book:
        found = book.find_grade(WRITTEN, FIRST, FIRST, student)
        found.manual_score, found.needs_manual_grade = points, False
        book.find_comment(WRITTEN, FIRST, FIRST, student).manual_comment = comment
        book.db.commit()


def edit_source(root, change):
    path = notebook_in(root / "source", FIRST)
    notebook = json.loads(path.read_bytes())
    for one in notebook["cells"]:
        one["source"] = "".join(one["source"])
    change(notebook)
    path.write_text(json.dumps(notebook))


def run(folder, program, *arguments, status=0, **environment):
    """The command's output, once it has ended with `status`."""
    done = subprocess.run(
        [SCRIPTS / program, *map(str, arguments)],
        cwd=folder,
        env=(os.environ if program == "course" else ACTIVATED) | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def command(root, *arguments, status=0):
    """Run `course` in this process, which is much faster than `run`, and return what it prints."""
    with contextlib.chdir(root):
        done = CliRunner().invoke(make_app(), list(map(str, arguments)))
    if done.exception and not isinstance(done.exception, CourseError | SystemExit):
        raise done.exception
    error = str(done.exception) if isinstance(done.exception, CourseError) else ""
    assert done.exit_code == status, done.output + error
    return done.output + error


def set_syllabus(root, **settings):
    with (root / "nbgrader_config.py").open("a") as config:
        config.writelines(f"c.Syllabus.{name} = {value!r}\n" for name, value in settings.items())
