"""Validation of a child's messages, and their conversion to nbformat outputs."""

from itertools import groupby
from typing import Any

import msgspec

from slrtools.course.sandbox import protocol
from slrtools.course.sandbox.protocol import Completion, DisplayData, Output, StreamOutput

_decoder: msgspec.json.Decoder[Output | Completion] = msgspec.json.Decoder(Output | Completion)


def decode_message(line: bytes) -> Output | Completion | None:
    """Decode `line`. Return None if it is malformed or would make the notebook invalid."""
    try:
        message = _decoder.decode(line)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    if isinstance(message, DisplayData | protocol.ExecuteResult):
        is_valid = all(protocol.is_valid_mime_entry(*entry) for entry in message.data.items())
        if not is_valid or _exceeds_max_depth([message.data, message.metadata]):
            return None
    return message


def _exceeds_max_depth(containers: list[Any]) -> bool:
    for _ in range(protocol.MAX_JSON_DEPTH + 1):
        containers = [
            item
            for container in containers
            for item in (container.values() if isinstance(container, dict) else container)
            if isinstance(item, dict | list)
        ]
    return bool(containers)


def build_outputs(cell_messages: list[list[Output]]) -> list[list[dict[str, Any]]]:
    """Build each cell's outputs, with every `clear_output` and display update applied."""
    latest_displays = {
        message.display_id: message
        for messages in cell_messages
        for message in messages
        if isinstance(message, DisplayData) and message.display_id is not None
    }
    return [_to_nbformat(_apply_updates(messages, latest_displays)) for messages in cell_messages]


def _apply_updates(messages: list[Output], latest_displays: dict[str, DisplayData]) -> list[Output]:
    visible: list[Output] = []
    is_clear_pending = False
    for message in messages:
        if isinstance(message, protocol.ClearOutput):
            is_clear_pending = message.wait
            if not message.wait:
                visible.clear()
        elif not (isinstance(message, DisplayData) and message.update):
            if is_clear_pending:
                visible, is_clear_pending = [], False
            visible.append(message)
    # Each update replaces one output only, or a large update could be copied without bound.
    for index, message in reversed(list(enumerate(visible))):
        if isinstance(message, DisplayData) and message.display_id in latest_displays:
            visible[index] = latest_displays.pop(message.display_id)
    return visible


def _to_nbformat(messages: list[Output]) -> list[dict[str, Any]]:
    outputs: list[dict[str, Any]] = []
    for stream_name, group in groupby(messages, lambda message: getattr(message, "name", None)):
        if stream_name is not None:
            text = "".join(message.text for message in group if isinstance(message, StreamOutput))
            outputs.append(msgspec.to_builtins(StreamOutput(stream_name, text)))
        else:
            outputs.extend(map(msgspec.to_builtins, group))
    for output in outputs:
        output.pop("display_id", None)
        output.pop("update", None)
    return outputs
