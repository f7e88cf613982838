"""``slr status``."""

from typing import TYPE_CHECKING

import click

from slrtools.cli.options import course_option

if TYPE_CHECKING:
    from slrtools.course.directory import Course


@click.command()
@click.argument("homework", required=False)
@click.option("--all", "list_all", is_flag=True, help="List every student, with their score.")
@course_option
def status(homework: str | None, list_all: bool, course: "Course") -> None:
    """Show who is graded, missing, late or needs attention.

    With no HOMEWORK, show a line for each. Ends with the next command to type.
    """
    from slrtools.cli.status_display import print_homework_status, print_term_status

    if homework:
        print_homework_status(course, homework, list_all)
    elif list_all:
        raise click.UsageError("--all lists the students of one homework: name it.")
    else:
        print_term_status(course)
