"""A decorator for optional advice, so that a bug in it cannot stop a check."""

import os
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")
STRICT = "COURSE_STRICT_ADVICE"  # the tests set this environment variable


def fallible(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned | None]:
    """Make `function` return None in place of raising an exception, unless STRICT is set."""

    @wraps(function)
    def wrapper(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned | None:
        try:
            return function(*args, **kwargs)
        except Exception:
            if os.environ.get(STRICT):
                raise
            return None

    return wrapper
