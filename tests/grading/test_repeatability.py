"""The same work gives the same results, in a fresh process or in a fork of its opening cells."""

import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from classroom import SAMPLE
from kernels import AS_IT_IS, IS_ROOT, NO_LANDLOCK, on_kernel

from course.errors import Ungradable
from course.runner.cell_roles import Role
from course.runner.limits import MB
from course.teach.model.course import Course
from course.teach.sandbox.session_pool import Pool

IMPORTS = """
import glob, mmap, multiprocessing as mp, os, random, secrets, sqlite3, sys, threading, time, uuid
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from pathlib import Path
import numpy as np
"""
HELPERS = """
def draw(_=None):
    time.sleep(time.time() * 1e6 % 1 / 100)  # so that the workers take the tasks in any order
    return random.random(), np.random.rand(), np.random.default_rng().random()
def in_a_fork():
    queue = mp.SimpleQueue()
    mp.Process(target=lambda: queue.put(draw())).start()
    return queue.get()
def in_a_pool(start):
    with start(3) as workers:
        results = list(workers.map(draw, range(9)))
    assert len({number for result in results for number in result}) == 27
    return results
"""
UNSEEDED = [
    "random.random()",
    "random.Random().random()",
    "(random.seed(), random.random())",
    "np.random.rand()",
    "(np.random.seed(), np.random.rand())",
    "np.random.RandomState().rand()",
    "np.random.default_rng().random()",
    "np.random.SeedSequence().entropy",
    "os.urandom(8)",
    "secrets.token_hex()",
    "uuid.uuid4()",
    "in_a_fork()",
    "in_a_pool(mp.Pool)",
    "in_a_pool(ProcessPoolExecutor)",
    "get_ipython().getoutput('python -c \"import random; print(random.random())\"')",
]


@pytest.fixture(scope="module", params=[AS_IT_IS, NO_LANDLOCK] if IS_ROOT else [AS_IT_IS])
def pool(request):
    course = Course.load(SAMPLE)
    course.grading.disk_mb, course.grading.seconds_per_notebook = 20, 30
    with closing(on_kernel(request.param, Pool, course, [])) as pool:
        yield pool


def outputs(pool, opening, *cells, files=None, own=None, share=True):
    """What each of a student's cells prints, after the opening cell."""
    opening = f"{IMPORTS}first_pid = os.getpid()\n{opening}"
    with pool.session(files or {}, own, ((opening, 1),) if share else ()) as session:
        assert not session.run(opening, Role.PROVIDED).failed
        results = [session.run(cell, count=2) for cell in cells]
    assert not any(result.error or result.skipped for result in results), results
    return [result.stopped or result.printed.strip() for result in results]


IS_FORK = "os.getpid() != first_pid"


def test_unseeded_numbers_are_the_same_in_every_run_but_differ_from_draw_to_draw(pool):
    cells = [f"print({draw})" for draw in UNSEEDED for _ in range(2)] + ["print(set('abcdefgh'))"]
    first = outputs(pool, f"{HELPERS}draw()", *cells)
    assert len(set(first)) == len(cells)
    assert outputs(pool, f"{HELPERS}draw()", *cells, share=False) == first


def test_the_libraries_of_other_assignments_change_no_number():
    cell, printed = f"import tempfile, scipy.stats\nprint({', '.join(UNSEEDED[:9])})", []
    for imports in ([], ["import scipy.stats", "import random; random.Random()"]):
        with closing(Pool(Course.load(SAMPLE), imports)) as pool:
            printed += outputs(pool, "", cell)
    assert printed[0] == printed[1]


def test_a_folder_is_listed_in_order_of_name(pool):
    listings = [
        "os.listdir()",
        "glob.glob('*')",
        "map(str, Path().iterdir())",
        "next(os.walk('.'))[2]",
    ]
    cells = [f"print(*{listing})" for listing in listings]
    assert set(outputs(pool, "for name in 'dbeafc': Path(name).touch()", *cells)) == {"a b c d e f"}


def test_the_opening_runs_once_and_each_student_starts_from_its_state(pool):
    opening = (
        "rows = [1]; os.mkdir('out'); out = Path('out').resolve(); (out / 'a').write_text('1')"
    )
    look = "print(first_pid, rows, os.listdir(out), (out / 'a').read_text(), os.listdir('..'))"
    spoil = "rows.append(2); (out / 'a').write_text('2'); (out / 'b').touch(); os.mkdir('../note')"
    first = outputs(pool, opening, look, spoil, "print(os.listdir('out'))", IS_FORK)
    assert first[2:] == ["['a', 'b']", "True"]
    assert outputs(pool, opening, look) == first[:1]


def test_a_process_that_the_opening_started_and_left_is_not_taken_for_a_students(pool):
    opening = "if os.fork() == 0: os._exit(0)\nos.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)"
    for _ in range(2):
        assert outputs(pool, opening, "Path('a').touch(exist_ok=False)", IS_FORK) == ["", "True"]


def test_a_fork_that_crashes_is_replaced(pool):
    cells = ["x += 1", "os._exit(1)", f"x, {IS_FORK}"]
    assert outputs(pool, "x = 1", *cells)[2] == "(2, True)"


@pytest.mark.parametrize(
    "opening",
    [
        "Path('a').write_text('ab'); file = open('a')",
        "db = sqlite3.connect('db'); db.execute('create table t (x)')",
        "threading.Thread(target=time.sleep, args=[60], daemon=True).start()",
        "mp.Process(target=time.sleep, args=[60]).start()",
        "shared = mmap.mmap(-1, 10)",
    ],
)
def test_an_opening_that_a_fork_cannot_copy_is_run_for_each_student(pool, opening):
    assert outputs(pool, opening, IS_FORK) == ["False"]


def test_an_opening_that_draws_a_figure_is_shared(pool):
    opening = "import matplotlib.pyplot as plt; plt.title('A'); plt.savefig('a.png')"
    assert outputs(pool, opening, IS_FORK) == ["True"]


def test_the_opening_sees_a_students_own_files(pool):
    own = {Path("mine.md"): SAMPLE / "README.md"}
    for files, expected in [({}, "[]"), (own, "['mine.md']")]:
        assert outputs(pool, "found = glob.glob('*')", "found", own=files) == [expected]


@pytest.mark.parametrize("reading", ["a", "b", "c", "elapsed()"])
def test_a_student_who_uses_a_time_that_the_opening_read_gets_a_fresh_run(pool, reading):
    opening = "a, b, c = time.time(), time.monotonic_ns(), datetime.now()\n"
    opening += "def elapsed(): return time.time() - a"
    assert outputs(pool, opening, IS_FORK, f"x = {reading}", IS_FORK) == ["True", "", "False"]
    assert outputs(pool, opening, "a = 1", f"a, {IS_FORK}") == ["", "(1, True)"]


def test_the_openings_time_counts_for_each_student():
    course = Course.load(SAMPLE)
    course.grading.seconds_per_notebook = 0.9
    with closing(Pool(course, [])) as pool:
        with pool.session({}, {}, (("import time; time.sleep(0.5)", 1),)) as session:
            assert session.worker.seconds > 0.2
        with pytest.raises(Ungradable):
            outputs(pool, "time.sleep(0.3)", "time.sleep(3)", "pass")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """More than a notebook may write, and 2,000 small files in a zip."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "rows.bin").write_bytes(bytes(30 * MB))
    (folder / "notes.txt").write_text("a")
    with zipfile.ZipFile(folder / "images.zip", "w") as archive:
        for number in range(2000):
            archive.writestr(f"images/{number}.png", "x")
    return {Path(path.name): path for path in folder.iterdir()}


@pytest.mark.parametrize("share", [True, False])
def test_provided_files_are_not_copied_and_do_not_count_as_written(pool, data, share):
    unpack = "import zipfile; zipfile.ZipFile('images.zip').extractall()"
    look = "print(os.stat('rows.bin').st_ino, len(os.listdir('images')))"
    first, second = (outputs(pool, unpack, look, files=data, share=share) for _ in range(2))
    assert first == second and first[0].endswith(" 2000")


@pytest.mark.parametrize(
    "change",
    [
        "open('notes.txt', 'a').write('b')",
        "!printf b >> notes.txt",
        "!gzip notes.txt && printf ab > notes.txt",
    ],
)
def test_a_student_can_change_a_provided_file_but_not_for_others(pool, data, change):
    read = "print(open('notes.txt').read())"
    assert outputs(pool, "", "x = 1", change, read, "x", files=data)[2:] == ["ab", "1"]
    assert outputs(pool, "", read, files=data) == ["a"]
