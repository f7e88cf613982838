"""Run `slr mark` in a subprocess."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace


@contextmanager
def serve_formgrader(course, homework, home_directory):
    """Serve ``course`` on a free loopback port, with no virtual environment on PATH."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--no-browser", "--port", str(port), "--course", course.root]
    log_path = home_directory / "log"
    with (
        log_path.open("w") as log,
        subprocess.Popen(
            [sys.executable, "-m", "slrtools", "mark", homework, *options],
            env=os.environ | {"PATH": os.defpath, "HOME": str(home_directory)},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        try:
            url, origin = process.stdout.readline().split()[-1], f"http://127.0.0.1:{port}"
            assert url.startswith(f"{origin}/formgrader/gradebook/{homework}/{homework}?token=")
            yield SimpleNamespace(
                course=course, url=url, origin=origin, process=process, log_path=log_path
            )
        finally:
            process.kill()
