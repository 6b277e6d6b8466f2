"""A running notebook. After a crash, a new worker runs the earlier cells again."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from course.checking.checks_file import Check
from course.checking.observed_calls import Arguments, Observation
from course.checking.plain_values import MAX_CHARACTERS, Plain
from course.checking.verdict import Status, Verdict
from course.errors import Ungradable
from course.runner.cell_roles import Role
from course.runner.limits import Limits
from course.runner.worker_connection import Reply, Request, Stopped, Worker


class MustNotShare(Exception):
    """A worker shares files or memory with other notebooks, and that could change a result."""


@dataclass(frozen=True)
class CellResult:
    printed: str = ""
    error: str = ""
    line: str = ""  # where the error was raised
    stopped: str = ""  # why it never finished
    environment_error: str = ""  # of a test cell: why it may have failed only here
    skipped: list[str] = field(default_factory=list)  # why lines were skipped or commands failed
    value: Plain = None
    figures: list[bytes] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return bool(self.error or self.stopped)

    @property
    def failure(self) -> str:
        """Completes the sentence "The cell ..."."""
        where = f" at `{self.line}`" if self.line else ""
        return self.stopped or f"stopped{where} with `{self.error}`"


class Session:
    """Every reply comes from a process that may send anything, so each is validated here."""

    def __init__(self, launch: Callable[[bool], Worker], limits: Limits) -> None:
        """`launch` starts a worker. Its argument says whether the worker may share anything."""
        self._launch, self._limits, self._may_share = launch, limits, True
        self.worker = launch(True)
        self._history: list[Request] = []
        self._earlier_seconds = 0.0
        self._earlier_ran_out_of_memory = False

    @property
    def ran_out_of_memory(self) -> bool:
        return self._earlier_ran_out_of_memory or self.worker.ran_out_of_memory

    def close(self) -> None:
        self.worker.close()

    def run(
        self, source: str, role: Role = Role.OWN, count: int = 1, keep: Iterable[str] = ()
    ) -> CellResult:
        """Run a cell as `In [count]`, and then restore the variables in `keep`."""
        most = int(self._limits.output_characters)

        def parse(reply: dict[str, Any]) -> CellResult:
            note = f"\n[Output past {most:,} characters was cut.]" if reply["cut"] else ""
            return CellResult(
                printed=str(reply["printed"])[:most] + note,
                error=_short(reply["error"]),
                line=_short(reply["line"]),
                environment_error=_short(reply["cause"]),
                skipped=list(map(_short, reply["skipped"])),
                value=reply["value"],
                figures=list(map(base64.b64decode, reply["figures"])),
            )

        request = ("run", source, role, count, list(keep), most)
        try:
            result = self._ask(request, parse)
        except Stopped as stopped:
            result = CellResult(stopped=str(stopped))
        if self.worker.alive:
            self._history.append(request)
        return result

    def observe(
        self, check: Check, inputs: list[Arguments] | None
    ) -> tuple[Observation, list[str]]:
        """Return what the answer does with `inputs`, and which of its variables are undefined."""

        def parse(reply: dict[str, Any]) -> tuple[Observation, list[str]]:
            seen = Observation.from_json(reply["seen"])
            if len(seen.results) != len(check.variables if inputs is None else inputs):
                raise ValueError("each input needs one result")
            return seen, [name for name in check.variables if name in reply["missing"]]

        return self._ask(("observe", check.observer, check.variables, inputs), parse)

    def advise(self, check: Check) -> Verdict:
        """Return what `check` would say. The student's process decides, so it earns no points."""
        return self._ask(
            ("advise", check, self._limits.seconds_per_cell),
            lambda said: Verdict(**said | {"status": Status(said["status"])}),
        )

    def environment_error_for(self, variables: list[str]) -> str:
        return self._ask(("environment_error_for", variables), _short)

    def state(self) -> dict[str, str]:
        return self._ask(("state",), dict)

    def _ask(self, request: Request, parse: Callable[[Any], Reply]) -> Reply:
        try:
            self._check_time()
            while not self.worker.alive:
                self._restart()
            return self.worker.ask(request, parse)
        except MustNotShare:
            self.worker.close()
            self._may_share, self.worker.seconds = False, 0  # the student is not charged twice
            return self._ask(request, parse)

    def _restart(self) -> None:
        self.worker.close()
        self._earlier_seconds += self.worker.seconds
        self._earlier_ran_out_of_memory = self.ran_out_of_memory
        self.worker = self._launch(self._may_share)
        for index, request in enumerate(self._history):
            self._check_time()
            try:
                self.worker.ask(request, bool)
            except Stopped:
                if not self.worker.alive:
                    del self._history[index]
                    return

    def _check_time(self) -> None:
        if self._earlier_seconds + self.worker.seconds > self._limits.seconds_per_notebook:
            raise Ungradable(f"it ran for more than {self._limits.seconds_per_notebook:g} seconds")


def _short(text: object) -> str:
    return str(text)[:MAX_CHARACTERS]
