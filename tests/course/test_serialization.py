"""Versioned records, and the migration of messages that formats 1 and 2 stored as text."""

import json

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.serialization import CorruptFileError, encode_record, read_record
from slrtools.course.storage.attempts import AttemptIndex
from slrtools.course.storage.results import GradingResult, GradingState
from slrtools.errors import UserError

ATTEMPT = {"origin": "plain", "sender": "ann", "path": "ann.ipynb"}


@pytest.fixture
def read_document(tmp_path):
    def read_document(document, record_type):
        (path := tmp_path / "record.json").write_text(json.dumps(document), encoding="utf-8")
        return read_record(path, record_type)

    return read_document


@pytest.mark.parametrize("version", [1, 2])
def test_old_result_keeps_its_messages_and_other_fields(read_document, version):
    messages = {"attention": "Ask {them}.", "repairs": ["One.", "Two."], "incidents": ["Three."]}
    result = read_document({"format": version, "typed_id": "ann", **messages}, GradingResult)
    assert result.review_reasons == [Code.TEXT.create(text="Ask {them}.")]
    assert str(result.review_reasons[0]) == "Ask {them}."
    assert list(map(str, result.repairs)) == ["One.", "Two."]
    assert list(map(str, result.stopped_cells)) == ["Three."]
    assert result.typed_id == "ann"


@pytest.mark.parametrize("messages", [{}, {"attention": "", "repairs": [], "incidents": []}])
def test_old_result_without_messages_needs_no_attention(read_document, messages):
    assert read_document({"format": 2, **messages}, GradingResult) == GradingResult()


@pytest.mark.parametrize("version", [1, 2])
def test_old_grading_state_keeps_its_pending_messages(read_document, version):
    document = {"format": version, "news": ["why was rewritten"], "scores": {"ps/top": 2}}
    state = read_document(document, GradingState)
    assert state.pending_messages == [Code.TEXT.create(text="why was rewritten")]
    assert state.auto_scores == {"ps/top": 2}


@pytest.mark.parametrize("version", [1, 2])
def test_old_attempt_index_keeps_the_problem_of_each_attempt(read_document, version):
    attempts = [ATTEMPT | {"problem": "could be from ann"}, ATTEMPT | {"problem": ""}, ATTEMPT]
    index = read_document({"format": version, "receipts": attempts}, AttemptIndex)
    expected = [Code.TEXT.create(text="could be from ann"), None, None]
    assert [attempt.problem for attempt in index.attempts] == expected


def test_migrated_record_is_written_in_the_latest_format(read_document):
    result = read_document({"format": 1, "attention": "Ask them."}, GradingResult)
    document = json.loads(encode_record(result))
    assert document["format"] == 3
    assert document["attention"] == [{"code": "TEXT", "values": {"text": "Ask them."}}]
    assert read_document(document, GradingResult) == result


@pytest.mark.parametrize(
    ("record_type", "document"),
    [
        *((GradingResult, {"format": 2, "attention": value}) for value in (None, 0, 5, {}, [None])),
        (GradingResult, {"format": 2, "repairs": [["nested"]]}),
        (GradingResult, {"format": 2, "incidents": {"a": "b"}}),
        (GradingResult, {"format": 2, "verdicts": []}),
        *((GradingResult, {"format": version}) for version in (0, "2", None, [2])),
        (GradingResult, {"format": 3, "attention": "Text in the new format."}),
        (GradingResult, {"format": 3, "attention": [{"code": "UNKNOWN", "values": {}}]}),
        (GradingResult, []),
        (GradingState, {"format": 1, "news": None}),
        (GradingState, {"format": 2, "news": [1]}),
        *((AttemptIndex, {"format": 2, "receipts": value}) for value in (None, ["text"], [{}])),
        (AttemptIndex, {"format": 2, "receipts": [ATTEMPT | {"problem": 5}]}),
    ],
)
def test_malformed_document_is_reported_as_corrupt(read_document, record_type, document):
    with pytest.raises(CorruptFileError, match=r"record\.json cannot be used"):
        read_document(document, record_type)


@pytest.mark.parametrize("record_type", [GradingResult, GradingState, AttemptIndex])
def test_newer_format_asks_for_an_upgrade_and_is_not_corrupt(read_document, record_type):
    with pytest.raises(UserError, match="Upgrade slrtools") as error:
        read_document({"format": 4}, record_type)
    assert not isinstance(error.value, CorruptFileError)
