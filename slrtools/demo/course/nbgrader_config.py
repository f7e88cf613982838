"""Has nbgrader's own commands and formgrader release and grade as `slr` does."""

try:
    from slrtools.course.config import configure

    c = get_config()  # noqa: F821
    configure(c)
    # Any settings of your own go here, such as: c.CourseDirectory.course_id = "stat101"
except Exception as error:
    # After an ordinary error nbgrader would carry on without this file, and mark wrongly.
    raise SystemExit(f"nbgrader_config.py cannot be used: {error!r}") from error
