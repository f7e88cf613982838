"""Labelled answers to the course's own questions: each with correct and incorrect values."""

from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import sympy
from scipy import stats

import slrtools as slr
from tests.assignments.sources import COURSE
from tests.assignments.submission import (
    get_answer_spec,
    get_data,
    get_expected,
    load_marker,
    submit_answer,
)

pytestmark = pytest.mark.slow

DELAYS = [-2, 0, 2, 4]
WELLS = ["A", "B", "C"]


def label_values(labels, values):
    return dict(zip(labels, values, strict=True))


def create_reverser(labels):
    """Return a function that labels a vector's values, or a table's columns, and reverses them."""
    return lambda values: dict(reversed(label_values(labels, values.T).items()))


def build_working_table(values, columns=("dev", "dev_sq", "weighted")):
    return pd.DataFrame(values, index=DELAYS, columns=list(columns))


def build_error_table(values, columns=("error", "z")):
    return pd.DataFrame(values, index=WELLS, columns=list(columns))


def append_total(frame):
    return pd.concat([frame, frame.sum().to_frame("Total").T])


def build_pool_frame(residuals):
    data = get_data("hw08")
    return pd.DataFrame({"x": data.swimmers, "y": data.chlorine, "e": residuals})


ErrorRow = namedtuple("ErrorRow", "z error well")

# For each question, functions that convert the values, in the question's order, to an equivalent
# answer. Each names its argument `v`, to keep the table compact.
ANSWER_BUILDERS = {
    ("hw01", "given-one"): {
        "sorted Series": lambda v: pd.Series(v, DELAYS).sort_values(),
        "sorted default index": lambda v: pd.Series(v).sort_values(ascending=False),
        "sorted index from 1": lambda v: pd.Series(v, range(1, 5)).sort_values(),
        "float keys": create_reverser([-2.0, 0.0, 2.0, 4.0]),
        "text keys": create_reverser(["−2", "0", "2", "+4"]),
        "formula keys": create_reverser(["p(-2|1)", "p(0|1)", "p(2|1)", "p(4|1)"]),
        "identifier keys": create_reverser(["p_neg2", "p_0", "p_2", "p_4"]),
        "pairs": lambda v: list(zip(DELAYS, v, strict=True))[::-1],
        "items": lambda v: create_reverser(DELAYS)(v).items(),
        "two columns": lambda v: pd.DataFrame({"p": v[::-1], "y": DELAYS[::-1]}),
        "beside counts": lambda v: pd.DataFrame({"count": 50 * v, "probability": v}, DELAYS),
        "one row": lambda v: pd.DataFrame([v], columns=DELAYS).iloc[:, ::-1],
        "total": lambda v: {"Total": 1} | create_reverser(DELAYS)(v),
        "words and numbers": create_reverser(["delay -2", "delay 0", "2 minutes", "4 minutes"]),
        "own words": lambda v: label_values(["early", "on time", "late", "very late"], v),
    },
    ("hw01", "means"): {
        "integer keys": create_reverser([0, 1, 2]),
        "formula keys": create_reverser(["E(Y|x=0)", "E(Y|x=1)", "E(Y|x=2)"]),
        "index from 1": lambda v: pd.Series(v, [1, 2, 3]),
        "wider frame": lambda v: pd.DataFrame({"var": 1.5, "mean": v})[::-1],
        "one-element arrays": lambda v: [np.array([v[0]]), v[1], pd.Series([v[2]])],
    },
    ("hw01", "lost"): {
        "formula keys": create_reverser(["p(2|3)", "p(4|3)"]),
        "whole distribution": lambda v: pd.Series([0.1, 0.2, *v], DELAYS),
        "sympy solution": create_reverser(sympy.symbols("p2 p4")),
    },
    ("hw01", "working"): {
        "reversed index": lambda v: build_working_table(v)[::-1],
        "reversed columns": lambda v: build_working_table(v).iloc[:, ::-1],
        "transposed": lambda v: build_working_table(v)[::-1].T,
        "y column": lambda v: build_working_table(v)[::-1].reset_index(names="y"),
        "y and p columns": lambda v: build_working_table(v, "abc").assign(p=0.25, y=DELAYS),
        "y column in an array": lambda v: np.column_stack([DELAYS, v])[::-1],
        "total row": lambda v: append_total(build_working_table(v)[::-1]),
        "y column and total row": lambda v: append_total(
            build_working_table(v).reset_index(names="y")
        ),
        "unlabelled total row": lambda v: np.vstack([v, v.sum(axis=0)]),
        "total of one column": lambda v: [*v.tolist(), [None, None, v[:, 2].sum()]],
        "Styler": lambda v: build_working_table(v)[::-1].style,
        "header row": lambda v: [["y", "d", "d2", "d2p"], *np.column_stack([DELAYS, v]).tolist()],
        "ASCII formulas": create_reverser(["y-mu", "(y-mu)^2", "(y-mu)**2*p(y|2)"]),
        "LaTeX": create_reverser([r"$y-\mu$", r"$(y-\mu)^2$", r"$(y-\mu)^2\,p(y\mid 2)$"]),
        "subscript 2": lambda v: build_working_table(v, ["y-mu2", "(y-mu2)^2", "(y-mu2)^2*p"]),
        "suffix 2": lambda v: build_working_table(v, ["dev_2", "dev_2_sq", "dev_2_sq_p"]),
        "numbered columns": lambda v: build_working_table(v, ["dev1", "dev2", "dev3"]),
    },
    ("hw02", "means"): {
        "reversed dict": create_reverser(WELLS),
        "lower case": create_reverser(["well a", "well b", "well c"]),
        "camel case": create_reverser(["muA", "muB", "muC"]),
        "namedtuple": lambda v: namedtuple("Means", "C A B")(v[2], v[0], v[1]),
        "keyed by x": lambda v: create_reverser(get_data("hw02").cropland)(v),
        "records": lambda v: [{"mu": v[i], "well": WELLS[i]} for i in (2, 0, 1)],
    },
    ("hw02", "errors"): {
        "z first": create_reverser(["error", "z"]),
        "units": create_reverser(["Error (mg/L)", "Standardised error"]),
        "abbreviations": create_reverser(["eps", "std_err"]),
        "one known label": create_reverser(["miss", "z"]),
        "unknown labels": lambda v: build_error_table(v, ["first", "second"]),
        "dict of tuples": lambda v: {WELLS[i]: tuple(v[i]) for i in (2, 0, 1)},
        "pairs": lambda v: [(WELLS[i], tuple(v[i])) for i in (2, 0, 1)],
        "dict of dicts": lambda v: build_error_table(v).iloc[::-1, ::-1].to_dict("index"),
        "list of dicts": lambda v: build_error_table(v).iloc[:, ::-1].to_dict("records"),
        "dicts in different orders": lambda v: [
            {"e": v[0, 0], "z": v[0, 1]}, {"z": v[1, 1], "e": v[1, 0]}, {"e": v[2, 0], "z": v[2, 1]}
        ],
        "namedtuples": lambda v: [ErrorRow(v[i, 1], v[i, 0], WELLS[i]) for i in (1, 2, 0)],
        "list of Series": lambda v: [build_error_table(v)[name] for name in ("z", "error")],
        "structured array": lambda v: build_error_table(v).iloc[::-1, ::-1].to_records(),
        "list of columns": lambda v: [v[:, 0], v[:, 1]],
        "data columns": lambda v: build_error_table(v).assign(x=1.0, y=2.0, mean=3.0),
    },
    ("hw02", "laws"): {
        "variance first": create_reverser(["mu", "sigma^2"]),
        "rows by formula": lambda v: pd.DataFrame(
            v, ["Y+c", "Y-beta0", "Y-mu(x)", "(Y-mu(x))/sigma"], ["mean", "var"]
        )[::-1],
        "rows by number": lambda v: {i + 1: tuple(v[i]) for i in (3, 1, 0, 2)},
        "Moments": lambda v: [slr.combinations.Moments(*row) for row in v],
    },
    ("hw02", "valley"): {
        "ASCII": create_reverser(["beta_0", "beta_1", "sigma"]),
        "words": create_reverser(["Intercept", "Slope", "standard deviation"]),
        "own letters": lambda v: label_values("abs", v),
    },
    ("hw03", "working"): {
        "short names": create_reverser(["dx", "dy", "dx2", "dxdy"]),
        "formulas": create_reverser(["x-xbar", "y-ybar", "(x-xbar)**2", "(x-xbar)*(y-ybar)"]),
        "identifiers": create_reverser(["x_dev", "y_dev", "x_dev_sq", "product"]),
        "LaTeX": create_reverser(
            [r"x_i-\bar x", r"y_i-\bar{y}", r"(x_i-\bar x)^2", r"(x_i-\bar x)(y_i-\bar y)"]
        ),
        "products": create_reverser(["dx", "dy", "dx*dx", "dx*dy"]),
        "day column": lambda v: pd.DataFrame(v).assign(day=[1, 2, 3])[::-1].reset_index(drop=True),
    },
    ("hw04", "slope-weights"): {"frame": lambda v: pd.DataFrame({"dx": 3 * v, "weight": v})},
    ("hw04", "slip"): {
        "names": create_reverser(["delta_b1", "delta_yhat1"]),
        "symbols": create_reverser(["Δb₁", "Δŷ₁"]),
    },
    ("hw04", "intercept-moments"): {"names": create_reverser(["Var(b0)", "Cov(b0, b1)"])},
    ("hw04", "metres"): {"names": create_reverser(["b0", "b1", "se_b1"])},
    ("hw04", "smudged"): {
        "names": create_reverser(["e4", "e5"]),
        "zero-based slice": lambda v: pd.Series([0, 0, 0, *v])[3:],
        "all five": lambda v: pd.Series([0, 0, 0, *v], range(1, 6)),
    },
    ("hw06", "split"): {
        "Parts": lambda v: slr.anova.Parts(total=v[0], regression=v[1], residual=v[2]),
        "words": create_reverser(["whole deviation", "explained", "left over"]),
        "formulas": create_reverser(["y - ȳ", "ŷ - ȳ", "y - ŷ"]),
    },
    ("hw06", "pears"): {
        "statsmodels names": lambda v: pd.DataFrame(
            v, ["x", "Residual"], ["df", "sum_sq", "mean_sq"]
        ).assign(F=np.nan).iloc[::-1, ::-1],
        "textbook names": lambda v: append_total(
            pd.DataFrame(v, ["Model", "Error"], ["DF", "Sum of Squares", "Mean Square"])[::-1]
        ),
        "rows with names": lambda v: [["Error", *v[1]], ["Regression", *v[0]], ["Total", 9, 9, ""]],
    },
    ("hw08", "residuals"): {
        "sorted": lambda v: pd.Series(v).sort_values(),
        "sorted by x": lambda v: build_pool_frame(v).sort_values("x").e,
        "whole frame": lambda v: build_pool_frame(v).sort_values("y"),
        "indexed by x": lambda v: pd.Series(v, get_data("hw08").swimmers),
        "indexed by y": lambda v: pd.Series(v, get_data("hw08").chlorine),
        "day names": create_reverser([f"Day {day}" for day in range(1, 15)]),
        "dates": lambda v: pd.Series(v, pd.date_range("2026-06-25", periods=14)),
        "enumerated": lambda v: list(enumerate(v, 1))[::-1],
    },
    ("hw10", "likelihoods"): {
        "names": create_reverser(["L_claim", "L_mle"]),
        "keyed by theta": lambda v: create_reverser([get_data("hw10").claim, 0.123])(v),
    },
    ("hw10", "nursery"): {"names": create_reverser(["mu_tilde", "sigma2_tilde"])},
    ("hw10", "line"): {
        "names": create_reverser(["β̃₀", "β̃₁"]),
        "statsmodels names": create_reverser(["const", "x1"]),
        "y = ax + b": lambda v: label_values("ba", v),
    },
    ("hw10", "shifted"): {"names": create_reverser(["intercept_mle", "slope_mle", "s2"])},
}  # fmt: skip


@pytest.mark.parametrize(
    ("homework", "question", "build"),
    [
        pytest.param(*question, build, id=f"{'-'.join(question)}: {name}")
        for question, builders in ANSWER_BUILDERS.items()
        for name, build in builders.items()
    ],
)
def test_labelled_answer_earns_same_credit_as_unlabelled_values(homework, question, build):
    expected = get_expected(homework, question)
    assert submit_answer(homework, question, build(expected)).credit == 1
    # Flipping the values attaches the same labels to other entries.
    for flipped in (np.flip(expected, axis) for axis in range(expected.ndim)):
        result = submit_answer(homework, question, build(flipped))
        assert result.credit == submit_answer(homework, question, flipped.tolist()).credit < 1


def test_every_vector_and_table_question_has_labels_and_restores_a_permuted_index():
    questions = [
        (homework, question, key.expected)
        for homework in COURSE.list_homeworks()
        for question, key in load_marker(homework).keys.items()
        if key.kind in ("vector", "table")
    ]
    assert questions
    for homework, question, expected in questions:
        spec = get_answer_spec(homework, question)
        assert {"labels", "numbered"} & set(spec) or isinstance(spec.get("rows"), list), question
        if len(expected) > 2:
            permuted = pd.DataFrame(expected).iloc[np.roll(range(len(expected)), 1)]
            assert submit_answer(homework, question, permuted).credit == 1, question


@pytest.mark.parametrize(
    ("homework", "question", "value", "expected_text"),
    [
        ("hw01", "given-one", {40: 0.1, 20: 0.2, 0: 0.3, -20: 0.4}, "“y = -2”, “y = 0”"),
        ("hw01", "given-one", {2: 0.3, 4: 0.1, -1: 0.4, 0: 0.2}, "“y = -2”, “y = 0”"),
        ("hw02", "means", {"C": 1, "first": 2, "second": 3}, "“A”, “B”, “C”"),
        ("hw02", "valley", {"sigma": 1, "foo": 2, "bar": 3}, "“β₀”, “β₁”, “σ”"),
        ("hw01", "working", build_working_table(np.ones((4, 3)), ["d2p", "d2", "d"]), "“y - μ”"),
        ("hw10", "line", pd.Series([1.0, 2.0])[::-1], "“intercept”, “slope”"),
        ("hw02", "errors", pd.DataFrame(np.eye(3, 2))[[1, 0]], "“error”, “standardized error”"),
        ("hw02", "errors", pd.DataFrame(np.eye(3) / 3, columns=[*"uvw"]), "2 columns (“error”"),
        ("hw09", "correlation", stats.pearsonr([1, 2, 4], [1, 3, 4]), "“statistic”"),
        ("hw08", "fitted", pd.DataFrame({"u": np.ones(14), "v": 2.0}), "Select one of “u”, “v”"),
    ],
)
def test_ambiguous_labels_are_rejected_with_expected_labels(
    homework, question, value, expected_text
):
    result = submit_answer(homework, question, value)
    assert not result.is_recorded
    assert expected_text in result.text


def test_recorded_line_shows_each_value_with_its_label():
    text = submit_answer("hw02", "means", {"C": 3, "B": 2, "A": 1.5}).text
    assert text.splitlines()[0] == "Recorded: A: 1.5; B: 2; C: 3"
    assert "Check the order" not in text
    text = submit_answer("hw02", "errors", {"z": [4, 5, 6], "error": [1, 2, 3]}).text
    assert text.splitlines()[:2] == [
        "Recorded: a table with the columns “error”, “standardized error”",
        "A: [1, 4]",
    ]


def test_unknown_labels_matched_by_position_are_reported():
    text = submit_answer("hw02", "errors", {"u": [1, 2, 3], "v": [4, 5, 6]}).text
    assert "your columns “u”, “v” were read as “error”, “standardized error”" in text


def test_unlabelled_values_in_another_order_get_a_hint():
    verdict = submit_answer("hw02", "means", np.roll(get_expected("hw02", "means"), 1)).verdict
    assert verdict.credit == 0
    assert "not in the order asked for" in verdict.explanation


@pytest.mark.parametrize(
    ("homework", "question", "spec", "name"),
    [
        ("hw01", "given-one", {"kind": "vector", "size": 4}, "sorted Series"),
        ("hw01", "working", {"kind": "table", "rows": 4, "columns": 3}, "reversed index"),
        ("hw01", "working", {"kind": "table", "rows": 4, "columns": 3}, "y column"),
        ("hw01", "working", {"kind": "table", "rows": 4, "columns": 3}, "total row"),
        ("hw02", "means", {"kind": "vector", "size": 3}, "reversed dict"),
        ("hw02", "errors", {"kind": "table", "rows": 3, "columns": 2}, "dict of tuples"),
        ("hw08", "residuals", {"kind": "vector", "size": 14}, "sorted"),
        ("hw08", "residuals", {"kind": "vector", "size": 14}, "indexed by x"),
        ("hw08", "residuals", {"kind": "vector", "size": 14}, "whole frame"),
    ],
)
def test_unlabelled_question_accepts_numbered_rows(homework, question, spec, name):
    expected, build = get_expected(homework, question), ANSWER_BUILDERS[homework, question][name]
    assert submit_answer(homework, question, build(expected), **spec).credit == 1
    assert submit_answer(homework, question, build(expected + 1), **spec).credit == 0


def fit_homework(homework, x_name, y_name):
    """Return the homework's data, its slrtools fit and its statsmodels formula fit."""
    data = get_data(homework)
    frame = pd.DataFrame({"x": getattr(data, x_name), "y": getattr(data, y_name)})
    return data, slr.fit(frame.x, frame.y), smf.ols("y ~ x", frame).fit()


def test_prediction_results_are_parsed_as_intervals():
    data, m, ols = fit_homework("hw07", "cement", "strength")
    summary = ols.get_prediction(pd.DataFrame({"x": [data.recipe]})).summary_frame()
    for kind, prefix, question, other_question in [
        ("confidence", "mean", "mean-interval", "batch-interval"),
        ("prediction", "obs", "batch-interval", "mean-interval"),
    ]:
        frame = m.predict(data.recipe, kind)
        lower, upper = frame.lower.item(), frame.upper.item()
        for value in [
            frame,
            frame.iloc[0],
            frame.T,
            m.predict_at(data.recipe, kind),
            m.worked_prediction(data.recipe, kind),
            summary.filter(like=f"{prefix}_"),
            {"hi": upper, "centre": 0, "lo": lower},
            {lower, upper},
            (frame.lower, frame.upper),
            sympy.Interval(lower, upper),
        ]:
            assert submit_answer("hw07", question, value).credit == 1, value
            assert submit_answer("hw07", other_question, value).credit == 0, value
    for value in (summary, summary.iloc[0]):
        assert "more than one interval" in submit_answer("hw07", "mean-interval", value).text
    assert "2 intervals" in submit_answer("hw07", "mean-interval", m.predict([300, 350])).text


def test_coefficient_tables_are_parsed_as_slope_interval():
    data, m, ols = fit_homework("hw05", "reference", "sensor")
    by_matrix = sm.OLS(pd.Series(data.sensor), sm.add_constant(data.reference)).fit()
    for level, credit in [(data.level / 100, 1), (0.5, 0)]:
        for value in [
            m.interval("slope", level),
            m.worked_interval("slope", level),
            m.coefficients(level),
            m.coefficients(level).loc["slope"],
            ols.conf_int(1 - level),
            ols.conf_int(1 - level).loc["x"],
            by_matrix.conf_int(1 - level),
            stats.t.interval(level, m.df, m.slope, m.slope_se),
        ]:
            assert submit_answer("hw05", "slope-interval", value).credit == credit, value
    intercept_row = m.coefficients(data.level / 100).loc[["intercept"]]
    assert submit_answer("hw05", "slope-interval", intercept_row).credit == 0
    assert not submit_answer("hw05", "slope-interval", ols.conf_int().to_numpy()).is_recorded


def test_library_results_are_parsed_as_vectors_and_tables():
    data, m, ols = fit_homework("hw03", "temperature", "distance")
    _, pool, pool_ols = fit_homework("hw08", "swimmers", "chlorine")
    _, street, street_ols = fit_homework("hw09", "cover", "heat")
    seeds, lamps, lamps_ols = fit_homework("hw10", "hours", "height")
    table = slr.ConditionalTable(get_data("hw01").table)
    for homework, question, value in [
        ("hw01", "means", table.mean()),
        ("hw01", "variances", table.variance()),
        ("hw03", "working", m.worked_table()),
        ("hw03", "working", m.worked_table().frame.head(3)),
        ("hw03", "residuals", m.worked_residuals()),
        ("hw03", "residuals", ols.resid.sort_values()),
        ("hw08", "fitted", pool.observations()),
        ("hw08", "fitted", pool.predict(pool.x)),
        ("hw08", "fitted", pool_ols.get_prediction().summary_frame()),
        ("hw08", "residuals", pool.observations().sort_values("leverage")),
        ("hw09", "leverages", street.observations()),
        ("hw09", "leverages", street_ols.get_influence().summary_frame()),
        ("hw10", "nursery", slr.mle.normal(seeds.nursery)),
        ("hw10", "line", slr.mle.regression(lamps.x, lamps.y)),
        ("hw10", "shifted", slr.mle.regression(lamps.x - 12, lamps.y)),
        ("hw10", "line", lamps.coefficients()),
        ("hw10", "line", lamps_ols.params[::-1]),
        ("hw10", "line", stats.linregress(lamps.x, lamps.y)),
    ]:
        assert submit_answer(homework, question, value).credit == 1, (homework, question, value)
    for homework, question, value in [
        ("hw03", "working", slr.fit(data.distance, data.temperature).worked_table()),
        ("hw08", "residuals", pool.observations().drop(columns="residual")),
        ("hw10", "line", stats.linregress(lamps.y, lamps.x)),
        ("hw10", "line", np.polyfit(lamps.x, lamps.y, 1)),
    ]:
        assert submit_answer(homework, question, value).credit < 0.5, (homework, question, value)


def test_function_result_is_ordered_by_label():
    def submit_function(convert):
        spec = get_answer_spec("hw03", "function") | {"example": ()}
        return submit_answer("hw03", "function", convert, **spec).credit

    assert submit_function(lambda x, y: label_values(["b1", "b0"], np.polyfit(x, y, 1))) == 1
    assert submit_function(lambda x, y: label_values(["b1", "b0"], np.polyfit(x, y, 1)[::-1])) == 0
    assert submit_function(stats.linregress) == 1
    assert submit_function(lambda x, y: np.polyfit(x, y, 1)[::-1]) == 1
