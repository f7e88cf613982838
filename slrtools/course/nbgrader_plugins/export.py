"""``nbgrader export``: its usual columns, with the scores that ``slr export`` gives."""

from codecs import BOM_UTF8
from pathlib import Path

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin

from slrtools.course.config import load_config
from slrtools.course.directory import Course
from slrtools.course.spreadsheets import CellValue, encode_csv
from slrtools.course.status import SubmissionStatus, open_homework
from slrtools.course.storage.staleness import seal_manual_scores
from slrtools.errors import UserError

HEADER = (
    "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email",
    "raw_score", "late_submission_penalty", "score", "max_score", "status",
)  # fmt: skip


class GradeExporter(ExportPlugin):  # type: ignore[misc]
    """A student with no final score gets empty score columns, and ``status`` says why."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course(Path(self.parent.coursedir.root).resolve())
        try:
            load_config(course)  # nbgrader ignores a configuration file with a syntax error.
            self._write_grades(course, gradebook)
        except (UserError, OSError) as error:
            raise SystemExit(str(error)) from error

    def _write_grades(self, course: Course, gradebook: Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        content = path.read_bytes() if path.is_file() else b""
        if content and not content.startswith(",".join(HEADER[:4]).encode()):
            raise UserError(f"{path} is not an earlier export. Name another file with --to.")
        active = filter(course.is_active, course.list_homeworks())
        ids, rows = set(map(str, self.student)), list[list[CellValue]]()
        for homework in map(str, self.assignment or active):
            with open_homework(course, homework) as resolver:
                statuses = [s for id, s in resolver.statuses.items() if not ids or id in ids]
                seal_manual_scores(resolver.state)
            rows += _build_rows(gradebook, gradebook.find_assignment(homework), statuses)
            if pending := [s.student.id for s in statuses if not s.state.is_final]:
                self.log.warning("No final score for %s yet: %s", homework, ", ".join(pending))
        # Programs read this file, and nbgrader's own has no byte-order mark.
        path.write_bytes(encode_csv([HEADER, *rows]).removeprefix(BOM_UTF8))
        self.log.info("Exported grades to %s", path)


def _build_rows(
    gradebook: Gradebook, assignment: Assignment, statuses: list[SubmissionStatus]
) -> list[list[CellValue]]:
    timestamps = {each.student_id: each.timestamp for each in assignment.submissions}
    names = {each.id: (each.last_name, each.first_name) for each in gradebook.students}
    rows: list[list[CellValue]] = []
    for status in statuses:
        student = status.student
        last_name, first_name = names.get(student.id, ("", ""))
        scores: list[CellValue] = ["", "", ""]
        if status.score is not None and status.raw_score is not None:
            scores = [status.raw_score, status.penalty, status.score]
        times = (str(time or "") for time in (assignment.duedate, timestamps.get(student.id)))
        identity = student.id, last_name or student.name, first_name or "", student.email
        scores += [status.max_score, status.state.value]
        rows.append([assignment.name, *times, *identity, *scores])
    return rows
