"""Blackboard: `<assignment>_<username>_attempt_<time>_<original>`, and the Grade Center's sheet."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile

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

NAME = "Blackboard"
FILE = re.compile(r"([^/]+?_[^/]+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
RECEIPT = re.compile(r"[^:\n]*:\s*(.*) \(([^()\s]+)\)\s*$", re.MULTILINE)
# The title, the most points, and how grades are shown. A total has "up to" before its points.
COLUMN = re.compile(
    r"(.*?)\s*(?:\[[^:\]]+:\s*([^\d\]]*)([\d.,]+)\s*([^\]]*)\]\s*)?\|\d+", re.DOTALL
)
IDENTITY = ("Last Name", "First Name", "Username", "Student ID")


def read(entries: list[Entry], known_names: KnownNames) -> ParsedDownload:
    matches = [(match_in(entry.path, FILE), entry) for entry in entries]
    placed = [(match, entry) for match, entry in matches if match]
    unmatched = [entry for match, entry in matches if not match]
    names, usernames = {}, set()
    for match, entry in placed:
        if not match[3] and (receipt := RECEIPT.match(entry.read().decode(errors="replace"))):
            names[match[1]] = receipt[1]
            usernames.add(receipt[2])
    title = _title({match[1] for match, _ in placed}, usernames.union(known_names.keys))
    with_files = {match[1] for match, _ in placed if match[3]}
    found: dict[tuple[str, str], Attempt] = {}
    for match, entry in placed:
        owner, stamp, original = match.groups()
        if not owner.startswith(f"{title}_") or owner not in with_files:
            unmatched.append(entry)
        elif original:
            time = f"{stamp[:10]} {stamp[11:].replace('-', ':')}"
            username = owner.removeprefix(f"{title}_")
            attempt = Attempt(username, names.get(owner, ""), written_time=time, title=title)
            found.setdefault((owner, stamp), attempt).files[original] = entry
    return ParsedDownload(list(found.values()), unmatched)


def _title(owners: set[str], usernames: Collection[str]) -> str:
    """Return the assignment's title. Both it and a username may contain underscores."""
    titles = Counter(
        owner[: gap.start()]
        for owner in sorted(owners)
        for gap in re.finditer("_", owner)
        if owner[gap.end() :] in usernames
    )
    if titles:
        return titles.most_common(1)[0][0]
    columns = zip(*(owner.split("_")[:-1] for owner in owners), strict=False)
    return "_".join(parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns))


def layout(rows: Rows, top: int) -> Layout | None:
    header = rows[top]
    last, first, user, _ = (column_of(header, title) for title in IDENTITY)
    matches = {index: COLUMN.fullmatch(title.strip()) for index, title in enumerate(header)}
    if user is None or not any(matches.values()):
        return None
    columns = [_column(index, match) for index, match in matches.items() if match and not match[2]]
    people = [
        Person(index, name, name, f"{cell(row, first)} {cell(row, last)}".strip())
        for index, row in enumerate(rows)
        if index > top and (name := cell(row, user))
    ]
    return Layout(people, columns, [top], columns_of(header, IDENTITY))


def _column(index: int, match: re.Match[str]) -> Column:
    title, _, maximum, display = match.groups("")
    if display.casefold() in ("", "score"):
        return Column(index, title, maximum)
    advice = "In Blackboard, set its primary display to Score, and download the sheet again."
    return Column(index, title, maximum, f"it is shown as {display}, not as points. {advice}")
