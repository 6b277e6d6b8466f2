"""One student's answer to one exercise, with an anonymous id."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from course.teach.model.assignment import Assignment
from course.teach.model.scorecard import Score, Scorecard
from course.teach.submission.submitted_files import Submission


@dataclass(frozen=True, eq=False)
class Answer:
    assignment: Assignment
    card: Scorecard
    score: Score
    submission: Submission | None  # None if it has been taken out of submitted/

    @cached_property
    def id(self) -> str:
        place = [self.assignment.name, self.card.student, self.score.exercise.key]
        return hashlib.sha256("\0".join(place).encode()).hexdigest()[:16]

    @property
    def label(self) -> str:
        """The answer's name for the instructor, with the code that finds it on a marker's page."""
        return f"{self.card.who}, {self.score.exercise.label} (answer {self.id[:6]})"

    @property
    def is_superseded(self) -> bool:
        """Whether the submission has changed since it was graded."""
        return self.submission is not None and self.submission.work != self.card.outcome.work


def answers_in(
    assignment: Assignment, cards: list[Scorecard], submissions: list[Submission]
) -> list[Answer]:
    by_student = {submission.student: submission for submission in submissions}
    return [
        Answer(assignment, card, score, by_student.get(card.student))
        for card in cards
        for score in card.scores
    ]
