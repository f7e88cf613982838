"""The analysis of variance, as worked steps."""

from __future__ import annotations

from slrtools.formulas import lazy
from slrtools.formulas.fit_statistics import FitStatistics
from slrtools.formulas.worked.display import (
    Worked,
    WorkedBlock,
    WorkedStep,
    WorkedTable,
    build_underflow_notes,
)
from slrtools.formulas.worked.least_squares import (
    QUOTIENT,
    SS_RES,
    build_variables_note,
    build_variance_step,
)
from slrtools.formulas.worked.notation import count_guard_digits

SST, SSR, MSR = r"\mathrm{SST}", r"\mathrm{SSR}", r"\mathrm{MSR}"
MS_RES = r"\mathrm{MS}_{\text{res}}"


def build_anova(fit: FitStatistics) -> Worked:
    ssr, ss_res, sst = fit.ss_regression, fit.ss_residual, fit.ss_total
    msr, ms_res = fit.ms_regression, fit.ms_residual
    rows = {
        "Regression": (1, ssr, msr, fit.f, fit.f_p),
        "Residual": (fit.df, ss_res, ms_res, None, None),
        "Total": (fit.n - 1, sst, None, None, None),
    }
    body = lazy.pd.DataFrame(list(rows.values()), index=list(rows), dtype=object)
    blocks: tuple[WorkedBlock, ...] = (
        build_variables_note(fit),
        WorkedStep("Total sum of squares", SST, "S_{yy}", "", [], sst),
        WorkedStep(
            "Regression sum of squares",
            SSR,
            "b_1 S_{xy}",
            r"%s \times %s",
            [fit.slope, fit.sxy],
            ssr,
        ),
        WorkedStep(
            "Residual sum of squares",
            SS_RES,
            f"{SST} - {SSR}",
            "%s - %s",
            [sst, ssr],
            ss_res,
            guard_digits=count_guard_digits(sst, ss_res),
        ),
        WorkedStep("Regression mean square", MSR, rf"\frac{{{SSR}}}{{1}}", QUOTIENT, [ssr, 1], msr),
        build_variance_step(fit, "Residual mean square", MS_RES),
        WorkedStep(
            "F statistic", "F", rf"\frac{{{MSR}}}{{{MS_RES}}}", QUOTIENT, [msr, ms_res], fit.f
        ),
        WorkedStep(
            "p-value",
            "p",
            r"P(F_{1,\ n - 2} \gt F)",
            r"P(F_{1,\ %s} \gt %s)",
            [fit.df, fit.f],
            fit.f_p,
        ),
        *build_underflow_notes("The p-value", fit.f_p, is_exactly_zero=ss_res == 0),
        WorkedTable(body, ["Source", "df", "Sum of squares", "Mean square", "$F$", "$p$"]),
        WorkedStep(
            "Share explained",
            "R^2",
            rf"\frac{{{SSR}}}{{{SST}}}",
            QUOTIENT,
            [ssr, sst],
            fit.r_squared,
        ),
    )
    return Worked("Analysis of variance", blocks, fit.anova())
