"""The entry point of ``slr``, and the only module that changes settings of the whole process."""

import atexit
import gc
import io
import sys

from slrtools.cli import main


def run_command_line() -> None:
    # jsonschema, and so nbformat, spends over a second building this optional URL checker, which
    # no command uses. None marks it as not installed.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Importing the libraries creates many long-lived objects and little garbage. Collecting it,
    # often on the way and again at exit, would take a quarter of a short command's time.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    # Piped output on Windows is not UTF-8, and a student's name must not stop a command.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    main(prog_name="slr")


if __name__ == "__main__":
    run_command_line()
