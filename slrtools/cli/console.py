"""Terminal output for the course commands. Names come from students, so none is read as markup."""

import shlex
from collections.abc import Container, Iterable
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from slrtools.cli.options import get_default_root
from slrtools.course.directory import Course
from slrtools.course.lms.archive import replace_unprintable

_MAX_LISTED_NAME_COUNT = 12


def print_message(message: object = "", style: str = "", indent: int = 0) -> None:
    """Wrap ``message`` in a terminal; in a file or pipe it stays on one line."""
    console, line = Console(), Text(replace_unprintable(str(message)), style)
    for part in line.wrap(console, console.width - indent) if console.is_terminal else [line]:
        part.rstrip()
        console.print(Text(" " * indent) + part, soft_wrap=True)


def print_table(
    header: list[str], rows: Iterable[list[str]], numeric_columns: Container[int] = ()
) -> None:
    table = Table(box=None, pad_edge=False)
    for index, title in enumerate(header):
        is_numeric = index in numeric_columns
        table.add_column(title, justify="right" if is_numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(replace_unprintable(cell)) for cell in row))
    console = Console()
    (console if console.is_terminal else Console(width=200)).print(table)


def print_command(course: Course, arguments: Iterable[str], prefix: str = "Next: ") -> None:
    """Print a command on one line, however narrow the terminal, so that it can be copied."""
    is_below_cwd = course.root.is_relative_to(Path.cwd())
    root = course.root.relative_to(Path.cwd()) if is_below_cwd else course.root
    option = [] if get_default_root().resolve() == course.root else ["--course", str(root)]
    command = replace_unprintable(shlex.join(["slr", *arguments, *option]))
    Console().print(Text.assemble(prefix, (command, "bold")), soft_wrap=True)


def format_count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def format_truncated_list(names: list[str]) -> str:
    extra_count = len(names) - _MAX_LISTED_NAME_COUNT
    suffix = f" and {extra_count} more" if extra_count > 0 else ""
    return ", ".join(names[:_MAX_LISTED_NAME_COUNT]) + suffix
