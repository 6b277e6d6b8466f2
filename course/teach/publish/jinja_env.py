"""Render the edition's Jinja templates. Values are escaped in HTML templates."""

import json
from functools import cache, partial
from urllib.parse import quote

from jinja2 import Environment, select_autoescape

from course.teach.template_loader import templates_in


def render(name: str, /, **values: object) -> str:
    return _environment().get_template(f"{name}.jinja").render(values)


@cache
def _environment() -> Environment:
    return templates_in(
        "course.teach.publish",
        {"quoted": partial(json.dumps, ensure_ascii=False), "url": quote},
        autoescape=select_autoescape(["html.jinja"]),
        keep_trailing_newline=True,
    )
