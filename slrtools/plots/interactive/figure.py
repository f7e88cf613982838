"""A scene as notebook output: the player script, the serialized scene and a static image."""

import base64
import dataclasses
import json
from functools import cache, cached_property
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np

from slrtools.plots.interactive.palette import build_theme_css
from slrtools.plots.interactive.scene import Formula, Scene
from slrtools.plots.interactive.static_image import IMAGE_WIDTH, render_png
from slrtools.plots.interactive.values import Array, Frames, Text, compute_decimals

_SCRIPT_NAMES = ("values.js", "formulas.js", "panel.js", "controls.js", "player.js")


class InteractiveFigure:
    """A figure with controls. End a notebook cell with it, or insert its `html` in a page.

    Parameters
    ----------
    scene : Scene
        The description of the panels, controls and text.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def html(self) -> str:
        """The figure as self-contained HTML, which needs no server and makes no request."""
        scene, evaluate = self.scene, self.scene.create_evaluator()
        image = base64.b64encode(render_png(scene)).decode("ascii")
        readouts = "; ".join(f"{item.label}: {evaluate(item.text)}" for item in scene.readouts)
        script = "".join(map(_load_asset, _SCRIPT_NAMES))
        arguments = ", ".join(map(_dump_json, [_encode_scene(scene), _load_asset("player.css")]))
        # The script precedes the static image, so that the image is never briefly visible. The
        # attributes stop JupyterLab from handling arrow keys, and MathJax from parsing labels.
        return (
            '<div class="slr-figure tex2jax_ignore mathjax_ignore" data-lm-suppress-shortcuts>'
            f"<style>{build_theme_css()}.slr-untrusted{{display:none}}</style>"
            f"<script>(() => {{\n{script}\n"
            f"mountPlayer(document.currentScript.parentElement, {arguments});\n}})();</script>"
            f"<p><strong>{escape(scene.title)}</strong></p>"
            f'<img src="data:image/png;base64,{image}" alt="{escape(scene.description)}"'
            f' width="{IMAGE_WIDTH}" style="max-width: 100%; height: auto">'
            f"<p>{escape(readouts)}. {escape(evaluate(scene.message))}</p>"
            # Visible only if the style element is removed, as it is in an untrusted notebook.
            '<p class="slr-untrusted"><em>Run this cell to move the figure.</em></p>'
            "</div>"
        )

    def __repr__(self) -> str:
        return f"<{self.scene.title}: an interactive figure, shown in a notebook>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return {"text/html": self.html, "text/plain": repr(self)}


@cache
def _load_asset(name: str) -> str:
    """Read the file `name` in player/, without indentation and lines that start with `//`."""
    source = (files(__package__) / "player" / name).read_text(encoding="utf-8")
    lines = (line.lstrip() for line in source.splitlines(keepends=True))
    return "".join(line for line in lines if not line.startswith("//"))


def _dump_json(data: object) -> str:
    """Serialize `data` with `<` escaped, so that no label can close the script element."""
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    return text.replace("<", "\\u003c")


def _encode_scene(scene: Scene) -> dict[str, Any]:
    """Convert `scene` to a JSON value, which only the script in the same output reads."""
    encoded: dict[str, Any] = _to_json_value(dataclasses.replace(scene, values={}))
    encoded["values"] = {
        name: _to_json_value(value, scene.decimals.get(name))
        for name, value in scene.values.items()
    }
    return encoded


def _to_json_value(item: Any, decimals: int | None = None) -> Any:
    """Convert part of a scene to a JSON value. Frames dominate the size, so they are rounded."""
    match item:
        case Text():
            return {"type": "Text", "parts": item.parts}
        case Formula():
            return {"name": item.name, "data": _to_json_value(item.data)}
        case Frames(frames=np.ndarray() as frames):
            return {
                "type": "Frames",
                "frames": _round_frames(frames, decimals),
                "indices": _to_json_value(item.indices),
            }
        case np.ndarray() | np.generic():
            return item.tolist()
        case dict():
            return {name: _to_json_value(value) for name, value in item.items()}
        case list() | tuple():
            return [_to_json_value(value) for value in item]
    if dataclasses.is_dataclass(item):
        fields = {name: value for name, value in vars(item).items() if value is not None}
        return {"type": type(item).__name__, **_to_json_value(fields)}
    return item


def _round_frames(frames: Array, decimals: int | None) -> Any:
    """Round `frames` to the displayed `decimals`, or to well under a pixel if that is None."""
    value_range = np.ptp(frames)
    if decimals is None and value_range > 0:
        decimals = compute_decimals(3 * value_range, digits=4)
    if decimals is None or frames.dtype.kind != "f":
        return frames.tolist()
    return frames.round(decimals).tolist()
