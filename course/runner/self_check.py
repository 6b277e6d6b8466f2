"""`course check`: a student's own notebook, run from a clean start on their own machine."""

import re
from dataclasses import replace
from pathlib import Path

from course.checking.checks_file import ChecksFile
from course.checking.notebook_outputs import Summary
from course.checking.written_answers import written_answers
from course.errors import CourseError, Ungradable
from course.layout import CHECKS_FILE
from course.runner.cells import (
    Cell,
    authored_points_of,
    checked_name,
    grade_id,
    is_test,
    points_of,
    read_notebook,
)
from course.runner.limits import Limits
from course.runner.local_session import local_session
from course.runner.preload_libraries import imports_in
from course.runner.run_all_cells import Script
from course.runner.visible_tests import VisibleTests

NAMES_ITS_LESSON = re.compile(r"""\bChecks\(\s*["']([^"']+)""")


def check_notebook(path: Path) -> tuple[Summary, list[str]]:
    """The status of each exercise, and a sentence for each cell that was stopped or failed."""
    cells, folder = read_notebook(path)["cells"], path.resolve().parent
    table = _table_for(cells, folder)
    if not table.checks and not any(map(is_test, cells)):
        if _was_released_without_exercises(table.lesson or path.stem, folder):
            return Summary({}, {}, {}), []
        raise CourseError(f"{path} has nothing to check: no test cell, and no lesson's first cell.")
    try:
        with local_session(folder, Limits(**table.limits), imports_in(cells)) as session:
            tests = VisibleTests(Script(cells, table), session, advise=True)
            tests.run()
            verdicts = {name: tests.verdict(name) for name in table.checks}
            causes = {
                name: tests.environment_error_for(name)
                for name, verdict in verdicts.items()
                if not verdict.passed
            }
    except Ungradable as error:
        raise CourseError(f"Cannot check {path}: {error}.") from error
    for cell in cells:
        is_declared = checked_name(cell) in table.hints  # then it is not in `table.graded`
        is_optional = is_declared or points_of(cell) == 0 < authored_points_of(cell)
        if (name := grade_id(cell)) in tests.plain_tests and is_test(cell) and not is_optional:
            verdicts[name] = tests.plain_verdict(name, authored_points_of(cell))
            if not verdicts[name].passed:
                causes[name] = tests.plain_tests[name].environment_error
    stopped = [f"{name} needs a line that failed: {why}" for name, why in causes.items() if why]
    return Summary(verdicts, {}, written_answers(cells)), tests.stopped_notes() + stopped


def _was_released_without_exercises(lesson: str, folder: Path) -> bool:
    """Tell an ungraded lesson from a notebook that has lost its test cells."""
    try:
        return not ChecksFile.load(lesson, folder).stubs
    except CourseError:
        return False


def _table_for(cells: list[Cell], folder: Path) -> ChecksFile:
    """The release's table, with only those checks that earn points in this notebook."""
    if named := NAMES_ITS_LESSON.search("\n".join(cell["source"] for cell in cells)):
        table = ChecksFile.load(named[1], folder)
    elif (folder / CHECKS_FILE).is_file():
        table = replace(ChecksFile.read(folder / CHECKS_FILE), checks={}, graded=[])
    else:
        return ChecksFile("", {}, [], [])
    graded = table.graded_among(set(map(grade_id, cells)))
    return replace(table, checks={name: table.checks[name] for name in graded})
