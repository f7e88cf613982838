"""The visible markers and lines of matplotlib artists, in the data coordinates of one Axes."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from matplotlib.transforms import Transform
from numpy.typing import NDArray

Pairs = NDArray[np.float64]

# Opacity times the largest difference from the background in one RGB channel.
MIN_CONTRAST = 0.01
# The smallest visible marker diameter or line width, in typographic points.
MIN_SIZE = 0.05
# A scatter with more styles than this encodes a continuous variable, and is one series.
MAX_SERIES_COUNT = 10

_NO_MARKER = ("None", "none", "", " ")


@dataclass(frozen=True)
class ElementStyle:
    """The appearance of a plot element."""

    shape: Hashable
    """Everything but the colour: marker, size, line width, dashes and opacity."""
    colour: Hashable = None


@dataclass(frozen=True)
class PlotElement:
    """A set of markers, or one polyline."""

    kind: Literal["points", "line"]
    pairs: Pairs
    style: ElementStyle


class PlotElementReader:
    """Reads the artists of ``source`` in the coordinates of ``target``: itself or its twin."""

    def __init__(self, source: Axes, target: Axes) -> None:
        self._source, self._target = source, target
        # Reading the limits applies any pending autoscaling, on which the transforms depend.
        source.get_xlim(), target.get_xlim()
        has_fill = (
            source.patches
            or source.images
            or any(
                not isinstance(collection, PathCollection | LineCollection)
                for collection in source.collections
            )
        )
        # On a filled area, even an element in the background colour is visible.
        self._background = None if has_fill else to_rgba(target.get_facecolor())

    def read_elements(self) -> list[PlotElement]:
        if not self._source.get_visible():
            return []
        return [element for element in self._read_artists() if len(element.pairs)]

    def _read_artists(self) -> Iterator[PlotElement]:
        for artist in self._source.get_children():
            if not artist.get_visible():
                continue
            if isinstance(artist, Line2D):
                yield from self._read_line(artist)
            elif isinstance(artist, PathCollection):
                yield from self._read_scatter(artist)
            elif isinstance(artist, LineCollection | PolyCollection):
                yield from self._read_paths(artist)
            elif isinstance(artist, Polygon) and self._is_patch_visible(artist):
                outline = self._to_data_coordinates(artist.get_data_transform(), artist.get_xy())
                style = _create_style([to_rgba(artist.get_facecolor())])
                yield from (PlotElement("line", edge, style) for edge in _get_band_edges(outline))
        for container in self._source.containers:
            if isinstance(container, BarContainer):
                yield self._read_bars(container)
        yield from self._read_spines()

    def _read_line(self, line: Line2D) -> Iterator[PlotElement]:
        pairs = self._to_data_coordinates(line.get_transform(), line.get_xydata())
        colours = line.get_color(), line.get_markerfacecolor(), line.get_markeredgecolor()
        colour, face, edge = (to_rgba(spec, line.get_alpha()) for spec in colours)
        is_joined = (
            line.get_linestyle() != "None"
            and line.get_linewidth() >= MIN_SIZE
            and self._has_contrast(colour)[0]
        )
        marker, size = str(line.get_marker()), line.get_markersize()
        if marker not in _NO_MARKER and size >= MIN_SIZE and self._has_contrast([face, edge]).any():
            style = _create_style([face, edge], marker, size, is_joined)
            yield PlotElement("points", _drop_missing(pairs), style)
        if is_joined:
            style = _create_style([colour], line.get_linewidth(), line.get_linestyle())
            yield from (PlotElement("line", segment, style) for segment in _split_at_gaps(pairs))

    def _read_scatter(self, scatter: PathCollection) -> Iterator[PlotElement]:
        pairs = self._to_data_coordinates(scatter.get_offset_transform(), scatter.get_offsets())
        faces, edges, _, is_visible = self._get_styles(scatter, len(pairs))
        sizes = np.resize(np.ma.filled(scatter.get_sizes(), 0), len(pairs))
        outlines = [np.asarray(path.vertices).tobytes() for path in scatter.get_paths()]
        shapes = np.resize(list(map(hash, outlines)), len(pairs))
        is_visible &= any(outlines) & (sizes >= MIN_SIZE**2) & np.isfinite(pairs).all(axis=1)
        rows = np.column_stack([faces, edges, sizes, shapes])[is_visible]
        pairs = pairs[is_visible]
        styles = {row.tobytes(): row for row in rows}.values()
        if len(styles) > MAX_SERIES_COUNT:
            yield PlotElement("points", pairs, ElementStyle(shape=scatter))
            return
        for row in styles:
            style = _create_style([row[:4], row[4:8]], *row[8:])
            yield PlotElement("points", pairs[(rows == row).all(axis=1)], style)

    def _read_paths(self, collection: LineCollection | PolyCollection) -> Iterator[PlotElement]:
        paths = collection.get_paths()
        faces, edges, widths, is_visible = self._get_styles(collection, len(paths))
        split = _get_band_edges if isinstance(collection, PolyCollection) else _split_at_gaps
        for index in np.flatnonzero(is_visible).tolist():
            pairs = self._to_data_coordinates(collection.get_transform(), paths[index].vertices)
            style = _create_style([faces[index], edges[index]], widths[index])
            yield from (PlotElement("line", segment, style) for segment in split(pairs))

    def _read_bars(self, bars: BarContainer) -> PlotElement:
        """Return the end of each bar as a point."""
        end = (1, 0.5) if bars.orientation == "horizontal" else (0.5, 1)
        ends = [
            bar.get_patch_transform().transform(end) for bar in bars if self._is_bar_visible(bar)
        ]
        pairs = _drop_missing(self._to_data_coordinates(self._source.transData, ends))
        return PlotElement("points", pairs, ElementStyle(shape=id(bars)))

    def _read_spines(self) -> Iterator[PlotElement]:
        """Yield a horizontal line for each spine that was moved to a data coordinate."""
        for name in ("bottom", "top"):
            spine = self._source.spines.get(name)
            if spine is not None and spine.get_visible() and self._source.axison:
                position = spine.get_position()
                if position == "zero" or position[0] == "data":
                    height = 0 if position == "zero" else position[1]
                    ends = [(x, height) for x in self._source.get_xlim()]
                    yield PlotElement(
                        "line",
                        self._to_data_coordinates(self._source.transData, ends),
                        ElementStyle(shape=name),
                    )

    def _get_styles(self, collection: Collection, count: int) -> tuple[NDArray[Any], ...]:
        """Return the face colours, edge colours, line widths and visibility of ``count`` items."""
        collection.update_scalarmappable()
        faces, edges = (
            np.resize(to_rgba_array(colours), (count, 4))
            for colours in (collection.get_facecolor(), collection.get_edgecolor())
        )
        widths = np.resize(collection.get_linewidth(), count)
        is_visible = self._has_contrast(faces) | self._has_contrast(edges) & (widths >= MIN_SIZE)
        return faces, edges, widths, is_visible | bool(collection.get_hatch())

    def _is_bar_visible(self, bar: Patch) -> bool:
        return bar.axes is not None and bar.get_visible() and self._is_patch_visible(bar)

    def _is_patch_visible(self, patch: Patch) -> bool:
        return bool(self._has_contrast([patch.get_facecolor(), patch.get_edgecolor()]).any())

    def _has_contrast(self, colours: Any) -> NDArray[np.bool_]:
        rgba = np.reshape(colours, (-1, 4))
        contrast = rgba[:, 3]
        if self._background is not None and self._background[3] == 1:
            contrast = contrast * np.abs(rgba - self._background)[:, :3].max(axis=1)
        return np.asarray(contrast >= MIN_CONTRAST)

    def _to_data_coordinates(self, transform: Transform, pairs: Any) -> Pairs:
        """Convert to the target's data coordinates, which axhline, axline and twins do not use."""
        pairs = np.ma.filled(np.ma.asarray(pairs, dtype=float), np.nan).reshape(-1, 2)
        if transform is not self._target.transData and len(pairs):
            pairs = (transform - self._target.transData).transform(pairs)
        return np.asarray(pairs, dtype=float)


def _create_style(colours: Sequence[Any], *shape: Hashable) -> ElementStyle:
    """Create a style from RGBA ``colours``, whose opacity is part of the shape."""
    opacities = tuple(rgba[3] for rgba in colours)
    return ElementStyle((opacities, shape), tuple(tuple(rgba[:3]) for rgba in colours))


def _get_band_edges(outline: Pairs) -> list[Pairs]:
    """Return the lower and upper edges of a band, as ``fill_between`` or ``fill`` shades it."""
    outline = _drop_missing(outline)
    heights = pd.Series(outline[:, 1]).groupby(outline[:, 0])
    return [edge.reset_index().to_numpy() for edge in (heights.min(), heights.max())]


def _split_at_gaps(pairs: Pairs) -> list[Pairs]:
    """Split a polyline at each NaN or masked vertex, as matplotlib does when it draws."""
    gaps = np.flatnonzero(~np.isfinite(pairs).all(axis=1))
    return [_drop_missing(segment) for segment in np.split(pairs, gaps)]


def _drop_missing(pairs: Pairs) -> Pairs:
    return pairs[np.isfinite(pairs).all(axis=1)]
