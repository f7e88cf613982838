"""The ``slr`` command. A subcommand imports its dependencies when it runs, so help is fast."""

import errno
from importlib import import_module
from typing import Any

import click

from slrtools.errors import UserError

# In the order of a first visit, then of a teaching week.
COMMANDS = (
    "start", "book", "demo", "check", "release", "roster",
    "grade", "status", "extend", "mark", "export", "report", "backup", "restore",
)  # fmt: skip


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"slrtools.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UserError, OSError) as error:
            raise click.ClickException(_format_error(error)) from error
        except ModuleNotFoundError as error:
            raise click.ClickException(
                f"This command needs {error.name}, which is not installed. "
                "Install slrtools again from the same file or directory, with [all] after its name."
            ) from error


def _format_error(error: Exception) -> str:
    """Add a remedy to the operating system's own messages."""
    code = getattr(error, "errno", None) or getattr(error.__cause__, "errno", None)
    if code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{error}. Free some space, and run this again: it goes on where it stopped."
    if isinstance(error, PermissionError):
        return f"{error}. Close it in any other program, check that it is yours, and try again."
    return str(error)


@click.group(cls=LazyGroup)
@click.version_option(package_name="slrtools")
def main() -> None:
    """Read, teach and grade a course on simple linear regression."""
