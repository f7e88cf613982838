"""The key for a symbolic expression."""

import pytest

from slrtools.marking import Expression
from tests.support.marking import mark_answer


@pytest.mark.parametrize(
    ("answer", "options", "credit"),
    [
        ("(2*y*mu - y^2 - mu^2)/v/2", {}, 1),
        ("log(exp(-0.5*(mu-y)**2/v))", {}, 1),
        ("-(y-mu)^2/v", {}, 0),
        ("-(y-mu)^2", {"times_constant": True}, 1),
        ("(y-mu)^2", {"times_constant": True}, 0),
        ("0", {"times_constant": True}, 0),
        ("-mu*(y-mu)^2", {"times_constant": True}, 0),
        ("-(y-mu)^2/(2*v) - log(2*pi*v)", {"plus_constant": True}, 1),
        ("-(y-mu)^2/(2*v) + mu", {"plus_constant": True}, 0),
        ("2*y*mu - mu^2", {"plus_constant": True, "times_constant": True}, 1),
        ("y", {"plus_constant": True, "times_constant": True}, 0),
        ("9^9^9^9^9", {}, 0),
        ("exp(exp(exp(exp(9))))", {}, 0),
        ("1/(y-y)", {}, 0),
        ("log(0)*0", {}, 0),
    ],
)
def test_expression_accepts_only_equivalent_formulas(answer, options, credit):
    key = Expression("-(y-mu)^2/(2*v)", ["y", "mu", "v"], variables=["mu"], **options)
    assert mark_answer(key, answer).credit == credit


def test_expression_reports_wrong_sign_or_factor_in_one_term():
    key = Expression("(a - 2*b)/c", ["a", "b", "c"])
    assert "wrong sign" in mark_answer(key, "a/c + 2*b/c").explanation
    assert "factor of 2" in mark_answer(key, "(a - b)/c").explanation
    assert mark_answer(key, "a*b/c").explanation == "Not right."
