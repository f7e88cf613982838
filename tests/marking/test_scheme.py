"""Drawing of variants."""

import pytest

from slrtools.marking import Choice, Mistake, Number, require
from slrtools.marking.scheme import AnswerKeyError, KeyDefinition, MarkingScheme

ADDED = Mistake("added", "You added 2.")


def test_draw_variant_redraws_rejected_data_up_to_limit():
    def generate_data(rng):
        require((n := rng.integers(1, 5)) != 1, "n above 1")
        return {"n": n}

    scheme = MarkingScheme("test", generate_data)
    scheme.add_question(
        "q", KeyDefinition(lambda d: Number(2 * d.n, mistakes={ADDED: d.n + 2}), (), "")
    )
    scheme.add_question(
        "c", KeyDefinition(lambda d: Choice("a", {"b": ""}, clear=d.n != 3), (), "")
    )
    assert {scheme.draw_variant(index).values["n"] for index in range(20)} == {4}
    scheme.add_question(
        "q", KeyDefinition(lambda d: Number(1, decimals=1, mistakes={ADDED: 1.1}), (), "")
    )
    with pytest.raises(AnswerKeyError, match="“added” gives the expected answer"):
        scheme.draw_variant(0)


def test_draw_variant_shuffles_options_and_depends_on_seed():
    definition = KeyDefinition(lambda data: Choice("a", dict.fromkeys("bcd", "")), (), "")
    scheme, other_scheme = (
        MarkingScheme("test", lambda rng: {"x": rng.random()}, seed, {"q": definition})
        for seed in "12"
    )
    positions = {scheme.draw_variant(index).options["q"].index("a") for index in range(30)}
    assert positions == {0, 1, 2, 3}
    assert scheme.draw_variant(0) == scheme.draw_variant(0) != other_scheme.draw_variant(0)
