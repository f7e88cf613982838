"""Parallel execution of chapters, with a cache of their outputs and ``{eval}`` values."""

import hashlib
import json
import multiprocessing
import os
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from multiprocessing.context import BaseContext
from pathlib import Path

from slrtools.publishing.runner import ExecutionResult, ExecutionStep, run_steps
from slrtools.publishing.source import (
    EVAL_ROLE_PATTERN,
    CodeCell,
    DirectiveBlock,
    ProseBlock,
    SourceBlock,
    find_code_cells,
    parse_blocks,
)

_CACHE_FORMAT_VERSION = 1
# The fork server imports these once for all chapters. Do not add a slrtools module: a chapter's
# dependencies are the slrtools modules that its process has imported.
_PRELOADED_MODULES = [
    "IPython.core.interactiveshell",
    "matplotlib.backends.backend_agg",
    "matplotlib.pyplot",
    "pandas",
    "scipy.stats",
]


@dataclass
class ExecutedChapter:
    """A chapter with its ``{eval}`` roles substituted and its cells' outputs attached."""

    text: str
    blocks: list[SourceBlock]
    dependencies: list[str]


class ChapterExecutor:
    """Runs each chapter in its own process, unless `cache_directory` has a current result."""

    def __init__(self, cache_directory: Path) -> None:
        self.cache_directory = cache_directory
        self._futures: dict[str, Future[ExecutionResult]] = {}

    def preload_libraries(self, docname: str, source_path: Path) -> None:
        """Start the fork server early if the code in `source_path` has changed."""
        cache_path = self._get_cache_path(docname)
        if not cache_path.exists() or cache_path.stat().st_mtime < source_path.stat().st_mtime:
            steps = _parse_steps(source_path.read_text(encoding="utf-8-sig"))
            if steps and self._read_cache(docname, steps) is None:
                _start_fork_server()

    def submit_chapter(self, docname: str, text: str) -> None:
        """Start to execute `text` in the background, unless it is running or cached."""
        steps = _parse_steps(text)
        if steps and docname not in self._futures and self._read_cache(docname, steps) is None:
            self._futures[docname] = self._pool.submit(run_steps, steps)

    def execute_chapter(self, docname: str, text: str) -> ExecutedChapter:
        """Submit `text` if necessary and wait for it. Raise ChapterError if its code fails."""
        self.submit_chapter(docname, text)
        steps = _parse_steps(text)
        if docname in self._futures:
            result = self._futures.pop(docname).result()
            self._write_cache(docname, steps, result)
        else:
            result = self._read_cache(docname, steps) or ExecutionResult()
        values = iter(result.values)
        text = EVAL_ROLE_PATTERN.sub(lambda _: next(values), text)
        blocks = parse_blocks(text)
        for cell, outputs in zip(find_code_cells(blocks), result.outputs, strict=True):
            cell.outputs = outputs
        return ExecutedChapter(text, blocks, result.files_used)

    def close(self) -> None:
        if "_pool" in vars(self):
            self._pool.shutdown(cancel_futures=True)

    @cached_property
    def _pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(mp_context=_start_fork_server(), max_tasks_per_child=1)

    def _get_cache_path(self, docname: str) -> Path:
        return self.cache_directory / f"{docname}.json"

    def _write_cache(
        self, docname: str, steps: list[ExecutionStep], result: ExecutionResult
    ) -> None:
        path = self._get_cache_path(docname)
        path.parent.mkdir(parents=True, exist_ok=True)
        key = _compute_cache_key(steps, result.files_used)
        record = {"format": _CACHE_FORMAT_VERSION, "key": key, "results": asdict(result)}
        path.write_text(json.dumps(record), encoding="utf-8")

    def _read_cache(self, docname: str, steps: list[ExecutionStep]) -> ExecutionResult | None:
        """Return the cached result, or None if it is missing, corrupt or stale."""
        try:
            record = json.loads(self._get_cache_path(docname).read_bytes())
            if record["format"] != _CACHE_FORMAT_VERSION:
                return None
            result = ExecutionResult(**record["results"])
            return result if record["key"] == _compute_cache_key(steps, result.files_used) else None
        except (FileNotFoundError, json.JSONDecodeError):
            return None


def _start_fork_server() -> BaseContext:
    """Start the fork server without waiting for it, and return its context (spawn on Windows)."""
    # Chapters run in parallel, so BLAS threads would only compete with them for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "win32":
        return multiprocessing.get_context("spawn")
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload(_PRELOADED_MODULES)
    forkserver.ensure_running()
    return multiprocessing.get_context("forkserver")


def _compute_cache_key(steps: list[ExecutionStep], dependencies: list[str]) -> str:
    digest = hashlib.sha256(repr([(step.action, step.source) for step in steps]).encode())
    for path in dependencies:
        digest.update(Path(path).read_bytes())
    return digest.hexdigest()


@cache
def _parse_steps(text: str) -> list[ExecutionStep]:
    return list(_generate_steps(parse_blocks(text)))


def _generate_steps(blocks: list[SourceBlock]) -> Iterator[ExecutionStep]:
    for block in blocks:
        line_number = block.line_number
        match block:
            case ProseBlock():
                yield from _generate_eval_steps(block.text, line_number)
            case CodeCell():
                yield ExecutionStep("run", block.code, line_number)
                yield from _generate_eval_steps("\n".join(block.options.values()), line_number + 1)
            case DirectiveBlock():
                header = "\n".join([block.title, *block.options.values()])
                yield from _generate_eval_steps(header, line_number)
                child_steps = list(_generate_steps(block.children))
                if child_steps and block.is_collapsed:
                    yield ExecutionStep("enter scope", "", line_number)
                    yield from child_steps
                    yield ExecutionStep("exit scope", "", line_number)
                else:
                    yield from child_steps


def _generate_eval_steps(text: str, first_line_number: int) -> Iterator[ExecutionStep]:
    for match in EVAL_ROLE_PATTERN.finditer(text):
        line_number = first_line_number + text.count("\n", 0, match.start())
        yield ExecutionStep("evaluate", match[1], line_number)
