"""Run the stages: notebooks execute in parallel, and everything else on the calling thread."""

import logging
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import islice
from pathlib import Path
from queue import SimpleQueue

from slrtools.course.diagnostics import Code
from slrtools.course.grading.context import GradingContext
from slrtools.course.grading.execute import ExecutedSubmission, execute_submission
from slrtools.course.grading.rebuild import RebuiltSubmission, rebuild_submission
from slrtools.course.grading.save import save_result
from slrtools.course.grading.score import ScoredSubmission, score_submission
from slrtools.course.hashing import DirectoryFingerprint
from slrtools.course.sandbox import Runner
from slrtools.course.storage.results import GradingResult
from slrtools.errors import UserError


def grade_students(
    context: GradingContext, students: Sequence[str], runners: Sequence[Runner]
) -> Generator[str, None, None]:
    """Yield each student once they are saved. Only a few are in memory at a time."""
    idle_runners: SimpleQueue[Runner] = SimpleQueue()
    for runner in runners:
        idle_runners.put(runner)
    pool, queue, state = ThreadPoolExecutor(len(runners)), iter(students), context.state
    running: dict[Future[ExecutedSubmission], tuple[str, DirectoryFingerprint]] = {}

    def execute_on_idle_runner(rebuilt: RebuiltSubmission) -> ExecutedSubmission:
        runner = idle_runners.get()
        try:
            return execute_submission(context, rebuilt, runner)
        finally:
            idle_runners.put(runner)

    try:
        while True:
            for student in islice(queue, 2 * len(runners) - len(running)):
                directory = state.get_submitted_path(student)
                fingerprint = DirectoryFingerprint.compute(directory)
                selected = state.get_grading_state(student).get_selected_files(fingerprint.content)
                files = context.list_files(directory)
                try:
                    rebuilt = rebuild_submission(context, student, files, selected)
                except Exception as error:
                    rebuilt = _contain_error(context, error)
                running[pool.submit(execute_on_idle_runner, rebuilt)] = student, fingerprint
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                student, fingerprint = running.pop(future)
                # If one student cannot be saved then none can, so no error of saving is contained.
                save_result(context, student, fingerprint, _try_score(context, future.result))
                yield student
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def check_notebook(context: GradingContext, path: Path, runner: Runner) -> GradingResult:
    """Rebuild, execute and score the notebook at ``path``, and write nothing."""
    rebuild = partial(rebuild_submission, context, "", {path.name: path}, [])
    return _try_score(context, lambda: execute_submission(context, rebuild(), runner)).result


def _try_score(context: GradingContext, run: Callable[[], ExecutedSubmission]) -> ScoredSubmission:
    try:
        return score_submission(context, run())
    except Exception as error:
        return score_submission(context, ExecutedSubmission(_contain_error(context, error)))


def _contain_error(context: GradingContext, error: Exception) -> RebuiltSubmission:
    """Block one submission; re-raise an error of the course or the machine, to stop the batch."""
    if isinstance(error, UserError | OSError):
        raise error
    logging.getLogger(__name__).debug("A grading stage failed", exc_info=error)
    diagnostic = Code.INTERNAL_ERROR.create(error=f"{type(error).__name__}: {error!r:.200}")
    return RebuiltSubmission(context.create_blank_notebooks(), blocking_error=diagnostic)
