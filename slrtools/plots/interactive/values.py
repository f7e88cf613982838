"""Expressions whose values depend on the state of a figure's controls.

A string anywhere in an expression refers to a named value of the scene. The browser only indexes
values, adds them and formats them into text: player/values.js mirrors `Evaluator`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Value: TypeAlias = "float | str | Array | Sequence[Value] | Frames | Sum | BinIndex | Text"


@dataclass(frozen=True)
class Frames:
    """A lookup in precomputed values: `frames[i][j]…`, with one index for each item of `indices`.

    The name of a control in `indices` evaluates to the index of that control's current value.
    """

    frames: Value
    indices: "Sequence[str | BinIndex]"


@dataclass(frozen=True)
class Sum:
    """The elementwise sum of `terms`, which avoids a frame for each combination of controls."""

    terms: Sequence[Value]


@dataclass(frozen=True)
class BinIndex:
    """The number of `edges` that `number` exceeds, used as an index to select a message."""

    number: Value
    edges: Sequence[float]


@dataclass(frozen=True)
class Text:
    """A string template, in which `{name}` is replaced by a named value."""

    template: str

    @classmethod
    def from_literal(cls, text: object) -> "Text":
        """Create a template that evaluates to `text`, by escaping its braces."""
        return cls(str(text).replace("{", "{{").replace("}", "}}"))

    @property
    def parts(self) -> list[tuple[str, str | None]]:
        """Each literal substring, with the name of the field that follows it."""
        return [(literal, name) for literal, name, _, _ in Formatter().parse(self.template)]


@dataclass(frozen=True)
class Evaluator:
    """A callable that evaluates a `Value` for one state of the controls."""

    named_values: Mapping[str, Value]
    control_indices: Mapping[str, int]
    decimals: Mapping[str, int]

    def __call__(self, value: Value) -> Any:
        match value:
            case str():
                return self(self.named_values[value])
            case Frames():
                frame = self(value.frames)
                for key in value.indices:
                    frame = frame[self.control_indices[key] if isinstance(key, str) else self(key)]
                return self(frame)
            case Sum():
                return sum(np.asarray(self(term)) for term in value.terms)
            case BinIndex():
                return sum(bool(self(value.number) > edge) for edge in value.edges)
            case Text():
                return "".join(literal + self._format_field(name) for literal, name in value.parts)
        return value

    def _format_field(self, name: str | None) -> str:
        if name is None:
            return ""
        value = self(name)
        if isinstance(value, str):
            return value
        decimals = self.decimals.get(name, 0)
        # Four-digit numbers, such as years, have no thousands separator.
        separator = "," if abs(round(value, decimals)) >= 10_000 else ""
        return f"{value:z{separator}.{decimals}f}".replace("-", "−")


def select_text(index: "str | BinIndex", *options: "str | Frames") -> Frames:
    """Build an expression for `options[index]`. An option is a template or a nested selection."""
    texts = [Text(option) if isinstance(option, str) else option for option in options]
    return Frames(texts, [index])


def compute_decimals(scale: float, digits: int = 3) -> int:
    """Return the decimal places needed to show `scale` to `digits` significant digits."""
    return max(0, digits - 1 - int(np.floor(np.log10(abs(scale)))))
