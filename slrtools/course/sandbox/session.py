"""The grader's connection to one child: sending requests, enforcing limits and killing it."""

import shutil
import signal
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import Literal

from slrtools.course.sandbox import outputs, protocol, scratch
from slrtools.course.sandbox.launchers import SpawnLauncher, kill_descendants
from slrtools.course.sandbox.limits import CellStop, ResourceLimits, StopReason
from slrtools.course.sandbox.monitor import ResourceMonitor, is_alive
from slrtools.course.sandbox.protocol import MB, CellRequest, SandboxError, SetupRequest

STARTUP_TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class ChildConfig:
    launcher: SpawnLauncher
    readable_paths: list[str] | None
    preload_modules: Sequence[str]
    files: Mapping[str, Path]
    preamble: str
    limits: ResourceLimits


@dataclass
class ChildReply:
    messages: list[protocol.Output] = field(default_factory=list)
    byte_count: int = 0
    charged_seconds: float = 0
    status: protocol.CellStatus | Literal["malformed"] | None = None  # None without a reply
    stop: CellStop | None = None
    received_sigkill: bool = False  # possibly from outside, such as from the OOM killer
    complete: threading.Event = field(default_factory=threading.Event)


class ChildSession:
    def __init__(self, config: ChildConfig) -> None:
        self._config = config
        self._exit_code: int | None = None
        self._queue: SimpleQueue[tuple[bytes, int, ChildReply] | None] = SimpleQueue()
        with ExitStack() as stack:
            self._directory = Path(tempfile.mkdtemp(dir=config.launcher.directory))
            stack.callback(scratch.remove_directory, self._directory)
            scratch.copy_files(config.files, self._directory)
            self._child = config.launcher.launch_child(config.preload_modules)
            stack.callback(self._kill_child)
            threading.Thread(target=self._process_requests, daemon=True).start()
            stack.callback(self._queue.put, None)

            setup = SetupRequest(
                str(self._directory), config.readable_paths, config.preamble, config.limits
            )
            reply = self._submit_request(setup, MB)
            if not (reply.complete.wait(STARTUP_TIMEOUT_SECONDS) and reply.status == "finished"):
                raise config.launcher.create_error("A notebook's process could not be started")
            self._monitor = ResourceMonitor(self._child.pid, self._directory, config.limits)
            self.close = stack.pop_all().close

    def run_cell(self, request: CellRequest, timeout: float) -> ChildReply:
        """Run one cell. If the reply has `stop` set, only `close` may be called afterwards."""
        start_seconds = self._monitor.charged_seconds
        # Unless tampered with, the child applies the quota to each of three output categories.
        reply = self._submit_request(request, 3 * request.output_quota + 2**15)
        reply.stop = self._wait_for_reply(reply, start_seconds, timeout)
        if (reply.stop or reply.status != "finished") and self._is_disk_full():
            raise SandboxError(
                f"The disk that holds {tempfile.gettempdir()} is full, so notebooks cannot run. "
                "Free some space, or set TMPDIR to a directory on another disk, and grade again."
            )
        if reply.stop:
            self._kill_child()
            reply.complete.wait(1)  # to receive the remaining output
        reply.charged_seconds = self._monitor.charged_seconds - start_seconds
        return reply

    def _wait_for_reply(self, reply: ChildReply, start: float, timeout: float) -> CellStop | None:
        while not reply.complete.wait(self._monitor.seconds_until_poll):
            if stop := self._monitor.poll_usage():
                return stop
            if self._monitor.charged_seconds - start > timeout:
                return CellStop(StopReason.TIME_LIMIT, timeout)
            # The pipe stays open after a crash if a subprocess of the cell still holds it.
            if not is_alive(self._monitor.child):
                self._kill_child()
                reply.complete.wait(1)
                return self._get_stop_for_status(reply) or self._diagnose_crash(reply)
        if reply.status is None:
            return self._diagnose_crash(reply)
        return self._get_stop_for_status(reply) or self._monitor.finish_cell()

    def _get_stop_for_status(self, reply: ChildReply) -> CellStop | None:
        if reply.status == "memory":
            return CellStop(StopReason.MEMORY_LIMIT, self._config.limits.memory_mb)
        return CellStop(StopReason.PROTOCOL_ERROR) if reply.status == "malformed" else None

    def _diagnose_crash(self, reply: ChildReply) -> CellStop:
        if (exit_code := self._kill_child()) >= 0:
            return CellStop(StopReason.PROCESS_EXIT, exit_code)
        reply.received_sigkill = -exit_code == signal.SIGKILL
        return CellStop(StopReason.SIGNAL, signal.strsignal(-exit_code))

    def _kill_child(self) -> int:
        if self._exit_code is None:
            if self._config.readable_paths is None:
                kill_descendants(self._child.pid)
            self._exit_code = self._child.kill()
        return self._exit_code

    def _is_disk_full(self) -> bool:
        return shutil.disk_usage(self._directory).free < MB

    def _submit_request(self, request: SetupRequest | CellRequest, max_bytes: int) -> ChildReply:
        reply = ChildReply()
        self._queue.put((protocol.encode_message(request), max_bytes, reply))
        return reply

    def _process_requests(self) -> None:
        """Do all pipe I/O on this thread, because a child can make it block indefinitely."""
        with suppress(OSError), self._child.reply_pipe, self._child.request_pipe as request_pipe:
            for line, max_bytes, reply in iter(self._queue.get, None):
                with suppress(OSError):
                    request_pipe.write(line)
                    request_pipe.flush()
                    self._read_reply(reply, max_bytes)
                reply.complete.set()

    def _read_reply(self, reply: ChildReply, max_bytes: int) -> None:
        pipe = self._child.reply_pipe
        while (line := pipe.readline(max_bytes - reply.byte_count)).endswith(b"\n"):
            reply.byte_count += len(line)
            message = outputs.decode_message(line)
            if message is None or isinstance(message, protocol.Completion):
                reply.status = "malformed" if message is None else message.status
                return
            reply.messages.append(message)
        if reply.byte_count + len(line) >= max_bytes:
            reply.status = "malformed"
