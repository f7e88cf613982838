"""Execution of one chapter's code in IPython. It changes global state, so it needs a process."""

import base64
import gc
import io
import re
import sys
import traceback
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import slrtools
from slrtools.publishing.source import CellOutput

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_PACKAGE_DIRECTORY = Path(slrtools.__file__).parent
_CSS_PIXELS_PER_INCH = 100
_DEVICE_PIXEL_RATIO = 2
_PADDING_PIXELS = 8
_MAX_TRACEBACK_FRAME_COUNT = 4


class ExecutionStep(NamedTuple):
    action: Literal["run", "evaluate", "enter scope", "exit scope"]
    source: str
    line_number: int


@dataclass
class ExecutionResult:
    """The outputs of each cell, the value of each ``{eval}`` and the slrtools files loaded."""

    outputs: list[list[CellOutput]] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    files_used: list[str] = field(default_factory=list)


class ChapterError(Exception):
    """A chapter's code failed. ``args`` is the line number and the formatted traceback."""


def run_steps(steps: list[ExecutionStep]) -> ExecutionResult:
    gc.freeze()  # The preloaded libraries' objects are permanent, and slow to traverse.
    gc.set_threshold(200_000)
    opened_files: set[str] = set()
    sys.addaudithook(
        lambda event, args: opened_files.add(str(args[0])) if event == "open" else None
    )
    shell = _start_shell()
    result = ExecutionResult()
    saved_namespaces = []
    for step in steps:
        try:
            match step.action:
                case "run":
                    result.outputs.append(_run_cell(shell, step.source))
                case "evaluate":
                    result.values.append(_evaluate_field(step.source, shell.user_ns))
                # The notebook does not run a proof or a solution, so later code must not use
                # the names that one defines.
                case "enter scope":
                    saved_namespaces.append(dict(shell.user_ns))
                case "exit scope":
                    shell.user_ns.clear()
                    shell.user_ns.update(saved_namespaces.pop())
        except Exception as error:
            raise ChapterError(step.line_number, _format_traceback(error)) from None
    module_files = {
        vars(module).get("__file__") or "" for module in list(sys.modules.values()) if module
    }
    result.files_used = sorted(filter(_is_tracked_dependency, opened_files | module_files))
    return result


def _start_shell() -> "InteractiveShell":
    import matplotlib
    from IPython.core.displayhook import DisplayHook
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.display import publish_display_data
    from traitlets.config import Config

    class PublishingDisplayHook(DisplayHook):
        """Publishes a cell's last value as display data, without an ``Out[n]`` prompt."""

        def write_output_prompt(self) -> None:
            pass

        def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
            publish_display_data(format_dict, md_dict)

    matplotlib.use("agg")
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    config = Config(HistoryManager={"enabled": False})
    return InteractiveShell.instance(config=config, displayhook_class=PublishingDisplayHook)


def _run_cell(shell: "InteractiveShell", code: str) -> list[CellOutput]:
    from IPython.utils.capture import capture_output

    with capture_output() as captured:
        result = shell.run_cell(code, store_history=True)
        figures = _render_and_close_figures()
    result.raise_error()
    if captured.stderr:
        raise RuntimeError(f"The cell gave a warning:\n{captured.stderr}")
    streams = [{"output_type": "stream", "name": "stdout", "text": captured.stdout}]
    displays = [
        _build_display_data(output.data, output.metadata)
        for output in captured.outputs
        # In a cell that plots, a text-only value is the repr of an object such as Axes.
        if not (figures and set(output.data) == {"text/plain"})
    ]
    return (streams if captured.stdout else []) + displays + figures


def _render_and_close_figures() -> list[CellOutput]:
    import matplotlib.pyplot as plt
    import numpy as np
    from PIL import Image, ImageChops, ImageOps

    outputs = []
    for figure_number in plt.get_fignums():
        figure: Any = plt.figure(figure_number)
        figure.set_dpi(_CSS_PIXELS_PER_INCH * _DEVICE_PIXEL_RATIO)
        # Draw once and crop. savefig(bbox_inches="tight") would draw twice.
        figure.canvas.draw()
        image = Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")
        image = image.crop(ImageChops.invert(image).getbbox())
        image = ImageOps.expand(image, _PADDING_PIXELS, "white")
        # A plot has few colours, so a palette PNG is a third of the size of an RGB one.
        png = io.BytesIO()
        image.quantize(method=Image.Quantize.MAXCOVERAGE).save(png, format="png")
        size = {
            "width": image.width // _DEVICE_PIXEL_RATIO,
            "height": image.height // _DEVICE_PIXEL_RATIO,
        }
        outputs.append(_build_display_data({"image/png": png.getvalue()}, {"image/png": size}))
    plt.close("all")
    return outputs


def _build_display_data(bundle: dict[str, Any], metadata: dict[str, Any] | None) -> CellOutput:
    data = {
        mime_type: base64.b64encode(value).decode() if isinstance(value, bytes) else value
        for mime_type, value in bundle.items()
    }
    return {"output_type": "display_data", "data": data, "metadata": metadata or {}}


def _evaluate_field(source: str, namespace: dict[str, Any]) -> str:
    """Evaluate `source` as an f-string replacement field, with U+2212 for a negative sign."""
    text: str = eval(f'f"""{{ {" ".join(source.splitlines())}}}"""', namespace)
    return re.sub(r"(?<!\w)-(?=\d)", "−", text)


def _format_traceback(error: Exception) -> str:
    """Format `error` with its innermost frames, omitting those of this module and IPython."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename != __file__ and "IPython" not in frame.filename
    ]
    lines = traceback.format_list(frames[-_MAX_TRACEBACK_FRAME_COUNT:])
    return "".join(lines + traceback.format_exception_only(error))


def _is_tracked_dependency(filename: str) -> bool:
    """Return whether `filename` is a file of slrtools that can affect a chapter's outputs."""
    path = Path(filename)
    return (
        path.is_relative_to(_PACKAGE_DIRECTORY)
        and path.is_file()
        and "__pycache__" not in path.parts
        and (
            filename == __file__
            or path.relative_to(_PACKAGE_DIRECTORY).parts[0] not in ("cli", "publishing")
        )
    )
