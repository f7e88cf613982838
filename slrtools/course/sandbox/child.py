"""The process that runs one notebook, forked by the server or spawned with `python -m`.

It reads the grader's requests from standard input and writes replies to standard output.
"""

import math
import mmap
import os
import random
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import msgspec
import numpy as np
import psutil

from slrtools.course.sandbox import confinement, launchers, monitor, scratch
from slrtools.course.sandbox.limits import ResourceLimits
from slrtools.course.sandbox.protocol import MB, CellRequest, SetupRequest
from slrtools.course.sandbox.sender import ForwardingStream, OutputSender
from slrtools.course.sandbox.shell import SandboxShell

MAX_OPEN_FILE_COUNT = 256


def serve_requests(shell: SandboxShell) -> NoReturn:
    request_pipe, sender = os.fdopen(os.dup(0), "rb"), OutputSender(os.fdopen(os.dup(1), "wb"))
    setup = msgspec.json.decode(request_pipe.readline(), type=SetupRequest)
    _enter_directory(setup.scratch_directory)
    if sys.platform == "linux":
        _set_rlimits(setup.limits)
    if setup.readable_paths is not None:
        confinement.confine_process(setup.scratch_directory, setup.readable_paths)
    _seed_generators()
    exec(setup.preamble, shell.user_ns)

    # An exception before this point is an internal error; its traceback goes to the grader's log.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    streams = ForwardingStream("stdout", sender), ForwardingStream("stderr", sender)
    sys.stdout, sys.stderr = streams
    sys.path.insert(0, "")
    shell.send_output = sender.send_output
    sender.send_completion("finished")

    for line in request_pipe:
        request = msgspec.json.decode(line, type=CellRequest)
        sender.reset_quota(request.output_quota)
        try:
            status = shell.run_source(request.source, request.execution_count)
        except MemoryError:
            status = "memory"
        if sender.is_forked:
            break
        if status == "memory" or not _has_free_memory(setup.limits):
            sender.send_completion("memory")
            break
        for stream in streams:
            stream.flush()
        sender.send_completion(status)
    os._exit(0)


def _enter_directory(directory: str) -> None:
    os.chdir(directory)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), directory))
    for name in ("MPLCONFIGDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        os.environ.pop(name, None)
    tempfile.tempdir = directory


def _set_rlimits(limits: ResourceLimits) -> None:
    """Set the kernel's per-process limits. `ResourceMonitor` enforces the totals."""
    import resource

    for rlimit, amount in {
        resource.RLIMIT_AS: psutil.Process().memory_info().vms + limits.memory_mb * MB,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: (limits.disk_mb + 1) * MB,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILE_COUNT,
        # Reached only if both the grader and the server have exited.
        resource.RLIMIT_CPU: 3 * (limits.notebook_seconds + limits.cell_seconds),
    }.items():
        maximum = resource.getrlimit(rlimit)[1]
        limit = math.ceil(amount if maximum == resource.RLIM_INFINITY else min(amount, maximum))
        resource.setrlimit(rlimit, (limit, limit))


def _has_free_memory(limits: ResourceLimits) -> bool:
    """Detect a cell that caught its own MemoryError, which would make the next cell fail."""
    with suppress(OSError, MemoryError):
        mmap.mmap(-1, math.ceil(min(16, limits.memory_mb / 4) * MB)).close()
        return True
    return False


def _seed_generators() -> None:
    """Make every unseeded random generator produce the same numbers on each run."""
    entropy = random.Random(0)
    original_seed = random.Random.seed

    def draw_seed(bit_count: int) -> int:
        # Libraries create generators on import, and the set of preloaded libraries varies.
        filenames = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(None))
        is_importing = any("<frozen importlib" in filename for filename in filenames)
        return 0 if is_importing else entropy.getrandbits(bit_count)

    def seed_deterministically(self: random.Random, a: Any = None, version: int = 2) -> None:
        original_seed(self, draw_seed(128) if a is None else a, version)

    random.Random.seed = seed_deterministically  # type: ignore[method-assign]
    random.seed = random._inst.seed
    np.random.bit_generator.randbits = draw_seed  # type: ignore[attr-defined]
    random.seed()
    np.random.seed()


def _exit_with_grader(grader: psutil.Process, directory: Path) -> None:
    """Clean up and exit once `grader` has exited. A spawned child has no server to do this."""
    while monitor.is_alive(grader):
        time.sleep(0.5)
    launchers.kill_descendants(os.getpid())
    scratch.remove_directory(directory)
    os._exit(1)


if __name__ == "__main__":
    arguments = psutil.Process(int(sys.argv[2])), Path(sys.argv[1])
    threading.Thread(target=_exit_with_grader, args=arguments, daemon=True).start()
    serve_requests(SandboxShell.create_instance(sys.argv[1]))
