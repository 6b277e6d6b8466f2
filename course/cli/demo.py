"""`course demo`."""

import os
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from course.cli.common import NoSandbox, this_course
from course.cli.terminal import say

if TYPE_CHECKING:
    from course.teach.grader import Summary


def demo(no_sandbox: NoSandbox = False) -> None:
    """Release, grade and report on a synthetic class, in demo/."""
    course = this_course()
    from course.teach.demo.demo_course import STUDENTS, copy_course, hand_in, load_demo, release
    from course.teach.grader import Grader
    from course.teach.publish.edition import publish
    from course.teach.sandbox.session_pool import require_a_system_for

    course.grading.sandbox &= not no_sandbox
    require_a_system_for(course.grading)
    folder = copy_course(course)
    say("1. Building a lesson: removing its answers, running it, and grading its model answer.")
    release(load_demo(folder))
    say(f"2. Grading a synthetic class of {STUDENTS} students.")
    copied = load_demo(folder)
    copied.grading.sandbox = course.grading.sandbox
    summaries = Grader(copied).grade(hand_in(copied))
    say(*map(_describe, summaries), "3. Publishing the lessons and their site, without answers.")
    publish(copied, folder / "public")
    first = summaries[0].assignment
    feedback = copied.folders.of("feedback", first.name, "synthetic-03")
    pages: dict[str, Path] = {
        "The site, with its sliders": folder / "public/docs/index.html",
        "A class report": copied.folders.report(first.name),
        "One student's feedback": feedback / f"{first.name}.html",
        "The term so far": copied.term_page,
    }
    say("", "Open these in a browser:")
    say(*(f"  {title:28}{os.path.relpath(path)}" for title, path in pages.items()))
    say("", "demo/ is a course of its own. In it, try `course grade` or `course mark 1`.")
    say("To work through the lessons yourself, run `make lab`.")


def _describe(summary: "Summary") -> str:
    points = [card.so_far for card in summary.scorecards if card.scores]
    automatic = sum(one.points for one in summary.assignment.exercises if not one.by_hand)
    result = f"{len(points)} graded, median {median(points or [0]):g} of {automatic:g}"
    damaged = len(summary.scorecards) - len(points)
    remark = f"; {damaged} file is damaged on purpose" if damaged else ""
    return f"   {summary.assignment.name}: {result}{remark}."
