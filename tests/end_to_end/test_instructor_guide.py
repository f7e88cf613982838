"""Run the commands in docs/instructors.md on a class of four."""

import csv
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from slrtools.cli import main
from slrtools.course.directory import Course
from tests.support.courses import KEYED_HOMEWORK, REPOSITORY, build_solution
from tests.support.html import get_text, read_html

pytestmark = pytest.mark.slow

GUIDE = (REPOSITORY / "docs" / "instructors.md").read_text(encoding="utf-8")
GRADE_SHEET = """\
Student,ID,SIS Login ID,Section,Homework 3 (777)
Points Possible,,,,100
"Doe, Ann",1,adoe,A,
"Li, Bo",2,bli,A,
"Roe, Cy",3,croe,A,
"Fox, Di",4,dfox,A,
"""


def read_code_blocks(language):
    """Return the guide's ``language`` code, with past dates so that no deadline is open."""
    code = "".join(re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE))
    return re.sub(r"\b20\d\d\b", "2026", code)


def write_download(course):
    """Write Ann's correct submission, and Cy's, which is late and regresses x on y."""
    swapped_answers = {"slope-answer": "b1 = np.polyfit(y, x, 1)[0]"}
    with ZipFile("submissions.zip", "w") as archive:
        archive.writestr("doeann_1_91_hw03.ipynb", build_solution(course, "adoe").encode())
        archive.writestr(
            "roecy_LATE_3_93_hw03.ipynb", build_solution(course, "croe", **swapped_answers).encode()
        )


def mark_written_answers(arguments, page):
    """Score both written answers with the guide's shortcuts. Yield each (given, expected) slope."""
    command = [sys.executable, "-m", "slrtools", *arguments, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline().split()[-1])
            page.get_by_text("Submission #1").click()
            for _ in range(2):
                page.wait_for_function("() => document.activeElement?.id === 'explain'")
                page.wait_for_function("() => formgrader.grades.loaded")
                slope = page.locator(".answers tr", has_text="Question 7").locator("td")
                yield [float(text) for text in slope.all_inner_texts()[1:]]
                page.keyboard.type("3")
                with page.expect_response(lambda response: response.request.method == "PUT"):
                    page.keyboard.press("Tab")
                with page.expect_navigation():
                    page.keyboard.press("Control+.")
        finally:
            server.send_signal(signal.SIGINT)


@pytest.mark.skipif(sys.platform != "linux", reason="the guide's grading is confined")
def test_guide_commands_export_expected_grades(tmp_path, monkeypatch, page, runner):
    monkeypatch.chdir(tmp_path)
    course = Course(tmp_path / "assignments")
    shutil.copytree(
        REPOSITORY / "assignments" / "source" / KEYED_HOMEWORK,
        course.get_source_path(KEYED_HOMEWORK),
    )
    for config_path in REPOSITORY.glob("assignments/nbgrader_config.*"):
        shutil.copy(config_path, course.root)
    (course.root / "course.toml").write_text(
        "variants = 2\n" + read_code_blocks("toml"), encoding="utf-8"
    )
    Path("grades-from-lms.csv").write_text(GRADE_SHEET, encoding="utf-8")

    for line in read_code_blocks("sh").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "slr"
        if arguments[0] == "mark":
            slopes = list(mark_written_answers(arguments, page))
            continue
        if arguments[0] == "grade":
            write_download(course)
        result = CliRunner().invoke(main, arguments, obj=[runner], catch_exceptions=False)
        # The written answers are unmarked, so grading cannot export yet.
        assert result.exit_code == (arguments[0] == "grade"), result.output

    assert sorted(given == pytest.approx(expected, abs=0.001) for given, expected in slopes) == [
        0,
        1,
    ]
    with Path("to-upload/hw03/grades.csv").open(encoding="utf-8-sig") as sheet:
        grades = {row["ID"]: row["Homework 3 (777)"] for row in csv.DictReader(sheet)}
    assert grades == {"1": "100", "2": "EX", "3": f"{100 * 36 / 38 * 0.9:.2f}"}
    feedback = read_html(course.get_feedback_path("croe", KEYED_HOMEWORK))
    assert "swapped x and y" in get_text(feedback.main)
    assert "your own answer for Question 7" in get_text(feedback.main)
    assert feedback.select("a[href^='https://example.edu/regression/book/03-']")
    assert "1 of 2" in get_text(read_html(course.root / "reports" / f"{KEYED_HOMEWORK}.html").main)
