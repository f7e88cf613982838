"""Grade a small course with the current code, and archive it for later releases to open.

    python -m tests.stored.record tests/stored/format-3.tar.xz

Add an archive whenever a stored format changes. Never replace one that has been released.
"""

import shutil
import sys
import tarfile
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from click.testing import CliRunner

from slrtools.cli import main
from slrtools.course.directory import Course
from tests.support.courses import KEYED_HOMEWORK, REPOSITORY, build_solution, set_manual_score

SETTINGS = """\
format = 1
seed = "stored"
variants = 4
time_zone = "Europe/London"

[deadlines]
hw03 = "2026-11-06 23:59"

[late]
percent = 10
lms_deducts = false
"""
SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 3 (777)
Points Possible,,,,,38
"Right, Ann",1,001,ann,A,
"Late, Bob",2,002,bob,A,
"Cut-off, Cat",3,003,cat,A,
"Excused, Dan",4,004,dan,A,
"Missing, Eve",5,005,eve,A,
"""
COMMENT = "Say which way the line leans."


def run_slr(*arguments, exit_code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def build_course(course):
    shutil.copytree(
        REPOSITORY / "assignments" / "source" / KEYED_HOMEWORK,
        course.get_source_path(KEYED_HOMEWORK),
    )
    for config in REPOSITORY.glob("assignments/nbgrader_config.*"):
        shutil.copy(config, course.root)
    Path("course.toml").write_text(SETTINGS, encoding="utf-8")
    Path("canvas.csv").write_text(SHEET, encoding="utf-8")
    run_slr("release", KEYED_HOMEWORK)

    swapped = {"slope-answer": "b1 = np.polyfit(y, x, 1)[0]"}
    with ZipFile("submissions.zip", "w") as download:
        download.writestr("rightann_1_91_hw03.ipynb", build_solution(course, "ann").encode())
        download.writestr(
            "latebob_LATE_2_92_hw03.ipynb", build_solution(course, "bob", **swapped).encode()
        )
        download.writestr(
            "cutoffcat_3_93_hw03.ipynb", build_solution(course, "cat").encode()[:5000]
        )
    run_slr("grade", KEYED_HOMEWORK, "submissions.zip", "--sheet", "canvas.csv", exit_code=1)
    run_slr("extend", KEYED_HOMEWORK, "dan", "--excuse")
    set_manual_score(course, "ann", "explain", 3, homework=KEYED_HOMEWORK)
    set_manual_score(course, "bob", "explain", 2, COMMENT, homework=KEYED_HOMEWORK)
    run_slr("export", KEYED_HOMEWORK, "--partial", "--out", "to-upload")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, tarfile.open(sys.argv[1], "x:xz") as archive:
        with chdir(scratch):
            build_course(Course(Path.cwd()))
        archive.add(scratch, "course")
