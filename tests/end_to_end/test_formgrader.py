"""``slr mark`` in Chromium, on a course that has no nbgrader_config.py."""

import csv
import shutil
import signal
from zipfile import ZipFile

import pytest

from slrtools.course.directory import Course
from slrtools.course.storage.nbgrader_api import open_gradebook
from tests.support.formgrader import serve_formgrader
from tests.support.html import get_text, read_html
from tests.support.operations import run_export

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def formgrader(feedback_course, tmp_path_factory):
    home_directory = tmp_path_factory.mktemp("formgrader")
    course = Course.open(shutil.copytree(feedback_course.root, home_directory / "a course"))
    with serve_formgrader(course, "ps", home_directory) as server:
        yield server


def open_submission(page, formgrader, student):
    with open_gradebook(formgrader.course) as gradebook:
        id = gradebook.find_submission_notebook("ps", "ps", student).id
    page.goto(formgrader.url)
    page.goto(f"{formgrader.origin}/formgrader/submissions/{id}/")
    page.wait_for_function("() => formgrader.grades.loaded && formgrader.comments.loaded")


def get_put_body(response):
    return response.request.post_data if response.request.method == "PUT" else ""


def test_marking_page_shows_formulas_and_rubrics_without_external_requests(formgrader, page):
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    open_submission(page, formgrader, "ann")
    assert page.locator(".nbgrader_cell math").first.bounding_box()["width"] > 10
    model_answer, mark_scheme = page.locator("aside.for-marker").all_inner_texts()
    assert "SECRET model answer" in model_answer
    assert "SECRET mark scheme" in mark_scheme
    assert page.evaluate("document.querySelector('img[src$=\"badge.png\"]').naturalWidth") == 1
    assert [url for url in requests if not url.startswith((formgrader.origin, "data:"))] == []
    assert page.evaluate("document.activeElement.id") == "why"
    assert errors == []


@pytest.mark.parametrize("is_graded_by_nbgrader", [False, True])
def test_marking_page_runs_no_student_script(
    formgrader, browser, payload_requests, is_graded_by_nbgrader
):
    if is_graded_by_nbgrader:
        shutil.copy(
            formgrader.course.get_submitted_path("eve", "ps") / "ps.ipynb",
            formgrader.course.get_autograded_path("eve", "ps"),
        )
    with browser.new_context(bypass_csp=True) as context:
        page = context.new_page()
        open_submission(page, formgrader, "eve")
        assert page.locator("input.score").count() == 4
        assert page.locator("iframe, a[href^='javascript' i]").count() == 0
        assert (page.evaluate("window.ran"), payload_requests) == (None, [])


def test_marking_page_shows_review_reason_of_unreadable_file(formgrader, page):
    open_submission(page, formgrader, "cy")
    assert "is a PDF" in page.locator(".alert-danger").first.inner_text()
    open_submission(page, formgrader, "ann")
    assert page.locator(".alert-danger").count() == 0


def test_generate_feedback_button_writes_page_without_private_text(formgrader, page):
    directory = formgrader.course.get_feedback_path("bob", "ps").parent
    shutil.rmtree(directory)
    page.goto(formgrader.url)
    page.goto(f"{formgrader.origin}/formgrader/manage_submissions/ps")
    with page.expect_response("**/generate_feedback") as response:
        page.locator("tr", has_text="bob").locator(".generate-feedback a").click()
    assert response.value.json()["success"]
    assert page.evaluate("window.ran") is None  # The list includes Eve's name.
    [page_path] = directory.iterdir()
    assert get_text(read_html(page_path).select_one(".total")) == "1 / 7 so far"
    assert "SECRET" not in page_path.read_text(encoding="utf-8")


def test_manage_assignments_lists_homework(formgrader, page):
    page.goto(formgrader.url)
    page.get_by_role("link", name="Manage Assignments").click()
    assert page.locator("#main-table td.name").inner_text() == "ps"


def test_request_without_token_redirects_to_login(formgrader, page):
    page.goto(f"{formgrader.origin}/formgrader/gradebook/ps")
    assert "/login" in page.url


def test_saved_scores_and_comments_appear_in_feedback_and_export(formgrader, page, tmp_path):
    """This test must be last, since it stops the server."""
    open_submission(page, formgrader, "ann")
    for selector, text in [("#why", "2.5"), ("#tidy", "3"), ("#why-comment", "Say *why* $x>0$.")]:
        with page.expect_response(
            lambda response, text=text: f'"{text}"' in get_put_body(response)
        ):
            page.fill(selector, text)
            page.press(selector, "Escape")
    formgrader.process.send_signal(signal.SIGINT)
    assert formgrader.process.wait(60) == 0
    log = formgrader.log_path.read_text()
    assert "nbgrader_config" not in log
    assert "Unwritable directory" not in log

    course = formgrader.course
    feedback = read_html(course.get_feedback_path("ann", "ps"))
    assert get_text(feedback.select_one(".total")) == "8.5 / 10"
    assert "Say why x>0." in get_text(feedback.main)

    run_export(course, "ps", tmp_path, partial=True)
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as sheet:
        assert "8.5" in next(row for row in csv.reader(sheet) if "ann" in row)
    with ZipFile(tmp_path / "feedback.zip") as archive:
        [html] = (archive.read(name) for name in archive.namelist() if "ann" in name)
    assert b"Say <em>why</em>" in html
    assert b"SECRET" not in html
