"""Fixtures that are shared by several test directories."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from filelock import FileLock
from hypothesis import settings

os.environ["MPLBACKEND"] = "agg"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        reason = "browser tests need Chromium on PATH"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return path


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def runner():
    """One sandbox for all tests, since starting it is most of the cost of grading.

    Pass ``runners=[runner]`` to `grade_homework`, or ``obj=[runner]`` to `CliRunner.invoke`.
    """
    from slrtools.course.sandbox import Runner

    with Runner(confined=sys.platform == "linux") as runner:
        yield runner


@pytest.fixture(scope="session")
def payload_server():
    """A loopback server that records the path of each request from a script injection payload."""

    class RecordingHandler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append(self.path)
            self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), RecordingHandler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def payload_requests(payload_server):
    """The paths that `payload_server` receives during this test."""
    payload_server.requests.clear()
    return payload_server.requests


@pytest.fixture(scope="session")
def feedback_course(tmp_path_factory, runner, payload_server):
    """A graded assert-based course. A test that changes it uses `feedback_course_copy`."""
    from tests.support.feedback_course import create_graded_course

    return create_graded_course(tmp_path_factory.mktemp("feedback"), runner, payload_server.url)


@pytest.fixture
def feedback_course_copy(feedback_course, tmp_path):
    return feedback_course.open(shutil.copytree(feedback_course.root, tmp_path / "a course"))


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The course and the output of `slr demo`. A test that changes it uses `demo_course_copy`."""
    from click.testing import CliRunner

    from slrtools.cli import main
    from slrtools.course.directory import Course

    directory = tmp_path_factory.mktemp("demo") / "the demo"
    options = ["--unconfined"] * (sys.platform != "linux")
    result = CliRunner().invoke(main, ["demo", str(directory), *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return SimpleNamespace(course=Course.open(directory), output=result.output)


@pytest.fixture
def demo_course_copy(demo, tmp_path):
    return demo.course.open(shutil.copytree(demo.course.root, tmp_path / "copy"))


@pytest.fixture(scope="session")
def classroom_template(tmp_path_factory):
    from tests.support.classroom import release_homeworks

    release_homeworks(root := tmp_path_factory.mktemp("classroom"))
    return root


@pytest.fixture
def classroom(classroom_template, runner, tmp_path):
    """A course with two released homeworks and no students."""
    from tests.support.classroom import Classroom

    shutil.copytree(classroom_template, tmp_path / "course")
    return Classroom(tmp_path, runner)


@pytest.fixture(scope="session")
def book_directory(tmp_path_factory):
    """A directory in which `slr book` has run. All xdist workers share one build."""
    base = tmp_path_factory.getbasetemp()
    directory = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "reader"
    directory.mkdir(exist_ok=True)
    with FileLock(directory.with_suffix(".lock")):
        command = [sys.executable, "-m", "slrtools", "book"]
        process = subprocess.run(command, cwd=directory, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stderr
    return directory


@pytest.fixture(scope="session")
def site_directory(book_directory):
    return book_directory / "_build" / "html"


class SilentRequestHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def site_url(site_directory):
    """The URL of the built site, which has a path prefix as on GitHub Pages."""
    handler = partial(SilentRequestHandler, directory=site_directory.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html/"
        server.shutdown()


@pytest.fixture
def lab_url(book_directory, tmp_path):
    """The JupyterLab URL that `slr start` prints when no virtual environment is activated."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    jupyter_paths = {
        name: str(tmp_path) for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR")
    }
    with subprocess.Popen(
        [sys.executable, "-m", "slrtools", "start", "--no-browser", "--port", str(port)],
        cwd=book_directory,
        env=os.environ | jupyter_paths | {"PATH": os.defpath},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            yield next(line.split()[-1] for line in server.stdout if line.startswith("JupyterLab"))
        finally:
            server.terminate()
