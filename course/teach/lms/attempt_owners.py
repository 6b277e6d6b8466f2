"""Work out which student each attempt in a download belongs to."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from course.teach.lms import canvas, moodle, plain_files
from course.teach.lms.data_classes import Attempt, Person, folder_name
from course.teach.model.assignment import Assignment
from course.teach.submission.collected_json import Receipt
from course.teach.submission.submitted_files import submissions_of


def receipts_of(assignment: Assignment) -> dict[str, Receipt]:
    receipts = {one.student: Receipt.of(one.folder) for one in submissions_of(assignment)}
    return {student: receipt for student, receipt in receipts.items() if receipt}


class Owners:
    """The attempts by student id. `people` are from the sheet, `receipts` from earlier runs."""

    def __init__(
        self,
        lms: str,
        attempts: list[Attempt],
        people: list[Person],
        receipts: dict[str, Receipt],
        enrolled: Collection[str],
    ) -> None:
        self.lms, self.people, self.enrolled = lms, people, enrolled
        self.attempts = defaultdict[str, list[Attempt]](list)  # by student
        self.rows: dict[str, Person] = {}  # of those students that the sheet has
        self.doubts: list[str] = []
        self._roster = moodle.Roster(people if lms == moodle.NAME else [])
        self._by_key = {person.key.casefold(): person for person in people}
        if lms == plain_files.NAME:
            self._by_key |= {person.student.casefold(): person for person in people}
        self._sharing = Counter(person.student for person in people)
        self._spellings = {student.casefold(): student for student in enrolled}

        groups = [attempt for attempt in attempts if self._roster.members(attempt.name)]
        numbers = {attempt.key for attempt in groups}
        earlier = {s: receipt for s, receipt in receipts.items() if receipt.lms == lms}
        # Without the sheet, a group's number was taken for a participant's.
        self.misfiled = [s for s, r in earlier.items() if not r.group and r.key in numbers]
        earlier = {s: receipt for s, receipt in earlier.items() if s not in self.misfiled}
        # Adding --sheet later, or the end of anonymous marking, makes no second student.
        self._by_earlier_key = {receipt.key: student for student, receipt in earlier.items()}
        self._by_anonymous_file = {
            canvas.file_id(receipt.upload): student
            for student, receipt in earlier.items()
            if receipt.key.startswith(canvas.ANONYMOUS)
        }

        folders = Counter(self._roster.members(attempt.name)[0] for attempt in groups)
        for attempt in attempts:
            members = self._roster.members(attempt.name)
            if not members:
                self._add_alone(attempt)
            elif folders[members[0]] > 1:
                self.doubts.append(f"{attempt.upload}: two groups have that name. Rename one.")
            else:
                for member in members:
                    self._add(replace(attempt, key=member.key, name=""), member)

    def _add_alone(self, attempt: Attempt) -> None:
        if self.lms != moodle.NAME:
            self._add(attempt, self._by_key.get(attempt.key.casefold()))
        elif owners := self._roster.owners(attempt.name, attempt.key):
            self._add(attempt, owners[0])
        elif self._roster.has_groups:
            self.doubts.append(f"{attempt.upload}: the sheet has no such group.")
        elif not attempt.key:
            self.doubts.append(f"{attempt.upload}: it is group work. Give its --sheet.")
        else:
            self._add(attempt, None)

    def _add(self, attempt: Attempt, person: Person | None) -> None:
        is_lasting = person is not None and self._sharing[person.student] == 1
        student = folder_name(person.student if person and is_lasting else attempt.key)
        if self.lms == plain_files.NAME:
            student = self._spellings.get(student.casefold(), student)
        elif attempt.key in self._by_earlier_key:
            student = self._by_earlier_key[attempt.key]
        elif self.lms == canvas.NAME:
            student = self._by_anonymous_file.get(canvas.file_id(attempt.upload), student)
        if person:
            self.rows[student] = person
            attempt.name = person.name or attempt.name
        if person and self.lms == moodle.NAME:
            attempt.group, attempt.warning = person.group, person.warning
            attempt.written_time = person.handed_in
        self.attempts[student].append(attempt)
