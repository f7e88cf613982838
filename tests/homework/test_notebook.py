"""The `Homework` object of a released notebook."""

import numpy as np
import pytest

from slrtools.homework import Homework
from slrtools.homework.variants import Variant, encode_variants
from tests.support.docstrings import find_undocumented


@pytest.fixture
def hw():
    return Homework("hw", format=1, edition="", variants=encode_variants([Variant({})]))


def test_homework_docstrings_describe_every_parameter_and_result():
    assert find_undocumented(Homework) == []


def test_answer_warns_only_if_function_reads_global_data(hw, capsys):
    namespace = {"np": np, "n": 10, "size": 3.0, "x": np.ones(10)}
    for body in ("np.sum(x) / x.size", "sum(v / n for v in x)"):
        hw.answer("q", eval(f"lambda x: {body}", namespace), kind="function", example=[np.ones(3)])
    warnings = [line for line in capsys.readouterr().out.splitlines() if "Take care" in line]
    assert [line.split(" from")[0] for line in warnings] == ["Take care: it reads n"]


def test_answer_with_unknown_kind_raises_and_lists_kinds(hw):
    with pytest.raises(ValueError, match=r"'matrix'.* number, interval"):
        hw.answer("q", 1, kind="matrix")
