"""``slr demo``"""

import shlex
from pathlib import Path

import click

from slrtools.cli.options import DIRECTORY, unconfined_option


@click.command()
@click.argument("directory", metavar="[DIR]", default="slr-demo", type=DIRECTORY)
@unconfined_option
def demo(directory: Path, unconfined: bool) -> None:
    """Take a made-up class of 30 from release to grade file, in DIR (default slr-demo)."""
    from slrtools.cli.console import print_message
    from slrtools.course.sandbox import require_confinement
    from slrtools.demo.directory import enter_new_course
    from slrtools.demo.workflow import run_workflow

    def print_step(text: str) -> None:
        print_message()
        print_message(text, "bold")

    if not unconfined:
        require_confinement()
    book_directory = Path("_build", "html").resolve()
    with enter_new_course(directory, book_directory.as_uri()):
        _print_command("cd", str(directory))
        files = run_workflow(_run_slr, print_step, unconfined=unconfined)
    print_step("Done. Open these:")
    for path, description in files.items():
        click.echo(f"  {directory / path}\n      {description}")
    if not (book_directory / "index.html").exists():
        click.echo("Links to the book work once you have run `slr book` in the current directory.")
    print_step("Then try:")
    for command in ("status", "mark"):
        click.echo(f"  {shlex.join(['slr', command, '--course', str(directory)])}")


def _print_command(*arguments: str) -> None:
    click.secho(f"$ {shlex.join(arguments)}", fg="cyan")


def _run_slr(*arguments: str) -> None:
    from slrtools.cli import main

    _print_command("slr", *arguments)
    try:
        main.main(arguments, prog_name="slr", standalone_mode=False)
    except SystemExit as error:
        # Grading exits with 1 when a student needs attention, as one demo student does.
        if (arguments[0], error.code) != ("grade", 1):
            raise
