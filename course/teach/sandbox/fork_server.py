"""A process that imports the libraries once, and forks for each notebook. It holds no answer."""

import ctypes
import gc
import json
import os
import signal
import socket
import sys
import tempfile
import time
from contextlib import suppress
from datetime import datetime
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.runner.cell_roles import Role
from course.runner.determinism import fork_with_same_state
from course.runner.interpreter import Interpreter
from course.runner.limits import Limits
from course.runner.preload_libraries import preload

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
CLOCKS = (time.time, time.monotonic, time.perf_counter)


class ForkableInterpreter(Interpreter):
    """It can report what a fork of it would have that a fresh run would not."""

    def start_in(self, folder: str) -> None:
        super().start_in(folder)
        self._started = {clock: clock() for clock in CLOCKS}

    def has_open_files(self) -> bool:
        def is_open(descriptor: int) -> bool:
            with suppress(OSError):
                return bool(os.fstat(descriptor))
            return False

        return sum(map(is_open, range(3, os.sysconf("SC_OPEN_MAX")))) > 1  # one is the connection

    def clock_readings(self) -> list[str]:
        """Return the names of variables that hold a recent time, and of functions that use one."""
        variables = self.shell.user_ns
        names = {name for name, value in variables.items() if self._is_recent(value)}
        functions = {name: v.__code__ for name, v in variables.items() if type(v) is type(main)}
        return [*names, *(name for name, code in functions.items() if names & set(code.co_names))]

    def _is_recent(self, value: object) -> bool:
        with suppress(ValueError, OverflowError, OSError):
            seconds = value.timestamp() if isinstance(value, datetime) else value
            if isinstance(seconds, int | float):
                return any(
                    start <= seconds <= clock() or start * 1e9 <= seconds <= clock() * 1e9
                    for clock, start in self._started.items()
                )
        return False


def main(options: dict[str, Any]) -> None:
    gc.disable()  # imports make little garbage, and looking for it slows them
    sandbox, problem = None, ""
    try:
        if options["is_confined"]:
            from course.teach.sandbox.confinement import Sandbox  # only Linux can import it

            limits, chroot = Limits(**options["limits"]), Path(options["chroot"])
            sandbox = Sandbox(limits, options["readable"], chroot)
    except (CourseError, RuntimeError, ImportError, OSError) as error:
        problem = str(error)
    interpreter = ForkableInterpreter()
    preload(options["imports"])
    interpreter.run("pass", Role.OWN, 0, [], 0)
    gc.enable()
    control = socket.socket(fileno=options["control"])
    connection = _fork_on_request(control, is_confined=bool(sandbox), one_at_a_time=False)
    try:  # the rest runs in each child
        os.dup2(1, 2)  # both are now /dev/null
        folder, user = connection.recv()
        os.chdir(folder / "work")
        try:
            if sandbox:
                sandbox.enter(folder, user)
        except Exception as error:
            problem = str(error) or repr(error)
        in_chroot = bool(sandbox and sandbox.chroot)
        connection.send_bytes(json.dumps([problem, in_chroot]).encode())
        if not problem and connection.recv():  # the files are now in place
            _serve(interpreter, connection)
    finally:
        os._exit(0)


def _serve(interpreter: Interpreter, connection: Connection) -> None:
    work = Path.cwd()
    os.environ["HOME"] = str(work)
    os.environ["TMPDIR"] = tempfile.tempdir = str(work.with_name("tmp"))
    interpreter.start_in(str(work))
    interpreter.serve(connection)
    # The grader has asked for this process to become a template.
    folder, control = Path.cwd(), socket.socket(fileno=os.dup(connection.fileno()))
    connection.close()
    control.send(b".")
    connection = _fork_on_request(control, is_confined=True, one_at_a_time=True)
    os.chdir(folder)  # it has been replaced by a new one
    interpreter.serve(connection)


def _fork_on_request(control: socket.socket, is_confined: bool, one_at_a_time: bool) -> Connection:
    """Fork for each connection that arrives on `control`. It returns only in the child."""
    gc.freeze()  # or each child's garbage collector would copy the memory that it visits
    handler = signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that no child stays a zombie
    if is_confined:
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    while True:
        _, descriptors, *_ = socket.recv_fds(control, 1, 1)
        if not descriptors:  # the grader has gone
            os.killpg(0, signal.SIGKILL)
        if fork_with_same_state() == 0:
            break
        os.close(descriptors[0])
        if one_at_a_time:
            with suppress(ChildProcessError):  # raised once every descendant has ended
                while True:
                    os.wait()
            control.send(b".")
    control.close()
    signal.signal(signal.SIGCHLD, handler)
    if is_confined:
        os.setsid()  # so that a signal to its own group reaches nothing else
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    connection = Connection(descriptors[0])
    connection.send_bytes(str(os.getpid()).encode())
    return connection


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
