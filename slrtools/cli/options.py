"""Options that several subcommands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from slrtools.course.directory import Course

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
DIRECTORY = click.Path(file_okay=False, path_type=Path)


def get_default_root() -> Path:
    is_course = Path("source").is_dir() and not Path("assignments", "source").is_dir()
    return Path() if is_course else Path("assignments")


def _open_course(_context: click.Context, _option: click.Parameter, root: Path | None) -> "Course":
    from slrtools.course.directory import Course

    return Course.open(root or get_default_root())


course_option = click.option(
    "--course",
    type=DIRECTORY,
    callback=_open_course,
    help="The nbgrader course directory.  [default: this directory if it is one, else assignments]",
)
sheet_option = click.option(
    "--sheet", type=FILE, help="The LMS's grade sheet or a class list, if it is new or has changed."
)
unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Run the notebooks' code with all of your rights."
)
