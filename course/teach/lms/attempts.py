"""Store a student's attempts: the one to grade in submitted/, and the others in superseded/."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from course.errors import CourseError
from course.files import write_atomically
from course.runner.limits import MB
from course.teach.lms.data_classes import Attempt, Entry
from course.teach.lms.download_files import is_zip, list_inner_zip
from course.teach.lms.superseded_work import (
    SUPERSEDED,
    empty_draft,
    place,
    supersede,
    superseded_folder,
)
from course.teach.model.assignment import Assignment
from course.teach.model.folder_paths import SECRET_FILE, TIMESTAMP_FILE
from course.teach.submission.collected_json import RECEIPT_FILE, Receipt
from course.teach.times import lateness, read_time, write_stamp

MAX_NESTING = 2
MAX_NAME_BYTES = 200


@dataclass(eq=False)
class Version:
    receipt: Receipt
    time: datetime | None
    files: dict[str, bytes] = field(default_factory=dict)  # none for the one already in submitted/
    is_redated: bool = False


@dataclass
class AttemptStore:
    """Stores one student's versions of one assignment."""

    assignment: Assignment
    student: str
    due: datetime | None
    remarks: list[str] = field(default_factory=list)
    has_passed_over: bool = False

    @property
    def folder(self) -> Path:
        return self.assignment.course.folders.of("submitted", self.assignment.name, self.student)

    def file(self, attempts: list[Attempt], lms: str, accept_late: bool) -> str:
        """Store the attempts. Returns "new", "replaced" or "unchanged"."""
        current = self._current()
        versions = self._versions(attempts, lms, current)
        newest = max(versions, key=lambda version: self._recency(version, current))
        newest.receipt.accepted |= accept_late
        chosen = max(versions, key=lambda one: (self._counts(one), self._recency(one, current)))
        self._annotate(chosen, newest, attempts[-1])
        for version in versions:
            if version not in (chosen, current) and not self._aside(version).exists():
                place(self._draft(version), self._aside(version))
                if version is not newest:
                    self.remarks.append(f"An earlier attempt is kept in {SUPERSEDED}/.")
        if chosen is current:
            _describe(chosen, self.folder)
            return "unchanged"
        draft = self._draft(chosen)
        if current:
            current.receipt.late = None  # it is set aside for being old, not for being late
            current.receipt.save(self.folder)
            supersede(self.assignment, self.student, current.receipt.digest)
            self.remarks.append(f"It replaces other work, which is kept in {SUPERSEDED}/.")
        place(draft, self.folder)
        return "replaced" if current else "new"

    def _annotate(self, chosen: Version, newest: Version, attempt: Attempt) -> None:
        """Add the notes for the class report, and the LMS's current ids, to the chosen receipt."""
        receipt, notes = chosen.receipt, []
        if receipt.late and attempt.late is not None:
            notes.append(f"{receipt.lms} marks it late.")
        if chosen is not newest:
            where = self._aside(newest).relative_to(self.assignment.course.root)
            notes.append(f"A late resubmission is not graded. It is kept in {where}.")
            self.has_passed_over = True
        if receipt.lms == newest.receipt.lms:
            receipt.upload = newest.receipt.upload
        if attempt.warning is not None:
            receipt.notes = [note for note in receipt.notes if note != receipt.warning]
            receipt.warning, receipt.group = attempt.warning, attempt.group
            notes += filter(None, [attempt.warning])
        receipt.notes = list(dict.fromkeys(receipt.notes + notes))
        self.remarks += notes

    def _versions(
        self, attempts: list[Attempt], lms: str, current: Version | None
    ) -> list[Version]:
        """Return a version for each distinct set of files, with the time it first arrived."""
        versions = {current.receipt.digest: current} if current else {}
        for attempt in sorted(attempts, key=lambda attempt: _order(attempt) or 0):
            version = self._version(attempt, lms)
            known = versions.setdefault(version.receipt.digest, version)
            if known is not version:
                _merge_metadata(known, version)
            elif current and attempt.late is None and _has_no_new_time(version, current):
                # The work has changed, at no known time. After the deadline, take that as late.
                now = datetime.now(UTC).replace(tzinfo=None)
                version.time = version.receipt.order = None
                version.receipt.late = bool(lateness(now, self.due))
        return list(versions.values())

    def _counts(self, version: Version) -> bool:
        late = lateness(version.time, self.due) if version.time else version.receipt.late
        return version.receipt.accepted or not late

    def _recency(self, version: Version, current: Version | None) -> tuple[int, float]:
        order = version.receipt.order
        if version is current or not current:
            return 1, order or 0
        is_comparable = bool(version.time) == bool(current.time)  # or one is a file's id
        if is_comparable and len({None, order, current.receipt.order}) == 3:
            return 1, order or 0
        # They can't be compared, so it is the newer unless it has been replaced before.
        kept = Receipt.of(self._aside(version))
        return 0 if kept and not kept.late else 2, order or 0

    def _current(self) -> Version | None:
        if not self.folder.exists():
            return None
        stamp = self.folder / TIMESTAMP_FILE
        time = read_time(stamp.read_text("utf-8-sig"), UTC) if stamp.is_file() else None
        receipt = Receipt.of(self.folder) or Receipt("earlier")
        if receipt.order is None and time:
            receipt.order = time.replace(tzinfo=UTC).timestamp()
        return Version(receipt, time)

    def _version(self, attempt: Attempt, lms: str) -> Version:
        files = self._unpack(attempt.files, MAX_NESTING)
        digest = hashlib.sha256()
        for name, content in sorted(files.items()):
            digest.update(name.encode() + hashlib.sha256(content).digest())
        receipt = Receipt(
            digest.hexdigest()[:12], lms, attempt.key, attempt.name, _order(attempt), attempt.late
        )
        receipt.upload, receipt.title = attempt.upload, attempt.title
        receipt.written_time = attempt.written_time
        return Version(receipt, attempt.time, files)

    def _unpack(self, entries: dict[str, Entry], depth: int) -> dict[str, bytes]:
        limits = self.assignment.course.grading.limits
        if sum(entry.size for entry in entries.values()) > limits.file_mb * MB:
            raise CourseError(f"it holds more than {limits.file_mb:g} MB.")
        files: dict[str, bytes] = {}
        for name, entry in entries.items():
            if is_zip(entry) and depth:
                try:
                    inner = list_inner_zip(entry, limits.file_mb / len(entries), limits.files)
                    files |= self._unpack({f"{name[:-4]}/{e.path}": e for e in inner}, depth - 1)
                    continue
                except CourseError as error:
                    self.remarks.append(f"{error} It was filed unopened.")
            is_ours = name in (TIMESTAMP_FILE, SECRET_FILE, RECEIPT_FILE)
            files[f"student-{name}" if is_ours else name] = entry.read()
        return files

    def _aside(self, version: Version) -> Path:
        return superseded_folder(self.assignment, self.student) / version.receipt.digest

    def _draft(self, version: Version) -> Path:
        draft = empty_draft(self.assignment)
        for name, content in version.files.items():
            parts = (part.encode()[-MAX_NAME_BYTES:] for part in PurePosixPath(name).parts)
            path = draft.joinpath(*(part.decode(errors="ignore") for part in parts))
            try:
                write_atomically(path, content)
            except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
                raise CourseError(f"{name} is both a file and a folder.") from error
        _describe(version, draft)
        return draft


def _merge_metadata(known: Version, again: Version) -> None:
    """Merge the metadata from another download of the same files."""
    old, new = known.receipt, again.receipt
    is_in_another_zone = old.written_time in ("", new.written_time) and old.order != new.order
    if again.time and (known.time is None or is_in_another_zone):
        known.time, known.is_redated = again.time, True
        old.order, old.written_time = new.order, new.written_time
    if old.lms == new.lms and (again.time or (new.order or 0) >= (old.order or 0)):
        old.key, old.upload, old.title = new.key, new.upload, new.title


def _has_no_new_time(version: Version, current: Version) -> bool:
    return version.receipt.order in (None, current.receipt.order)


def _order(attempt: Attempt) -> float | None:
    return attempt.time.replace(tzinfo=UTC).timestamp() if attempt.time else attempt.order


def _describe(version: Version, folder: Path) -> None:
    version.receipt.save(folder)
    if version.time and (version.is_redated or not (folder / TIMESTAMP_FILE).exists()):
        write_atomically(folder / TIMESTAMP_FILE, write_stamp(version.time))
