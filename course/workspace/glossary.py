"""The glossary, docs/glossary.md, with its links adapted to the lessons in use."""

import re
from pathlib import Path
from urllib.parse import unquote

from course.layout import students_guide
from course.workspace.in_memory_lesson import Lesson

GLOSSARY_FILE = "glossary.md"
RELEASE = "../release/"  # where the lessons are, seen from docs/
LINK = re.compile(
    rf"(?P<comma>, )?\[(?P<text>[^\[\]]*)\]\({re.escape(RELEASE)}"
    r"(?P<target>(?P<lesson>[^/()]+)/(?:[^()]|\([^()]*\))*)\)"
)
COMMA_AT_START_OF_CELL = re.compile(r"(?<=\| ), ")


def glossary_path(root: Path) -> Path:
    """Return the path of the course's own glossary, or else of the one in the package."""
    own = root / "docs" / GLOSSARY_FILE
    return own if own.is_file() else students_guide().with_name(GLOSSARY_FILE)


def glossary_for(root: Path, lessons: list[Lesson], lessons_at: str) -> str:
    """Return the glossary as Markdown, or an empty string if there is none.

    Links to `lessons` start with `lessons_at`. Links to any other lesson are removed.
    """
    path, names = glossary_path(root), {lesson.name for lesson in lessons}
    if not path.is_file():
        return ""

    def adapted(link: re.Match[str]) -> str:
        if unquote(link["lesson"]) not in names:
            return ""
        return f"{link['comma'] or ''}[{link['text']}]({lessons_at}{link['target']})"

    return COMMA_AT_START_OF_CELL.sub("", LINK.sub(adapted, path.read_text(encoding="utf-8")))
