"""Patch the Formgrader to agree with the course on scores and deadlines, and to show errors."""

import re
import textwrap
from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC
from functools import wraps
from types import SimpleNamespace
from typing import Any

from nbgrader import api
from nbgrader.apps import api as formgrader
from nbgrader.converters import NbGraderException
from nbgrader.exchange import ExchangeError

from course.teach.gradebook.deadlines import set_zone
from course.teach.gradebook.extensions import sync_extensions
from course.teach.gradebook.late_penalties import current_penalties
from course.teach.gradebook.nbgrader_hooks.command_scope import Request
from course.teach.gradebook.tables import COURSE_TABLES
from course.teach.times import read_lms_time, zone_in

# Each of these gives a row, or rows, with the id of a record and its score or average score.
LISTINGS = (
    *("get_assignment", "get_assignments", "get_notebooks", "get_student", "get_students"),
    *("get_submission", "get_submissions", "get_notebook_submissions"),
    *("get_student_submissions", "get_student_notebook_submissions"),
)
DIALOG_WIDTH = 68  # characters. The Formgrader hides what is beyond them.
_is_listing = ContextVar("is_listing", default=False)  # listings call each other


def install() -> None:
    for name in LISTINGS:
        setattr(
            formgrader.NbGraderAPI, name, _less_penalties(getattr(formgrader.NbGraderAPI, name))
        )
    formgrader.capture_log = _with_readable_log(formgrader.capture_log)
    api.Gradebook.update_or_create_assignment = _preserving_extensions(
        api.Gradebook.update_or_create_assignment
    )


def _less_penalties(listing: Callable) -> Callable:
    """Wrap a listing so that its scores are after late penalties, as exports are."""

    @wraps(listing)
    def wrapper(app: formgrader.NbGraderAPI, *args: Any, **kwargs: Any) -> Any:
        if _is_listing.get() or "exporter_class" not in app.config.Autograde:
            return listing(app, *args, **kwargs)
        penalties = current_penalties(Request.of(app).course)
        token = _is_listing.set(True)
        try:
            result = listing(app, *args, **kwargs)
        finally:
            _is_listing.reset(token)
        for row in filter(None, result if isinstance(result, list) else [result]):
            if penalty := penalties.get(row["id"]):
                if "score" in row:
                    row["score"] = round(max(row["score"] - penalty, 0), 2)
                elif row["num_submissions"]:
                    row["average_score"] -= penalty / row["num_submissions"]
        return result

    return wrapper


def _with_readable_log(capture_log: Callable) -> Callable:
    """Wrap `capture_log` to fit the log to its dialog, without a known error's traceback."""

    @wraps(capture_log)
    def wrapper(app: Any, *args: Any) -> dict[str, Any]:
        explained = []

        def start() -> None:
            try:
                app.start()
            except (NbGraderException, ExchangeError) as error:
                explained.append(error)
                raise

        result = capture_log(SimpleNamespace(log=app.log, start=start), *args)
        if "log" in result:
            result["log"] = "\n".join(map(_fitted, result["log"].splitlines()))
            if explained:
                del result["error"]
        return result

    return wrapper


def _fitted(line: str) -> str:
    """Wrap a long line, at the ends of clauses where possible."""
    if len(line) <= DIALOG_WIDTH:
        return line
    clauses = re.split(r"(?<=[.:]) ", line)
    return "\n  ".join(part for one in clauses for part in textwrap.wrap(one, DIALOG_WIDTH))


def _preserving_extensions(update: Callable) -> Callable:
    """Wrap a deadline's update to keep extensions at their dates, and read -0800 as 8 hours."""

    @wraps(update)
    def wrapper(gradebook: api.Gradebook, name: str, **columns: Any) -> api.Assignment:
        db, written = gradebook.db, columns.get("duedate")
        COURSE_TABLES.create_all(gradebook.engine)
        db.expire_all()  # the Formgrader keeps its session open while our commands write
        before = db.query(api.Assignment).filter_by(name=name).one_or_none()
        if written and isinstance(written, str):
            columns["duedate"] = read_lms_time(written, UTC)
            has_moved = before is None or before.duedate != columns["duedate"]
            # The dialog comes filled in with UTC, which says nothing of where the class is.
            if has_moved and zone_in(written) not in ("", "UTC+0000"):
                set_zone(db, name, zone_in(written))
        if before:
            sync_extensions(db, before)  # this notes the date of any extension that has none
        record = update(gradebook, name, **columns)
        sync_extensions(db, record)
        db.commit()
        return record

    return wrapper
