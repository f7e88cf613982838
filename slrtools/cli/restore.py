"""``slr restore``."""

from pathlib import Path

import click

from slrtools.cli.options import DIRECTORY, FILE


@click.command()
@click.argument("archive", metavar="FILE.zip", type=FILE)
@click.argument("directory", metavar="DIR", type=DIRECTORY)
def restore(archive: Path, directory: Path) -> None:
    """Continue a course from its backup.

    DIR is a new directory, or the course directory of a fresh clone. No file is overwritten.
    """
    from slrtools.cli.console import print_command, print_message
    from slrtools.course.backup import restore_course

    course = restore_course(archive, directory)
    print_message(
        f"Restored the course in {directory}. Stop using the old copy: the two cannot be merged."
    )
    print_command(course, ["status"])
