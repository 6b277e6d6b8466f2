"""Run a notebook's cells in order, as Restart and Run All does."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from course.checking.checks_file import ChecksFile
from course.runner.cell_names import names_in
from course.runner.cell_roles import Role
from course.runner.cells import Cell, cell_key, is_code, is_marked_by_hand, is_task, is_test
from course.runner.session import CellResult, Session

Opening = tuple[tuple[str, int], ...]  # each cell's source and execution count

# Code that reads one of these can reach any variable or output without naming it.
REACHES_ANYTHING = re.compile(
    r"eval|exec|globals|locals|vars|dir|get_ipython|run|who|whos|who_ls|Out|In|_+|_i?\d+|_[io]h"
)


@dataclass(frozen=True)
class Script:
    """The cells to run, and what is known of the release that they came from."""

    cells: Sequence[Cell]
    table: ChecksFile
    demonstrations: Collection[str] = ()  # keys of cells that change only the names that they set

    def run(
        self, session: Session, at_test: Callable[[int], None]
    ) -> Iterator[tuple[int, CellResult]]:
        """Yield each cell's position and result. For a test cell, call `at_test` instead."""
        set_by_student: set[str] = set()
        for index in self._needed:
            cell = self.cells[index]
            binds = names_in(cell["source"]).binds
            if is_test(cell):
                at_test(index)
            elif self._keys[index] in self.table.stubs:
                # An untouched stub must not undo an answer that was typed above it.
                keep = binds & set_by_student
                session.run(cell["source"], Role.PROVIDED, self._counts[index], keep)
            else:
                yield index, self.run_cell(session, index)
                if self.is_own(index):
                    set_by_student |= binds

    def run_cell(self, session: Session, index: int) -> CellResult:
        return session.run(self.cells[index]["source"], self._roles[index], self._counts[index])

    @property
    def opening(self) -> Opening:
        """The unedited cells that run before any answer, test or cell of the student's."""

        def is_provided(index: int) -> bool:
            return self._roles[index] is Role.PROVIDED and self._keys[index] not in self.table.stubs

        first = takewhile(is_provided, self._needed)
        return tuple((self.cells[index]["source"], self._counts[index]) for index in first)

    def is_own(self, index: int) -> bool:
        return self._roles[index].is_own

    @cached_property
    def _roles(self) -> dict[int, Role]:
        return {index: self._role(index) for index in self._keys}

    def _role(self, index: int) -> Role:
        cell, key = self.cells[index], self._keys[index]
        if is_test(cell):
            return Role.TEST
        if key in self.table.examples or key in self.table.stubs:
            return Role.PROVIDED
        return Role.MARKED_BY_HAND if is_marked_by_hand(cell) or self._has_tasks else Role.OWN

    @cached_property
    def _has_tasks(self) -> bool:
        """Whether there is a task cell, whose answer may be in any of the student's cells."""
        return any(map(is_task, self.cells))

    @cached_property
    def _keys(self) -> dict[int, str]:
        """The keys of the cells that a kernel would run, by position."""
        return {
            index: cell_key(cell["source"])
            for index, cell in enumerate(self.cells)
            if is_code(cell) and (cell["source"].strip() or is_test(cell))
        }

    @cached_property
    def _counts(self) -> dict[int, int]:
        return {index: count for count, index in enumerate(self._keys, start=1)}

    @cached_property
    def _needed(self) -> list[int]:
        """The positions of all code cells, except demonstrations whose names are never used."""
        names = {index: names_in(self.cells[index]["source"]) for index in self._keys}
        unused = {index for index, key in self._keys.items() if key in self.demonstrations}
        mentioned: set[str] = set()
        added = names.keys() - unused
        while added:
            if any(REACHES_ANYTHING.fullmatch(name) for i in added for name in names[i].reads):
                return list(self._keys)
            mentioned.update(*(names[index].mentions for index in added))
            added = {index for index in unused if names[index].binds & mentioned}
            unused -= added
        return [index for index in self._keys if index not in unused]
