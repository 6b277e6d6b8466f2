"""Turn a quiz into its files: the paper, the key, and an import for Canvas and for Moodle."""

import base64
import hashlib
import io
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Environment

from course.teach.lms.csv_export import as_csv
from course.teach.quiz.versions import DrawnProblem, Quiz, QuizPart
from course.teach.template_loader import templates_in

KEY_FILE = "key.csv"
KEY_COLUMNS = [
    *("version", "question", "answer", "tolerance", "prompt"),
    *("working", "wrong_answers", "lesson", "kind", "quiz"),
]


def quiz_files(quiz: Quiz) -> dict[str, bytes]:
    """Return the content of each file, by its name."""
    return {
        KEY_FILE: as_csv([KEY_COLUMNS, *_key_rows(quiz)]).encode("utf-8-sig"),
        "paper.html": _render("paper.html", quiz),
        "canvas.zip": _canvas_package(quiz),
        "moodle.xml": _render("moodle.xml", quiz),
    }


def _key_rows(quiz: Quiz) -> Iterator[list[object]]:
    for problems in quiz.versions:
        for problem in problems:
            working, kind = " ".join(problem.content.working), problem.kind
            for part in problem.parts:
                wrong = " | ".join(f"{answer}: {meaning}" for answer, meaning in part.wrong.items())
                yield [
                    *(problem.version, part.number, part.answer, part.tolerance, part.prompt),
                    *(working, wrong, kind.lesson, kind.name, quiz.code),
                ]


def _canvas_package(quiz: Quiz) -> bytes:
    """Return a QTI 1.2 package. Canvas finds the settings by the quiz's identifier."""
    identifier = f"quiz_{quiz.code.lower()}"
    pictures = [one.content.picture for problems in quiz.versions for one in problems]
    images = {f"images/{_file_name(one.png)}": one.png for one in pictures if one}
    templates = {
        "imsmanifest.xml": "canvas_manifest.xml",
        f"{identifier}/assessment_meta.xml": "canvas_settings.xml",
        f"{identifier}/{identifier}.xml": "canvas_questions.xml",
    }
    files = {
        name: _render(template, quiz, identifier=identifier, images=images)
        for name, template in templates.items()
    }
    with ZipFile(package := io.BytesIO(), "w") as archive:
        for name, content in (files | images).items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # a ZipInfo has a fixed date
    return package.getvalue()


def _pools(quiz: Quiz) -> list[list[tuple[DrawnProblem, QuizPart]]]:
    """Return all the versions of each part. An LMS gives a student one from each list."""
    rows = [[(one, part) for one in problems for part in one.parts] for problems in quiz.versions]
    return [list(pool) for pool in zip(*rows, strict=True)]


def _file_name(png: bytes) -> str:
    return f"{hashlib.sha256(png).hexdigest()[:16]}.png"


def _render(template: str, quiz: Quiz, **values: object) -> bytes:
    page = _environment().get_template(template)
    return page.render(values, quiz=quiz, pools=_pools(quiz)).encode()


@cache
def _environment() -> Environment:
    filters: dict[str, Callable[..., Any]] = {
        "base64": lambda data: base64.b64encode(data).decode(),
        "file_name": _file_name,
    }
    return templates_in("course.teach.quiz", filters)
