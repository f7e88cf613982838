"""``slr grade``, including runs that are interrupted."""

import errno
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from slrtools.cli import main
from slrtools.course.status import State
from slrtools.course.storage.locking import lock_course
from tests.support.courses import (
    CORRECT_ANSWERS,
    FULL_SCORES,
    NotebookBuilder,
    get_auto_scores,
    set_manual_score,
)
from tests.support.operations import (
    read_statuses,
)
from tests.support.polling import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def run_grade(runner):
    def run_grade(course, *arguments):
        arguments = ["grade", "ps", *map(str, arguments), "--course", str(course.root)]
        return CliRunner().invoke(main, arguments, obj=[runner])

    return run_grade


def start_grade(course):
    command = [sys.executable, "-m", "slrtools", "grade", "ps", "--jobs=1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*command, "--course", course.root], **pipes)


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def read_states(course):
    return {id: status.state for id, status in read_statuses(course, "ps").items()}


def test_grade_collects_a_download_and_exports_once_everything_is_marked(
    course, run_grade, tmp_path
):
    download, roster = tmp_path / "work.zip", tmp_path / "roster.csv"
    output_directory = tmp_path / "upload"
    roster.write_text("id,name\nann,Ann Doe\nbob,Bob Roe\n", encoding="utf-8")
    with zipfile.ZipFile(download, "w") as archive:
        archive.writestr("ann/mine.ipynb", NotebookBuilder(course).encode())
        archive.writestr("bob/ps.ipynb", b"%PDF")
    first = run_grade(course, download, "--sheet", roster, "--out", output_directory)
    assert first.exit_code == 1
    for text in ("Graded 2", "recognised as ps.ipynb", "is a PDF", "Not exported yet"):
        assert text in first.output
    assert not output_directory.exists()

    assert run_grade(course, "--accept", "bob").exit_code == 0
    assert run_grade(course, "--out", output_directory).exit_code == 1
    set_manual_score(course, "ann", "why", 2)
    last = run_grade(course, "--out", output_directory)
    assert last.exit_code == 0, last.output
    assert "2 unchanged" in last.output
    assert "Ann Doe,8" in (output_directory / "grades.csv").read_text(encoding="utf-8-sig").replace(
        ",,", ","
    )


def test_unknown_student_or_missing_gradebook_gives_an_error_and_writes_nothing(course, run_grade):
    assert "No student has the id or full name “zed”" in run_grade(course, "--accept", "zed").output
    course.gradebook_path.unlink()
    assert "slr release ps" in run_grade(course).output
    assert not course.gradebook_path.exists()


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_run_resumes_with_the_remaining_students(course, grade, interruption):
    NotebookBuilder(course).submit("ann")
    slow_answer = f"import time\ntime.sleep(25)\n{CORRECT_ANSWERS['mean']}"
    NotebookBuilder(course, mean=slow_answer).submit("bob")
    with start_grade(course) as process:
        wait_until(course.get_feedback_path("ann", "ps").exists)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(interruption)
        output, errors = process.communicate()
    if interruption == signal.SIGINT:
        assert (process.returncode, errors) == (130, "")
        assert "run this again" in output
    assert children
    wait_until(lambda: all(map(has_exited, children)))
    with closing(sqlite3.connect(course.gradebook_path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert read_states(course) == {"ann": State.UNMARKED, "bob": State.UNGRADED}
    NotebookBuilder(course).submit("bob")
    assert grade(course).graded == ["bob"]
    assert get_auto_scores(course, "ann") == get_auto_scores(course, "bob") == FULL_SCORES


def test_second_run_waits_for_the_course_lock(course, grade):
    NotebookBuilder(course).submit("ann")
    with lock_course(course):
        second = start_grade(course)
        assert "Waiting for another command" in second.stderr.readline()
        assert grade(course).graded == ["ann"]
    assert "Graded 0 submissions; 1 unchanged" in second.communicate()[0]
    assert get_auto_scores(course, "ann") == FULL_SCORES


def test_full_disk_at_any_write_loses_nothing(course, grade, run_grade, monkeypatch):
    write_bytes, remaining_count = Path.write_bytes, 0

    def write(path, content):
        nonlocal remaining_count
        if path.is_relative_to(course.root) and (remaining_count := remaining_count - 1) < 0:
            write_bytes(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    NotebookBuilder(course).submit("ann")
    grade(course)
    set_manual_score(course, "ann", "why", 2)
    for write_count in range(5):
        score = 2 * (write_count % 2)
        NotebookBuilder(course, top=f"result = {7 + score}").submit("ann")
        with monkeypatch.context() as patch:
            remaining_count = write_count
            patch.setattr(Path, "write_bytes", write)
            result = run_grade(course)
        assert (result.exit_code, "No space left" in result.output) == (1, True)
        status = read_statuses(course, "ps")["ann"]
        assert status.state is State.UNGRADED or status.score == 6 + score
        assert len(grade(course).changes["ann"]) == 1
        assert read_statuses(course, "ps")["ann"].score == 6 + score
