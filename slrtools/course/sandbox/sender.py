"""The child's end of the reply pipe, which sends each output until the cell's quota is used."""

import base64
import io
import math
import numbers
import os
import tempfile
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO

from slrtools.course.sandbox import protocol
from slrtools.course.sandbox.protocol import StreamOutput, encode_message, replace_surrogates

STREAM_DESCRIPTORS = {"stdout": 1, "stderr": 2}
TRUNCATION_NOTICE = "\n[This cell made too much output, so some of it is left out.]\n"


class OutputSender:
    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._pid = os.getpid()
        self._lock = threading.RLock()
        self.reset_quota(0)

    @property
    def is_forked(self) -> bool:
        """Whether the current process is a fork that student code made of the child."""
        return os.getpid() != self._pid

    def reset_quota(self, quota: int) -> None:
        self.quota = quota
        self._sent_bytes: Counter[str] = Counter()
        self._truncated_categories: set[str] = set()

    def send_output(self, output: protocol.Output) -> None:
        if self.is_forked:
            if isinstance(output, StreamOutput):
                os.write(STREAM_DESCRIPTORS[output.name], output.text.encode())
            return
        category = _get_category(output)
        if category == "text" and category in self._truncated_categories:
            return
        line = encode_message(output)
        with self._lock:
            if self._sent_bytes[category] + len(line) <= self.quota:
                self._sent_bytes[category] += len(line)
                self._write_line(line)
            elif category not in self._truncated_categories:
                self._truncated_categories.add(category)
                prefix = output.text[:1000] if isinstance(output, StreamOutput) else ""
                self._write_line(encode_message(StreamOutput("stdout", prefix + TRUNCATION_NOTICE)))

    def send_completion(self, status: protocol.CellStatus) -> None:
        with self._lock:
            self._write_line(encode_message(protocol.Completion(status)))

    def _write_line(self, line: bytes) -> None:
        self._pipe.write(line)
        self._pipe.flush()


def _get_category(output: protocol.Output) -> str:
    """Return which quota `output` uses. Text and images cannot exhaust the quota for answers."""
    if isinstance(output, StreamOutput):
        return "text"
    if isinstance(output, protocol.DisplayData):
        return "answer" if any(map(protocol.is_json_type, output.data)) else "image"
    return "image" if isinstance(output, protocol.ClearOutput) else "answer"


class ForwardingStream(io.TextIOBase):
    """A line-buffered replacement for sys.stdout or sys.stderr that also captures its fd."""

    encoding = "utf-8"

    def __init__(self, name: protocol.StreamName, sender: OutputSender) -> None:
        self.name = name
        self._sender = sender
        self._pending: list[str] = []
        # Subprocesses and native code write to the descriptor. Unlike a pipe, a file never blocks.
        self._capture_file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (never closed)
        os.dup2(self._capture_file.fileno(), self.fileno())

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._pending.append(text)
        if "\n" in text or len(self._pending) > 1000:
            self.flush()
        return len(text)

    def flush(self) -> None:
        pending, self._pending = self._pending, []
        if self._capture_file.tell() and not self._sender.is_forked:
            self._capture_file.seek(0)
            pending.insert(0, self._capture_file.read(self._sender.quota).decode(errors="replace"))
            self._capture_file.seek(0)
            self._capture_file.truncate()
        if text := "".join(pending):
            self._sender.send_output(StreamOutput(self.name, replace_surrogates(text)))

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return STREAM_DESCRIPTORS[self.name]

    def close(self) -> None:
        """Leave the stream open for later cells."""


def to_mime_bundle(data: Mapping[str, Any]) -> dict[str, Any]:
    """Convert `data` to JSON values, and drop the entries that nbformat does not allow."""
    return {k: v for k, v in to_json_value(data).items() if protocol.is_valid_mime_entry(k, v)}


def to_json_value(value: object, max_depth: int = protocol.MAX_JSON_DEPTH) -> Any:
    """Convert `value` to JSON types. Items nested deeper than `max_depth` become None."""
    if value is None or isinstance(value, bool) or max_depth == 0:
        return value if max_depth else None
    if isinstance(value, str):
        return replace_surrogates(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value) if math.isfinite(value) else repr(float(value))
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, Mapping):
        return {to_json_value(str(k)): to_json_value(v, max_depth - 1) for k, v in value.items()}
    if isinstance(value, Iterable):
        return [to_json_value(item, max_depth - 1) for item in value]
    return replace_surrogates(str(value))
