from pathlib import Path

import numpy as np
import pytest

from slrtools import datasets

DATA_DIRECTORY = Path(datasets.__file__).parent / "data"


def test_names_lists_every_csv_file():
    assert datasets.names() == sorted(path.stem for path in DATA_DIRECTORY.glob("*.csv"))


@pytest.mark.parametrize("name", datasets.names())
def test_dataset_has_labels_credits_and_no_missing_values(name):
    frame, description = datasets.load(name), datasets.describe(name)
    assert list(frame.attrs["labels"]) == list(frame.columns)
    assert frame.notna().all(axis=None)
    for rendered in (repr(description), description._repr_markdown_()):
        for credit_field in (description.source, description.credit, description.licence):
            assert credit_field
            assert credit_field in rendered
        assert all(label in rendered for label in description.labels.values())


@pytest.mark.parametrize(
    ("name", "x", "y", "n", "slope"),
    [  # R's slopes in full; the rest as computed from the packages that the data came from.
        ("mpg", "displ", "hwy", 234, pytest.approx(-3.53058880616892)),
        ("five_points", "x", "y", 5, pytest.approx(-0.948810084825636)),
        ("ten_points", "x", "y", 10, pytest.approx(0.640525213304041)),
        ("ordered_points", "x", "y", 10, pytest.approx(1.203030303030)),
        ("likelihood_a", "x", "y", 10, pytest.approx(2.030157776661)),
        ("likelihood_b", "x", "y", 10, pytest.approx(2.030298758137)),
        ("penguins", "flipper_length_mm", "body_mass_g", 342, pytest.approx(49.7, abs=0.05)),
        ("penguins", "bill_length_mm", "bill_depth_mm", 342, pytest.approx(-0.085, abs=5e-4)),
        *[("anscombe", f"x{i}", f"y{i}", 11, pytest.approx(0.5, abs=5e-4)) for i in range(1, 5)],
    ],
)
def test_dataset_has_reference_size_and_slope(name, x, y, n, slope):
    frame = datasets.load(name)
    assert len(frame) == n
    assert np.polyfit(frame[x], frame[y], 1)[0] == slope


@pytest.mark.parametrize("name", ["engel", "macrodata", "nile", "stackloss", "statecrime", "co2"])
def test_dataset_matches_statsmodels_original(name):
    import statsmodels.datasets

    original = getattr(statsmodels.datasets, name).load_pandas().data.rename(columns=str.lower)
    if name == "co2":
        original = original["1959":].resample("YE").mean().round(2)
    frame = datasets.load(name)
    shared_columns = original.columns.intersection(frame.columns)
    assert len(shared_columns) >= len(frame.columns) - 1
    np.testing.assert_allclose(frame[shared_columns], original[shared_columns], rtol=1e-14)


def test_load_parses_date_columns():
    days = datasets.load("seattle_weather")["date"]
    assert (days.diff().dt.days[1:] == 1).all()
    assert len(days) == 1461


def test_load_and_describe_return_independent_copies():
    frame = datasets.load("mpg")
    frame.loc[0, "hwy"] = -1
    frame.attrs["labels"].clear()
    datasets.describe("mpg").labels.clear()
    reloaded = datasets.load("mpg")
    assert reloaded.loc[0, "hwy"] == 29
    assert reloaded.attrs["labels"]["hwy"] == "Highway economy (mpg)"


@pytest.mark.parametrize("name", ["cars", "../catalogue", None, ["mpg"]])
def test_load_rejects_unknown_name_and_lists_valid_names(name):
    with pytest.raises(ValueError, match=r"no data set .* anscombe, co2"):
        datasets.load(name)


def test_mpg_licence_file_is_packaged():
    assert "ggplot2 authors" in (DATA_DIRECTORY / "mpg-LICENSE.txt").read_text(encoding="utf-8")
