"""Add worked solutions to a lesson: folded under each exercise, and for `check.solution`."""

import re

from course.checking.solutions import SOLUTIONS_FILE, dump_solutions
from course.runner.cells import Cell, checked_name, grade_id, is_answer, is_code, is_task, is_test
from course.teach.model.assignment import Assignment
from course.teach.model.marking_guide import BULLET, without_delimiters
from course.workspace.cell_stamps import stamp_markdown
from course.workspace.in_memory_lesson import Lesson, files_in

# A line such as `total = ...`, which only shows the student what to fill in.
BLANK_TO_FILL = re.compile(r"^\w+(?:, \w+)* = \.\.\..*\n", re.MULTILINE)
GUIDE_HEADING = re.compile(r"^\*\*Marking guide\W*$", re.MULTILINE)
SELF_MARKING_HEADING = "**Mark your own answer.** Add up the points of the lines that it meets."


def with_solutions(lesson: Lesson, assignment: Assignment) -> Lesson:
    everything: dict[str, str] = {}
    for notebook in assignment.notebooks:
        released = {grade_id(cell): cell["source"] for cell in notebook.cells}
        solutions = {
            grade_id(cell): _solution_markdown(cell, assignment)
            for cell in notebook.source_cells
            if (is_answer(cell) or is_task(cell)) and cell["source"] != released.get(grade_id(cell))
        }
        cells = lesson.read(notebook.file_name)["cells"]
        lesson = lesson.with_cells(notebook.file_name, _with_folds(cells, solutions))
        everything |= solutions
    extras = files_in(assignment.course.root / "grader_tests" / "self_study" / assignment.name)
    return lesson.with_files(extras | {SOLUTIONS_FILE: dump_solutions(everything)})


def _solution_markdown(cell: Cell, assignment: Assignment) -> str:
    """Return an answer cell of source/ as Markdown."""
    if not is_code(cell):
        text = without_delimiters(cell["source"])
        return BULLET.sub(_guide_line, GUIDE_HEADING.sub(SELF_MARKING_HEADING, text)).strip()
    code = without_delimiters(BLANK_TO_FILL.sub("", cell["source"]))
    declaration = assignment.declarations.get(grade_id(cell))
    return f"```python\n{code}\n```\n\n{declaration.explanation if declaration else ''}".strip()


def _guide_line(bullet: re.Match[str]) -> str:
    points, text = bullet.groups()
    return f"- **{points} {'point' if float(points) == 1 else 'points'}:** {text}\n"


def _with_folds(cells: list[Cell], solutions: dict[str, str]) -> list[Cell]:
    """Insert each folded solution after its answer cell and the checks that follow it."""
    done: list[Cell] = []
    waiting: list[Cell] = []
    for cell in cells:
        if not (is_test(cell) or (is_code(cell) and checked_name(cell))):
            done, waiting = done + waiting, []
        done.append(cell)
        if grade_id(cell) in solutions:
            waiting.append(_fold(cell, solutions[grade_id(cell)], number=len(done)))
    return done + waiting


def _fold(answer: Cell, solution: str, number: int) -> Cell:
    label = "Show a worked solution" if is_code(answer) else "Show a model answer"
    text = f"<details><summary><b>{label}</b></summary>\n\n{solution}\n\n</details>"
    fields = {"id": f"solution-{number}", "metadata": {}, "source": stamp_markdown(text)}
    return {"cell_type": "markdown", **fields}
