"""Feedback pages of an assert-based assignment."""

import shutil
import subprocess
import sys
from importlib.resources import files

import pytest

from slrtools.course.policy.extensions import update_extensions
from slrtools.course.storage.nbgrader_api import open_gradebook
from tests.support.html import get_text, read_html, render_feedback
from tests.support.operations import run_grading, write_feedback
from tests.support.payloads import PNG_BASE64

pytestmark = pytest.mark.slow


@pytest.fixture
def course(feedback_course_copy):
    return feedback_course_copy


def update_grade(course, student, grade_id, **values):
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade(grade_id, "ps", "ps", student)
        for name, value in {"needs_manual_grade": False, **values}.items():
            setattr(grade, name, value)
        gradebook.db.commit()


def test_total_excludes_unmarked_answers(course):
    page = render_feedback(course, "ps", "ann")
    assert get_text(page.select_one(".total")) == "3 / 3 so far"
    assert "worth 7 more" in get_text(page.select_one("#summary"))
    assert [get_text(m) for m in page.select(".marks")] == ["✓ 3 / 3", *["Not marked yet"] * 2]


def test_question_shows_prompt_answer_and_collapsed_code(course):
    page = render_feedback(course, "ps", "ann")
    doubling, explaining, _ = page.select("article")
    assert [get_text(h) for h in page.select("article > header h3")] == [
        "Doubling",
        "Explaining",
        "Tidiness",
    ]
    assert get_text(doubling.select_one("math")) == "2x"
    assert "mine 42" in get_text(doubling.details)
    assert "A note of my own" in get_text(doubling.details)
    assert get_text(explaining.select_one(".answer")) == "When 0<x."
    assert page.select_one("img")["src"] == f"data:image/png;base64,{PNG_BASE64}"


def test_page_shows_manual_scores_extra_credit_and_comments(course):
    update_grade(course, "bob", "others", manual_score=1.5)
    update_grade(course, "bob", "tidy", manual_score=3, extra_credit=0.25)
    with open_gradebook(course) as gradebook:
        gradebook.find_comment("double", "ps", "ps", "bob").manual_comment = "That is $x^2$."
        gradebook.db.commit()
    page = render_feedback(course, "ps", "bob")
    doubling, explaining, tidiness = map(get_text, page.select("article"))
    assert get_text(page.select_one(".total")) == "5.75 / 10"
    assert "set this mark to 1.5, in place of the automatic 0" in doubling
    assert "That is x2." in doubling
    assert "No answer was found" in explaining
    assert "comment" not in explaining
    assert "0.25 of extra credit" in tidiness


@pytest.mark.parametrize(
    ("student", "expected"),
    [("cy", "This is not a zero"), ("di", "No work was received"), ("bob", "You are excused")],
)
def test_page_has_no_score_if_student_is_unresolved_missing_or_excused(course, student, expected):
    update_extensions(course, "ps", "bob", is_excused=True)
    page = render_feedback(course, "ps", student)
    assert expected in get_text(page.main)
    assert not any(map(str.isdigit, get_text(page.main)))


@pytest.mark.parametrize("student", ["ann", "bob"])
def test_page_omits_solutions_and_hidden_tests(feedback_course, student):
    html = (feedback_course.get_feedback_path(student, "ps")).read_text(encoding="utf-8")
    assert "Doubling" in html
    assert "SECRET" not in html
    assert "double(7)" not in html


def test_page_runs_no_script_without_content_security_policy(course, browser, payload_requests):
    with browser.new_context(bypass_csp=True) as context:
        page = context.new_page()
        page.goto(write_feedback(course, "ps", "eve").path.as_uri())
        assert page.locator("article").count() == 3
        assert page.locator("img[src^='data:image/svg']").count() >= 1
        assert page.locator("script, iframe, input, a[href^='javascript' i]").count() == 0
        assert (page.evaluate("window.ran"), payload_requests) == (None, [])


def test_generate_feedback_writes_page_and_copies_no_files(course, runner):
    shutil.copy(files("slrtools.demo") / "course" / "nbgrader_config.py", course.root)
    run_grading(course, "ps", runners=[runner])
    shutil.rmtree(course.root / "feedback")
    (course.get_autograded_path("bob", "ps") / "answers.txt").write_text("SECRET", encoding="utf-8")
    command = [sys.executable, "-m", "nbgrader", "generate_feedback", "ps"]
    subprocess.run(command, cwd=course.root, check=True, capture_output=True)
    [page] = course.get_feedback_path("bob", "ps").parent.iterdir()
    assert get_text(read_html(page).select_one(".total")) == "1 / 7 so far"
    assert "SECRET" not in page.read_text(encoding="utf-8")
