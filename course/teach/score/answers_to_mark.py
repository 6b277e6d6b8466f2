"""Find the answer to an exercise that is marked by hand. Only a true blank needs no marking."""

import hashlib
from pathlib import Path

from course.checking.verdict import Status, Verdict
from course.runner.cells import Cell, describe_cell, grade_id, is_code
from course.teach.model.exercise import Exercise
from course.teach.model.outcome import Finding
from course.teach.submission.misplaced_answers import cells_beside, writing_elsewhere
from course.teach.submission.notebook_search import MAX_NAMED, Copy, Found


def find_answer(exercise: Exercise, copy: Copy, found: Found) -> Finding:
    repaired, submission = copy.repaired, found.submission
    files = [submission.name_of(path) for path in found.papers]
    if exercise.is_task:
        cells = cells_beside(repaired, exercise.id)
        return Finding(
            _text(cells, exercise), None, files=files, pictures=_digest(cells, found.papers, found)
        )
    if answer := repaired.answers[exercise.id]:
        cells = [cell for cell in repaired.own if grade_id(cell) == exercise.id]
        return Finding(answer, None, files=files, pictures=_digest(cells, found.papers, found))

    look_in = cells_beside if exercise.is_code else writing_elsewhere
    cells = look_in(repaired, exercise.id)
    rivals = found.rivals(repaired.notebook, copy)
    papers = [*found.papers, *(one.path for one in rivals if one.repaired.answers[exercise.id])]
    if not (cells or papers):
        return Finding("", 0, Verdict(Status.NOT_ATTEMPTED, "Nothing was written here."))
    files = [submission.name_of(path) for path in papers]
    places = [*files, *(describe_cell(cell).replace("The", "the", 1) for cell in cells)]
    held = f"Its own cell is blank, but the answer may be in {', or '.join(places[:MAX_NAMED])}."
    return Finding(_text(cells, exercise), None, None, held, files, _digest(cells, papers, found))


def _text(cells: list[Cell], exercise: Exercise) -> str:
    """Join the cells. A written answer is shown as Markdown, so its code gets fences."""
    fenced = "{}" if exercise.is_code else "````\n{}\n````"
    return "\n\n".join(fenced.format(c["source"]) if is_code(c) else c["source"] for c in cells)


def _digest(cells: list[Cell], papers: list[Path], found: Found) -> str:
    """Return a digest of the pasted images and the files, which can change while the text stays."""
    pasted = [cell["attachments"] for cell in cells if cell.get("attachments")]
    contents = sorted(map(found.submission.digest_of, papers))
    return hashlib.sha256(repr([pasted, contents]).encode()).hexdigest()[:16]
