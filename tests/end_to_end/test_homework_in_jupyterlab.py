"""Release a homework, complete it in JupyterLab, and grade it with `slr` and with nbgrader."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from slrtools.course.directory import Course
from slrtools.course.storage.gradebook import read_scores
from tests.support.jupyterlab import replace_cell_source

pytestmark = pytest.mark.slow

ASSIGNMENTS_DIRECTORY = Path(__file__).parents[2] / "assignments"
TIMEOUT_MS = 120_000

# In the order of the answer cells. `{text}` is replaced by the letter of the option with that text.
CORRECT_ANSWERS = [
    "rule_score = ((y - data.rule_intercept - data.rule_slope * x) ** 2).sum()",
    'derivative = "2*x*(a0 + a1*x - y)"',
    'mean_score = "{whatever the data}"',
    "u, v = x - x.mean(), y - y.mean()\nworking = np.array([u, v, u * u, u * v]).T[:3]",
    "sxx = u @ u",
    "sxy = u @ v",
    "b1 = np.polyfit(x, y, 1)[0]",
    "b0 = y.mean() - b1 * x.mean()",
    "fig, ax = plt.subplots()\nax.plot(x, y, 'o', x, b0 + b1 * x)\nax.set(xlabel='C', ylabel='km')",
    "residuals = y - b0 - b1 * x",
    "def least_squares(x, y): return np.polyfit(x, y, 1)[::-1]",
    "tomorrow = b0 + b1 * data.forecast",
    "slope_f = b1 * 5 / 9",
    'unchanged = "{The residuals}, {The correlation}, {The fitted}"',
    "bus_slope = data.bus_r * data.bus_y_sd / data.bus_x_sd",
]
# The slope of x on y loses its 2 points and no others; the last question, worth 3, is omitted.
PARTIAL_ANSWERS = [
    text.replace("np.polyfit(x, y, 1)[0]", "np.polyfit(y, x, 1)[0]")
    for text in CORRECT_ANSWERS[:-1]
]
PRIVATE_STRINGS = (
    "hw.key",
    "def draw",
    "BEGIN SOLUTION",
    "Model answer",
    "Rubric",
    "np.sum(dx * dy)",
)


def run_module(module, *arguments, course):
    process = subprocess.run(
        [sys.executable, "-m", module, *arguments],
        cwd=course.root,
        env=os.environ | {"PATH": os.defpath},
        capture_output=True,
        encoding="utf-8",
    )
    assert process.returncode == 0, process.stdout + process.stderr


def complete_notebook(page, url, student, answers):
    page.goto(url)
    notebook = page.locator(".jp-NotebookPanel:visible")
    notebook.get_by_role("heading", name="Homework 3").wait_for()
    page.get_by_text("| Idle").wait_for()
    cells = notebook.locator(".jp-CodeCell")
    assert not cells.first.locator(".cm-content").is_visible(), "the data cell should be collapsed"
    replace_cell_source(cells.filter(has_text='student_id = ""'), f'student_id="{student}"')
    notebook.get_by_role("heading", name="Homework 3").click()

    def find_letter(match):
        option = notebook.locator(".slr-notice div", has_text=match[1])
        return option.inner_text()[0].lower()

    blank_cell = notebook.locator(".jp-CodeCell.jp-mod-active", has_text="NotImplementedError")
    for answer in answers:
        while not blank_cell.count():
            page.keyboard.press("Shift+Enter")
        replace_cell_source(blank_cell, re.sub(r"\{(.+?)\}", find_letter, answer))
        page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")
    recorded = notebook.get_by_text("It has the right form")
    expect(recorded).to_have_count(len(answers), timeout=TIMEOUT_MS)
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")


def read_auto_scores(course):
    scores = read_scores(course, "hw03")
    return {
        student: {score.grade_id: score.auto_score for score in student_scores}
        for student, student_scores in scores.items()
    }


def test_notebooks_completed_in_jupyterlab_get_expected_scores_from_slr_and_nbgrader(
    lab_url, page, book_directory, tmp_path
):
    root = tmp_path / "course"
    shutil.copytree(ASSIGNMENTS_DIRECTORY / "source" / "hw03", root / "source" / "hw03")
    for config in ASSIGNMENTS_DIRECTORY.glob("nbgrader_config.*"):
        shutil.copy(config, root)
    (root / "course.toml").write_text('seed = "lab"\nvariants = 8\n', encoding="utf-8")
    course = Course.open(root)
    run_module("slrtools", "release", "hw03", course=course)
    released_path = course.get_release_path("hw03") / "hw03.ipynb"

    page.context.set_default_timeout(TIMEOUT_MS)
    for student, answers in {
        "correct": CORRECT_ANSWERS,
        "partial": PARTIAL_ANSWERS,
        "blank": [],
    }.items():
        notebook_path = Path(shutil.copy(released_path, book_directory / f"{student}.ipynb"))
        if answers:
            url = re.sub(r"/tree/.*\?", f"/tree/{notebook_path.name}?reset&", lab_url)
            complete_notebook(page, url, student, answers)
        course.get_submitted_path(student, "hw03").mkdir(parents=True)
        shutil.copy(notebook_path, course.get_submitted_path(student, "hw03") / "hw03.ipynb")

    nbgrader_course = Course(shutil.copytree(root, tmp_path / "nbgrader_course"))
    run_module("slrtools", "grade", "hw03", course=course)
    run_module("nbgrader", "autograde", "hw03", course=nbgrader_course)
    scores = read_auto_scores(course)
    assert scores == read_auto_scores(nbgrader_course)
    totals = {student: sum(filter(None, points.values())) for student, points in scores.items()}
    assert totals == {"correct": 35, "partial": 30, "blank": 0}

    feedback_paths = {student: course.get_feedback_path(student, "hw03") for student in scores}
    assert "swapped x and y" in feedback_paths["partial"].read_text(encoding="utf-8")
    for path in [released_path, *feedback_paths.values()]:
        assert [text for text in PRIVATE_STRINGS if text in path.read_text(encoding="utf-8")] == []
