"""Count the disguised copies that the class report finds, and the innocent pairs that it lists.

Run `course demo` first: its class is the one that is measured.
"""

import ast
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.written_answers import independent_answer
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.scorecards import scorecards_of
from course.teach.model.course import Course
from course.teach.model.scorecard import Scorecard
from course.teach.similarity.groups import find_similar
from course.teach.similarity.same_writing import same_writing

FILLERS = ["really", "basically", "then", "clearly", "just", "here", "also"]


def disguised_code(text: str, rng: random.Random) -> str:
    """Return the same code with new local names, comments and layout."""
    tree = ast.parse(text)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        own = [node.arg for node in nodes if isinstance(node, ast.arg)]
        own += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        new = {name: f"{rng.choice(FILLERS)}_{number}" for number, name in enumerate(own)}
        for node in nodes:
            if isinstance(node, ast.Name):
                node.id = new.get(node.id, node.id)
            if isinstance(node, ast.arg):
                node.arg = new[node.arg]
    lines = ast.unparse(tree).replace("    ", "  ").splitlines()
    return "\n".join(line + rng.choice(["", "", "\n", "  # my own idea"]) for line in lines)


def disguised_prose(text: str, rng: random.Random) -> str:
    """Return the text with one word in ten dropped, changed or added."""
    words = []
    for word in text.split():
        filler = rng.choice(FILLERS)
        words += rng.choice([[], [filler], [filler, word]]) if rng.random() < 0.1 else [word]
    return " ".join(words)


def copy_of(card: Scorecard, rng: random.Random) -> Scorecard:
    scores = [
        replace(one, finding=replace(one.finding, answer=disguised_code(one.finding.answer, rng)))
        if one.exercise.is_code
        else one
        for one in card.scores
    ]
    return replace(card, student="copy", scores=scores)


def measure_code(course: Course) -> None:
    """Add a copy of each submission to the class, one at a time."""
    with open_gradebook(course) as db:
        for lesson in course.assignments:
            cards = [card for card in scorecards_of(Book(db, lesson)) if card.scores]
            counts = Counter[str]()
            for card in (one for one in cards if any(s.finding.answer for s in one.scores)):
                groups = find_similar(lesson, [*cards, copy_of(card, random.Random(card.student))])
                is_found = any(one.student == "copy" for group in groups for one in group.cards)
                has_error = any(s.finding.answer and s.mistake for s in card.scores)
                counts["found" if is_found else "missed" if has_error else "missed, no error"] += 1
            if cards:
                innocent = len(find_similar(lesson, cards))
                print(f"{lesson.name}: copies {dict(counts)}; innocent groups {innocent}")


def measure_writing(size: int, classes: int = 20, copies: int = 5) -> None:
    found = innocent = 0
    for rng in map(random.Random, range(classes)):
        answers = [independent_answer(rng) for _ in range(size)]
        innocent += len(list(same_writing(answers, "")))
        answers += [disguised_prose(answer, rng) for answer in answers[:copies]]
        groups = list(map(set, same_writing(answers, "")))
        found += sum(any({at, size + at} <= group for group in groups) for at in range(copies))
    print(f"Written, {classes} classes of {size}: found {found} of {classes * copies}", end="; ")
    print(f"innocent groups {innocent}")


if __name__ == "__main__":
    measure_code(Course.load(Path(__file__).parent.parent / "demo"))
    measure_writing(30)
    measure_writing(200)
