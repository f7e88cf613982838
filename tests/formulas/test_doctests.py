import doctest
import importlib
import pkgutil

import pytest

import slrtools.formulas

MODULES = [
    fit.name for fit in pkgutil.walk_packages(slrtools.formulas.__path__, "slrtools.formulas.")
]
EXAMPLES = [
    example
    for name in ["slrtools", *MODULES]
    for example in doctest.DocTestFinder().find(importlib.import_module(name))
    if example.examples
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_docstring_example_gives_documented_output(example):
    assert doctest.DocTestRunner().run(example).failed == 0
