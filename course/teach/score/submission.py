"""Score everything that one student handed in for one assignment."""

from dataclasses import dataclass, field
from datetime import datetime

from course.checking.verdict import Status, Verdict
from course.errors import Ungradable
from course.runner.run_all_cells import Script
from course.runner.session import CellResult
from course.teach.model.notebook import Notebook
from course.teach.model.outcome import Finding, Outcome
from course.teach.score.answers_to_mark import find_answer
from course.teach.score.notebook_tests import NotebookScorer, OpenSession
from course.teach.submission.notebook_search import MAX_NAMED, Copy, Found, find_notebooks
from course.teach.submission.repair import Repaired, repair
from course.teach.submission.submitted_files import Submission


@dataclass
class GradedSubmission:
    outcome: Outcome
    time: datetime | None = None  # when it was handed in
    # Each notebook as it was run, with what the student's own cells did, by position.
    runs: list[tuple[Repaired, dict[int, CellResult]]] = field(default_factory=list)


def score_submission(submission: Submission, open_session: OpenSession) -> GradedSubmission:
    scored = GradedSubmission(Outcome(submission.fingerprint, work=submission.work))
    try:
        if set(submission.student) & set('<>"\\'):
            raise Ungradable('the Formgrader cannot show a folder with <, >, " or \\ in its name')
        scored.time, scored.outcome.notes = submission.circumstances()
        found = find_notebooks(submission)
        copies = {notebook: found.best(notebook) for notebook in submission.assignment.notebooks}
        if not any(copies.values()):
            raise found.nothing_to_grade()
        scored.outcome.notes += [f"Not graded: {one}." for one in found.unreadable[:MAX_NAMED]]
        for notebook, copy in copies.items():
            if copy:
                _score_copy(copy, found, open_session, scored)
            else:
                _score_missing(notebook, found, scored)
    except Ungradable as error:
        scored.outcome.cause, scored.outcome.findings, scored.runs = str(error), {}, []
    return scored


def _score_copy(
    copy: Copy, found: Found, open_session: OpenSession, scored: GradedSubmission
) -> None:
    repaired, notebook = copy.repaired, copy.repaired.notebook
    script = Script(
        repaired.cells,
        found.submission.assignment.grading_tables[notebook],
        notebook.demonstrations,
    )
    scorer = NotebookScorer(repaired, script)
    findings = scorer.score(open_session, found.submission.files_beside(copy.path))
    findings |= {
        one.key: find_answer(one, copy, found) for one in notebook.exercises if one.by_hand
    }
    if copy.is_untouched and (exports := found.scripts + found.papers):
        files = list(map(found.submission.name_of, exports))
        held = (
            f"The notebook is untouched, but the work may be in {', or '.join(files[:MAX_NAMED])}."
        )
        zeros = [key for key, finding in findings.items() if finding.points == 0]
        findings |= dict.fromkeys(zeros, Finding("", None, held=held, files=files))
    scored.outcome.findings |= findings
    scored.outcome.notes += found.notes(notebook, copy) + scorer.visible.stopped_notes()
    scored.runs.append((repaired, scorer.visible.own))


def _score_missing(notebook: Notebook, found: Found, scored: GradedSubmission) -> None:
    """Give 0 for a notebook that is missing, or hold it if another file may be that notebook."""
    absent = f"{notebook.file_name} was not handed in."
    finding = Finding("", 0, Verdict(Status.NOT_ATTEMPTED, absent))
    if found.unreadable or found.papers:
        held = f"{notebook.file_name} is not there to be graded, and {found.nothing_to_grade()}."
        finding = Finding(
            "", None, held=held, files=list(map(found.submission.name_of, found.papers))
        )
    elif notebook.exercises:
        scored.outcome.notes.append(absent)
    scored.outcome.findings |= {exercise.key: finding for exercise in notebook.exercises}
    scored.runs.append((repair(notebook.cells, notebook), {}))
