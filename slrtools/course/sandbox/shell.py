"""An IPython shell that behaves like a Jupyter kernel without an interactive user."""

# The methods inherited from IPython have no annotations.
# mypy: allow-untyped-calls

import builtins
import getpass
import re
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, Self

import matplotlib
import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

from slrtools.course.sandbox import figures, protocol
from slrtools.course.sandbox.sender import to_json_value, to_mime_bundle

INSTALLER = re.compile(r"\b(pip[\d.]*|conda|mamba|micromamba|apt|apt-get|uv)\s+(\S+\s+)*?install\b")
INSTALLER_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv")
# These magics of a kernel act on the frontend or on other sessions.
NOOP_MAGICS = ("autosave", "clear", "connect_info", "less", "man", "more", "qtconsole", "store")
MAX_INPUT_COUNT = 100
MAX_ERROR_LINE_LENGTH = 2000
MAX_ERROR_LINE_COUNT = 20


class _ForwardingDisplayHook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        shell = SandboxShell.instance()
        data, metadata = to_mime_bundle(format_dict), to_json_value(md_dict or {})
        shell.emit_output(protocol.ExecuteResult(data, metadata, shell.cell_number))

    def finish_displayhook(self) -> None:
        pass


class _ForwardingDisplayPublisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        self._validate_data(data, metadata)
        display = protocol.DisplayData(to_mime_bundle(data), to_json_value(metadata or {}))
        if (display_id := (options.get("transient") or {}).get("display_id")) is not None:
            display.display_id, display.update = str(display_id), bool(options.get("update"))
        SandboxShell.instance().emit_output(display)

    def clear_output(self, wait: bool = False) -> None:
        SandboxShell.instance().emit_output(protocol.ClearOutput(bool(wait)))


class SandboxShell(InteractiveShell):
    send_output: Callable[[protocol.Output], None]
    cell_number = 0
    kernel = None  # pandas tests for this attribute to distinguish a notebook from a terminal
    _last_error: BaseException | None = None
    _input_count = 0

    @classmethod
    def create_instance(cls, profile_directory: str) -> Self:
        shell = cls.instance(
            config=Config(HistoryManager={"enabled": False}),  # its thread would not survive a fork
            ipython_dir=profile_directory,
            displayhook_class=_ForwardingDisplayHook,
            display_pub_class=_ForwardingDisplayPublisher,
        )
        shell.send_output = _do_nothing
        shell.db = {}  # %cd writes here, and student code must not modify the profile
        shell.set_hook("show_in_pager", _do_nothing)
        for name in INSTALLER_MAGICS:
            shell.register_magic_function(_skip_install, magic_name=name)
        for name in NOOP_MAGICS:
            shell.register_magic_function(_do_nothing, magic_name=name)
        shell.system = shell._run_command  # type: ignore[method-assign]
        builtins.input = getpass.getpass = shell._read_empty_input
        warnings.filterwarnings("ignore", "To exit: use")
        shell.enable_matplotlib()
        assert shell.display_formatter is not None
        shell.display_formatter.formatters["image/png"].for_type(Figure, figures.render_png)
        matplotlib.use = _do_nothing  # no window can open, so plots must stay inline
        return shell

    def run_source(self, source: str, execution_count: int) -> protocol.CellStatus:
        self.execution_count = self.cell_number = execution_count
        self._last_error, self._input_count = None, 0
        result = self.run_cell(source, store_history=True)
        self._flush_streams()
        error = result.error_before_exec or result.error_in_exec or self._last_error
        if error is None:
            return "finished"
        if isinstance(error, MemoryError):
            return "memory"
        return "exit" if isinstance(error, SystemExit) else "error"

    def emit_output(self, output: protocol.Output) -> None:
        self._flush_streams()
        self.send_output(output)

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Emit a standard traceback. IPython's coloured one is slower than most notebooks."""
        self._last_error = error = (exc_tuple or sys.exc_info())[1]
        if error is None:
            return
        report = traceback.TracebackException.from_exception(error)
        while report.stack and not report.stack[0].filename.startswith("<ipython-input-"):
            del report.stack[0]
        lines = [
            re.sub(r'File "<ipython-input-(\d+)-\w+>"', r"Cell In[\1]", line.rstrip("\n"))
            for line in map(_truncate_line, report.format())
        ]
        if len(lines) > MAX_ERROR_LINE_COUNT:
            lines[MAX_ERROR_LINE_COUNT // 2 : -MAX_ERROR_LINE_COUNT // 2] = ["  ..."]
        message = _truncate_line(str(report))
        self.emit_output(protocol.ErrorOutput(type(error).__name__, message, lines))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """Enable the inline backend, whichever `gui` %matplotlib requests."""
        gui_and_backend = super().enable_matplotlib("inline")
        plt.uninstall_repl_displayhook()  # it redraws each figure for a nonexistent window
        return gui_and_backend

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def init_user_ns(self) -> None:
        super().init_user_ns()
        self.push({"exit": sys.exit, "quit": sys.exit}, interactive=False)

    # These two private overrides disable IPython's unused copy of all output and tracebacks.
    def _tee(self, channel: str) -> Any:
        return nullcontext()

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}

    def _flush_streams(self) -> None:
        for stream in sys.stdout, sys.stderr:
            if not getattr(stream, "closed", True):
                stream.flush()

    def _run_command(self, command: str) -> None:
        """Run `!command`. IPython's implementation requires a terminal."""
        command = self.var_expand(command, depth=1)
        if INSTALLER.search(command):
            _skip_install(command)
            return
        self._flush_streams()
        # Both streams go to the cell's stdout, as they do in a kernel.
        self.user_ns["_exit_code"] = subprocess.call(command, shell=True, stderr=1)
        self._flush_streams()

    def _read_empty_input(self, prompt: object = "", *_: Any, **__: Any) -> str:
        self._input_count += 1
        if self._input_count > MAX_INPUT_COUNT:
            raise EOFError("nobody can type an answer to input() during grading")
        print(prompt)
        return ""


def _truncate_line(text: str) -> str:
    return protocol.replace_surrogates(text[:MAX_ERROR_LINE_LENGTH])


def _skip_install(line: str) -> None:
    print("[Nothing is installed during grading, so this line was skipped.]")


def _do_nothing(*_: Any, **__: Any) -> None:
    pass
