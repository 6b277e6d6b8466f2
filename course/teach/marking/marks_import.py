"""Read markers' files into the gradebook. Marks that disagree are reported, and not used."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.marks import (
    AgreedMarks,
    imported_marks,
    is_settled,
    record_conflict,
    record_marks,
)
from course.teach.gradebook.scorecards import scorecards_of
from course.teach.marking.anonymous_answer import Answer, answers_in
from course.teach.marking.marks_file import read_marks
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course
from course.teach.model.marking_guide import HandMark
from course.teach.pages.page_files import update_pages
from course.teach.submission.submitted_files import submissions_of


@dataclass
class ImportResult:
    agreed: list[AgreedMarks] = field(default_factory=list)
    known: int = 0  # marks that had been imported before
    refused: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    settled: int = 0  # conflicts that the instructor has decided
    awaiting: int = 0  # answers that are still to be marked


def import_marks(assignment: Assignment, paths: list[Path]) -> ImportResult:
    latest = defaultdict[str, dict[str, HandMark]](dict)  # by answer, and then by marker
    saved = [item for path in paths for item in read_marks(path, assignment.name)]
    for answer_id, mark in sorted(saved, key=lambda item: item[1].time):
        latest[answer_id][mark.marker] = mark
    done = ImportResult()
    with assignment.course.locked(), open_gradebook(assignment.course) as db:
        book, submissions = Book(db, assignment), submissions_of(assignment)
        answers = {one.id: one for one in answers_in(assignment, scorecards_of(book), submissions)}
        before = imported_marks(book)
        for answer_id, marks in latest.items():
            if answer := answers.get(answer_id):
                earlier = before[answer.card.student, answer.score.exercise.key]
                if new := _new_marks(answer, list(marks.values()), earlier, done):
                    _reconcile(book, answer, new, earlier, done)
            else:
                done.refused.append(
                    f"{' and '.join(marks)} marked an answer ({answer_id}) that is not among those "
                    "graded now. It may be another class's, or its work has been replaced."
                )
        record_marks(book, done.agreed)
        cards = update_pages(Course.of(assignment), db, [book])[book]
    done.awaiting = sum(len(card.awaiting) for card in cards)
    return done


def _new_marks(
    answer: Answer, marks: list[HandMark], earlier: list[HandMark], done: ImportResult
) -> list[HandMark]:
    """Return the marks that are valid and were not imported before. The rest go in `done`."""
    score, new, seen = answer.score, [], {one.marker: one.time for one in earlier}
    for mark in marks:
        is_reopened = score.points is None and mark.points is not None and mark.fits(score.finding)
        if mark.marker in seen and mark.time <= seen[mark.marker] and not is_reopened:
            done.known += 1
        elif cause := _objection(answer, mark):
            done.refused.append(f"{answer.label}, marked by {mark.marker}: {cause}.")
        else:
            new.append(mark)
    return new


def _reconcile(
    book: Book, answer: Answer, new: list[HandMark], earlier: list[HandMark], done: ImportResult
) -> None:
    """Add an answer's marks to `done`: as agreed, as a conflict, or as settled before."""
    score, student = answer.score, answer.card.student
    current = [
        one
        for one in earlier
        if one.fits(score.finding) and (score.is_manual or one.points is None)
    ]
    merged = list({one.marker: one for one in [*current, *new]}.values())
    scored = [one for one in merged if one.points is not None]
    kept = None if score.needs_review else score.mark
    is_imported = any(one.points == kept for one in current)
    if not all(scored[0].agrees_with(other) for other in scored):
        result = "It is unmarked." if kept is None else f"The gradebook keeps {kept:g}."
    elif scored and kept not in (None, scored[0].points) and not is_imported:
        source = "set in the Formgrader" if score.is_manual else "from the grader"
        result = f"The gradebook keeps {kept:g}, {source}."
    else:
        done.agreed.append(AgreedMarks(student, score, merged))
        return
    if is_settled(book, student, score, merged):
        done.settled += 1
    else:
        record_conflict(book, student, score, merged)
        done.conflicts.append(f"{answer.label}: {'; '.join(map(_described, scored))}. {result}")


def _objection(answer: Answer, mark: HandMark) -> str:
    worth = answer.score.exercise.points
    if not mark.fits(answer.score.finding):
        return "the answer has changed since"
    if answer.is_superseded:
        return "the work may have changed since it was graded. Run `course grade`, and import again"
    if mark.out_of != worth:
        return f"it was marked out of {mark.out_of:g}, but is now worth {worth:g}"
    if mark.points is not None and not 0 <= mark.points <= worth:
        return f"{mark.points:g} is not between 0 and {worth:g}"
    return ""


def _described(mark: HandMark) -> str:
    lines = f" (ticked {', '.join(map(str, mark.ticked))})" if mark.ticked else ""
    return f"{mark.marker} gave {mark.points:g}{lines}"
