"""Bulk reads and writes of one assignment's rows in the gradebook."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import Table, insert, select, update
from sqlalchemy.orm import Session

from course.teach.gradebook.assignment_cells import register, tables_for
from course.teach.gradebook.extensions import sync_extensions
from course.teach.gradebook.tables import COMMENTS, GRADES, NOTEBOOKS, OUTCOMES, SUBMISSIONS
from course.teach.model.assignment import Assignment
from course.teach.model.exercise import cell_address
from course.teach.model.outcome import Outcome
from course.teach.submission.submitted_files import submissions_of

Database = Session  # for modules that must not import SQLAlchemy
Students = Iterable[str] | None  # None for all


class Book:
    def __init__(self, db: Session, assignment: Assignment) -> None:
        self.db, self.assignment = db, assignment
        # `remarks` tells the instructor of changes that opening and reading the book have made.
        self.record, self.remarks = register(db, assignment)
        sync_extensions(db, self.record)  # one of nbgrader's tools may have moved the deadline
        self._notebooks = {notebook.id: notebook.name for notebook in self.record.notebooks}
        # For each table, the notebook and the name of each cell that has a row there.
        self._cells: dict[Table, dict[str, tuple[str, str]]] = {GRADES: {}, COMMENTS: {}}
        for notebook in self.record.notebooks:
            for cell in [*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells]:
                for table in tables_for(cell):
                    self._cells[table][cell.id] = (
                        notebook.id,
                        cell_address(notebook.name, cell.name),
                    )

    @property
    def deadline(self) -> datetime | None:
        return self.record.duedate

    def due_for(self, submission: Any) -> datetime | None:
        extension = submission and submission.extension
        return self.deadline and self.deadline + (extension or timedelta())

    def outcomes(self, students: Students = None) -> dict[str, Outcome]:
        query = select(OUTCOMES).filter_by(lesson=self.assignment.name)
        rows = self._rows(query, OUTCOMES.c.student, students)
        return {row.student: Outcome.loads(row.outcome, self.assignment.name) for row in rows}

    def computed_penalties(self) -> dict[str, float | None]:
        query = select(OUTCOMES.c.student, OUTCOMES.c.penalty)
        return dict(self.db.execute(query.filter_by(lesson=self.assignment.name)).tuples().all())

    def submissions(self, students: Students = None) -> dict[str, Any]:
        """Return each student's submission row, with `id`, `timestamp` and `extension`."""
        query = select(SUBMISSIONS).where(SUBMISSIONS.c.assignment_id == self.record.id)
        return {
            row.student_id: row for row in self._rows(query, SUBMISSIONS.c.student_id, students)
        }

    def notebooks(self, students: Students = None) -> dict[str, dict[str, Any]]:
        """Return the submitted notebooks' rows, by student and then by notebook name."""
        query = select(NOTEBOOKS, SUBMISSIONS.c.student_id).join(SUBMISSIONS)
        found = defaultdict[str, dict[str, Any]](dict)
        for row in self._own_rows(query, students):
            found[row.student_id][self._notebooks[row.notebook_id]] = row
        return found

    def cell_rows(self, table: Table, students: Students = None) -> dict[str, dict[str, Any]]:
        """Return the rows of GRADES or COMMENTS, by student and then by cell address."""
        query = select(table, SUBMISSIONS.c.student_id).select_from(table)
        found = defaultdict[str, dict[str, Any]](dict)
        for row in self._own_rows(query.join(NOTEBOOKS).join(SUBMISSIONS), students):
            if cell := self._cells[table].get(row.cell_id):
                found[row.student_id][cell[1]] = row
        return found

    def students_with_a_folder(self) -> set[str]:
        return {submission.student for submission in submissions_of(self.assignment)}

    def names(self) -> dict[str, str]:
        """Return the name of every student in the gradebook, by id."""
        query = select(api.Student.id, api.Student.first_name, api.Student.last_name)
        return {student: " ".join(filter(None, name)) for student, *name in self.db.execute(query)}

    def name_students(self, names: Mapping[str, str], *, replace: bool) -> None:
        self._enrol(names)
        known, rows = self.names(), []
        for student, name in names.items():
            if name and (replace or not known[student]):
                # The Formgrader puts a name in its page as it stands.
                first, _, last = name.translate(str.maketrans("<>", "‹›")).partition(" ")
                rows.append({"id": student, "first_name": first, "last_name": last})
        self.update(api.Student, rows)

    def open_submissions(self, students: list[str]) -> dict[str, Any]:
        """Add a submission row for each student who has none, and return their rows."""
        self._enrol(students)
        new = set(students) - self.submissions(students).keys()
        rows = [{"student_id": student, "assignment_id": self.record.id} for student in new]
        self.insert(SUBMISSIONS, rows)
        return self.submissions(students)

    def open_notebooks(self, students: list[str]) -> None:
        """Add each missing submitted notebook, with its empty grades and comments."""
        present = self.notebooks(students)
        new = [
            {"id": api.new_uuid(), "assignment_id": submission.id, "notebook_id": notebook}
            for student, submission in self.open_submissions(students).items()
            for notebook, name in self._notebooks.items()
            if name not in present[student]
        ]
        self.insert(NOTEBOOKS, new)
        for table, cells in self._cells.items():
            rows = [
                {"notebook_id": row["id"], "cell_id": cell}
                for row in new
                for cell, (notebook, _) in cells.items()
                if notebook == row["notebook_id"]
            ]
            self.insert(table, rows)

    def update_outcome(self, student: str, **columns: object) -> None:
        """Set columns in a student's row of OUTCOMES."""
        where = update(OUTCOMES).filter_by(lesson=self.assignment.name, student=student)
        self.db.execute(where.values(columns))

    def update(self, model: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(update(model).execution_options(synchronize_session=False), rows)

    def insert(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(insert(table), rows)

    def _enrol(self, students: Iterable[str]) -> None:
        wanted = set(students)
        known = self.db.scalars(select(api.Student.id).where(api.Student.id.in_(wanted)))
        self.insert(api.Student.__table__, [{"id": new} for new in wanted.difference(known)])

    def _own_rows(self, query: Any, students: Students) -> Any:
        query = query.where(SUBMISSIONS.c.assignment_id == self.record.id)
        return self._rows(query, SUBMISSIONS.c.student_id, students)

    def _rows(self, query: Any, column: Any, students: Students) -> Any:
        return self.db.execute(query if students is None else query.where(column.in_(students)))
