"""Update a student's folder without overwriting anything that they have changed."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from course.checking.solutions import SOLUTIONS_FILE
from course.errors import CourseError
from course.files import write_atomically
from course.layout import CHECKS_FILE
from course.runner.cells import cell_key, parse_notebook
from course.workspace.in_memory_lesson import Files

RECORD_FILE = ".copied.json"  # the version of each file as it was copied
ALWAYS_REPLACED = (CHECKS_FILE, SOLUTIONS_FILE)


@dataclass
class CopyReport:
    """The names of the files that `copy_files` wrote."""

    new: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)  # the student had not changed these
    newer_copies: dict[str, str] = field(default_factory=dict)  # by the file that they changed


def copy_files(files: Files, folder: Path) -> CopyReport:
    """Write `files` to `folder`. Beside a file that the student has changed, write a new copy."""
    record, copied = _read_record(folder), CopyReport()
    for name, content in files.items():
        path, offered = folder / name, _version(name, content)
        existing = _version(name, path.read_bytes()) if path.exists() else None
        if existing is None:
            write_atomically(path, content)
            copied.new.append(name)
        elif existing != offered and (existing == record.get(name) or path.name in ALWAYS_REPLACED):
            write_atomically(path, content)
            copied.corrected.append(name)
        elif offered not in (existing, record.get(name)):
            copy_name = _name_for_newer_copy(name, offered, folder, record)
            if record.get(copy_name) != offered:
                write_atomically(folder / copy_name, content)
                record[copy_name] = offered
            if (folder / copy_name).exists():  # the student may have deleted it
                copied.newer_copies[name] = copy_name
            continue
        record[name] = offered
    write_atomically(folder / RECORD_FILE, json.dumps(record, indent=1))
    return copied


def _name_for_newer_copy(name: str, offered: str, folder: Path, record: dict[str, str]) -> str:
    """Return the name that this version was given before, or else the first that holds no work."""
    original = PurePosixPath(name)
    for number in count(1):
        ending = "-newer" if number == 1 else f"-newer-{number}"
        copy_name = str(original.with_stem(original.stem + ending))
        if record.get(copy_name) == offered or not (folder / copy_name).exists():
            break
        if _version(copy_name, (folder / copy_name).read_bytes()) in (
            offered,
            record.get(copy_name),
        ):
            break
    return copy_name


def _version(name: str, content: bytes) -> str:
    """Return a digest of a file. For a notebook it covers only the cells' text, not outputs."""
    if name.endswith(".ipynb"):
        with suppress(CourseError):
            cells = parse_notebook(content)["cells"]
            content = " ".join(cell_key(cell["source"]) for cell in cells).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def _read_record(folder: Path) -> dict[str, str]:
    """Return each file's version as last copied. Without one, a differing file counts as work."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        return dict(json.loads((folder / RECORD_FILE).read_bytes()))
    return {}
