"""Stage 2: run each rebuilt notebook in the sandbox."""

import re
from dataclasses import dataclass, field

from slrtools.course.grading.context import GradingContext
from slrtools.course.grading.error_tracing import CellResults
from slrtools.course.grading.rebuild import RebuiltSubmission
from slrtools.course.sandbox import Runner

# nbgrader documents this environment variable.
_PREAMBLE = "__import__('os').environ['NBGRADER_EXECUTION'] = 'autograde'\n"


@dataclass(frozen=True)
class ExecutedSubmission:
    rebuilt: RebuiltSubmission
    results: dict[str, CellResults] = field(default_factory=dict)
    """By the name of each notebook that was run."""


def execute_submission(
    context: GradingContext, rebuilt: RebuiltSubmission, runner: Runner
) -> ExecutedSubmission:
    scorer, results = context.key_scorer, {}
    files = context.merge_supporting_files(rebuilt.files)
    preamble = _PREAMBLE + (scorer.preamble if scorer else "")
    for name in rebuilt.originals if rebuilt.is_scorable else ():
        cells = [cell for cell in rebuilt.notebooks[name].cells if cell.is_code]
        code = [_alias_homework(c.code) if scorer and c.is_locked else c.code for c in cells]
        cell_results = runner.run_cells(code, files=files, preamble=preamble, limits=context.limits)
        results[name] = dict(zip(cells, cell_results, strict=True))
    return ExecutedSubmission(rebuilt, results)


def _alias_homework(code: str) -> str:
    """Rewrite a locked cell so that it works even if the student has a variable called ``hw``."""
    code = re.sub(r"(?m)^hw = Homework\(", "hw = _homework = Homework(", code)
    return re.sub(r"""(?<![\w."'])hw\.(?=(start|options|answer)\()""", "_homework.", code)
