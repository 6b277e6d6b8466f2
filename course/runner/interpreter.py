"""The interpreter that runs a student's code in a child process. It gives no points."""

import base64
import io
import json
import linecache
import multiprocessing.context
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from course.checking.checks_file import Check
from course.checking.muted_output import CappedText
from course.checking.observed_calls import Arguments, Observation
from course.checking.plain_values import MAX_CHARACTERS, Plain, plain
from course.runner import determinism
from course.runner.cell_roles import Role
from course.runner.environment_errors import describe_error
from course.runner.shell import Shell
from course.runner.state_digest import digest_state

ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "NBGRADER_EXECUTION": "autograde",
    "PYTHONBREAKPOINT": "0",
    "PIP_NO_INDEX": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs` then runs in order, so its results can be repeated
}


class Interpreter:
    """`serve` handles each request by calling the public method of that name."""

    def __init__(self) -> None:
        determinism.install()
        if sys.platform == "linux":
            # Only a fork can call a notebook's functions, and a fork server needs a socket.
            contexts: Any = multiprocessing.context
            contexts._concrete_contexts["forkserver"] = fork = contexts._concrete_contexts["fork"]
            contexts._default_context.__init__(fork)
        self.shell = Shell.start()
        self._own_files: set[str] = set()  # IPython's file names for the student's cells

    def start_in(self, folder: str) -> None:
        os.chdir(folder)
        sys.path.append(folder)  # last, so that a stray numpy.py shadows nothing
        sys.stdin = io.StringIO()
        determinism.reseed("")

    def serve(self, connection: Connection) -> None:
        """Handle requests until one is None. Replies are JSON, never pickle."""
        if hasattr(os, "register_at_fork"):  # no child process may reply, or hide a crash
            os.set_inheritable(connection.fileno(), False)
            os.register_at_fork(after_in_child=connection.close)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for name, *arguments in iter(connection.recv, None):
            try:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                reply = {"result": getattr(self, name)(*arguments)}
                signal.signal(signal.SIGINT, signal.SIG_IGN)
            except MemoryError:
                self.shell.user_ns.clear()
                reply = {"out_of_memory": True}
            except KeyboardInterrupt:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
                reply = {"interrupted": True}
            connection.send_bytes(json.dumps(reply, ensure_ascii=False).encode(errors="replace"))

    def run(self, source: str, role: Role, count: int, keep: list[str], most: int) -> dict:
        """Run a cell, and then restore the variables in `keep`. `most` limits its output."""
        shell, printed = self.shell, CappedText(most)
        kept = {name: shell.user_ns[name] for name in keep if name in shell.user_ns}
        shell.shows_values, shell.is_test, shell.skipped = role.is_own, role is Role.TEST, []
        shell.execution_count = count
        stderr = StderrOfTest(self._own_files)
        first = len(shell.history.statements)
        with redirect_stdout(printed), redirect_stderr(stderr if shell.is_test else printed):
            result = shell.run_cell(source, store_history=True)
        shell.user_ns.update(kept)
        statements = shell.history.statements[first:]
        if role.is_own:
            self._own_files.update(statement.co_filename for statement in statements)
        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, MemoryError):
            raise error
        return {
            "printed": printed.text,
            "cut": printed.length > most,
            "error": stderr.text.strip() if error is None else describe_error(error),
            "line": "" if error is None else self._line_of(error),
            "cause": shell.history.cause_of(error, statements) if shell.is_test else "",
            "skipped": list(dict.fromkeys(shell.skipped)),
            "value": _as_score(result.result),
            "figures": _close_figures(draw=role is Role.MARKED_BY_HAND),
        }

    def observe(
        self,
        observer: Callable[..., Observation],
        variables: list[str],
        inputs: list[Arguments] | None,
    ) -> dict[str, Any]:
        missing = [name for name in variables if name not in self.shell.user_ns]
        return {"seen": observer(self._values(variables), inputs).to_json(), "missing": missing}

    def advise(self, check: Check, time_limit: float) -> dict[str, Any]:
        return vars(check.examine(self._values(check.variables), time_limit))

    def environment_error_for(self, variables: list[str]) -> str:
        return self.shell.history.error_affecting(variables)

    def state(self) -> dict[str, str]:
        return digest_state(self.shell.user_ns)

    def _values(self, variables: list[str]) -> list[object]:
        return [self.shell.user_ns.get(name, ...) for name in variables]

    def _line_of(self, error: BaseException) -> str:
        """Return the last line of the notebook in the error's traceback."""
        places = [
            (frame.f_code.co_filename, number)
            for frame, number in traceback.walk_tb(error.__traceback__)
            if frame.f_globals is self.shell.user_ns
        ]
        return linecache.getline(*places[-1]).strip()[:MAX_CHARACTERS] if places else ""


class StderrOfTest(CappedText):
    """Keeps what a test writes to stderr, which fails it. Drops warnings and an answer's output."""

    def __init__(self, own_files: set[str]) -> None:
        super().__init__(MAX_CHARACTERS)
        self._own_files, self._folder = own_files, os.getcwd()  # noqa: PTH109

    def write(self, text: str) -> int:
        for frame, _ in traceback.walk_stack(sys._getframe()):
            file, module = frame.f_code.co_filename, frame.f_globals.get("__name__")
            if module == "warnings" or file in self._own_files or file.startswith(self._folder):
                return len(text)
        return super().write(text)


def _as_score(result: object) -> Plain:
    """Return a cell's last value if it is a number or a boolean, which can be a test's score."""
    return plain(result) if isinstance(result, int | float | np.number | np.bool_) else None


def _close_figures(draw: bool) -> list[str]:
    """Close the cell's figures, as a notebook does. With `draw`, return them as PNG."""
    pyplot, figures = sys.modules.get("matplotlib.pyplot"), []
    if pyplot is not None:
        for number in pyplot.get_fignums() if draw else ():
            pyplot.figure(number).savefig(png := io.BytesIO(), format="png")
            figures.append(base64.b64encode(png.getvalue()).decode())
        pyplot.close("all")
    return figures
