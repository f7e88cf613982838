"""The least-squares line and its residuals, as worked steps."""

from __future__ import annotations

from slrtools.formulas import lazy
from slrtools.formulas.arithmetic import Array
from slrtools.formulas.fit_statistics import FitStatistics
from slrtools.formulas.worked.display import (
    Worked,
    WorkedBlock,
    WorkedNote,
    WorkedStep,
    WorkedTable,
    build_row_frame,
)
from slrtools.formulas.worked.notation import count_guard_digits, remove_noise

QUOTIENT = r"\frac{%s}{%s}"
SS_RES = r"\mathrm{SS}_{\text{res}}"


def build_variables_note(fit: FitStatistics) -> WorkedNote:
    if (fit.x_name, fit.y_name) == ("x", "y"):
        return WorkedNote("There are $n = %s$ points.", fit.n)
    return WorkedNote("Here $x$ is %s, $y$ is %s and $n = %s$.", fit.x_name, fit.y_name, fit.n)


def format_df_unit(fit: FitStatistics) -> str:
    """Return "degree of freedom" or its plural, to agree with `fit.df`."""
    return "degree of freedom" if fit.df == 1 else "degrees of freedom"


def build_coefficient_steps(
    fit: FitStatistics, slope_symbol: str = "b_1", intercept_symbol: str = "b_0"
) -> list[WorkedStep]:
    return [
        WorkedStep(
            "Slope", slope_symbol, r"\frac{S_{xy}}{S_{xx}}", QUOTIENT, [fit.sxy, fit.sxx], fit.slope
        ),
        WorkedStep(
            "Intercept",
            intercept_symbol,
            rf"\bar{{y}} - {slope_symbol} \bar{{x}}",
            r"%s - %s \times %s",
            [fit.y_mean, fit.slope, fit.x_mean],
            fit.intercept,
            guard_digits=count_guard_digits(fit.y_mean, fit.intercept),
        ),
    ]


def build_line_note(fit: FitStatistics) -> WorkedNote:
    sign = "-" if fit.slope < 0 else "+"
    return WorkedNote(
        rf"The fitted line is $\hat{{y}} = %s {sign} %s\,x$.", fit.intercept, abs(fit.slope)
    )


def build_fitted_value_step(name: str, fit: FitStatistics, subscript: str, x: float) -> WorkedStep:
    fitted = remove_noise(fit.mean_at(x), fit.y_mean / 100)
    return WorkedStep(
        name,
        rf"\hat{{y}}{subscript}",
        f"b_0 + b_1 x{subscript}",
        r"%s + %s \times %s",
        [fit.intercept, fit.slope, x],
        fitted,
        guard_digits=count_guard_digits(fit.intercept, fitted),
    )


def build_variance_step(
    fit: FitStatistics, name: str = "Error variance", symbol: str = "s^2"
) -> WorkedStep:
    formula = rf"\frac{{{SS_RES}}}{{n - 2}}"
    return WorkedStep(name, symbol, formula, QUOTIENT, [fit.ss_residual, fit.df], fit.s2)


def build_line_from_summary(fit: FitStatistics) -> Worked:
    results = build_row_frame("estimate", intercept=fit.intercept, slope=fit.slope)
    return Worked(
        "Least squares",
        [build_variables_note(fit), *build_coefficient_steps(fit), build_line_note(fit)],
        results,
    )


def build_line(
    fit: FitStatistics, x: Array, y: Array, x_deviations: Array, y_deviations: Array
) -> Worked:
    columns = {
        "x": x,
        "y": y,
        "x_deviation": x_deviations,
        "y_deviation": y_deviations,
        "x_deviation_squared": x_deviations**2,
        "y_deviation_squared": y_deviations**2,
        "product": x_deviations * y_deviations,
    }
    headings = [
        "$x_i$",
        "$y_i$",
        r"$x_i - \bar{x}$",
        r"$y_i - \bar{y}$",
        r"$(x_i - \bar{x})^2$",
        r"$(y_i - \bar{y})^2$",
        r"$(x_i - \bar{x})(y_i - \bar{y})$",
    ]
    table = _build_terms_table(columns, headings)
    means = {"x": fit.x_mean, "y": fit.y_mean}
    mean_steps = [
        WorkedStep(
            f"Mean of {variable}",
            rf"\bar{{{variable}}}",
            rf"\frac{{\sum {variable}_i}}{{n}}",
            QUOTIENT,
            [mean * fit.n, fit.n],
            mean,
        )
        for variable, mean in means.items()
    ]
    sums_note = WorkedNote(
        "The last three totals are $S_{xx} = %s$, $S_{yy} = %s$ and $S_{xy} = %s$.",
        fit.sxx,
        fit.syy,
        fit.sxy,
    )
    blocks: list[WorkedBlock] = [build_variables_note(fit), *mean_steps, table, sums_note]
    blocks += [*build_coefficient_steps(fit), build_line_note(fit)]
    return Worked("Least squares", blocks, table)


def build_residuals(
    fit: FitStatistics, x: Array, y: Array, fitted: Array, residuals: Array
) -> Worked:
    columns = {
        "x": x,
        "y": y,
        "fitted": fitted,
        "residual": residuals,
        "residual_squared": residuals**2,
    }
    table = _build_terms_table(columns, ["$x_i$", "$y_i$", r"$\hat{y}_i$", "$e_i$", "$e_i^2$"])
    first_residual = remove_noise(residuals[0], fit.s)
    blocks = (
        build_variables_note(fit),
        build_line_note(fit),
        build_fitted_value_step("First fitted value", fit, "_1", x[0]),
        WorkedStep(
            "First residual",
            "e_1",
            r"y_1 - \hat{y}_1",
            "%s - %s",
            [y[0], remove_noise(fitted[0], fit.y_mean / 100)],
            first_residual,
            guard_digits=count_guard_digits(y[0], first_residual),
        ),
        table,
        WorkedStep("Residual sum of squares", SS_RES, r"\sum e_i^2", "", [], fit.ss_residual),
        build_variance_step(fit),
        WorkedStep("Residual standard error", "s", r"\sqrt{s^2}", r"\sqrt{%s}", [fit.s2], fit.s),
    )
    return Worked("Fitted values and residuals", blocks, table)


def _build_terms_table(columns: dict[str, Array], headings: list[str]) -> WorkedTable:
    rows = lazy.pd.RangeIndex(1, len(columns["x"]) + 1, name="i")
    totals = {name: float(values.sum()) for name, values in columns.items()}
    return WorkedTable(
        lazy.pd.DataFrame(columns, index=rows, copy=False), ["$i$", *headings], totals
    )
