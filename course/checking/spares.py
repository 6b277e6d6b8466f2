"""Choose the spare inputs of a check, which show that a mend of a slip is no accident."""

from collections.abc import Iterable

from course.checking.arguments import encode
from course.checking.observing import Arguments
from course.checking.values import plain

MOST_SPARES = 8
MOST_EDGE_SPARES = 3
MOST_CHARACTERS = 1000


def spare_inputs(drawn: Iterable[Arguments], hidden: Iterable[Arguments]) -> list[Arguments]:
    """Those of `drawn` that are small, and are not among the `hidden`."""
    secret = {repr(plain(given)) for given in filter(_is_small, hidden)}
    return [given for given in filter(_is_small, drawn) if repr(plain(given)) not in secret]


def _is_small(arguments: Arguments) -> bool:
    """Whether they would take little room in the table of checks, and can be written there."""
    try:
        return len(repr(encode(arguments))) <= MOST_CHARACTERS
    except TypeError:
        return False
