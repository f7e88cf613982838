"""A JupyterLab server with isolated settings and an isolated notebook trust database."""

import os
import secrets
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serve_jupyterlab(directory):
    """Serve `directory`, and yield a function that maps a notebook's file stem to its URL."""
    token = secrets.token_hex()
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    env = {f"JUPYTER_{name.upper()}_DIR": str(directory / name) for name in ("data", "config")}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=directory,
        env=os.environ | env,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            line = next(line for line in server.stderr if "http://127.0.0.1" in line)
            base_url = line.split()[-1].partition("?")[0]
            yield lambda stem: f"{base_url}/workspaces/{stem}/tree/{stem}.ipynb?token={token}"
        finally:
            server.terminate()
            server.communicate()
