"""Read each student's scorecard from the gradebook."""

import math
from dataclasses import replace
from datetime import timedelta
from typing import Any

from nbgrader import api

from course.teach.gradebook.adjusted_scores import Corrections
from course.teach.gradebook.adjustments import read_adjustments
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.grading_results import is_outdated
from course.teach.gradebook.marks import comment_of, imported_marks
from course.teach.gradebook.renamed_and_removed import follow_renamed_folders
from course.teach.gradebook.tables import COMMENTS, GRADES
from course.teach.model.exercise import Exercise, cell_address
from course.teach.model.marking_guide import HandMark
from course.teach.model.outcome import Finding, Outcome
from course.teach.model.scorecard import Score, Scorecard
from course.teach.times import lateness


def scorecards_of(book: Book) -> list[Scorecard]:
    """Return the scorecards, in the order of the students' ids.

    This also updates what nbgrader's tables derive from them: late penalties and adjusted scores.
    """
    outcomes, present = book.outcomes(), book.students_with_a_folder()
    if follow_renamed_folders(book, {s: one for s, one in outcomes.items() if s not in present}):
        outcomes = book.outcomes()
    submissions, notebooks, names = book.submissions(), book.notebooks(), book.names()
    grades, comments = book.cell_rows(GRADES), book.cell_rows(COMMENTS)
    marks, penalties = imported_marks(book), book.computed_penalties()
    adjustments, corrections = read_adjustments(book.db, book.assignment.name), Corrections(book)
    exercises, cards = book.assignment.exercises, []
    for student, outcome in sorted(outcomes.items()):
        card = Scorecard(student, names.get(student, ""), outcome)
        card.adjustment = adjustments.get(student)
        if outcome.cause:
            cards += [card] if student in present else []
            continue
        if not notebooks[student] or any(one.key not in grades[student] for one in exercises):
            continue  # it was removed from the gradebook, or a notebook has been added since
        texts = {cell: row.manual_comment for cell, row in comments[student].items()}
        for exercise in exercises:
            grade = grades[student][exercise.key]
            score = _score(exercise, outcome, grade, texts, corrections.own_extra_credit(grade))
            if adjustment := adjustments.get(student, exercise.key):
                score = replace(score, adjustment=adjustment)
            card.scores.append(_with_guide(score, marks.get((student, exercise.key), [])))
        card.other_comments = {c.rpartition("/")[2]: text for c, text in texts.items() if text}
        card.late_by = lateness(submissions[student].timestamp, book.due_for(submissions[student]))
        _apply_penalty(book, card, notebooks[student], penalties[student])
        corrections.update(card, grades[student])
        cards.append(card)
    return cards


def _score(
    exercise: Exercise, outcome: Outcome, grade: Any, comments: dict[str, str], extra_credit: float
) -> Score:
    """Build one score, and pop its comments, so that each is shown with only one exercise."""
    finding = outcome.findings.get(exercise.key) or Finding("", None)
    automatic = None if finding.points is None else grade.auto_score
    is_manual = grade.manual_score is not None
    is_too_high = is_manual and grade.manual_score > exercise.points
    cells = [cell_address(exercise.notebook, one) for one in exercise.answers or [exercise.id]]
    return Score(
        exercise,
        finding,
        mark=grade.manual_score if is_manual else automatic,
        comment="\n\n".join(filter(None, (comments.pop(cell, "") for cell in cells))),
        is_manual=is_manual,
        needs_review=is_too_high or is_outdated(exercise.key, grade, outcome),
        extra_credit=extra_credit,
    )


def _with_guide(score: Score, imported: list[HandMark]) -> Score:
    """Add the lines that a marker ticked, unless the mark or the answer has changed since."""
    marks = [one for one in imported if one.fits(score.finding)]
    if marks and not (score.exercise.answers or score.exercise.is_task):
        # nbgrader has no place for a comment on a test that follows no answer cell.
        score = replace(score, comment=comment_of(marks))
    ticked = [one.lines for one in marks if one.points == score.mark]
    is_current = ticked and score.is_manual and not score.needs_review
    return replace(score, lines=max(ticked, key=len)) if is_current else score


def _apply_penalty(
    book: Book, card: Scorecard, notebooks: dict[str, Any], computed: float | None
) -> None:
    """Set the card's penalty, and store it with each notebook unless one was set by hand."""
    recorded = [row.late_submission_penalty for row in notebooks.values()]
    card.penalty = round(sum(filter(None, recorded)), 2)
    if any(penalty is not None for penalty in recorded) and card.penalty != computed:
        card.penalty = 0 if card.adjustment else card.penalty
        return
    days = 0 if card.adjustment else math.ceil(card.late_by / timedelta(days=1))
    fraction = min(1, days * book.assignment.course.grading.late_penalty / 100)
    penalties = []
    for name in notebooks:
        earned = sum(score.so_far for score in card.scores if score.exercise.notebook == name)
        penalties.append(round(earned * fraction, 2) or None)
    card.penalty = round(sum(filter(None, penalties)), 2)
    if penalties != recorded:
        rows = zip(notebooks.values(), penalties, strict=True)
        changes = [{"id": row.id, "late_submission_penalty": penalty} for row, penalty in rows]
        book.update(api.SubmittedNotebook, changes)
        book.update_outcome(card.student, penalty=card.penalty or None)
