"""The public names of the package."""

import pytest

from slrtools import marking
from slrtools.marking import mistakes
from tests.support.docstrings import find_undocumented


def test_star_import_provides_names_used_by_keys():
    names = {}
    exec("from slrtools.marking import *", names)
    assert {"Source", "Number", "require", "mistakes"} <= set(names)


@pytest.mark.parametrize("module", [marking, mistakes], ids=["marking", "mistakes"])
def test_public_docstrings_describe_every_parameter_and_result(module):
    assert find_undocumented(module) == []
