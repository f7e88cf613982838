"""One error costs one question, whichever way later answers are derived from it."""

import ast

import numpy as np
import pytest

from tests.assignments.model_runs import HOMEWORKS, list_names, parse_cells, run_model

pytestmark = pytest.mark.slow

# No answer determines the scale factor of these variables, or they are not numbers.
# SINGLE_ERROR_CASES covers the errors that students make in them.
UNSCALABLE_VARIABLES = {
    "hw01": {"delays", "p"},
    "hw03": {"dx", "dy"},
    "hw06": {"fitted", "row"},
    "hw08": {"row", "nearest", "finding"},
}


def scale_value(value):
    if callable(value):
        return lambda *arguments: 1.13 * np.asarray(value(*arguments))
    is_numeric = np.asarray(value).dtype.kind in "if"
    return np.multiply(value, 1.13) if is_numeric else value


def generate_scaled_cells(homework):
    """Yield each answer cell with one variable or function multiplied by 1.13 at its definition."""
    for grade_id, tree in parse_cells(homework).items():
        for index, statement in enumerate(tree.body if grade_id.endswith("-answer") else [], 1):
            match statement:
                case ast.FunctionDef(name=name):
                    names = {name}
                case ast.Assign(targets=[target]):
                    names = list_names(target, ast.Store)
                case _:
                    continue
            for name in names - UNSCALABLE_VARIABLES.get(homework, set()):
                scaling = ast.parse(f"from {__name__} import scale_value as f; {name} = f({name})")
                body = [*tree.body[:index], *scaling.body, *tree.body[index:]]
                yield name, {grade_id: ast.Module(body, [])}


@pytest.mark.parametrize("homework", HOMEWORKS)
def test_model_solution_with_any_one_variable_wrong_loses_at_most_one_question(homework):
    run = run_model(homework, 0)
    failures = [
        (name, run.list_failed_questions(cells)) for name, cells in generate_scaled_cells(homework)
    ]
    assert [(name, questions) for name, questions in failures if len(questions) > 1] == []
    assert sum(len(questions) for _, questions in failures) >= len(run.marker.keys) / 2


def build_band_code(limits, centre="b0 + b1 * grid"):
    return f"""
grid = np.linspace(x.min(), x.max(), 60)
lower, upper = np.transpose([{limits} for at in grid])
fig, ax = plt.subplots()
ax.scatter(x, y)
ax.plot(grid, {centre})
ax.fill_between(grid, lower, upper)
ax.set(xlabel="Cement (kg/m³)", ylabel="Strength (MPa)")
"""


BAND_FROM_FUNCTION = build_band_code("predict_batch(x, y, at, 0.95)")
VARIANCE_FROM_MOMENTS = "variances = delays**2 @ p - means**2"
WRONG_S = ("ss_res / (n - 2)", "ss_res / n - 0.9")
INTERVAL_FROM_S = "variance_interval = (n - 2) * s**2 / stats.chi2.ppf([0.975, 0.025], n - 2)"
SE_FROM_FUNCTION = ("stats.linregress(x, y).stderr", "scatter(x, y) / np.sqrt(np.sum(dx**2))")
RANGE_FROM_FUNCTION = (
    "z = stats.norm.ppf([0.1, 0.9])\n"
    "usual_range = responses(data.cropland[1], z, data.beta0, data.beta1, data.variance)"
)
DF_QUESTIONS = ["slope-se", "multiplier", "slope-p", "intercept-p", "variance-interval"]
OFF_BY_ONE_ROW = {"standardized": ("r_street =", "row = data.street\nr_street =")}

# Each case is (homework, edits by question). The first edit is the error.
SINGLE_ERROR_CASES = [
    ("hw01", {"means": ("delays @ p", "delays @ p / 4"), "variances": VARIANCE_FROM_MOMENTS}),
    ("hw01", {"means": ("data.table.index.to_numpy()", "np.abs(data.table.index.to_numpy())")}),
    ("hw01", {"means": ("data.table.index.to_numpy()", "np.arange(4)")}),
    ("hw01", {"means": ("data.table.to_numpy()", "(data.counts / data.counts.sum()).to_numpy()")}),
    ("hw02", {"errors": ("np.sqrt(data.variance)", "data.variance / 2"),
              "laws": ("data.variance", "sigma**2"), "reversal": ("data.variance", "sigma**2")}),
    ("hw02", {"means": ("data.cropland", "data.cropland / 100"),
              "laws": ("means[0] - data.beta0", "data.beta1 * data.cropland[0]")}),
    ("hw02", {"over-limit": ("over_limit =", "sigma = data.variance\nover_limit ="),
              "reversal": ("data.variance", "sigma**2")}),
    ("hw02", {"function": ("np.sqrt(variance)", "variance / 2"),
              "usual-range": RANGE_FROM_FUNCTION}),
    ("hw03", {"working": ("x - x.mean()", "x.mean() - x")}),
    ("hw03", {"working": ("x.mean()", "(x[:3].mean() + 1)"),
              "intercept": ("x.mean()", "(x[:3].mean() + 1)")}),
    ("hw03", {"working": ("dx ** 2", "x - x.mean() ** 2"),
              "sxx": ("dx ** 2", "x - x.mean() ** 2")}),
    ("hw03", {"working": ("dx ** 2", "dy ** 2"), "sxx": ("dx ** 2", "dy ** 2")}),
    ("hw03", {"working": ("dx * dy", "x * y"), "sxy": ("dx * dy", "x * y")}),
    ("hw03", {"function": "def least_squares(x, y):\n    b1, b0 = np.polyfit(x, y, 1)\n"
                          "    return b1, np.array([b0])"}),
    ("hw04", {"slope-weights": "slope_weights = x - data.x_mean / data.sxx"}),
    ("hw06", {"f": ("n - 2", "n - 1"), "adjusted": ("n - 2", "n - 1")}),
    ("hw03", {"slope": "b0, b1 = np.polyfit(x, y, 1)", "intercept": "b0"}),
    ("hw03", {"slope": "b1, b0 = np.polyfit(y, x, 1)", "intercept": "b0"}),
    ("hw03", {"function": ("np.sum(dx ** 2)", "np.sum(x ** 2)"),
              "tomorrow": "b0, b1 = least_squares(x, y)\ntomorrow = b0 + b1 * data.forecast"}),
    ("hw04", {"slope-variance": "v = data.sigma * 2\nslope_variance = v / data.sxx",
              "intercept-moments": ("data.sigma ** 2", "v"), "rival": ("data.sigma ** 2", "v")}),
    ("hw04", {"slope-variance": ("data.sxx", "np.sum(x**2)"),
              "intercept-moments": ("** 2 * slope_variance", "** 2 * data.sigma**2 / data.sxx")}),
    ("hw04", {"slope-weights": ("x - data.x_mean", "x - 1"),
              "intercept-moments": "c, d = slope_weights, intercept_weights\n"
                                   "intercept_moments = data.sigma**2 * np.array([d @ d, c @ d])"}),
    ("hw05", {"slope-se": ("np.sqrt(ss_res / (n - 2))", "abs(ss_res / n - 2) ** 0.5"),
              "variance-interval": INTERVAL_FROM_S}),
    ("hw05", {"slope-se": "s = np.sqrt(ss_res / n)\nse_b1 = round(s / np.sqrt(sxx), 4)",
              "variance-interval": INTERVAL_FROM_S}),
    ("hw05", {"intercept-se": ("se_b0 =", "s = ss_res / (n - 2)\nse_b0 ="),
              "variance-interval": INTERVAL_FROM_S}),
    ("hw05", dict.fromkeys(DF_QUESTIONS, ("n - 2", "n - 1"))),
    ("hw05", dict.fromkeys(DF_QUESTIONS[1:], ("n - 2", "n"))),
    ("hw06", {"split": ("b0 + b1 * x", "b1 * x"), "residual": "ss_res = np.sum((y - fitted)**2)",
              "r-squared": "r_squared = ssr / (ssr + ss_res)"}),
    ("hw06", {"split": ("y.mean()", "(y.mean() + 1)"), "total": ("y.mean()", "(y.mean() + 1)"),
              "regression": ("y.mean()", "(y.mean() + 1)")}),
    ("hw06", {"total": "sst = n * np.var(y, ddof=1)",
              "residual": "ss_res = np.sum((y - fitted)**2)",
              "r-squared": "r_squared = 1 - ss_res / sst"}),
    ("hw06", {"residual": "ss_res = np.sum(np.abs(y - fitted))",
              "adjusted": "adjusted = 1 - ss_res / (n - 2) / (sst / (n - 1))"}),
    ("hw06", {"f": ("n - 2", "n - 1"), "p": ("n - 2", "n - 1")}),
    ("hw06", {"f": ("ss_res / (n - 2)", "ss_res"),
              "r-squared": "r_squared = f_ratio / (f_ratio + n - 2)"}),
    ("hw07", {"mean-interval": ("stats.t.ppf(0.975, n - 2)", "1.96")}),
    ("hw07", {"batch-interval": ("batch_interval =", "t_star = 1.96\nbatch_interval =")}),
    ("hw07", {"leverage": ("/ sxx", "/ x.var(ddof=1)"), "plot": ("/ sxx", "/ x.var(ddof=1)")}),
    ("hw07", {"batch-se": "se_batch = s + se_mean",
              "miss-chance": ("np.sqrt(1 + h0)", "se_batch / s")}),
    ("hw07", {"function": ("1 + h0", "h0"), "plot": BAND_FROM_FUNCTION}),
    ("hw07", {"function": "def predict_batch(x, y, x0, level):\n"
                          "    return b0 + b1 * x0 + np.array([-1, 1]) * t_star * s",
              "plot": BAND_FROM_FUNCTION}),
    ("hw07", {"function": ("np.sqrt(s2 * (1 + h0))", "s2 * (1 + h0) ** 0.5"),
              "plot": BAND_FROM_FUNCTION}),
    ("hw07", {"function": ("slope * (x0 - x.mean())", "slope * x0"),
              "plot": build_band_code("predict_batch(x, y, at, 0.95)", "(lower + upper) / 2")}),
    ("hw08", {"fitted": ("b1, b0 =", "b0, b1 ="), "bend": "shape = hw.letter('bend', 'no clear')",
              "fan": "scatter = hw.letter('fan', 'no clear')"}),
    ("hw08", {"fitted": ("b0 + b1 * x", "b1 * x"),
              "standardized": ("np.sum(residuals ** 2)", "14 * residuals.var()")}),
    ("hw08", {"bucket": ("decay_slope, decay_intercept", "decay_intercept, decay_slope")}),
    ("hw08", {"bucket": ("np.log(", "np.log10(")}),
    ("hw09", {"leverages": ("x - x.mean()", "x")}),
    ("hw09", {"leverages": ("1 / n + ", ""), "forecast": ("1 / n + ", "")}),
    ("hw09", OFF_BY_ONE_ROW),
    ("hw10", {"function": ("squares / (2 * variance)", "squares / 2 * variance")}),
    ("hw10", {"function": ("np.log(2 * np.pi * variance)", "np.log(2 * np.pi)")}),
    ("hw10", {"by-variance": "by_variance = '-n/v + Q/(2*v^2)'",
              "nursery": ("np.mean(", "0.5 * np.mean("),
              "variance": ("np.mean(", "0.5 * np.mean(")}),
    ("hw10", {"best-slope": "best_slope = 'sum_xy/sum_xx'",
              "line": ("dx = x - x.mean()", "dx = x")}),
    ("hw10", {"line": ("np.sum(dx ** 2)", "np.sum(x ** 2)"),
              "variance": "variance_mle = y.var() - line_mles[1] * np.mean(dx * y)"}),
    ("demo", {"slope": "b0, b1 = np.polyfit(x, y, 1)", "intercept": "b0"}),
    ("demo", {"scatter": ("len(x) - 2", "len(x)"), "interval": SE_FROM_FUNCTION}),
    ("demo", {"scatter": "def scatter(x, y): return np.std(y)", "interval": SE_FROM_FUNCTION}),
    ("demo", {"intercept": ("- b1", "+ b1"),
              "interval": ("stats.linregress(x, y).stderr",
                           "np.sqrt(np.sum((y - b0 - b1 * x)**2) / 12 / np.sum(dx**2))")}),
]  # fmt: skip

# In each of these cases, every edited question must lose credit.
MULTIPLE_ERROR_CASES = [
    ("hw01", {"means": "means = [7, 8, 9]", "variances": "variances = delays**2 @ p"}),
    ("hw02", {"errors": ("/ sigma", ""), "usual-range": ("sigma", "1")}),
    ("hw02", {"over-limit": ("sf", "cdf"), "usual-range": ("sigma", "data.variance")}),
    ("hw02", {"function": "def responses(x, z, *_): return 30 + z",
              "usual-range": RANGE_FROM_FUNCTION}),
    ("hw03", {"working": ("dx ** 2", "dy ** 2"), "sxx": ("dx ** 2", "x - x.mean() ** 2")}),
    ("hw03", {"slope": "b1 = 2 * sxy / sxx", "intercept": "b0 = sxy / sxx"}),
    ("hw03", {"function": "def least_squares(x, y): return 200, 2",
              "tomorrow": "tomorrow = 200 + 2 * data.forecast", "fahrenheit": "slope_f = 2 / 1.8"}),
    ("hw05", {"slope-se": WRONG_S, "variance-interval": INTERVAL_FROM_S.replace("(n - 2) * ", "")}),
    ("hw05", {"slope-se": "s = 1e-6\nse_b1 = s / np.sqrt(sxx)", "intercept-se": "se_b0 = 0",
              "slope-interval": "slope_interval = b1, b1", "slope-t": "t_slope = 0",
              "slope-p": "p_slope = 0", "verdict": "verdict = None",
              "intercept-p": "p_intercept = 0", "variance-interval": INTERVAL_FROM_S}),
    ("hw05", {"slope-se": ("n - 2", "n"), "multiplier": ("n - 2", "n - 1")}),
    ("hw05", {"multiplier": ("n - 2", "n - 1"), "rival-t": ("- 2", "- 1")}),
    ("hw07", {"mean-interval": "t_star = 0.01\nmean_interval = y0_hat - 0.01, y0_hat + 0.01",
              "batch-interval": ("t_star", "t_star"), "promise": "promise = None",
              "plot": ("t_star", "t_star")}),
    ("hw07", {"function": "def predict_batch(*_): return 30, 50", "plot": BAND_FROM_FUNCTION}),
    ("hw07", {"function": "def predict_batch(x, y, x0, level): return x0 / 10, x0 * level / 7",
              "plot": BAND_FROM_FUNCTION}),
    ("hw07", {"function": ("centre - margin, centre + margin", "centre, centre"),
              "plot": BAND_FROM_FUNCTION}),
    ("hw07", {"function": ("1 + h0", "h0"),
              "plot": build_band_code("b0 + b1 * at + np.array([-s, s])")}),
    ("hw09", {"leverages": "leverages = np.full(12, 1 / n)", "standardized": "r_street = 0",
              "studentized": "t_street = 0", "cook": "d_street = 0", "flags": "flags = None",
              "forecast": ("h0 = 1 / n + ", "h0 = 1 / n + 0 * ")}),
    ("demo", {"scatter": "def scatter(x, y): return 5", "interval": SE_FROM_FUNCTION}),
]  # fmt: skip


def list_failed_questions(homework, edits, variant_label):
    cells = {f"{question}-answer": edit for question, edit in edits.items()}
    return run_model(homework, variant_label).list_failed_questions(cells)


def format_id(value):
    return value if isinstance(value, str) else "+".join(value)


@pytest.mark.parametrize(("homework", "edits"), SINGLE_ERROR_CASES, ids=format_id)
def test_solution_derived_from_one_error_loses_only_that_question(homework, edits):
    for variant_label in range(3):
        assert list_failed_questions(homework, edits, variant_label) == [next(iter(edits))]


@pytest.mark.parametrize(("homework", "edits"), MULTIPLE_ERROR_CASES, ids=format_id)
def test_solution_with_arbitrary_value_or_second_error_loses_each_question(homework, edits):
    assert list_failed_questions(homework, edits, 0) == list(edits)


def test_error_is_carried_past_blank_answer():
    edits = {
        "slope-se": WRONG_S,
        "slope-t": "t_slope = None",
        "slope-p": ("t_slope", "(b1 - 1) / se_b1"),
    }
    assert list_failed_questions("hw05", edits, 0) == ["slope-se", "slope-t"]


@pytest.mark.parametrize("body", ["0", "-variance", "variance", "beta0 + beta1 - variance"])
def test_choice_after_arbitrary_likelihood_earns_credit_only_if_correct(body):
    function = f"def log_likelihood(beta0, beta1, variance, x, y): return {body}"
    for run in (run_model("hw10", label) for label in range(3)):
        for letter in "ABCD":
            cells = {"function-answer": function, "guesses-answer": f"best_guess = {letter!r}"}
            assert run.mark_with_replacements(cells)["guesses"].credit == (
                letter == run.answers["guesses"]["value"]
            )


@pytest.mark.parametrize(
    "expression", ["y", "-y", "np.arange(14) - 7", "-(x - x.mean()) ** 2 / 1e4"]
)
def test_choice_after_arbitrary_residuals_earns_credit_only_if_correct(expression):
    for run in (run_model("hw08", label) for label in range(3)):
        answers = run.answers | {
            "residuals": {"value": list(eval(expression, run.final_namespace))}
        }
        run.marker.mark_answer("residuals", answers["residuals"])
        for name in ("bend", "fan"):
            credited = [
                letter
                for letter in "ABCD"
                if run.marker.mark_answer(name, {"value": letter}).credit
            ]
            assert credited == [answers[name]["value"]]


def test_function_that_returns_one_element_array_earns_full_credit():
    function = (
        "def least_squares(x, y):\n    b1, b0 = np.polyfit(x, y, 1)\n    return b0, np.array([b1])"
    )
    assert not list_failed_questions("hw03", {"function": function}, 0)


@pytest.mark.parametrize(("row", "is_credited"), [("data.day - 1", True), ("data.day - 2", False)])
def test_standardized_residual_is_carried_from_a_fit_through_the_origin(row, is_credited):
    edits = {
        "fitted": "import statsmodels.api as sm\nm0 = sm.OLS(y, x).fit()\nfitted = m0.fittedvalues",
        "standardized": f"r_day = m0.get_influence().resid_studentized_internal[{row}]",
    }
    assert ("standardized" not in list_failed_questions("hw08", edits, 0)) == is_credited
