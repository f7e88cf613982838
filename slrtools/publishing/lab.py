"""The JupyterLab server of ``slr start``, and the reader's copies of the notebooks."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
from nbformat.sign import NotebookNotary

from slrtools.publishing.notebook import KERNELSPEC

WELCOME_NOTEBOOK_NAME = "00-start-here.ipynb"
_BOOK_URL_PATH = "/read/"
_SERVER_ARGUMENTS = [
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.allow_root=True",
    "--Application.log_level=ERROR",
    "--MappingKernelManager.transport_encryption=auto",
    # Formgrader would treat the root directory as a course. `slr mark` serves a real course.
    "--ServerApp.jpserver_extensions=nbgrader.server_extensions.formgrader=False",
    # The default manager requests a list of extensions from the internet.
    "--LabApp.extension_manager=readonly",
]
# nbgrader's Validate button and menus apply to a course, and do not check practice answers.
_DISABLED_EXTENSIONS = ["@jupyter/nbgrader", "@jupyterlab/apputils-extension:announcements"]


def populate_workspace(html_directory: Path, workspace_directory: Path) -> None:
    """Copy each missing notebook to `workspace_directory`. Never overwrite an existing file."""
    workspace_directory.mkdir(exist_ok=True)
    notebook_paths = sorted((html_directory / "book").glob("*.ipynb"))
    with NotebookNotary() as notary:
        for path in notebook_paths:
            if not os.path.lexists(workspace_directory / path.name):
                shutil.copyfile(path, workspace_directory / path.name)
                # JupyterLab runs an interactive figure's script only in a trusted notebook.
                notary.sign(nbformat.read(path, as_version=4))
    welcome_path = workspace_directory / WELCOME_NOTEBOOK_NAME
    if not os.path.lexists(welcome_path):
        cell = nbformat.v4.new_markdown_cell(_format_welcome_text(notebook_paths))
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNELSPEC})
        nbformat.write(notebook, welcome_path)


def _format_welcome_text(notebook_paths: list[Path]) -> str:
    rows = [
        f"| {json.loads(path.read_bytes())['metadata']['title']} "
        f"| [Read]({_BOOK_URL_PATH}book/{path.stem}.html) | [{path.name}]({path.name}) |"
        for path in notebook_paths
    ]
    return "\n".join(
        [
            "# Simple Linear Regression",
            "",
            f"**[Open the book]({_BOOK_URL_PATH})**, or work through a chapter as a notebook.",
            "",
            "In a notebook, choose *Run → Run All Cells* first. The notebooks are yours to change, "
            "and are never replaced. For a fresh copy, rename yours and run `slr start` again.",
            "",
            "| Chapter | Page | Notebook |",
            "|:--|:--|:--|",
            *rows,
        ]
    )


def serve_jupyterlab(
    html_directory: Path,
    workspace_directory: Path,
    *,
    port: int,
    open_browser: bool,
    on_ready: Callable[[str, str], None],
) -> None:
    """Run JupyterLab until it is stopped. Call ``on_ready(lab_url, book_url)`` once it listens."""
    from jupyterlab.labapp import LabApp
    from tornado.web import StaticFileHandler

    # Kernels and terminals then find this environment's `python` and `slr` without activation.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    default_url = f"/lab/tree/{workspace_directory.name}/{WELCOME_NOTEBOOK_NAME}"
    server = LabApp.initialize_server(  # type: ignore[no-untyped-call]
        argv=[
            *_SERVER_ARGUMENTS,
            f"--ServerApp.port={port}",
            f"--ServerApp.open_browser={open_browser}",
            f"--ServerApp.root_dir={workspace_directory.parent}",
            f"--LabApp.default_url={default_url}",
        ]
    )
    options = {"path": str(html_directory), "default_filename": "index.html"}
    server.web_app.add_handlers(".*", [(f"{_BOOK_URL_PATH}(.*)", StaticFileHandler, options)])
    server.web_app.settings["page_config_hook"] = _disable_extensions
    # Jupyter logs its own URLs at level CRITICAL, which no log level suppresses.
    server.log.addFilter(lambda record: "To access the server" not in record.getMessage())
    origin = server.connection_url.rstrip("/")
    lab_url = f"{origin}{default_url}?token={server.identity_provider.token}"
    # The server is listening by the time the event loop runs its first callback.
    server.io_loop.add_callback(on_ready, lab_url, origin + _BOOK_URL_PATH)
    server.start()


def _disable_extensions(handler: object, page_config: dict[str, Any]) -> dict[str, Any]:
    extensions = [*page_config.get("disabledExtensions", []), *_DISABLED_EXTENSIONS]
    return page_config | {"disabledExtensions": extensions}
