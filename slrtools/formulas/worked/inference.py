"""Tests and intervals, as worked steps."""

from __future__ import annotations

import math

from slrtools.formulas.fit_statistics import FitStatistics
from slrtools.formulas.inference import Alternative, Interval, chi2_quantile
from slrtools.formulas.inputs import validate_number
from slrtools.formulas.prediction import IntervalKind
from slrtools.formulas.properties import Coefficient
from slrtools.formulas.worked.display import (
    Worked,
    WorkedBlock,
    WorkedNote,
    WorkedStep,
    build_row_frame,
    build_underflow_notes,
)
from slrtools.formulas.worked.least_squares import (
    SS_RES,
    build_fitted_value_step,
    build_variables_note,
    format_df_unit,
)
from slrtools.formulas.worked.notation import count_guard_digits, remove_noise

SUBSCRIPTS = {"intercept": "_0", "slope": "_1"}
QUANTILE_GUARD_DIGITS = 4  # so that the 0.975 of a quantile is never shown as 0.97
# For each alternative: its sign, its p-value, and the values of t that reject the null hypothesis.
ALTERNATIVES = {
    "two-sided": (r"\ne", r"2\,P(T \gt \lvert %s \rvert)", r"\lvert t \rvert \gt %s"),
    "less": (r"\lt", r"P(T \lt %s)", r"t \lt %s"),
    "greater": (r"\gt", r"P(T \gt %s)", r"t \gt %s"),
}


def build_test(
    fit: FitStatistics,
    coefficient: Coefficient,
    value: float,
    alternative: Alternative,
    alpha: float,
) -> Worked:
    result = fit.test(coefficient, value, alternative, alpha)
    b, beta = "b" + SUBSCRIPTS[coefficient], r"\beta" + SUBSCRIPTS[coefficient]
    sign, tail, rejection = ALTERNATIVES[alternative]
    difference = remove_noise(result.estimate - result.value, result.value / 100)
    t = result.t if difference else 0 * result.t
    if math.isnan(result.p):
        decision = WorkedNote(
            "The fit is perfect and the estimate equals the null value, so $t$ is 0/0."
        )
    else:
        conclusion = (
            r"$p \lt \alpha$, reject" if result.reject else r"$p \ge \alpha$, do not reject"
        )
        decision = WorkedNote(
            rf"At $\alpha = %s$ the test rejects when ${rejection}$. Since {conclusion} $H_0$.",
            result.alpha,
            result.critical,
        )
    blocks: tuple[WorkedBlock, ...] = (
        build_variables_note(fit),
        WorkedNote(
            f"Test $H_0$: ${beta} = c$ against $H_1$: ${beta} {sign} c$, with $c = %s$. Under "
            "$H_0$ the statistic $T$ has a $t$ distribution on $n - 2 = %s$ "
            f"{format_df_unit(fit)}.",
            result.value,
            fit.df,
        ),
        _build_standard_error_step(fit, coefficient),
        WorkedStep(
            "Test statistic",
            "t",
            rf"\frac{{{b} - c}}{{\mathrm{{se}}({b})}}",
            r"\frac{%s - %s}{%s}",
            [result.estimate, result.value, result.se],
            t,
            guard_digits=count_guard_digits(result.value, difference),
        ),
        WorkedStep("p-value", "p", tail.replace("%s", "t"), tail, [t], result.p),
        *build_underflow_notes("The p-value", result.p, is_exactly_zero=fit.s == 0),
        decision,
    )
    row = build_row_frame(
        coefficient, **vars(result), critical=result.critical, reject=result.reject
    )
    return Worked(f"t test for the {coefficient}", blocks, row)


def build_interval(fit: FitStatistics, coefficient: Coefficient, level: float) -> Worked:
    interval, result = fit.interval(coefficient, level), fit.test(coefficient)
    b = "b" + SUBSCRIPTS[coefficient]
    blocks: list[WorkedBlock] = [
        build_variables_note(fit),
        _build_standard_error_step(fit, coefficient),
    ]
    blocks += _build_margin_steps(
        fit, level, b, rf"\mathrm{{se}}({b})", result.estimate, result.se, interval
    )
    row = build_row_frame(
        coefficient,
        estimate=result.estimate,
        se=result.se,
        t_critical=fit.t_critical(level),
        **interval._asdict(),
    )
    return Worked(
        f"{_format_percent(level)} confidence interval for the {coefficient}", blocks, row
    )


def build_sigma2_interval(fit: FitStatistics, level: float) -> Worked:
    interval = fit.sigma2_interval(level)
    alpha = 1 - level
    lower_quantile, upper_quantile = (
        chi2_quantile(alpha / 2, fit.df),
        chi2_quantile(1 - alpha / 2, fit.df),
    )
    lower_symbol, upper_symbol = r"\chi^2_{\alpha/2}", r"\chi^2_{1 - \alpha/2}"
    blocks = (
        build_variables_note(fit),
        WorkedNote(
            r"$\chi^2_{p}$ has probability $p$ below it, on $n - 2 = %s$ "
            f"{format_df_unit(fit)}.",
            fit.df,
        ),
        WorkedStep(
            "Lower quantile",
            lower_symbol,
            "",
            r"\chi^2_{%s}",
            [alpha / 2],
            lower_quantile,
            QUANTILE_GUARD_DIGITS,
        ),
        WorkedStep(
            "Upper quantile",
            upper_symbol,
            "",
            r"\chi^2_{%s}",
            [1 - alpha / 2],
            upper_quantile,
            QUANTILE_GUARD_DIGITS,
        ),
        WorkedStep(
            "Interval",
            "",
            rf"\left(\frac{{{SS_RES}}}{{{upper_symbol}}},\ "
            rf"\frac{{{SS_RES}}}{{{lower_symbol}}}\right)",
            r"\left(\frac{%s}{%s},\ \frac{%s}{%s}\right)",
            [fit.ss_residual, upper_quantile, fit.ss_residual, lower_quantile],
            tuple(interval),
        ),
    )
    row = build_row_frame(
        "sigma2",
        estimate=fit.s2,
        chi2_lower=lower_quantile,
        chi2_upper=upper_quantile,
        **interval._asdict(),
    )
    return Worked(
        f"{_format_percent(level)} confidence interval for the error variance", blocks, row
    )


def build_prediction(fit: FitStatistics, x0: float, kind: IntervalKind, level: float) -> Worked:
    x0 = validate_number(x0, "x0")
    result, h0 = fit.predict_at(x0, kind, level), fit.leverage_at(x0)
    error_term, target = ("1 + ", "a new case") if kind == "prediction" else ("", "the mean")
    interval = Interval(result.lower, result.upper)
    blocks: list[WorkedBlock] = [
        build_variables_note(fit),
        build_fitted_value_step("Fitted value", fit, "_0", x0),
        WorkedStep(
            "Leverage",
            "h_0",
            r"\frac{1}{n} + \frac{(x_0 - \bar{x})^2}{S_{xx}}",
            r"\frac{1}{%s} + \frac{(%s - %s)^2}{%s}",
            [fit.n, x0, fit.x_mean, fit.sxx],
            h0,
            guard_digits=count_guard_digits(x0, x0 - fit.x_mean),
        ),
        WorkedStep(
            "Standard error",
            r"\mathrm{se}",
            rf"s \sqrt{{{error_term}h_0}}",
            rf"%s \times \sqrt{{{error_term}%s}}",
            [fit.s, h0],
            result.se,
        ),
        *_build_margin_steps(
            fit,
            level,
            r"\hat{y}_0",
            r"\mathrm{se}",
            remove_noise(result.fitted, fit.y_mean / 100),
            result.se,
            interval,
        ),
    ]
    if result.extrapolation and fit.x_range:
        warning = "This is extrapolation: $x_0 = %s$ is outside the observed range, $%s$ to $%s$."
        blocks.append(WorkedNote(warning, x0, *fit.x_range))
    title = f"{_format_percent(level)} {kind} interval for {target}"
    return Worked(title, blocks, fit.predict(x0, kind, level))


def _build_standard_error_step(fit: FitStatistics, coefficient: Coefficient) -> WorkedStep:
    if coefficient == "slope":
        return WorkedStep(
            "Standard error",
            r"\mathrm{se}(b_1)",
            r"\frac{s}{\sqrt{S_{xx}}}",
            r"\frac{%s}{\sqrt{%s}}",
            [fit.s, fit.sxx],
            fit.slope_se,
        )
    return WorkedStep(
        "Standard error",
        r"\mathrm{se}(b_0)",
        r"s \sqrt{\frac{1}{n} + \frac{\bar{x}^2}{S_{xx}}}",
        r"%s \times \sqrt{\frac{1}{%s} + \frac{%s^2}{%s}}",
        [fit.s, fit.n, fit.x_mean, fit.sxx],
        fit.intercept_se,
    )


def _build_margin_steps(
    fit: FitStatistics,
    level: float,
    symbol: str,
    se_symbol: str,
    centre: float,
    se: float,
    interval: Interval,
) -> list[WorkedStep]:
    critical = fit.t_critical(level)
    return [
        WorkedStep(
            "Critical value",
            "t^*",
            r"t_{1 - \alpha/2,\ n - 2}",
            r"t_{%s,\ %s}",
            [(1 + level) / 2, fit.df],
            critical,
            QUANTILE_GUARD_DIGITS,
        ),
        WorkedStep(
            "Interval",
            "",
            rf"{symbol} \pm t^* \times {se_symbol}",
            r"%s \pm %s \times %s",
            [centre, critical, se],
            tuple(interval),
            guard_digits=count_guard_digits(centre, critical * se),
        ),
    ]


def _format_percent(level: float) -> str:
    return f"{100 * level:.10g}%"
