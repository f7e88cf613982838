import matplotlib.pyplot as plt
import numpy as np
import pytest

import slrtools as slr


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def mpg_fit():
    return slr.fit("hwy ~ displ", data=slr.datasets.load("mpg"))


@pytest.fixture(scope="session")
def ten_point_fit():
    return slr.fit("y ~ x", data=slr.datasets.load("ten_points"))


@pytest.fixture(scope="session")
def mpg_ols(mpg_fit):
    """The regression of `mpg_fit`, computed by statsmodels."""
    from statsmodels.regression.linear_model import OLS

    return OLS(mpg_fit.y, [[1, x] for x in mpg_fit.x]).fit()


@pytest.fixture(scope="session")
def large_fit():
    """A fit to 100,000 points, one of which is an outlier by 20 standard deviations."""
    x, errors = np.random.default_rng(0).normal(size=(2, 100_000))
    errors[7] = 20
    return slr.fit(x, x + errors)
