"""Find the images of an answer: pasted into its cell, or handed in beside the notebook."""

import base64
import binascii
import re

from course.runner.cells import Cell
from course.teach.model.outcome import Finding
from course.teach.submission.submitted_files import Submission

# A file's own first bytes say what it is. SVG is left out, because it can hold a script.
SIGNATURES = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF.{4}WEBP",
}
INLINE = re.compile(r"\]\(data:image/\w+;base64,([A-Za-z0-9+/=]+)\)")  # how Colab pastes
TYPED = "typed"  # in an autograded cell's metadata: the student's text, before it was rendered


def image_kind(content: bytes) -> str | None:
    """Return the image's format, or None if it is not one that is safe to show."""
    kinds = (kind for kind, start in SIGNATURES.items() if re.match(start, content, re.DOTALL))
    return next(kinds, None)


def pasted_images(cell: Cell) -> list[bytes]:
    attached = cell.get("attachments")
    bundles = attached.values() if isinstance(attached, dict) else []
    encoded = [data for bundle in bundles if isinstance(bundle, dict) for data in bundle.values()]
    images = map(_decoded, [*encoded, *INLINE.findall(cell["source"])])
    return list(filter(image_kind, images))


def files_of(finding: Finding, submission: Submission) -> dict[str, bytes]:
    """Return the content of each of a finding's files, by name. It is empty if unreadable."""
    if not finding.files:
        return {}
    paths = {submission.name_of(path): path for path in submission.entries}
    return {
        name: paths[name].read_bytes()
        if name in paths and submission.can_read(paths[name])
        else b""
        for name in finding.files
    }


def _decoded(data: object) -> bytes:
    text = "".join(map(str, data)) if isinstance(data, list) else str(data)
    try:
        return base64.b64decode(text.encode(errors="replace"))
    except binascii.Error:
        return b""
