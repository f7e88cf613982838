"""The fork server warms up and preloads libraries."""

import pytest

from slrtools.course.sandbox import Runner, server
from tests.course.sandbox.helpers import get_result_value

pytestmark = pytest.mark.slow


def test_warm_up_source_runs_without_error(runner):
    assert runner.run_cells([server.WARM_UP_SOURCE])[0].finished


def test_server_preloads_library_that_notebook_mentions(runner):
    assert get_result_value(runner.run_cells(["import sys\n'sympy' in sys.modules"])[0])


def test_runner_preloads_library_only_when_notebook_mentions_it(confinement_support):
    # Concatenated, so that the probe itself mentions neither library.
    probe = "import sys\n[name in sys.modules for name in ('sea' + 'born', 'sk' + 'learn')]"
    with Runner() as runner:
        assert get_result_value(runner.run_cells([probe])[0]) == [False, False]
        assert get_result_value(runner.run_cells([probe, "import seaborn, sklearn"])[0]) == [
            True,
            True,
        ]
