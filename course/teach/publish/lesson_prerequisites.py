"""The lessons that a lesson needs, which it declares by linking to them in its opening."""

import re
from urllib.parse import unquote

from course.teach.model.assignment import Assignment
from course.workspace.lesson_links import LINK

PREREQUISITES = re.compile(r"^\*\*Prerequisites:\*\*.*(?:\n.+)*", re.MULTILINE)


def prerequisites_of(assignment: Assignment) -> list[str]:
    text = "\n\n".join(cell["source"] for one in assignment.notebooks for cell in one.cells)
    links = LINK.finditer("\n".join(PREREQUISITES.findall(text)))
    return list(dict.fromkeys(unquote(link["lesson"]) for link in links))


def missing_prerequisites(assignments: list[Assignment]) -> list[str]:
    """Return a warning for each assignment that needs a lesson which does not come before it."""
    names, warnings = [assignment.name for assignment in assignments], []
    for position, assignment in enumerate(assignments):
        for needed in prerequisites_of(assignment):
            if needed not in names[:position]:
                problem = "comes after it" if needed in names else "is left out"
                warnings.append(f"Warning: {assignment.name} needs {needed}, which {problem}.")
    return warnings
