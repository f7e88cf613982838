"""Replacing the conversion loop of an nbgrader converter."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import BaseConverter, NbGraderException

from slrtools.course.config import load_config
from slrtools.course.directory import Course
from slrtools.errors import UserError


class DelegatingExporter(NotebookExporter):
    """An ``exporter_class`` that does the converter's whole job, and leaves its loop no work.

    The loop deletes an output directory before converting and again after a failure. Creating the
    exporter is the only plugin point that precedes it.
    """

    def __init__(self, parent: BaseConverter, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        course = Course(Path(parent.coursedir.root).resolve())
        homeworks = sorted({Path(directory).name for directory in parent.assignments})
        parent.assignments = {}
        try:
            load_config(course)  # nbgrader ignores a configuration file with a syntax error.
            for homework in homeworks:
                self.convert_homework(parent, course, homework)
        except (UserError, OSError) as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from error

    def convert_homework(self, converter: BaseConverter, course: Course, homework: str) -> None:
        raise NotImplementedError


def select_students(converter: BaseConverter, course: Course, homework: str) -> list[str]:
    """Return the submitters whom nbgrader's ``--student`` and exclusion options select."""
    pattern, excluded = converter.coursedir.student_id, converter.coursedir.student_id_exclude
    students = (id for id in course.list_submitters(homework) if fnmatchcase(id, pattern))
    return [student for student in students if student not in excluded.split(",")]
