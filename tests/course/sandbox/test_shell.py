"""The shell runs ordinary notebooks as a Jupyter kernel does."""

import base64
import io

import nbformat
import numpy as np
import pytest
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient
from PIL import Image

from slrtools.course.sandbox import CellStop, ResourceLimits, Runner, StopReason
from tests.course.sandbox.helpers import get_result_value, get_stream_text

pytestmark = pytest.mark.slow

KERNEL_CELLS = [
    "import sys, numpy as np, pandas as pd, matplotlib.pyplot as plt\n"
    "from IPython.display import *\nx = 6\nprint('a', 'é')\nprint('b', end='')\nx * 7",
    "_ + 1",
    "x;",
    "",
    "print('warning', file=sys.stderr)",
    "wide = pd.DataFrame(np.eye(2, 25) / 3); print(wide); wide",
    "display({'application/vnd.a+json': {'a': [1, None, 2.5]}, 'text/plain': 'a'}, raw=True)",
    "display(Markdown('*a*'), Math('b_1'))",
    "print('gone'); clear_output(); print('kept')",
    "print('gone'); clear_output(wait=True); print('kept'); clear_output(wait=True)",
    "handle = display('old', display_id=True)",
    "handle.update('new')",
    "print('before'); {}['key']",
    "%%capture caught\nprint('quiet')",
    "caught.stdout",
    "import asyncio, inspect\nawait asyncio.sleep(0)\ndef f(): pass\ninspect.getsource(f)",
    "plt.scatter([1, 2], [3, 5], label='a'); plt.xlabel('$x$')\n"
    "plt.legend(loc='upper left', bbox_to_anchor=(1.2, 1)); plt.show(); print('after')",
    "f, (a, b) = plt.subplots(1, 2, figsize=(4, 2)); a.hist([1, 2]); b.set_aspect(1)\n"
    "f.tight_layout(); f.suptitle('above', y=1.2);",
    "f, a = plt.subplots(figsize=(3, 2), layout='constrained'); a.set_title('t');",
]


def normalize_outputs(outputs):
    """Drop tracebacks, which differ in colour, and replace each image by a hash of its pixels."""
    outputs = [{k: v for k, v in output.items() if k != "traceback"} for output in outputs]
    for data in (output.get("data", {}) for output in outputs):
        if "image/png" in data:
            image = Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
            data["image/png"] = image.size, hash(image.tobytes())
    return outputs


def test_shell_outputs_match_ipykernel(runner, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, KERNEL_CELLS)))
    client = NotebookClient(notebook, allow_errors=True, coalesce_streams=True, startup_timeout=300)
    client.execute(cwd=tmp_path)

    for cell, result in zip(notebook.cells, runner.run_cells(KERNEL_CELLS), strict=True):
        for output in result.outputs:
            nbformat.validate(output, ref="output", version=4, version_minor=5)
        for output in (*cell.outputs, *result.outputs):
            output.pop("execution_count", None)  # nbclient does not count an empty cell
        assert normalize_outputs(result.outputs) == normalize_outputs(cell.outputs), cell.source
        assert result.finished == ("{}['key']" not in cell.source)
        assert result.stop is None


@pytest.mark.parametrize(
    "line",
    [
        "%pip install seaborn",
        "%conda install -y numpy",
        "!pip3 -q install seaborn",
        "import sys\n!{sys.executable} -m pip install seaborn",
        "!no-such-program",
        "name = input('Name? ')",
        "import getpass; getpass.getpass()",
        "breakpoint()",
        "len?",
        "%autosave 60",
        "%cd .",
        "%ls",
        "%store -r",
        "%reset -f",
        "%load_ext autoreload\n%autoreload 2",
        "%timeit -n1 -r1 1",
        "%config InlineBackend.figure_format = 'retina'",
        "import sys; sys.stdout.close()",
        "import warnings; warnings.warn('careful')",
    ],
)
def test_shell_finishes_cell_with_interactive_or_install_line(runner, line):
    assert get_result_value(runner.run_cells([f"{line}\n6 * 7"])[0]) == 42


@pytest.mark.parametrize(
    "line",
    ["%matplotlib widget", "%matplotlib notebook", "import matplotlib; matplotlib.use('TkAgg')"],
)
def test_shell_plots_inline_for_any_backend(runner, line):
    (result,) = runner.run_cells([f"{line}\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);"])
    assert [list(output["data"]) for output in result.outputs] == [["text/plain", "image/png"]]


def test_shell_preserves_order_of_print_and_command_output(runner):
    first, second = runner.run_cells(
        ["n = 2\nprint(1)\n!echo {n} | cat\nimport os; os.system('echo 3');", "%%sh\necho 4"]
    )
    assert get_stream_text(first) + get_stream_text(second) == "1\n2\n3\n4\n"


def test_input_raises_eof_error_in_infinite_loop(runner):
    (result,) = runner.run_cells(["while input() != 'yes': pass"])
    assert result.outputs[-1]["ename"] == "EOFError"


@pytest.mark.parametrize(
    ("source", "expected_name"),
    [
        ("def f(:", "SyntaxError"),
        ("if 1:\npass", "IndentationError"),
        ("%no_such_magic", "UsageError"),
        ("%%capture\n1 / 0", "ZeroDivisionError"),
        ("def f(): f()\nf()", "RecursionError"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("raise ValueError('\\ud800' * 10**6)", "ValueError"),
        ("raise ExceptionGroup('both', [KeyError(), OSError()])", "ExceptionGroup"),
    ],
)
def test_shell_reports_exception_and_keeps_namespace(runner, source, expected_name):
    _, failed, later = runner.run_cells(["x = 1", source, "x"])
    assert (failed.finished, failed.stop) == (False, None)
    assert [output["ename"] for output in failed.outputs] == [expected_name]
    assert get_result_value(later) == 1


def test_traceback_starts_at_cell_frame(runner):
    lines = runner.run_cells(["pass", "x = 1\nx / 0"])[1].outputs[0]["traceback"]
    assert lines[1].startswith("  Cell In[2], line 2")


def test_display_converts_or_drops_invalid_mime_entries(runner):
    (result,) = runner.run_cells(
        [
            "import numpy as np\ndeep = []\nfor _ in range(500): deep = [deep]\n"
            "display({'text/plain': 3, 'a\\nb': 'c', 'text/html': 'b', 'application/json':"
            " [np.nan, np.int64(2), '\\ud800', deep]}, raw=True)"
        ]
    )
    data = result.outputs[0]["data"]
    assert result.finished
    assert list(data) == ["text/html", "application/json"]
    assert data["application/json"][:3] == ["nan", 2, "?"]


RANDOM_CELL = (
    "import random, numpy as np\nfrom scipy import stats\n"
    "random.seed(); rng = np.random.default_rng\n"
    "[random.random(), random.Random().random(), np.random.rand(), rng().random(), rng().random(),"
    " np.random.RandomState().rand(), float(stats.norm.rvs()), hash('a'), rng(5).random()]"
)


def test_unseeded_generators_repeat_and_explicit_seeds_are_respected(runner):
    first, second = (get_result_value(runner.run_cells([RANDOM_CELL])[0]) for _ in range(2))
    assert first == second
    assert len(set(first)) == len(first)
    assert first[-1] == np.random.default_rng(5).random()


def test_spawned_shell_gives_same_results_as_forked_shell(runner):
    """`fork=False` is the default on macOS and Windows."""
    cells = [RANDOM_CELL, KERNEL_CELLS[0], "while True: pass", "x", "!echo hi", KERNEL_CELLS[-1]]
    limits = ResourceLimits(cell_seconds=1.5)
    with Runner(confined=False, fork=False) as spawning_runner:
        results = spawning_runner.run_cells(cells, limits=limits)
    assert results[2].stop == CellStop(StopReason.TIME_LIMIT, 1.5)
    assert results == runner.run_cells(cells, limits=limits)


def test_installed_ipython_has_private_methods_that_shell_uses():
    """An override of a method that IPython has renamed would silently have no effect."""
    assert hasattr(InteractiveShell, "_tee")
    assert hasattr(InteractiveShell, "_format_exception_for_storage")
    assert hasattr(DisplayPublisher, "_validate_data")
