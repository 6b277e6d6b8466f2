"""Put the marks from the marking pages in nbgrader's tables, and remember who gave them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from nbgrader import api
from sqlalchemy import bindparam, delete, select

from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.tables import COMMENTS, CONFLICTS, GRADES, MARKS
from course.teach.model.exercise import cell_address
from course.teach.model.marking_guide import HandMark
from course.teach.model.scorecard import Score

Place = tuple[str, str]  # a student, and an exercise's key


@dataclass(frozen=True)
class AgreedMarks:
    """The marks of one answer. Those that have points agree on them."""

    student: str
    score: Score
    marks: list[HandMark]


def imported_marks(book: Book) -> dict[Place, list[HandMark]]:
    """Return the marks imported so far, scaled to the exercises' current points."""
    found, worth = defaultdict(list), {one.key: one.points for one in book.assignment.exercises}
    query = select(MARKS).filter_by(lesson=book.assignment.name).order_by(MARKS.c.marker)
    for row in book.db.execute(query):
        mark = HandMark.loads(row.mark)
        found[row.student, row.exercise].append(mark.scaled_to(worth.get(row.exercise, 0)))
    return found


def comment_of(marks: Iterable[HandMark]) -> str:
    by_name = sorted(marks, key=lambda mark: mark.marker)
    return "\n\n".join(dict.fromkeys(mark.comment for mark in by_name if mark.comment))


def record_marks(book: Book, agreed: list[AgreedMarks]) -> None:
    if not agreed:
        return
    grades, comments, before = (
        book.cell_rows(GRADES),
        book.cell_rows(COMMENTS),
        imported_marks(book),
    )
    scores, texts = [], dict[str, str]()
    for one in agreed:
        exercise = one.score.exercise
        grade = grades[one.student][exercise.key]
        for points in {mark.points for mark in one.marks} - {None}:
            scores.append({"id": grade.id, "manual_score": points, "needs_manual_grade": False})
        cell = cell_address(exercise.notebook, (exercise.answers or [exercise.id])[0])
        if row := comments[one.student].get(cell):
            # The marking page offered the comment on an earlier answer, to be kept or changed.
            is_offered = one.score.is_outdated and exercise.by_hand
            text = "" if is_offered else texts.get(row.id, row.manual_comment or "")
            old = comment_of(before[one.student, exercise.key])
            texts[row.id] = _revised(text, old, comment_of(one.marks))
    book.update(api.Grade, scores)
    book.update(api.Comment, [{"id": id, "manual_comment": t or None} for id, t in texts.items()])
    _remember(book, agreed)


def is_settled(book: Book, student: str, score: Score, marks: list[HandMark]) -> bool:
    """Whether these marks were reported as a conflict, and the instructor has decided since."""
    conflict = book.db.execute(select(CONFLICTS).filter_by(**_key(book, student, score))).first()
    if not conflict or score.mark is None or max(one.time for one in marks) > conflict.newest:
        return False
    grade = book.cell_rows(GRADES, [student])[student][score.exercise.key]
    return score.mark != conflict.kept or not grade.needs_manual_grade


def record_conflict(book: Book, student: str, score: Score, marks: list[HandMark]) -> None:
    """Remember a conflict, and list its answer in the Formgrader as one that needs marking."""
    key, newest = _key(book, student, score), max(one.time for one in marks)
    book.db.execute(delete(CONFLICTS).filter_by(**key))
    book.insert(CONFLICTS, [key | {"newest": newest, "kept": score.mark}])
    grade = book.cell_rows(GRADES, [student])[student][score.exercise.key]
    book.update(api.Grade, [{"id": grade.id, "needs_manual_grade": True}])


def _key(book: Book, student: str, score: Score) -> dict[str, str]:
    return {"lesson": book.assignment.name, "student": student, "exercise": score.exercise.key}


def _revised(text: str, old: str, new: str) -> str:
    """Replace `old` with `new` in a comment, and keep what was written in the Formgrader."""
    rest = f"\n\n{text}\n\n".replace(f"\n\n{old}\n\n", "\n\n", 1).strip() if old else text
    return rest if new in rest.split("\n\n") else f"{rest}\n\n{new}".strip()


def _remember(book: Book, agreed: list[AgreedMarks]) -> None:
    places = [_key(book, one.student, one.score) for one in agreed]
    for table in (MARKS, CONFLICTS):
        same_place = [table.c[column] == bindparam(column) for column in places[0]]
        book.db.execute(delete(table).where(*same_place), places)
    rows = [
        place | {"marker": mark.marker, "mark": mark.dumps()}
        for place, one in zip(places, agreed, strict=True)
        for mark in one.marks
    ]
    book.insert(MARKS, rows)
