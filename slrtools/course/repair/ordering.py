"""Make a notebook whose cells were executed out of order run from top to bottom."""

from collections import Counter, defaultdict
from dataclasses import replace

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.notebook.model import Cells, NotebookCell
from slrtools.course.notebook.names import analyze_names, is_import

_MAX_DEPENDENCY_DEPTH = 10


class DependencyResolver:
    """Before a cell that uses a name which only a misplaced cell defines, inserts a copy of that.

    A cell is never copied if that would redefine a name. An answer to another question is copied
    only with ``copy_answers``, but its imports can always be copied.
    """

    def __init__(self, cells: Cells, *, copy_answers: bool) -> None:
        attempts = [cell for cell in cells if cell.is_attempt]
        imports = [NotebookCell("code", s) for c in attempts for s in c.statements if is_import(s)]
        self._providers: dict[str, Cells] = defaultdict(list)
        for cell in imports + [cell for cell in attempts if cell.is_added or copy_answers]:
            for name in cell.names.defined:
                self._providers[name].append(cell)
        self._pending_counts = Counter(name for cell in attempts for name in cell.names.defined)
        test_counts = Counter(name for cell in cells if cell.is_test for name in cell.names.used)
        self._tested_once = {name for name, count in test_counts.items() if count == 1}
        self.cells: Cells = []
        self.resolved_names: list[str] = []
        """The names for which a cell was copied."""
        self.ambiguities: dict[str, Diagnostic] = {}
        """The tests whose answer depends on a cell that could not safely be copied."""
        self._unresolved_in_answer: set[str] = set()
        self._defined: set[str] = set()
        self._deferred: set[str] = set()
        self._executed_statements: set[str] = set()
        self._visited_names: set[str] = set()
        for cell in cells:
            self._append_cell(cell)

    def _append_cell(self, cell: NotebookCell) -> None:
        used = cell.names.used
        self._visited_names.clear()
        if cell.is_test or not (cell.is_added or cell.is_blank):
            self._resolve_names(used, _MAX_DEPENDENCY_DEPTH)
        if cell.is_answer:
            self._unresolved_in_answer = set() if cell.is_blank else self._filter_pending(used)
        if cell.is_test:
            self._resolve_names(self._deferred, _MAX_DEPENDENCY_DEPTH)
            if names := self._unresolved_in_answer | self._filter_pending(used & self._tested_once):
                test = cell.grade_id
                self.ambiguities[test] = Code.NAME_SET_LATER.create(test=test, name=min(names))
        self.cells.append(cell)
        if cell.is_attempt:
            self._pending_counts.subtract(cell.names.defined)
        if not cell.is_blank and (not cell.is_added or used <= self._defined):
            self._record_execution(cell)

    def _filter_pending(self, names: set[str]) -> set[str]:
        """Return the ``names`` that only a later cell defines."""
        return {name for name in names - self._defined if self._pending_counts[name]}

    def _resolve_names(self, names: set[str], depth: int) -> bool:
        for name in sorted(names - self._defined):
            if depth and name not in self._defined and name not in self._visited_names:
                self._visited_names.add(name)
                self._copy_provider(name, depth - 1)
        return names <= self._defined

    def _copy_provider(self, name: str, depth: int) -> None:
        for cell in self._providers.get(name, []):
            if not self._has_redefinition(cell) and self._resolve_names(cell.names.used, depth):
                self.cells.append(replace(cell, id="", metadata={}, is_added=True))
                self.resolved_names.append(name)
                self._record_execution(cell)
                self._resolve_names(cell.names.deferred, depth)
                return

    def _has_redefinition(self, cell: NotebookCell) -> bool:
        new = set(cell.statements) - self._executed_statements
        return any(analyze_names(s).defined & self._defined for s in new if not is_import(s))

    def _record_execution(self, cell: NotebookCell) -> None:
        self._defined |= cell.names.defined
        self._deferred |= cell.names.deferred
        self._executed_statements.update(cell.statements)
