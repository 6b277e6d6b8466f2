"""Import a notebook's libraries before its time is counted."""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress

from course.runner.cells import Cell, is_code

IMPORT = re.compile(r"^(?:import [\w., ]+|from [\w.]+ import (?:\([^)]*\)|[\w, ]+))", re.MULTILINE)


def imports_in(cells: Iterable[Cell]) -> list[str]:
    """Return the import statements at the top level of the cells."""
    return [line for cell in cells if is_code(cell) for line in IMPORT.findall(cell["source"])]


def preload(imports: Iterable[str]) -> None:
    for statement in dict.fromkeys(imports):
        with suppress(Exception):  # it will fail again in the notebook, where it can be seen
            exec(statement, {})
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        # The first figure loads a backend and fonts.
        pyplot.subplots()[0].tight_layout()
        pyplot.close("all")
