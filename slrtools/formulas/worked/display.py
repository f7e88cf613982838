"""Worked calculations: their notes, tables and steps, rendered as Markdown or plain text."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from slrtools.formulas import lazy
from slrtools.formulas.inputs import validate_integer
from slrtools.formulas.worked import notation

if TYPE_CHECKING:
    import pandas as pd

MAX_ROW_COUNT, EDGE_ROW_COUNT = 20, 5


class WorkedNote:
    """A sentence, with LaTeX between dollar signs and `%s` for each number or variable name."""

    def __init__(self, template: str, *values: Any) -> None:
        self.template, self.values = template, values

    def render(self, digits: int, markdown: bool) -> str:
        values = iter(self.values)

        def format_value(_: re.Match[str]) -> str:
            value = next(values)
            if isinstance(value, str):
                return (
                    notation.format_code_span(value) if markdown else notation.sanitize_name(value)
                )
            return notation.format_number(value, digits)

        rendered = []
        for position, segment in enumerate(self.template.split("$")):
            if position % 2:
                inputs = [next(values) for _ in range(segment.count("%s"))]
                formula = notation.substitute_values(segment, inputs, digits, latex=markdown)
                rendered.append(f"${formula}$" if markdown else formula)
            else:
                rendered.append(re.sub("%s", format_value, segment))
        return "".join(rendered)


@dataclass(frozen=True)
class WorkedStep:
    """One line: symbol = formula = `substitution`, filled with `inputs` = result.

    The inputs, and the limits of an interval, show `guard_digits` more digits than other numbers.
    """

    name: str
    symbol: str
    formula: str
    substitution: str
    inputs: Sequence[float]
    result: float | tuple[float, float]
    guard_digits: int = 0

    def render_substitution(self, digits: int, markdown: bool) -> str:
        return notation.substitute_values(
            self.substitution, self.inputs, self._add_guard_digits(digits), latex=markdown
        )

    def render(self, digits: int, markdown: bool) -> str:
        if isinstance(self.result, tuple):
            result = notation.substitute_values(
                "(%s, %s)", self.result, self._add_guard_digits(digits), latex=markdown
            )
        else:
            result = notation.substitute_values("%s", [self.result], digits, latex=markdown)
        symbols = [
            latex if markdown else notation.convert_latex_to_text(latex)
            for latex in (self.symbol, self.formula)
        ]
        equation = " = ".join(
            filter(None, [*symbols, self.render_substitution(digits, markdown), result])
        )
        if markdown:
            return rf"- {self.name}: $\displaystyle {equation}$"
        return f"{self.name}:\n    {equation}"

    def _add_guard_digits(self, digits: int) -> int:
        return max(digits, min(digits + self.guard_digits, sys.float_info.dig))


@dataclass(frozen=True)
class WorkedTable:
    """A table with `headings`, the first of which is for the index.

    A table of terms has `totals` for the columns named there, and aligned decimal points. In any
    other table each number is rounded separately, and None gives a blank cell.
    """

    body: pd.DataFrame
    headings: Sequence[str]
    totals: Mapping[str, float] | None = None

    @property
    def frame(self) -> pd.DataFrame:
        if self.totals is None:
            return self.body.copy()
        totals_row = lazy.pd.DataFrame(
            self.totals, index=lazy.pd.Index(["total"], name=self.body.index.name)
        )
        return lazy.pd.concat([self.body, totals_row])

    def render(self, digits: int, markdown: bool) -> str:
        is_truncated = len(self.body) > MAX_ROW_COUNT
        edge_positions = [*range(EDGE_ROW_COUNT), *range(-EDGE_ROW_COUNT, 0)]
        shown = self.body.iloc[edge_positions] if is_truncated else self.body
        labels = [_format_cell(label, digits) for label in shown.index]
        columns = [[*labels, "Total"] if self.totals else labels]
        columns += [self._format_column(shown, name, digits) for name in shown.columns]
        rows = [list(row) for row in zip(*columns, strict=True)]
        if is_truncated:
            rows.insert(EDGE_ROW_COUNT, ["⋮"] * len(columns))
        headings = [WorkedNote(heading).render(digits, markdown) for heading in self.headings]
        format_table = _format_markdown_table if markdown else _format_text_table
        table = format_table(headings, rows, bool(self.totals))
        if is_truncated:
            table += (
                f"\n\n{len(shown)} of the {len(self.body):,} rows are shown; the totals cover all."
            )
        return table

    def _format_column(self, shown: pd.DataFrame, name: str, digits: int) -> list[str]:
        values = shown[name].tolist()
        if self.totals is None:
            return [_format_cell(value, digits) for value in values]
        if name not in self.totals:
            return [*notation.format_column(values, digits), ""]
        total = notation.remove_noise(self.totals[name], float(self.body[name].abs().sum()))
        return notation.format_column([*values, total], digits)


def _format_cell(value: Any, digits: int) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return notation.format_number(value, digits)


def _format_markdown_table(headings: list[str], rows: list[list[str]], has_totals: bool) -> str:
    def format_cell(cell: str) -> str:
        if re.fullmatch(r"-?([\d.]+e[-+]\d+|inf)", cell):
            return f"${notation.convert_number_to_latex(cell)}$"
        return cell.replace("-", "−").replace("*", r"\*")

    rows = [[format_cell(cell) for cell in row] for row in rows]
    if has_totals:
        rows[-1] = [f"**{cell}**" if cell else "" for cell in rows[-1]]
    alignment = [":--", *["--:"] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, alignment, *rows])


def _format_text_table(headings: list[str], rows: list[list[str]], has_totals: bool) -> str:
    widths = [
        max(map(notation.measure_width, column)) for column in zip(headings, *rows, strict=True)
    ]

    def format_row(row: list[str]) -> str:
        paddings = [
            " " * (width - notation.measure_width(cell))
            for cell, width in zip(row, widths, strict=True)
        ]
        numbers = [padding + cell for padding, cell in zip(paddings[1:], row[1:], strict=True)]
        return "  ".join([row[0] + paddings[0], *numbers]).rstrip()

    rule = format_row(["-" * width for width in widths])
    lines = [format_row(headings), rule, *map(format_row, rows)]
    if has_totals:
        lines.insert(-1, rule)
    return "\n".join(lines)


WorkedBlock: TypeAlias = WorkedNote | WorkedTable | WorkedStep


@dataclass(frozen=True, repr=False, eq=False)
class Worked:
    """A calculation with its steps. Jupyter typesets it, and `print` gives plain text.

    Numbers are rounded for display only: every step is computed from unrounded values, and `frame`
    and `steps` hold them in full.

    Attributes
    ----------
    title : str
        The heading.
    blocks : sequence
        The notes, tables and steps, in order.
    results : table
        The source of `frame`.
    digits : int
        The number of significant digits that are shown.
    """

    title: str
    blocks: Sequence[WorkedBlock]
    results: WorkedTable | pd.DataFrame
    digits: int = 5

    @property
    def frame(self) -> pd.DataFrame:
        """The calculation's table, or its results if it has no table."""
        return self.results.frame if isinstance(self.results, WorkedTable) else self.results.copy()

    @property
    def steps(self) -> pd.DataFrame:
        """A DataFrame with the symbol, formula, substituted numbers and result of each step."""
        steps = [block for block in self.blocks if isinstance(block, WorkedStep)]
        rows = [
            (
                notation.convert_latex_to_text(step.symbol),
                notation.convert_latex_to_text(step.formula),
                step.render_substitution(self.digits, markdown=False),
                step.result,
            )
            for step in steps
        ]
        index = lazy.pd.Index([step.name for step in steps], name="step")
        return lazy.pd.DataFrame(
            rows, index=index, columns=["symbol", "formula", "working", "result"]
        )

    def round(self, digits: int) -> Worked:
        """Change the precision of the display.

        Parameters
        ----------
        digits : int
            The number of significant digits, at least 1. At most 17 are shown.

        Returns
        -------
        Worked
            The same calculation, at that precision.
        """
        return replace(self, digits=min(validate_integer(digits, "digits", minimum=1), 17))

    def to_markdown(self) -> str:
        """Render the calculation as Markdown.

        Returns
        -------
        str
            The Markdown, with LaTeX between dollar signs.
        """
        blocks = [block.render(self.digits, markdown=True) for block in self.blocks]
        return "\n\n".join([f"**{self.title}**", *blocks]) + "\n"

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        text, previous = f"{self.title}\n{'=' * len(self.title)}", None
        for block in self.blocks:
            is_next_step = isinstance(block, WorkedStep) and isinstance(previous, WorkedStep)
            text += "\n" if is_next_step else "\n\n"
            text += block.render(self.digits, markdown=False)
            previous = block
        return text


def build_underflow_notes(
    name: str, value: float, is_exactly_zero: bool = False
) -> list[WorkedNote]:
    """Return a note if the probability `value` has underflowed to 0, or else an empty list."""
    if value != 0 or is_exactly_zero:
        return []
    return [WorkedNote(f"{name} is not exactly 0, but it is too small for the computer to hold.")]


def build_row_frame(label: Any, **results: Any) -> pd.DataFrame:
    return lazy.pd.DataFrame([results], index=[label])
