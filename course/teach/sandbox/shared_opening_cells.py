"""Run a notebook's unedited opening cells once, and fork from there for each student.

A template is a sandboxed process that has run those cells. Its forks run one at a time in its own
folder, which is restored for each, so that any absolute path in a variable is still right.
"""

import os
import socket
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from course.errors import Ungradable
from course.runner.cell_roles import Role
from course.runner.run_all_cells import Opening
from course.runner.session import CellResult, Session
from course.teach.cpu_count import cores
from course.teach.sandbox.pool_worker import PoolStopped, PoolWorker, request_fork
from course.teach.sandbox.process_tracer import Tracer
from course.teach.sandbox.provided_files import FileStore, give_to, remove

Key = tuple[FileStore, Opening]


class Template:
    def __init__(self, key: Key, worker: PoolWorker, results: list[CellResult]) -> None:
        """Take over a worker that has run the opening cells, with these results."""
        assert isinstance(worker.processes, Tracer)
        self.key, self._worker, self._results = key, worker, results
        self._tracer, self._pid = worker.processes, worker.processes.main.pid
        self._clock_readings = worker.ask(("clock_readings",), frozenset)
        worker.stop_watching()
        worker.connection.send(None)
        self._control = socket.socket(fileno=os.dup(worker.connection.fileno()))
        self._wait_until_idle()
        saved = Path(tempfile.mkdtemp(dir=worker.folder.parent))
        for path in list(worker.folder.iterdir()):
            path.rename(saved / path.name)
        self._files = FileStore(saved)

    def fork(self, cleanup: ExitStack) -> PoolWorker:
        template = self._worker
        self._files.copy_to(template.folder, link=self._files.is_large)
        if template.owner:
            give_to(template.owner, template.folder)
        self._tracer.follow_forks_of(self._pid)
        pid, connection = request_fork(self._control)
        self._tracer.main = psutil.Process(pid)
        cleanup.callback(self._clear)
        settings = template.limits, template.folder, template.baseline
        worker = PoolWorker(self._tracer, connection, *settings, cleanup=cleanup.pop_all())
        worker.seconds, worker.has_shared_files = template.seconds, self._files.is_large
        worker.results, worker.clock_readings = list(self._results), self._clock_readings
        return worker

    def has_open_files(self) -> bool:
        """Whether its forks would share an open file. Some libraries close theirs in a fork."""
        worker = self.fork(ExitStack())
        try:
            worker.results.clear()
            return worker.ask(("has_open_files",), bool)
        finally:
            worker.close()

    def close(self) -> None:
        self._control.close()
        self._tracer.follow_forks_of(0)
        self._worker.close()
        remove(self._files.folder)

    def _clear(self) -> None:
        self._wait_until_idle()
        for path in list(self._worker.folder.iterdir()):
            remove(path)
        if any(self._worker.folder.iterdir()):  # the next student must not find it
            raise PoolStopped

    def _wait_until_idle(self) -> None:
        if not self._control.recv(1):
            raise PoolStopped


class Templates:
    """A slow opening has at most one template for each core. The latest used are kept."""

    def __init__(self, start_session: Callable[[FileStore], Session]) -> None:
        self._start_session, self._lock = start_session, threading.Lock()
        self._idle: list[Template] = []
        self._turns = defaultdict[Key, threading.Semaphore](lambda: threading.Semaphore(cores()))
        self._unsuitable: set[Key] = set()

    def fork(self, files: FileStore, opening: Opening) -> PoolWorker | None:
        """Return a worker that has run `opening`, or None if it would differ from a fresh run."""
        key = files, opening
        with ExitStack() as cleanup:
            with self._lock:
                turn = self._turns[key]
            cleanup.enter_context(turn)
            if key in self._unsuitable or not (template := self._take(key) or self._make(key)):
                self._unsuitable.add(key)
                return None
            cleanup.push(lambda error, *_: template.close() if error else self._keep(template))
            return template.fork(cleanup)

    def close(self) -> None:
        while template := self._take(None):
            template.close()

    def _take(self, key: Key | None) -> Template | None:
        """Remove and return the oldest idle template with this key, or with any if it is None."""
        with self._lock:
            found = [index for index, one in enumerate(self._idle) if key in (one.key, None)]
            return self._idle.pop(found[0]) if found else None

    def _keep(self, template: Template) -> None:
        with self._lock:
            self._idle.append(template)
        if len(self._idle) > 3 * (cores() + 1) and (oldest := self._take(None)):
            oldest.close()

    def _make(self, key: Key) -> Template | None:
        session = self._start_session(key[0])
        with ExitStack() as cleanup, suppress(Ungradable):
            cleanup.callback(session.close)
            results = [session.run(source, Role.PROVIDED, count) for source, count in key[1]]
            worker = session.worker
            assert isinstance(worker, PoolWorker) and isinstance(worker.processes, Tracer)
            if any(one.stopped for one in results) or not worker.processes.can_be_copied(
                worker.folder
            ):
                return None
            template = Template(key, worker, results)
            if worker.seconds < 1:  # then one more template costs less than waiting for a turn
                self._turns[key].release()
            cleanup.callback(template.close)
            if not template.has_open_files():
                cleanup.pop_all()
                return template
        return None
