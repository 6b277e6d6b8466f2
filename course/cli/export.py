"""`course export`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from course.cli.common import AnyLesson, released_assignments, this_course
from course.cli.terminal import say
from course.errors import CourseError
from course.files import write_atomically


def export(
    output: Annotated[Path, Option(help="The file to write.")],
    lesson: AnyLesson = None,
    sheet: Annotated[Path | None, Option(help="The LMS's sheet; else a plain CSV.")] = None,
    column: Annotated[str | None, Option(help="The title of the column to fill.")] = None,
    totals: Annotated[bool, Option("--totals", help="One row a student, with a total.")] = False,
    feedback: Annotated[Path | None, Option(help="Also write the feedback, as this zip.")] = None,
) -> None:
    """Write the grades into the LMS's sheet, or a plain CSV."""
    if totals and sheet:
        raise CourseError("--totals writes a plain CSV, so it takes no --sheet.")
    if column and not sheet:
        raise CourseError("--column names a column of the LMS's sheet. Give --sheet too.")
    if sheet and output.resolve() == sheet.resolve():
        raise CourseError(f"The upload holds only part of {sheet}. Give --output another name.")
    course = this_course()
    assignments = released_assignments(course, lesson)
    from course.teach.lms import csv_export
    from course.teach.lms.class_list import read_class_list
    from course.teach.lms.feedback_zip import feedback_archive
    from course.teach.lms.final_totals import standings
    from course.teach.lms.sheet import GradeSheet
    from course.teach.lms.sheet_export import fill_sheet

    theirs = GradeSheet.read(sheet) if sheet else None
    if theirs:
        say(*read_class_list(course, assignments, theirs, column))
    found = standings(course, assignments)
    if theirs:
        content, remarks = fill_sheet(theirs, found, column)
    elif totals:
        content, remarks = csv_export.totals(found)
    else:
        content, remarks = csv_export.by_exercise(found)
    write_atomically(output, content)
    say(*remarks, f"Wrote {output}.")
    if totals:
        say(f"The term: {os.path.relpath(course.term_page)}")
    if feedback:
        content, remarks = feedback_archive(found)
        write_atomically(feedback, content)
        say(*remarks, f"Wrote {feedback}.")
