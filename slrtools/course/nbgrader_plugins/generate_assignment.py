"""``nbgrader generate_assignment`` and formgrader's Generate button."""

from nbgrader.converters import BaseConverter

from slrtools.course.directory import Course
from slrtools.course.nbgrader_plugins.delegation import DelegatingExporter
from slrtools.course.release.generation import release_homework


class ReleaseExporter(DelegatingExporter):
    def convert_homework(self, converter: BaseConverter, course: Course, homework: str) -> None:
        if course.get_release_path(homework).exists() and not converter.force:
            self.log.info("Skipping existing assignment: %s", course.get_release_path(homework))
            return
        converter.run_pre_convert_hook()
        result = release_homework(course, homework, config=converter.config)
        converter.set_permissions(homework, ".")
        converter.run_post_convert_hook()
        for warning in result.warnings:
            self.log.warning("%s", warning)
