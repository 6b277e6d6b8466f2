"""Add the cells that a notebook needs in Colab: links, installation, and how to hand in."""

import re
from dataclasses import dataclass

from course.checking.solutions import SOLUTIONS_FILE
from course.layout import CHECKS_FILE
from course.runner.cells import Cell, is_answer, is_code, is_graded
from course.teach.publish.github_urls import Repository
from course.teach.publish.jinja_env import render
from course.teach.publish.package import Package
from course.workspace.cell_stamps import stamp_code, stamp_markdown
from course.workspace.in_memory_lesson import Lesson
from course.workspace.lesson_links import NEXT

# The lessons say this above their first code cell, which is about to become their second.
RUN_ONE = re.compile(r"Run the next cell first(\W+with Shift\+Enter): it loads")
RUN_TWO = r"Run the next two cells first\1: they load"


@dataclass(frozen=True)
class Colab:
    repository: Repository
    package: Package
    self_study: bool

    def prepare(self, lessons: list[Lesson]) -> list[Lesson]:
        """Return the lessons with those cells added to each notebook."""
        order = [(lesson, notebook) for lesson in lessons for notebook in lesson.notebooks]
        done = {lesson.name: lesson for lesson in lessons}
        for (lesson, notebook), following in zip(order, [*order[1:], None], strict=True):
            cells = self._cells(lesson, notebook, following)
            done[lesson.name] = done[lesson.name].with_cells(notebook, cells)
        return list(done.values())

    def _cells(
        self, lesson: Lesson, notebook: str, following: tuple[Lesson, str] | None
    ) -> list[Cell]:
        found_in_package = {*lesson.notebooks, CHECKS_FILE, SOLUTIONS_FILE}
        values = vars(self) | {
            "lesson": lesson,
            "notebook": notebook,
            "following": following,
            "files": [name for name in lesson.files if name not in found_in_package],
        }
        cells = lesson.read(notebook)["cells"]
        first = next((index for index, cell in enumerate(cells) if is_code(cell)), None)
        if first is not None:
            cells[:first] = map(_mentioning_two_cells, cells[:first])
            cells.insert(first, _code("fetch", render("cells/fetch.py", **values)))
        ends_with_next = cells and not is_code(cells[-1]) and NEXT.search(cells[-1]["source"])
        ending = render("cells/hand-in.md", **values, is_graded=any(map(is_graded, cells)))
        if ending.strip():
            cells.insert(-1 if ends_with_next else len(cells), _markdown("hand-in", ending))
        return [_markdown("links", render("cells/links.md", **values)), *cells]


def _mentioning_two_cells(cell: Cell) -> Cell:
    if is_answer(cell) or not RUN_ONE.search(cell["source"]):
        return cell
    return cell | {"source": stamp_markdown(RUN_ONE.sub(RUN_TWO, cell["source"]))}


def _markdown(name: str, text: str) -> Cell:
    fields = {"id": f"edition-{name}", "metadata": {}, "source": stamp_markdown(text)}
    return {"cell_type": "markdown", **fields}


def _code(name: str, text: str) -> Cell:
    fields = {"id": f"edition-{name}", "metadata": {}, "source": stamp_code(text)}
    return {"cell_type": "code", **fields, "execution_count": None, "outputs": []}
