"""Find the submissions that need grading, and the answers that need marking again."""

from course.teach.model.outcome import Finding, Outcome
from course.teach.model.scorecard import Scorecard
from course.teach.submission.submitted_files import Submission


def is_due(submission: Submission, known: Scorecard | None) -> bool:
    if known is None or known.outcome.fingerprint != submission.fingerprint:
        return True
    if known.outcome.cause:
        return False
    # Installing a library changes no fingerprint, so held work is always graded again.
    if any(score.is_held and not score.exercise.by_hand for score in known.scores):
        return True
    assignment = submission.assignment
    shown = assignment.course.folders.of("autograded", assignment.name, submission.student)
    return not shown.is_dir()


def changed_answers(old: Outcome, new: Outcome) -> set[str]:
    """Return the keys of the exercises to which the student has handed in another answer."""
    if old.work == new.work:
        return set()
    both = old.findings.keys() & new.findings.keys()
    return {key for key in both if _differ(old.findings[key], new.findings[key])}


def _differ(old: Finding, new: Finding) -> bool:
    has_new_pictures = None not in (old.pictures, new.pictures) and old.pictures != new.pictures
    return old.answer != new.answer or has_new_pictures
