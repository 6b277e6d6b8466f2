"""Colab, simulated: its versions, a notebook alone in a folder, and the way that it saves one."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import nbformat
import pytest
from classroom import NAME, automatic_points, code, hand_in, make_course, results, run
from editions import REPOSITORY, as_colab_saves, edition, worked, write
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from lessons import FIRST, LESSONS, ROOT, UNGRADED, exercises
from nbclient import NotebookClient
from playwright.sync_api import expect

from course.runner.cells import checked_name, is_code


def colab_python():
    """Colab's versions of NumPy and pandas have no wheels for a Python after 3.13."""
    names = [os.environ.get("COLAB_PYTHON", ""), sys.executable, "python3.13", "python3.12"]
    is_suitable = "import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))"
    for python in filter(None, map(shutil.which, [*names, "python3.11", "python3"])):
        if subprocess.run([python, "-c", is_suitable], capture_output=True).returncode == 0:
            return python
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    stop("Set COLAB_PYTHON to a Python from 3.11 to 3.13, to test on Colab's versions.")


def installed(python):
    listed = subprocess.check_output([python, "-m", "pip", "list", "--format=json"])
    return {one["name"].lower().replace("_", "-"): one["version"] for one in json.loads(listed)}


@pytest.fixture(scope="module")
def bare_colab(tmp_path_factory):
    """An interpreter that has Colab's versions, and not this package."""
    folder = tmp_path_factory.mktemp("colab")
    subprocess.run([colab_python(), "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder]
    run(folder, *pip, "install", "pip", "-r", ROOT / "tests/colab-versions.txt")
    return folder / "bin/python"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """The address of the edition, zipped as GitHub zips a branch."""
    folder = tmp_path_factory.mktemp("github")
    write(edition(), folder / "lessons-main")
    shutil.make_archive(str(folder / "main"), "zip", folder, "lessons-main")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/main.zip"
        server.shutdown()


def run_all(cells, python, folder):
    """Run the cells in a real kernel, in a new and empty folder. An error stops the test."""

    class Manager(AsyncKernelManager):
        argv = (str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}")
        kernel_spec = KernelSpec(argv=list(argv), language="python")

    folder.mkdir()
    document = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    notebook = nbformat.v4.to_notebook(document)
    resources = {"metadata": {"path": str(folder)}}
    NotebookClient(notebook, kernel_manager_class=Manager, resources=resources).execute()
    return notebook


def shown(cell):
    outputs = cell.get("outputs", [])
    return " ".join(one.get("data", {}).get("text/plain", one.get("text", "")) for one in outputs)


@pytest.fixture(scope="module")
def first_run(bare_colab, archive, tmp_path_factory):
    """What was installed before a lesson's first two code cells ran, and a hint given after."""
    before = installed(bare_colab)
    published = edition()[f"release/{FIRST}/{NAME}"]
    notebook = worked(published.replace(REPOSITORY.archive.encode(), archive.encode()), FIRST)
    cells = [*list(filter(is_code, notebook["cells"]))[:2], code('check.hint("accuracy")')]
    ran = run_all(cells, bare_colab, tmp_path_factory.mktemp("first") / "content")
    return before, shown(ran.cells[-1])


@pytest.fixture(scope="module")
def colab(bare_colab, first_run):
    return bare_colab


def test_the_first_cell_fetches_the_package_alone_and_needs_no_restart(colab, first_run):
    before, hint = first_run
    after = installed(colab)
    assert before.items() <= after.items()
    assert after.keys() - before.keys() == {"judging-a-classifier"}
    assert "Hint 1 of 3" in hint


def test_even_with_jupyterlab_an_install_would_replace_nothing(colab, archive, tmp_path):
    run(tmp_path, colab, "-m", "pip", "install", "--dry-run", "--report", "report.json", archive)
    planned = json.loads((tmp_path / "report.json").read_bytes())["install"]
    names = {one["metadata"]["name"].lower().replace("_", "-") for one in planned}
    assert "jupyterlab" in names and names & installed(colab).keys() <= {"judging-a-classifier"}


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_solved_lesson_runs_alone_and_earns_the_same_on_old_and_new(colab, lesson, tmp_path):
    root = make_course(tmp_path / "course", [lesson], ROOT)
    published = edition()[f"release/{lesson}/{lesson}.ipynb"]
    for student, python in [("old", colab), ("new", sys.executable)]:
        notebook = run_all(worked(published, lesson)["cells"], python, tmp_path / student)
        assert shown(next(filter(is_code, notebook.cells))) == ""  # nothing was fetched
        checks = [cell for cell in notebook.cells if is_code(cell) and checked_name(cell)]
        assert len(checks) == len(exercises(lesson))
        assert [shown(c) for c in checks if not shown(c).startswith(("Right", "Ready"))] == []
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert [output.text for output in outputs if output.get("name") == "stderr"] == []
        hand_in(root, student, as_colab_saves(notebook), lesson=lesson)
    old, new = map(results(root, lesson).get, ("old", "new"))
    assert old.so_far == new.so_far == automatic_points(new) > 0
    assert not any(one.is_held for one in old.scores + new.scores)


def test_the_ungraded_lesson_runs_alone_and_prints_the_same_on_old_and_new(colab, tmp_path):
    published = json.loads(edition()[f"release/{UNGRADED}/{UNGRADED}.ipynb"])["cells"]

    def printed(cells):
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        return "".join("".join(output.get("text", "")) for output in outputs)

    ran = run_all(published, colab, tmp_path / "content")
    assert printed(ran.cells) == printed(published) != ""  # a warning would be printed too


def test_the_sliders_move_on_ipywidgets_7(page, colab, tmp_path):
    notebook = worked(edition()[f"release/{FIRST}/{NAME}"], FIRST)
    cells = [cell | {"outputs": []} for cell in notebook["cells"] if is_code(cell)]
    last = next(index for index, cell in enumerate(cells) if "_explorer(" in cell["source"])
    write({NAME: json.dumps(notebook | {"cells": cells[: last + 1]}).encode()}, tmp_path)
    home = tmp_path / "home"
    places = {"JUPYTER_DATA_DIR": str(home), "JUPYTER_RUNTIME_DIR": str(home)}
    path = {"PATH": f"{colab.parent}{os.pathsep}{os.environ['PATH']}"}
    command = [colab, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | places | path) as server:
        try:
            while not list(home.glob("nbserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            about = json.loads(next(home.glob("nbserver-*.json")).read_text())
            # The page first asks the kernel for its widgets, and can lose one made in the meantime.
            with page.expect_console_message(lambda message: "fallback to" in message.text):
                page.goto(f"{about['url']}notebooks/{NAME}?token={about['token']}")
            page.evaluate("Jupyter.notebook.execute_all_cells()")
            explorer = page.locator(".course-live")
            box, readout = explorer.get_by_role("textbox"), explorer.get_by_role("status")
            expect(explorer.locator(".ui-slider")).to_be_visible()  # version 8 draws another
            explorer.get_by_role("slider", name="Threshold").press("ArrowLeft")
            expect(readout).to_contain_text("At 0.49")
            explorer.get_by_role("slider").drag_to(box)
            expect(readout).to_contain_text("At 1.00: TP 0, FN 5, FP 0, TN 5")
            box.fill("0.79")
            box.press("Enter")
            expect(readout).to_contain_text("At 0.79: TP 2, FN 3, FP 0, TN 5")
        finally:
            server.terminate()
