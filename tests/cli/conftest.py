from tests.support.course_fixtures import (
    course,
    course_template,
    grade,
    keyed_course,
    keyed_course_template,
)

__all__ = ["course", "course_template", "grade", "keyed_course", "keyed_course_template"]
