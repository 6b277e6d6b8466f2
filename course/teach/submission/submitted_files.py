"""What one student handed in for one assignment, as files."""

import hashlib
import os
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from course.errors import CourseError
from course.layout import CHECKS_FILE, is_system_file
from course.runner.limits import MB, Limits
from course.teach.model.assignment import Assignment
from course.teach.model.folder_paths import SECRET_FILE, TIMESTAMP_FILE
from course.teach.submission.collected_json import RECEIPT_FILE, Receipt
from course.teach.times import read_time

CHECKPOINTS = ".ipynb_checkpoints"
NOT_WORK = (TIMESTAMP_FILE, SECRET_FILE, CHECKS_FILE, RECEIPT_FILE)


@dataclass(frozen=True)
class Submission:
    assignment: Assignment
    student: str
    folder: Path

    @property
    def limits(self) -> Limits:
        return self.assignment.course.grading.limits

    @cached_property
    def entries(self) -> list[Path]:
        """Its files and links by name, except copies of provided files. No link is followed."""
        entries = [path for path in (self.folder.parent, self.folder) if path.is_symlink()]
        folders = [] if entries else [self.folder]
        while folders and len(entries) <= self.limits.files:
            for entry in list(os.scandir(folders.pop())):
                is_provided = self._is_provided(Path(entry).relative_to(self.folder))
                if not is_provided and (
                    entry.name == CHECKPOINTS or not is_system_file(entry.name)
                ):
                    is_folder = entry.is_dir(follow_symlinks=False)
                    (folders if is_folder else entries).append(Path(entry))
        return sorted(entries)

    @cached_property
    def work(self) -> str:
        """A digest of the files that the student made."""
        digest = hashlib.sha256()
        for path in self.entries:
            if path.name not in NOT_WORK:
                digest.update(os.fsencode(os.path.relpath(path, self.folder)))
                digest.update(self.digest_of(path).encode())
        return digest.hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """A digest of everything that could change the outcome of grading."""
        stamps = [self.stamp(name) for name in (TIMESTAMP_FILE, RECEIPT_FILE)]
        text = repr([self.assignment.fingerprint, self.work, stamps])
        return hashlib.sha256(text.encode()).hexdigest()

    def can_read(self, path: Path) -> bool:
        regular = not path.is_symlink() and path.is_file()
        fits = regular and path.stat().st_size <= self.limits.file_mb * MB
        return fits and os.access(path, os.R_OK)

    def digest_of(self, path: Path) -> str:
        if not self.can_read(path):
            return ""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def name_of(self, path: Path) -> str:
        is_inside = path.parent.is_relative_to(self.folder)
        return _printable(path.relative_to(self.folder).as_posix() if is_inside else path.name)

    def stamp(self, name: str) -> str | None:
        """Return the text of a small file that the exchange or `course collect` left here."""
        path = self.folder / name
        if path not in self.entries or not self.can_read(path):
            return None
        return path.read_text(encoding="utf-8-sig", errors="replace")[:10_000]

    def circumstances(self) -> tuple[datetime | None, list[str]]:
        """Return when it was handed in, if that is known, and the notes of `course collect`."""
        receipt = Receipt.of(self.folder) if self.stamp(RECEIPT_FILE) else None
        notes = receipt.notes if receipt else []
        try:
            stamp = self.stamp(TIMESTAMP_FILE)
            return read_time(stamp, UTC) if stamp else None, notes
        except CourseError:
            return None, [
                *notes,
                f"{TIMESTAMP_FILE} holds no clear time, so lateness is not known.",
            ]

    def files_beside(self, notebook: Path) -> dict[Path, Path]:
        """Return the student's own files for a notebook, by path from it, up to the disk limit."""
        paths = [
            path
            for path in self.entries
            if path.is_relative_to(notebook.parent) and path != notebook
            if path.name not in NOT_WORK and CHECKPOINTS not in path.parts and self.can_read(path)
            if not self._is_provided(path.relative_to(notebook.parent))
        ]
        room, own = self.limits.disk_mb * MB, {}
        for path in sorted(paths, key=lambda path: path.stat().st_size):
            room -= path.stat().st_size
            if room >= 0:
                own[path.relative_to(notebook.parent)] = path
        return own

    def _is_provided(self, name: Path) -> bool:
        return name in self.assignment.files and name not in self.assignment.editable_files


def submissions_of(assignment: Assignment) -> list[Submission]:
    course = assignment.course
    return [
        Submission(
            assignment, _printable(name), course.folders.of("submitted", assignment.name, name)
        )
        for name in course.folders.students_in("submitted", assignment.name)
        if not course.is_excluded(name)
    ]


def _printable(name: str) -> str:
    """Escape the bytes of a file name that are not valid text."""
    return os.fsencode(name).decode(errors="backslashreplace")
