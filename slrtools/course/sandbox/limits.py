"""The resource limits of a notebook, and the reasons for which a cell is stopped."""

from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True)
class ResourceLimits:
    """The settings under `[limits]` that the sandbox enforces; see docs/security.md."""

    cell_seconds: float = 30
    notebook_seconds: float = 300
    memory_mb: float = 2048
    output_mb: float = 10
    disk_mb: float = 200
    processes: int = 32


class StopReason(Enum):
    """Why a cell was interrupted or skipped. Each value is a template for `CellStop.value`."""

    TIME_LIMIT = "ran past its {:g}-second limit and was stopped"
    MEMORY_LIMIT = "needed more than {:g} MB of memory and was stopped"
    DISK_LIMIT = "wrote more than {:g} MB of files and was stopped"
    PROCESS_LIMIT = "started more than {} processes and was stopped"
    THREAD_LIMIT = "started more than {} threads and was stopped"
    PROTOCOL_ERROR = "interfered with the way that its output is recorded and was stopped"
    SYSTEM_EXIT = "called exit(), so the rest of it did not run"
    PROCESS_EXIT = "ended Python (exit code {})"
    SIGNAL = "crashed Python ({})"
    NOTEBOOK_TIME_LIMIT = "was not run, because earlier cells took far too long"
    NOTEBOOK_OUTPUT_LIMIT = "was not run, because earlier cells made far too much output"


@dataclass(frozen=True)
class CellStop:
    reason: StopReason
    value: float | str | None = None
    """The exceeded limit, the exit code or the description of the signal."""

    def format_predicate(self) -> str:
        """Format a sentence without its subject and final period, which the caller supplies."""
        return self.reason.value.format(self.value)
