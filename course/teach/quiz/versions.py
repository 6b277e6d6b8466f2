"""Draw the versions of a quiz, and work out what is accepted as each answer."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from course.errors import CourseError
from course.teach.quiz.problem import MultipleChoice, NumericQuestion, QuizProblem
from course.teach.quiz.question_kinds import QuestionKind

MAX_REJECTIONS = 10_000
MAX_REPEATS = 20  # after this many in a row, a kind has used up most of its problems
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # a spreadsheet reads no number or date in these


@dataclass(frozen=True)
class QuizPart:
    """One answer, worth one point: a number with a tolerance, or the letter of a choice."""

    number: str  # such as 3, or 3b
    prompt: str
    answer: Decimal | str
    wrong: dict[Decimal | str, str]  # each typical wrong answer, and what it means
    tolerance: Decimal | None = None
    choices: dict[str, str] = field(default_factory=dict)  # by letter


@dataclass(frozen=True, eq=False)
class DrawnProblem:
    """One version of one kind of question."""

    kind: QuestionKind
    version: int
    content: QuizProblem
    parts: list[QuizPart]


@dataclass(frozen=True)
class Quiz:
    title: str
    code: str  # the same on a paper and its key, and different for every other quiz
    versions: list[tuple[DrawnProblem, ...]]


def draw_quiz(title: str, kinds: Sequence[QuestionKind], versions: int, seed: int) -> Quiz:
    """Return a quiz. Asking for more versions or other kinds leaves a seed's problems the same."""
    columns = [
        list(islice(_versions_of(kind, number, seed), versions))
        for number, kind in enumerate(kinds, start=1)
    ]
    shown = [
        (_as_shown(one.content), [part.choices for part in one.parts])
        for column in columns
        for one in column
    ]
    digest = hashlib.sha256(repr([title, shown]).encode()).digest()
    code = "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:6])
    return Quiz(title, code, list(zip(*columns, strict=True)))


def _versions_of(kind: QuestionKind, number: int, seed: int) -> Iterator[DrawnProblem]:
    digest = hashlib.sha256(f"{seed} {kind.name}".encode()).digest()
    rng = np.random.default_rng(int.from_bytes(digest))
    shapes = set()
    for version, problem in enumerate(_different_problems(kind, rng), start=1):
        suffixes = ascii_lowercase if len(problem.questions) > 1 else [""]
        parts = [
            _choice_part(f"{number}{suffix}", question, rng)
            if isinstance(question, MultipleChoice)
            else _numeric_part(f"{number}{suffix}", question)
            for suffix, question in zip(suffixes, problem.questions, strict=False)
        ]
        shapes.add(tuple((part.tolerance, len(part.choices)) for part in parts))
        if len(shapes) > 1:
            raise CourseError(
                f"The kind {kind.name!r} must have the same parts in every version, with the same "
                "decimal places and the same number of choices."
            )
        yield DrawnProblem(kind, version, problem, parts)


def _different_problems(kind: QuestionKind, rng: np.random.Generator) -> Iterator[QuizProblem]:
    """Yield usable problems without end, and repeat one only when new ones are hard to find."""
    seen: set[str] = set()
    while True:
        for _ in range(MAX_REPEATS):
            if _as_shown(problem := usable_problem(kind, rng)) not in seen:
                break
        else:
            seen.clear()
        seen.add(_as_shown(problem))
        yield problem


def usable_problem(kind: QuestionKind, rng: np.random.Generator) -> QuizProblem:
    """Return the first draw whose answers cannot be confused with its wrong answers."""
    for _ in range(MAX_REJECTIONS):
        try:
            problem = kind.draw(rng)
            if problem and problem.questions and all(map(_is_unambiguous, problem.questions)):
                return problem
        except Exception as error:
            raise CourseError(
                f"The kind {kind.name!r} fails: {type(error).__name__}: {error}"
            ) from error
    raise CourseError(
        f"The kind {kind.name!r} gave no usable problem in {MAX_REJECTIONS:,} draws. "
        "Its answer must be clearly different from each of its wrong answers."
    )


def _is_unambiguous(question: NumericQuestion | MultipleChoice) -> bool:
    if isinstance(question, MultipleChoice):
        return bool(question.wrong) and question.answer not in question.wrong
    if not all(map(math.isfinite, [question.answer, *question.mistakes.values()])):
        return False
    places = question.decimals
    answer, last_place = _rounded(question.answer, places), Decimal(10) ** -places
    distances = [abs(_rounded(value, places) - answer) for value in question.mistakes.values()]
    return (
        not math.isclose(question.answer * 10**places % 1, 0.5)  # it could be rounded either way
        and all(distance > 2 * last_place for distance in distances)  # twice the tolerance
        and question.tells_mistakes_apart
    )


def _rounded(value: float, places: int) -> Decimal:
    return Decimal(f"{value:z.{places}f}")


def _as_shown(problem: QuizProblem) -> str:
    table = [list(map(str, row)) for row in problem.table]
    labels = [question.label for question in problem.questions]
    return repr([problem.story, table, labels, problem.picture and problem.picture.alt])


def _numeric_part(number: str, question: NumericQuestion) -> QuizPart:
    if question.decimals:
        places = "place" if question.decimals == 1 else "places"
        rounding = f"to {question.decimals} decimal {places}, not as a percentage"
        tolerance = Decimal(10) ** -question.decimals
    else:
        rounding, tolerance = "to the nearest whole number", Decimal(0)
    return QuizPart(
        number,
        f"{question.label} ({rounding})",
        _rounded(question.answer, question.decimals),
        {
            _rounded(value, question.decimals): meaning
            for meaning, value in question.mistakes.items()
        },
        tolerance,
    )


def _choice_part(number: str, question: MultipleChoice, rng: np.random.Generator) -> QuizPart:
    texts = [question.answer, *question.wrong]
    rng.shuffle(texts)
    choices = dict(zip(ascii_uppercase, texts, strict=False))
    return QuizPart(
        number,
        question.label,
        ascii_uppercase[texts.index(question.answer)],
        {key: question.wrong[text] for key, text in choices.items() if text != question.answer},
        choices=choices,
    )
