"""`slr status`: what it lists, and the next command that it suggests."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


def test_next_command_follows_the_homeworks_progress(classroom):
    def get_next_command(*homework):
        last_line = classroom.run("status", *homework).splitlines()[-1]
        return last_line.removeprefix("Next: slr ").partition(" --course")[0]

    expected = "grade hw01 DOWNLOAD.zip --sheet GRADES.csv"
    assert get_next_command() == get_next_command("hw01") == expected
    classroom.submit("ann")
    assert get_next_command() == "grade hw01"
    released = classroom.course.get_release_path("hw01") / "hw01.ipynb"
    classroom.submit("blank", content=released.read_bytes())
    classroom.grade(essay_score=None)
    assert get_next_command() == "mark hw01"
    output = classroom.run("status", "hw01")
    assert "1 graded · 1 to mark" in output
    assert " · mean" not in output
    classroom.set_manual_score("ann", score=2)
    assert get_next_command() == "export hw01 --out to-upload/hw01"
    classroom.export()
    assert get_next_command("hw01") == "report hw01"
    assert get_next_command().startswith("grade hw02")
    classroom.set_manual_score("ann", score=3)
    assert "Changed since the export\n  ann: 9" in classroom.run("status", "hw01")
    assert get_next_command().startswith("export hw01")


def test_status_lists_each_exception_without_markup_or_control_characters(classroom):
    classroom.write_policy(percent=10)
    classroom.collect(sheet="id,name\nann,[bold]Ann\nbo,Bo Li\ncy,Cy Roe\ndi,Di Fox\n")
    classroom.submit("ann", "2027-02-06 07:00:00.000000 UTC")
    # Windows allows no control character in a file name.
    escape = " " if sys.platform == "win32" else "\x1b"
    classroom.write_file(f"course/submitted/bo/hw01/a{escape}[2J.ipynb", b"%PDF")
    classroom.grade()
    classroom.run("extend", "hw01", "di", "--excuse")
    output = classroom.run("status", "hw01", "--all")
    for expected in (
        "1 graded · 1 needs attention · 1 missing · 1 excused · 1 late · mean 7.2 of 10",
        "[bold]Ann (ann): 2 hours 1 minute late (due 5 Feb 2027 at 23:59), 10% off",
        "Bo Li (bo)\n    a [2J.ipynb is a PDF",
        "Missing\n  Cy Roe (cy)",
        "Excused\n  Di Fox (di)",
    ):
        assert expected in output


def test_status_imports_no_slow_library(classroom):
    classroom.submit("ann")
    classroom.grade()
    code = (
        "import sys; from slrtools.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "print({'nbgrader', 'nbformat', 'numpy', 'pandas', 'sqlalchemy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, "status", "--course", classroom.root]
    assert subprocess.check_output(command, text=True).splitlines()[-1] == "set()"


def test_status_rejects_result_in_newer_format(classroom):
    classroom.submit("ann")
    classroom.grade()
    classroom.write_file("course/autograded/ann/hw01/outcome.json", '{"format": 99}')
    assert "outcome.json is in a newer format" in classroom.run("status", "hw01", fails=True)
