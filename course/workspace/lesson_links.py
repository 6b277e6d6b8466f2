"""Rewrite the links between lessons to match the syllabus."""

import re
from collections.abc import Collection
from urllib.parse import quote, unquote

from course.runner.cells import is_answer, is_code
from course.workspace.cell_stamps import stamp_markdown
from course.workspace.in_memory_lesson import Lesson

LINK = re.compile(r"\[(?P<text>[^\[\]]*)\]\(\.\./(?P<lesson>[^/()]+)/[^/()]+\.ipynb(#[^()]*)?\)")
NEXT = re.compile(r"^\*\*Next:\*\*.*(\n.+)*", re.MULTILINE)


def relinked(lessons: list[Lesson]) -> list[Lesson]:
    """Return the lessons with each "Next:" link corrected, and links to other lessons removed."""
    names, done = {lesson.name for lesson in lessons}, []
    for lesson, following in zip(lessons, [*lessons[1:], None], strict=False):
        for notebook in lesson.notebooks:
            cells = []
            for cell in lesson.read(notebook)["cells"]:
                is_prose = not is_code(cell) and not is_answer(cell)
                text = _relink(cell["source"], names, following) if is_prose else cell["source"]
                if text == cell["source"]:
                    cells.append(cell)
                elif text.strip():
                    cells.append(cell | {"source": stamp_markdown(text)})
            if cells != lesson.read(notebook)["cells"]:
                lesson = lesson.with_cells(notebook, cells)
        done.append(lesson)
    return done


def _relink(text: str, names: Collection[str], following: Lesson | None) -> str:
    def next_paragraph(paragraph: re.Match[str]) -> str:
        targets = [unquote(link["lesson"]) for link in LINK.finditer(paragraph[0])]
        if not targets or (following and following.name in targets):
            return paragraph[0]
        if following is None:
            return ""
        path = quote(f"../{following.name}/{following.notebooks[0]}")
        return f"**Next:** [{following.title}]({path})."

    def unlink(link: re.Match[str]) -> str:
        return link[0] if unquote(link["lesson"]) in names else link["text"]

    return LINK.sub(unlink, NEXT.sub(next_paragraph, text))
