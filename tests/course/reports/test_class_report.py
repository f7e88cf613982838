"""The class report, against pandas and SciPy on scores read through nbgrader's own API."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

from slrtools.cli import main
from slrtools.course.policy.extensions import update_extensions
from slrtools.course.reports.class_report import build_report
from slrtools.course.storage.nbgrader_api import open_gradebook
from slrtools.demo import students
from slrtools.demo.answers import CODE_ANSWERS
from tests.support.html import assert_accessible_on_mobile, get_text, read_html, render_report
from tests.support.operations import load_resolver

pytestmark = pytest.mark.slow

GRADE_IDS = ["slope", "intercept", "residuals", "plot", "meaning", "scatter", "interval", "frost"]
POINTS = [2, 2, 2, 2, 2, 3, 3, 4]
SCORED_STUDENTS = [
    student
    for student in students.STUDENTS
    if student.login not in (students.EXCUSED, students.MISSING, students.TRUNCATED)
]


@pytest.fixture
def course(demo_course_copy):
    return demo_course_copy


@pytest.fixture(scope="module")
def scores(demo):
    with open_gradebook(demo.course) as gradebook:
        rows = [
            [gradebook.find_grade(name, "hw01", "hw01", student.login).score for name in GRADE_IDS]
            for student in SCORED_STUDENTS
        ]
    return pd.DataFrame(rows, columns=GRADE_IDS)


def compute_discrimination(scores):
    return [stats.pearsonr(scores[q], scores.drop(columns=q).sum(axis=1))[0] for q in scores]


def test_statistics_match_pandas_and_scipy(demo, scores):
    report, totals = build_report(load_resolver(demo.course, "hw01")), scores.sum(axis=1)
    assert [q.difficulty for q in report.questions] == pytest.approx(
        list(1 - scores.mean() / POINTS)
    )
    assert [q.discrimination for q in report.questions] == pytest.approx(
        compute_discrimination(scores)
    )
    assert (report.mean, report.median) == pytest.approx((totals.mean(), totals.median()))
    assert report.histogram == list(np.histogram(totals, bins=10, range=(0, 20))[0])


def test_most_frequent_mistake_is_first_with_book_section(demo):
    pool = CODE_ANSWERS["residuals-answer"]
    expected_count = sum(
        student.choose_answer("residuals-answer", pool) in pool.incorrect
        for student in SCORED_STUDENTS
    )
    page = read_html(demo.course.root / "reports" / "hw01.html")
    first_item = get_text(page.select_one("#mistakes li"))
    assert f"{expected_count} of 27" in first_item
    assert "subtracted the wrong way round" in first_item
    assert "Teach again: Chapter 3, “Fitted values and residuals”" in first_item
    assert "Mistake: chose “" in get_text(page.main)
    assert not any(student.login in str(page) for student in students.STUDENTS)


def test_totals_exclude_partly_marked_question(course, scores):
    with open_gradebook(course) as gradebook:
        gradebook.find_grade("frost", "hw01", "hw01", SCORED_STUDENTS[0].login).manual_score = None
        gradebook.db.commit()
    report, auto_scores = build_report(load_resolver(course, "hw01")), scores.drop(columns="frost")
    *others, written = report.questions
    assert (report.max_score, report.mean) == pytest.approx((16, auto_scores.sum(axis=1).mean()))
    assert [q.discrimination for q in others] == pytest.approx(compute_discrimination(auto_scores))
    assert written.difficulty == pytest.approx(1 - scores.frost[1:].mean() / 4)
    assert "26 of 27 marked" in get_text(render_report(course, "hw01").main)


def test_report_accepts_one_scored_student_and_rejects_none(course):
    update_extensions(
        course, "hw01", *(student.login for student in SCORED_STUDENTS[1:]), is_excused=True
    )
    assert {q.discrimination for q in build_report(load_resolver(course, "hw01")).questions} == {
        None
    }
    assert "With 1 student," in get_text(render_report(course, "hw01").main)

    update_extensions(course, "hw01", SCORED_STUDENTS[0].login, is_excused=True)
    result = CliRunner().invoke(main, ["report", "hw01", "--course", str(course.root)])
    assert (result.exit_code, "No one has a score" in result.output) == (1, True)


def test_report_is_accessible_on_mobile(demo, page):
    assert_accessible_on_mobile(page, demo.course.root / "reports" / "hw01.html")


def test_report_names_unreadable_source_notebook(course):
    (course.get_source_path("hw01") / "hw01.ipynb").write_text("{", encoding="utf-8")
    result = CliRunner().invoke(main, ["report", "hw01", "--course", str(course.root)])
    assert (result.exit_code, "hw01.ipynb" in result.output) == (1, True)
