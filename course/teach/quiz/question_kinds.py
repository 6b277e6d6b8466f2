"""Load the kinds of question that lessons declare, and choose among them."""

import importlib
import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from numpy.random import Generator

from course.errors import CourseError
from course.layout import QUIZZES_FOLDER
from course.teach.quiz.problem import QuizProblem

_PACKAGE = "_course_quizzes"


@dataclass(frozen=True)
class QuestionKind:
    """A function that draws a random problem, or returns None to reject what it drew."""

    lesson: str
    name: str
    draw: Callable[[Generator], QuizProblem | None]

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.draw) or "").partition("\n")[0]


def declaration_path(root: Path, lesson: str) -> Path:
    return root / QUIZZES_FOLDER / f"lesson_{lesson.replace('-', '_')}.py"


def load_kinds(root: Path, lessons: Sequence[str]) -> list[QuestionKind]:
    """Return the kinds of each lesson, in order. A kind that lessons share is listed for each."""
    for name in [name for name in sys.modules if name.startswith(_PACKAGE)]:
        del sys.modules[name]
    sys.modules[_PACKAGE] = ModuleType(_PACKAGE)
    sys.modules[_PACKAGE].__path__ = [str(root / QUIZZES_FOLDER)]
    importlib.invalidate_caches()
    kinds = []
    for lesson in lessons:
        path = declaration_path(root, lesson)
        where = path.relative_to(root).as_posix()
        if not path.is_file():
            raise CourseError(f"{lesson} has no quiz questions. Declare them in {where}.")
        try:
            declared = importlib.import_module(f"{_PACKAGE}.{path.stem}").KINDS.items()
        except Exception as error:
            raise CourseError(f"{where} does not load: {type(error).__name__}: {error}") from error
        if not declared:
            raise CourseError(f"KINDS is empty in {where}.")
        kinds += [QuestionKind(lesson, name, draw) for name, draw in declared]
    return kinds


def choose_kinds(kinds: Sequence[QuestionKind], names: Sequence[str]) -> list[QuestionKind]:
    """Return the named kinds in that order, or all of them if none is named. None is repeated."""
    by_name: dict[str, QuestionKind] = {}
    for kind in kinds:
        first = by_name.setdefault(kind.name, kind)
        if first.draw is not kind.draw:
            raise CourseError(
                f"{first.lesson} and {kind.lesson} each have their own kind {kind.name!r}. "
                "Rename one."
            )
    for name in names:
        if name not in by_name:
            raise CourseError(
                f"These lessons have no kind {name!r}. Their kinds are {', '.join(by_name)}."
            )
    return [by_name[name] for name in dict.fromkeys(names or by_name)]
