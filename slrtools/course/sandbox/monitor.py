"""Measurement of a child and its subprocesses from the grader, where it cannot interfere."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from slrtools.course.sandbox import scratch
from slrtools.course.sandbox.limits import CellStop, ResourceLimits, StopReason
from slrtools.course.sandbox.protocol import MB

POLL_INTERVAL_SECONDS = 0.05
# The charge for waiting for a CPU: low, so load causes no timeouts; positive, so every wait ends.
CPU_WAIT_CHARGE_RATE = 1 / 50
MAX_THREAD_COUNT = 256
IS_LINUX = sys.platform == "linux"


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


class ResourceMonitor:
    def __init__(self, pid: int, directory: Path, limits: ResourceLimits) -> None:
        self.child = psutil.Process(pid)
        self.charged_seconds = 0.0  # CPU time plus time asleep
        self._directory = directory
        self._limits = limits
        self._max_disk_bytes = scratch.measure_size(directory) + limits.disk_mb * MB
        processes = self._list_processes()
        # On Windows a virtual environment's python.exe is a launcher for a second process.
        self._initial_pids = {process.pid for process in processes}
        self._max_rss = _sum_memory(processes, "rss") + limits.memory_mb * MB
        self._cpu_seconds, _ = _measure_activity(processes)
        self._last_poll_time = time.monotonic()

    @property
    def seconds_until_poll(self) -> float:
        return max(0, self._last_poll_time + POLL_INTERVAL_SECONDS - time.monotonic())

    def poll_usage(self) -> CellStop | None:
        """Charge the time since the last poll, and check every limit except the timeout."""
        processes = self._list_processes()
        cpu_seconds, is_waiting = _measure_activity(processes)
        now = time.monotonic()
        # A longer interval means that the grader, or the whole machine, was suspended.
        elapsed = min(now - self._last_poll_time, 2 * POLL_INTERVAL_SECONDS)
        is_asleep = cpu_seconds <= self._cpu_seconds and not is_waiting
        rate = 1 if is_asleep else CPU_WAIT_CHARGE_RATE
        self.charged_seconds += max(cpu_seconds - self._cpu_seconds, elapsed * rate)
        self._cpu_seconds, self._last_poll_time = cpu_seconds, now
        if _count_threads(processes) > MAX_THREAD_COUNT + self._limits.processes:
            return CellStop(StopReason.THREAD_LIMIT, MAX_THREAD_COUNT)
        return self._check_limits(processes)

    def finish_cell(self) -> CellStop | None:
        """Check the limits, then kill the cell's subprocesses so that no later cell is charged."""
        processes = self._list_processes()
        if stop := self._check_limits(processes):
            return stop
        for process in processes:
            if process.pid not in self._initial_pids:
                with suppress(psutil.Error):
                    process.kill()
        return None

    def _check_limits(self, processes: list[psutil.Process]) -> CellStop | None:
        limits = self._limits
        if len(processes) > len(self._initial_pids) + limits.processes:
            return CellStop(StopReason.PROCESS_LIMIT, limits.processes)
        # On Linux, RLIMIT_AS limits a single process. Forked processes share most of their
        # resident pages, so USS decides, although it is slower to measure than RSS.
        if (
            (len(processes) > 1 or not IS_LINUX)
            and _sum_memory(processes, "rss") > self._max_rss
            and (not IS_LINUX or _sum_memory(processes, "uss") > limits.memory_mb * MB)
        ):
            return CellStop(StopReason.MEMORY_LIMIT, limits.memory_mb)
        disk_bytes = scratch.measure_size(self._directory, self._max_disk_bytes)
        if disk_bytes + _measure_unlinked_files(processes) > self._max_disk_bytes:
            return CellStop(StopReason.DISK_LIMIT, limits.disk_mb)
        return None

    def _list_processes(self) -> list[psutil.Process]:
        """List the child's process group, or on Windows the child and its descendants."""
        processes = [self.child]
        if sys.platform == "win32":
            with suppress(psutil.Error):
                processes += self.child.children(recursive=True)
            return processes
        for pid in psutil.pids():
            try:
                if os.getpgid(pid) == self.child.pid != pid:
                    processes.append(psutil.Process(pid))
            except (OSError, psutil.Error):
                continue
        return processes


def _measure_activity(processes: list[psutil.Process]) -> tuple[float, bool]:
    """Return the total CPU seconds, and whether any process is waiting for a CPU or the disk."""
    cpu_seconds, is_waiting = 0.0, False
    for process in processes:
        with suppress(psutil.Error), process.oneshot():
            cpu_seconds += sum(process.cpu_times()[:4])
            # Other platforms report a sleeping process as running.
            is_waiting |= IS_LINUX and process.status() in ("running", "disk-sleep")
    return cpu_seconds, is_waiting


def _count_threads(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.num_threads()
    return total


def _sum_memory(processes: list[psutil.Process], metric: str) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_full_info() if metric == "uss" else process.memory_info()
            total += getattr(memory, metric)
    return total


def _measure_unlinked_files(processes: list[psutil.Process]) -> int:
    """Return the bytes in files that are deleted but still open, and so still use the disk."""
    sizes_by_inode = {}
    for process in processes if IS_LINUX else ():
        with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as descriptors:
            for descriptor in descriptors:
                with suppress(OSError):
                    if (status := descriptor.stat()).st_nlink == 0:
                        sizes_by_inode[status.st_ino] = status.st_size
    return sum(sizes_by_inode.values())
