"""Match the submitted files to the homework's released notebooks."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from slrtools.course.diagnostics import Code, Diagnostic, DiagnosticError
from slrtools.course.notebook.model import Cells, Notebook
from slrtools.course.repair.reading import read_submitted_notebook

_MIN_SHARED_LINE_FRACTION = 0.3
_MAX_LISTED_FILE_COUNT = 5
_DECLARATION = re.compile(r"""^hw = Homework\(\s*["']([\w.-]{1,60})["']""", re.MULTILINE)
_CANDIDATE_SUFFIXES = ("", ".json", ".txt", ".py", ".html", ".pdf", ".zip", ".doc", ".docx")


@dataclass
class NotebookSelection:
    notebooks: dict[str, Notebook] = field(default_factory=dict)
    """By released name. One that was not found is omitted."""
    repairs: list[Diagnostic] = field(default_factory=list)
    review_reasons: list[Diagnostic] = field(default_factory=list)
    conflicting_files: list[str] = field(default_factory=list)
    """Files between which only the instructor can choose."""


def select_notebooks(
    files: Mapping[str, Path],
    released: Mapping[str, Notebook],
    others: Mapping[str, Notebook],
    selected_files: Collection[str] = (),
) -> NotebookSelection:
    """Match ``files`` to ``released``, preferring the instructor's ``selected_files``.

    A file that was made from one of ``others``, the other homeworks' notebooks, is rejected.
    """
    candidates: dict[str, dict[str, Notebook]] = {name: {} for name in released}
    selection, errors, file_repairs = NotebookSelection(), {}, {}
    for file, path in files.items():
        if ".ipynb" in file.lower() or PurePosixPath(file).suffix.lower() in _CANDIDATE_SUFFIXES:
            try:
                notebook, file_repairs[file] = read_submitted_notebook(path, file)
                name = _identify_notebook(file, notebook, released, others, file in selected_files)
                candidates[name][file] = notebook
            except DiagnosticError as error:
                errors[file] = error.diagnostic

    # Of several versions, select the one that holds all the work of the others.
    for name, versions in ((name, found) for name, found in candidates.items() if found):
        versions = {f: nb for f, nb in versions.items() if f in selected_files} or versions
        work = {file: _list_work(notebook, released[name]) for file, notebook in versions.items()}
        expected = f"{name}.ipynb"
        best = max(versions, key=lambda file: (bool(work[file]), file == expected))
        if any(other and other != work[best] for other in work.values()):
            selection.conflicting_files += [file for file in versions if work[file]]
            continue
        selection.notebooks[name] = versions[best]
        if best != expected:
            selection.repairs.append(Code.FILE_RECOGNIZED.create(file=best, expected=expected))
        if redundant := [file for file in versions if file != best]:
            selection.repairs.append(Code.FILE_REDUNDANT.create(files=redundant))
        selection.repairs += file_repairs[best]
        if versions[best].kernelspec.get("name") != released[name].kernelspec.get("name"):
            selection.repairs.append(Code.OTHER_KERNEL.create())

    unusable = [error for file, error in errors.items() if file.lower().endswith(".ipynb")]
    likely_work = unusable + [errors[file] for file in errors if file.lower().endswith(".pdf")]
    missing = [name for name, found in candidates.items() if not found]
    has_blank = not all(_list_work(nb, released[name]) for name, nb in selection.notebooks.items())
    if len(missing) == len(released) or ((missing or has_blank) and likely_work):
        reasons = likely_work or [*errors.values()] or [Code.NO_NOTEBOOK.create()]
        selection.review_reasons = reasons[:_MAX_LISTED_FILE_COUNT]
    else:
        causes = unusable[:_MAX_LISTED_FILE_COUNT]
        selection.repairs += [Code.FILE_NOT_USED.create(cause=cause) for cause in causes]
        selection.repairs += [Code.NOTEBOOK_MISSING.create(notebook=name) for name in missing]
    return selection


def find_declared_homework(notebook: Notebook) -> str:
    matches = (_DECLARATION.search(cell.source) for cell in notebook.cells)
    return next((match[1] for match in matches if match), "")


def _list_work(notebook: Notebook, released: Notebook) -> list[list[str]]:
    released_lines = [cell.lines for cell in released.cells]
    return [lines for c in notebook.cells if (lines := c.lines) and lines not in released_lines]


def _identify_notebook(
    file: str,
    notebook: Notebook,
    released: Mapping[str, Notebook],
    others: Mapping[str, Notebook],
    is_selected: bool,
) -> str:
    """Return the released notebook that ``notebook`` was made from. ``file`` only breaks a tie."""
    lines, stem = {line for c in notebook.cells for line in c.lines}, PurePosixPath(file).stem

    def compute_similarity(original: Notebook) -> float:
        fixed_lines = _get_fixed_lines(original.cells)
        return len(lines & fixed_lines) / (len(lines | fixed_lines) or 1)

    def is_derived_from(original: Notebook) -> bool:
        for cells in (original.cells, [cell for cell in original.cells if cell.is_test]):
            fixed = _get_fixed_lines(cells)
            if fixed and len(lines & fixed) >= _MIN_SHARED_LINE_FRACTION * len(fixed):
                return True
        # If every other cell was deleted, only the grade ids of the answer cells remain.
        ids = {cell.grade_id for cell in notebook.cells} - {""}
        return bool(ids) and ids <= {cell.grade_id for cell in original.cells if cell.is_answer}

    name = max(released, key=lambda name: (compute_similarity(released[name]), name == stem))
    declared = find_declared_homework(notebook)
    if is_selected or (declared and declared == find_declared_homework(released[name])):
        return name
    if declared:
        raise DiagnosticError(Code.FILE_IS_OTHER_HOMEWORK.create(file=file, homework=declared))
    if other := max(others, key=lambda other: compute_similarity(others[other]), default=""):
        is_closer = compute_similarity(others[other]) > compute_similarity(released[name])
        if is_closer and is_derived_from(others[other]):
            raise DiagnosticError(Code.FILE_IS_OTHER_HOMEWORK.create(file=file, homework=other))
    if not is_derived_from(released[name]):
        raise DiagnosticError(Code.FILE_UNRECOGNIZED.create(file=file))
    return name


def _get_fixed_lines(cells: Cells) -> set[str]:
    return {line for cell in cells if not cell.is_answer for line in cell.lines}
