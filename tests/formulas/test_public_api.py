"""The names that `slrtools` exports: their lazy loading and their docstrings."""

import subprocess
import sys

import pytest

import slrtools as slr
from tests.support.docstrings import find_undocumented

# Only `fit` and `fit_from_summary` call these constructors, so their parameters are internal.
INTERNAL_PARAMETERS = {"Fit": ["data"], "SummaryFit": ["sums", "names", "x_limits"]}


def test_every_public_name_resolves():
    assert {"fit", "Fit", "anova", "datasets", "plots"} <= set(dir(slr))
    assert all(getattr(slr, name) is not None for name in dir(slr))
    assert slr.__all__ == dir(slr)
    assert not hasattr(slr, "no_such_name")


@pytest.mark.slow
def test_fit_imports_only_numpy():
    program = (
        "import sys, slrtools; assert 'numpy' not in sys.modules;"
        "slrtools.fit([1, 2, 3], [1, 3, 2]).slope_se;"
        "assert not {'pandas', 'scipy', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize("name", [name for name in slr.__all__ if name != "plots"])
def test_public_callables_document_every_parameter(name):
    internal = INTERNAL_PARAMETERS.get(name, [])
    expected = [f"{name}: `{parameter}` is not documented" for parameter in internal]
    assert find_undocumented(getattr(slr, name)) == expected


def test_find_undocumented_reports_missing_and_stale_entries():
    def scale(values, factor):
        """Scale `values`.

        Parameters
        ----------
        values, offset : float
            factor
        """

    assert [message.partition(": ")[2] for message in find_undocumented(scale)] == [
        "`factor` is not documented",
        "`offset` is not a parameter",
        "no Returns section",
    ]
