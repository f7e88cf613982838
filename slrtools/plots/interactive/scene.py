"""The description of an interactive figure, which the player and the static image both render."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from slrtools.plots.interactive.values import Array, Evaluator, Text, Value

ColorRole = Literal["data", "fit", "residual", "explained", "truth", "prediction", "guide"]


@dataclass(frozen=True)
class SceneElement:
    """Shapes of one kind and colour. A coordinate is a number, or an array with one for each shape.

    - points: circles at (x, y), of radius `size`
    - curve: a line through (x, y)
    - area: the region between y and y2
    - segments, rectangles: from (x, y) to (x2, y2)
    - squares: with one side from (x, y) to (x, y2); if `direction` is 1, those above y2 extend left
    - polygons: the filled outline (dx, dy), translated to each (x, y)

    Only the first `count` shapes are drawn. An element with a `label` is in the legend.
    """

    kind: Literal["points", "curve", "area", "segments", "rectangles", "squares", "polygons"]
    color: ColorRole
    x: Value
    y: Value
    x2: "Value | None" = None
    y2: "Value | None" = None
    dx: "Value | None" = None
    dy: "Value | None" = None
    direction: "Value | None" = None
    count: "Value | None" = None
    size: Value = 4
    width: float = 2
    opacity: Value = 1
    dashed: bool = False
    label: str = ""


@dataclass(frozen=True)
class DragHandle:
    """A handle at (x, y). Dragging it sets the named sliders, whose values are data coordinates."""

    x: Value
    y: Value
    color: ColorRole
    x_slider: str = ""
    y_slider: str = ""


@dataclass(frozen=True)
class PanelAxis:
    """An axis from `low` to `high`. `ticks` has (position, label) pairs, or None for automatic."""

    label: Value
    low: Value
    high: Value
    ticks: Sequence[tuple[float, Text]] | None = None


@dataclass(frozen=True)
class Panel:
    x_axis: PanelAxis
    y_axis: PanelAxis
    elements: Sequence[SceneElement]
    handles: Sequence[DragHandle] = ()


@dataclass(frozen=True)
class Slider:
    """A numeric control, displayed as `value_text`. Changing it also applies `extra_updates`."""

    name: str
    label: str
    low: float
    high: float
    step_count: int
    initial: float
    value_text: Text | None = None
    extra_updates: Mapping[str, float] = field(default_factory=dict)

    @property
    def grid(self) -> Array:
        """The values that the slider can take."""
        return np.linspace(self.low, self.high, self.step_count + 1)

    def find_index(self, value: float) -> int:
        """Return the index of the item of `grid` that is nearest to `value`."""
        return int(np.abs(self.grid - value).argmin())


@dataclass(frozen=True)
class ChoiceControl:
    """A group of radio buttons, whose value is the index of the selected option."""

    name: str
    label: str
    options: Sequence[str]
    initial: int = 0


@dataclass(frozen=True)
class HiddenControl:
    """An integer from 0 to `step_count` that has no widget, such as the index of a sample."""

    name: str
    step_count: int
    initial: int = 0


@dataclass(frozen=True)
class Button:
    """A button that applies `updates`, increments `step_control` or animates `play_control`."""

    label: str
    updates: Mapping[str, float] = field(default_factory=dict)
    step_control: str = ""
    play_control: str = ""


@dataclass(frozen=True)
class Readout:
    """A labelled number. `fraction`, from 0 to 1, fills a meter below it."""

    label: str
    text: Text
    color: ColorRole = "guide"
    fraction: "Value | None" = None


@dataclass(frozen=True)
class Formula:
    """Values that are computed in the browser, since there are too many states to store as frames.

    The function `name` in player/formulas.js computes them from `data` and the control state.
    `reference` computes the same values with slrtools, for the static image and the tests.
    """

    name: str
    data: Mapping[str, Value]
    reference: Callable[[Mapping[str, float]], Mapping[str, Value]]


@dataclass(frozen=True)
class Scene:
    """A complete figure. `decimals` gives the decimal places of each value that appears in text."""

    title: str
    prompt: str
    description: str
    panels: Sequence[Panel]
    controls: Sequence[Slider | ChoiceControl | HiddenControl]
    readouts: Sequence[Readout]
    message: Value
    values: Mapping[str, Value]
    decimals: Mapping[str, int]
    buttons: Sequence[Button] = ()
    formula: Formula | None = None

    def create_evaluator(self, **updates: float) -> Evaluator:
        """Create an evaluator for the initial control state, overridden by `updates`."""
        state = {control.name: control.initial for control in self.controls} | updates
        indices = {
            control.name: control.find_index(state[control.name])
            if isinstance(control, Slider)
            else int(state[control.name])
            for control in self.controls
        }
        computed = self.formula.reference(state) if self.formula else {}
        return Evaluator({**self.values, **state, **computed}, indices, self.decimals)
