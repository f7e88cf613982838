"""Stage 1: find the student's notebooks, and fit their cells into the released ones."""

import re
from dataclasses import dataclass, field

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.grading.context import Files, GradingContext
from slrtools.course.notebook.model import ID_CELL, Notebook
from slrtools.course.repair.rebuilding import RebuiltNotebook, rebuild_notebook
from slrtools.course.repair.selection import select_notebooks
from slrtools.course.storage.editions import find_editions

MAX_FILE_COUNT = 1_000
_START_CALL = re.compile(r"^[^#\n]*\bhw\.start\((?:\w+ *=)?([^)\n]*)\)", re.MULTILINE)
_LITERAL = re.compile(r"""\d+|(["']).+\1""")


@dataclass(frozen=True)
class RebuiltSubmission:
    notebooks: dict[str, RebuiltNotebook]
    """One for each released notebook, by name."""
    originals: dict[str, Notebook] = field(default_factory=dict)
    """Those that were submitted, as they were saved."""
    files: Files = field(default_factory=dict)
    repairs: list[Diagnostic] = field(default_factory=list)
    review_reasons: list[Diagnostic] = field(default_factory=list)
    """The instructor can override these, but not ``blocking_error``."""
    blocking_error: Diagnostic | None = None

    @property
    def is_other_edition(self) -> bool:
        return any(reason.code is Code.OTHER_EDITION for reason in self.review_reasons)

    @property
    def is_scorable(self) -> bool:
        return not (self.blocking_error or self.is_other_edition)


def rebuild_submission(
    context: GradingContext, student: str, files: Files, selected: list[str]
) -> RebuiltSubmission:
    """Rebuild from ``files``. Those in ``selected`` are the instructor's choice."""
    files, limit_error = _apply_limits(files, context.state.course.settings.limits.file_mb)
    selection = select_notebooks(files, context.notebooks, context.other_notebooks, selected)
    reasons = [limit_error] if limit_error else [*selection.review_reasons]
    notebooks, repairs, error = context.create_blank_notebooks(), [*selection.repairs], None
    if conflicts := selection.conflicting_files:
        error = Code.CONFLICTING_FILES.create(
            files=conflicts[:5], homework=context.homework, example=f"{student}/{conflicts[-1]}"
        )
    for name, original in selection.notebooks.items():
        rebuilt = notebooks[name] = rebuild_notebook(context.notebooks[name].cells, original.cells)
        if context.key_scorer:
            repairs += _move_inline_student_id(original, rebuilt)
            reasons += _check_edition(original, context.key_scorer.edition, context.homework)
        named = [Code.IN_NOTEBOOK.create(notebook=name, repair=each) for each in rebuilt.repairs]
        repairs += named if len(notebooks) > 1 else rebuilt.repairs
    repairs = list(dict.fromkeys(repairs))
    return RebuiltSubmission(notebooks, selection.notebooks, files, repairs, reasons, error)


def _move_inline_student_id(original: Notebook, rebuilt: RebuiltNotebook) -> list[Diagnostic]:
    """Move a literal that was typed as the argument of ``hw.start`` to the id cell."""
    arguments = {text.strip() for cell in original.cells for text in _START_CALL.findall(cell.code)}
    if len(arguments) != 1 or not _LITERAL.fullmatch(literal := arguments.pop()):
        return []
    for cell in rebuilt.cells:
        if cell.grade_id == ID_CELL:
            cell.source, cell.is_blank = f"student_id = {literal}", False
    return [Code.ID_MOVED.create()]


def _check_edition(notebook: Notebook, expected: str, homework: str) -> list[Diagnostic]:
    editions = find_editions("\n".join(cell.source for cell in notebook.cells))
    if not editions or expected in editions:
        return []
    return [Code.OTHER_EDITION.create(found=editions[0], expected=expected, homework=homework)]


def _apply_limits(files: Files, max_mb: float) -> tuple[Files, Diagnostic | None]:
    """Keep the files that fit, notebooks and small files first. Omitting any needs a review."""
    sizes = {name: path.stat().st_size / 2**20 for name, path in files.items()}
    names = sorted(files, key=lambda name: (not name.endswith(".ipynb"), sizes[name]))
    kept, total_mb, error = {}, 0.0, None
    for name in names[:MAX_FILE_COUNT]:
        if total_mb + sizes[name] > max_mb:
            error = error or Code.TOO_LARGE.create(file=name, size=sizes[name], limit=max_mb)
        else:
            total_mb += sizes[name]
            kept[name] = files[name]
    if len(files) > MAX_FILE_COUNT:
        error = Code.TOO_MANY_FILES.create(limit=MAX_FILE_COUNT)
    return dict(sorted(kept.items())), error
