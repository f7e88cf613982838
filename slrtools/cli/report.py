"""``slr report``"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from slrtools.cli.options import course_option

if TYPE_CHECKING:
    from slrtools.course.directory import Course


@click.command()
@click.argument("homework")
@click.option(
    "--out",
    "output_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The page to write.  [default: reports/HOMEWORK.html in the course]",
)
@course_option
def report(homework: str, output_path: Path | None, course: "Course") -> None:
    """Write a page on how the class did, and what to teach again."""
    if output_path and output_path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("the page's name must end in .html", param_hint="--out")

    from slrtools.course.reports.class_report import write_report
    from slrtools.course.status import StatusResolver
    from slrtools.course.storage.state import HomeworkState

    path = output_path or course.root / "reports" / f"{homework}.html"
    write_report(StatusResolver(HomeworkState(course, homework)), path)
    click.echo(f"Open {path}")
