"""The message table agrees with every use of it."""

import ast
import shlex
from pathlib import Path
from string import Formatter

import msgspec
import pytest

import slrtools
from slrtools.course.diagnostics import Code, Diagnostic

MODULES = {
    path: ast.parse(path.read_text(encoding="utf-8"))
    for package in ("course", "cli")
    for path in (Path(slrtools.__file__).parent / package).rglob("*.py")
}


def list_fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def get_code(node):
    match node:
        case ast.Attribute(value=ast.Name("Code"), attr=name) if name.isupper():
            return Code[name]
    return None


def test_every_code_is_used():
    used = {get_code(node) for tree in MODULES.values() for node in ast.walk(tree)}
    assert set(Code) - used == set()


def test_every_create_call_passes_the_fields_of_its_template():
    calls = [
        (path.name, code, {keyword.arg for keyword in node.keywords})
        for path, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if (code := get_code(node.func.value)) and node.func.attr == "create"
    ]
    mismatches = [
        (module, code.name)
        for module, code, names in calls
        if names != list_fields(code.template) | (list_fields(code.remedy) - {"homework"})
    ]
    assert len(calls) > 50
    assert mismatches == []


def test_every_adapter_call_passes_the_fields_of_its_template():
    calls = [
        (code, {keyword.arg for keyword in node.keywords})
        for tree in MODULES.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "create_diagnostic"
        if (code := get_code(node.args[0]))
    ]
    assert len(calls) > 5
    for code, names in calls:
        fields = list_fields(code.template) | (list_fields(code.remedy) - {"homework"})
        assert names == fields - {"lms", "sheet"}, code


def test_message_quotes_a_value_for_the_shell():
    student = "o'neil; rm -r ~"
    message = str(Code.ACCEPT_ID.create(homework="lab 1", student=student))
    assert shlex.split(message.partition(": ")[2]) == ["slr", "grade", "lab 1", "--accept", student]


def test_message_does_not_interpret_braces_in_a_value():
    assert str(Code.FILE_EMPTY.create(file="{file.__class__}")) == "{file.__class__} is empty."


def test_remedy_keeps_a_value_with_spaces_as_one_argument():
    cause = Code.TIME_UNKNOWN.create(hint="")
    remedy = Code.TIME_REQUIRED.create(cause=cause, student="a b").get_remedy("lab 1")
    assert remedy == ("extend", "lab 1", "a b", "--handed-in", "TIME")


def test_nested_diagnostic_survives_storage():
    causes = [Code.CAUSE_KEY.create(), Code.CAUSE_CODE.create()]
    diagnostic = Code.AUTO_SCORE_CHANGED.create(old=2, new=3.5, causes=causes, changes=["a", "b"])
    decoded = msgspec.json.decode(msgspec.json.encode(diagnostic), type=Diagnostic)
    assert decoded == diagnostic
    assert str(decoded) == (
        "automatic score 2 → 3.5 because a key, test or supporting file changed and slrtools "
        "changed (a, b)"
    )


def test_decoding_rejects_an_unknown_code():
    with pytest.raises(msgspec.ValidationError, match="NO_SUCH_CODE"):
        msgspec.json.decode('{"code": "NO_SUCH_CODE", "values": {}}', type=Diagnostic)
