"""A Jupyter server on loopback that opens at formgrader."""

import contextlib
import logging
import secrets
import signal
import socket
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from jupyter_server.serverapp import ServerApp
from nbgrader.apps.baseapp import NbGrader
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeList
from nbgrader.server_extensions.formgrader.apihandlers import CommentHandler, GradeHandler
from traitlets.config import Config

from slrtools.course.config import configure, load_config
from slrtools.course.directory import Course
from slrtools.course.reports.feedback import FeedbackWriter
from slrtools.course.status import StatusResolver
from slrtools.course.storage.gradebook import read_scores
from slrtools.course.storage.state import HomeworkState
from slrtools.errors import UserError


class SilentExchangeList(ExchangeList):  # type: ignore[misc]
    """Does not log a missing exchange, which formgrader checks for on every request."""

    def fail(self, msg: str) -> None:
        raise ExchangeError(msg)


def run_formgrader(
    course: Course,
    homework: str | None,
    *,
    port: int | None,
    open_browser: bool,
    on_ready: Callable[[str], None],
) -> None:
    """Run until interrupted. Call ``on_ready`` with the URL once the port is bound."""
    if not any(read_scores(course, name) for name in course.list_homeworks()):
        raise UserError("There is nothing to mark yet. Grade a homework first: slr grade HW ZIP")
    load_config(course)  # Formgrader would silently ignore an invalid file.
    start_path = _get_start_path(course, homework)

    # Formgrader inherits the server's configuration, so the course need not call configure.
    c = Config()
    configure(c)
    c.CourseDirectory.root = c.ServerApp.root_dir = str(course.root)
    # Relative to the working directory, since "?" and "%" in the path would be URL syntax.
    c.CourseDirectory.db_url = f"sqlite:///{course.gradebook_path.name}"
    c.ExchangeFactory.list = f"{__name__}.{SilentExchangeList.__name__}"
    c.ServerApp.ip = "127.0.0.1"
    c.ServerApp.allow_root = True
    c.ServerApp.open_browser = open_browser
    c.ServerApp.default_url = start_path
    c.ServerApp.log_level = c.LabApp.log_level = "ERROR"
    c.IdentityProvider.token = token = secrets.token_hex(24)
    # Formgrader's handlers would restrict the login cookie to the first page opened.
    c.IdentityProvider.cookie_options = {"path": "/"}
    c.ServerApp.jpserver_extensions = {"nbgrader.server_extensions.formgrader": True}
    c.ServerApp.tornado_settings = {"log_function": partial(_refresh_feedback, course)}
    if port is not None:
        _require_free_port(port)
        c.ServerApp.port, c.ServerApp.port_retries = port, 0

    with contextlib.chdir(course.root):
        server = ServerApp.instance(config=c)
        # Each request creates an NbGrader, which resets this logger's level and warns if the
        # course has no nbgrader_config.py.
        logging.getLogger(NbGrader.__name__).addFilter(lambda r: r.levelno >= logging.ERROR)
        server.initialize([])
        url = f"http://127.0.0.1:{server.port}{start_path}?token={token}"
        server.io_loop.add_callback(on_ready, url)
        # Stop between requests, never while a score is being saved.
        signal.signal(signal.SIGINT, lambda *_: server.stop(from_signal=True))
        server.start()


def _get_start_path(course: Course, homework: str | None) -> str:
    """Return the URL path that lists homeworks, notebooks or, for one notebook, submissions."""
    names = [homework] if homework else []
    if homework and len(notebooks := list(course.get_source_path(homework).glob("*.ipynb"))) == 1:
        names.append(notebooks[0].stem)
    return quote("/".join(["/formgrader/gradebook", *names]))


def _require_free_port(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise UserError(f"Port {port} is not free. Name another, or leave out --port.") from error


def _refresh_feedback(course: Course, handler: Any) -> None:
    """Rewrite the feedback page if ``handler`` saved a score or a comment. Runs after a request."""
    if handler.request.method != "PUT" or handler.get_status() != 200:
        return
    if isinstance(handler, GradeHandler):
        row = handler.gradebook.find_grade_by_id(*handler.path_args)
    elif isinstance(handler, CommentHandler):
        row = handler.gradebook.find_comment_by_id(*handler.path_args)
    else:
        return
    try:
        # A new Course reads course.toml again, in case a deadline has changed.
        resolver = StatusResolver(HomeworkState(Course(course.root), row.assignment.name))
        FeedbackWriter(resolver).write_page(resolver.resolve_status(row.student.id))
    except (UserError, OSError) as error:
        handler.log.error("The mark is saved, but its feedback page is not: %s", error)
