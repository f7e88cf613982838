"""The repairs made to one notebook, with one diagnostic for each kind."""

from collections import defaultdict

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.notebook.model import NotebookCell

_MAX_LISTED_NAME_COUNT = 6


class RepairLog:
    def __init__(self) -> None:
        self._names: dict[Code, dict[str, None]] = defaultdict(dict)

    def add_cell(self, code: Code, cell: NotebookCell) -> None:
        fallback = "an added cell" if cell.is_added else "".join(cell.lines[:1])[:30]
        self.add_name(code, cell.grade_id or fallback)

    def add_name(self, code: Code, name: str) -> None:
        self._names[code][name] = None

    def to_diagnostics(self) -> list[Diagnostic]:
        codes = (code for code in Code if code in self._names)
        return [code.create(names=_format_names([*self._names[code]])) for code in codes]


def _format_names(names: list[str]) -> str:
    listed, omitted = names[:_MAX_LISTED_NAME_COUNT], names[_MAX_LISTED_NAME_COUNT:]
    return ", ".join(listed) + (f" and {len(omitted)} more" if omitted else "")
