"""Save the results of grading, without changing any manual mark or comment."""

from collections.abc import Mapping
from typing import Any

from nbgrader import api

from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.tables import GRADES, OUTCOMES
from course.teach.model.outcome import Finding, Outcome
from course.teach.score.outdated_work import changed_answers
from course.teach.score.submission import GradedSubmission


def save(book: Book, batch: Mapping[str, GradedSubmission]) -> None:
    """Save a batch of graded submissions, keyed by student, in one transaction."""
    book.open_notebooks([student for student, one in batch.items() if not one.outcome.cause])
    before, grades = book.outcomes(batch), book.cell_rows(GRADES, batch)
    changes, new_rows = [], []
    for student, scored in batch.items():
        changes += _regrade(grades[student], before.get(student, Outcome("")), scored.outcome)
        text = scored.outcome.dumps()
        if student in before:
            book.update_outcome(student, outcome=text)
        else:
            new_rows.append({"lesson": book.assignment.name, "student": student, "outcome": text})
    book.update(api.Grade, changes)
    book.insert(OUTCOMES, new_rows)
    stamps = [
        {"id": row.id, "timestamp": batch[student].time}
        for student, row in book.submissions(batch).items()
        if grades[student]
    ]
    book.update(api.SubmittedAssignment, stamps)
    book.db.commit()


def is_outdated(key: str, grade: Any, outcome: Outcome) -> bool:
    """Whether a manual mark was given to an earlier answer, and has not been reviewed since."""
    is_marked = grade.manual_score is not None
    return is_marked and key in outcome.outdated_marks and grade.needs_manual_grade


def _regrade(grades: Mapping[str, Any], old: Outcome, new: Outcome) -> list[dict[str, Any]]:
    if new.cause:  # these are kept to tell, later, whether a marked answer has changed
        new.findings, new.work = old.findings, old.work
    changed, changes = changed_answers(old, new), []
    for key, grade in grades.items():
        if grade.manual_score is not None and (key in changed or is_outdated(key, grade, old)):
            new.outdated_marks[key] = grade.manual_score
        points = None if new.cause else new.findings.get(key, Finding("", None)).points
        is_unmarked = grade.manual_score is None
        # A mark that was flagged stays flagged, as it is when markers disagree.
        waiting = points is None if is_unmarked else key in changed or grade.needs_manual_grade
        changes.append({"id": grade.id, "auto_score": points, "needs_manual_grade": waiting})
    return changes
