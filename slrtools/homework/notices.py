"""The messages that a homework displays as cell outputs."""

from dataclasses import dataclass
from html import escape
from typing import Any, Literal

REPORT_MIME_TYPE = "application/vnd.slrtools+json"

Tone = Literal["plain", "right", "wrong", "blank"]
"""The suffix of a notice's CSS class, which the book's style sheet and checks use."""
_BORDER_COLOURS = {"plain": "#0072b2", "right": "#009e73", "wrong": "#d55e00", "blank": "#888888"}


@dataclass(frozen=True)
class Notice:
    """Lines of plain text. ``report`` is stored in the output for grading, and is not displayed."""

    lines: tuple[str, ...]
    tone: Tone = "plain"
    report: dict[str, Any] | None = None

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        css = f"border-left:4px solid {_BORDER_COLOURS[self.tone]};padding:.1em .8em"
        body = "".join(f'<div style="margin:.35em 0">{escape(line)}</div>' for line in self.lines)
        html = f'<div class="slr-notice slr-{self.tone} tex2jax_ignore" style="{css}">{body}</div>'
        bundle = {"text/plain": str(self), "text/html": html}
        return bundle | ({REPORT_MIME_TYPE: self.report} if self.report else {})

    def show(self) -> None:
        from IPython.display import display

        display(self)
