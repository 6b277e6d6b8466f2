"""The data classes that describe an LMS's download and sheet."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from unicodedata import normalize

Rows = list[list[str]]


@dataclass(frozen=True)
class Entry:
    """A file in a download."""

    path: str
    size: int
    read: Callable[[], bytes]


@dataclass
class Attempt:
    """One submission by one student."""

    key: str  # what the LMS calls the student in this download
    name: str
    files: dict[str, Entry] = field(default_factory=dict)
    written_time: str = ""  # as the LMS wrote it, with no zone
    time: datetime | None = None
    order: float | None = None  # larger for a later attempt
    late: bool | None = None  # as the LMS says, if it does
    upload: str = ""  # these three as in a Receipt
    group: str = ""
    title: str = ""
    warning: str | None = None  # None if there is no sheet to give one


@dataclass(frozen=True)
class KnownNames:
    """Known student ids and file names, which help to parse the names in a download."""

    keys: Collection[str]  # of the students in the sheet, if one was given
    files: Collection[str]  # the names of the assignment's notebooks and other files


@dataclass
class ParsedDownload:
    """The result of parsing a download with one LMS's rules."""

    attempts: list[Attempt]
    unmatched: list[Entry]  # files that are not named as a student's upload
    doubts: list[str] = field(default_factory=list)  # on work whose owner cannot be told


@dataclass(frozen=True)
class Person:
    """A student's row in a sheet."""

    row: int
    key: str
    student: str  # an id that lasts across assignments
    name: str
    group: str = ""
    handed_in: str = ""  # these two are times, as the LMS wrote them
    extension: str = ""
    warning: str = ""
    is_locked: bool = False


@dataclass(frozen=True)
class Column:
    """An assignment's column in a sheet."""

    index: int
    title: str
    maximum: str
    obstacle: str = ""  # why it cannot be filled with points


@dataclass(frozen=True)
class Layout:
    people: list[Person]
    columns: list[Column]
    # What an upload needs beside the grades. The LMS could take anything else as a change.
    needed_rows: list[int]
    needed_columns: list[int]


def cell(row: list[str], index: int | None) -> str:
    return row[index].strip() if index is not None and index < len(row) else ""


def column_of(header: list[str], title: str) -> int | None:
    titles = [" ".join(normalize("NFKC", text).split()).casefold() for text in header]
    return titles.index(title.casefold()) if title.casefold() in titles else None


def columns_of(header: list[str], titles: Iterable[str]) -> list[int]:
    """Return the index of each of `titles` that is in the header."""
    return [index for title in titles if (index := column_of(header, title)) is not None]


def match_in(path: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """Match the whole of `path`, or what follows any of its leading folders."""
    starts = [0, *(slash.end() for slash in re.finditer("/", path))]
    return next(filter(None, (pattern.fullmatch(path, start) for start in starts)), None)


def folder_name(student: str) -> str:
    return re.sub(r"^\.|[^\w.@+'-]", "_", student)
