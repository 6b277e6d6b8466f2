"""Replace a student's folder in submitted/ atomically, and keep the old one in superseded/."""

import shutil
from pathlib import Path

from course.files import remove_folder
from course.teach.lms.data_classes import folder_name
from course.teach.model.assignment import Assignment

SUPERSEDED = "superseded"


def empty_draft(assignment: Assignment) -> Path:
    """Return an unused temporary path at which to assemble a submission."""
    draft = assignment.course.root / ".draft"
    remove_folder(draft)
    return draft


def place(draft: Path, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(draft, folder)


def superseded_folder(assignment: Assignment, student: str) -> Path:
    return assignment.course.root / SUPERSEDED / student / assignment.name


def supersede(assignment: Assignment, student: str, label: str) -> None:
    aside = superseded_folder(assignment, student) / folder_name(label)
    while aside.exists():
        aside = aside.with_name(f"{aside.name}+")
    place(assignment.course.folders.of("submitted", assignment.name, student), aside)
