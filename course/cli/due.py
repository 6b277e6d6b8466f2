"""`course due`."""

from typing import Annotated

from typer import Argument, Option

from course.cli.common import Lesson, this_course
from course.cli.terminal import say


def due(
    lesson: Lesson,
    when: Annotated[list[str], Argument(help='"2027-03-01 17:00", with any zone; or "none".')],
    student: Annotated[str | None, Option(help="Give this student an extension.")] = None,
) -> None:
    """Set a deadline or an extension."""
    assignment = this_course().assignment(lesson)
    from course.teach.times import read_time, zone_in

    text = " ".join(when)
    time, zone = (None, "") if text == "none" else (read_time(text), zone_in(text))
    from course.teach.due_and_adjust import set_due

    say(set_due(assignment, time, student, zone))
