"""Follow every process of a notebook with ptrace, whatever it does to its parent or session.

Linux stops each new process until the tracer has counted it, and kills them all if the tracer
ends. The seccomp filter makes starting a process, and sending a signal, depend on a tracer. So
where ptrace is not allowed, a notebook can do neither.
"""

import ctypes
import errno
import os
import platform
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from course.runner.process_tree import ProcessTree

# From <linux/ptrace.h> and <linux/wait.h>.
POKEUSER, CONT, GETEVENTMSG, SEIZE, GET_SYSCALL_INFO = 6, 7, 0x4201, 0x4206, 0x420E
TRACEFORK, TRACEVFORK, TRACECLONE, TRACESECCOMP, EXITKILL = 2, 4, 8, 0x80, 0x100000
EVENT_SECCOMP, EVENT_STOP = 7, 128
THIS_THREADS_TRACEES = 0x40000000 | 0x20000000  # __WALL | __WNOTHREAD
RAX, ORIG_RAX = 80, 120  # offsets of x86-64's registers for a call's result and number

STARTS_A_PROCESS, SENDS_A_SIGNAL = 1, 2  # what the seccomp filter tells the tracer
THREADS_PER_PROCESS = 16  # on average, at the limit on processes


class Tracer(ProcessTree):
    def __init__(self, pid: int, most: float) -> None:
        """`pid` must not have entered the sandbox yet. `most` limits the number of processes."""
        super().__init__(pid)
        self._most, self._libc = most, ctypes.CDLL(None)
        self._processes, self._threads = [self.main], {pid}
        self._template, self._is_killing, self.is_attached = 0, False, False
        self._tried = threading.Event()
        self._thread = threading.Thread(target=self._trace, daemon=True)
        self._thread.start()
        self._tried.wait()

    def members(self) -> list[psutil.Process]:
        return [one for one in self._processes if one.pid != self._template]

    def kill(self) -> None:
        self._is_killing = True
        super().kill()

    def wait(self) -> None:
        """Return once every process has ended."""
        self._thread.join()

    def follow_forks_of(self, template: int) -> None:
        """Start again. The process `template` is not a member, so it gets no signals."""
        self._template, self._is_killing, self.has_too_many = template, False, False
        self._threads = {template}

    def uses_more_memory_than(self, size: float) -> bool:
        if super().uses_more_memory_than(size):
            return True
        members = self.members()
        if len(members) == 1 or sum(map(_resident_size, members)) <= size:
            return False
        with self._as_owner():  # this is slower, but counts a page that forks share only once
            return sum(map(_proportional_size, members)) > size

    def size_of_deleted_files(self) -> int:
        """Return the size of the files that are open, but are no longer in any folder."""
        sizes = {}
        with self._as_owner():
            for process in self.members():
                for link in _paths_in(f"/proc/{process.pid}/fd"):
                    with suppress(OSError):
                        facts = link.stat()
                        sizes[facts.st_ino] = 0 if facts.st_nlink else facts.st_size
        return sum(sizes.values())

    def can_be_copied(self, folder: Path) -> bool:
        """Whether a fork would be a complete copy, which shares no memory that can change."""
        with self._as_owner():
            maps = Path(f"/proc/{self.main.pid}/maps").read_text("utf-8", "replace")
        is_shared = re.search(r"^\S+ .w.s |\(deleted\)$", maps, re.MULTILINE)
        return (
            self.is_attached and len(self._threads) == 1 and not (is_shared or folder.name in maps)
        )

    @contextmanager
    def _as_owner(self) -> Iterator[None]:
        """In a container, even root must take a process's user to read these parts of /proc."""
        with suppress(psutil.Error):
            self._libc.setfsgid(self.main.gids().real)
            self._libc.setfsuid(self.main.uids().real)
        try:
            yield
        finally:
            self._libc.setfsuid(os.geteuid())
            self._libc.setfsgid(os.getegid())

    def _ptrace(self, *arguments: int) -> int:
        return self._libc.ptrace(*map(ctypes.c_long, arguments))

    def _trace(self) -> None:
        options = TRACEFORK | TRACEVFORK | TRACECLONE | TRACESECCOMP | EXITKILL
        self.is_attached = self._ptrace(SEIZE, self.main.pid, 0, options) == 0
        self._tried.set()
        with suppress(ChildProcessError):  # none is left
            while True:
                thread, status = os.waitpid(-1, THIS_THREADS_TRACEES)
                if not os.WIFSTOPPED(status):
                    self._threads.discard(thread)
                    continue
                with suppress(OSError, psutil.Error):  # it was killed while it was stopped
                    self._resume(thread, event=status >> 16, signal_number=os.WSTOPSIG(status))

    def _resume(self, thread: int, event: int, signal_number: int) -> None:
        if event == EVENT_STOP:
            self._count(thread)
        if event == EVENT_SECCOMP and not self._is_allowed(thread):
            self._refuse(thread)
        if self._is_killing and thread != self._template:
            os.kill(thread, signal.SIGKILL)
        self._ptrace(CONT, thread, 0, 0 if event else signal_number)

    def _count(self, thread: int) -> None:
        """Count a new thread or process. A zombie counts too, because it keeps a process id."""
        self._threads.add(thread)
        if f"\nTgid:\t{thread}\n".encode() in Path(f"/proc/{thread}/status").read_bytes():
            others = [one for one in self._processes if one.pid != thread and one.is_running()]
            self._processes = [*others, psutil.Process(thread)]
        if max(len(self.members()), len(self._threads) / THREADS_PER_PROCESS) > self._most:
            self.has_too_many = True
            self.kill()

    def _is_allowed(self, thread: int) -> bool:
        """Whether the call starts a process, or signals only the notebook's own processes."""
        kind, call = ctypes.c_ulong(), (ctypes.c_int64 * 5)(0, 0, 0, 0, -1)
        self._ptrace(GETEVENTMSG, thread, 0, ctypes.addressof(kind))
        self._ptrace(GET_SYSCALL_INFO, thread, ctypes.sizeof(call), ctypes.addressof(call))
        target = abs(ctypes.c_int32(call[4]).value)  # its first argument; negative for a group
        if kind.value == STARTS_A_PROCESS or target == 0:
            return True
        with suppress(OSError, OverflowError):  # this raises for a process that is not traced here
            os.waitid(os.P_PID, target, os.WEXITED | os.WNOHANG | os.WNOWAIT | THIS_THREADS_TRACEES)
            return target != self._template
        return False

    def _refuse(self, thread: int) -> None:
        """Make the call fail with "No such process". If that cannot be done, kill the caller."""
        if platform.machine() == "x86_64" and self._ptrace(POKEUSER, thread, ORIG_RAX, -1) == 0:
            self._ptrace(POKEUSER, thread, RAX, -errno.ESRCH)
        else:
            os.kill(thread, signal.SIGKILL)


def _paths_in(folder: str) -> list[Path]:
    with suppress(OSError):
        return list(Path(folder).iterdir())
    return []


def _resident_size(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _proportional_size(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return _resident_size(process)
