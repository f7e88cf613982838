"""``slr export``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from slrtools.cli.options import DIRECTORY, course_option, sheet_option
from slrtools.errors import UserError

if TYPE_CHECKING:
    from slrtools.course.directory import Course


@click.command()
@click.argument("homework")
@click.option(
    "--out",
    "output_directory",
    type=DIRECTORY,
    help="The directory to write to.  [default: to-upload/HOMEWORK]",
)
@sheet_option
@click.option("--column", help="The title or number of the homework's column in the LMS.")
@click.option("--partial", is_flag=True, help="Export those who are ready and leave out the rest.")
@click.option("--missing-as-zero", is_flag=True, help="Give 0 for missing work, not no grade.")
@course_option
def export(
    homework: str,
    output_directory: Path | None,
    sheet: Path | None,
    column: str | None,
    partial: bool,
    missing_as_zero: bool,
    course: "Course",
) -> None:
    """Write grades.csv and feedback.zip, ready to upload."""
    from slrtools.cli.summaries import print_collection, print_export
    from slrtools.course.collection.collect import collect_submissions
    from slrtools.course.export.upload_files import export_grades
    from slrtools.course.status import StatusResolver
    from slrtools.course.storage.locking import open_transaction
    from slrtools.course.storage.release_check import require_consistent_release
    from slrtools.course.storage.state import HomeworkState

    with open_transaction(course) as transaction:
        require_consistent_release(state := HomeworkState(course, homework))
        collection = sheet and collect_submissions(transaction, state, sheet_path=sheet)
        transaction.flush()
        try:
            resolver = StatusResolver(state)
            summary = export_grades(
                resolver,
                output_directory or Path("to-upload", homework),
                column=column or "",
                partial=partial,
                missing_as_zero=missing_as_zero,
            )
        except UserError as error:
            if sheet:
                raise UserError(f"{error}\nNothing was changed, so give --sheet again.") from error
            raise
    if collection:
        print_collection(state, collection)
    print_export(resolver, summary, missing_as_zero)
