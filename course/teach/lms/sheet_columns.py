"""Choose the column of an LMS's sheet that belongs to an assignment."""

import re

from course.errors import CourseError
from course.teach.lms import moodle
from course.teach.lms.data_classes import Column, cell
from course.teach.lms.sheet import GradeSheet
from course.teach.model.assignment import Assignment

SMALL_WORDS = {"and", "the", "notebook", "jupyter"}
# "Homework 3" counts an instructor's homework, not our lessons.
OTHER_COUNT = re.compile(r"\b(?:assignment|homework|hw|lab|week|problem set)\W*\d*", re.IGNORECASE)


def choose_columns(
    sheet: GradeSheet, lessons: dict[Assignment, set[str]], title: str | None
) -> dict[Assignment, Column]:
    """Return each lesson's column.

    `lessons` maps each to its titles in the LMS's download. `title` is the value of --column.
    """
    if (title or sheet.lms == moodle.NAME) and len(lessons) > 1:
        raise CourseError(
            "Name the lesson that this sheet is for: course export LESSON --sheet ..."
        )
    chosen = {}
    for lesson, called in lessons.items():
        fitting = _titled(sheet, title) if title else _meant_for(lesson, called, sheet)
        if not fitting and not title and len(lessons) == 1:
            fitting = _only_and_unused(lesson, sheet)
        if len(fitting) == 1:
            chosen[lesson] = fitting[0]
    if not chosen or len(set(chosen.values())) < len(chosen):
        titles = ", ".join(repr(sheet.header_of(column)) for column in sheet.layout.columns)
        raise CourseError(
            f"Cannot tell which column of {sheet.path} to fill. Name the lesson, and give "
            f"--column TITLE. Its columns: {titles or 'none that holds points'}."
        )
    for column in chosen.values():
        if column.obstacle:
            raise CourseError(f"Cannot fill {column.title!r}: {column.obstacle}")
    return chosen


def _titled(sheet: GradeSheet, title: str) -> list[Column]:
    """Return the columns whose whole header is `title`, or else those whose title is."""
    wanted, columns = title.strip().casefold(), sheet.layout.columns
    whole = [column for column in columns if sheet.header_of(column).casefold() == wanted]
    return whole or [column for column in columns if column.title.casefold() == wanted]


def _meant_for(lesson: Assignment, called: set[str], sheet: GradeSheet) -> list[Column]:
    columns = sheet.layout.columns
    if sheet.lms == moodle.NAME:  # a worksheet is for one assignment
        return columns
    titles = [_words(title) for title in called]
    as_downloaded = [column for column in columns if _words(column.title) in titles]
    return as_downloaded or [column for column in columns if _names(column.title, lesson)]


def _only_and_unused(lesson: Assignment, sheet: GradeSheet) -> list[Column]:
    """Return the sheet's only column if it is empty and has the lesson's number, as in "Week 1"."""
    if len(sheet.layout.columns) != 1:
        return []
    column = sheet.layout.columns[0]
    cells = (cell(sheet.rows[person.row], column.index) for person in sheet.layout.people)
    is_unused = not any(text[:1].isdigit() for text in cells)
    is_numbered = _numbers(column.title) == _numbers(lesson.name)[:1]
    return [column] if is_unused and is_numbered and OTHER_COUNT.fullmatch(column.title) else []


def _names(title: str, lesson: Assignment) -> bool:
    """Whether a column's title holds the lesson's name or number, and nothing else."""
    name, heading = _words(lesson.name), _words(lesson.title)
    if _words(title) in (name, heading):
        return True
    said = _words(OTHER_COUNT.sub(" ", title))
    if not said or not set(said) <= {"lesson", *name, *heading}:
        return False
    number = name[0] if name and name[0].isdigit() else None
    if "lesson" in said:
        return said[said.index("lesson") + 1 :][:1] == [number]
    return set(name) - {number} <= set(said)


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", text.casefold())
    return [word.lstrip("0") or "0" for word in words if word not in SMALL_WORDS]


def _numbers(text: str) -> list[str]:
    return [word for word in _words(text) if word.isdigit()]
