"""Stage 3: a verdict on each test cell, from the homework's keys or from the cell's own asserts."""

from dataclasses import dataclass, replace

from nbformat import NotebookNode

from slrtools.course.diagnostics import Code, DiagnosticError
from slrtools.course.grading.assert_scoring import redact_hidden_tests, score_assert_test
from slrtools.course.grading.autograded_notebook import build_autograded_notebook
from slrtools.course.grading.context import GradingContext
from slrtools.course.grading.error_tracing import CellResults, describe_cell, describe_root_error
from slrtools.course.grading.execute import ExecutedSubmission
from slrtools.course.grading.rebuild import RebuiltSubmission
from slrtools.course.grading.saved_outputs import NotebookScore, compare_saved_outputs
from slrtools.course.hashing import compute_digest
from slrtools.course.notebook.model import ID_CELL
from slrtools.course.storage.results import GradingResult
from slrtools.marking.verdict import Verdict


@dataclass(frozen=True)
class ScoredSubmission:
    rebuilt: RebuiltSubmission
    result: GradingResult
    """Its review reasons are as found: ``save_result`` applies the instructor's override."""
    autograded_notebooks: dict[str, NotebookNode]


def score_submission(context: GradingContext, executed: ExecutedSubmission) -> ScoredSubmission:
    rebuilt, documents = executed.rebuilt, {}
    result = GradingResult(repairs=[*rebuilt.repairs], review_reasons=[*rebuilt.review_reasons])
    for name, notebook in rebuilt.notebooks.items():
        results: CellResults = {}
        if name in executed.results:
            try:
                results = _score_notebook(context, executed, name, result)
            except DiagnosticError as error:
                blocked = replace(rebuilt, blocking_error=error.diagnostic)
                return score_submission(context, ExecutedSubmission(blocked))
        elif rebuilt.is_scorable:
            zero = Verdict(0.0, "There was no notebook to mark.")
            result.verdicts[name] = {c.grade_id: zero for c in notebook.cells if c.is_test}
        verdicts, metadata = result.verdicts.get(name, {}), context.notebooks[name].metadata
        documents[name] = build_autograded_notebook(notebook.cells, results, verdicts, metadata)
    reasons = [rebuilt.blocking_error] if rebuilt.blocking_error else result.review_reasons
    result.review_reasons = list(dict.fromkeys(reasons))
    return ScoredSubmission(rebuilt, result, documents)


def _score_notebook(
    context: GradingContext, executed: ExecutedSubmission, name: str, result: GradingResult
) -> CellResults:
    """Add the notebook ``name`` to ``result``, and return its redacted cell results."""
    notebook, results = executed.rebuilt.notebooks[name], executed.results[name]
    cells, score = notebook.cells, NotebookScore()
    saved = [output for cell in executed.rebuilt.originals[name].cells for output in cell.outputs]
    if context.key_scorer:
        score = context.key_scorer.score_notebook(cells, results, saved)
        result.typed_id, result.variant_index = score.typed_id, score.variant_index
        answers = (cell.lines for cell in cells if cell.is_attempt and cell.grade_id != ID_CELL)
        result.answer_digests = [compute_digest(lines)[:8] for lines in answers if lines]
    redacted, verdicts = redact_hidden_tests(cells, results), {}
    for test in (cell for cell in cells if cell.is_test):
        verdict = score.verdicts.get(test.grade_id) or score_assert_test(test, results[test])
        error = describe_root_error(test, cells, redacted)
        verdicts[test.grade_id] = _apply_error(verdict, error, is_finished=results[test].finished)
    score = replace(score, verdicts=verdicts)
    score = compare_saved_outputs(notebook, redacted, saved, score, context.homework)
    result.verdicts[name] = score.verdicts
    result.review_reasons += score.review_reasons
    result.stale_grade_ids += score.stale_grade_ids
    for cell in results:
        if stop := results[cell].stop:
            subject, reason = describe_cell(cell, cells), stop.format_predicate()
            subject = subject[0].upper() + subject[1:]
            result.stopped_cells.append(Code.CELL_STOPPED.create(cell=subject, reason=reason))
    return redacted


def _apply_error(verdict: Verdict, error: str, *, is_finished: bool) -> Verdict:
    """Add ``error``. An unfinished test earns nothing, whatever it displayed before it failed."""
    if not is_finished:
        return Verdict(0.0, error, section=verdict.section, right_value=verdict.right_value)
    credit = min(1.0, max(0.0, float(verdict.credit)))
    explanation = verdict.explanation if credit == 1 else f"{verdict.explanation} {error}".strip()
    return replace(verdict, credit=credit, explanation=explanation)
