"""The runner raises SandboxError on internal failures, and leaves no process or file behind."""

import shutil
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from slrtools.course.sandbox import Runner, SandboxError
from slrtools.course.sandbox.launchers import ForkLauncher
from slrtools.course.sandbox.monitor import ResourceMonitor
from tests.course.sandbox.helpers import get_result_value, is_running
from tests.support.polling import wait_until

pytestmark = pytest.mark.slow

GRADER_SCRIPT = """
import sys
from slrtools.course.sandbox import Runner
cell = '''import subprocess, time
subprocess.Popen(["sleep", "600"], start_new_session=True); open("started", "w"); time.sleep(600)'''
with Runner(confined=sys.argv[1] == "confined", fork=False) as runner:
    runner.run_cells([cell])
"""


@pytest.mark.parametrize(
    ("mode", "signal_name"),
    [("confined", "SIGINT"), ("confined", "SIGKILL"), ("spawned", "SIGKILL")],
)
def test_signal_to_grader_leaves_no_process_or_file(
    confinement_support, tmp_path, monkeypatch, mode, signal_name
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen(
        [sys.executable, "-c", GRADER_SCRIPT, mode], stderr=subprocess.DEVNULL
    ) as grader:
        started = wait_until(lambda: list(tmp_path.glob("*/*/started")), timeout=300)
        descendants = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(signal.Signals[signal_name])
    assert started
    assert len(descendants) == (3 if mode == "confined" else 2)
    assert wait_until(lambda: not any(is_running(process.pid) for process in descendants))
    assert not list(tmp_path.iterdir())


def test_run_cells_raises_when_preamble_fails(runner):
    with pytest.raises(SandboxError, match="ZeroDivisionError"):
        runner.run_cells(["1"], preamble="1 / 0")
    assert get_result_value(runner.run_cells(["1"])[0]) == 1


def test_run_cells_raises_when_file_is_missing(runner, tmp_path):
    with pytest.raises(SandboxError, match="absent"):
        runner.run_cells(["1"], files={"data": tmp_path / "absent"})


def test_run_cells_raises_when_cell_fails_on_full_disk(runner, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    with pytest.raises(SandboxError, match="is full"):
        runner.run_cells(["raise OSError(28, 'No space left on device')"])


def test_run_cells_retries_cell_after_external_sigkill(runner, tmp_path):
    """The cell waits for a non-empty file, which only the second child's directory contains."""
    server_pid, directory = get_result_value(
        runner.run_cells(["import os; os.getppid(), os.path.dirname(os.getcwd())"])[0]
    )
    flag = tmp_path / "flag"
    flag.write_text("", encoding="utf-8")

    def kill_child():
        wait_until(lambda: list(Path(directory).glob("*/started")))
        flag.write_text("second", encoding="utf-8")
        psutil.Process(server_pid).children()[0].kill()

    kill_thread = threading.Thread(target=kill_child)
    kill_thread.start()
    cell = "import time; open('started', 'w')\nwhile not open('flag').read(): time.sleep(1)\n1"
    (result,) = runner.run_cells([cell], files={"flag": flag})
    kill_thread.join()
    assert get_result_value(result) == 1


def test_run_cells_raises_when_fork_server_has_exited(confinement_support):
    existing_children = set(psutil.Process().children())
    with Runner() as runner:
        (server,) = set(psutil.Process().children()) - existing_children
        server.kill()
        with pytest.raises(SandboxError, match=f"pid {server.pid}"):
            runner.run_cells(["1"])


def test_run_cells_does_not_signal_pid_that_server_did_not_fork(runner, monkeypatch):
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as unrelated_process:
        try:
            monkeypatch.setattr(ForkLauncher, "_send_request", lambda *_: unrelated_process.pid)
            with pytest.raises(SandboxError):
                runner.run_cells(["1"])
        finally:
            unrelated_process.terminate()
    assert unrelated_process.returncode == -signal.SIGTERM


@pytest.mark.parametrize("fork", [True, False])
def test_closing_runner_aborts_run_in_progress(confinement_support, tmp_path, monkeypatch, fork):
    """The runner is closed from the polling loop, so that only one thread uses it."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    cell = "import os, time; open(f'{os.getpid()}.pid', 'w'); time.sleep(600)"
    poll_usage = ResourceMonitor.poll_usage
    child_pids = []

    def close_runner_and_poll(monitor):
        for path in list(tmp_path.glob("*/*/*.pid")):
            child_pids.append(int(path.stem))
            stack.close()
        return poll_usage(monitor)

    monkeypatch.setattr(ResourceMonitor, "poll_usage", close_runner_and_poll)
    with ExitStack() as stack:
        runner = stack.enter_context(Runner(confined=False, fork=fork))
        with pytest.raises(SandboxError):
            runner.run_cells([cell, "1"])
    (child_pid,) = child_pids
    assert not is_running(child_pid)
    assert not list(tmp_path.iterdir())


def test_run_cells_copies_files_into_writable_scratch_directory(runner, tmp_path):
    (tmp_path / "helper.py").write_text("answer = 42", encoding="utf-8")
    files = {"helper.py": tmp_path / "helper.py", "data/in.txt": tmp_path / "helper.py"}
    cell = (
        "import helper, os, pathlib, shutil\nshutil.copytree('data', 'copy')\n"
        "pathlib.Path('copy/new').touch(); open('helper.py', 'w').close()\n"
        "helper.answer + offset, sorted(os.listdir('copy'))"
    )
    (result,) = runner.run_cells([cell], files=files, preamble="offset = 1")
    assert get_result_value(result) == (43, ["in.txt", "new"])
    assert (tmp_path / "helper.py").read_text(encoding="utf-8") == "answer = 42"
    with pytest.raises(ValueError, match="outside"):
        runner.run_cells(["1"], files={"../out": tmp_path / "helper.py"})
