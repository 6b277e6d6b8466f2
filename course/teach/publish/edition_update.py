"""Write an edition over an earlier one, and keep what the instructor has added to it."""

import hashlib
import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from course.errors import CourseError
from course.files import write_atomically
from course.teach.publish.jinja_env import render
from course.workspace.in_memory_lesson import Files, files_in

RECORD_FILE = ".published"
MERGED = ("README.md", ".gitignore")  # the instructor may edit these


@dataclass(frozen=True)
class Record:
    """What the last `course publish` wrote in a folder."""

    repository: str | None = None
    self_study: bool = False
    digests: dict[str, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)  # of MERGED, without the instructor's edits

    @classmethod
    def of(cls, files: Files, repository: str | None, self_study: bool) -> "Record":
        digests = {name: _digest(content) for name, content in sorted(files.items())}
        return cls(repository, self_study, digests, {name: files[name].decode() for name in MERGED})

    @classmethod
    def read(cls, folder: Path) -> "Record":
        path = folder / RECORD_FILE
        if not path.is_file():
            if any(other.name != ".git" for other in folder.glob("*")):
                raise CourseError(
                    f"{folder} holds other files. Name a new folder, or an earlier edition."
                )
            return cls()
        if path.read_text(encoding="utf-8") == render("version-1/published"):
            return _record_of_version_1(folder)
        try:
            return cls(**json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise CourseError(f"{path} is damaged. Restore it, or name a new folder.") from error

    def write(self, folder: Path) -> None:
        write_atomically(folder / RECORD_FILE, json.dumps(asdict(self), indent=1) + "\n")


def update(folder: Path, files: Files, old: Record, new: Record) -> list[str]:
    """Write the files. Returns those whose edits by the instructor were overwritten."""
    present = {
        name: _digest((folder / name).read_bytes())
        for name in files.keys() | old.digests.keys()
        if (folder / name).is_file() and name not in MERGED
    }
    for name in sorted(present.keys() - old.digests.keys()):
        if present[name] != new.digests[name]:
            raise CourseError(
                f"{folder / name} is yours, but the edition needs that name. Move it."
            )
    # If this run is interrupted, the next must still know every file for its own.
    Record(new.repository, old.self_study, new.digests | old.digests, old.texts).write(folder)
    for name in present.keys() - files.keys():
        _remove(folder / name, up_to=folder)
    for name, content in files.items():
        if name in MERGED and (folder / name).is_file():
            content = merge(old.texts.get(name, ""), _text(folder / name), new.texts[name]).encode()
        write_atomically(folder / name, content)
    new.write(folder)
    known = {name: (old.digests.get(name), new.digests.get(name)) for name in present}
    return sorted(name for name, digest in present.items() if digest not in known[name])


def merge(base: str, theirs: str, ours: str) -> str:
    """Apply to `ours` the line changes between `base` and `theirs`."""
    base_lines, their_lines, our_lines = (text.splitlines() for text in (base, theirs, ours))
    place, kept = {len(base_lines): len(our_lines)}, {}
    for tag, start, end, our_start, our_end in _changes(base_lines, our_lines):
        for offset in range(end - start):
            place[start + offset] = min(our_start + offset, our_end)
            if tag == "equal":
                kept[start + offset] = our_start + offset
    added, removed = defaultdict[int, list[str]](list), set()
    for tag, start, end, their_start, their_end in _changes(base_lines, their_lines):
        if tag != "equal":
            added[place[start]] += their_lines[their_start:their_end]
            removed |= {kept[index] for index in range(start, end) if index in kept}
    merged = []
    for index, line in enumerate(our_lines):
        merged += added[index] if index in removed else [*added[index], line]
    return "".join(f"{line}\n" for line in merged + added[len(our_lines)])


def _changes(before: list[str], after: list[str]) -> list:
    return SequenceMatcher(None, before, after, autojunk=False).get_opcodes()


def _record_of_version_1(folder: Path) -> Record:
    """Reconstruct the record of an edition written by version 1, which stored none."""
    names = [f"{top}/{name}" for top in ("course", "release") for name in files_in(folder / top)]
    paths = {name: folder / name for name in (*names, "pyproject.toml", "environment.yml")}
    digests = {name: _digest(path.read_bytes()) for name, path in paths.items() if path.is_file()}
    fixed = render("version-1/README.md").splitlines()
    varying = ("| [", "course check my-lessons/")
    lines = _text(folder / "README.md").splitlines() if (folder / "README.md").is_file() else []
    readme = "\n".join(line for line in lines if line in fixed or line.startswith(varying))
    return Record(digests=digests, texts={"README.md": readme, ".gitignore": render("gitignore")})


def _remove(path: Path, up_to: Path) -> None:
    """Delete a file, and each parent folder that becomes empty."""
    if not path.resolve().is_relative_to(up_to.resolve()):
        return
    path.unlink()
    while (path := path.parent) != up_to and not any(path.iterdir()):
        path.rmdir()


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is not in UTF-8. Save it as that, and publish again.") from error


def _digest(content: bytes) -> str:
    """Return a hash that ignores whether lines end in LF or CRLF."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
