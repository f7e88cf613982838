"""The fork server, which imports and warms up the libraries once and forks children on request.

Its standard input is a socket to the grader. It receives only module names and a child's two pipe
descriptors, so no child inherits a key or another student's work. When the socket closes, however
the grader exited, the server kills the child and removes the temporary directory.
"""

import gc
import importlib
import os
import signal
import socket
import sys
import traceback
import warnings
from contextlib import redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from typing import NoReturn

from slrtools.course.sandbox import child, confinement, scratch
from slrtools.course.sandbox.shell import SandboxShell

# Much of a library is imported, compiled or cached only when it is first used.
WARM_UP_SOURCE = r"""
import asyncio, json, math, statistics
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from IPython.display import Markdown, display
from scipy import optimize, stats
%matplotlib inline
x = np.random.default_rng(0).normal(size=20)
frame = pd.read_csv(__import__("io").StringIO(pd.DataFrame({"x": x, "y": x**2}).to_csv()))
display(frame, frame.describe(), frame.x, x, Markdown("x"))
np.polyfit(frame.x, frame.y, 1), np.linalg.inv(np.eye(2)), np.ones((99, 99)) @ np.ones((99, 99))
stats.linregress(frame.x, frame.y), stats.t.ppf(0.9, 5), stats.f.sf(1, 1, 5)
axes = frame.plot.scatter("x", "y", title="x", label="x")
axes.plot(x, x), axes.axhline(0), axes.hist(x), axes.set_xlabel(r"$\hat\beta_1$")
plt.show()
import slrtools.homework
display(slrtools.fit(x, x**2).coefficients())
"""


def main(directory: str) -> NoReturn:
    try:
        gc.disable()
        shell = SandboxShell.create_instance(directory)
        _warm_up(shell)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        _serve_fork_requests(socket.socket(fileno=os.dup(0)), shell)
    except (ConnectionError, SystemExit):
        pass  # the grader has exited
    except BaseException:
        traceback.print_exc()
    finally:
        scratch.remove_directory(Path(directory))
        os._exit(0)


def _warm_up(shell: SandboxShell) -> None:
    """Run `WARM_UP_SOURCE`. Errors are ignored, since they recur when student code imports."""
    with redirect_stdout(StringIO()):
        shell.run_source(WARM_UP_SOURCE, 1)
    shell.reset()  # type: ignore[no-untyped-call]
    with suppress(Exception):  # a system without confinement can still grade unconfined
        confinement.prepare_confinement()


def _serve_fork_requests(grader: socket.socket, shell: SandboxShell) -> None:
    while True:
        request, pipes, _, _ = socket.recv_fds(grader, 1024, 2)
        if not request:
            return
        for module in request.decode().split():
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                importlib.import_module(module)
        gc.freeze()  # otherwise a child's garbage collection triggers copy-on-write of every page
        pid = os.fork()
        if pid == 0:
            grader.close()
            _run_child(pipes, shell)
        try:
            os.setpgid(pid, pid)
            for pipe in pipes:
                os.close(pipe)
            grader.sendall(b"%d" % pid)
            grader.recv(1)  # blocks until the grader releases the child or exits
        finally:
            os.killpg(pid, signal.SIGKILL)
            exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        grader.sendall(b"%d" % exit_code)


def _run_child(pipes: list[int], shell: SandboxShell) -> NoReturn:
    try:
        for target_fd, pipe in enumerate(pipes):
            os.dup2(pipe, target_fd)
            os.close(pipe)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        gc.enable()
        child.serve_requests(shell)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1])
