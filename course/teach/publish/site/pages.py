"""The site's files: its pages, their style sheet and scripts, and the search index."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from markupsafe import Markup

from course.checking.solutions import SOLUTIONS_FILE
from course.config import Syllabus
from course.layout import CHECKS_FILE
from course.teach.publish.github_urls import Repository
from course.teach.publish.jinja_env import render
from course.teach.publish.site import glossary_page
from course.teach.publish.site.lesson_page import LessonPage
from course.teach.publish.site.markdown import MarkdownRenderer
from course.teach.publish.site.mathjax import mathjax_files
from course.teach.publish.site.notebooks import cells_html
from course.teach.publish.site.search import search_index
from course.workspace.in_memory_lesson import Files, Lesson


@dataclass(frozen=True)
class Site:
    syllabus: Syllabus
    lessons: list[Lesson]
    repository: Repository
    self_study: bool
    glossary: str  # Markdown, or empty if the course has no glossary

    @cached_property
    def pages(self) -> list[LessonPage]:
        return [LessonPage(lesson, name) for lesson in self.lessons for name in lesson.notebooks]

    @cached_property
    def cards(self) -> list[tuple[LessonPage, Markup]]:
        renderer = MarkdownRenderer()
        return [(page, renderer.html(page.card)) for page in self.pages if page.card]

    def files(self, guide: str) -> Files:
        """Return every file of the site. `guide` is the student's guide, as Markdown."""
        searched = {page.path: self._lesson(index) for index, page in enumerate(self.pages)}
        searched["guide.html"] = self._guide(guide)
        if self.glossary.strip():
            searched["glossary.html"] = self._glossary()
        texts = searched | {
            "index.html": render("site/index.html", site=self, root=""),
            "search.html": render("site/search.html", site=self, root=""),
            "search-index.js": search_index(searched),
            **{name: render(f"site/{name}") for name in ("site.css", "site.js", "search.js")},
            ".nojekyll": "",  # GitHub Pages then serves the files as they are
        }
        if self.cards:
            texts["cards.html"] = render("site/cards.html", site=self, root="")
        encoded = {name: text.encode() for name, text in texts.items()}
        return self._linked_files() | mathjax_files() | encoded

    def _lesson(self, index: int) -> str:
        page, renderer = self.pages[index], MarkdownRenderer()
        body = cells_html(page.cells, renderer)
        return render(
            "site/lesson.html",
            site=self,
            root="../",
            page=page,
            body=body,
            headings=renderer.headings,
            before=self.pages[index - 1] if index else None,
            after=next(iter(self.pages[index + 1 :]), None),
        )

    def _guide(self, text: str) -> str:
        renderer = MarkdownRenderer()
        body = renderer.html(text)
        return render("site/guide.html", site=self, root="", body=body, headings=renderer.headings)

    def _glossary(self) -> str:
        return render(
            "site/glossary.html",
            site=self,
            root="",
            introduction=glossary_page.introduction(self.glossary),
            entries=glossary_page.entries(self.glossary),
        )

    def _linked_files(self) -> Files:
        """Return the images and data files that a notebook's text mentions."""
        return {
            f"{page.lesson.name}/{name}": content
            for page in self.pages
            for name, content in page.lesson.files.items()
            if name not in (*page.lesson.notebooks, CHECKS_FILE, SOLUTIONS_FILE)
            if any(name in text or quote(name) in text for text in page.texts)
        }
