"""The program that the bundle's scripts run, with `prepare` or `grade` and the root folder."""

import json
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from course.errors import CourseError
from course.files import remove_folder, write_atomically
from course.runner.preload_libraries import imports_in, preload
from course.runner.session import Session
from course.teach.gradescope.bundle_settings import COURSE, BundleSettings
from course.teach.gradescope.results import Json, not_graded, results_of
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course
from course.teach.model.outcome import Outcome
from course.teach.sandbox.chroot import populate
from course.teach.sandbox.provided_files import Files
from course.teach.sandbox.session_pool import Pool
from course.teach.score.submission import score_submission
from course.teach.submission.submitted_files import Submission

STOPPED = "the autograder was stopped before it had finished, perhaps for lack of memory"
FAILED = "the autograder failed, through no fault of yours"


class GradescopeTimeout(BaseException):
    """The time is nearly over. It is not an `Exception`, so no ordinary handler catches it."""


def prepare(root: Path) -> None:
    """Do the slow setup once, while Gradescope builds the image."""
    assignment = _assignment(root)
    preload(_imports(assignment))
    print(f"Ready to grade the {len(assignment.exercises)} exercises of {assignment.name}.")
    if os.geteuid() == 0:  # the machines that grade may have no Landlock, even if this one has
        remove_folder(chroot := root / "chroot")
        chroot.mkdir()
        populate(chroot, [])


def grade(root: Path) -> None:
    settings = BundleSettings.of(root / "source")
    _write(root, not_graded(STOPPED))
    signal.signal(signal.SIGALRM, _run_out_of_time)
    signal.alarm(settings.seconds)
    try:
        assignment = _assignment(root)
        results = results_of(assignment, _outcome(assignment, root, settings))
    except GradescopeTimeout:
        results = not_graded(f"it ran for more than {settings.seconds} seconds")
    except CourseError as error:
        print(error)  # only the instructor sees what is printed
        results = not_graded(FAILED)
    except Exception:
        traceback.print_exc()
        results = not_graded(FAILED)
    signal.alarm(0)
    _write(root, results)


def _outcome(assignment: Assignment, root: Path, settings: BundleSettings) -> Outcome:
    grading, sessions = assignment.course.grading, []
    has_less_memory = settings.notebook_mb < grading.memory_mb
    grading.memory_mb = min(grading.memory_mb, settings.notebook_mb)
    with closing(Pool(assignment.course, _imports(assignment), root / "chroot")) as pool:

        @contextmanager
        def session_with(files: Files, own: Files, opening: object) -> Iterator[Session]:
            with pool.session(files, own) as session:  # sharing the opening would take memory
                sessions.append(session)
                yield session

        submission = Submission(assignment, "student", root / "submission")
        outcome = score_submission(submission, session_with).outcome
    if has_less_memory and any(session.ran_out_of_memory for session in sessions):
        _hold_lost_points(assignment, outcome)
    return outcome


def _hold_lost_points(assignment: Assignment, outcome: Outcome) -> None:
    """Hold each exercise that lost points, since `course grade` allows more memory."""
    held = "The notebook needed more memory than there is on Gradescope."
    for exercise in assignment.exercises:
        finding = outcome.findings.get(exercise.key)
        if finding and not exercise.by_hand and finding.points not in (None, exercise.points):
            outcome.findings[exercise.key] = replace(finding, points=None, held=held)


def _assignment(root: Path) -> Assignment:
    bundle = root / "source"
    return Course.load(bundle / COURSE).assignment(BundleSettings.of(bundle).assignment)


def _imports(assignment: Assignment) -> list[str]:
    return [line for notebook in assignment.notebooks for line in imports_in(notebook.cells)]


def _run_out_of_time(*_: object) -> None:
    raise GradescopeTimeout


def _write(root: Path, results: Json) -> None:
    write_atomically(
        root / "results" / "results.json", json.dumps(results, ensure_ascii=False, indent=1)
    )


if __name__ == "__main__":
    step, folder = sys.argv[1:]
    {"prepare": prepare, "grade": grade}[step](Path(folder).resolve())
