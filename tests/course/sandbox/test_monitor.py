"""The time that the resource monitor charges to a process."""

import os
import subprocess
import time

import pytest

from slrtools.course.sandbox import ResourceLimits
from slrtools.course.sandbox.monitor import ResourceMonitor

pytestmark = pytest.mark.slow


def test_monitor_discounts_time_spent_waiting_for_cpu(confinement_support, tmp_path):
    """Eight busy loops share one CPU, so each spends most of its time waiting."""
    processes = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(8)]
    try:
        for process in processes:
            os.sched_setaffinity(process.pid, {min(os.sched_getaffinity(0))})
        monitor = ResourceMonitor(processes[0].pid, tmp_path, ResourceLimits())
        for _ in range(20):
            time.sleep(0.05)
            monitor.poll_usage()
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert 0 < monitor.charged_seconds < 0.5
