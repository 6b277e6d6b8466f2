"""A worker that the pool has started, which may share files or memory with other notebooks."""

import re
import socket
from collections.abc import Callable
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.runner.cell_names import names_in
from course.runner.session import MustNotShare
from course.runner.worker_connection import Reply, Request, Worker

# How Python, SQLite, gzip and a failed command report that a shared file could not be changed.
WRITE_REFUSED = re.compile(r"Permission denied|readonly|read-only|other link|exit status")


class PoolStopped(CourseError):
    def __init__(self) -> None:
        super().__init__("The process that runs notebooks stopped. Grade again.")


class PoolWorker(Worker):
    def __init__(self, *arguments: Any, cleanup: ExitStack) -> None:
        """`cleanup` is closed once the notebook's processes have been killed."""
        super().__init__(*arguments)
        self.cleanup: ExitStack | None = cleanup
        self.has_shared_files = False
        self.owner: int | None = None  # of its files, if that is not the grader's user
        # Of a template's fork: the opening cells' results, and the variables that hold a time.
        self.results: list[Any] = []
        self.clock_readings: frozenset[str] = frozenset()

    @property
    def folder(self) -> Path:
        assert self._folder
        return self._folder

    def ask(self, request: Request, parse: Callable[[Any], Reply]) -> Reply:
        if self.results:
            return self.results.pop(0)
        if request[0] == "run" and self.clock_readings:
            names = names_in(request[1])
            self.clock_readings -= names.binds
            if self.clock_readings & names.reads:
                raise MustNotShare

        def parse_unless_refused(reply: Any) -> Reply:
            if self.has_shared_files and WRITE_REFUSED.search(str(reply)):
                raise MustNotShare
            return parse(reply)

        return super().ask(request, parse_unless_refused)

    def close(self) -> None:
        if self.cleanup:
            with self.cleanup:
                self.cleanup = None  # a template's next fork must not be killed by a second call
                super().close()


def request_fork(control: socket.socket) -> tuple[int, Connection]:
    """Ask the fork server or a template for a new process. Return its id and its connection."""
    ours, theirs = socket.socketpair()
    connection = Connection(ours.detach())
    try:
        with theirs:
            socket.send_fds(control, [b"."], [theirs.fileno()])
        return int(connection.recv_bytes(20)), connection
    except (EOFError, OSError) as error:
        raise PoolStopped from error
