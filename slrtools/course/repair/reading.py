"""Read a student's notebook, whichever program saved it, or say why it cannot be used."""

import json
from pathlib import Path
from typing import Any

from slrtools.course.diagnostics import Code, Diagnostic, DiagnosticError
from slrtools.course.notebook.model import FEEDBACK_MARKER, Notebook

MAX_DEPTH = 100
MAX_CELL_COUNT = 2_000
MAX_CODE_LENGTH = 1_000_000
_FILE_TYPES = {b"%PDF": "a PDF", b"PK": "a zip or Office file", b"<": "a web page"}


def read_submitted_notebook(path: Path, file: str) -> tuple[Notebook, list[Diagnostic]]:
    """Return the notebook and its repairs, or raise ``DiagnosticError`` about ``file``."""
    content = path.read_bytes()
    document = _parse_json(content, file)
    cells = document.get("cells") if isinstance(document, dict) else None
    _check_length(file, len(cells) if isinstance(cells, list) else 0, MAX_CELL_COUNT, "cells")
    try:
        notebook = Notebook.from_json(document)
    except ValueError as error:
        raise DiagnosticError(Code.FILE_NOT_FORMAT_4.create(file=file)) from error
    code_length = sum(len(cell.saved_source) for cell in notebook.cells if cell.is_code)
    _check_length(file, code_length, MAX_CODE_LENGTH, "characters of code")
    if 2 * sum(FEEDBACK_MARKER in cell.source for cell in notebook.cells) > len(notebook.cells):
        raise DiagnosticError(Code.FILE_IS_FEEDBACK.create(file=file))
    repairs = [] if json.detect_encoding(content) == "utf-8" else [Code.BYTE_ORDER_MARK.create()]
    if b"\r\n" in content[:100] or any("\r" in cell.saved_source for cell in notebook.cells):
        repairs.append(Code.LINE_ENDINGS.create())
    return notebook, repairs


def _check_length(file: str, length: int, limit: int, unit: str) -> None:
    if length > limit:
        raise DiagnosticError(Code.FILE_TOO_LONG.create(file=file, limit=limit, unit=unit))


def _parse_json(content: bytes, file: str) -> Any:
    if not (start := content[:1000].lstrip()):
        raise DiagnosticError(Code.FILE_EMPTY.create(file=file))
    for signature, file_type in _FILE_TYPES.items():
        if start.startswith(signature):
            raise DiagnosticError(Code.FILE_NOT_NOTEBOOK.create(file=file, file_type=file_type))
    depth_error = DiagnosticError(Code.FILE_TOO_DEEP.create(file=file, limit=MAX_DEPTH))
    try:
        document = json.loads(content, strict=False)
    except RecursionError as error:
        raise depth_error from error
    except ValueError as error:
        raise DiagnosticError(Code.FILE_DAMAGED.create(file=file, error=str(error))) from error
    level: list[Any] = [document] if isinstance(document, dict) else []
    for _ in range(MAX_DEPTH):
        children = (node.values() if isinstance(node, dict) else node for node in level)
        level = [child for each in children for child in each if isinstance(child, dict | list)]
    if level:
        raise depth_error
    return document
