"""Time `slr book` against stock Jupyter Book, side by side in one run.

    python benchmarks/book.py [CHAPTER_COUNT]

Stock Jupyter Book builds the chapters' notebooks, with its cache enabled. That is less work than
`slr book` does: it runs no solution, evaluates no {eval} role and does not typeset the maths.
External requests are blocked when its page is loaded, so its time and size exclude MathJax.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
import yaml
from playwright.sync_api import Browser

from slrtools.publishing.browser import launch_chromium
from slrtools.publishing.site import CHECKOUT_DIRECTORY, read_page_names
from slrtools.publishing.source import extract_outline

SLR_COMMAND = [sys.executable, "-m", "slrtools", "book"]
STOCK_COMMAND = [str(Path(sys.executable).with_name("jupyter-book")), "build", "."]
EDITED_CHAPTER = "03-least-squares"
MEASURE_LOAD_SCRIPT = """async () => {
    const loadTime = performance.getEntriesByType("navigation")[0].loadEventStart;
    for (const image of document.images) image.loading = "eager";
    await Promise.allSettled([...document.images].map(image => image.decode()));
    const sizes = performance.getEntries().map(entry => entry.encodedBodySize ?? 0);
    return [loadTime, sizes.reduce((sum, size) => sum + size, 0)];
}"""


def time_command(command: list[str], directory: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    return time.perf_counter() - start


def create_slr_book(directory: Path, chapter_names: list[str]) -> None:
    shutil.copytree(CHECKOUT_DIRECTORY / "book", directory / "book")
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(CHECKOUT_DIRECTORY / name, directory)
    for name in set(read_page_names(CHECKOUT_DIRECTORY)) - set(chapter_names):
        page = directory / "book" / f"{name}.md"
        page.write_text(extract_outline(page.read_text(encoding="utf-8")), encoding="utf-8")


def create_stock_book(directory: Path, chapter_names: list[str], notebook_directory: Path) -> None:
    directory.mkdir()
    for name in chapter_names:
        shutil.copy(notebook_directory / f"{name}.ipynb", directory)
    (directory / "index.md").write_text("# The book\n", encoding="utf-8")
    toc = {
        "format": "jb-book",
        "root": "index",
        "chapters": [{"file": name} for name in chapter_names],
    }
    config = {"execute": {"execute_notebooks": "cache", "timeout": 600}}
    (directory / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")
    (directory / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")


def append_to_chapter(
    slr_directory: Path, stock_directory: Path, myst: str, cell: nbformat.NotebookNode
) -> None:
    with (slr_directory / "book" / f"{EDITED_CHAPTER}.md").open("a", encoding="utf-8") as page:
        page.write(f"\n{myst}\n")
    notebook = nbformat.read(stock_directory / f"{EDITED_CHAPTER}.ipynb", as_version=4)
    notebook.cells.append(cell)
    nbformat.write(notebook, stock_directory / f"{EDITED_CHAPTER}.ipynb")


class SilentRequestHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def measure_page_load(browser: Browser, site_directory: Path, path: str) -> tuple[float, float]:
    """Return the load time of `path` in seconds, with an empty cache, and its kB with images."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SilentRequestHandler, directory=site_directory)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}/"
        with browser.new_context() as context:
            context.route(lambda url: not url.startswith(origin), lambda route: route.abort())
            page = context.new_page()
            page.goto(origin + path)
            load_time_ms, byte_count = page.evaluate(MEASURE_LOAD_SCRIPT)
        server.shutdown()
    return load_time_ms / 1000, byte_count / 1000


def compare_page_loads(slr_directory: Path, stock_directory: Path) -> None:
    pages = [
        (slr_directory, f"book/{EDITED_CHAPTER}.html"),
        (stock_directory, f"{EDITED_CHAPTER}.html"),
    ]
    with launch_chromium() as browser:
        runs = [
            [
                measure_page_load(browser, directory / "_build/html", path)
                for directory, path in pages
            ]
            for _ in range(5)
        ]
    for metric_index, (name, unit) in enumerate([("page load", "s"), ("page size", "kB")]):
        slr_median, stock_median = (
            statistics.median(run[page_index][metric_index] for run in runs)
            for page_index in (0, 1)
        )
        print_comparison(name, slr_median, stock_median, unit)


def time_start(directory: Path) -> float:
    """Return the seconds until `slr start` prints its URL, for a book that is already built."""
    command = [sys.executable, "-m", "slrtools", "start", "--no-browser"]
    jupyter_paths = {"JUPYTER_DATA_DIR": str(directory / ".jupyter")}
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=directory, env=os.environ | jupyter_paths, stdout=subprocess.PIPE
    ) as server:
        try:
            next(line for line in server.stdout or () if line.startswith(b"JupyterLab"))
            return time.perf_counter() - start
        finally:
            server.terminate()


def print_comparison(name: str, slr_value: float, stock_value: float, unit: str = "s") -> None:
    values = f"{slr_value:8.2f} {unit:<2}{stock_value:8.2f} {unit:<2}"
    print(f"{name:<18}{values}{stock_value / slr_value:7.1f}×", flush=True)


def compare_builds(name: str, slr_directory: Path, stock_directory: Path) -> None:
    print_comparison(
        name, time_command(SLR_COMMAND, slr_directory), time_command(STOCK_COMMAND, stock_directory)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapter_count", nargs="?", type=int, default=11, help="from 3 to 11")
    chapter_names = [name for name in read_page_names(CHECKOUT_DIRECTORY) if name[0].isdigit()]
    chapter_names = chapter_names[: max(3, parser.parse_args().chapter_count)]
    print(f"{'':<18}{'ours':>10}{'stock':>10}")
    with tempfile.TemporaryDirectory() as temporary_directory:
        slr_directory, stock_directory = (
            Path(temporary_directory, "ours"),
            Path(temporary_directory, "stock"),
        )
        create_slr_book(slr_directory, chapter_names)
        cold_seconds = time_command(SLR_COMMAND, slr_directory)
        create_stock_book(
            stock_directory, chapter_names, slr_directory / "_build" / "html" / "book"
        )
        print_comparison("cold", cold_seconds, time_command(STOCK_COMMAND, stock_directory))
        compare_builds("nothing changed", slr_directory, stock_directory)
        append_to_chapter(
            slr_directory,
            stock_directory,
            "More prose.",
            nbformat.v4.new_markdown_cell("More prose."),
        )
        compare_builds("one prose edit", slr_directory, stock_directory)
        append_to_chapter(
            slr_directory,
            stock_directory,
            "```{code-cell} python\n1 + 1\n```",
            nbformat.v4.new_code_cell("1 + 1"),
        )
        compare_builds("one code edit", slr_directory, stock_directory)
        compare_page_loads(slr_directory, stock_directory)
        print(f"{'first slr start':<18}{time_start(slr_directory):8.2f} s")
        print(f"{'later slr start':<18}{time_start(slr_directory):8.2f} s")


if __name__ == "__main__":
    main()
