"""``slr mark``"""

from typing import TYPE_CHECKING

import click

from slrtools.cli.options import course_option

if TYPE_CHECKING:
    from slrtools.course.directory import Course


@click.command()
@click.argument("homework", required=False)
@click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free from 8888]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@course_option
def mark(homework: str | None, port: int | None, no_browser: bool, course: "Course") -> None:
    """Mark written answers in formgrader, with each rubric under its answer.

    Marks and comments are saved as you go, and reach the feedback and the export.
    """
    if homework:
        course.require_homework(homework)

    from slrtools.cli.console import print_command
    from slrtools.course.manual_marking.server import run_formgrader
    from slrtools.course.storage.locking import lock_course
    from slrtools.course.storage.staleness import seal_manual_scores
    from slrtools.course.storage.state import HomeworkState

    def print_url(url: str) -> None:
        click.echo(f"Formgrader is at {url}")
        click.echo("Marks and comments are saved as you go. Press Ctrl-C when you have finished.")

    run_formgrader(course, homework, port=port, open_browser=not no_browser, on_ready=print_url)
    with lock_course(course):
        for name in course.list_homeworks():
            seal_manual_scores(HomeworkState(course, name))
    print_command(course, ["status", homework] if homework else ["status"])
