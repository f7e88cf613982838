"""Time `slr grade` against stock `nbgrader autograde` plus `generate_feedback`.

Both grade the same assert-based assignment: ten questions with hidden tests, two plots and a
written answer, submitted by a synthetic class with some wrong answers. Requires Linux.

    python benchmarks/grading.py --students 100
    python benchmarks/grading.py --students 1000 --no-stock
"""

import compileall
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import click
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import slrtools
from slrtools.course.directory import Course
from slrtools.course.storage.gradebook import read_scores

SETUP_CODE = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

rng = np.random.default_rng(1)
table = pd.DataFrame({"x": rng.uniform(0, 10, 60)})
table["y"] = 3 + 2 * table.x + rng.normal(0, 2, 60)
x, y, n = table.x, table.y, len(table)
line = stats.linregress(x, y)"""
# Each question's name, a correct answer, and the expected value in its hidden test.
QUESTIONS = [
    ("x_mean", "x.sum() / n", "x.mean()"),
    ("y_mean", "y.sum() / n", "y.mean()"),
    ("sxx", "((x - x.mean()) ** 2).sum()", "n * np.var(x)"),
    ("sxy", "((x - x.mean()) * y).sum()", "n * np.var(x) * line.slope"),
    ("slope", "sxy / sxx", "line.slope"),
    ("intercept", "y_mean - slope * x_mean", "line.intercept"),
    ("s2", "np.polyfit(x, y, 1, full=True)[1][0] / (n - 2)", "line.stderr**2 * n * np.var(x)"),
    ("r", "x.corr(y)", "line.rvalue"),
    ("slope_se", "(s2 / sxx) ** 0.5", "line.stderr"),
    ("t", "stats.t.ppf(0.975, n - 2)", "stats.t.isf(0.025, 58)"),
]
PLOT_CODE = {
    "intercept": "plt.scatter(x, y)\nplt.plot(x, intercept + slope * x)\nplt.show()",
    "s2": "plt.scatter(x, y - intercept - slope * x)\nplt.axhline(0)\nplt.show()",
}


class ResourceUsage(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_mb: float
    """Of the largest single process."""


def run_commands(course: Course, *commands: str) -> ResourceUsage:
    """Run each of ``commands``, a module name and its arguments, in the root of ``course``."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start_time, cpu_seconds, peak_mb = time.perf_counter(), 0.0, 0.0
    for command in commands:
        arguments = [sys.executable, "-m", *command.split()]
        log_path = course.root / "log.txt"
        with log_path.open("wb") as file:
            process = subprocess.Popen(
                arguments, cwd=course.root, env=environment, stdout=file, stderr=file
            )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output = log_path.read_text(encoding="utf-8")
            raise click.ClickException(f"{command} failed:\n{output}")
        cpu_seconds += usage.ru_utime + usage.ru_stime
        peak_mb = max(peak_mb, usage.ru_maxrss / 1024)
    return ResourceUsage(time.perf_counter() - start_time, cpu_seconds, peak_mb)


def set_nbgrader_metadata(
    cell: nbformat.NotebookNode, grade_id: str, **roles: float
) -> nbformat.NotebookNode:
    flags = {"grade": False, "solution": False, "locked": False}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": grade_id, **flags, **roles}
    return cell


def create_course(course: Course, student_count: int) -> None:
    cells = [set_nbgrader_metadata(new_code_cell(SETUP_CODE), "setup", locked=True)]
    for name, _, expected in QUESTIONS:
        test = (
            f"assert np.ndim({name}) == 0\n### BEGIN HIDDEN TESTS\n"
            f"assert np.isclose({name}, {expected})\n### END HIDDEN TESTS"
        )
        cells += [
            new_markdown_cell(f"### Find {name}\n\nIn $y = \\beta_0 + \\beta_1 x$, find `{name}`."),
            set_nbgrader_metadata(new_code_cell("pass"), name, solution=True),
            set_nbgrader_metadata(
                new_code_cell(test), f"{name}-test", grade=True, locked=True, points=1
            ),
        ]
    cells.append(
        set_nbgrader_metadata(new_markdown_cell("Yes."), "why", grade=True, solution=True, points=2)
    )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    course.get_source_path("ps").mkdir(parents=True)
    source = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(source, course.get_source_path("ps") / "ps.ipynb")
    (course.root / "nbgrader_config.py").touch()
    run_commands(course, "nbgrader generate_assignment ps --quiet")

    notebook = nbformat.read(course.get_release_path("ps") / "ps.ipynb", as_version=4)
    cells_by_id = {
        cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in notebook.cells
    }
    rng = random.Random(0)
    for index in range(student_count):
        for name, answer, _ in QUESTIONS:
            error_term = f" + {rng.random():.3f} + 1" if rng.random() < 0.12 else ""
            cells_by_id[name].source = f"{name} = {answer}{error_term}\n{PLOT_CODE.get(name, name)}"
        cells_by_id["why"].source = f"The line fits well, says student {index}."
        directory = course.get_submitted_path(f"s{index:04}", "ps")
        directory.mkdir(parents=True)
        nbformat.write(notebook, directory / "ps.ipynb")


def print_usage(name: str, usage: ResourceUsage, student_count: int) -> None:
    click.echo(
        f"{name:<24}{usage.wall_seconds:8.1f}{usage.cpu_seconds:8.1f}"
        f"{usage.cpu_seconds / student_count:12.3f}{usage.peak_mb:9.0f}"
    )


@click.command(help=__doc__)
@click.option(
    "--students", "student_count", type=click.IntRange(min=1), default=100, show_default=True
)
@click.option(
    "--stock/--no-stock", "runs_stock", default=True, help="Whether to run stock nbgrader too."
)
def main(student_count: int, runs_stock: bool) -> None:
    compileall.compile_dir(Path(slrtools.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as temp_directory:
        course = Course(Path(temp_directory, "ours"))
        create_course(course, student_count)
        stock_course = Course(shutil.copytree(course.root, Path(temp_directory, "stock")))
        click.echo(f"{student_count} submissions on {len(os.sched_getaffinity(0))} cores")
        click.echo(f"{'':<24}  wall s   CPU s  CPU s each  peak MB")
        usage = run_commands(course, "slrtools grade ps")
        print_usage("slr grade", usage, student_count)
        repeat_usage = run_commands(course, "slrtools grade ps")
        print_usage("again, nothing changed", repeat_usage, student_count)
        if not runs_stock:
            return
        stock_usage = run_commands(
            stock_course, "nbgrader autograde ps --quiet", "nbgrader generate_feedback ps --quiet"
        )
        print_usage("stock nbgrader", stock_usage, student_count)
        scores = read_scores(course, "ps")
        if scores != read_scores(stock_course, "ps"):
            raise click.ClickException("The cell scores differ.")
        auto_scores = [
            score.auto_score
            for student_scores in scores.values()
            for score in student_scores
            if not score.is_manually_graded
        ]
        click.echo(f"All {len(auto_scores)} cell scores agree; {auto_scores.count(0)} are zero.")
        wall_ratio = stock_usage.wall_seconds / usage.wall_seconds
        cpu_ratio = stock_usage.cpu_seconds / usage.cpu_seconds
        click.echo(f"{wall_ratio:.1f}× in wall time, {cpu_ratio:.1f}× in CPU")


if __name__ == "__main__":
    main()
