"""A lesson as students receive it: the files of its folder, in memory."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from course.errors import CourseError
from course.layout import files_below
from course.runner.cells import Cell, Document, is_code, parse_notebook

Files = dict[str, bytes]  # by their paths, written with forward slashes


@dataclass(frozen=True)
class Lesson:
    name: str
    files: Files

    @cached_property
    def notebooks(self) -> list[str]:
        return sorted(name for name in self.files if name.endswith(".ipynb") and "/" not in name)

    @cached_property
    def title(self) -> str:
        return self.title_of(self.notebooks[0]) if len(self.notebooks) == 1 else self.name

    def title_of(self, notebook: str) -> str:
        """Return the heading that starts a notebook, or else a title made from its name."""
        for cell in self.read(notebook)["cells"][:1]:
            if not is_code(cell) and cell["source"].startswith("# "):
                return cell["source"].splitlines()[0].strip("# ")
        return self.name if len(self.notebooks) == 1 else f"{self.name}: {Path(notebook).stem}"

    def read(self, notebook: str) -> Document:
        try:
            return parse_notebook(self.files[notebook])
        except CourseError as error:
            raise CourseError(f"Cannot read {self.name}/{notebook}: {error}.") from error

    def with_files(self, files: Files) -> Self:
        return replace(self, files=self.files | files)

    def with_cells(self, notebook: str, cells: list[Cell]) -> Self:
        lined = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in cells]
        text = json.dumps(self.read(notebook) | {"cells": lined}, indent=1, ensure_ascii=False)
        return self.with_files({notebook: f"{text}\n".encode()})


def files_in(folder: Path) -> Files:
    """Read every file below a folder, except hidden and system files."""
    return {name.as_posix(): path.read_bytes() for name, path in files_below(folder).items()}


def files_of(lessons: list[Lesson]) -> Files:
    """Return the files of all the lessons, with each lesson in a folder of its own."""
    return {f"{one.name}/{name}": data for one in lessons for name, data in one.files.items()}
