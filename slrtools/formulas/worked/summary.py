"""The overview of a fit, with all that R's `summary` reports."""

from __future__ import annotations

import numpy as np

from slrtools.formulas import lazy
from slrtools.formulas.arithmetic import Array
from slrtools.formulas.fit_statistics import FitStatistics
from slrtools.formulas.inputs import format_count
from slrtools.formulas.worked.display import (
    Worked,
    WorkedBlock,
    WorkedNote,
    WorkedTable,
    build_underflow_notes,
)
from slrtools.formulas.worked.least_squares import (
    build_line_note,
    build_variables_note,
    format_df_unit,
)
from slrtools.formulas.worked.notation import remove_noise

SIGNIFICANCE_CODES = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}


def build_summary(
    fit: FitStatistics, level: float, residuals: Array | None = None, dropped_count: int = 0
) -> Worked:
    coefficients = fit.coefficients(level)
    blocks: list[WorkedBlock] = [build_variables_note(fit), build_line_note(fit)]
    if dropped_count:
        blocks.append(
            WorkedNote(f"Left out for a missing value: {format_count(dropped_count, 'row')}.")
        )
    if residuals is not None:
        quartiles = np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1])
        five_numbers = lazy.pd.DataFrame(
            [[remove_noise(q, fit.s) for q in quartiles]], index=["Residuals"]
        )
        blocks.append(
            WorkedTable(five_numbers, ["Spread", "Minimum", "Q1", "Median", "Q3", "Maximum"])
        )

    body = coefficients.rename(index=str.capitalize).assign(
        code=[*map(_get_significance_code, coefficients.p)]
    )
    limit_headings = [f"{limit} {100 * level:.10g}%" for limit in ("Lower", "Upper")]
    codes = [item for bound, code in SIGNIFICANCE_CODES.items() for item in (code, bound)]
    blocks += [
        WorkedTable(
            body, ["Term", "Estimate", "Std. error", "$t$", "$p$", *limit_headings, "Signif."]
        ),
        WorkedNote("Significance codes: " + ", ".join([r"%s $p \lt %s$"] * 4), *codes),
        WorkedNote(f"Residual standard error: $s = %s$ on %s {format_df_unit(fit)}", fit.s, fit.df),
        WorkedNote("$R^2 = %s$, adjusted $R^2 = %s$", fit.r_squared, fit.adjusted_r_squared),
        WorkedNote("$F = %s$ on 1 and %s degrees of freedom, $p = %s$", fit.f, fit.df, fit.f_p),
        *build_underflow_notes(
            "A p-value shown as 0", coefficients.p.min(), is_exactly_zero=fit.s == 0
        ),
    ]
    if fit.ss_residual == 0:
        blocks.append(
            WorkedNote("Every point lies on the line, so the tests and intervals say nothing.")
        )
    return Worked("Simple linear regression", blocks, coefficients)


def _get_significance_code(p: float) -> str:
    return next((code for bound, code in SIGNIFICANCE_CODES.items() if p < bound), "")
