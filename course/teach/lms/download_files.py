"""List the files in a zip or a folder, refusing one that is too large or that points outside."""

import io
import re
import unicodedata
import zipfile
import zlib
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath

from course.errors import CourseError
from course.layout import is_system_file
from course.runner.limits import MB
from course.teach.lms.data_classes import Entry

MAX_MB = 4096
MAX_FILES = 100_000
HAS_UTF8_NAME = 0x800


def list_download(path: Path, stack: ExitStack) -> list[Entry]:
    """The entries can be read until `stack` closes."""
    if not path.is_dir():
        return _list_zip(stack.enter_context(_open(path, path.name)), path.name, MAX_MB, MAX_FILES)
    entries = []
    for file in path.rglob("*"):
        if file.is_symlink() or file.is_file():
            name = _tidy(file.relative_to(path).as_posix())
            entries.append(Entry(name, file.lstat().st_size, partial(_read_file, file)))
            _check_size(path.name, 0, len(entries), MAX_MB, MAX_FILES)
    _check_size(path.name, sum(entry.size for entry in entries), 0, MAX_MB, MAX_FILES)
    return sorted(filter(_is_work, entries), key=lambda entry: entry.path)


def is_zip(entry: Entry) -> bool:
    return entry.path.lower().endswith(".zip")


def list_inner_zip(entry: Entry, most_mb: float, most_files: float) -> list[Entry]:
    name = PurePosixPath(entry.path).name
    return _list_zip(_open(io.BytesIO(entry.read()), name), name, most_mb, most_files)


def _open(file: Path | io.BytesIO, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise CourseError(f"{name} is not a zip file, or is cut short.") from error


def _list_zip(
    archive: zipfile.ZipFile, name: str, most_mb: float, most_files: float
) -> list[Entry]:
    members = [member for member in archive.infolist() if not member.is_dir()]
    _check_size(name, sum(m.file_size for m in members), len(members), most_mb, most_files)
    entries = []
    for member in members:
        path = member.filename
        if not member.flag_bits & HAS_UTF8_NAME:  # Canvas and macOS write UTF-8 without saying so
            path = path.encode("cp437", errors="replace").decode(errors="replace")
        path = _tidy(path)
        if re.match(r"/|[A-Za-z]:/", path) or ".." in path.split("/"):
            raise CourseError(f"{name} has a path that leads outside its folder: {path!r}.")
        entries.append(Entry(path, member.file_size, partial(_read_member, archive, member)))
    return list(filter(_is_work, entries))


def _check_size(name: str, size: int, files: int, most_mb: float, most_files: float) -> None:
    if size > most_mb * MB or files > most_files:
        raise CourseError(f"{name} holds more than {most_mb:,g} MB or {most_files:,g} files.")


def _tidy(path: str) -> str:
    return unicodedata.normalize("NFC", path.replace("\\", "/").encode(errors="replace").decode())


def _is_work(entry: Entry) -> bool:
    parts = PurePosixPath(entry.path).parts
    return bool(parts) and not any(map(is_system_file, parts))


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            # With no size, zlib would unpack all that it is given.
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise CourseError(f"{member.filename} is damaged, or needs a password.") from error


def _read_file(path: Path) -> bytes:
    if path.is_symlink():
        raise CourseError(f"{path.name} is a symbolic link, and links are not followed.")
    return path.read_bytes()
