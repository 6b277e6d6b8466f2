"""Encode the pictures, outputs and documents of an answer for a marking page."""

import base64
import hashlib
import io
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from PIL import Image, ImageOps

from course.runner.cells import Cell, grade_id, is_code, read_notebook
from course.runner.limits import MB
from course.teach.marking.anonymous_answer import Answer
from course.teach.pages.answer_images import SIGNATURES, TYPED, files_of, image_kind, pasted_images
from course.teach.pages.safe_markdown import without_images

LONGEST_SIDE = 1600
MAX_MB = 10
TEXT = (".txt", ".md", ".tex")
# Any other file is saved as .txt, so that opening it runs nothing.
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".heic", ".heif", ".tif", ".tiff", ".ipynb")


@dataclass(frozen=True)
class Attachment:
    kind: Literal["picture", "text", "document", "missing"]
    name: str  # not the file's own, which may be the student's
    content: str = ""  # base64, unless it is text

    @property
    def key(self) -> str:
        return hashlib.sha256(self.content.encode()).hexdigest()[:16]


def attachments_of(answer: Answer) -> list[Attachment]:
    finding = answer.score.finding
    files = dict.fromkeys(finding.files, b"")
    if answer.submission:
        files = files_of(finding, answer.submission)
    inside = [exhibit for cell in _cells_of(answer) for exhibit in _shown_in(cell)]
    return inside + [_exhibit(alias(finding.files, name), files[name]) for name in files]


def alias(files: list[str], name: str) -> str:
    return f"file-{files.index(name) + 1}{PurePath(name).suffix.lower()[:6]}"


def _cells_of(answer: Answer) -> list[Cell]:
    """Return the cells of the autograded notebook that hold the answer."""
    exercise, text = answer.score.exercise, answer.score.finding.answer
    if not (
        exercise.is_code or any(sign in text for sign in ("attachment:", "data:image/", "```"))
    ):
        return []  # it has no picture and no code, so the notebook need not be read
    assignment, typed = answer.assignment, without_images(text)
    folder = assignment.course.folders.of("autograded", assignment.name, answer.card.student)
    if not (path := folder / f"{exercise.notebook}.ipynb").is_file():
        return []

    def is_part(cell: Cell) -> bool:
        if grade_id(cell):
            return grade_id(cell) in exercise.answers
        own = cell["metadata"].get(TYPED, cell["source"] if is_code(cell) else "")
        return bool(own.strip()) and f"\n{own}\n" in f"\n{typed}\n"

    return list(filter(is_part, read_notebook(path)["cells"]))


def _shown_in(cell: Cell) -> list[Attachment]:
    found = [_exhibit("A pasted picture", image) for image in pasted_images(cell)]
    for output in cell.get("outputs", []):
        if png := output.get("data", {}).get("image/png"):
            found.append(_exhibit("What the code drew", base64.b64decode(png)))
        elif "text" in output:
            found.append(Attachment("text", "What the code printed", "".join(output["text"])))
    return found


def _exhibit(name: str, content: bytes) -> Attachment:
    if image_kind(content):
        try:
            return Attachment("picture", name, base64.b64encode(_shrunk(content)).decode())
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            return Attachment("missing", name)
    if not content or len(content) > MAX_MB * MB:
        return Attachment("missing", name)
    if name.endswith(TEXT):
        return Attachment("text", name, content.decode("utf-8-sig", errors="replace"))
    safe_name = name if name.endswith(DOCUMENTS) else f"{name}.txt"
    return Attachment("document", safe_name, base64.b64encode(content).decode())


def _shrunk(content: bytes) -> bytes:
    """Return the image as an upright JPEG of screen size, without its metadata."""
    with Image.open(io.BytesIO(content), formats=list(SIGNATURES)) as image:
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), reducing_gap=1)
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    paper = Image.new("RGB", upright.size, "white")
    paper.paste(upright, mask=upright)
    paper.save(packed := io.BytesIO(), "JPEG", quality=75)
    return packed.getvalue()
