"""Running a course: release, collect, grade, mark, give feedback and export."""
