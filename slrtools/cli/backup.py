"""``slr backup``."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from slrtools.cli.options import course_option

if TYPE_CHECKING:
    from slrtools.course.directory import Course


@click.command()
@click.argument("archive", metavar="FILE.zip", type=click.Path(dir_okay=False, path_type=Path))
@course_option
def backup(archive: Path, course: "Course") -> None:
    """Save the whole course, with its work and marks, in one file."""
    from slrtools.course.backup import back_up_course

    file_count = back_up_course(course, archive)
    click.echo(f"Saved {file_count} files in {archive}. It holds solutions and students' work.")
    command = shlex.join(["slr", "restore", archive.name, "assignments"])
    click.echo(f"To continue on another machine: {command}")
