"""A cell that exceeds a limit or crashes is stopped without affecting other cells."""

import pytest

from slrtools.course.sandbox import CellStop, ResourceLimits, StopReason
from tests.course.sandbox.helpers import get_result_value, get_stream_text, is_running
from tests.support.polling import wait_until

pytestmark = pytest.mark.slow

SMALL_LIMITS = ResourceLimits(memory_mb=64, output_mb=0.5, disk_mb=2, processes=4)
SHORT_TIME_LIMITS = ResourceLimits(cell_seconds=0.3)
MEMORY_STOP = CellStop(StopReason.MEMORY_LIMIT, 64)
DISK_STOP = CellStop(StopReason.DISK_LIMIT, 2)
PROTOCOL_STOP = CellStop(StopReason.PROTOCOL_ERROR)
SETUP_CELL = "import ctypes, os, signal, subprocess, threading, time\nx = 1"
DISPLAY_ANSWER = "display({'application/json': 42}, raw=True)"
# Gives a cell direct access to the child's reply pipe.
GET_PIPE = "pipe = get_ipython().send_output.__self__._pipe\n"


def run_stopped_cell(runner, source, limits):
    """Assert that only the cell `source` is stopped and discarded, and return its `CellStop`."""
    before, stopped, after = runner.run_cells([SETUP_CELL, f"x = 2\n{source}", "x"], limits=limits)
    assert before.finished
    assert not stopped.finished
    assert stopped.outputs[-1]["output_type"] == "error"
    assert get_result_value(after) == 1
    return stopped.stop


@pytest.mark.parametrize(
    "source",
    [
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "sum(range(10**15))",
        "time.sleep(600)",
        "os.kill(os.getpid(), signal.SIGSTOP)",
        "!while true; do :; done",
        "while True: print('again')",
    ],
)
def test_runner_stops_nonterminating_cell_at_time_limit(runner, source):
    stop = run_stopped_cell(runner, source, SHORT_TIME_LIMITS)
    assert stop == CellStop(StopReason.TIME_LIMIT, 0.3)


@pytest.mark.parametrize(
    ("source", "expected_stop"),
    [
        ("ctypes.string_at(0)", CellStop(StopReason.SIGNAL, "Segmentation fault")),
        ("os._exit(3)", CellStop(StopReason.PROCESS_EXIT, 3)),
        ("if os.fork() == 0: time.sleep(600)\nos.abort()", CellStop(StopReason.SIGNAL, "Aborted")),
        ("os.kill(os.getpid(), signal.SIGKILL)", CellStop(StopReason.SIGNAL, "Killed")),
        ("a = [bytearray(2**20) for _ in range(200)]", MEMORY_STOP),
        (
            "a = []\ntry:\n    for _ in range(200): a.append(bytes(2**20))\nexcept: pass",
            MEMORY_STOP,
        ),
        (
            "for _ in range(3):\n    if os.fork() == 0: a = b'a' * 2**25; break\ntime.sleep(600)",
            MEMORY_STOP,
        ),
        ("open('big', 'wb').write(bytes(2**23))", DISK_STOP),
        ("for n in range(100): open(str(n), 'w').close()", DISK_STOP),
        ("for n in range(1100): os.mkdir('d'); os.chdir('d')", DISK_STOP),
        (
            "import tempfile\nheld = [tempfile.TemporaryFile() for _ in range(4)]\n"
            "for file in held: file.write(bytes(2**20))",
            DISK_STOP,
        ),
        (
            "for _ in range(8): subprocess.Popen(['sleep', '600'])",
            CellStop(StopReason.PROCESS_LIMIT, 4),
        ),
        (
            "threading.stack_size(2**16)\n"
            "for _ in range(300): threading.Thread(target=time.sleep, args=[600]).start()\n"
            "time.sleep(600)",
            CellStop(StopReason.THREAD_LIMIT, 256),
        ),
        (GET_PIPE + "pipe.write(b'not json\\n')", PROTOCOL_STOP),
        (GET_PIPE + "pipe.write(b'a' * 2**22)", PROTOCOL_STOP),
        (
            GET_PIPE + """pipe.write(b'{"output_type":"display_data","metadata":{},"data":"""
            """{"application/json":' + b'[' * 99 + b']' * 99 + b'}}\\n')""",
            PROTOCOL_STOP,
        ),
        (
            GET_PIPE + """pipe.write(b'{"output_type":"display_data","metadata":{},"data":"""
            """{"text/plain":1}}\\n')""",
            PROTOCOL_STOP,
        ),
    ],
)
def test_runner_recovers_from_crash_limit_or_protocol_error(runner, source, expected_stop):
    assert run_stopped_cell(runner, source, SMALL_LIMITS) == expected_stop


def test_runner_recovers_from_closed_descriptors(runner):
    """The child may exit by itself before the grader kills it."""
    stop = run_stopped_cell(runner, "os.closerange(0, 256)", SMALL_LIMITS)
    assert stop.reason in (StopReason.PROCESS_EXIT, StopReason.SIGNAL)


@pytest.mark.parametrize("call", ["exit()", "quit()", "import sys; sys.exit(1)"])
def test_exit_keeps_earlier_assignments(runner, call):
    exited, later = runner.run_cells([f"x = 1\n{call}\nx = 2", "x"])
    assert not exited.finished
    assert exited.stop == CellStop(StopReason.SYSTEM_EXIT)
    assert get_result_value(later) == 1


def test_forked_copy_of_child_sends_no_duplicate_reply(runner):
    results = runner.run_cells(["import os\nif os.fork(): os.wait()", "1", "2"])
    assert list(map(get_result_value, results[1:])) == [1, 2]


def test_other_cells_finish_after_repeated_timeouts(runner):
    cells = ["x = 0", *["import time; time.sleep(600)", "x += 1\nx"] * 4]
    results = runner.run_cells(cells, limits=ResourceLimits(cell_seconds=0.5, notebook_seconds=1.9))
    assert [get_result_value(result) for result in results[2::2]] == [1, 2, 3, 4]


def test_notebook_time_limit_skips_remaining_cells(runner):
    limits = ResourceLimits(cell_seconds=0.2, notebook_seconds=0.3)
    results = runner.run_cells(["import time; time.sleep(600)"] * 1000, limits=limits)
    stops = [result.stop for result in results]
    assert stops.count(CellStop(StopReason.NOTEBOOK_TIME_LIMIT)) >= 996


def test_stopped_cell_keeps_its_stdout(runner):
    (result,) = runner.run_cells(["print('so far')\nwhile True: pass"], limits=SHORT_TIME_LIMITS)
    assert get_stream_text(result) == "so far\n"


@pytest.mark.parametrize(
    "source",
    [
        "for _ in range(50_000): print('a line of text')",
        "print('a' * 10**7)",
        "!yes | head -c 1000000",
        "for _ in range(50): display({'text/html': 'a' * 10**5}, raw=True)",
    ],
)
def test_output_limit_truncates_stdout_and_keeps_answers(runner, source):
    results = runner.run_cells([f"{source}\n{DISPLAY_ANSWER}"] * 3, limits=SMALL_LIMITS)
    for result in results:
        assert result.finished
        assert "too much output" in get_stream_text(result)
        assert result.outputs[-1]["data"] == {"application/json": 42}
    assert len(str(results)) < 2**20


def test_subprocesses_are_killed_when_cell_finishes(runner):
    daemon = (
        "import subprocess\n"
        "int(subprocess.check_output('setsid sleep 600 >/dev/null & echo $!', shell=True))"
    )
    cells = [daemon, "import os; p = subprocess.Popen(['sleep', '600']); os.getpid()", "p.wait()"]
    daemon_pid, child_pid, exit_code = map(get_result_value, runner.run_cells(cells))
    assert exit_code == -9
    assert wait_until(lambda: not is_running(daemon_pid) and not is_running(child_pid))
