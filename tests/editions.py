"""This course's editions, each put together once for all the tests in a process."""

import json
from functools import cache

from lessons import ALL_LESSONS, ROOT

from course.config import Syllabus
from course.files import write_atomically
from course.runner.cells import grade_id, parse_notebook
from course.teach.demo.synthetic_answers import model_answers
from course.teach.model.course import Course
from course.teach.publish.edition import edition_files
from course.teach.publish.github_urls import Repository
from course.teach.publish.site.pages import Site
from course.workspace.in_memory_lesson import Lesson

REPOSITORY = Repository("a-school/lessons")


@cache
def edition(*, self_study=False):
    course = Course.load(ROOT)
    course.syllabus.lessons = ALL_LESSONS
    return edition_files(course, REPOSITORY, self_study)


def small_site(cells_by_lesson, glossary=""):
    """The files of a site for the given cells. A string stands for a Markdown cell."""
    lessons = []
    for name, given in cells_by_lesson.items():
        markdown = {"cell_type": "markdown", "metadata": {}}
        cells = [markdown | {"source": one} if isinstance(one, str) else one for one in given]
        lessons.append(Lesson(name, {f"{name}.ipynb": json.dumps({"cells": cells}).encode()}))
    return Site(Syllabus(), lessons, REPOSITORY, False, glossary).files("# Guide")


def under(folder, files):
    return {
        name.removeprefix(f"{folder}/"): content
        for name, content in files.items()
        if name.startswith(f"{folder}/")
    }


def write(files, folder):
    for name, content in files.items():
        write_atomically(folder / name, content)
    return folder


def worked(published, lesson):
    """A published notebook, with the model answers typed into it."""
    notebook, answers = parse_notebook(published), model_answers(ROOT, lesson)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(grade_id(cell), cell["source"])
    return notebook


def as_colab_saves(notebook):
    """In nbformat 4.0, where a cell has no id but one of Colab's own in its metadata."""
    cells = [
        {key: value for key, value in cell.items() if key != "id"}
        | {"source": "".join(cell["source"]).splitlines(keepends=True)}
        | {"metadata": cell["metadata"] | {"id": f"colab{number}"}}
        for number, cell in enumerate(notebook["cells"])
    ]
    metadata = {"colab": {"provenance": []}, "kernelspec": {"name": "python3"}}
    return {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells}
