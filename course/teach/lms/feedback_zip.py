"""Pack the feedback pages into a zip that the LMS accepts."""

import io
import json
import re
import zipfile
from pathlib import Path, PurePosixPath

from course.teach.lms import canvas, moodle
from course.teach.lms.attempt_owners import receipts_of
from course.teach.lms.final_totals import ABSENT, EXCUSED, Standings
from course.teach.model.notebook import METADATA
from course.teach.submission.collected_json import Receipt

# JupyterLab removes MathML from an untrusted notebook, but it typesets TeX there.
FORMULA = re.compile(r'<span data-tex="([^"]*)">.*?</span>', re.DOTALL)
NOT_YOUR_WORK = (
    "**This is your feedback, not your work.** Canvas gives it the name of the file that you "
    "handed in, so do not save it over that file."
)


def feedback_archive(found: Standings) -> tuple[bytes, list[str]]:
    """Return the zip, and a line for each student who handed in work but has no page in it."""
    remarks: list[str] = []
    totals: dict[str, float] = {}  # by the name of each file in the zip
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for lesson, standing in found.items():
            receipts = receipts_of(lesson)
            for student, one in standing.items():
                folder = lesson.course.folders.of("feedback", lesson.name, student)
                page = folder / f"{lesson.notebooks[0].name}.html"
                who = f"{lesson.name}, {student}"
                if not (one.card and one.card.scores and page.is_file()):
                    if one.status not in (ABSENT, EXCUSED):
                        remarks.append(f"{who}: no feedback, {one.status}")
                    continue
                receipt = receipts.get(student, Receipt(""))
                name, content = _file_for_lms(page, receipt)
                if not name:
                    prefix = f"{lesson.name}-" if page.stem != lesson.name else ""
                    name = f"{student}/{prefix}{page.name}"
                    if receipt.lms in (canvas.NAME, moodle.NAME):
                        remarks.append(
                            f"{who}: {receipt.lms} will not take {name}. {_why(receipt)}"
                        )
                if name not in totals:
                    archive.writestr(name, content)
                if totals.setdefault(name, one.card.so_far) != one.card.so_far:
                    remarks.append(f"{who}: the group gets one page, which has a teammate's marks")
    return out.getvalue(), remarks


def _file_for_lms(page: Path, receipt: Receipt) -> tuple[str, bytes]:
    """Return the file's name in the zip and its content. The name is "" if there is no rule."""
    if receipt.lms == moodle.NAME:
        # For group work it is the group's number, and Moodle gives the file to each member.
        name, _, number = (receipt.upload or f"{receipt.name}_{receipt.key}").rpartition("_")
        if number.isdigit():
            return moodle.feedback_name(name, number, page.name), page.read_bytes()
    if receipt.lms == canvas.NAME and receipt.upload:
        # Canvas gives it the name and ending of the student's own file, so it must be of that kind.
        wrap = {".zip": _as_zip, ".html": Path.read_bytes}
        ending = PurePosixPath(receipt.upload).suffix.lower()
        return canvas.feedback_name(receipt.upload), wrap.get(ending, _as_notebook)(page)
    return "", page.read_bytes()


def _why(receipt: Receipt) -> str:
    if receipt.lms == canvas.NAME:
        return "Collect the download again, for the id of the student's file."
    return "It takes no feedback for the default group."


def _as_zip(page: Path) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(page, page.name)
    return out.getvalue()


def _as_notebook(page: Path) -> bytes:
    html = page.read_text(encoding="utf-8")
    body = re.sub(r"(?s)\A.*?<body[^>]*>|</body>.*?\Z", "", html)
    body = FORMULA.sub(r"\1", body)
    shown = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": NOT_YOUR_WORK},
        {
            "cell_type": "code",
            "metadata": {"editable": False},
            "source": "# Running this cell would clear the feedback below it.",
            "execution_count": None,
            "outputs": [shown],
        },
    ]
    notebook = {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1).encode()
