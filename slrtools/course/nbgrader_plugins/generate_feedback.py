"""``nbgrader generate_feedback`` and formgrader's Generate Feedback buttons."""

from nbgrader.converters import BaseConverter

from slrtools.course.directory import Course
from slrtools.course.nbgrader_plugins.delegation import DelegatingExporter, select_students
from slrtools.course.reports.feedback import FeedbackWriter
from slrtools.course.status import open_homework


class FeedbackExporter(DelegatingExporter):
    def convert_homework(self, converter: BaseConverter, course: Course, homework: str) -> None:
        converter.run_pre_convert_hook()
        with open_homework(course, homework) as resolver:
            writer = FeedbackWriter(resolver)
            for student in select_students(converter, course, homework):
                writer.write_page(resolver.resolve_status(student))
                writer.prepare_for_exchange(student)
                converter.set_permissions(homework, student)
        converter.run_post_convert_hook()
