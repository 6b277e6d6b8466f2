"""Read and write checks.json, which holds the visible checks of a released lesson."""

import json
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from course.checking.behaviour_check import BehaviourCheck
from course.checking.function_check import FunctionCheck
from course.checking.observed_calls import Arguments, Observation
from course.checking.time_limit import NO_LIMIT
from course.checking.value_check import ValueCheck
from course.checking.verdict import Verdict
from course.errors import CourseError
from course.layout import CHECKS_FILE, installed_lessons


class Check(Protocol):
    """The visible check of one exercise, of any kind."""

    @property
    def variables(self) -> list[str]:
        """The names that the student defines."""

    @property
    def inputs(self) -> list[Arguments] | None:
        """What the answer is called with, or None if it is a value."""

    @property
    def observer(self) -> Callable[[Sequence[object], Any], Observation]:
        """Takes the answers and some inputs. It is picklable, and holds no expected result."""

    def judge(self, seen: Observation) -> Verdict:
        """The verdict on an observation of `inputs`. No student code runs."""

    def examine(self, answers: Sequence[object], time_limit: float = NO_LIMIT) -> Verdict:
        """Run the answers, and give the verdict with full advice. For the student's own process."""

    def to_json(self) -> dict[str, Any]: ...


# Each kind of check, by its name in the file. `from_json` reads what `to_json` wrote.
KINDS: dict[str, Any] = {
    "function": FunctionCheck,
    "value": ValueCheck,
    "behaviour": BehaviourCheck,
}


@dataclass(frozen=True)
class ChecksFile:
    lesson: str
    checks: dict[str, Check]
    examples: list[str]  # keys of the lesson's own code cells
    stubs: list[str]  # keys of the answer cells, as released
    hints: dict[str, list[str]] = field(default_factory=dict)  # of written answers too
    graded: list[list[str]] = field(default_factory=list)  # each notebook's checks with points
    limits: dict[str, float] = field(default_factory=dict)  # the grader's limits

    @property
    def time_limit(self) -> float:
        """The seconds that the grader allows for one answer."""
        return self.limits.get("seconds_per_cell", NO_LIMIT)

    def graded_among(self, present: Set[str]) -> list[str]:
        """The graded checks of the notebook that has the most of the exercises in `present`."""
        return max(self.graded or [list(self.checks)], key=lambda names: len(present & set(names)))

    def dumps(self) -> str:
        checks = {name: _check_to_json(check) for name, check in self.checks.items()}
        return json.dumps(vars(self) | {"checks": checks}) + "\n"

    @classmethod
    def load(cls, lesson: str, folder: Path) -> "ChecksFile":
        """Read the file in `folder` or, for a notebook that was moved, the installed one."""
        paths = folder / CHECKS_FILE, installed_lessons() / lesson / CHECKS_FILE
        tables = (cls.read(path) for path in paths if path.is_file())
        found = (table for table in tables if table.lesson == lesson)
        table = next(found, None)
        if table is None:
            raise CourseError(f"The checks of {lesson} are missing: keep {CHECKS_FILE} beside it.")
        # A file from version 1 has no hints, and its checks are weaker than the grader's.
        if not table.hints and (newer := next(found, table)).hints:
            checks = table.checks | newer.checks
            return replace(table, checks=checks, hints=newer.hints, graded=[list(table.checks)])
        return table

    @classmethod
    def read(cls, path: Path) -> "ChecksFile":
        try:
            data = json.loads(path.read_bytes())
            checks = {name: _check_from_json(check) for name, check in data["checks"].items()}
            return cls(**data | {"checks": checks})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise CourseError(f"{path} is damaged. Delete it and run `course start`.") from error


def _check_to_json(check: Check) -> dict[str, Any]:
    (kind,) = [name for name, cls in KINDS.items() if type(check) is cls]
    return {"kind": kind} | check.to_json()


def _check_from_json(data: dict[str, Any]) -> Check:
    # Version 1 named no kinds.
    kind = data.pop("kind", "value" if "parts" in data else "function")
    return KINDS[kind].from_json(data)
