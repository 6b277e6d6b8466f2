"""Call an answer and record what happened. Nothing here knows what should have happened."""

import copy
import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from course.checking.values import MOST_CHARACTERS, Plain, plain

Arguments = tuple[Any, ...]

# Code that would do the exercise for the student.
READY_MADE = (
    "sklearn.metrics",
    "sklearn.calibration",
    "scipy.stats._binomtest",
    "course.figures",
    "course.explorers",
)
# Tracing slows a loop down, and a borrowed answer shows itself early.
MOST_CALLS_WATCHED = 500


@dataclass(frozen=True)
class Result:
    """One call, or one variable: its value, or else the error that it raised."""

    value: Plain = None
    error: str = ""
    detail: str = ""


@dataclass
class Observation:
    results: list[Result] = field(default_factory=list)
    printed: bool = False
    changed_argument: bool = False
    borrowed_from: str = ""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"results": [vars(result) for result in self.results]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Observation":
        """Rebuild one from a process that may have sent anything."""
        results = [
            Result(item["value"], str(item["error"])[:80], str(item["detail"])[:MOST_CHARACTERS])
            for item in data["results"]
        ]
        borrowed_from = data["borrowed_from"] if data["borrowed_from"] in READY_MADE else ""
        return cls(results, bool(data["printed"]), bool(data["changed_argument"]), borrowed_from)


class CappedText(io.TextIOBase):
    """A stream that keeps its first `limit` characters and counts the rest."""

    def __init__(self, limit: int) -> None:
        self.limit, self.text, self.length = limit, "", 0

    def write(self, text: str) -> int:
        self.text += text[: self.limit - len(self.text)]
        self.length += len(text)
        return len(text)


def observe(answers: Sequence[object], cases: Sequence[Arguments] | None) -> Observation:
    """Call one function on each of `cases`; with no cases, read the answers as values.

    An answer that is still `...` has not been attempted.
    """
    observation = Observation()
    output = CappedText(0)
    with (
        redirect_stdout(output),
        redirect_stderr(CappedText(0)),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        if cases is None:
            observation.results = [_result_of(lambda x: x, (answer,)) for answer in answers]
        for arguments in cases or ():
            given = tuple(map(_copy, arguments))
            with _watching_for_borrowing(observation):
                observation.results.append(_result_of(answers[0], given))
            observation.changed_argument |= not all(map(_unchanged, arguments, given))
    observation.printed = output.length > 0
    return observation


def _result_of(function: Any, arguments: Arguments) -> Result:
    try:
        value = function if function is ... else function(*arguments)
        return Result(error="NotImplementedError") if value is ... else Result(plain(value))
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        return Result(error=type(error).__name__, detail=str(error)[:MOST_CHARACTERS])


def _copy(argument: object) -> object:
    nested = isinstance(argument, list) and argument and isinstance(argument[0], list)
    return copy.deepcopy(argument) if nested else copy.copy(argument)


def _unchanged(before: object, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    return before is after or before == after


@contextmanager
def _watching_for_borrowing(observation: Observation) -> Iterator[None]:
    calls = 0

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        nonlocal calls
        calls += 1
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(READY_MADE):
            observation.borrowed_from = next(filter(module.startswith, READY_MADE))
        if observation.borrowed_from or calls > MOST_CALLS_WATCHED:
            sys.settrace(None)

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous)
