"""Send requests to a notebook's process, and stop it when it passes a limit."""

import json
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

import psutil

from course.runner.limits import MB, Limits
from course.runner.process_tree import ProcessTree, cpu_seconds, is_runnable

Reply = TypeVar("Reply")
Request = tuple[Any, ...]  # the name of a method of the interpreter, and its arguments

TICK = 0.1
GRACE = 0.5  # seconds between the interrupt and the kill
LARGEST_REPLY = 8 * MB


class Stopped(Exception):
    """A request got no valid reply. The message completes the sentence "It ..."."""


@dataclass(frozen=True)
class Baseline:
    """What was in use before the first cell ran: the libraries, and the files that were given."""

    memory: int
    files: float
    size: float


class Worker:
    def __init__(
        self,
        processes: ProcessTree,
        connection: Connection,
        limits: Limits,
        folder: Path | None = None,
        baseline: Baseline | None = None,
    ) -> None:
        """Disk use is limited only if there is a `folder` to measure."""
        self.processes, self.connection, self.limits = processes, connection, limits
        self.baseline = baseline or Baseline(processes.main.memory_info().rss, *_disk_use(folder))
        self.seconds, self.ran_out_of_memory = 0.0, False
        self._folder, self._next_disk_check = folder, 0.0
        self._ended = threading.Event()
        self._asked_at: float | None = None
        self._reason = ""  # why the request is being stopped
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    @property
    def alive(self) -> bool:
        return not self._ended.is_set()

    def ask(self, request: Request, parse: Callable[[Any], Reply]) -> Reply:
        self._reason, self._asked_at = "", self.seconds
        try:
            self.connection.send(request)
            reply = json.loads(self.connection.recv_bytes(LARGEST_REPLY))
            if "out_of_memory" in reply:
                self._kill_for_memory()
            if request[0] == "run":
                self._check_disk()
            if self._reason or "interrupted" in reply:
                raise Stopped(self._reason or "interrupted itself")
            return parse(reply["result"])
        except (EOFError, OSError, ValueError, TypeError, LookupError, RecursionError) as error:
            if self.processes.has_too_many:
                self._reason = f"had more than {self.limits.processes:g} processes at once"
            self._kill(self._reason or "crashed Python, or returned far too much")
            raise Stopped(self._reason) from error
        finally:
            self._asked_at = None

    def stop_watching(self) -> None:
        self._ended.set()
        self._watcher.join()

    def close(self) -> None:
        self.processes.kill()
        self.stop_watching()
        self.connection.close()

    def _kill(self, reason: str) -> None:
        self._reason = reason
        self._ended.set()
        self.processes.kill()

    def _kill_for_memory(self) -> None:
        self.ran_out_of_memory = True
        self._kill(f"needed more than {self.limits.memory_mb:g} MB of memory")

    def _watch(self) -> None:
        """Count processor time and sleep, but not the time spent waiting for a busy machine."""
        members = [self.processes.main]
        used = cpu_seconds(self.processes.main)
        try:
            while not self._ended.wait(TICK):
                self._check_disk(self.processes.size_of_deleted_files())
                most = self.baseline.memory + self.limits.memory_mb * MB
                if self.processes.uses_more_memory_than(most):
                    self._kill_for_memory()
                earlier, members = members, self.processes.members()
                before, used = used, sum(map(cpu_seconds, members))
                if (asked_at := self._asked_at) is not None:
                    # A process that lives for less than a tick may never show its processor time.
                    is_busy = any(is_runnable(one) for one in members if one in earlier)
                    self.seconds += max(used - before, 0 if is_busy else TICK)
                    self._check_time(self.seconds - asked_at)
        except psutil.Error:  # the main process has gone
            self._kill(self._reason)

    def _check_time(self, seconds: float) -> None:
        limit = self.limits.seconds_per_cell
        if seconds > limit + GRACE and self._reason:
            self._kill(self._reason)
        elif seconds > limit and not self._reason:
            self._reason = f"ran for more than {limit:g} seconds"
            if os.name == "posix":
                self.processes.send_signal(signal.SIGINT)

    def _check_disk(self, deleted: int = 0) -> None:
        if time.monotonic() < self._next_disk_check:
            return
        start, limits = time.thread_time(), self.limits
        files, size = _disk_use(self._folder, self.baseline.files + limits.files)
        if files > 100:  # measuring a large folder must not slow the grader down
            self._next_disk_check = time.monotonic() + 10 * (time.thread_time() - start)
        if files - self.baseline.files > limits.files:
            self._kill(f"wrote more than {limits.files:g} files")
        elif size + deleted - self.baseline.size > limits.disk_mb * MB:
            self._kill(f"wrote more than {limits.disk_mb:g} MB")


def _disk_use(folder: Path | None, most_files: float = float("inf")) -> tuple[float, float]:
    """Return the number of files in a folder, and their size. It stops counting at `most_files`."""
    files, size, folders = 0, 0, [str(folder)] if folder else []
    while folders and files <= most_files:
        try:
            for entry in list(os.scandir(folders.pop())):
                with suppress(FileNotFoundError):
                    files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return float("inf"), size  # a folder that cannot be measured could hide anything
    return files, size
