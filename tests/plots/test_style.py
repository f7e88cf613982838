import subprocess
import sys

import pytest


@pytest.mark.slow
def test_rcparams_change_only_when_use_style_is_called():
    script = """
import matplotlib.pyplot as plt
before = dict(plt.rcParams)
from slrtools import plots
plots.scatter([1, 2], [3, 4])
assert dict(plt.rcParams) == before
plots.use_style()
assert dict(plt.rcParams) != before
"""
    subprocess.run([sys.executable, "-c", script], check=True)
