import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import slrtools as slr

X, Y = [0, 1, 1, 0, 1], [2, 5, 7, 4, 6]  # group means 3 and 6
FIT = slr.fit(X, Y)
FRAME = pd.DataFrame({"dose (mg)": X, "blood pressure": Y}, index=list("abcde"))
NAMED_FIT = slr.fit(*FRAME.columns, data=FRAME)


@pytest.mark.parametrize(
    "x",
    [
        X,
        tuple(X),
        np.array(X, dtype=np.uint8),
        np.array(X, dtype=np.float32),
        np.array(X, dtype=bool),
        np.array(X, dtype=object),
        np.array(X)[:, np.newaxis],
        np.ma.masked_array(X),
        *(pd.Series(X, dtype=t) for t in ["int64", "Int64", "Float64", "boolean", "category"]),
        pd.Index(X),
        pd.DataFrame({"x": X}),
        [Decimal(value) for value in X],
        [Fraction(value) for value in X],
        dict(enumerate(X)).values(),
    ],
    ids=lambda x: f"{type(x).__name__}-{getattr(x, 'dtype', '')}",
)
def test_fit_gives_same_line_for_every_column_type(x):
    fit = slr.fit(x, Y)
    assert (fit.intercept, fit.slope) == pytest.approx((3, 3))


def test_fit_does_not_overflow_int32():
    assert slr.fit(np.array(X, dtype=np.int32) * 2_000_000_000, Y).slope == pytest.approx(1.5e-9)


@pytest.mark.parametrize(
    "arguments",
    [
        ["blood pressure ~ dose (mg)"],
        ["`blood pressure`~`dose (mg)`"],
        [" 'blood pressure' ~ \"dose (mg)\" "],
        ["dose (mg)", "blood pressure"],
    ],
)
@pytest.mark.parametrize("data", [FRAME, FRAME.to_dict("list")], ids=["frame", "dict"])
def test_fit_accepts_column_names_with_spaces(arguments, data):
    fit = slr.fit(*arguments, data=data)
    assert (fit.x_name, fit.y_name, fit.slope) == ("dose (mg)", "blood pressure", pytest.approx(3))


def test_fit_takes_labels_and_index_from_frame():
    frame = FRAME.copy()
    frame.attrs["labels"] = {"blood pressure": "Pressure (mmHg)"}
    fit = slr.fit(*frame.columns, data=frame)
    assert (fit.x_label, fit.y_label) == ("dose (mg)", "Pressure (mmHg)")
    assert fit.change_units(y_factor=2).y_label == "blood pressure"
    logged = slr.fit(frame.iloc[:, 0], np.log(frame.iloc[:, 1]))
    assert logged.y_label == "blood pressure"
    assert list(fit.observations().index) == list(logged.observations().index) == list("abcde")


def test_dataset_label_is_kept_for_row_subset():
    penguins = slr.datasets.load("penguins")
    for rows in (
        penguins,
        penguins[penguins.species == "Gentoo"],
        penguins.sample(9, random_state=0),
    ):
        fit = slr.fit(rows.flipper_length_mm, rows.body_mass_g, dropna=True)
        assert fit.y_label == slr.datasets.describe("penguins").labels["body_mass_g"]


@pytest.mark.parametrize("transform", [np.log, lambda v: v / 1000, lambda v: v - v.mean()])
def test_dataset_label_is_dropped_for_transformed_column(transform):
    engel = slr.datasets.load("engel")
    overwritten = engel.assign(income=transform(engel.income))
    for fit in (
        slr.fit(transform(engel.income), engel.foodexp),
        slr.fit("foodexp ~ income", data=overwritten),
    ):
        assert fit.x_label == "income"
        assert "francs" in fit.y_label


NANOSECONDS = [1_700_000_000_000_000_001 + 100 * x for x in X]


@pytest.mark.parametrize(
    "x",
    [
        NANOSECONDS,
        np.array(NANOSECONDS),
        -np.array(NANOSECONDS),
        np.array(NANOSECONDS, dtype=np.uint64),
        pd.Series(NANOSECONDS),
        pd.Series([*NANOSECONDS[:-1], None], dtype="Int64"),
        pd.DataFrame({"t": [*NANOSECONDS[:-1], None]}, dtype="Int64"),
        [*NANOSECONDS[:-1], np.nan],
        [10**30 + x for x in X],
        [2**53 + x for x in X],
    ],
)
def test_fit_rejects_integers_without_exact_float(x):
    with pytest.raises(slr.InputError, match="subtract a starting value"):
        slr.fit(x, Y, dropna=True)


def test_predict_rejects_scalar_integer_without_exact_float():
    with pytest.raises(slr.InputError, match="subtract a starting value"):
        FIT.predict(NANOSECONDS[0])


def test_fit_accepts_large_integers_with_exact_float():
    whole_seconds = [(1_700_000_000 + x) * 10**9 for x in X]
    assert slr.fit(whole_seconds, Y).slope * 1e9 == pytest.approx(3)
    assert slr.fit(np.array(NANOSECONDS) - NANOSECONDS[0], Y).slope == pytest.approx(0.03)


def test_without_keeps_row_index():
    fit = slr.fit(*FRAME.columns, data=FRAME)
    assert list(fit.without([0, -1]).observations().index) == list("bcd")
    assert list(fit.without(fit.y == 7).observations().index) == list("abde")


INVALID_CALLS = {
    "x has 5 values but y has 4; give one": lambda: slr.fit(X, Y[:4]),
    "different indexes": lambda: slr.fit(pd.Series(X), pd.Series(Y)[::-1]),
    r"x holds text \('a'\); convert": lambda: slr.fit([1, "a", 3], [1, 2, 3]),
    r"y holds text \('1'\)": lambda: slr.fit([1, 2, 3], pd.Series(["1", "2", "3"])),
    "x holds dates": lambda: slr.fit(pd.date_range("2020", periods=5), Y),
    "y holds dates": lambda: slr.fit(X, pd.Series(pd.date_range("2020", periods=5, tz="UTC"))),
    "x holds a value of type complex": lambda: slr.fit(np.array(X) * 1j, Y),
    "x is a set": lambda: slr.fit({1, 2, 3}, [1, 2, 3]),
    "x has shape": lambda: slr.fit(np.ones((5, 2)), Y),
    "x is a single value": lambda: slr.fit(3, Y),
    "rows of different lengths": lambda: slr.fit([[1], [2, 3], [4]], [1, 2, 3]),
    "y has 1 infinite value": lambda: slr.fit(X, [*Y[:4], -np.inf]),
    "x has 1 infinite value": lambda: slr.fit([*X[:4], np.inf], Y, dropna=True),
    "Every x is 0.1, so no slope": lambda: slr.fit([0.1] * 5, Y),
    "has 2 points.*at least 3": lambda: slr.fit([1, 2], [1, 2]),
    "has 0 points": lambda: slr.fit([], []),
    "x has 2 missing values; pass dropna=True": lambda: slr.fit([None, np.nan, 1, 2, 3], Y),
    "x has 1 missing value;": lambda: slr.fit(pd.Series([pd.NA, *X[1:]], dtype="boolean"), Y),
    "y has 2 missing values;": lambda: slr.fit(X, np.ma.masked_greater(Y, 5)),
    "1 missing value and y has 1, in 2 rows": lambda: slr.fit([None, 1, 2], [1, None, 2]),
    "y is missing": lambda: slr.fit(X),
    "pass a DataFrame as data=": lambda: slr.fit("y ~ x"),
    "needs one ~": lambda: slr.fit("dose (mg)", data=FRAME),
    "no column 'dose'; choose one of": lambda: slr.fit("blood pressure ~ dose", data=FRAME),
    "write 95% as 0.95": lambda: FIT.coefficients(level=95),
    "level is 1 but": lambda: FIT.sigma2_interval(1),
    "write 5% as 0.05": lambda: FIT.test(alpha=5),
    "write 90% as 0.9": lambda: slr.simulate(X, 0, 1, 1, level=90),
    "use 'intercept' or 'slope'": lambda: FIT.test("b1"),
    "use 'two-sided' or": lambda: FIT.test(alternative="both"),
    "use 'confidence' or 'prediction'": lambda: FIT.predict(1, "mean"),
    "x0 has 1 missing value": lambda: FIT.predict([1, np.nan]),
    "give positions from 0 to 4": lambda: FIT.without(5),
    "Every x is 0.3": lambda: slr.fit([0.1 + 0.2, 0.3, 0.3], [1, 2, 3]),
    "too large for a float": lambda: slr.fit([1, 2, 10**400], [1, 2, 3]),
    "y has 1 missing value;": lambda: slr.fit([1, 2, 3], [1, pd.NA, 3]),
    "2 points without its 1 incomplete row": lambda: slr.fit([1, 2, None], X[:3], dropna=True),
    "A column is named": lambda: slr.fit(FRAME, "blood pressure ~ dose (mg)"),
    "one column on each side": lambda: slr.fit("log(blood pressure) ~ dose (mg)", data=FRAME),
    "2 columns under 'y'": lambda: slr.fit("y ~ y", data=FRAME.set_axis(["y", "y"], axis=1)),
    "no column 'dose .mg.'": lambda: NAMED_FIT.predict(FRAME[["blood pressure"]]),
    "level cannot be '95%'": lambda: FIT.interval(level="95%"),
    "seed cannot be -1": lambda: slr.simulate(X, 0, 1, 1, seed=-1),
    "different lengths; give each": lambda: FIT.sum_of_squares([1, 2], [1, 2, 3]),
    "df is 0": lambda: slr.inference.t_critical(0.95, df=0),
    "se is -1": lambda: slr.inference.t_test(1, se=-1, df=8),
    "sums of squares; give": lambda: slr.least_squares.correlation(3, sxx=-4, syy=9),
    "weights has 2": lambda: slr.properties.gauss_markov(X, [1, 2]),
    "not inside x_range": lambda: slr.fit_from_summary(
        9, x_mean=3, y_mean=7, sxx=2, sxy=3, x_range=(5, 9)
    ),
    "do not fix the slope": lambda: slr.fit_from_summary(9, x_mean=3, y_mean=7, sxx=2, r=0.5, s=0),
    "pass frame.set_index": lambda: slr.ConditionalTable(
        pd.DataFrame({"y": [1, 2], 0: [0.5, 0.5]})
    ),
    "p is not a number": lambda: slr.conditional.geometric({0: 0.2}).mean(0),
    "no data set 'MPG'": lambda: slr.datasets.load("MPG"),
    "A factor of 0": lambda: FIT.change_units(0),
    "limit is 10,000 points": lambda: slr.fit(range(10**5), range(10**5)).hat_matrix(),
}


@pytest.mark.parametrize("message", INVALID_CALLS)
def test_invalid_input_raises_input_error_of_one_sentence(message):
    with pytest.raises(slr.InputError, match=message) as error_info:
        INVALID_CALLS[message]()
    assert isinstance(error_info.value, ValueError)
    assert ". " not in str(error_info.value)


@pytest.mark.parametrize("table", [FRAME, FRAME.to_dict("list")], ids=["frame", "dict"])
def test_predict_selects_x_column_from_table(table):
    assert list(NAMED_FIT.predict(table).fitted) == pytest.approx([3, 6, 6, 3, 6])


def test_predict_keeps_integer_x0_in_index():
    assert [str(FIT.predict(x0).index[0]) for x0 in (2001, [2001], 2.5)] == ["2001", "2001", "2.5"]


def test_elementwise_formulas_accept_lists():
    assert list(slr.least_squares.line(1, 2, [1, 2, 3])) == [3, 5, 7]
    assert list(slr.properties.slope_weights(x_deviations=(-1, 0, 1), sxx=2)) == [-0.5, 0, 0.5]
    assert list(slr.influence.residual_variance(2, [0.25, 0.5])) == [1.5, 1]


def test_formulas_do_not_clip_results_of_inconsistent_sums():
    assert slr.least_squares.correlation(sxy=30, sxx=4, syy=9) == 5
    assert slr.anova.r_squared(ss_regression=5, ss_total=2) == 2.5


def test_likelihood_accepts_iterators():
    for formula in slr.likelihood.regression_log_likelihood, slr.likelihood.regression_score:
        assert formula(0, 1, 2, iter(X), iter(Y)) == formula(0, 1, 2, X, Y)


def test_fit_detects_missing_value_after_first_block():
    y = np.arange(50_000.0)
    y[31_237] = np.nan
    with pytest.raises(slr.InputError, match="y has 1 missing value"):
        slr.fit(np.arange(50_000), y)


def test_dropna_omits_incomplete_rows_and_reports_count():
    fit = slr.fit(pd.Series([pd.NA, *X, 9], dtype="Int64"), [1, *Y, None], dropna=True)
    assert (fit.n, fit.dropped, fit.slope) == (5, 2, pytest.approx(3))
    assert list(fit.observations().index) == [1, 2, 3, 4, 5]
    assert "missing value: 2 rows" in str(fit.summary())


def test_fit_is_unaffected_by_mutation_of_inputs_or_outputs():
    x, y = np.array(X, dtype=float), pd.Series(Y, dtype=float)
    fit = slr.fit(x, y)
    x[:], y[:] = 9, 9
    for table in fit.observations(), fit.worked_table().frame, fit.worked_residuals().frame:
        table.iloc[:, :] = 0
    assert list(fit.residuals) == pytest.approx([-1, -1, 1, 1, 0])
    assert (list(fit.x), list(fit.y)) == (X, Y)
    with pytest.raises(ValueError, match="read-only"):
        fit.residuals[0] = 1


def test_fit_survives_pickle_round_trip():
    assert pickle.loads(pickle.dumps(FIT)).coefficients().equals(FIT.coefficients())


def test_elementwise_propagates_value_error_from_user_function():
    family = slr.conditional.geometric(math.sqrt)
    with pytest.raises(ValueError) as error_info:
        family.pmf([1, 2], x=[-1, -1])
    assert not isinstance(error_info.value, slr.InputError)
