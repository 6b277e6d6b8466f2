"""`course build`: source/ to release/ and the gradebook. A failure changes neither."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from course.runner.preload_libraries import imports_in
from course.teach.build.model_answer_check import grading_sessions
from course.teach.build.release_folder import draft_release, finish_notebook
from course.teach.cpu_count import cores
from course.teach.gradebook.assignment_cells import register
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.roster import has_work
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course
from course.teach.pages.page_files import update_pages


def build(course: Course, assignments: list[Assignment]) -> list[str]:
    """Build the assignments. Return remarks, such as each plain test that the source fails."""
    drafts, remarks = [], []
    with course.locked(), tempfile.TemporaryDirectory(prefix=".build-", dir=course.root) as scratch:
        for assignment in assignments:
            draft, said = draft_release(assignment, Path(scratch, "new", assignment.name))
            drafts.append(draft)
            remarks += said
        notebooks = [notebook for draft in drafts for notebook in draft.notebooks]
        imports = imports_in(cell for notebook in notebooks for cell in notebook.cells)
        with (
            grading_sessions(course, imports) as (open_session, said),
            ThreadPoolExecutor(cores()) as threads,
        ):
            remarks += said
            owners = [draft for draft in drafts for _ in draft.notebooks]
            for said in threads.map(partial(finish_notebook, open_session), owners, notebooks):
                remarks += said
        with open_gradebook(course) as db:
            for draft in drafts:
                remarks += register(db, draft)[1]
        for assignment, draft in zip(assignments, drafts, strict=True):
            assignment.release.parent.mkdir(parents=True, exist_ok=True)
            if assignment.release.exists():
                assignment.release.rename(Path(scratch, f"{assignment.name}.old"))
            draft.release.rename(assignment.release)
        _update_pages(course, assignments)
    return remarks


def _update_pages(course: Course, built: list[Assignment]) -> None:
    course = Course.from_config(course.root, course.config)  # to read the new release
    with open_gradebook(course) as db:
        lessons = [course.assignment(one.name) for one in built if has_work(db, one)]
        if lessons:
            update_pages(course, db, [Book(db, lesson) for lesson in lessons])
