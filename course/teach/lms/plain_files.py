"""Parse work that is not from an LMS: one notebook, folder or zip for each student id."""

import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from course.teach.lms.data_classes import Attempt, Entry, KnownNames, ParsedDownload

NAME = "plain files"
WORK = re.compile(r"(.+?)(?:\.ipynb(?:\.txt|\.json)?|\.zip)", re.IGNORECASE)
SECOND_DOWNLOAD = re.compile(r" ?\(\d+\)$")  # as a browser or a mail program marks one
NAMES_NOBODY = re.compile(r"untitled\d*|copy of .*", re.IGNORECASE)


def read(entries: list[Entry], known_names: KnownNames) -> ParsedDownload:
    found: dict[str, Attempt] = {}
    reading, loose = ParsedDownload([], []), []
    for entry in entries:
        top, _, inside = entry.path.partition("/")
        work = WORK.fullmatch(top)
        if not inside and not work:
            loose.append(entry)
            continue
        student = SECOND_DOWNLOAD.sub("", work[1] if work and not inside else top).strip()
        if f"{student}.ipynb" in known_names.files or NAMES_NOBODY.fullmatch(student):
            reading.doubts.append(f"{entry.path}: its name is no student's id. Rename it.")
            continue
        files = found.setdefault(student.casefold(), Attempt(student, "")).files
        files[entry.path if inside in files else inside or top] = entry
    for entry in loose:  # such as a photograph, beside the notebook of the same name
        if attempt := found.get(PurePosixPath(entry.path).stem.casefold()):
            attempt.files[entry.path] = entry
        else:
            reading.unmatched.append(entry)
    reading.attempts = list(found.values())
    return reading


def unwrapped(entries: list[Entry], download: Path, known_names: KnownNames) -> list[Entry]:
    """Return a zip's entries without the single top folder that zipping a folder adds."""
    tops = {entry.path.partition("/")[0] for entry in entries}
    inner = [replace(entry, path=entry.path.partition("/")[2]) for entry in entries]
    if download.is_dir() or len(tops) != 1 or not all(entry.path for entry in inner):
        return entries
    if tops.issubset(known_names.keys) or any(entry.path in known_names.files for entry in inner):
        return entries  # it is one student's folder
    holds_a_class = tops == {download.stem} or len(read(inner, known_names).attempts) > 1
    return inner if holds_a_class else entries
