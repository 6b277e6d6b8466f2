"""Call an answer and record what it does. Nothing here knows the expected results."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from course.checking.call_inputs import copy_of, is_unchanged
from course.checking.forbidden_calls import CallWatcher
from course.checking.function_source import has_leftover_raise
from course.checking.muted_output import muted
from course.checking.plain_values import MAX_CHARACTERS, Plain, plain

Arguments = tuple[Any, ...]


@dataclass(frozen=True)
class Result:
    """The value of one call or one variable, or else the exception that the call raised."""

    value: Plain = None
    error: str = ""  # the name of the exception's type
    detail: str = ""  # its message
    # The exception object, with its traceback. It never leaves the process that raised it.
    raised: BaseException | None = field(default=None, compare=False, repr=False)


@dataclass
class Observation:
    results: list[Result] = field(default_factory=list)
    printed: bool = False
    changed_argument: bool = False
    forbidden_module: str = ""  # the first that the answer called
    leftover_raise: bool = False  # whether `raise NotImplementedError()` is beside other code
    seconds: list[float] = field(default_factory=list, compare=False)  # for each call

    @property
    def is_blank(self) -> bool:
        return all(result.error == "NotImplementedError" for result in self.results)

    def to_json(self) -> dict[str, Any]:
        results = [{"value": r.value, "error": r.error, "detail": r.detail} for r in self.results]
        return vars(self) | {"results": results}

    @classmethod
    def from_json(cls, data: Any) -> "Observation":
        """Rebuild an observation from untrusted data. Raises ValueError if it is malformed."""
        try:
            results = [
                Result(plain(item["value"]), _name(item["error"]), _text(item["detail"]))
                for item in data["results"]
            ]
            printed, changed = bool(data["printed"]), bool(data["changed_argument"])
            module, leftover = _name(data["forbidden_module"]), bool(data.get("leftover_raise"))
            return cls(results, printed, changed, module, leftover)
        except (KeyError, TypeError, IndexError) as error:
            raise ValueError("this is not an observation") from error


@dataclass(frozen=True)
class Observer:
    """`observe` with one exercise's options. It is sent to the sandbox, so it holds no result."""

    forbidden: tuple[str, ...] = ()
    by_label: bool = False

    def __call__(
        self, answers: Sequence[object], inputs: Sequence[Arguments] | None
    ) -> Observation:
        return observe(answers, inputs, self.forbidden, self.by_label)


def observe(
    answers: Sequence[object],
    inputs: Sequence[Arguments] | None,
    forbidden: Sequence[str] = (),
    by_label: bool = False,
) -> Observation:
    """Call one function on each of `inputs`. If `inputs` is None, read the answers as values.

    An answer that is still `...` has not been attempted. `by_label` is passed to `plain`.
    """
    seen, watcher = Observation(), CallWatcher(forbidden)
    with muted() as stdout:
        if inputs is None:
            seen.results = [result_of(lambda x: x, (answer,), by_label) for answer in answers]
        for arguments in inputs or ():
            copies, start = tuple(map(copy_of, arguments)), time.perf_counter()
            with watcher:
                seen.results.append(result_of(answers[0], copies, by_label))
            seen.seconds.append(time.perf_counter() - start)
            seen.changed_argument |= not all(map(is_unchanged, arguments, copies))
    seen.printed, seen.forbidden_module = stdout.length > 0, watcher.called
    seen.leftover_raise = bool(inputs and seen.is_blank and has_leftover_raise(answers[0]))
    return seen


def result_of(function: Any, arguments: Arguments, by_label: bool = False) -> Result:
    """Call `function`, and record its value as plain data, or the exception that it raises."""
    try:
        value = function if function is ... else function(*arguments)
        if value is ...:
            return Result(error="NotImplementedError")
        return Result(plain(value, by_label=by_label))
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        return Result(None, type(error).__name__, str(error)[:MAX_CHARACTERS], error)


def _text(sent: object) -> str:
    if not isinstance(sent, str):
        raise TypeError("expected a string")
    return sent[:MAX_CHARACTERS]


def _name(sent: object) -> str:
    text = _text(sent)[:80]
    return text and re.sub(r"[^\w.]", "", text)
