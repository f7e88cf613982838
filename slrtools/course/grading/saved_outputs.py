"""Detect points that were lost by running the notebook here, and not by the student's work.

The outputs saved in the file show what the student last saw. They can be forged, so they earn
nothing: they only cause a review, or add to an explanation.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.grading.error_tracing import MAX_MESSAGE_LENGTH, CellResults, describe_cell
from slrtools.course.notebook.model import NotebookCell
from slrtools.course.repair.ambiguities import find_dependent_tests
from slrtools.course.repair.rebuilding import RebuiltNotebook
from slrtools.course.storage.results import Verdicts
from slrtools.marking.verdict import Verdict

_Error = tuple[str, str]
_IMPORT_ERRORS = ("ModuleNotFoundError", "ImportError")
_ACCESS_ERRORS = (
    "ConnectionError", "FileNotFoundError", "NotADirectoryError", "OSError", "PermissionError",
    "URLError", "gaierror",
)  # fmt: skip


@dataclass(frozen=True)
class NotebookScore:
    """The verdicts on one notebook. Only a homework with keys has an id and saved verdicts."""

    typed_id: str = ""
    variant_index: int | None = None
    verdicts: Verdicts = field(default_factory=dict)
    review_reasons: list[Diagnostic] = field(default_factory=list)
    saved_verdicts: Verdicts = field(default_factory=dict)
    """What the answers in the saved outputs would have earned."""
    is_id_changed: bool = False
    """Whether those answers were for another id."""

    @property
    def stale_grade_ids(self) -> list[str]:
        """The tests whose saved answer would have earned more."""
        saved, new = self.saved_verdicts, self.verdicts
        return [test for test in new if test in saved and saved[test].credit > new[test].credit]


def compare_saved_outputs(
    notebook: RebuiltNotebook,
    results: CellResults,
    saved_outputs: list[dict[str, Any]],
    score: NotebookScore,
    homework: str,
) -> NotebookScore:
    """Review each test that lost points, and explain those whose saved answer was different."""
    saved_errors = set(_list_errors(saved_outputs))
    new_errors = {cell.grade_id: _list_errors(result.outputs) for cell, result in results.items()}
    environment_errors = _find_environment_errors(notebook.cells, results, saved_errors, homework)
    verdicts, reasons, better_ids = dict(score.verdicts), [*score.review_reasons], []
    for test, verdict in score.verdicts.items():
        if verdict.credit == 1:
            continue
        saved, is_saved_better = score.saved_verdicts.get(test), test in score.stale_grade_ids
        is_reproduced = not is_saved_better if saved else saved_errors & set(new_errors[test])
        if test in environment_errors and (is_saved_better or not saved):
            reasons.append(environment_errors[test])
        elif test in notebook.ambiguities:
            reasons.append(notebook.ambiguities[test])
        elif is_saved_better and (notebook.is_altered or score.is_id_changed):
            better_ids.append(test)
        elif test in notebook.order_ambiguities and not is_reproduced:
            reasons.append(notebook.order_ambiguities[test])
        if saved and (is_saved_better or saved.given != verdict.given):
            verdicts[test] = _explain_saved_answer(verdict, saved)
    if better_ids:
        cause = Code.ID_CHANGED if score.is_id_changed else Code.CODE_REPAIRED
        reasons.append(Code.SAVED_ANSWERS_BETTER.create(cause=cause.create(), grade_ids=better_ids))
    return replace(score, verdicts=verdicts, review_reasons=reasons)


def _explain_saved_answer(verdict: Verdict, saved: Verdict) -> Verdict:
    given = saved.given[:MAX_MESSAGE_LENGTH].encode(errors="replace").decode()
    note = (
        f"Your saved file shows another answer ({given}), which the notebook does not give when it "
        "is run afresh from top to bottom, as it is for marking. Perhaps a cell was changed, "
        "deleted or run out of order. Before you submit, use Restart Kernel and Run All Cells."
    )
    return replace(verdict, explanation=f"{verdict.explanation.rstrip('.')}. {note}")


def _find_environment_errors(
    cells: list[NotebookCell], results: CellResults, saved_errors: set[_Error], homework: str
) -> dict[str, Diagnostic]:
    """Return, by test, a library, file or download that the student had and grading lacks."""
    reasons: dict[str, Diagnostic] = {}
    for cell, result in results.items():
        for name, message in _list_errors(result.outputs):
            if (name, message) in saved_errors or result.stop:
                continue
            if name in _IMPORT_ERRORS:
                reason = Code.IMPORT_FAILED.create(error=message or name, homework=homework)
            # A test may be looking for a file that the answer should have written.
            elif name in _ACCESS_ERRORS and not cell.is_test:
                description = describe_cell(cell, cells)
                reason = Code.ACCESS_FAILED.create(error=message or name, cell=description)
            else:
                continue
            tests = [cell.grade_id] if cell.is_test else find_dependent_tests(cell, cells)
            reasons = dict.fromkeys(tests, reason) | reasons
    return reasons


def _list_errors(outputs: list[dict[str, Any]]) -> list[_Error]:
    """Return each name and message, without the path that differs between machines."""
    errors = ((str(o["ename"]), str(o.get("evalue"))) for o in outputs if "ename" in o)
    return [(name, message.partition(" (")[0][:MAX_MESSAGE_LENGTH]) for name, message in errors]
