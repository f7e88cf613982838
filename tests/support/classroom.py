"""A course with two small assert-based homeworks, and downloads and sheets for it."""

import csv
import io
import json
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from click.testing import CliRunner

from slrtools.cli import main
from slrtools.course.directory import Course
from slrtools.course.release.generation import release_homework
from slrtools.course.storage.nbgrader_api import open_gradebook
from tests.support import operations
from tests.support.courses import (
    NotebookBuilder,
    build_answer_cell,
    build_cell,
    build_test_cell,
    write_source,
)

DAMAGED_NOTEBOOK = b'{"cells": ['
CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1: Lines (777),Quiz 1 (778),HW 2 (779),Current Score
,,,,,Manual Posting,,,
    Points Possible,,,,,10.00,5.00,100.00,(read only)
"Doe, Ann",101,00123,adoe,A,,4.00,,80.00
"Doe, Ann",102,00124,adoe2,A,,3.00,,60.00
"Núñez, José",103,101,jnunez,B,7.00,EX,,
"=cmd(), Eve",104,00126,eve,B,,,,
"Student, Test",199,,0123456789abcdef0123456789abcdef01234567,A,,,,
"""  # noqa: E501

MOODLE_HEADER = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)
FRIDAY = "Friday, 5 February 2027, 9:30 PM"


def build_moodle_sheet(first_id=5501, ann_time=FRIDAY):
    rows = [
        f'Ann Doe,ann@uni.example,Submitted,,10.00,Yes,"{ann_time}",-,Keep this',
        f'Ann Doe,ann2@uni.example,Submitted,,10.00,Yes,"{FRIDAY}",-,',
        "José Núñez,jose@uni.example,No submission,,10.00,Yes,-,-,",
    ]
    return MOODLE_HEADER + "".join(
        f"Participant {n},{row}\n" for n, row in enumerate(rows, first_id)
    )


def build_homework_cells():
    """Build a homework with a 6-point test, `slope`, and a 4-point written question, `why`."""
    return [
        build_cell("markdown", "# Lines\n\nFind the slope of y = 2x, and explain it."),
        build_answer_cell("slope-answer", "slope = 2"),
        build_test_cell("slope", "assert slope == 2", 6),
        build_cell("markdown", "It doubles.", "why", grade=True, solution=True, points=4),
    ]


def release_homeworks(root):
    for homework in ("hw01", "hw02"):
        write_source(Course(root), build_homework_cells(), homework, homework)
        release_homework(Course(root), homework)


def format_time_from_now(**offset):
    return f"{datetime.now(UTC) + timedelta(**offset):%Y-%m-%d %H:%M} UTC"


def read_csv(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def get_codes(diagnostics):
    return [diagnostic.code for diagnostic in diagnostics]


def select_values(diagnostics, code):
    """Return the values of each diagnostic that has `code`."""
    return [diagnostic.values for diagnostic in diagnostics if diagnostic.code is code]


class Classroom:
    """The course in `directory`/course, with its downloads and exports beside it."""

    def __init__(self, directory, runner):
        self.directory, self._runner = directory, runner
        self.root, self.output_directory = directory / "course", directory / "out"

    @property
    def course(self):
        return Course(self.root)

    def open_gradebook(self):
        return open_gradebook(self.course)

    def build_notebook(self, essay, slope=2):
        """Fill in the released notebook, which is the same for both homeworks."""
        answers = {"slope-answer": f"slope = {slope}", "why": essay}
        return NotebookBuilder(self.course, answers, "hw01").encode()

    def write_file(self, name, content):
        """Write `content`. Text under a notebook's name becomes the essay of a correct notebook."""
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self._encode_content(name, content))
        return path

    def write_zip(self, files, day=1):
        """Write `files`, as `write_file` would, to a zip with times on `day` of February 2027."""
        path = self.directory / "download.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                info = zipfile.ZipInfo(name, (2027, 2, day, 12, 0, 0))
                archive.writestr(info, self._encode_content(name, content))
        return path

    def _encode_content(self, name, content):
        if isinstance(content, bytes):
            return content
        return self.build_notebook(content) if ".ipynb" in name.lower() else content.encode()

    def write_policy(self, due="2027-02-05 23:59", **late_rule):
        rule = "".join(f"{name} = {json.dumps(value)}\n" for name, value in late_rule.items())
        text = f'time_zone = "America/New_York"\n[deadlines]\nhw01 = "{due}"\n[late]\n{rule}'
        self.write_file("course/course.toml", text)

    def submit(self, student, timestamp=None, homework="hw01", content="An essay."):
        """Write to `submitted`, as `nbgrader collect` does."""
        self.write_file(f"course/submitted/{student}/{homework}/{homework}.ipynb", content)
        if timestamp:
            self.write_file(f"course/submitted/{student}/{homework}/timestamp.txt", timestamp)

    def collect(self, download=None, sheet=None, homework="hw01", day=1):
        """Collect `download`, a path or the files of a zip, and a file with the text `sheet`."""
        path = self.write_zip(download, day) if isinstance(download, dict) else download
        sheet_path = sheet and self.write_file("sheet.csv", sheet)
        return operations.run_collection(self.course, homework, path, sheet_path)

    def grade(self, homework="hw01", essay_score=2):
        """Grade what has changed, then give `essay_score`, unless it is None, to those essays."""
        graded = operations.run_grading(self.course, homework, runners=[self._runner]).graded
        if graded and essay_score is not None:
            self.set_manual_score(*graded, score=essay_score, homework=homework)

    def set_manual_score(self, *students, score, grade_id="why", homework="hw01"):
        """Save a score through nbgrader's API, as formgrader does."""
        with self.open_gradebook() as gradebook:
            for student in students:
                grade = gradebook.find_grade(grade_id, homework, homework, student)
                grade.manual_score, grade.needs_manual_grade = score, False
            gradebook.db.commit()

    def export(self, homework="hw01", **options):
        return operations.run_export(self.course, homework, self.output_directory, **options)

    def run(self, *arguments, fails=False):
        """Run `slr` with `arguments`, and return its output."""
        arguments = [*map(str, arguments), "--course", str(self.root)]
        result = CliRunner().invoke(main, arguments, obj=[self._runner], catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.output

    def run_export(self, *options, homework="hw01", fails=False):
        return self.run("export", homework, "--out", self.output_directory, *options, fails=fails)

    def read_statuses(self, homework="hw01"):
        return operations.read_statuses(self.course, homework)

    def read_status(self, student):
        return self.read_statuses()[student]

    def read_attempts(self):
        return operations.load_state(self.course, "hw01").attempt_index.attempts

    def read_submitted(self, homework="hw01"):
        """Return the text of each student's files by name; of a notebook, only the essay."""
        submitted = {}
        for student in self.course.list_submitters(homework):
            directory = self.course.get_submitted_path(student, homework)
            paths = filter(Path.is_file, directory.rglob("*"))
            submitted[student] = {p.relative_to(directory).as_posix(): _read_text(p) for p in paths}
        return submitted

    def read_exported_rows(self):
        return read_csv(self.output_directory / "grades.csv")

    def list_exported_pages(self):
        with zipfile.ZipFile(self.output_directory / "feedback.zip") as archive:
            return archive.namelist()

    def take_snapshot(self):
        paths = (path for path in self.root.rglob("*") if path.name != ".slr.lock")
        return {path: path.is_file() and path.read_bytes() for path in paths}


def _read_text(path):
    text = path.read_text(encoding="utf-8")
    return json.loads(text)["cells"][-1]["source"] if path.suffix == ".ipynb" else text
