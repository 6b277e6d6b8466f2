"""Read an LMS's sheet of grades, and write an upload in the same format."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import charset_normalizer

from course.errors import CourseError
from course.runner.limits import MB
from course.teach.lms import blackboard, canvas, moodle
from course.teach.lms.data_classes import Column, Layout, Rows, cell

MAX_BYTES = 20 * MB
MAX_TITLE_ROWS = 10


@dataclass
class GradeSheet:
    path: Path
    lms: str
    layout: Layout
    rows: Rows
    delimiter: str
    text: str
    encoding: str
    filled: set[tuple[int, int]] = field(default_factory=set)  # each cell's row and column

    @classmethod
    def read(cls, path: Path) -> "GradeSheet":
        if path.stat().st_size > MAX_BYTES:
            raise CourseError(f"{path} is over {MAX_BYTES // MB} MB, too large for a sheet.")
        decoded = charset_normalizer.from_path(
            path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
        ).best()
        if decoded is None or "\0" in str(decoded):
            raise CourseError(f"{path} is not text. If it is a workbook, save it as CSV.")
        encoding = "utf_8_sig" if decoded.bom and decoded.encoding == "utf_8" else decoded.encoding
        for lms in (canvas, blackboard, moodle):
            for delimiter in ",;\t":
                try:
                    rows = list(
                        csv.reader(io.StringIO(str(decoded), newline=""), delimiter=delimiter)
                    )
                except csv.Error:
                    continue
                for top in range(min(len(rows), MAX_TITLE_ROWS)):
                    if layout := lms.layout(rows, top):
                        sheet = cls(path, lms.NAME, layout, rows, delimiter, str(decoded), encoding)
                        sheet._check_rows(len(rows[top]))
                        return sheet
        raise CourseError(
            f"{path} is not a sheet from Canvas (ID, and a Points Possible row), Moodle "
            "(Identifier, Grade and Maximum Grade) or Blackboard (Username, and a score column)."
        )

    def header_of(self, column: Column) -> str:
        return cell(self.rows[self.layout.needed_rows[0]], column.index)

    def maximum(self, column: Column) -> float:
        text = column.maximum
        # 1,000 and 1.000 could each be one or a thousand.
        is_clear = re.fullmatch(r"\d+(?:[.,](?:\d{1,2}|\d{4,}))?", text)
        if not is_clear or float(text.replace(",", ".")) == 0:
            raise CourseError(
                f"In {self.path}, the most points for {column.title!r} are {text!r}. "
                "Make that a number above 0, with no thousands separator."
            )
        return float(text.replace(",", "."))

    def fill(self, row: int, column: Column, grade: float) -> None:
        text = f"{grade:.2f}"
        has_comma = "," in column.maximum or (self.delimiter == ";" and "." not in column.maximum)
        self.fill_text(row, column, text.replace(".", ",") if has_comma else text)

    def fill_text(self, row: int, column: Column, text: str) -> None:
        self.rows[row] += [""] * (column.index + 1 - len(self.rows[row]))
        self.rows[row][column.index] = text
        self.filled.add((row, column.index))

    def dumps(self, columns: Iterable[Column]) -> bytes:
        """Return the upload: the filled rows, with `columns` and those that the LMS requires."""
        rows = sorted({*self.layout.needed_rows, *(row for row, _ in self.filled)})
        indices = sorted({*self.layout.needed_columns, *(column.index for column in columns)})
        padded = (self.rows[row] + [""] * indices[-1] for row in rows)
        first_line = self.text.partition("\n")[0]
        all_quoted = first_line.count('"') >= 2 * len(self.rows[0]) > 0
        csv.writer(
            out := io.StringIO(),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_ALL if all_quoted else csv.QUOTE_MINIMAL,
            lineterminator="\r\n" if first_line.endswith("\r") else "\n",
        ).writerows([row[index] for index in indices] for row in padded)
        return out.getvalue().encode(self.encoding)

    def _check_rows(self, width: int) -> None:
        for person in self.layout.people:
            if any(map(str.strip, self.rows[person.row][width:])):
                raise CourseError(
                    f"Row {person.row + 1} of {self.path} has more cells than headers."
                )
            if re.fullmatch(r"\d[.,]\d+E\+\d+|\d+[., ]\d+", person.key, re.IGNORECASE):
                raise CourseError(
                    f"A spreadsheet has turned the id in row {person.row + 1} of {self.path} "
                    f"into {person.key}. Download the sheet again."
                )
        for key, count in Counter(person.key for person in self.layout.people).items():
            if count > 1:
                raise CourseError(f"{self.path} has {count} rows for {key}. Keep one.")
