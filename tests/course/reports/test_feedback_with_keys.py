"""Feedback pages of a homework with keys, from the demo's course."""

import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from slrtools.demo import students
from slrtools.errors import UserError
from slrtools.marking.verdict import Mistake
from tests.support.html import assert_accessible_on_mobile, get_text, read_html, render_feedback
from tests.support.operations import load_state, read_result

pytestmark = pytest.mark.slow

# This student is late, and regressed x on y.
STUDENT = students.LATE


def get_page_path(demo, student):
    return demo.course.get_feedback_path(student, "hw01")


def test_page_names_mistake_and_carried_error(demo):
    slope, intercept, *_, written = map(
        get_text, read_html(get_page_path(demo, STUDENT)).select("article")
    )
    assert "✗ 0 / 2" in slope
    assert "You probably swapped x and y" in slope
    assert "Read: Chapter 3, “The slope and the intercept”" in slope
    assert "✓ 2 / 2" in intercept
    assert "Error carried forward" in intercept
    assert "Say too what the line predicts" in written


def test_total_shows_late_penalty_unless_deadline_is_extended(demo):
    summary = get_text(read_html(get_page_path(demo, STUDENT)).select_one("#summary"))
    assert "13.5 / 20" in summary
    assert "You earned 15, less a late penalty of 1.5" in summary
    assert "penalty" not in get_text(read_html(get_page_path(demo, students.EXTENDED)).main)


def test_page_lists_repairs_and_stopped_cells(demo):
    assert "coffee FINAL (2).ipynb" in get_text(
        read_html(get_page_path(demo, students.RENAMED)).main
    )
    assert "called exit()" in get_text(read_html(get_page_path(demo, students.CRASHED)).main)


def test_pages_omit_keys_rubrics_and_encoded_variants(demo):
    paths = list(demo.course.root.glob("feedback/*/hw01/*"))
    assert len(paths) == 28
    for path in paths:
        html = path.read_text(encoding="utf-8")
        for private_text in (
            "hw.key",
            "def generate",
            "1 point:",
            "for most students",
            "variants=",
        ):
            assert private_text not in html


def test_canvas_notebooks_are_valid_and_omit_private_text(demo):
    with ZipFile(demo.course.root / "to-upload" / "feedback.zip") as archive:
        texts = [archive.read(name).decode() for name in archive.namelist()]
    assert len(texts) == 27
    for text in texts:
        nbformat.validate(json.loads(text))
        for private_text in ("hw.key", "def generate", "1 point:", "Homework(", "variants="):
            assert private_text not in text


def test_expected_values_and_links_follow_course_settings(demo, demo_course_copy):
    course = demo_course_copy
    expected = read_result(demo.course, STUDENT, "hw01").verdicts["hw01"]["slope"].right_value
    default_page = read_html(get_page_path(demo, STUDENT))
    assert expected not in get_text(default_page.main)
    assert default_page.article.a["href"].startswith(Path("_build/html").resolve().as_uri())

    settings_path = course.root / "course.toml"
    (course.root / "extensions.csv").write_text("homework,student\n", encoding="utf-8")
    settings_path.write_text("", encoding="utf-8")
    unlinked = render_feedback(course, "hw01", STUDENT).article
    assert unlinked.a is None
    assert "Read: Chapter 3, “The slope and the intercept”" in get_text(unlinked)

    content = 'show_right_values = true\nbook_url = "https://example.org/slr/index.html"\n'
    settings_path.write_text(content, encoding="utf-8")
    slope = render_feedback(course, "hw01", STUDENT).article
    assert f"The right answer: {expected}" in get_text(slope)
    link = "https://example.org/slr/book/03-least-squares.html#slope-and-intercept"
    assert slope.a["href"] == link

    settings_path.write_text('book_url = "example.org/slr"', encoding="utf-8")
    with pytest.raises(UserError, match="must begin with https"):
        render_feedback(course, "hw01", STUDENT)


@pytest.mark.parametrize(("sentence", "expected"), [("Not right.", ["Not right."]), ("", [])])
def test_mistake_has_paragraph_unless_its_sentence_is_empty(demo_course_copy, sentence, expected):
    state = load_state(demo_course_copy, "hw01")
    result = state.get_result(STUDENT)
    verdicts = result.verdicts["hw01"]
    verdicts["slope"] = replace(verdicts["slope"], mistakes=(Mistake("other", sentence),))
    state.save_result(STUDENT, result)
    paragraphs = render_feedback(demo_course_copy, "hw01", STUDENT).article.select(".why p")
    assert list(map(get_text, paragraphs)) == ["Not right.", *expected]


def test_page_is_accessible_on_mobile(demo, page):
    assert_accessible_on_mobile(page, get_page_path(demo, STUDENT))
    assert page.evaluate("document.querySelector('img').naturalWidth") > 100
