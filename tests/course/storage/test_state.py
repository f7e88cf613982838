"""A command loads a homework's stored state once."""

import re
import sqlite3
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from slrtools.cli import main
from slrtools.course.storage.nbgrader_api import open_gradebook
from slrtools.course.storage.transaction import write_file
from slrtools.errors import UserError
from tests.support.courses import NotebookBuilder, set_manual_score
from tests.support.operations import load_state

pytestmark = pytest.mark.slow


@pytest.fixture
def measure_command(runner, monkeypatch):
    """A function that runs ``slr``, and returns its reads by path and its whole-class queries."""
    read_text, connect = Path.read_text, sqlite3.connect
    read_counts, statements = Counter(), []

    def count_read(path, *arguments, **options):
        text = read_text(path, *arguments, **options)
        read_counts[path] += 1
        return text

    def connect_with_trace(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(statements.append)
        return connection

    def measure_command(course, *arguments):
        read_counts.clear()
        statements.clear()
        with monkeypatch.context() as patch:
            patch.setattr(Path, "read_text", count_read)
            patch.setattr(sqlite3, "connect", connect_with_trace)
            arguments = [*map(str, arguments), "--course", str(course.root)]
            result = CliRunner().invoke(main, arguments, obj=[runner], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        # The trace has the parameters' values, so a query for one student contains their id.
        pattern = re.compile(r"SELECT.*\b(submitted_assignment|student)\b", re.DOTALL)
        return read_counts, [s for s in statements if pattern.search(s) and "'student-" not in s]

    return measure_command


@pytest.mark.parametrize("command", ["grade", "grade --everyone", "status", "export --out upload"])
def test_command_parses_each_record_once_and_its_queries_do_not_grow_with_the_class(
    course, grade, measure_command, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    query_counts = []
    for student_count in (2, 5):
        students = [f"student-{index}" for index in range(student_count)]
        for student in students:
            NotebookBuilder(course).submit(student)
        grade(course)
        for student in students:
            set_manual_score(course, student, "why", 2)
        read_counts, queries = measure_command(course, *command.split(), "ps")
        paths = [*course.root.rglob("outcome.json"), *course.root.glob("history/ps/*")]
        assert [read_counts[path] for path in paths] == [1] * 2 * student_count
        query_counts.append(len(queries))
    assert query_counts[0] == query_counts[1] > 0


def test_reload_student_drops_rows_that_nbgrader_deleted(course, grade):
    NotebookBuilder(course, why="").submit("ann")
    grade(course)
    state = load_state(course, "ps")
    assert all("ann" in rows for rows in (state.scores, state.comments, state.seals))
    with open_gradebook(course) as gradebook:
        gradebook.remove_submission("ps", "ann")
    state.reload_student("ann")
    assert state.scores == state.comments == state.seals == {}


def test_get_result_raises_on_every_call_for_a_newer_format(course):
    write_file(course.get_autograded_path("ann", "ps") / "outcome.json", b'{"format": 99}')
    state = load_state(course, "ps")
    for _ in range(2):
        with pytest.raises(UserError, match="Upgrade slrtools"):
            state.get_result("ann")
