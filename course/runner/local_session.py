"""A session with the grader's limits on time and memory, but no sandbox. It works on any system."""

import multiprocessing
import os
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path

from course.errors import CourseError
from course.runner.interpreter import ENVIRONMENT, Interpreter
from course.runner.limits import Limits
from course.runner.preload_libraries import preload
from course.runner.process_tree import ProcessTree
from course.runner.session import Session
from course.runner.worker_connection import Worker


def local_session(folder: Path, limits: Limits, imports: Iterable[str]) -> closing[Session]:
    """Start a session in `folder`. The time and memory that `imports` take are not counted."""
    context, arguments = multiprocessing.get_context("spawn"), (str(folder), list(imports))

    def launch(may_share: bool) -> Worker:
        ours, theirs = context.Pipe()
        context.Process(target=_serve, args=(theirs, *arguments)).start()
        theirs.close()
        try:
            return Worker(ProcessTree(ours.recv()), ours, limits)
        except EOFError as error:
            raise CourseError(f"{sys.executable} stopped before it could run a cell.") from error

    return closing(Session(launch, limits))


def _serve(connection: Connection, folder: str, imports: list[str]) -> None:
    os.environ.update(ENVIRONMENT)
    interpreter = Interpreter()
    preload(imports)
    interpreter.start_in(folder)
    connection.send(os.getpid())
    with suppress(EOFError, OSError):
        interpreter.serve(connection)
