"""``slr roster``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from slrtools.cli.options import FILE, course_option

if TYPE_CHECKING:
    from slrtools.course.directory import Course


@click.command()
@click.argument("file", required=False, type=FILE)
@click.option(
    "--match", nargs=3, metavar="HW CODE STUDENT", help="Give a collected file to a student."
)
@click.option("--ignore", nargs=2, metavar="HW CODE", help="Ignore a collected file.")
@course_option
def roster(
    file: Path | None,
    match: tuple[str, str, str] | None,
    ignore: tuple[str, str] | None,
    course: "Course",
) -> None:
    """List the class, add to it, or say whose a file is.

    FILE is the LMS's grade sheet, or a list with columns id and name, as CSV or .xlsx. CODE is
    the code that `slr status` shows for a file, or the file's name.
    """
    if sum(map(bool, (file, match, ignore))) > 1:
        raise click.UsageError("Give only one of FILE, --match and --ignore.")
    if file:
        _import_sheet(course, file)
    elif arguments := match or ignore:
        _assign_attempt(course, *arguments)
    else:
        _print_roster(course)


def _assign_attempt(
    course: "Course", homework: str, query: str, student: str | None = None
) -> None:
    from slrtools.cli.console import print_message
    from slrtools.cli.status_display import print_homework_status
    from slrtools.course.collection.collect import assign_attempt
    from slrtools.course.storage.state import HomeworkState

    attempt = assign_attempt(HomeworkState(course, homework), query, student)
    decision = "ignored" if student is None else f"the work of {attempt.student}"
    print_message(f"“{attempt.path}” is now {decision}.")
    print_message()
    print_homework_status(course, homework)


def _import_sheet(course: "Course", path: Path) -> None:
    from slrtools.cli.summaries import print_collection, print_enrolment
    from slrtools.course.collection.collect import collect_submissions
    from slrtools.course.collection.enrolment import stage_enrolment
    from slrtools.course.storage.locking import lock_course, open_transaction
    from slrtools.course.storage.state import HomeworkState

    with lock_course(course):
        with open_transaction(course) as transaction:
            enrolment = stage_enrolment(transaction, course, path)
        print_enrolment(enrolment)
        for state in (HomeworkState(course, homework) for homework in course.list_homeworks()):
            if state.attempt_index.list_unmatched():
                with open_transaction(course) as transaction:
                    collection = collect_submissions(transaction, state)
                print_collection(state, collection)


def _print_roster(course: "Course") -> None:
    from slrtools.cli.console import print_command, print_message, print_table
    from slrtools.course.roster import read_roster

    if students := read_roster(course).values():
        rows = (
            [s.id, s.name, " ".join(s.ids[1:]), "" if s.is_listed else "not in roster.csv"]
            for s in students
        )
        print_table(["id", "name", "also known as", ""], rows)
    else:
        print_message("The course has no students yet.")
        print_command(course, ["roster", "FILE"])
