"""The groups of students with similar work, and the answers to show for each."""

from collections import defaultdict
from dataclasses import dataclass

from course.teach.model.assignment import Assignment
from course.teach.model.scorecard import Score, Scorecard
from course.teach.similarity.same_code import same_code
from course.teach.similarity.same_writing import same_writing
from course.teach.submission.collected_json import Receipt


@dataclass(frozen=True)
class SimilarWork:
    cards: list[Scorecard]
    # For each answer to show, by its exercise's index: how many other students gave it. None for
    # a written answer.
    evidence: dict[int, int | None]

    @property
    def has_same_code(self) -> bool:
        return any(others is not None for others in self.evidence.values())

    def pair(self, index: int) -> list[tuple[Scorecard, Score]]:
        return [(card, card.scores[index]) for card in (self.cards[0], self.cards[-1])]


def find_similar(assignment: Assignment, cards: list[Scorecard]) -> list[SimilarWork]:
    """Return the groups, without those that the LMS recorded as handing in work together."""
    graded = {card.student: card for card in cards if card.scores}
    if len(graded) < 2:
        return []
    students, everyone = list(graded), list(graded.values())
    evidence = defaultdict[tuple[str, ...], dict[int, int | None]](dict)
    for group, rare in same_code(everyone):
        evidence[tuple(card.student for card in group)].update(rare)
    for index, exercise in enumerate(assignment.exercises):
        if not exercise.is_code:
            answers = [card.scores[index].finding.answer for card in everyone]
            for positions in same_writing(answers, _provided_text(assignment)):
                evidence[tuple(students[at] for at in positions)][index] = None
    return [
        SimilarWork([graded[student] for student in members], shown)
        for members, shown in evidence.items()
        if len({_team_of(assignment, student) for student in members}) > 1
    ]


def _provided_text(assignment: Assignment) -> str:
    cells = [cell["source"] for notebook in assignment.notebooks for cell in notebook.cells]
    hints = [hint for hints in assignment.table.hints.values() for hint in hints]
    return "\n".join(cells + hints)


def _team_of(assignment: Assignment, student: str) -> tuple[str, str]:
    receipt = Receipt.of(assignment.course.folders.of("submitted", assignment.name, student))
    return ("group", str(receipt.group)) if receipt and receipt.group else ("alone", student)
