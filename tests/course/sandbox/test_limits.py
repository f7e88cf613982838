"""The default limits, and the descriptions of stop reasons that students see."""

import msgspec
import pytest

from slrtools.course.sandbox import CellStop, ResourceLimits, StopReason
from slrtools.course.settings import Limits


def test_resource_limits_have_same_defaults_as_course_settings():
    assert msgspec.convert(Limits(), ResourceLimits, from_attributes=True) == ResourceLimits()


@pytest.mark.parametrize(
    ("stop", "expected"),
    [
        (CellStop(StopReason.TIME_LIMIT, 30.0), "ran past its 30-second limit and was stopped"),
        (CellStop(StopReason.MEMORY_LIMIT, 64), "needed more than 64 MB of memory and was stopped"),
        (CellStop(StopReason.DISK_LIMIT, 2), "wrote more than 2 MB of files and was stopped"),
        (CellStop(StopReason.PROCESS_LIMIT, 4), "started more than 4 processes and was stopped"),
        (CellStop(StopReason.THREAD_LIMIT, 256), "started more than 256 threads and was stopped"),
        (
            CellStop(StopReason.PROTOCOL_ERROR),
            "interfered with the way that its output is recorded and was stopped",
        ),
        (CellStop(StopReason.SYSTEM_EXIT), "called exit(), so the rest of it did not run"),
        (CellStop(StopReason.PROCESS_EXIT, 0), "ended Python (exit code 0)"),
        (CellStop(StopReason.SIGNAL, "Aborted"), "crashed Python (Aborted)"),
        (
            CellStop(StopReason.NOTEBOOK_TIME_LIMIT),
            "was not run, because earlier cells took far too long",
        ),
        (
            CellStop(StopReason.NOTEBOOK_OUTPUT_LIMIT),
            "was not run, because earlier cells made far too much output",
        ),
    ],
)
def test_format_predicate_describes_reason_and_value(stop, expected):
    assert stop.format_predicate() == expected
