"""Print results and progress. Control characters in students' text are removed."""

import os
import re
from collections.abc import Iterable
from shlex import quote
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from course.teach.grader import Summary
    from course.teach.model.scorecard import Scorecard

MAX_LISTED = 60


def say(*lines: str) -> None:
    for line in lines:
        print(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", line), flush=True)


def progress(items: Iterable, total: int, name: str) -> Iterable:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    if console.is_terminal:
        yield from track(items, name, total, console=console, transient=True)
        return
    for done, item in enumerate(items, start=1):
        if done % 100 == 0 or done == total:
            console.print(f"{name}: {done} of {total}", markup=False, highlight=False)
        yield item


def show_grades(summary: "Summary") -> None:
    assignment, cards = summary.assignment, summary.scorecards
    folders = assignment.course.folders
    scored = [card for card in cards if card.scores]
    say("", f"{assignment.name}: {len(cards)} handed in, {summary.graded} graded now.")
    width = max((len(card.who) for card in scored), default=0)
    for card in scored if len(scored) <= MAX_LISTED else ():
        points = "excused" if card.is_excused else f"{card.so_far:5g} of {card.out_of:g}"
        say(f"  {card.who:{width}}  {points}{_remarks(card)}")
    if missing := summary.missing:
        names = ", ".join(missing) if len(missing) <= MAX_LISTED else "see the report"
        say(f"  {len(missing)} handed in nothing: {names}.")
    say(*(f"  {remark}" for remark in summary.remarks))
    for student, (before, after) in summary.changed.items():
        say(f"  Changed: {student}, from {before:g} to {after:g}.")
    for card in cards:
        say(*(f"  Note on {card.who}: {note}" for note in card.outcome.notes))
        if not folders.of("submitted", assignment.name, card.student).exists():
            say(
                f"  Note on {card.who}: the folder is gone, but the grade is kept. To remove the "
                "student from all lessons, run: "
                f"nbgrader db student remove {quote(card.student)} --force"
            )
        if any(score.is_outdated for score in card.scores):
            say(f"  Mark again: {card.who} has a mark for an earlier answer, or above its maximum.")
    held = [(card, score) for card in cards for score in card.awaiting if score.is_held]
    for card, score in held:
        say(f"  Held for you: {card.who}, {score.exercise.label}. {score.finding.held}")
    if held:
        say("  What is held has no points yet. Remove the cause and grade again, or mark it.")
    for card in cards:
        if card.is_ungradable:
            say(f"  No score for {card.who}: {card.outcome.cause}.")
    say(
        f"  Feedback: {os.path.relpath(folders.of('feedback', assignment.name, '<student>'))}",
        f"  Report:   {os.path.relpath(folders.report(assignment.name))}",
    )
    if waiting := sum(len(card.awaiting) for card in cards):
        say(f"  To mark:  {waiting}, with `course mark {quote(assignment.name)}`")


def _remarks(card: "Scorecard") -> str:
    held = sum(score.exercise.points for score in card.awaiting if score.is_held)
    written = sum(score.exercise.points for score in card.awaiting if not score.is_held)
    remarks = ""
    if written:
        remarks += f"  ({written:g} to mark by hand)"
    if held:
        remarks += f"  ({held:g} HELD for you)"
    if card.adjustment or any(score.adjustment for score in card.scores):
        remarks += "  (adjusted)"
    if card.late_by:
        remarks += f"  late by {card.lateness}"
    return remarks
