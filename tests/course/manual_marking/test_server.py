"""The server of ``slr mark``. tests/end_to_end/test_formgrader.py tests its pages."""

import json
import re
import socket
from datetime import UTC, datetime
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from slrtools.cli import main
from slrtools.course.storage.nbgrader_api import open_gradebook
from tests.support.formgrader import serve_formgrader
from tests.support.html import get_text, read_html

pytestmark = pytest.mark.slow


def save_score(server, grade_uuid, score):
    url = urlsplit(server.url)
    connection = HTTPConnection(url.netloc)
    body = json.dumps({"manual_score": score})
    # The page is rewritten after the response, and before the server reads the next request.
    for method in ("PUT", "GET"):
        path = f"/formgrader/api/grade/{grade_uuid}?{url.query}"
        connection.request(method, path, body if method == "PUT" else None)
        with connection.getresponse() as response:
            assert (response.status, json.load(response)["manual_score"]) == (200, score)
    connection.close()


def test_saved_score_redacts_feedback_after_deadline_is_extended(demo_course_copy, tmp_path):
    course, settings_path = demo_course_copy, demo_course_copy.root / "course.toml"
    page_path, mistake = course.get_feedback_path("mlopez", "hw01"), "swapped x and y"
    with open_gradebook(course) as gradebook:
        grade_uuid = gradebook.find_grade("frost", "hw01", "hw01", "mlopez").id
    with serve_formgrader(course, "hw01", tmp_path) as server:
        save_score(server, grade_uuid, 0.5)
        assert mistake in get_text(read_html(page_path))

        deadline = f'hw01 = "{datetime.now(UTC).year + 1}-02-05 23:59"'
        content = re.sub(r'hw01 = ".*"', deadline, settings_path.read_text(encoding="utf-8"))
        settings_path.write_text(content, encoding="utf-8")
        save_score(server, grade_uuid, 1.5)
    text = get_text(read_html(page_path))
    assert "1.5 / 4" in text
    assert mistake not in text


def test_mark_rejects_port_in_use(feedback_course_copy):
    course = feedback_course_copy
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
        result = CliRunner().invoke(main, ["mark", "--port", port, "--course", str(course.root)])
    assert (result.exit_code, f"Port {port}" in result.output) == (1, True)


def test_mark_rejects_course_without_scores(tmp_path):
    (tmp_path / "source").mkdir()
    result = CliRunner().invoke(main, ["mark", "--course", str(tmp_path)])
    assert "nothing to mark yet" in result.output
    assert [path.name for path in tmp_path.iterdir()] == ["source"]
