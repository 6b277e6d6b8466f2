"""Run this course's code for nbgrader's generate_assignment, autograde and generate_feedback.

No preprocessor would do: nbgrader copies and parses a submission before any of them runs.
"""

from logging import Logger

from nbgrader.converters import Autograde, BaseConverter, GenerateAssignment, NbGraderException

from course.errors import CourseError
from course.teach.gradebook.nbgrader_hooks.command_scope import Request


def install(marker: type) -> None:
    """Patch `BaseConverter.start` for converters whose exporter class is `marker`."""
    stock_start = BaseConverter.start

    def start(converter: BaseConverter) -> None:
        if converter.exporter_class is not marker:
            return stock_start(converter)
        try:
            request = Request.of(converter)
            if isinstance(converter, GenerateAssignment):
                _build(request, converter.log)
            else:
                _grade(request, isinstance(converter, Autograde) and converter.force, converter.log)
        except (CourseError, OSError) as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from error

    BaseConverter.start = start


def _build(request: Request, log: Logger) -> None:
    from course.teach.build.pipeline import build

    for remark in build(request.course, request.assignments):
        log.warning("%s", remark)
    log.info("Released %s", ", ".join(one.name for one in request.assignments))


def _grade(request: Request, force: bool, log: Logger) -> None:
    from course.teach.grader import Grader

    summaries = Grader(request.course, request.is_for, force).grade(request.released_assignments)
    cards = [card for summary in summaries for card in summary.scorecards]
    if not cards:
        raise CourseError(request.nothing_matches())
    for card in cards:
        if not card.outcome.cause:
            log.info("%s: %g points", card.student, card.so_far)
        held = [f"{s.exercise.label} is held. {s.finding.held}" for s in card.scores if s.is_held]
        for note in card.outcome.notes + held:
            log.warning("%s: %s", card.student, note)
    if failed := [card for card in cards if card.is_ungradable]:
        lines = [f"{c.student} has no score and no feedback: {c.outcome.cause}." for c in failed]
        raise CourseError("\n".join(lines))
