"""A small plain nbgrader assignment, and what a marker's page would save for it."""

import base64
import io
import json
import re

from classroom import code, hand_in, rebuild
from PIL import Image

from course.runner.cells import grade_id, read_notebook
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.grading_results import save
from course.teach.gradebook.scorecards import scorecards_of
from course.teach.marking.marker_pages import hand_out
from course.teach.model.course import Course
from course.teach.model.outcome import Outcome
from course.teach.score.submission import GradedSubmission

HOMEWORK = "hw"
SCRIPT = "</script></template><img src=x onerror='window.ran = 1'><script>window.ran = 1</script>"
GUIDE = """=== BEGIN SOLUTION ===
Most flags are wrong when the class is rare.

- 1 point: names the prevalence, $\\rho$.
- 0.5 points: counts the false alarms,
  by any route.
- 0.5 points: draws the conclusion.
=== END SOLUTION ==="""


def graded_cell(kind, source, name, points=None, *, solution=False, task=False):
    grading = {"schema_version": 3, "grade_id": name, "solution": solution, "task": task}
    grading |= {"grade": points is not None and not task, "locked": not solution}
    grading |= {} if points is None else {"points": points}
    cell = {"cell_type": kind, "metadata": {"nbgrader": grading}, "source": source}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def make_homework(root, names=(HOMEWORK,)):
    """Two notebooks, which both use the id `cell-1`."""
    solution = "### BEGIN SOLUTION\n{}\n### END SOLUTION".format
    notebooks = {
        "one": [
            {"cell_type": "markdown", "metadata": {}, "source": "## Why\n\nWhy is precision low?"},
            graded_cell("markdown", GUIDE, "cell-1", 2, solution=True),
            {"cell_type": "markdown", "metadata": {}, "source": "## Count\n\nSet `x` to four."},
            graded_cell("code", solution("x = 4"), "cell-2", solution=True),
            graded_cell("code", "assert x == 4", "cell-3", 1),
        ],
        "two": [
            graded_cell("code", solution("print('tidy')"), "cell-1", 3, solution=True),
            graded_cell("markdown", "Draw a curve.", "drawing", 4, task=True),
        ],
    }
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    for name in names:
        (folder := root / "source" / name).mkdir(parents=True)
        for stem, cells in notebooks.items():
            document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
            (folder / f"{stem}.ipynb").write_text(json.dumps(document))
    rebuild(root, None)
    return root


def do_homework(root, student, why="It is rare.", x="x = 4", tidy="print(1)", pasted=None):
    for stem, answers in {"one": {"cell-1": why, "cell-2": x}, "two": {"cell-1": tidy}}.items():
        notebook = read_notebook(root / "release" / HOMEWORK / f"{stem}.ipynb")
        for cell in notebook["cells"]:
            cell["source"] = answers.get(grade_id(cell)) or cell["source"]
            if pasted and (stem, grade_id(cell)) == ("one", "cell-1"):
                cell["attachments"] = {"p.png": {"image/png": base64.b64encode(pasted).decode()}}
        if stem == "two":  # for the task
            notebook["cells"].append(code("# a curve\nfor x in [9]:\n    print(x * 9)"))
        hand_in(root, student, notebook, f"{stem}.ipynb", HOMEWORK)


def photograph(kind="JPEG", size=(300, 200)):
    Image.linear_gradient("L").resize(size).save(content := io.BytesIO(), kind)
    return content.getvalue()


def enter_findings(root, findings, lesson=HOMEWORK, times=None):
    """Put what grading would have found in the gradebook, by student and exercise's key."""
    course = Course.load(root)
    with open_gradebook(course) as db:
        batch = {
            student: GradedSubmission(
                Outcome("", findings=own, work=repr(own)), (times or {}).get(student)
            )
            for student, own in findings.items()
        }
        save(Book(db, course.assignment(lesson)), batch)


def cards_of(root, lesson=HOMEWORK):
    course = Course.load(root)
    with open_gradebook(course) as db:
        return {card.student: card for card in scorecards_of(Book(db, course.assignment(lesson)))}


def data_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text())[1])


def mark_on_page(root, lesson, marker, points, comment="", time=1):
    """Write a new marking page, and return the file that gives `points` to each of its answers."""
    (page,) = hand_out(Course.load(root).assignment(lesson), [marker]).pages
    marks = [
        {"answer": answer["id"], "version": answer["version"], "out_of": question["points"]}
        | {"points": points, "comment": comment, "time": time, "lines": []}
        for question in data_of(page)["questions"]
        for answer in question["answers"]
    ]
    path = root / f"marks-{lesson}-{marker}.json"
    path.write_text(json.dumps({"format": 1, "lesson": lesson, "marker": marker, "marks": marks}))
    return path
