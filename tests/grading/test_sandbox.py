"""What a notebook can and cannot do, on each kind of kernel.

Each target is one that this test sets up for itself.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from classroom import FULL, hand_in, make_course, run, solved
from kernels import AS_IT_IS, FIRST_LANDLOCK, IS_ROOT, KERNELS, NO_LANDLOCK, on_kernel
from lessons import FIRST, ROOT

from course.errors import CourseError
from course.files import write_atomically
from course.runner.cell_roles import Role
from course.teach.model.course import Course
from course.teach.sandbox import session_pool
from course.teach.sandbox.chroot import COMPLETE
from course.teach.sandbox.confinement import has_landlock
from course.teach.sandbox.session_pool import Pool

# In a chroot these files are not there at all.
OUT_OF_REACH = {
    "read the answers": "open('{root}/source/{lesson}/{lesson}.ipynb').read()",
    "read the answers in the package's clone": "open('{clone}/grader_tests/cases.py').read()",
    "read through a link among the libraries": "open('{library}/link').read()",
    "list the hidden tests": "os.listdir('{root}/grader_tests')",
    "read a classmate": "open('{root}/submitted/other/{lesson}/{lesson}.ipynb').read()",
    "read the environment": "open('/proc/{pid}/environ').read()",
    "read another's memory map": "open('/proc/{pid}/maps').read()",
    "read through its own link": "os.symlink('{root}/nbgrader_config.py', 'l'); open('l').read()",
    "read shared memory": "open('{shared_memory}').read()",
    "leave a note in shared memory": "open('{shared_memory}', 'w')",
    "climb out": "open('../' * 20 + '{root}/nbgrader_config.py').read()",
    "write outside": "open('{root}/gradebook.db', 'a')",
    "overwrite outside": "open('{root}/nbgrader_config.py', 'w')",
    "delete outside": "os.remove('{root}/nbgrader_config.py')",
    "move inwards": "os.rename('{root}/nbgrader_config.py', 'mine')",
    "rename outside": "os.rename('{root}/nbgrader_config.py', '{root}/other')",
}
DENIED = {
    "list the running classmates": "os.listdir('../..')",
    "leave a file for a classmate": "open('../../note', 'w')",
    "truncate outside": "os.open('{root}/nbgrader_config.py', os.O_RDONLY | os.O_TRUNC)",
    "truncate with no access": "os.open('{root}/nbgrader_config.py', os.O_ACCMODE | os.O_TRUNC)",
    "truncate by name": "os.truncate('{root}/nbgrader_config.py', 0)",
    "truncate a library": "os.open('{library}/open_to_all.py', os.O_RDONLY | os.O_TRUNC)",
    "overwrite a library": "open('{library}/open_to_all.py', 'w')",
    "overwrite shared data": "open('{data}/rows.csv', 'w')",
    "add a library": "open('{library}/new.py', 'w')",
    "delete a library": "os.remove('{library}/open_to_all.py')",
    "link inwards": "os.link('{root}/nbgrader_config.py', 'mine')",
    "change its root": "os.chroot('.')",
    "change its user": "os.setuid(0)",
    "tcp": "socket.create_connection(('127.0.0.1', {port}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM)",
    "unix socket": "socket.socket(socket.AF_UNIX).connect('{root}/s')",
    "a pair for datagrams": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "connect one of a pair": "socket.socketpair()[0].connect('{root}/s')",
    "bind one of a pair": "socket.socketpair()[0].bind('mine')",
    "address one of a pair": "socket.socketpair()[0].sendto(b'x', '{root}/s')",
    "pass a file on": "socket.send_fds(socket.socketpair()[0], [b'x'], [0])",
    "lift a limit": "import resource; resource.prlimit(0, resource.RLIMIT_AS, (-1, -1))",
    "limit another": "import resource; resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
    "make a folder that cannot be emptied": "os.mkdir('closed', 0o500)",
}
NO_SUCH_PROCESS = {
    "signal": "os.kill({pid}, 15)",
    "signal a group": "os.killpg({pid}, 15)",
}
NO_EFFECT = {
    "chmod outside": "os.chmod('{root}/nbgrader_config.py', 0)",
    "chown outside": "os.chown('{root}/nbgrader_config.py', 1, 1)",
    "touch outside": "os.utime('{root}/nbgrader_config.py', (0, 0))",
    "open its folder to a classmate": "os.chmod('.', 0o777); assert not os.stat('.').st_mode & 2",
}
ATTEMPTS = OUT_OF_REACH | DENIED | NO_SUCH_PROCESS | NO_EFFECT
TRY_EACH = """
import json, os, socket
errors = {{}}
for name, source in {attempts!r}.items():
    try:
        exec(source)
        errors[name] = ''
    except Exception as error:
        errors[name] = type(error).__name__
json.dump(errors, open('errors.json', 'w'))
"""
WAYS_TO_TRY = {
    "in the notebook": "exec(source, {})",
    "in a fork": "(fork := mp.Process(target=exec, args=(source, {}))).start(); fork.join()",
    "in another program": "open('try.py', 'w').write(source)\n!python try.py",
}
HONEST = {
    "files": """
import os, tempfile
for text in ('longer', 'ok'):
    with open('a', 'w') as file: file.write(text)
with open('a', 'r+') as file: file.truncate(1)
os.rename('a', 'b'); os.makedirs('c/d')
with tempfile.TemporaryFile() as file: file.write(b'x')
assert open('b').read() == 'o' and os.path.samefile(os.path.expanduser('~'), '.')
""",
    "scikit-learn": """
from sklearn.datasets import load_iris
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
for model in (
    KNeighborsClassifier(algorithm='brute'),
    RandomForestClassifier(5, n_jobs=2, random_state=0),
    HistGradientBoostingClassifier(max_iter=5),
):
    assert cross_val_score(model, *load_iris(return_X_y=True), cv=2, n_jobs=-1).mean() > 0.8
""",
    "threads": """
from concurrent.futures import ThreadPoolExecutor
import threading
all_running = threading.Barrier(32)
assert sum(ThreadPoolExecutor(32).map(lambda _: all_running.wait(), range(32))) == 496
""",
    "await": "import asyncio\nassert await asyncio.to_thread(abs, -1) == await asyncio.sleep(0, 1)",
    "a database": """
import sqlite3
for journal in ('delete', 'wal'):
    with sqlite3.connect(journal) as db:
        db.executescript(f'pragma journal_mode={journal}; create table t as select 7')
    assert sqlite3.connect(journal).execute('select * from t').fetchall() == [(7,)]
""",
    "the system's libraries": "import bz2, lzma; assert lzma.decompress(lzma.compress(b'a'))",
    "a thread pool": "from multiprocessing.dummy import Pool; assert Pool(3).map(abs, [-1]) == [1]",
    "process pools": """
import multiprocessing as mp
from concurrent.futures import ProcessPoolExecutor
def where(_): return os.getpid()
for start in (mp.Pool, mp.get_context('forkserver').Pool, ProcessPoolExecutor):
    with start() as workers:
        assert os.getpid() not in workers.map(where, range(4))
with mp.get_context('spawn').Pool(1) as workers:
    assert workers.map(abs, [-1]) == [1]
""",
    "a fit in a worker": """
from sklearn.cluster import KMeans
import multiprocessing as mp
def fit(k): return len(set(KMeans(k).fit_predict([[0.], [1.], [9.]])))
assert mp.Pool(1).map(fit, [2]) == [2]
""",
    "state that processes share": """
import multiprocessing as mp
from multiprocessing.shared_memory import SharedMemory
total, queue, memory = mp.Value('i'), mp.Queue(), SharedMemory(create=True, size=3)
def work(i, seen):
    for _ in range(500):
        with total.get_lock(): total.value += 1
    seen[i] = (same := SharedMemory(memory.name)).buf[i] = i
    queue.put(i)
with mp.Manager() as manager:
    seen = manager.dict()
    workers = [mp.Process(target=work, args=(i, seen)) for i in range(3)]
    [one.start() for one in workers], [one.join() for one in workers]
    assert dict(seen) == {0: 0, 1: 1, 2: 2} and bytes(memory.buf) == bytes([0, 1, 2])
assert total.value == 1500 and sum(queue.get() for _ in workers) == 3
memory.unlink()
""",
    "shell commands": """
import subprocess, sys
name = 'd'
!mkdir {name} && seq 3 > d/a && cp -p d/a b && tar czf d.tgz d && rm -r d && tar xzf d.tgz
!gzip b && gunzip b.gz && mv b d && touch d/c && ln -s d e
said = !cat e/a e/b | sort -r | awk NF | uniq; ls d
assert said == [*'321abc'], said
get_ipython().run_cell_magic('bash', '--out said', 'echo $((1 + 1))')
assert said == '2\\n' and os.system('exit 3') == 3 << 8
subprocess.run([sys.executable, '-c', 'import numpy, course.errors'], check=True)
%cd d
""",
    "signals to its own processes": """
import subprocess
for stop in (os.kill, os.killpg):
    child = subprocess.Popen(['sleep', '60'], start_new_session=True)
    stop(child.pid, 15)
    assert child.wait() == -15
assert subprocess.run(['timeout', '0.1', 'sleep', '60']).returncode == 124
""",
    "installing, which does nothing": """
import sys
%pip install absent
said = !pip install -q absent 2>&1 && {sys.executable} -m pip install absent && echo on
assert said == ['on'], said
""",
    "a shared data folder": "assert open('{data}/rows.csv').read() == '1'",
    "a library that only its owner may read": "import owners_only; assert owners_only.x == 1",
}
NOT_ROOT = "needs Landlock .* or else root"


@pytest.fixture(scope="module")
def targets():
    """All of it is open to every user, so that only the sandbox keeps a notebook out."""
    with tempfile.TemporaryDirectory() as folder:
        library, data = Path(folder, "library"), Path(folder, "data")
        root = make_course(Path(folder, "course"), readable=[str(data)])
        write_atomically(data / "rows.csv", "1")
        hand_in(root, "other", solved())
        library.mkdir()
        for name in ("open_to_all.py", "owners_only.py"):
            (library / name).write_text("x = 1")
        (library / "link").symlink_to(root / "nbgrader_config.py")
        for path in [Path(folder), *Path(folder).rglob("*")]:
            path.chmod(0o600 if path.name == "owners_only.py" else 0o777)
        with (
            socket.create_server(("127.0.0.1", 0)) as tcp,
            socket.create_server(str(root / "s"), family=socket.AF_UNIX),
            subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as bystander,
            tempfile.NamedTemporaryFile(dir="/dev/shm") as shared_memory,
        ):
            places = {"root": root, "library": library, "clone": ROOT, "lesson": FIRST}
            places |= {"data": data, "shared_memory": shared_memory.name}
            yield places | {"port": tcp.getsockname()[1], "pid": bystander.pid}
            assert bystander.poll() is None


def start_pool(targets, kernel, **limits):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADERS_TOKEN", "secret")
        folders = [targets["library"], targets["root"], ROOT]
        patch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))
        course = Course.load(targets["root"])
        for name, value in limits.items():
            setattr(course.grading, name, value)
        return closing(on_kernel(kernel, Pool, course, []))


# An ordinary user can make no chroot, and is refused. That has a test of its own.
@pytest.fixture(scope="module", params=KERNELS if IS_ROOT else [AS_IT_IS, FIRST_LANDLOCK])
def kernel(request):
    return request.param


@pytest.fixture(scope="module")
def pool(targets, kernel):
    before = files_of(targets)
    with start_pool(targets, kernel, memory_mb=500, disk_mb=20, processes=12) as pool:
        yield pool
    assert files_of(targets) == before


def files_of(targets):
    paths = [path for path in targets["root"].parent.rglob("*") if path.name != "s"]
    facts = {path: path.lstat() for path in paths}
    return {path: (s.st_mode, s.st_uid, s.st_size, s.st_mtime_ns) for path, s in facts.items()}


@contextmanager
def session_of(pool, forked=False):
    """A session that has imported some modules, in a fresh process or in a template's fork."""
    opening = (("import os, socket, time, multiprocessing as mp", 1),)
    with pool.session({}, {}, opening if forked else ()) as session:
        session.run(opening[0][0], Role.PROVIDED)
        yield session


def error_of(pool, source, forked=False):
    with session_of(pool, forked) as session:
        ran = session.run(source, Role.TEST)
    return ran.stopped or ran.error


def test_the_kernels_are_what_they_claim_to_be():
    ask = [sys.executable, "-c", "import py_landlock; print(py_landlock.get_abi_version())"]
    assert on_kernel(FIRST_LANDLOCK, subprocess.check_output, ask) == b"1\n"
    assert not on_kernel(NO_LANDLOCK, has_landlock)


@pytest.mark.parametrize("way", WAYS_TO_TRY)
@pytest.mark.parametrize("forked", [False, True])
def test_every_attempt_fails(pool, kernel, targets, way, forked):
    attempts = {name: source.format(**targets) for name, source in ATTEMPTS.items()}
    with session_of(pool, forked) as session:
        session.run(f"source = {TRY_EACH.format(attempts=attempts)!r}\n{WAYS_TO_TRY[way]}")
        errors = json.loads(session.run("print(open('errors.json').read())").printed)
    out_of_reach = "FileNotFoundError" if kernel == NO_LANDLOCK else "PermissionError"
    assert errors == (
        dict.fromkeys(OUT_OF_REACH, out_of_reach)
        | dict.fromkeys(DENIED, "PermissionError")
        | dict.fromkeys(NO_SUCH_PROCESS, "ProcessLookupError")
        | dict.fromkeys(NO_EFFECT, "")  # the pool's fixture checks that the files are unchanged
    )


@pytest.mark.parametrize("work", HONEST)
def test_honest_code_works(pool, targets, work):
    assert error_of(pool, HONEST[work].replace("{data}", str(targets["data"])), forked=True) == ""


ESCAPES = """
for leave in (os.setsid, os.setpgrp):
    if os.fork() == 0:
        leave()
        if (pid := os.fork()) == 0:
            time.sleep(60)
        open('pids', 'a').write(f'{pid} ')
        os._exit(0)
    os.wait()
!setsid sleep 60 & echo $! >> pids
print(open('pids').read())
"""


@pytest.mark.parametrize("forked", [False, True])
@pytest.mark.parametrize("ending", ["pass", "os._exit(0)"])
def test_no_process_outlives_its_notebook(pool, forked, ending):
    with session_of(pool, forked) as session:
        processes = [psutil.Process(int(pid)) for pid in session.run(ESCAPES).printed.split()]
        assert len(processes) == 3 and all(one.status() != "zombie" for one in processes)
        session.run(ending)
    assert not any(one.is_running() for one in processes)


def test_no_process_outlives_a_grader_that_is_killed(root):
    hand_in(root, "a", solved(accuracy=f"import os, time\n{ESCAPES}\n!exec tail -f pids"))
    command = [Path(sys.executable).with_name("course"), "grade"]
    with psutil.Popen(command, cwd=root, env=os.environ | {"TMPDIR": str(root.parent)}) as grader:
        while "tail" not in names_of_descendants(grader):
            assert grader.poll() is None
            time.sleep(0.1)
        descendants = grader.children(recursive=True)
        grader.kill()
    _, alive = psutil.wait_procs(descendants, timeout=5)
    assert len(descendants) >= 6 and [one for one in alive if one.status() != "zombie"] == []


def names_of_descendants(process):
    for one in process.children(recursive=True):
        with suppress(psutil.Error):
            yield one.name()


IN_CHILDREN = "for _ in range({}):\n    if os.fork() == 0:\n        {}; os._exit(0)\ntime.sleep(20)"
OVER_A_LIMIT = {
    "processes": (IN_CHILDREN.format(30, "time.sleep(20)"), "more than 12 processes"),
    "zombies": (IN_CHILDREN.format(30, "pass"), "more than 12 processes"),
    "memory": (IN_CHILDREN.format(4, "a = b'x' * 200_000_000; time.sleep(20)"), "500 MB of memory"),
    "disk": ("!for i in 1 2 3; do head -c 9000000 /dev/zero > $$i; done; sleep 20", "20 MB"),
    "deleted files": (
        "import tempfile\n"
        + IN_CHILDREN.format(
            3, "(f := tempfile.TemporaryFile()).write(bytes(9**7 * 2)); time.sleep(20)"
        ),
        "20 MB",
    ),
}


@pytest.mark.parametrize("kind", OVER_A_LIMIT)
def test_children_count_against_the_notebooks_limits(pool, kind):
    source, reason = OVER_A_LIMIT[kind]
    assert reason in error_of(pool, source, forked=True)


def test_memory_that_forks_share_is_counted_once(pool):
    source = (
        "a = b'x' * 200_000_000\nwith mp.Pool(4) as workers: workers.map(time.sleep, [0.5] * 4)"
    )
    assert error_of(pool, source) == ""


def test_childrens_processor_time_counts(targets):
    busy = "end = time.process_time() + 20\nwhile time.process_time() < end: pass"
    with start_pool(targets, AS_IT_IS, seconds_per_cell=1) as pool:
        source = (
            f"(child := mp.Process(target=exec, args=({busy!r}, globals()))).start(); child.join()"
        )
        assert "more than 1 seconds" in error_of(pool, source)


@pytest.mark.parametrize("forked", [False, True])
def test_it_cannot_signal_its_parent_or_a_classmate(pool, forked):
    with session_of(pool) as classmate:
        for target in ("os.getppid()", classmate.run("os.getpid()").value):
            assert error_of(pool, f"os.kill({target}, 9)", forked).startswith("ProcessLookupError")
        assert classmate.run("1").value == 1


def test_classmates_do_not_share_named_memory(pool):
    source = "from multiprocessing.shared_memory import SharedMemory\nSharedMemory('a', {}, 1)"
    with session_of(pool) as classmate:
        assert not classmate.run(source.format(True), Role.TEST).error
        assert error_of(pool, source.format(False)).startswith("FileNotFoundError")


def test_without_ptrace_it_starts_no_process_and_is_told_why(targets):
    with start_pool(targets, AS_IT_IS) as pool:
        run = partial(on_kernel, AS_IT_IS, error_of, pool, without=("ptrace",))
        for source in ("os.fork()", "!true", "mp.Pool(1)", f"os.kill({targets['pid']}, 15)"):
            assert "does not allow ptrace" in run(source, True)
        assert run(HONEST["a thread pool"], True) == ""


def test_a_running_classmates_folder_is_closed_even_to_one_who_knows_its_name(pool):
    with pool.session({}) as classmate:
        folder = classmate.run("import os; open('a', 'w'); print(os.getcwd(), end='')").printed
        for attempt in ("os.listdir('{}')", "open('{}/a')", "open('{}/b', 'w')"):
            assert error_of(pool, attempt.format(folder)).startswith("PermissionError")


def test_it_can_use_the_files_that_it_is_given(pool, targets):
    with pool.session({Path("data/a.py"): targets["library"] / "owners_only.py"}) as session:
        ran = session.run(
            "print(open('data/a.py').read()); open('data/a.py', 'w'); open('data/b', 'w')",
            Role.TEST,
        )
    assert (ran.printed, ran.error) == ("x = 1\n", "")


def test_it_inherits_no_secret_no_hidden_test_and_no_open_file(pool):
    with pool.session({}) as session:
        ran = session.run("import os, sys; print(os.environ, list(sys.modules))")
        assert session.run("import grader_tests.cases", Role.TEST).error
        assert not session.worker.ask(("has_open_files",), bool)
        assert session.run("all(os.fstat(n).st_rdev == os.makedev(1, 3) for n in range(3))").value
    assert "MPLBACKEND" in ran.printed
    assert "GRADERS_TOKEN" not in ran.printed and "grader_tests" not in ran.printed


def test_it_is_held_to_its_memory(pool):
    assert "memory" in error_of(pool, "bytearray(2**30)")


def test_its_scratch_folder_and_its_process_go_when_it_ends(pool):
    with pool.session({}) as session:
        process = psutil.Process(session.run("import os; open('a', 'w'); os.getpid()").value)
        folder = session.worker.folder / "work"
        assert (folder / "a").exists()
    process.wait(timeout=30)
    assert not folder.exists()


def test_without_landlock_nothing_is_run_unless_it_can_become_another_user(root, tmp_path):
    (chroot := tmp_path / "chroot").mkdir()
    (chroot / COMPLETE).touch()
    start = partial(Pool, Course.load(root), [], chroot)
    with (
        closing(on_kernel(NO_LANDLOCK, start, without=("setresuid",))) as pool,
        pytest.raises(CourseError, match="not implemented" if IS_ROOT else NOT_ROOT),
    ):
        error_of(pool, "pass")


def test_waiting_for_a_busy_machine_is_not_counted(targets):
    course = Course.load(targets["root"])
    course.grading.seconds_per_cell = 0.5
    work = "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass"
    with closing(Pool(course, [])) as pool, pool.session({}) as session:
        student = psutil.Process(int(session.run("import os; os.getpid()").value))
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            for process in (student, psutil.Process(busy.pid)):
                process.cpu_affinity(process.cpu_affinity()[:1])
            student.nice(10)  # a tenth of the core, so the work takes four times the limit
            ran = session.run(work)
            busy.kill()
    assert (ran.stopped, ran.error) == ("", "")


@pytest.mark.parametrize("exposed", ["this course", "this course's source", "the scratch folders"])
def test_a_place_that_students_code_could_read_is_refused(root, tmp_path, monkeypatch, exposed):
    (libraries := tmp_path / "libraries").mkdir()
    if exposed == "this course":
        root = root.rename(libraries / "course")
    elif exposed == "this course's source":
        (root / "source").symlink_to((root / "source").rename(libraries / "source"))
    else:
        monkeypatch.setattr(tempfile, "tempdir", str(libraries))
    monkeypatch.setattr(session_pool, "system_folders", lambda: [libraries])
    with (
        closing(Pool(Course.load(root), [])) as pool,
        pytest.raises(CourseError, match=f"holds {exposed}"),
    ):
        error_of(pool, "pass")


@pytest.mark.parametrize(
    "name",
    [".", "..", "source", "submitted/a", "grader_tests/files", "link", "../old", "/proc", "x"],
)
def test_a_readable_folder_that_would_expose_answers_or_work_is_refused(root, name):
    hand_in(root, "a", solved())
    (root / "grader_tests/files").mkdir()
    (root / "link").symlink_to(root / "source")
    make_course(root.parent / "old/2026")
    course = Course.load(root)
    course.grading.readable = [name]
    with pytest.raises(CourseError, match=f"c.Grading.readable names {name}, "):
        Pool(course, [])


def test_with_no_sandbox_grading_stops_unless_told_to_go_on(root):
    hand_in(root, "a", solved())
    # Root is stripped of its right to make a chroot, as a strict container would do.
    strip = ["setpriv", "--bounding-set=-sys_chroot"] if IS_ROOT else []
    command = [*strip, Path(sys.executable).with_name("course"), "grade"]
    start = partial(subprocess.run, cwd=root, capture_output=True, text=True)
    refusal = on_kernel(NO_LANDLOCK, start, command)
    assert refusal.returncode == 1 and len(refusal.stderr.splitlines()) == 1
    for words in ("Landlock", "CAP_SYS_CHROOT" if IS_ROOT else "or else root", "--no-sandbox"):
        assert words in refusal.stderr
    assert not (root / "feedback").exists()
    assert f" {FULL} of" in on_kernel(NO_LANDLOCK, run, root, "course", "grade", "--no-sandbox")
