"""Export the grades as plain CSV, by submission or by student."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from course.teach.lms.final_totals import ABSENT, EXCUSED, GRADED, Standing, Standings
from course.teach.model.assignment import Assignment

COLUMNS = ["student", "name", "lesson", "status", "total", "out_of", "late_penalty"]
MAX_NAMED = 5  # students in one line. The status column has them all.


def by_exercise(found: Standings) -> tuple[bytes, list[str]]:
    """Return a CSV with a row for each submission, and lines to print about missing totals."""
    titles = {lesson: _titles(lesson) for lesson in found}
    exercises = list(dict.fromkeys(title for some in titles.values() for title in some.values()))
    rows: list[list[object]] = [[*COLUMNS, *exercises]]
    for lesson, standing in found.items():
        for student, one in standing.items():
            penalty = one.card.penalty if one.card and one.total is not None else None
            scores = one.card.scores if one.card else []
            points = {titles[lesson][score.exercise.key]: score.points for score in scores}
            about = [student, one.name, lesson.name, one.status, one.total, one.out_of, penalty]
            rows.append([*about, *map(points.get, exercises)])
    return as_csv(rows).encode("utf-8-sig", errors="replace"), _without_a_total(found)


def totals(found: Standings) -> tuple[bytes, list[str]]:
    """Return a CSV with a row for each student, and lines to print. Only final grades are added."""
    lessons = [lesson.name for lesson in found]
    rows: list[list[object]] = [["student", "name", *lessons, "total", "out_of", "status"]]
    incomplete = 0
    for student in sorted({student for standing in found.values() for student in standing}):
        theirs = {
            lesson.name: standing.get(student, Standing("", ABSENT, lesson.points))
            for lesson, standing in found.items()
        }
        missing = [
            f"{lesson} {one.status}"
            for lesson, one in theirs.items()
            if one.status not in (GRADED, EXCUSED)
        ]
        incomplete += bool(missing)
        points = [one.total for one in theirs.values() if one.total is not None]
        rows.append(
            [
                student,
                max(one.name for one in theirs.values()),
                *(EXCUSED if one.status == EXCUSED else one.total for one in theirs.values()),
                round(sum(points, 0.0), 2) if points else None,
                sum(one.out_of for one in theirs.values()),
                f"incomplete: {'; '.join(missing)}" if missing else "complete",
            ]
        )
    remarks = [
        f"Totals over {', '.join(lessons)}, out of {sum(lesson.points for lesson in found):g}.",
        f"{incomplete} of {len(rows) - 1} are incomplete.",
        *(f"  {line}" for line in _without_a_total(found)),
    ]
    return as_csv(rows).encode("utf-8-sig", errors="replace"), remarks


def _without_a_total(found: Standings) -> list[str]:
    """Return one line for each reason, with the lessons and the students that it applies to."""
    places = defaultdict(list)
    for lesson, standing in found.items():
        for student, one in standing.items():
            if one.total is None:
                places[one.status.partition(":")[0]].append((lesson.name, student))
    lines = []
    for reason, pairs in places.items():
        lessons, students = (list(dict.fromkeys(names)) for names in zip(*pairs, strict=True))
        where = lessons[0] if len(lessons) == 1 else f"{len(lessons)} lessons"
        more = f" and {len(students) - MAX_NAMED} more" if len(students) > MAX_NAMED else ""
        lines.append(f"No total, {reason} ({where}): {', '.join(students[:MAX_NAMED])}{more}.")
    return lines


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(out := io.StringIO()).writerows(map(_as_text, row) for row in rows)
    return out.getvalue()


def _as_text(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    is_formula = isinstance(value, str) and re.match(r"\s*[=+@-]|[\t\r]", value)
    return f"'{value}" if is_formula else value


def _titles(lesson: Assignment) -> dict[str, str]:
    """For each exercise's key, its column: its name, unless something else has that name too."""
    exercises = lesson.exercises
    uses = Counter([*COLUMNS, *(exercise.name for exercise in exercises)])
    return {one.key: one.name if uses[one.name] == 1 else one.key for one in exercises}
