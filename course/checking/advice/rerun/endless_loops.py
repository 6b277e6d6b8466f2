"""Find a `while` loop that never ends, before a check calls the function with no time limit."""

import ast
import sys
import time
from collections.abc import Sequence
from types import FrameType
from typing import Any

from course.checking.advice.rerun.child_process import OutOfTime
from course.checking.advice_text import Clue
from course.checking.call_inputs import copy_of
from course.checking.function_source import Source, helpers_of
from course.checking.muted_output import muted
from course.checking.observed_calls import Arguments, result_of

SECONDS = 3.0  # of processor time, for one small example


def find_endless_loop(function: Any, inputs: Sequence[Arguments]) -> tuple[int, Clue] | None:
    """The index of the first input on which the function does not finish, and a clue."""
    if not (source := Source.of(function)):
        return None
    loops = {
        (one.tree.name, node.lineno): one.line(node.lineno)
        for one in [source, *helpers_of(function, source).values()]
        for node in ast.walk(one.tree)
        if isinstance(node, ast.While)
    }

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        # At the loop's first line, no `try` inside the loop can catch the exception.
        line = loops.get((frame.f_code.co_qualname.partition(".")[0], frame.f_lineno))
        if line and time.process_time() > deadline:
            raise OutOfTime(line)
        return trace

    previous = sys.gettrace()
    for index, arguments in enumerate(inputs if loops else ()):
        deadline = time.process_time() + SECONDS
        with muted():
            try:
                sys.settrace(trace)
                result_of(function, tuple(map(copy_of, arguments)))
            except OutOfTime as error:
                hint = f"It is still in the loop at {error}. What should end that loop?"
                return index, Clue("Never finishes", hint)
            finally:
                sys.settrace(previous)
    return None
