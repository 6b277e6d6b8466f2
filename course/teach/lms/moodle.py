"""Moodle: `<name>_<number>_assignsubmission_file/<original>`, and the grading worksheet.

The name and the number are a participant's, or for group work the group's.
"""

import re
from collections import defaultdict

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

NAME = "Moodle"
FILE = re.compile(r"([^/]*?)(?:_(\d+))?_assignsubmission_file(?:_?/|_)(.+)")
PARTICIPANT = re.compile(r"[^\d@,;\t]+(\d+)")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
TIME_OR_DASH = re.compile(r"-|(?=.*\d{4}).{0,40}\d[:.h]\d\d.{0,20}")
EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: - |$)")
NOT_FINAL = re.compile(r"Draft|Reopened|(?:Entwurf|Brouillon|Borrador|Kladwerk) \(")


def read(entries: list[Entry], known_names: KnownNames) -> ParsedDownload:
    found: dict[str, Attempt] = {}
    unmatched = []
    for entry in entries:
        if match := match_in(entry.path, FILE):
            name, number, original = match.groups("")  # the default group has no number
            upload = f"{name}_{number}" if number else name
            attempt = found.setdefault(upload, Attempt(number, name, upload=upload))
            attempt.files[original] = entry
        else:
            unmatched.append(entry)
    return ParsedDownload(list(found.values()), unmatched)


class Roster:
    """Uses the worksheet to find the students who own a folder of the download."""

    def __init__(self, people: list[Person]) -> None:
        self._by_number = {person.key: person for person in people}
        self._groups = defaultdict[str, list[Person]](list)
        for person in people:
            if person.group:
                self._groups[_as_in_a_file_name(person.group)].append(person)

    def members(self, name: str) -> list[Person]:
        """Return the members of the group that has this name, if there is one."""
        return self._groups.get(_as_in_a_file_name(name), [])

    def owners(self, name: str, number: str) -> list[Person]:
        if members := self.members(name):
            return members
        person = self._by_number.get(number)
        if person is None:
            return []
        # Older versions give each member of a group a folder, `<group>-<name>_<participant>`.
        folder, group = _as_in_a_file_name(name), _as_in_a_file_name(person.group)
        is_named = person.name and folder.endswith(_as_in_a_file_name(person.name))
        return [person] if not group or is_named or folder.startswith(f"{group}-") else []

    @property
    def has_groups(self) -> bool:
        return bool(self._groups)


def _as_in_a_file_name(name: str) -> str:
    return re.sub(r"""&amp;|&lt;|&gt;|[\s_&<>"`|':\\/*?]""", "", name).casefold()


def feedback_name(name: str, number: str, file: str) -> str:
    # Moodle takes the number from between the first two underscores.
    return f"{re.sub(r'[_/]', ' ', name)}_{number}_assignsubmission_file_/{file}"


def layout(rows: Rows, top: int) -> Layout | None:
    """Parse a worksheet's layout. Translated columns are identified by their values."""
    header = rows[top]
    identifier = column_of(header, "Identifier") or 0
    if sum(map(bool, header)) < 4 or PARTICIPANT.fullmatch(cell(header, identifier)):
        return None
    body = {
        index: (row, match[1])
        for index, row in enumerate(rows)
        if index > top and (match := PARTICIPANT.fullmatch(cell(row, identifier)))
    }
    if not body:
        return None
    values = [{cell(row, index) for row, _ in body.values()} for index in range(len(header))]
    constants = [
        i for i, seen in enumerate(values) if len(seen) == 1 and NUMBER.fullmatch(min(seen))
    ]
    maximum = column_of(header, "Maximum Grade") or max(constants, default=None)
    if not maximum:
        return None
    grade = column_of(header, "Grade") or maximum - 1
    if not all(NUMBER.fullmatch(value) for value in values[grade] - {"", "-"}):
        return None
    where = _columns(header, values, identifier, grade)
    people = [_person(index, key, row, where) for index, (row, key) in body.items()]
    needed = [identifier, maximum, *filter(None, (where["name"], where["email"]))]
    # Moodle refuses a sheet without the time of the last grading. It would take in old comments.
    times = [i for i, seen in enumerate(values) if all(map(TIME_OR_DASH.fullmatch, seen))]
    needed += columns_of(header, ["Last modified (grade)"]) or times
    column = Column(grade, cell(header, grade), " or ".join(sorted(values[maximum])))
    return Layout(people, [column], [top], needed)


def _columns(
    header: list[str], values: list[set[str]], identifier: int, grade: int
) -> dict[str, int | None]:
    titles = {
        "name": "Full name",
        "email": "Email address",
        "status": "Status",
        "group": "Group",
        "changeable": "Grade can be changed",
        "time": "Last modified (submission)",
    }
    where = {part: column_of(header, title) for part, title in titles.items()}
    if column_of(header, "Identifier") is not None:
        return where
    # The order is: identifier, any name and email, status, any group, grade.
    emails = [i for i, seen in enumerate(values) if all(re.fullmatch(r"\S+@\S+", v) for v in seen)]
    if emails:
        where |= {"name": identifier + 1, "email": emails[0]}
    statuses = [i for i, title in enumerate(header) if re.match(r"Statu|Estado", title)]
    status = min(statuses, default=emails[0] + 1 if emails else grade - 1)
    return where | {"status": status, "group": status + 1 if status + 1 < grade else None}


def _person(index: int, key: str, row: list[str], where: dict[str, int | None]) -> Person:
    said = {part: cell(row, column) for part, column in where.items()}
    extension = EXTENSION.search(said["status"])
    state = said["status"].partition(" - ")[0]
    return Person(
        index,
        key,
        student=said["email"].lower() or key,
        name=said["name"],
        group=said["group"],
        handed_in=said["time"].strip("-"),
        extension=extension[1] if extension else "",
        warning=f"In Moodle its status is: {state}." if NOT_FINAL.match(state) else "",
        is_locked=said["changeable"] == "No",
    )
