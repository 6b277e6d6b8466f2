"""`course quiz`."""

import os
import secrets
from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from course.cli.common import this_course
from course.cli.terminal import say
from course.errors import CourseError

MAX_VERSIONS = 2000


def quiz(
    lessons: Annotated[
        list[str] | None, Argument(metavar="LESSON...", help="Names or numbers of lessons.")
    ] = None,
    versions: Annotated[int, Option(metavar="N", help="How many versions to write.")] = 10,
    seed: Annotated[
        int | None, Option(metavar="S", help="Repeats a quiz; a private one if left out.")
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="DIR", help="A private folder; in quizzes/ if left out.")
    ] = None,
    kinds: Annotated[
        list[str] | None, Option(metavar="NAMES", help="Only these kinds, separated by commas.")
    ] = None,
    list_kinds: Annotated[bool, Option("--list", help="List the kinds of question.")] = False,
) -> None:
    """Write a quiz in many versions: on paper, for Canvas and for Moodle."""
    if not lessons and not list_kinds:
        raise CourseError("Name at least one lesson. `course quiz --list` shows their questions.")
    if not 1 <= versions <= MAX_VERSIONS:
        raise CourseError(f"--versions must be from 1 to {MAX_VERSIONS}, not {versions}.")
    course = this_course()
    from course.teach.quiz.question_kinds import choose_kinds, declaration_path, load_kinds

    names = list(dict.fromkeys(course.assignment(lesson).name for lesson in lessons or ()))
    in_use = [one.name for one in course.assignments]
    names = names or [name for name in in_use if declaration_path(course.root, name).is_file()]
    declared = load_kinds(course.root, names)
    if list_kinds:
        if not declared:
            raise CourseError("No lesson has quiz questions. See docs/quizzes.md to declare some.")
        width = max(len(kind.name) for kind in declared)
        for lesson, own in groupby(declared, key=lambda kind: kind.lesson):
            say(lesson, *(f"  {kind.name:{width}}  {kind.summary}" for kind in own))
        return
    from course.teach.quiz.output_folder import DEFAULT_PARENT, check_private, write_quiz
    from course.teach.quiz.output_formats import quiz_files
    from course.teach.quiz.versions import draw_quiz

    check_private(course, output or course.root / DEFAULT_PARENT)
    wanted = [name.strip() for option in kinds or () for name in option.split(",")]
    if seed is None:
        seed = secrets.randbits(63)
    drawn = draw_quiz(
        f"{course.syllabus.title}: quiz", choose_kinds(declared, wanted), versions, seed
    )
    folder = output or Path(os.path.relpath(course.root / DEFAULT_PARENT / drawn.code))
    files = quiz_files(drawn)
    if earlier_key := write_quiz(folder, files):
        say(f"{folder} held another quiz. Its key is now {earlier_key}.")
    points = sum(len(problem.parts) for problem in drawn.versions[0])
    say(
        f"Wrote {', '.join(files)} in {folder}. Only paper.html holds no answers.",
        f"Quiz {drawn.code}. Versions: {versions}. Points: {points}.",
        f"To repeat it, use --seed {seed}. Keep the seed from students.",
    )
