"""Load the declarations in grader_tests/, and score an answer under a stock nbgrader kernel."""

import importlib
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import ModuleType

from course.checking.behaviour import Behaviour
from course.checking.declaration import Declaration
from course.checking.exercises import Function, Written
from course.errors import CourseError
from course.layout import QUIZZES_FOLDER, course_root, files_below

PRIVATE_FILES = "grader_tests/files"  # with a folder of test data for each assignment
_PACKAGE = "_course_grader_tests"
_loaded: dict[tuple[Path, str], tuple[bytes, list[object]]] = {}


def tests_files(root: Path, lesson: str) -> list[Path]:
    """The files of a lesson's tests: its own module, and the files that all lessons share."""
    folder, own = root / "grader_tests", _module_path(root, lesson)
    others = set(folder.glob("lesson_*.py")) - {own}
    return [
        path
        for path in files_below(folder).values()
        if path not in others
        and not path.is_relative_to(root / QUIZZES_FOLDER)
        and not path.is_relative_to(root / PRIVATE_FILES)
    ]


def tests_text(root: Path, lesson: str) -> bytes:
    return b"".join(path.read_bytes() for path in tests_files(root, lesson))


def has_tests_module(root: Path, lesson: str) -> bool:
    return _module_path(root, lesson).is_file()


def load_exercises(root: Path, lesson: str) -> dict[str, Declaration]:
    """The checked exercises that a lesson declares, by name. A plain assignment declares none."""
    return {item.name: item for item in _contents(root, lesson) if isinstance(item, Declaration)}


def load_hints(root: Path, lesson: str) -> dict[str, list[str]]:
    """The hints of every declared exercise, checked or written, by name."""
    written = {item.name: item for item in _contents(root, lesson) if isinstance(item, Written)}
    declared = load_exercises(root, lesson) | written
    return {name: list(item.hints) for name, item in declared.items()}


def score(
    folder: Path, lesson: str, exercise: str, answers: Sequence[object], points: float | None = None
) -> float:
    """The points that `answers` earn, in the course at or above `folder`."""
    declared = load_exercises(course_root(folder), lesson)[exercise]
    ask = partial(declared.check.observer, answers)
    return declared.mark(ask(declared.check.inputs), ask).out_of(
        declared.points if points is None else points
    )


def _module_path(root: Path, lesson: str) -> Path:
    return root / "grader_tests" / f"lesson_{lesson.replace('-', '_')}.py"


def _contents(root: Path, lesson: str) -> list[object]:
    """The objects that a lesson's module defines. It is imported again if its files change."""
    path = _module_path(root, lesson)
    if not path.is_file():
        return []
    text = tests_text(root, lesson)
    if (root, lesson) not in _loaded or _loaded[root, lesson][0] != text:
        _loaded[root, lesson] = text, _reimport(path)
    return _loaded[root, lesson][1]


def _reimport(path: Path) -> list[object]:
    for name in [name for name in sys.modules if name.startswith(_PACKAGE)]:
        del sys.modules[name]
    package = ModuleType(_PACKAGE)
    package.__path__ = [str(path.parent)]
    sys.modules[_PACKAGE] = package
    importlib.invalidate_caches()
    # Python checks cached bytecode by size and whole seconds, so it can miss a quick edit.
    writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        if (shared := path.with_name("__init__.py")).is_file():
            exec(compile(shared.read_bytes(), shared, "exec"), vars(package))
        module = importlib.import_module(f"{_PACKAGE}.{path.stem}")
    except Exception as error:
        where = f"grader_tests/{path.name}"
        raise CourseError(f"{where} does not load: {type(error).__name__}: {error}") from error
    finally:
        sys.dont_write_bytecode = writing
    forbidden = getattr(module, "FORBIDDEN", getattr(package, "FORBIDDEN", ()))
    for item in vars(module).values():
        if isinstance(item, Function) and item.forbidden is None:
            item.forbidden = forbidden
        if isinstance(item, Behaviour) and item.forbidden is None:
            # These exercises are about using libraries, so only the course's own code is forbidden.
            item.forbidden = [name for name in forbidden if name.startswith("course.")]
    return list(vars(module).values())
