"""Build the site's search index with Pagefind."""

import base64
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from course.errors import CourseError
from course.files import write_atomically
from course.workspace.in_memory_lesson import files_in

# Folded answers are left out, so that a search result cannot give one away.
NOT_SEARCHED = "details, figure, .output, .printed, .answer, .check, .formula, .sitting, .ways"
IMAGE = re.compile(r"<img [^>]*>")  # Pagefind would index the first one's data: URL
UNUSED_FILES = (
    "pagefind-highlight.js",
    "pagefind-worker.js",
    "ui.js",
    "ui.css",
    "unknown.pagefind",
)


def search_index(pages: dict[str, str]) -> str:
    """Return a script that holds Pagefind and its index of `pages`, which are HTML by path.

    A page that is opened from a folder may load scripts but may not fetch files. So Pagefind's
    files all go in this one script, and search.js gives them to Pagefind from there.
    """
    with tempfile.TemporaryDirectory() as scratch:
        for name, page in pages.items():
            write_atomically(Path(scratch, "site", name), IMAGE.sub("", page))
        options = ["--site=site", "--output-path=index", f"--exclude-selectors={NOT_SEARCHED}"]
        command = [sys.executable, "-m", "pagefind_bin", "--root-selector=main", *options]
        done = subprocess.run(command, cwd=scratch, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise CourseError(
                f"Pagefind could not build the search index: {done.stderr.strip()}. "
                'If it is not installed, run: pip install ".[teach]"'
            )
        files = files_in(Path(scratch, "index"))
    encoded = {
        name: base64.b64encode(content).decode()
        for name, content in files.items()
        if not name.endswith(UNUSED_FILES)
    }
    return f"const pagefindFiles = {json.dumps(encoded, indent=1)};\n"
