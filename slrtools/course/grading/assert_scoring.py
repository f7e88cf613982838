"""Score an ordinary nbgrader test cell, and keep its hidden tests out of everything saved."""

import ast
import math
import re
from dataclasses import replace
from typing import Any

import msgspec

from slrtools.course.grading.error_tracing import CellResults
from slrtools.course.notebook.model import NotebookCell
from slrtools.course.notebook.names import parse_code
from slrtools.course.sandbox import CellResult
from slrtools.marking.verdict import Verdict

_WRAPPED_NUMBER = re.compile(r"[\w.]+\(\[?([^(),\[\]]+)\]?(?:, dtype=\w+)?\)")
_FALSE = re.compile(r"\bFalse_?\b")
_UNITTEST_FAILED = re.compile(r"^FAILED \(", re.MULTILINE)
_MISSING_NAME = re.compile(r"name '\w{1,40}' is not defined")
_MIN_SECRET_LENGTH = 8
_REDACTED_TEXT = "[Output that quoted a hidden test was left out.]\n"


def score_assert_test(test: NotebookCell, result: CellResult) -> Verdict:
    credit = _compute_credit(test, result)
    explanations = {0.0: "The tests did not pass.", 1.0: "The tests passed."}
    return Verdict(credit, explanations.get(credit, "The tests gave part of the marks."))


def _compute_credit(test: NotebookCell, result: CellResult) -> float:
    """Return the credit. Unlike nbgrader, give none for a final value that means failure."""
    # A warning costs nothing, but some tests report a failure on stderr.
    stderr = "".join(output["text"] for output in result.outputs if output.get("name") == "stderr")
    is_deliberate = stderr and "stderr" in test.code and "Warning" not in stderr
    if not result.finished or is_deliberate or _UNITTEST_FAILED.search(stderr):
        return 0.0
    values = [output for output in result.outputs if output["output_type"] == "execute_result"]
    body = parse_code(test.code)
    if not values or (body and not isinstance(body[-1], ast.Expr | ast.Pass)):
        return 1.0
    text = "".join(values[-1]["data"].get("text/plain", "")).strip()
    if _FALSE.search(text) and not text.startswith(("'", '"')):
        return 0.0
    wrapped = _WRAPPED_NUMBER.fullmatch(text)
    try:
        score = float(wrapped[1] if wrapped else text)
    except ValueError:
        return 1.0
    if not math.isfinite(score) or score < 0:
        return 0.0
    return min(score / test.points, 1.0) if test.points else 1.0


def redact_hidden_tests(cells: list[NotebookCell], results: CellResults) -> CellResults:
    """Drop what a hidden test printed, and any later output that quotes one."""
    visible, redacted = "\n".join(cell.source for cell in cells), {}
    secrets: set[bytes] = set()
    for cell, result in results.items():
        outputs = result.outputs
        if cell.is_test and cell.full_source.strip() != cell.source.strip():
            lines = {line.strip() for line in cell.full_source.split("\n")}
            hidden = (s for s in lines if len(s) >= _MIN_SECRET_LENGTH and s not in visible)
            secrets.update(map(_unquote, hidden))
            outputs = [_redact_output(o) for o in outputs if o["output_type"] == "error"]
        elif secrets:
            outputs = [_redact_output(o) if _contains_any(o, secrets) else o for o in outputs]
        redacted[cell] = replace(result, outputs=outputs)
    return redacted


def _contains_any(output: dict[str, Any], secrets: set[bytes]) -> bool:
    text = _unquote(output)
    return any(secret in text for secret in secrets)


def _unquote(value: object) -> bytes:
    """Encode ``value`` without the quotes and backslashes that ``repr`` and JSON add."""
    return msgspec.json.encode(value).translate(None, b"\\\"'")


def _redact_output(output: dict[str, Any]) -> dict[str, Any]:
    """Replace ``output``. Even an error's message may reveal a hidden test's values."""
    if output["output_type"] != "error":
        return {"output_type": "stream", "name": "stdout", "text": _REDACTED_TEXT}
    name = output["ename"] if re.fullmatch(r"[A-Za-z]{1,40}", output["ename"]) else "Exception"
    message = output["evalue"] if _MISSING_NAME.fullmatch(output["evalue"]) else ""
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [name]}
