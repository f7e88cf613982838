"""The registry of answer kinds is the only part of `homework` that a new kind changes."""

from unittest.mock import patch

import pytest

from slrtools import marking
from slrtools.homework import Homework
from slrtools.homework.answer_kinds import ANSWER_KINDS, AnswerKind
from slrtools.homework.conversion import AnswerFormatError
from slrtools.homework.notices import Notice
from slrtools.homework.variants import Variant, encode_variants


def parse_ranking(value, options):
    if sorted(value) != sorted(options):
        raise AnswerFormatError("Give each option once.")
    return list(value)


RANKING = AnswerKind(
    parse_value=parse_ranking,
    format_value=" < ".join,
    is_transferable=True,
    build_context=lambda _spec, question: {"options": question.get_options()},
)


@pytest.mark.parametrize(
    ("value", "expected_answer", "expected_line"),
    [
        (("r", "s"), {"value": ["r", "s"]}, "Recorded: r < s"),
        (("r", "r"), {"problem": "Give each option once."},
         "✗ Not recorded. Give each option once."),
    ],
)  # fmt: skip
def test_registered_kind_is_parsed_with_its_context_and_displayed(
    monkeypatch, value, expected_answer, expected_line
):
    monkeypatch.setitem(ANSWER_KINDS, "ranking", RANKING)
    variants = encode_variants([Variant({}, options={"q": ["s", "r"]})])
    hw = Homework("hw", format=2, edition="", variants=variants)
    with patch.object(Notice, "show", autospec=True) as show:
        hw.start("ann")
        hw.answer("q", value, kind="ranking")
    (notice,) = show.call_args.args
    assert notice.report == {"question": "q", "answer": expected_answer}
    assert notice.lines[0] == expected_line


def test_each_kind_has_exactly_one_exported_key_class():
    classes = [getattr(marking, name) for name in marking.__all__ if name[0].isupper()]
    assert sorted(cls.kind for cls in classes if hasattr(cls, "kind")) == sorted(ANSWER_KINDS)
