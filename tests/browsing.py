"""A JupyterLab of the test's own, and an accessibility check."""

import json
import subprocess
import time
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from classroom import ACTIVATED, SCRIPTS


@contextmanager
def jupyterlab(folder, home):
    """Yields a function from a path to its address."""
    settings = home / "settings/@jupyterlab"
    for name, values in {
        "notebook-extension/tracker": {"windowingMode": "none"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    }.items():
        path = settings / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    command = [
        SCRIPTS / "jupyter-lab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    places = {
        "JUPYTER_DATA_DIR": str(home),
        "JUPYTER_RUNTIME_DIR": str(home),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
    options = ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with subprocess.Popen([*command, *options], cwd=folder, env=ACTIVATED | places) as server:
        try:
            while not list(home.glob("jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            about = json.loads(next(home.glob("jpserver-*.json")).read_text())
            yield lambda path: f"{about['url']}{path}?token={about['token']}"
        finally:
            server.terminate()


def command(page, name, **arguments):
    page.evaluate(
        "([name, args]) => { jupyterapp.commands.execute(name, args) }", [name, arguments]
    )


def violations(page, within=None):
    found = Axe().run(page, context=within).response["violations"]
    return {one["id"]: one["nodes"][0]["html"][:200] for one in found}
