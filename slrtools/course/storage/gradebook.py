"""Every SQL statement on nbgrader's gradebook.

nbgrader's own API takes seconds to import and commits once for each cell, so it can be interrupted
halfway through a student.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from slrtools.course.directory import Course
from slrtools.errors import UserError

BLANK_COMMENT = "No response."
"""nbgrader's automatic comment on an answer that was not attempted."""
CellId = tuple[str, str]
"""A notebook's name and a grade id."""

# A notebook that has no cells gives one row of nulls.
_FROM_CELLS = """
    FROM assignment
    JOIN notebook ON notebook.assignment_id = assignment.id AND assignment.name = :homework
    LEFT JOIN base_cell AS cell ON cell.notebook_id = notebook.id
"""
# nbgrader keeps a comment on the solution cell that has the question's grade id.
_WITH_QUESTIONS = f"""
    WITH question AS MATERIALIZED (
        SELECT cell.id, cell.rowid AS position, notebook.name AS notebook, cell.name,
               cell.notebook_id, notebook.assignment_id,
               coalesce(grade_cells.max_score, task_cells.max_score) AS points,
               coalesce(solution.id, task_cells.id) AS answer_id
        {_FROM_CELLS}
        LEFT JOIN grade_cells ON grade_cells.id = cell.id
        LEFT JOIN task_cells ON task_cells.id = cell.id
        LEFT JOIN base_cell AS solution ON solution.notebook_id = notebook.id
             AND solution.name = cell.name AND solution.type = 'SolutionCell'
        WHERE points IS NOT NULL
    )
"""
# CROSS JOIN fixes the order of the joins, so that one student is found by index and not by a scan.
_SELECT_SCORES = """
    SELECT submission.student_id, question.notebook, question.name, question.points,
           auto_score, manual_score, coalesce(extra_credit, 0.0), answer_id IS NOT NULL,
           needs_manual_grade
    FROM question
    CROSS JOIN submitted_assignment AS submission
         ON submission.assignment_id = question.assignment_id {student_filter}
    CROSS JOIN submitted_notebook AS work
         ON work.assignment_id = submission.id AND work.notebook_id = question.notebook_id
    CROSS JOIN grade ON grade.cell_id = question.id AND grade.notebook_id = work.id
    ORDER BY question.notebook, question.position
"""
_SELECT_COMMENTS = """
    SELECT student_id, notebook.name, cell.name, coalesce(manual_comment, auto_comment) AS text
    FROM assignment
    CROSS JOIN submitted_assignment AS submission ON submission.assignment_id = assignment.id
    CROSS JOIN notebook ON notebook.assignment_id = assignment.id
    CROSS JOIN submitted_notebook AS work
         ON work.assignment_id = submission.id AND work.notebook_id = notebook.id
    CROSS JOIN base_cell AS cell ON cell.notebook_id = notebook.id
    CROSS JOIN comment ON comment.cell_id = cell.id AND comment.notebook_id = work.id
    WHERE assignment.name = :homework AND text != '' {student_filter}
"""
_UPSERT_GRADE = """
    INSERT INTO grade (id, cell_id, notebook_id, auto_score, needs_manual_grade)
    VALUES (?, ?, ?, ?, ?) ON CONFLICT (cell_id, notebook_id)
    DO UPDATE SET auto_score = excluded.auto_score, needs_manual_grade = excluded.needs_manual_grade
"""
_UPSERT_COMMENT = """
    INSERT INTO comment (id, cell_id, notebook_id, auto_comment) VALUES (?, ?, ?, ?)
    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_comment = excluded.auto_comment
"""


class GradeCell(NamedTuple):
    """A cell with points, as release recorded it, hidden tests included."""

    source: str
    points: float


class GradeUpdate(NamedTuple):
    auto_score: float | None
    needs_manual_grade: bool


class Score(NamedTuple):
    """One student's score for one question."""

    notebook: str
    grade_id: str
    points: float
    auto_score: float | None
    manual_score: float | None
    extra_credit: float
    is_manually_graded: bool
    needs_manual_grade: bool
    """Saving a score in formgrader clears it."""

    @property
    def key(self) -> str:
        return f"{self.notebook}/{self.grade_id}"

    @property
    def is_unmarked(self) -> bool:
        """Whether it awaits a manual score, or has one for an answer that has since changed."""
        if self.manual_score is None:
            return self.auto_score is None or self.needs_manual_grade
        return self.is_manually_graded and self.needs_manual_grade

    @property
    def hides_regrade(self) -> bool:
        """Whether regrading flagged a manual score that overrides a different automatic one."""
        differs = self.manual_score is not None and self.auto_score not in (None, self.manual_score)
        return self.needs_manual_grade and differs and not self.is_manually_graded

    @property
    def earned(self) -> float:
        """The score as nbgrader counts it: a manual score overrides, and extra credit is added."""
        score = self.auto_score if self.manual_score is None else self.manual_score
        return 0.0 if score is None else score + self.extra_credit


def create_gradebook_error(course: Course, error: BaseException | None) -> UserError:
    remedy = "Check that the disk has space, and run this again."
    # sqlite3 raises the base class only for a corrupt file.
    if type(error) is sqlite3.DatabaseError:
        remedy = (
            "Restore it from a backup. With none, move it away, then release and grade each "
            "homework again, which lists the manual scores that it had."
        )
    return UserError(f"{course.gradebook_path} cannot be used: {error}. {remedy}")


def has_gradebook(course: Course) -> bool:
    return course.gradebook_path.exists() and course.gradebook_path.stat().st_size > 0


def copy_gradebook(course: Course, target: Path) -> None:
    """Copy with SQLite's online backup, since formgrader writes without the course lock."""
    with _connect(course) as connection, closing(sqlite3.connect(target)) as copy:
        connection.backup(copy)


def read_students(course: Course) -> list[tuple[str, str, str, str]]:
    """Return the id, name, email address and LMS id of each student that nbgrader knows."""
    query = """SELECT id, trim(coalesce(first_name, '') || ' ' || coalesce(last_name, '')),
                      coalesce(email, ''), coalesce(lms_user_id, '') FROM student"""
    return _select(course, query)


def read_grade_cells(course: Course, homework: str) -> dict[str, dict[str, GradeCell]]:
    """Return the cells by notebook, then by grade id. Empty if ``homework`` is not released."""
    query = f"""
        SELECT notebook.name, cell.name, source, max_score {_FROM_CELLS}
        LEFT JOIN grade_cells ON grade_cells.id = cell.id
        LEFT JOIN source_cell AS text ON text.notebook_id = notebook.id AND text.name = cell.name
    """
    notebooks: dict[str, dict[str, GradeCell]] = {}
    for notebook, grade_id, source, points in _select(course, query, homework):
        cells = notebooks.setdefault(notebook, {})
        if points is not None:
            cells[grade_id] = GradeCell(source, points)
    return notebooks


def read_cell_sources(course: Course, homework: str) -> dict[CellId, str]:
    query = """
        SELECT notebook.name, source_cell.name, source FROM assignment
        JOIN notebook ON notebook.assignment_id = assignment.id AND assignment.name = :homework
        JOIN source_cell ON source_cell.notebook_id = notebook.id
    """
    return {(row[0], row[1]): row[2] or "" for row in _select(course, query, homework)}


def read_max_score(course: Course, homework: str) -> float:
    rows = _select(course, _WITH_QUESTIONS + "SELECT total(points) FROM question", homework)
    return float(rows[0][0]) if rows else 0.0


def read_due_time(course: Course, homework: str) -> datetime | None:
    """Return the due date set in nbgrader itself, which stores it in UTC."""
    query = "SELECT duedate FROM assignment WHERE name = :homework AND duedate IS NOT NULL"
    rows = _select(course, query, homework)
    return datetime.fromisoformat(rows[0][0]).replace(tzinfo=UTC) if rows else None


def read_extended_due_times(course: Course, homework: str) -> dict[str, datetime]:
    """Return the due date of each student who was given an extension in nbgrader itself."""
    query = """
        SELECT student_id, duedate, extension FROM submitted_assignment
        JOIN assignment ON assignment.id = assignment_id
        WHERE name = :homework AND duedate IS NOT NULL AND extension IS NOT NULL
    """
    # SQLite has no intervals, so SQLAlchemy stores one as an offset from the epoch.
    epoch, parse = datetime(1970, 1, 1), datetime.fromisoformat
    return {
        student: parse(due).replace(tzinfo=UTC) + (parse(extension) - epoch)
        for student, due, extension in _select(course, query, homework)
    }


def read_scores(course: Course, homework: str, student: str = "") -> dict[str, list[Score]]:
    """Return the scores of every student, or of ``student``, whether or not they are current."""
    scores: dict[str, list[Score]] = {}
    for row in _select(course, _WITH_QUESTIONS + _SELECT_SCORES, homework, student):
        scores.setdefault(row[0], []).append(Score._make((*row[1:7], row[7] > 0, row[8] > 0)))
    return scores


def read_comments(course: Course, homework: str, student: str = "") -> dict[str, dict[CellId, str]]:
    """Return the comments on the answer and task cells of every student, or of ``student``."""
    comments: dict[str, dict[CellId, str]] = {}
    for owner, notebook, grade_id, text in _select(course, _SELECT_COMMENTS, homework, student):
        comments.setdefault(owner, {})[notebook, grade_id] = text
    return comments


def read_seals(course: Course, homework: str, student: str = "") -> dict[str, str]:
    """Return the id of the submission row of every student, or of ``student``."""
    query = """
        SELECT student_id, submission.id FROM assignment
        CROSS JOIN submitted_assignment AS submission ON submission.assignment_id = assignment.id
        WHERE assignment.name = :homework {student_filter}
    """
    return dict(_select(course, query, homework, student))


def replace_seals(course: Course, new_by_old: Mapping[str, str]) -> None:
    with _connect(course) as connection:
        for old_seal, new_seal in new_by_old.items():
            _replace_submission_id(connection, old_seal, new_seal)


def write_grades(
    course: Course,
    homework: str,
    student: str,
    grades: Mapping[CellId, GradeUpdate],
    blank_answers: set[CellId],
    utc_time: datetime | None,
    seal: str,
) -> None:
    """Save one student in one transaction, keeping their manual scores and comments."""
    with _connect(course) as connection:
        execute = connection.execute
        execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
        [assignment] = execute("SELECT id FROM assignment WHERE name = ?", [homework]).fetchone()
        submission = _ensure_row(connection, "submitted_assignment", assignment, student_id=student)
        if utc_time:
            update = "UPDATE submitted_assignment SET timestamp = ? WHERE id = ?"
            execute(update, [utc_time.isoformat(" ", "microseconds"), submission])
        query = f"""SELECT notebook.name, cell.name, cell.type, cell.id, notebook.id {_FROM_CELLS}
                    WHERE cell.id IS NOT NULL"""
        cells = execute(query, {"homework": homework}).fetchall()
        for notebook, grade_id, cell_type, cell_id, notebook_id in cells:
            row = _ensure_row(connection, "submitted_notebook", submission, notebook_id=notebook_id)
            if cell_type != "SolutionCell":
                execute(_UPSERT_GRADE, [uuid4().hex, cell_id, row, *grades[notebook, grade_id]])
            if cell_type != "GradeCell":
                comment = BLANK_COMMENT if (notebook, grade_id) in blank_answers else None
                execute(_UPSERT_COMMENT, [uuid4().hex, cell_id, row, comment])
        execute(
            "UPDATE submitted_notebook SET late_submission_penalty = NULL,"
            " flagged = coalesce(flagged, 0) WHERE assignment_id = ?",
            [submission],
        )
        _replace_submission_id(connection, submission, seal)


@contextmanager
def _connect(course: Course) -> Iterator[sqlite3.Connection]:
    try:
        # A read-only connection could not roll back what a killed writer left incomplete.
        with closing(sqlite3.connect(course.gradebook_path, timeout=60)) as connection, connection:
            yield connection
    except sqlite3.DatabaseError as error:
        raise create_gradebook_error(course, error) from error


def _select(course: Course, query: str, homework: str = "", student: str = "") -> list[Any]:
    if not has_gradebook(course):
        return []
    query = query.format(student_filter="AND student_id = :student" if student else "")
    with _connect(course) as connection:
        return connection.execute(query, {"homework": homework, "student": student}).fetchall()


def _ensure_row(connection: sqlite3.Connection, table: str, parent_id: str, **key: str) -> str:
    """Return the id of the row with ``assignment_id = parent_id`` and ``key``; insert it if new."""
    [(column, value)] = key.items()
    insert = f"INSERT OR IGNORE INTO {table} (id, assignment_id, {column}) VALUES (?, ?, ?)"
    connection.execute(insert, [uuid4().hex, parent_id, value])
    query = f"SELECT id FROM {table} WHERE assignment_id = ? AND {column} = ?"
    return str(connection.execute(query, [parent_id, value]).fetchone()[0])


def _replace_submission_id(connection: sqlite3.Connection, old_id: str, new_id: str) -> None:
    for table, column in (("submitted_assignment", "id"), ("submitted_notebook", "assignment_id")):
        connection.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", [new_id, old_id])
