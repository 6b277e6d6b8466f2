"""`nbgrader export`, with no score for work that has none."""

from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.plugins import ExportPlugin

from course.errors import CourseError
from course.files import write_atomically
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.gradebook.nbgrader_hooks.command_scope import Request
from course.teach.gradebook.scorecards import scorecards_of
from course.teach.lms.csv_export import as_csv
from course.teach.lms.final_totals import counts_in_totals, standings_in

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
    "status",  # the one that nbgrader's own exporter lacks
)


class Export(ExportPlugin):
    def export(self, gradebook: api.Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        try:
            write_atomically(path, as_csv([COLUMNS, *self._rows()]))
        except (CourseError, OSError) as error:
            self.parent.fail("%s", error)
        self.log.info("Exported grades to %s", path)

    def _rows(self) -> list[list[Any]]:
        course, rows = Request.of(self.parent).course, []
        wanted = [course.assignment(str(name)) for name in self.assignment]
        with course.locked(), open_gradebook(course) as db:
            recorded = {record.name for record in db.query(api.Assignment)}
            known = [one for one in course.assignments if one.released and one.name in recorded]
            if not wanted and (others := recorded - {one.name for one in known}):
                self.log.warning("Not in use, or not released: %s", ", ".join(sorted(others)))
            for assignment in wanted or [one for one in known if counts_in_totals(db, one)]:
                rows += self._rows_of(Book(db, assignment))
        return rows

    def _rows_of(self, book: Book) -> list[list[Any]]:
        rows, handed_in, wanted = [], book.submissions(), set(map(str, self.student))
        student = api.Student
        query = book.db.query(student.id, student.last_name, student.first_name, student.email)
        people = {row.id: row for row in query}
        for who, one in standings_in(book, scorecards_of(book)).items():
            if wanted and who not in wanted:
                continue
            time = handed_in[who].timestamp if who in handed_in else None
            scores: list[float | None] = [None, None, None]
            if one.total is not None:
                earned, penalty = (one.card.earned, one.card.penalty) if one.card else (0, 0)
                scores = [float(earned or one.total), float(penalty), float(one.total)]
            about = [book.assignment.name, book.deadline, time]
            person = people.get(who, (who, None, None, None))
            rows.append([*about, *person, *scores, float(one.out_of), one.status])
        return rows
