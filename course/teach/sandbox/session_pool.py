"""Start the fork server, and get from it a sandboxed session for each notebook."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path

from course.errors import CourseError
from course.runner.interpreter import ENVIRONMENT
from course.runner.process_tree import ProcessTree
from course.runner.run_all_cells import Opening
from course.runner.session import Session
from course.teach.model.course_folder import CourseFolder
from course.teach.model.settings import Grading
from course.teach.sandbox.chroot import USERS
from course.teach.sandbox.pool_worker import PoolStopped, PoolWorker, request_fork
from course.teach.sandbox.private_folders import private_folders, shared_data_folders
from course.teach.sandbox.process_tracer import Tracer
from course.teach.sandbox.provided_files import Files, FileStore, add_files, give_to, remove
from course.teach.sandbox.readable_folders import PROGRAMS, libraries_on_pythonpath, system_folders
from course.teach.sandbox.shared_opening_cells import Templates

# What Python needs in order to start. Nothing else of the instructor's environment is passed on.
INHERITED = ("HOME", "LD_LIBRARY_PATH", "MPLCONFIGDIR", "OPENBLAS_CORETYPE")
FIXED = {
    "PATH": os.pathsep.join(PROGRAMS),
    "SHELL": "/bin/bash",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the memory limit
    "LD_ORIGIN_PATH": f"{sys.base_prefix}/bin",  # for a Python that starts where there is no /proc
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
}
STARTUP = Path(__file__).with_name("startup")


class NoSandbox(CourseError):
    """This machine cannot confine students' code."""


def require_a_system_for(grading: Grading) -> None:
    if sys.platform != "linux" and (grading.sandbox or not hasattr(os, "fork")):
        raise NoSandbox(
            "Grading needs Linux: use WSL, a container or Gradescope (`course gradescope`). "
            "docs/platforms.md has the steps."
        )


class Pool:
    def __init__(
        self, course: CourseFolder, imports: list[str], chroot: Path | None = None
    ) -> None:
        """`chroot` is one that is already populated. Otherwise one is made if it is needed."""
        require_a_system_for(course.grading)
        self._limits, self._is_confined = course.grading.limits, course.grading.sandbox
        self._lock, self._users = threading.Lock(), deque(USERS)
        self._stores: dict[tuple, FileStore] = {}
        self._templates = Templates(lambda store: self._start_session(store, {}, ()))
        with ExitStack() as cleanup:
            folder = Path(tempfile.mkdtemp(prefix="course-")).resolve()
            cleanup.callback(remove, folder)
            (chroot := chroot or folder / "chroot").mkdir(parents=True, exist_ok=True)
            self._scratch = Path(tempfile.mkdtemp(dir=chroot)).resolve()
            self._scratch.chmod(0o711)
            cleanup.callback(remove, self._scratch)
            private = private_folders(course) | {self._scratch: "the scratch folders (see TMPDIR)"}
            readable = list(shared_data_folders(course, private))
            private = {course.root: "this course"} | private
            self._problem = _exposure(private) if self._is_confined else ""
            options = {
                "limits": asdict(self._limits),
                "is_confined": self._is_confined,
                "readable": readable + libraries_on_pythonpath(list(private)),
                "chroot": str(chroot),
                "imports": imports,
            }
            self._control, self._server = _start_server(options, folder)
            self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        with self._cleanup, self._control:
            self._templates.close()
            if self._server.poll() is None:
                os.killpg(self._server.pid, signal.SIGKILL)
                self._server.wait()

    @contextmanager
    def session(
        self, files: Files, own: Files | None = None, opening: Opening = ()
    ) -> Iterator[Session]:
        """Start a session in a folder with the assignment's `files` and the student's `own`.

        The caller promises that `opening` is what the session will run first.
        """
        with closing(self._start_session(self._store_of(files), own or {}, opening)) as session:
            yield session
        if self._server.poll() is not None:  # then a crash was not the student's fault
            raise PoolStopped

    def _store_of(self, files: Files) -> FileStore:
        with self._lock:
            if (key := tuple(files.items())) not in self._stores:
                folder = Path(tempfile.mkdtemp(dir=self._scratch))
                (folder / "work").mkdir()
                (folder / "tmp").mkdir()
                add_files(files, folder / "work")
                self._stores[key] = FileStore(folder)
            return self._stores[key]

    def _start_session(self, store: FileStore, own: Files, opening: Opening) -> Session:
        return Session(partial(self._launch, store, own, opening), self._limits)

    def _launch(
        self, store: FileStore, own: Files, opening: Opening, may_share: bool
    ) -> PoolWorker:
        may_share = may_share and self._is_confined
        # The opening cells might find a file of the student's, and so behave differently.
        forked = may_share and opening and not own and self._templates.fork(store, opening)
        return forked or self._start_worker(store, own, link=may_share and store.is_large)

    def _start_worker(self, store: FileStore, own: Files, link: bool) -> PoolWorker:
        with ExitStack() as cleanup:
            cleanup.callback(self._users.append, user := self._users.popleft())
            cleanup.callback(remove, folder := Path(tempfile.mkdtemp(dir=self._scratch)))
            (folder / "work").mkdir()
            pid, connection = request_fork(self._control)
            processes = ProcessTree(pid)
            if self._is_confined:
                processes = tracer = Tracer(pid, self._limits.processes)
                cleanup.callback(tracer.wait)
            cleanup.callback(processes.kill)
            connection.send((folder, user))
            problem, in_chroot = json.loads(connection.recv_bytes())
            if problem := self._problem or problem:
                raise NoSandbox(
                    f"There is no sandbox here: {problem}. "
                    "`course grade --no-sandbox` runs students' code with all your rights."
                )
            store.copy_to(folder, link)
            add_files(own, folder / "work")
            if in_chroot:
                give_to(user, folder)
            connection.send(True)
            worker = PoolWorker(
                processes, connection, self._limits, folder, cleanup=cleanup.pop_all()
            )
        worker.has_shared_files, worker.owner = link, user if in_chroot else None
        return worker


def _start_server(options: dict, folder: Path) -> tuple[socket.socket, subprocess.Popen]:
    control, theirs = socket.socketpair()
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    path = os.pathsep.join(filter(None, [str(STARTUP), os.environ.get("PYTHONPATH")]))
    argument = json.dumps(options | {"control": theirs.fileno()})
    with theirs:
        return control, subprocess.Popen(
            [sys.executable, "-P", "-m", "course.teach.sandbox.fork_server", argument],
            env=environment | FIXED | ENVIRONMENT | {"IPYTHONDIR": str(folder), "PYTHONPATH": path},
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,  # or Ctrl+C would look like a student's crash
        )


def _exposure(private: dict[Path, str]) -> str:
    """Say how students' code could read one of the private folders, or return ""."""
    for folder in system_folders():
        for path, description in private.items():
            if path.is_relative_to(folder):
                return f"students' code has to read {folder}, which holds {description}"
    return ""
