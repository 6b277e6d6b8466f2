"""Render the pages' Jinja templates, with autoescaping."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from course.checking.verdict import as_html
from course.teach.model.exercise import GENERATED_ID
from course.teach.model.marking_guide import model_answer
from course.teach.pages.safe_markdown import prose_html
from course.teach.template_loader import templates_in
from course.teach.times import describe


def render(name: str, /, **values: object) -> str:
    return _environment().get_template(f"{name}.html").render(values)


@cache
def _environment() -> Environment:
    filters: dict[str, Callable[..., Any]] = {
        "number": lambda value: f"{round(value, 2):g}",
        "per_cent": "{:.0%}".format,
        "brief": lambda name: re.sub(r"^(\d+)-.*", r"\1", name),
        "words": lambda text: Markup(as_html(text)),
        "prose": prose_html,
        "cell_name": lambda name: "Another answer" if GENERATED_ID.fullmatch(name) else name,
        "model_answer": model_answer,
        "moment": describe,
    }
    return templates_in("course.teach.pages", filters)
