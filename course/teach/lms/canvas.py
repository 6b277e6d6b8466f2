"""Canvas: `<name>[_LATE]_<user id>_<file id>_<original>`, and the Gradebook's export."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from course.teach.lms.data_classes import (
    Attempt,
    Column,
    Entry,
    KnownNames,
    Layout,
    ParsedDownload,
    Person,
    Rows,
    cell,
    column_of,
    columns_of,
    match_in,
)

NAME = "Canvas"
EXCUSED = "EX"  # in a sheet, in place of a grade
TEST_STUDENT = "Test Student"  # Student View adds this row to the sheet
ANONYMOUS = "anon_"  # under anonymous marking it starts an id, which stands for name and user
IDS = r"_(?P<user>\d+)_(?P<file>\d+)_(?P<original>[^/]+(?:/.+)?)"
PATTERNS = [
    re.compile(r"(?P<name>)(?P<late>LATE_)?(?P<user>anon_\w{5})_(?P<file>\d+)_(?P<original>.+)"),
    re.compile(r"(?P<name>[^/]*?)(?P<late>_LATE|_late)?" + IDS),
]
# A name that a student has used before gets -1 to -7, and after that a UUID, before its ending.
RENAMED = re.compile(r"-(?:\d\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.\w+)*$)")
NAMES = ("Student", "LastName", "FirstName")
IDENTITY = (  # an upload needs those of them that the download had
    *NAMES,
    *("ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"),
)
CODE = (".ipynb", ".py")
LONGEST_LABEL = 2  # digits in a number that only counts, such as that of team_3


@dataclass(frozen=True)
class Upload:
    entry: Entry
    name: str
    late: bool
    user: str
    file: int
    original: str


def read(entries: list[Entry], known_names: KnownNames) -> ParsedDownload:
    meanings = {entry.path: _parses(entry) for entry in entries}
    reading = ParsedDownload([], [entry for entry in entries if not meanings[entry.path]])
    sure = [ways[0].file for ways in meanings.values() if len(ways) == 1]
    usual_files = range(min(sure) // 2, max(sure) * 2) if sure else range(0)
    uploads = defaultdict(list)
    for path, ways in meanings.items():
        if len(ways) > 1:
            ways = _likeliest(ways, known_names.keys, usual_files)
        if len(ways) > 1:
            users = " or ".join(way.user for way in ways)
            reading.doubts.append(f"{path}: it could be from user {users}. Give --sheet.")
        elif ways:
            uploads[ways[0].user, ways[0].late].append(ways[0])
    reading.attempts = [_attempt(theirs, known_names.files) for theirs in uploads.values()]
    return reading


def _parses(entry: Entry) -> list[Upload]:
    """Return each way to parse a file's name. There are two if it has three numbers in a row."""
    # The file's own name first: a folder such as submissions_2027_01_15 is no student.
    paths = entry.path.rpartition("/")[2], entry.path
    matches = (match_in(path, pattern) for path in paths for pattern in PATTERNS)
    if not (match := next(filter(None, matches), None)):
        return []
    name, user, file, original = match.group("name", "user", "file", "original")
    ways = [Upload(entry, name, bool(match["late"]), user, int(file), original)]
    third = re.fullmatch(r"([1-9]\d*)_(.+)", original)
    if third and user.isdigit() and not match["late"]:
        ways.append(Upload(entry, f"{name}_{user}", False, file, int(third[1]), third[2]))
    return ways


def _likeliest(ways: list[Upload], users: Collection[str], usual_files: range) -> list[Upload]:
    """Choose a parse by the sheet, then the other files' ids, then the numbers' lengths."""
    for fitting in (
        [way for way in ways if way.user in users],
        [way for way in ways if way.file in usual_files],
        [way for way in ways if min(len(way.user), len(str(way.file))) > LONGEST_LABEL],
    ):
        if len(fitting) == 1:
            return fitting
    return ways


def _attempt(uploads: list[Upload], provided: Collection[str]) -> Attempt:
    uploads.sort(key=lambda upload: -upload.file)  # Canvas gives no times, but ids rise
    newest = uploads[0]
    main = next((one for one in uploads if one.original.endswith(".ipynb")), newest)
    attempt = Attempt(newest.user, newest.name, order=newest.file, late=newest.late)
    attempt.upload = f"{main.user}_{main.file}_{main.original}"
    for upload in uploads:
        for name in _names_for(upload, uploads, provided):
            if name in attempt.files:
                name = f"upload {upload.file} of {name}"
            attempt.files[name] = upload.entry
    return attempt


def _names_for(upload: Upload, uploads: list[Upload], provided: Collection[str]) -> list[str]:
    """Return a file's name without a suffix that Canvas added, or both names if unsure."""
    before = RENAMED.sub("", upload.original)
    if before == upload.original or upload.original in provided:
        return [upload.original]
    if before.lower().endswith((*CODE, ".zip")):
        return [before]
    code = (one.entry.read() for one in uploads if one.original.lower().endswith(CODE))
    is_wanted = before in provided or any(before.encode() in text for text in code)
    is_taken = any(one.original == before for one in uploads)
    return [upload.original, before] if is_wanted and not is_taken else [upload.original]


def file_id(upload: str) -> str:
    """Return the file id in a receipt's `upload`. Anonymous marking does not change it."""
    return upload.removeprefix(ANONYMOUS).split("_")[1]


def feedback_name(upload: str) -> str:
    """Return a name for Re-Upload Submissions, which reads the user and file ids from it."""
    start = ANONYMOUS if upload.startswith(ANONYMOUS) else "student_"
    ids = upload.removeprefix(ANONYMOUS).split("_")[:2]
    return f"{start}{'_'.join(ids)}_feedback{PurePosixPath(upload).suffix}"


def layout(rows: Rows, top: int) -> Layout | None:
    header, user = rows[top], column_of(rows[top], "ID")
    if user is None:
        return None
    below = range(top, len(rows))
    maxima = next((i for i in below if column_of(rows[i], "Points Possible") is not None), None)
    if maxima is None:
        return None
    columns = [
        Column(index, match[1], cell(rows[maxima], index))
        for index, title in enumerate(header)
        if (match := re.fullmatch(r"(.+?)\s*\(\d+\)", title.strip()))
    ]
    names = columns_of(header, NAMES) or list(range(user))  # if the titles are translated
    people = [
        Person(index, cell(row, user), cell(row, user), _first_name_first(row, names))
        for index, row in enumerate(rows)
        if index > top and cell(row, user)
    ]
    return Layout(people, columns, [top, maxima], columns_of(header, IDENTITY))


def _first_name_first(row: list[str], columns: list[int]) -> str:
    last, _, first = ", ".join(cell(row, index) for index in columns).partition(",")
    return f"{first.strip()} {last.strip()}".strip()
