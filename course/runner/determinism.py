"""Make unseeded random numbers, and the order of files in a folder, the same in every run.

`os.urandom` is replaced by the fixed sequence of `course.seeding`. Each child process, and each
task of a process pool, gets another sequence.
"""

import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial, wraps
from multiprocessing import pool, util
from typing import Any

from course import seeding

SEED_VARIABLE = "COURSE_SEED"  # passes a seed to a child process
CPU_COUNT = 2  # on any machine, because it decides how a pool divides its work


def reseed(seed: str) -> None:
    """Restart the fixed sequence from `seed`, and seed every global generator from it."""
    seeding.reseed(seed)
    prepare_torch()


def prepare_torch() -> None:
    """Seed PyTorch if it has been imported, and make a `DataLoader` work in this process."""
    if torch := sys.modules.get("torch"):
        torch.manual_seed(random.Random(seeding.current_seed()).getrandbits(32))
        torch.utils.data.DataLoader.num_workers = property(lambda _: 0, lambda *_: None)


def fork_with_same_state() -> int:
    """Call `os.fork`. Both processes then draw the numbers that this one would have drawn."""
    with seeding.preserved_state():
        return os.fork()


@cache
def install() -> None:
    """Patch the standard library in this process."""
    vars(os).update(urandom=seeding.urandom, getrandom=seeding.urandom)
    vars(os).update(cpu_count=lambda: CPU_COUNT, process_cpu_count=lambda: CPU_COUNT)
    _wrap(os, "listdir", lambda listdir, path=".": sorted(listdir(path)))
    _wrap(os, "scandir", lambda scandir, path=".": SortedEntries(scandir(path)))
    seeding.replace_entropy()
    for owner, name in [(subprocess.Popen, "__init__"), (os, "system"), (util, "spawnv_passfds")]:
        _wrap(owner, name, _start_process)
    _wrap(pool.Pool, "_setup_queues", _seed_pool_tasks)
    _wrap(ProcessPoolExecutor, "submit", _submit_seeded)
    if hasattr(os, "register_at_fork"):
        # As usual after a fork, `random` starts anew and NumPy's global generator is copied.
        os.register_at_fork(before=_choose_child_seed, after_in_child=_reseed_python)
    _reseed_python()


class SortedEntries:
    """The result of `os.scandir`, in order of name."""

    def __init__(self, entries: Iterator[os.DirEntry]) -> None:
        self._entries = iter(sorted(entries, key=lambda entry: entry.name))

    def __next__(self) -> os.DirEntry:
        return next(self._entries)

    def __iter__(self) -> "SortedEntries":
        return self

    def close(self, *_: object) -> None:
        pass

    __enter__, __exit__ = __iter__, close


def _wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """Replace a function by `wrapper`, which gets the original as its first argument."""
    original = getattr(owner, name)
    setattr(owner, name, wraps(original)(lambda *args, **kw: wrapper(original, *args, **kw)))


def _reseed_python() -> None:
    seeding.reseed_python(os.environ.get(SEED_VARIABLE, ""))


def _new_seed() -> str:
    return seeding.urandom(16).hex()


def _choose_child_seed() -> None:
    os.environ[SEED_VARIABLE] = _new_seed()


def _start_process(start: Callable, /, *args: object, **kwargs: object) -> object:
    _choose_child_seed()
    return start(*args, **kwargs)


def _run_task(seed: str, function: Callable, /, *args: object, **kwargs: object) -> object:
    """Run a pool's task with its own seed, so that it does not matter which worker takes it."""
    reseed(seed)
    return function(*args, **kwargs)


def _submit_seeded(
    submit: Callable, executor: object, function: Callable, /, *args: object, **kwargs: object
) -> object:
    return submit(executor, partial(_run_task, _new_seed(), function), *args, **kwargs)


def _seed_pool_tasks(setup_queues: Callable, process_pool: Any) -> None:
    setup_queues(process_pool)
    send, seed = process_pool._quick_put, _new_seed()

    def send_seeded(task: Any) -> None:  # (job, position, function, args, kwargs), or None
        send(task and (*task[:2], partial(_run_task, f"{seed} {task[:2]}", task[2]), *task[3:]))

    process_pool._quick_put = send_seeded
