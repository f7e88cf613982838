"""The two ways to start a child: forking it from a server on Linux, and spawning it elsewhere."""

import os
import signal
import site
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from slrtools.course.sandbox.protocol import SandboxError

# Required to locate and start Python and its libraries. No other variable is inherited.
INHERITED_VARIABLES = """
    APPDATA COMSPEC HOME LD_LIBRARY_PATH LOCALAPPDATA MPLCONFIGDIR OPENBLAS_CORETYPE PATHEXT
    PYTHONDONTWRITEBYTECODE PYTHONHOME PYTHONPATH PYTHONPYCACHEPREFIX SYSTEMROOT USERPROFILE WINDIR
    XDG_CACHE_HOME
"""
FIXED_VARIABLES = {
    "JOBLIB_MULTIPROCESSING": "0",  # process pools need /dev/shm, so `n_jobs` runs serially
    "LANG": "C.UTF-8",
    "MALLOC_ARENA_MAX": "1",  # otherwise each thread reserves 64 MB of the memory limit
    "MATPLOTLIBRC": os.devnull,
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PIP_NO_INDEX": "1",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "USER": "student",
    "VECLIB_MAXIMUM_THREADS": "1",
}


@dataclass(frozen=True)
class ChildProcess:
    pid: int
    request_pipe: IO[bytes]
    reply_pipe: IO[bytes]
    kill: Callable[[], int]  # kills the process group and returns the child's exit code


class SpawnLauncher:
    """Starts a new interpreter for each child."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._process: subprocess.Popen[bytes] | None = None
        # Kept open, because a failing server removes `directory` before it exits.
        self._log = (directory / "log").open("a+b", buffering=0)

    def launch_child(self, preload_modules: Sequence[str]) -> ChildProcess:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = process = self._spawn_module("child", str(os.getpid()), **pipes)
        assert process.stdin and process.stdout

        def kill_child() -> int:
            if self._log.closed:
                raise self.create_error("Grading was interrupted")
            return _kill_and_wait(process)

        return ChildProcess(process.pid, process.stdin, process.stdout, kill_child)

    def create_error(self, summary: str) -> SandboxError:
        """Create an error from `summary` and the end of the stderr log, and empty the log."""
        details = ""
        with suppress(ValueError):  # another thread closed the log
            self._log.seek(0)
            details = self._log.read().decode(errors="replace")[-2000:]
            self._log.truncate(0)
        return SandboxError(f"{summary}. The submission is not the cause.\n{details}".strip())

    def close(self) -> None:
        self._log.close()
        if self._process is not None and self._process.returncode is None:
            kill_descendants(self._process.pid)
            _kill_and_wait(self._process)

    def _spawn_module(self, name: str, *arguments: str, **pipes: Any) -> subprocess.Popen[bytes]:
        environment = {k: os.environ[k] for k in INHERITED_VARIABLES.split() if k in os.environ}
        system_path = os.environ.get("PATH", "") if os.name == "nt" else os.defpath
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{system_path}"
        environment["PYTHONUSERBASE"] = site.getuserbase()
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.{name}", self.directory, *arguments],
            env=environment | FIXED_VARIABLES,
            cwd=self.directory,
            stderr=self._log,
            start_new_session=True,  # no controlling terminal, and so no SIGINT from Ctrl-C
            **pipes,
        )


class ForkLauncher(SpawnLauncher):
    """Spawns the fork server once, and requests each child from it."""

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._socket, server_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with server_end:
            self._server = self._spawn_module("server", stdin=server_end, stdout=subprocess.DEVNULL)

    def launch_child(self, preload_modules: Sequence[str]) -> ChildProcess:
        (child_stdin, request_fd), (reply_fd, child_stdout) = os.pipe(), os.pipe()
        pipes = os.fdopen(request_fd, "wb"), os.fdopen(reply_fd, "rb")
        try:
            pid = self._send_request(" ".join(preload_modules), [child_stdin, child_stdout])
        finally:
            os.close(child_stdin)
            os.close(child_stdout)
        # After an interrupted request, the reply could be an exit code, which must not be killed.
        if os.getsid(pid) != self._server.pid:
            raise self.create_error(f"Process {pid} is not a child of the fork server")

        def kill_child() -> int:
            _kill_process_group(pid)  # the server also does this, unless it has exited
            return self._send_request("", [])

        return ChildProcess(pid, *pipes, kill_child)

    def close(self) -> None:
        super().close()
        self._socket.close()
        self._server.terminate()
        self._server.wait()

    def _send_request(self, request: str, descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._socket, [f"{request}\n".encode()], descriptors)
            return int(self._socket.recv(32))
        except (OSError, ValueError):
            raise self.create_error(f"The fork server (pid {self._server.pid}) exited") from None


def kill_descendants(pid: int) -> None:
    """Kill the descendants of the unconfined child `pid`, which can leave its process group."""
    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()


def _kill_and_wait(process: subprocess.Popen[bytes]) -> int:
    _kill_process_group(process.pid)
    process.kill()
    return process.wait()


def _kill_process_group(leader_pid: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader_pid, signal.SIGKILL)
