from tests.support.course_fixtures import (
    course,
    course_template,
    final_quiz,
    grade,
    keyed_course,
    keyed_course_template,
    term,
)

__all__ = [
    "course",
    "course_template",
    "final_quiz",
    "grade",
    "keyed_course",
    "keyed_course_template",
    "term",
]
