"""Make nbgrader's own scores agree with the adjustments.

The difference goes into a grade's extra credit. Marks and automatic scores are not changed, so
regrading cannot remove an adjustment, and clearing one restores the score.
"""

from typing import Any

from sqlalchemy import delete, insert, select, update

from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.tables import CORRECTIONS, GRADES
from course.teach.model.scorecard import Score, Scorecard


class Corrections:
    def __init__(self, book: Book) -> None:
        self._db = book.db
        self._by_grade = dict(book.db.execute(select(CORRECTIONS)).tuples().all())

    def own_extra_credit(self, grade: Any) -> float:
        """Return the extra credit that was entered in the Formgrader."""
        return round((grade.extra_credit or 0) - self._by_grade.get(grade.id, 0), 6)

    def update(self, card: Scorecard, grades: dict[str, Any]) -> None:
        """Store the corrections for one student. That of the total goes on the first exercise."""
        to_total = card.earned - sum(score.so_far for score in card.scores)
        for score in card.scores:
            grade = grades[score.exercise.key]
            is_adjusted = bool(score.adjustment or card.adjustment)
            if is_adjusted or grade.id in self._by_grade:
                points = score.so_far + to_total - (score.mark or 0) - score.extra_credit
                self._store(grade, score, round(points, 6) if is_adjusted else None)
            to_total = 0

    def _store(self, grade: Any, score: Score, points: float | None) -> None:
        values: dict[str, object] = {}
        if score.mark is None:  # nbgrader ignores the extra credit of a grade that has no score
            values["auto_score"] = None if points is None else 0
            values["needs_manual_grade"] = points is None
        if points != self._by_grade.get(grade.id):
            values["extra_credit"] = self.own_extra_credit(grade) + (points or 0) or None
            self._db.execute(delete(CORRECTIONS).filter_by(grade_id=grade.id))
            if points is not None:
                self._db.execute(insert(CORRECTIONS), {"grade_id": grade.id, "points": points})
        if any(getattr(grade, column) != value for column, value in values.items()):
            self._db.execute(update(GRADES).filter_by(id=grade.id).values(values))
