"""The conditional mean and variance, as worked steps."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from itertools import islice
from typing import TYPE_CHECKING

from slrtools.formulas import lazy
from slrtools.formulas.worked.display import (
    Worked,
    WorkedBlock,
    WorkedNote,
    WorkedStep,
    WorkedTable,
)
from slrtools.formulas.worked.notation import remove_noise

if TYPE_CHECKING:
    import pandas as pd

MAX_TABLE_COUNT, MAX_TERM_COUNT = 8, 4
MEAN, PMF = r"E(Y \mid x)", r"p(y \mid x)"
HEADINGS = ["$y$", f"${PMF}$", rf"$y\ {PMF}$", f"$y - {MEAN}$", rf"$(y - {MEAN})^2\ {PMF}$"]


def build_moments(
    terms: Mapping[Hashable, pd.DataFrame], y_name: Hashable, x_name: Hashable
) -> Worked:
    tables = {
        x: WorkedTable(
            body,
            HEADINGS,
            {str(name): total for name, total in body.sum().items() if name != "deviation"},
        )
        for x, body in terms.items()
    }
    blocks: list[WorkedBlock] = []
    for symbol, name in ("Y", y_name), ("x", x_name):
        if name is not None and str(name).lower() != symbol.lower():
            blocks.append(WorkedNote(f"Here ${symbol}$ is %s.", str(name)))
    for x, table in islice(tables.items(), MAX_TABLE_COUNT):
        condition_note = (
            WorkedNote("Given $x = %s$:", x)
            if _is_number(x)
            else WorkedNote("Given that $x$ is %s:", str(x))
        )
        blocks += [
            condition_note,
            table,
            _build_sum_step("Mean", MEAN, rf"\sum y\ {PMF}", table.body["mean_term"]),
            _build_sum_step(
                "Variance",
                r"\operatorname{Var}(Y \mid x)",
                rf"\sum (y - {MEAN})^2\ {PMF}",
                table.body["variance_term"],
            ),
        ]
    if len(tables) > MAX_TABLE_COUNT:
        blocks.append(
            WorkedNote("The first %s of %s values of $x$ are shown.", MAX_TABLE_COUNT, len(tables))
        )
    frames = {x: table.frame for x, table in tables.items()}
    frame = lazy.pd.concat(frames, names=["x"]) if len(frames) > 1 else next(iter(frames.values()))
    return Worked("Conditional mean and variance", blocks, frame)


def _is_number(x: Hashable) -> bool:
    return lazy.pd.api.types.is_integer(x) or lazy.pd.api.types.is_float(x)


def _build_sum_step(name: str, symbol: str, formula: str, terms: pd.Series[float]) -> WorkedStep:
    total = remove_noise(float(terms.sum()), float(terms.abs().max()))
    if len(terms) <= MAX_TERM_COUNT:
        return WorkedStep(
            name, symbol, formula, " + ".join(["%s"] * len(terms)), list(terms), total
        )
    return WorkedStep(
        name, symbol, formula, r"%s + %s + \cdots + %s", list(terms.iloc[[0, 1, -1]]), total
    )
