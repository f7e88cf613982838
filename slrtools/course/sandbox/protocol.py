"""The messages between the grader and a child, each sent as one line of JSON."""

from typing import Annotated, Any, Literal

import msgspec

from slrtools.course.sandbox.limits import ResourceLimits
from slrtools.errors import UserError

MB = 2**20
MAX_JSON_DEPTH = 40

CellStatus = Literal["finished", "error", "exit", "memory"]
StreamName = Literal["stdout", "stderr"]


class SandboxError(UserError):
    """A failure that student code did not cause, so the notebook has no result."""


class SetupRequest(msgspec.Struct):
    """The first request. The child replies with `Completion` before any student code runs."""

    scratch_directory: str
    readable_paths: list[str] | None  # None disables confinement
    preamble: str
    limits: ResourceLimits


class CellRequest(msgspec.Struct):
    source: str
    execution_count: int
    output_quota: int  # in bytes, for each category of output


class ChildMessage(msgspec.Struct, tag_field="output_type"):
    """Base class of the replies. Field names follow nbformat."""


class StreamOutput(ChildMessage, tag="stream"):
    name: StreamName
    text: str


class DisplayData(ChildMessage, tag="display_data"):
    data: dict[str, Any]
    metadata: dict[str, Any]
    display_id: str | None = None
    update: bool = False


class ExecuteResult(ChildMessage, tag="execute_result"):
    data: dict[str, Any]
    metadata: dict[str, Any]
    execution_count: Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


class ErrorOutput(ChildMessage, tag="error"):
    ename: str
    evalue: str
    traceback: list[str]


class ClearOutput(ChildMessage, tag="clear"):
    wait: bool


class Completion(ChildMessage, tag="done"):
    status: CellStatus


Output = StreamOutput | DisplayData | ExecuteResult | ErrorOutput | ClearOutput


def encode_message(message: msgspec.Struct) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def replace_surrogates(text: str) -> str:
    """Replace the lone surrogates in `text`, which `str` allows and UTF-8 does not."""
    return text.encode(errors="replace").decode()


def is_valid_mime_entry(mime_type: str, value: object) -> bool:
    """Return whether a MIME bundle may hold `value`: text, or any value under a JSON type."""
    return mime_type.isprintable() and (isinstance(value, str) or is_json_type(mime_type))


def is_json_type(mime_type: str) -> bool:
    return mime_type == "application/json" or (
        mime_type.startswith("application/") and mime_type.endswith("+json")
    )
