"""Feedback withholds shared answers while any student can still submit."""

import itertools
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from slrtools.cli import main
from slrtools.course.directory import Course
from slrtools.course.policy.extensions import update_extensions
from slrtools.demo import students
from slrtools.homework.variants import compute_variant_index
from tests.support.operations import read_result

pytestmark = pytest.mark.slow

# Wrong on the slope (a number), on `meaning` (a choice) and on `scatter` (a function).
STUDENT = "mlopez"
VARIANT_COUNT = 32
SLOPE_MISTAKE = "You probably swapped x and y"
CHOICE_REASON = "Single days scatter about it"
FUNCTION_MISTAKE = "divide by n − 2"
EMBARGO_NOTICE = "will follow"
NEXT_MONTH = (datetime.now(UTC) + timedelta(days=30)).replace(hour=17, minute=0)


@pytest.fixture
def course(demo_course_copy):
    settings_path = demo_course_copy.root / "course.toml"
    text = settings_path.read_text(encoding="utf-8")
    text = re.sub(r'hw01 = ".*"', 'hw01 = "2026-02-05 23:59"', text)
    settings_path.write_text(f"show_right_values = true\n{text}", encoding="utf-8")
    return Course.open(demo_course_copy.root)


@pytest.fixture
def run_slr(runner):
    def run_command(course, *arguments):
        arguments = [*map(str, arguments), "--course", str(course.root)]
        return CliRunner().invoke(main, arguments, obj=[runner], catch_exceptions=False).output

    return run_command


def run_export(course):
    options = ["--partial", "--out", str(course.root / "to-upload"), "--course", str(course.root)]
    return CliRunner().invoke(main, ["export", "hw01", *options], catch_exceptions=False).output


def read_page(course):
    return (course.get_feedback_path(STUDENT, "hw01")).read_text(encoding="utf-8")


def read_canvas_file(course):
    with ZipFile(course.root / "to-upload" / "feedback.zip") as archive:
        (name,) = (name for name in archive.namelist() if name.startswith("lopez"))
        return archive.read(name).decode()


def get_expected_value(course, grade_id):
    return read_result(course, STUDENT, "hw01").verdicts["hw01"][grade_id].right_value


def enrol_student(course, *, has_same_variant):
    """Add a student with no submission, and return their id."""
    variant = compute_variant_index("hw01", STUDENT, VARIANT_COUNT)
    student_id = next(
        candidate
        for candidate in map("new{}".format, itertools.count())
        if (compute_variant_index("hw01", candidate, VARIANT_COUNT) == variant) == has_same_variant
    )
    with (course.root / "roster.csv").open("a", encoding="utf-8") as roster:
        roster.write(f"{student_id},New Student,,,\n")
    return student_id


def assert_shared_answers_withheld(text):
    assert CHOICE_REASON not in text
    assert FUNCTION_MISTAKE not in text
    # The correct option appears once, in the list of options.
    assert text.count("Days one degree warmer") == 1
    assert EMBARGO_NOTICE in text
    assert "0 / 3" in text


def assert_nothing_withheld(course, text):
    for expected in (SLOPE_MISTAKE, CHOICE_REASON, FUNCTION_MISTAKE):
        assert expected in text
    assert get_expected_value(course, "slope") in text
    assert text.count("Days one degree warmer") == 2
    assert EMBARGO_NOTICE not in text


def test_export_withholds_only_shared_answers_during_extension(course):
    student_id = enrol_student(course, has_same_variant=False)
    update_extensions(course, "hw01", student_id, due=NEXT_MONTH)
    output = run_export(course)
    assert re.search(rf"withheld .*{student_id}.* After .*{NEXT_MONTH:%b}", output)
    for text in (read_page(course), read_canvas_file(course)):
        assert_shared_answers_withheld(text)
        assert SLOPE_MISTAKE in text
        assert get_expected_value(course, "slope") in text


@pytest.mark.parametrize("open_for", ["same variant", "the student", "the class"])
def test_export_withholds_numbers_of_variant_that_can_be_submitted(course, open_for):
    if open_for == "the class":
        settings_path = course.root / "course.toml"
        text = settings_path.read_text(encoding="utf-8").replace(
            "2026-02-05", f"{NEXT_MONTH:%Y-%m-%d}"
        )
        settings_path.write_text(text, encoding="utf-8")
    elif open_for == "the student":
        update_extensions(course, "hw01", STUDENT, due=NEXT_MONTH)
    else:
        update_extensions(
            course, "hw01", enrol_student(course, has_same_variant=True), due=NEXT_MONTH
        )
    run_export(course)
    page = read_page(course)
    assert_shared_answers_withheld(page)
    assert SLOPE_MISTAKE not in page
    assert get_expected_value(course, "slope") not in page


@pytest.mark.parametrize("reason", ["excused", "no deadline"])
def test_export_withholds_nothing_if_nobody_can_submit(course, reason):
    if reason == "excused":
        update_extensions(course, "hw01", students.EXCUSED, due=NEXT_MONTH)
    else:
        settings_path = course.root / "course.toml"
        text = re.sub(r'hw01 = ".*"', "", settings_path.read_text(encoding="utf-8"))
        settings_path.write_text(text, encoding="utf-8")
    assert "withheld" not in run_export(course)
    assert_nothing_withheld(course, read_page(course))


def test_extend_withholds_at_once_and_grade_restores_after_deadline(course, run_slr):
    run_slr(course, "grade", "hw01")
    assert_nothing_withheld(course, read_page(course))
    run_slr(course, "extend", "hw01", students.MISSING, "--until", f"{NEXT_MONTH:%Y-%m-%d}")
    assert_shared_answers_withheld(read_page(course))
    update_extensions(course, "hw01", students.MISSING, due=datetime.now(UTC) - timedelta(hours=1))
    run_slr(course, "grade", "hw01")
    assert_nothing_withheld(course, read_page(course))


def test_status_asks_for_export_after_last_deadline(course, run_slr):
    update_extensions(course, "hw01", students.TRUNCATED, is_excused=True)
    update_extensions(course, "hw01", students.MISSING, due=NEXT_MONTH)
    run_export(course)
    assert "Next: slr report" in run_slr(course, "status", "hw01")
    update_extensions(course, "hw01", students.MISSING, due=datetime.now(UTC) - timedelta(hours=1))
    assert "Next: slr export" in run_slr(course, "status", "hw01")
    run_export(course)
    assert_nothing_withheld(course, read_canvas_file(course))
    assert "Next: slr report" in run_slr(course, "status", "hw01")


def test_grade_withholds_explanations_under_default_settings(demo_course_copy, run_slr):
    course = demo_course_copy
    update_extensions(course, "hw01", students.MISSING, due=NEXT_MONTH)
    run_slr(course, "grade", "hw01")
    assert_shared_answers_withheld(read_page(course))


def test_generate_feedback_withholds_shared_answers(course):
    update_extensions(course, "hw01", students.MISSING, due=NEXT_MONTH)
    shutil.rmtree(course.root / "feedback")
    command = [sys.executable, "-m", "nbgrader", "generate_feedback", "hw01", "--student", STUDENT]
    subprocess.run(command, cwd=course.root, check=True, capture_output=True)
    assert_shared_answers_withheld(read_page(course))
