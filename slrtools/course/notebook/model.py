"""The one model of a notebook, whether it is a source, a release, a submission or autograded."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from slrtools.course.notebook.names import NameUsage, analyze_names, split_statements
from slrtools.errors import UserError

DATA_CELL, ID_CELL = "data", "student-id"
"""The grade ids of the two cells that every homework with keys has."""
FEEDBACK_MARKER = "<!-- slrtools feedback -->"
"""In every cell of a feedback notebook. Unlike metadata, it survives any editor."""


@dataclass(eq=False)
class NotebookCell:
    """Roles are cached, so use ``dataclasses.replace`` to change the type or the metadata."""

    cell_type: str
    source: str
    id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    """Not validated, so in a student's notebook its values can be any JSON."""
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    outputs: list[dict[str, Any]] = field(default_factory=list)
    """As saved in the file, and not validated."""
    position: int = 0
    """In the file, counting from 1."""
    saved_source: str = ""
    """As in the file. ``source`` has its line endings converted, and repairs can change it."""
    full_source: str = ""
    """For a released test cell, its source with the hidden tests. Never saved."""
    is_added: bool = False
    """In a rebuilt notebook, whether the student added the cell."""
    copied_grade_id: str = ""
    """For an added cell that began as a copy or a part of an answer cell, that cell's id."""
    is_blank: bool = False
    """In a rebuilt notebook, whether this is an answer cell with no attempt in it."""

    @classmethod
    def from_json(cls, cell: Mapping[str, Any], position: int = 0) -> Self:
        metadata, outputs = _to_dict(cell.get("metadata")), cell.get("outputs")
        source = _join_text(cell.get("source"))
        return cls(
            cell_type=cell["cell_type"] if cell.get("cell_type") in ("markdown", "raw") else "code",
            source=source.replace("\r\n", "\n").replace("\r", "\n"),
            id=_join_text(cell.get("id") or metadata.get("id")),  # Colab puts it in the metadata.
            metadata=metadata,
            attachments={
                _join_text(name): {_join_text(k): _join_text(v) for k, v in _to_dict(data).items()}
                for name, data in _to_dict(cell.get("attachments")).items()
            },
            outputs=list(map(_to_dict, outputs)) if isinstance(outputs, list) else [],
            position=position,
            saved_source=source,
        )

    def __str__(self) -> str:
        return f"cell {self.position}" + (f" (“{self.grade_id}”)" if self.grade_id else "")

    def has_role(self, role: str) -> bool:
        """Return nbgrader's flag for ``role``: grade, solution, locked or task."""
        return bool(self._get_metadata("nbgrader", role))

    @cached_property
    def grade_id(self) -> str:
        grade_id = self._get_metadata("nbgrader", "grade_id")
        return _join_text(grade_id) if isinstance(grade_id, str) else ""

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    @cached_property
    def is_answer(self) -> bool:
        return self.has_role("solution")

    @property
    def is_task(self) -> bool:
        return self.has_role("task")

    @cached_property
    def is_test(self) -> bool:
        return self.has_role("grade") and self.is_code and not self.is_answer

    @cached_property
    def has_points(self) -> bool:
        return self.has_role("grade") or self.is_task

    @property
    def points(self) -> float:
        """NaN if the metadata has something other than a number, so that it equals no record."""
        points = (self.has_points and self._get_metadata("nbgrader", "points")) or 0
        return float(points) if isinstance(points, int | float) else math.nan

    @property
    def is_manually_graded(self) -> bool:
        return self.is_task or (self.has_points and not self.is_test)

    @property
    def is_locked(self) -> bool:
        return not self.is_answer and (self.has_role("locked") or self.has_role("grade"))

    @property
    def is_folded(self) -> bool:
        return bool(self._get_metadata("jupyter", "source_hidden"))

    @property
    def is_student_cell(self) -> bool:
        """In an autograded notebook, whether it is an answer cell or one that the student added."""
        return self.is_answer or bool(self._get_metadata("slrtools", "added"))

    @property
    def is_attempt(self) -> bool:
        """In a rebuilt notebook, whether the student wrote in it."""
        return self.is_added or (self.is_answer and not self.is_blank)

    @property
    def code(self) -> str:
        """The source to execute."""
        return (self.full_source or self.source) if self.is_code else ""

    @property
    def lines(self) -> list[str]:
        """The source as it is compared: stripped lines, without the blank ones."""
        return [text for line in self.source.splitlines() if (text := line.strip())]

    @property
    def names(self) -> NameUsage:
        return analyze_names(self.code)

    @property
    def statements(self) -> list[str]:
        return split_statements(self.code) or []

    def _get_metadata(self, namespace: str, key: str) -> Any:
        return _to_dict(self.metadata.get(namespace)).get(key)


Cells = list[NotebookCell]


@dataclass(frozen=True)
class Notebook:
    cells: Cells
    metadata: dict[str, Any]

    @classmethod
    def from_json(cls, document: Any) -> Self:
        """Raise ``ValueError`` unless ``document`` has a list of cells."""
        cells = _to_dict(document).get("cells")
        if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
            raise ValueError("it has no list of cells, as format 4 does")
        parsed = [NotebookCell.from_json(cell, position) for position, cell in enumerate(cells, 1)]
        return cls(parsed, _to_dict(document.get("metadata")))

    @property
    def kernelspec(self) -> dict[str, Any]:
        return _to_dict(self.metadata.get("kernelspec"))


def list_notebooks(directory: Path) -> list[Path]:
    return sorted(directory.glob("[!.]*.ipynb"))


def read_notebook(path: Path) -> Notebook:
    """Read one of the course's own notebooks. ``repair.reading`` reads a student's."""
    try:
        return Notebook.from_json(json.loads(path.read_bytes(), strict=False))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} cannot be read as a notebook ({error}). Restore it.") from error


def read_notebooks(directory: Path) -> dict[str, Notebook]:
    return {path.stem: read_notebook(path) for path in list_notebooks(directory)}


def _join_text(value: Any) -> str:
    """Join a string or a list of lines, replacing the lone surrogates that JSON allows."""
    pieces = value if isinstance(value, list) else [value]
    text = "".join([piece for piece in pieces if isinstance(piece, str)])
    return text if text.isascii() else text.encode(errors="replace").decode()


def _to_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
