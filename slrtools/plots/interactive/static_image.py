"""Rendering of a scene's initial state with Matplotlib, for print and pages without scripts."""

import io
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from PIL import Image

from slrtools.plots.interactive.palette import LIGHT_COLORS
from slrtools.plots.interactive.scene import Panel, Scene, SceneElement
from slrtools.plots.interactive.values import Array, Evaluator
from slrtools.plots.style import STYLE

IMAGE_WIDTH = 640  # CSS pixels
_POINTS_PER_PIXEL = 0.72


def render_png(scene: Scene) -> bytes:
    """Render the initial state of `scene` as a PNG image."""
    evaluate = scene.create_evaluator()
    column_count = min(len(scene.panels), 2)
    row_count = len(scene.panels) // column_count
    with mpl.rc_context({**STYLE, "font.size": 10, "text.parse_math": False}):
        figure = Figure(figsize=(IMAGE_WIDTH / 100, 1.7 + 1.8 * row_count), dpi=170)
        canvas = FigureCanvasAgg(figure)
        axes = figure.subplots(row_count, column_count, squeeze=False)
        for ax, panel in zip(axes.flat, scene.panels, strict=True):
            _configure_axes(ax, panel, evaluate)
            for element in panel.elements:
                _draw_element(ax, element, evaluate)
        if any(element.label for panel in scene.panels for element in panel.elements):
            figure.legend(loc="outside lower center", ncols=4)
        canvas.draw()  # type: ignore[no-untyped-call]
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
    buffer = io.BytesIO()
    # Quantization reduces the file to a third of its size.
    image.quantize(128, Image.Quantize.MAXCOVERAGE).save(buffer, "png")
    return buffer.getvalue()


def _configure_axes(ax: Axes, panel: Panel, evaluate: Evaluator) -> None:
    ax.set_xlim(evaluate(panel.x_axis.low), evaluate(panel.x_axis.high))
    ax.set_ylim(evaluate(panel.y_axis.low), evaluate(panel.y_axis.high))
    for axis, spec in ((ax.xaxis, panel.x_axis), (ax.yaxis, panel.y_axis)):
        axis.set_label_text(evaluate(spec.label))
        if spec.ticks is not None:
            positions = [position for position, _ in spec.ticks]
            axis.set_ticks(positions, [evaluate(text) for _, text in spec.ticks])


def _draw_element(ax: Axes, element: SceneElement, evaluate: Evaluator) -> None:
    opacity = float(evaluate(element.opacity))
    if opacity == 0:
        return
    channels = (element.x, element.y, element.x2, element.y2, element.size)
    arrays = [np.atleast_1d(0 if channel is None else evaluate(channel)) for channel in channels]
    count = None if element.count is None else int(evaluate(element.count))
    x, y, x2, y2, size = (array[:count] for array in np.broadcast_arrays(*arrays))
    color = to_rgba(LIGHT_COLORS[element.color], opacity)
    line_style: dict[str, Any] = {
        "linewidth": element.width * _POINTS_PER_PIXEL,
        "linestyle": "--" if element.dashed else "-",
        "label": element.label,
        "zorder": 2,
    }
    edge_color = to_rgba(color, min(1, 3 * opacity))
    fill_style: dict[str, Any] = {**line_style, "facecolor": color, "edgecolor": edge_color}
    match element.kind:
        case "points":
            area = (2 * size * _POINTS_PER_PIXEL) ** 2
            ax.scatter(x, y, area, color=color, linewidth=0, label=element.label, zorder=2)
        case "curve":
            ax.plot(x, y, color=color, **line_style)
        case "area":
            ax.fill_between(x, y, y2, **fill_style)
        case "segments":
            segments = np.array([[x, y], [x2, y2]]).transpose(2, 0, 1)
            ax.add_collection(LineCollection(list(segments), color=color, **line_style))
        case "rectangles":
            ax.add_collection(PolyCollection(_compute_vertices(x, y, x2, y2), **fill_style))
        case "squares":
            ax.set_box_aspect(0.55)
            aspect = 0.55 * np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim())
            opposite_x = x - evaluate(element.direction or 1) * (y - y2) * aspect
            ax.add_collection(PolyCollection(_compute_vertices(x, y, opposite_x, y2), **fill_style))
        case "polygons":
            assert element.dx is not None and element.dy is not None
            outline = np.column_stack([evaluate(element.dx), evaluate(element.dy)])
            polygons = [outline + origin for origin in np.column_stack([x, y])]
            ax.add_collection(PolyCollection(polygons, closed=False, **fill_style))


def _compute_vertices(x: Array, y: Array, x2: Array, y2: Array) -> list[Array]:
    """Return the four vertices of each rectangle from (`x`, `y`) to (`x2`, `y2`)."""
    return list(np.array([[x, y], [x2, y], [x2, y2], [x, y2]]).transpose(2, 0, 1))
