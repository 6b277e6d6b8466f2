"""One notebook's page, and what the other pages say about it."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from markupsafe import Markup

from course.runner.cells import Cell, is_answer, is_code, is_graded
from course.teach.publish.site.markdown import page_of, paragraphs, without_links
from course.workspace.in_memory_lesson import Lesson

CARD_HEADING = "## Summary card"
NUMBERED_TITLE = re.compile(r"(\d+) · (.+)")
TOPICS = re.compile(r"^\*\*Topics:\*\* *(.+?)\.? *$", re.MULTILINE)
MINUTES = re.compile(r"\babout (\d+) minutes(?:, in \d+ sittings?|\.(?!\*))", re.IGNORECASE)
AFTER_QUESTION = re.compile(r"(?<=\?)\s[^?*`$\]]*\Z")
EXPLORER = 'class="course-explorer'


@dataclass(frozen=True)
class LessonPage:
    lesson: Lesson
    notebook: str

    @cached_property
    def cells(self) -> list[Cell]:
        return self.lesson.read(self.notebook)["cells"]

    @cached_property
    def title(self) -> str:
        return self.lesson.title_of(self.notebook)

    @property
    def number_and_name(self) -> tuple[str, str]:
        numbered = NUMBERED_TITLE.fullmatch(self.title)
        return (numbered[1], numbered[2]) if numbered else ("", self.title)

    @property
    def path(self) -> str:
        return f"{self.lesson.name}/{page_of(self.notebook)}"

    @property
    def url(self) -> str:
        return quote(self.path)

    @property
    def texts(self) -> list[str]:
        """The source of each Markdown cell that is not an answer."""
        return [cell["source"] for cell in self.cells if not is_code(cell) and not is_answer(cell)]

    @property
    def opening(self) -> Markup:
        """The first cell's text up to its opening question, or else its first paragraph."""
        found = paragraphs(self.texts[0]) if self.texts else []
        last = next((index for index, text in enumerate(found) if "?" in text), 0)
        return without_links(AFTER_QUESTION.sub("", " ".join(found[: last + 1])))

    @property
    def topics(self) -> Markup:
        stated = TOPICS.search("\n".join(self.texts))
        return without_links(stated[1] if stated else "")

    @property
    def minutes(self) -> str:
        """The time that the opening states for the whole lesson, if any."""
        stated = MINUTES.search("\n".join(self.texts).partition("\n## ")[0])
        return stated[1] if stated else ""

    @property
    def exercises(self) -> int:
        return sum(map(is_graded, self.cells))

    @property
    def card(self) -> str:
        """The summary card's Markdown, without its heading."""
        cards = [text for text in self.texts if text.startswith(CARD_HEADING)]
        return "\n\n".join(text.partition("\n")[2] for text in cards)

    @property
    def explorers(self) -> list[Markup]:
        outputs = [output for cell in self.cells for output in cell.get("outputs", ())]
        pages = ["".join(output.get("data", {}).get("text/html", "")) for output in outputs]
        return [Markup(page) for page in pages if EXPLORER in page]
