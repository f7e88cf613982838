"""``nbgrader autograde`` and formgrader's Autograde button."""

from nbgrader.converters import BaseConverter
from traitlets import Bool

from slrtools.course.directory import Course
from slrtools.course.grading.batch import grade_homework
from slrtools.course.nbgrader_plugins.delegation import DelegatingExporter, select_students
from slrtools.course.status import State, open_homework


class Grader(DelegatingExporter):
    confined = Bool(True, help="Whether to confine students' code.").tag(config=True)

    def convert_homework(self, converter: BaseConverter, course: Course, homework: str) -> None:
        students = select_students(converter, course, homework)
        converter.run_pre_convert_hook()
        with open_homework(course, homework) as resolver:
            summary = grade_homework(resolver, students, force=True, confined=self.confined)
        if converter.coursedir.groupshared:
            for student in students:
                converter.set_permissions(homework, student)
        converter.run_post_convert_hook()
        for student, status in resolver.statuses.items():
            if status.state is State.ATTENTION:
                self.log.warning("%s needs attention: %s", student, status.message)
        for student, changes in summary.changes.items():
            self.log.warning("%s: %s.", student, "; ".join(map(str, changes)))
        for note in summary.notes:
            self.log.warning("%s", note)
