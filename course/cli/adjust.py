"""`course adjust`."""

from typing import Annotated, Any

from typer import Option

from course.cli.common import Lesson, this_course
from course.cli.terminal import say
from course.errors import CourseError


def adjust(
    lesson: Lesson,
    student: Annotated[str | None, Option(metavar="ID", help="Everyone if left out.")] = None,
    exercise: Annotated[
        str | None, Option(metavar="NAME", help="The whole lesson if left out.")
    ] = None,
    points: Annotated[float | None, Option(metavar="N", help="Set the points.")] = None,
    full: Annotated[bool, Option("--full", help="Give full points.")] = False,
    excuse: Annotated[bool, Option("--excuse", help="Leave it out of the maximum.")] = False,
    clear: Annotated[bool, Option("--clear", help="Undo this adjustment.")] = False,
    comment: Annotated[str, Option(help="Shown in the feedback.")] = "",
) -> None:
    """Set points or excuse work, for one student or for everyone."""
    options = {"full": full, "excuse": excuse, "clear": clear, points: points is not None}
    chosen: list[Any] = [change for change, is_given in options.items() if is_given]
    if len(chosen) != 1:
        raise CourseError("Give exactly one of --points N, --full, --excuse and --clear.")
    assignment = this_course().assignment(lesson)
    from course.teach.due_and_adjust import adjust

    lines = adjust(assignment, chosen[0], student, exercise, comment)
    say(*lines, "The feedback and the reports are up to date. Export again to update the LMS.")
