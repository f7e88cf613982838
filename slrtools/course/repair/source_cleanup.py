"""Comment out the lines that are not part of an answer, but would make its cell fail."""

import re
import sys
from collections import Counter
from functools import lru_cache
from importlib.util import find_spec

from slrtools.course.diagnostics import Code
from slrtools.course.notebook.model import Cells, NotebookCell
from slrtools.course.notebook.names import analyze_names, parse_code
from slrtools.course.repair.repair_log import RepairLog

_COLAB = re.compile(
    r"(?m)^([ \t]*)((?:from|import|%load_ext) +google\.colab\b.*|drive\.mount\(.*\) *)$"
)
_IMPORT = re.compile(r"^(?:from|import|%(?:re)?load_ext) +(\w+)[\w., ]*(?:#.*)?$", re.MULTILINE)
_BUILT_IN_EXTENSIONS = ("autoreload", "storemagic")
_INSTALL = re.compile(r"^[ \t]*[%!].*\binstall\b.*", re.MULTILINE)


def disable_unsupported_lines(cells: Cells, released: Cells, repairs: RepairLog) -> None:
    stubs = {cell.grade_id: cell.code for cell in released if cell.is_answer}
    use_counts = Counter(name for cell in cells if cell.is_locked for name in cell.names.used)
    codes = (_INSTALL.sub("", _IMPORT.sub("", cell.code)) for cell in cells)
    identifiers = {word for code in codes for word in re.findall(r"\w+", code)}
    answered_names: set[str] = set()

    def update_source(cell: NotebookCell, source: str, repair: Code) -> None:
        if source != cell.source:
            cell.source = source
            repairs.add_cell(repair, cell)

    for cell in (cell for cell in cells if cell.is_code and not cell.is_locked):
        if cell.is_blank and cell.names.defined & answered_names:
            update_source(cell, "# Answered in an earlier cell.", Code.STUB_DISABLED)
        stub = stubs.get(cell.grade_id or cell.copied_grade_id, "raise NotImplementedError()")
        update_source(cell, _disable_stub(cell.source, stub), Code.STUB_DISABLED)
        update_source(cell, _disable_colab_lines(cell.source), Code.COLAB_DISABLED)
        if cell.is_attempt:
            update_source(cell, _disable_imports(cell.source, identifiers), Code.IMPORT_DISABLED)
        # The sandbox handles these two, so they are only reported.
        if _INSTALL.search(cell.source):
            repairs.add_cell(Code.INSTALL_SKIPPED, cell)
        if "input(" in cell.source:
            repairs.add_cell(Code.INPUT_EMPTY, cell)
        # In an answer cell, a name that several tests use answers only that cell's question.
        used_names = (name for name in cell.names.defined if use_counts[name] and not cell.is_blank)
        answered_names |= {name for name in used_names if use_counts[name] == 1 or cell.is_added}


def _disable_imports(code: str, identifiers: set[str]) -> str:
    """Comment out each import that is not installed and binds none of ``identifiers``."""

    def replace_import(match: re.Match[str]) -> str:
        is_unused = parse_code(match[0]) and not analyze_names(match[0]).defined & identifiers
        return f"# {match[0]}" if is_unused and not _is_installed(match[1]) else match[0]

    return _IMPORT.sub(replace_import, code)


@lru_cache(maxsize=512)
def _is_installed(package: str) -> bool:
    """``find_spec`` imports nothing for a top-level ``package``."""
    return package in sys.modules or package in _BUILT_IN_EXTENSIONS or bool(find_spec(package))


def _disable_colab_lines(code: str) -> str:
    return _COLAB.sub(lambda match: f"{match[1]}{'pass  ' * bool(match[1])}# {match[2]}", code)


def _disable_stub(code: str, stub: str) -> str:
    """Comment out a ``raise`` from ``stub`` that is at the top level or has code after it."""
    lines, stub_lines = code.split("\n"), {_normalize_line(line) for line in stub.split("\n")}
    code_lines = [(i, line) for i, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]
    if all(_normalize_line(line) in stub_lines for _, line in code_lines):
        return code
    for (index, line), (_, next_line) in zip(code_lines, [*code_lines[1:], (0, "")], strict=True):
        is_stub = _normalize_line(line) in stub_lines and line.lstrip().startswith("raise ")
        if is_stub and _get_indent(line) in ("", _get_indent(next_line)):
            lines[index] = f"{_get_indent(line)}# {line.strip()}"
    return "\n".join(lines)


def _normalize_line(line: str) -> str:
    return line.partition("#")[0].strip().removesuffix("()")


def _get_indent(line: str) -> str:
    return line.removesuffix(line.lstrip())
