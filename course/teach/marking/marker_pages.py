"""Divide the unmarked answers among the markers, and write a page for each marker."""

import base64
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from markupsafe import Markup

from course.errors import CourseError
from course.files import write_atomically
from course.runner.cells import grade_id, is_answer, is_code, is_graded
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.scorecards import scorecards_of
from course.teach.marking.anonymous_answer import Answer, answers_in
from course.teach.marking.answer_order import similar_order
from course.teach.marking.attachments import alias, attachments_of
from course.teach.model.assignment import Assignment
from course.teach.model.exercise import Exercise, headings_of
from course.teach.model.marking_guide import (
    DELIMITER,
    GuideLine,
    guide_lines,
    model_answer,
    version_of,
)
from course.teach.model.notebook import Notebook
from course.teach.pages.jinja_env import render
from course.teach.submission.submitted_files import submissions_of

FOLDS = re.compile(r"<details>.*?</details>|<p></p>", re.DOTALL)


@dataclass(frozen=True)
class MarkingTask:
    """The answers to one exercise that one marker gets."""

    notebook: Notebook
    exercise: Exercise
    answers: list[Answer]

    @cached_property
    def lines(self) -> list[GuideLine]:
        return guide_lines(self.exercise)

    @property
    def wording(self) -> str:
        """The question's text, back to the previous heading or exercise."""
        cells, first = self.notebook.cells, (self.exercise.answers or [self.exercise.id])[0]
        at = [grade_id(cell) for cell in cells].index(first)
        texts = [cells[at]["source"]] if self.exercise.is_task else []
        for cell in [] if texts else reversed(cells[:at]):
            if is_graded(cell) or is_answer(cell):
                break
            if not is_code(cell):
                texts.insert(0, cell["source"])
            if headings_of(cell):
                break
        return FOLDS.sub("", "\n\n".join(texts))

    @property
    def model(self) -> str:
        if self.exercise.by_hand:
            return model_answer(self.exercise)
        cells = [
            one for one in self.notebook.source_cells if grade_id(one) in self.exercise.answers
        ]
        return DELIMITER.sub("", "\n\n".join(cell["source"] for cell in cells))


@dataclass(frozen=True)
class MarkerPages:
    pages: dict[Path, int]  # with the number of answers on each
    superseded: list[str]  # students whose newer work has not been graded


def hand_out(assignment: Assignment, markers: list[str]) -> MarkerPages:
    course = assignment.course
    paths = _paths(course.folders.report(assignment.name).parent / "marking", assignment, markers)
    with course.locked(), open_gradebook(course) as db:
        book = Book(db, assignment)
        cards = scorecards_of(book)
        if not cards:
            raise CourseError("Nothing has been graded yet. Run `course grade`.")
        answers = answers_in(assignment, cards, submissions_of(assignment))
        waiting = [one for one in answers if one.score.points is None and not one.card.adjustment]
        shares = _shares(assignment, [one for one in waiting if not one.is_superseded], markers)
        pages = {}
        for marker, questions in shares.items():
            if questions:
                write_atomically(
                    paths[marker], _page(assignment, marker, questions, book.record.id)
                )
                pages[paths[marker]] = sum(len(question.answers) for question in questions)
        for earlier in set(paths[markers[0]].parent.glob("*.html")) - pages.keys():
            earlier.unlink()
    return MarkerPages(pages, sorted({one.card.who for one in waiting if one.is_superseded}))


def _paths(folder: Path, assignment: Assignment, markers: list[str]) -> dict[str, Path]:
    stems = [re.sub(r"\W+", "-", marker).strip("-") for marker in markers]
    if not all(stems) or len({stem.casefold() for stem in stems}) < len(markers):
        raise CourseError(f"Each marker needs a name of their own, but these are: {markers}.")
    paths = [folder / assignment.name / f"{stem}.html" for stem in stems]
    return dict(zip(markers, paths, strict=True))


def _shares(
    assignment: Assignment, answers: list[Answer], markers: list[str]
) -> dict[str, list[MarkingTask]]:
    """Divide the answers into equal consecutive parts, so that few markers share an exercise."""
    row = []
    for exercise in assignment.exercises:
        if given := [answer for answer in answers if answer.score.exercise is exercise]:
            given.sort(key=lambda answer: answer.id)  # the order of students would name them
            row += [given[at] for at in similar_order([one.score.finding.answer for one in given])]
    ends = [-(-len(row) * number // len(markers)) for number in range(len(markers) + 1)]
    return {
        marker: [
            MarkingTask(notebook, exercise, own)
            for notebook in assignment.notebooks
            for exercise in notebook.exercises
            if (own := [answer for answer in row[start:end] if answer.score.exercise is exercise])
        ]
        for marker, (start, end) in zip(markers, pairwise(ends), strict=True)
    }


def _page(assignment: Assignment, marker: str, questions: list[MarkingTask], class_id: str) -> str:
    answers = [answer for question in questions for answer in question.answers]
    exhibits = {answer.id: attachments_of(answer) for answer in answers}
    data = {
        "lesson": assignment.name,
        "marker": marker,
        "class": class_id,
        "questions": list(map(_question_data, questions)),
        "files": {e.key: e.content for some in exhibits.values() for e in some if e.kind != "text"},
    }
    templates = files("course.teach.pages") / "templates"
    script = "".join((templates / name).read_text("utf-8") for name in ("marks.js", "marking.js"))
    return render(
        "marking",
        assignment=assignment,
        marker=marker,
        questions=questions,
        exhibits=exhibits,
        causes={answer.id: _nameless_cause(answer) for answer in answers},
        data=data,
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _question_data(question: MarkingTask) -> dict[str, object]:
    exercise = question.exercise
    return {
        "key": exercise.key,
        "points": exercise.points,
        "lines": [{"points": line.points, "text": line.text} for line in question.lines],
        "answers": [
            {
                "id": one.id,
                "version": version_of(one.score.finding),
                "comment": one.score.comment if one.score.is_outdated and exercise.by_hand else "",
            }
            for one in question.answers
        ],
    }


def _nameless_cause(answer: Answer) -> str:
    """Return why the answer was held, with the student's file names replaced."""
    finding, submission = answer.score.finding, answer.submission
    cause = finding.held
    others = list(map(submission.name_of, submission.entries)) if cause and submission else []
    provided = {notebook.file_name for notebook in answer.assignment.notebooks}
    names = list(dict.fromkeys([*finding.files, *(one for one in others if one not in provided)]))
    if not names:
        return cause
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)({any_name})(?!\w)", lambda found: alias(names, found[0]), cause)
