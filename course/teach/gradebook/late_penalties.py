"""Sum the late penalties that the Formgrader subtracts from the scores that it shows."""

from collections import defaultdict
from contextlib import suppress

from nbgrader import api
from sqlalchemy import select

from course.errors import CourseError
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.scorecards import scorecards_of
from course.teach.gradebook.tables import ADJUSTMENTS, NOTEBOOKS, SUBMISSIONS
from course.teach.model.course import Course

PENALISED = (
    select(
        NOTEBOOKS.c.late_submission_penalty,
        NOTEBOOKS.c.id,
        NOTEBOOKS.c.notebook_id,
        SUBMISSIONS.c.id,
        SUBMISSIONS.c.assignment_id,
        SUBMISSIONS.c.student_id,
    )
    .join(SUBMISSIONS)
    .where(NOTEBOOKS.c.late_submission_penalty != 0)
)
WITH_WORK = select(api.Assignment.name).join(SUBMISSIONS).distinct()


def current_penalties(course: Course) -> dict[str, float]:
    """Return the total penalty for the id of each student, assignment, notebook and submission."""
    found = defaultdict[str, float](float)
    with open_gradebook(course) as db:
        if course.grading.late_penalty or any(
            db.execute(query).first() for query in (PENALISED, select(ADJUSTMENTS))
        ):
            names = set(db.scalars(WITH_WORK))
            # A mark or a deadline may have changed. If a command is at work, it sees to that.
            with suppress(CourseError), course.locked():
                for assignment in (one for one in course.assignments if one.name in names):
                    with suppress(CourseError):  # it must be built again before it can be graded
                        scorecards_of(Book(db, assignment))
                        db.commit()
                    db.rollback()
        for penalty, *ids in db.execute(PENALISED):
            for one in ids:
                found[one] += penalty
    return found
