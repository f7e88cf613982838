"""Execution of a notebook's cells, such that a stopped cell affects only its dependents."""

import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from slrtools.course.sandbox import outputs, protocol, scratch
from slrtools.course.sandbox.confinement import find_readable_paths, require_confinement
from slrtools.course.sandbox.launchers import ForkLauncher, SpawnLauncher
from slrtools.course.sandbox.limits import CellStop, ResourceLimits, StopReason
from slrtools.course.sandbox.protocol import MB, CellRequest, ErrorOutput, SandboxError
from slrtools.course.sandbox.session import ChildConfig, ChildReply, ChildSession

# The fork server imports these modules when a notebook first mentions their package.
PRELOADABLE_MODULES = (
    "seaborn", "sklearn.linear_model", "sklearn.metrics", "sklearn.model_selection",
    "statsmodels.api", "statsmodels.formula.api", "sympy",
)  # fmt: skip
# A cell's allowance after earlier cells have exhausted the notebook's time or output.
RESERVE_SECONDS = 2
RESERVE_BYTES = 2**17


@dataclass(frozen=True)
class CellResult:
    outputs: list[dict[str, Any]]  # valid nbformat, with an error output unless `finished`
    finished: bool  # whether the cell ran to completion without an exception
    stop: CellStop | None = None  # set if it was stopped or skipped, crashed or called exit()


class Runner:
    """Runs notebooks sequentially. Use it as a context manager, in the process that created it.

    Exiting the context makes a `run_cells` call in progress on another thread raise SandboxError.

    `private_directories` stay unreadable even inside a directory of programs or libraries.
    With `fork=False` each notebook starts a new interpreter: Windows has no fork, and on macOS
    forking is unsafe once NumPy is loaded. `confined=True` always forks.
    """

    def __init__(
        self,
        confined: bool = True,
        *,
        private_directories: Iterable[Path] = (),
        fork: bool = sys.platform == "linux",
    ) -> None:
        if confined:
            require_confinement()
        self._readable_paths = find_readable_paths(private_directories) if confined else None
        self._launcher_class = ForkLauncher if fork or confined else SpawnLauncher
        # Interleaved replies from the server could be misread as the pid of a group to kill.
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            directory = Path(tempfile.mkdtemp(prefix="slr-sandbox-")).resolve()
            stack.callback(scratch.remove_directory, directory)
            self._launcher = stack.enter_context(closing(self._launcher_class(directory)))
            self._close = stack.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def run_cells(
        self,
        cells: list[str],
        *,
        files: Mapping[str, Path] | None = None,
        preamble: str = "",
        limits: ResourceLimits = ResourceLimits(),  # noqa: B008 (frozen)
    ) -> list[CellResult]:
        """Run `preamble` and `cells` in a new process, in a directory with copies of `files`."""
        all_sources = "\n".join(cells)
        modules = [name for name in PRELOADABLE_MODULES if name.partition(".")[0] in all_sources]
        config = ChildConfig(
            self._launcher, self._readable_paths, modules, files or {}, preamble, limits
        )
        try:
            with self._lock, closing(_NotebookRun(config)) as run:
                replies = [run.run_cell(source, count) for count, source in enumerate(cells, 1)]
        except OSError as error:
            raise SandboxError(f"A notebook could not be run: {error}") from error
        cell_outputs = outputs.build_outputs([reply.messages for reply in replies])
        return list(map(_build_result, replies, cell_outputs))


class _NotebookRun:
    """The execution state of one notebook, which can span several children.

    Stopping a cell kills its child. The next child replays the earlier cells, so the state that
    later cells see never depends on when the cell was stopped.
    """

    def __init__(self, config: ChildConfig) -> None:
        self._config = config
        self._limits = config.limits
        self._session: ChildSession | None = None
        self._history: list[tuple[CellRequest, ChildReply]] = []
        self._remaining_seconds = config.limits.notebook_seconds
        self._remaining_bytes = config.limits.output_mb * MB

    def run_cell(self, source: str, execution_count: int, *, retry: bool = True) -> ChildReply:
        while self._session is None and not self._find_exceeded_limit():
            self._start_session()
        if reason := self._find_exceeded_limit():
            return ChildReply(stop=CellStop(reason))
        output_quota = int(max(self._remaining_bytes / 2, RESERVE_BYTES))
        request = CellRequest(protocol.replace_surrogates(source), execution_count, output_quota)
        available_seconds = max(round(self._remaining_seconds), RESERVE_SECONDS)
        reply = self._run_request(request, min(self._limits.cell_seconds, available_seconds))
        if reply.received_sigkill and retry:
            return self.run_cell(source, execution_count, retry=False)
        self._remaining_bytes -= reply.byte_count
        if not reply.stop:
            self._history.append((request, reply))
        return reply

    def close(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            session.close()

    def _find_exceeded_limit(self) -> StopReason | None:
        if self._remaining_seconds < -self._limits.notebook_seconds:
            return StopReason.NOTEBOOK_TIME_LIMIT
        if self._remaining_bytes < -2 * self._limits.output_mb * MB - 10 * RESERVE_BYTES:
            return StopReason.NOTEBOOK_OUTPUT_LIMIT
        return None

    def _start_session(self) -> None:
        """Start a child and replay the history. Drop from it a cell that is now stopped."""
        self._session = ChildSession(self._config)
        for index, (request, original_reply) in enumerate(self._history):
            # The timeout is doubled so that a cell that finished near its limit finishes again.
            if stop := self._run_request(request, 2 * self._limits.cell_seconds).stop:
                original_reply.stop = stop
                del self._history[index]
                return

    def _run_request(self, request: CellRequest, timeout: float) -> ChildReply:
        assert self._session is not None
        reply = self._session.run_cell(request, timeout)
        self._remaining_seconds -= reply.charged_seconds
        if reply.stop:
            self.close()
        return reply


def _build_result(reply: ChildReply, cell_outputs: list[dict[str, Any]]) -> CellResult:
    sent_error = any(isinstance(message, ErrorOutput) for message in reply.messages)
    finished = reply.status == "finished" and not reply.stop and not sent_error
    stop = reply.stop or (CellStop(StopReason.SYSTEM_EXIT) if reply.status == "exit" else None)
    has_error_output = any(output["output_type"] == "error" for output in cell_outputs)
    if reply.stop or not (finished or has_error_output):
        text = f"The cell {stop.format_predicate() if stop else 'raised an error'}."
        cell_outputs += outputs.build_outputs([[ErrorOutput("CellStopped", text, [text])]])[0]
    return CellResult(cell_outputs, finished, stop)
