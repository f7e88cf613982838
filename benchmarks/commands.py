"""Time each course command, and a student's first cells, on one of the real homeworks.

    python benchmarks/commands.py --homework hw05 --students 200

The peer is the equivalent command of stock nbgrader, on a copy of the same course. Requires Linux.
"""

import compileall
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from sqlite3 import connect
from zipfile import ZipFile

import click
from grading import run_commands

import slrtools
from slrtools.course.directory import Course
from slrtools.demo.notebooks import NotebookJson, encode_notebook, fill_notebook, read_model_answers

ASSIGNMENTS_DIRECTORY = Path(__file__).parents[1] / "assignments"
# Runs a notebook's code cells in a new process, and prints the seconds that each took.
TIMING_SCRIPT = """
import json, os, sys, time
os.environ["MPLBACKEND"] = "agg"
from IPython.display import display
seconds = []
for cell in json.load(sys.stdin):
    start_time = time.perf_counter()
    exec(cell)
    seconds.append(time.perf_counter() - start_time)
print(json.dumps(seconds))
"""


def print_row(task: str, seconds: float, peer_task: str = "", peer_seconds: float = 0) -> None:
    peer_columns = f"`{peer_task}` | {peer_seconds:.3g} | {peer_seconds / seconds:.1f}×"
    click.echo(f"| {task} | {seconds:.3g} | {peer_columns if peer_task else ' | | '} |")


def measure_min_seconds(course: Course, command: str, round_count: int) -> float:
    return min(run_commands(course, command).wall_seconds for _ in range(round_count))


def time_command(course: Course, command: str, peer: str = "", round_count: int = 1) -> None:
    """Print the time of ``slr command``, and that of ``nbgrader peer`` on a copy of ``course``."""
    peer_task, peer_seconds = peer and f"nbgrader {peer}", 0.0
    if peer:
        stock_course = Course(shutil.copytree(course.root, course.root.with_name("stock")))
        (stock_course.root / "nbgrader_config.py").write_text("", encoding="utf-8")
        peer_seconds = measure_min_seconds(stock_course, peer_task, round_count)
        shutil.rmtree(stock_course.root)
    seconds = measure_min_seconds(course, f"slrtools {command}", round_count)
    print_row(f"`slr {command}`", seconds, peer_task, peer_seconds)


def build_submission(
    course: Course, homework: str, student: str, blank_fraction: float
) -> NotebookJson:
    """Return the model solution for ``student``, with about ``blank_fraction`` left blank."""
    name, rng = f"{homework}.ipynb", random.Random(student)
    model_answers = read_model_answers(course.get_source_path(homework) / name)
    answers = {
        grade_id: text for grade_id, text in model_answers.items() if rng.random() >= blank_fraction
    }
    answers["student-id"] = f"student_id = {student!r}"
    return fill_notebook(course.get_release_path(homework) / name, answers)


def time_student_cells(notebook: NotebookJson) -> None:
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    code = ["".join(cell["source"]) for cell in cells]
    command = [sys.executable, "-c", TIMING_SCRIPT]
    output = subprocess.check_output(command, input=json.dumps(code), encoding="utf-8")
    seconds = json.loads(output.splitlines()[-1])
    setup_index = next(index for index, text in enumerate(code) if "hw.start(" in text)
    print_row("a student's set-up cells, imports included", sum(seconds[: setup_index + 1]))
    check_seconds = [s for s, text in zip(seconds, code, strict=True) if "hw.answer(" in text]
    print_row("their slowest visible check", max(check_seconds))
    print_row(f"all {len(check_seconds)} of their visible checks", sum(check_seconds))


def time_formgrader_start(course: Course) -> float:
    start_time = time.perf_counter()
    command = [sys.executable, "-m", "slrtools", "mark", "--no-browser", "--course", course.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            next(line for line in server.stdout or () if b"http://" in line)
            return time.perf_counter() - start_time
        finally:
            server.terminate()


def set_manual_scores(course: Course) -> None:
    with closing(connect(course.gradebook_path)) as database, database:
        database.execute(
            "UPDATE grade SET manual_score = 1, needs_manual_grade = 0 WHERE needs_manual_grade"
        )


def collect_from_canvas(course: Course, homework: str, ids: list[str]) -> None:
    """Collect the same submissions from Canvas, whose feedback is exported as notebooks."""
    rows = [f"Student,ID,SIS Login ID,Section,{homework} (777)"]
    with ZipFile(course.root / "canvas.zip", "w") as download:
        for canvas_id, id in enumerate(ids, 1):
            [path] = course.get_submitted_path(id, homework).iterdir()
            download.write(path, f"{id}_{canvas_id}_{canvas_id}_{path.name}")
            rows.append(f"{id},{canvas_id},{id},A,")
    (course.root / "canvas.csv").write_text("\n".join(rows), encoding="utf-8")
    run_commands(course, f"slrtools grade {homework} canvas.zip --sheet canvas.csv")


@click.command(help=__doc__)
@click.option("--homework", default="hw05", show_default=True)
@click.option(
    "--students", "student_count", type=click.IntRange(min=1), default=200, show_default=True
)
def main(homework: str, student_count: int) -> None:
    compileall.compile_dir(Path(slrtools.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as temp_directory:
        course = Course(Path(temp_directory, "ours"))
        shutil.copytree(
            ASSIGNMENTS_DIRECTORY / "source" / homework, course.get_source_path(homework)
        )
        (course.root / "nbgrader_config.py").touch()
        ids = [f"s{index:04}" for index in range(student_count)]
        (course.root / "class.csv").write_text("\n".join(["id", *ids]), encoding="utf-8")

        click.echo("| task | seconds | peer | seconds | ratio |\n|---|--:|---|--:|--:|")
        time_command(course, "--help", "--help", round_count=3)
        time_command(course, f"release {homework}")
        time_command(course, "roster class.csv", "db student import class.csv")
        solution = build_submission(course, homework, ids[0], blank_fraction=0)
        time_student_cells(solution)
        (course.root / "mine.ipynb").write_bytes(encode_notebook(solution))
        time_command(course, "check mine.ipynb", "validate mine.ipynb")

        with ZipFile(course.root / "work.zip", "w") as download:
            for id in ids:
                download.writestr(
                    f"{id}.ipynb", encode_notebook(build_submission(course, homework, id, 0.05))
                )
        time_command(course, f"grade {homework} work.zip")
        time_command(course, f"grade {homework}", round_count=3)
        time_command(course, "status", "db student list", round_count=3)
        time_command(course, f"extend {homework} {ids[0]} --excuse", round_count=3)
        print_row("`slr mark`, until it gives its address", time_formgrader_start(course))
        set_manual_scores(course)
        time_command(course, f"export {homework}", "export")
        collect_from_canvas(course, homework, ids)
        time_command(course, f"export {homework} --out canvas", "export")
        time_command(course, f"report {homework}")
        time_command(course, "demo ../demo")


if __name__ == "__main__":
    main()
