import numpy as np
import pytest

from slrtools.plots.formatting import format_number


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (-0.0, "0"),
        (999.6, "1000"),
        (9999.6, "10,000"),
        (-3.5306, "−3.53"),
        (1.5e9, "1.5 × 10⁹"),
        (-np.inf, "−∞"),
    ],
)
def test_format_number_rounds_and_uses_typographic_symbols(value, expected):
    assert format_number(value) == expected
