"""The Jinja settings that the pages, the edition and the quizzes share."""

from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def templates_in(
    package: str,
    filters: dict[str, Callable[..., Any]],
    autoescape: bool | Callable[[str | None], bool] = True,
    keep_trailing_newline: bool = False,
) -> Environment:
    """Return an environment for the templates/ folder of a package."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=autoescape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=keep_trailing_newline,
        auto_reload=False,
    )
    environment.filters |= filters
    return environment
