"""Write the notebook that the Formgrader shows, with the student's HTML and scripts disabled."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import unquote

from course.checking.verdict import as_html
from course.files import remove_folder, write_atomically
from course.runner.cells import Cell, grade_id, is_code, is_marked_by_hand, is_test
from course.runner.session import CellResult
from course.teach.model.exercise import cell_address
from course.teach.model.folder_paths import TIMESTAMP_FILE
from course.teach.model.notebook import METADATA
from course.teach.model.outcome import Finding
from course.teach.pages.answer_images import TYPED, files_of, image_kind, pasted_images
from course.teach.pages.lesson_outputs import Output, outputs_of
from course.teach.pages.safe_markdown import prose_html, without_images
from course.teach.score.submission import GradedSubmission
from course.teach.submission.repair import Repaired
from course.teach.submission.submitted_files import Submission
from course.teach.times import write_stamp

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg")
# Paragraphs of one line each, in which Markdown and TeX have nothing to act on.
PLAIN = re.compile(r"""(?:[^\W\d_](?:[^\W_]|[ ,.;'’"?!%()=+/-]|: )*+(?:\n\n+|\n?\Z))*+""")
# Jupyter reads the HTML as Markdown again. Without these characters it finds nothing to change.
INERT = str.maketrans({"\n": "&#10;", "\r": "&#10;", "$": "&#36;", "\\": "&#92;"})


def write_autograded(submission: Submission, scored: GradedSubmission) -> None:
    assignment = submission.assignment
    folder = assignment.course.folders.of("autograded", assignment.name, submission.student)
    if scored.outcome.cause:
        remove_folder(folder)
        return
    for repaired, own in scored.runs:
        cells = []
        for index, cell in enumerate(repaired.cells):
            finding = scored.outcome.findings.get(
                cell_address(repaired.notebook.name, grade_id(cell))
            )
            cells.append(_shown(cell, repaired, own.get(index), finding))
            if finding and is_marked_by_hand(cell) and (finding.held or finding.files):
                cells.append(_beside(finding.held, files_of(finding, submission), folder))
        write_atomically(folder / repaired.notebook.file_name, _document([*cells, _style()]))
        outputs_of(repaired.notebook).link_pictures(folder)
    prose = [c["source"] for one, _ in scored.runs for c in one.cells if not is_code(c)]
    mentioned = unquote("".join(prose))
    for name, path in assignment.files.items():  # those that the notebooks show, not a data set
        if path.suffix.lower() in IMAGE_SUFFIXES and name.as_posix() in mentioned:
            write_atomically(folder / name, path.read_bytes())
    if scored.time:
        write_atomically(folder / TIMESTAMP_FILE, write_stamp(scored.time))


def _document(cells: list[Cell]) -> str:
    numbered = [cell | {"id": f"cell-{index}"} for index, cell in enumerate(cells)]
    return json.dumps({"cells": numbered, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5})


def _shown(cell: Cell, repaired: Repaired, ran: CellResult | None, finding: Finding | None) -> Cell:
    released = outputs_of(repaired.notebook).by_cell
    if not is_code(cell):
        return cell if id(cell) in released else _own_prose(cell)
    if finding and is_test(cell):
        outputs = _test_outputs(finding)
    else:
        outputs = _own_outputs(ran) if ran else released.get(id(cell), [])
    fields = {"metadata": cell["metadata"], "source": cell["source"], "outputs": outputs}
    return {"cell_type": "code", "execution_count": None, **fields}


def _own_prose(cell: Cell) -> Cell:
    """Return a student's Markdown cell as safe HTML. The Formgrader would not sanitise it."""
    images = {
        f"pasted-{number}": {f"image/{image_kind(image)}": base64.b64encode(image).decode()}
        for number, image in enumerate(pasted_images(cell), start=1)
    }
    shown = [f"![A pasted picture](attachment:{name})" for name in images]
    text = cell["source"]
    source = "\n\n".join([text if PLAIN.fullmatch(text) else _inert(prose_html(text)), *shown])
    metadata = cell["metadata"] | {TYPED: without_images(text)}
    return _markdown(source) | {"metadata": metadata, "attachments": images}


def _beside(held: str, papers: Mapping[str, bytes], folder: Path) -> Cell:
    """Return a cell that says why an answer was held, and shows the files that may contain it."""
    parts = [f"<p><strong>Held for you to mark.</strong> {as_html(held)}</p>"] if held else []
    for name, content in papers.items():
        parts.append(f"<p>Handed in beside the notebook: <code>{html.escape(name)}</code></p>")
        if kind := image_kind(content):
            copy = f"photograph-{hashlib.sha256(content).hexdigest()[:12]}.{kind}"
            write_atomically(folder / copy, content)
            parts.append(f'<img src="{copy}" alt="A photograph that was handed in">')
    return _markdown(_inert(f'<div class="said">{"".join(parts)}</div>'))


def _inert(markup: str) -> str:
    return f'<div class="prose tex2jax_ignore mathjax_ignore">{str(markup).translate(INERT)}</div>'


@cache
def _style() -> Cell:
    templates = files("course.teach.pages") / "templates"
    sheets = [(templates / name).read_text("utf-8") for name in ("prose.css", "formgrader.css")]
    return _markdown(f"<style>\n{''.join(sheets)}</style>")


def _markdown(source: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _own_outputs(ran: CellResult) -> list[Output]:
    stopped = ran.error or (ran.stopped and f"This cell was stopped: it {ran.stopped}.")
    images = [{"image/png": base64.b64encode(png).decode()} for png in ran.figures]
    return [
        *_stream("stdout", ran.printed),
        *({"output_type": "display_data", "metadata": {}, "data": data} for data in images),
        *_stream("stderr", stopped),
    ]


def _test_outputs(finding: Finding) -> list[Output]:
    if finding.points is None:
        return _stream("stderr", f"Held for you to mark. {finding.held}")
    # The final number is how nbgrader itself would read the score from this notebook.
    score = {"data": {"text/plain": repr(finding.points)}, "metadata": {}, "execution_count": None}
    return [*_stream("stdout", repr(finding.verdict)), {"output_type": "execute_result", **score}]


def _stream(name: str, text: str) -> list[Output]:
    return [{"output_type": "stream", "name": name, "text": text}] if text else []
