"""Removal of private attachments, outputs and metadata from a release."""

import pytest
from nbformat.v4 import new_output

from tests.support.author_guide import build_guide_notebook, release_and_read
from tests.support.courses import build_cell

pytestmark = pytest.mark.slow

PRIVATE, PUBLIC = "UFJJVkFURQ==", "UFVCTElD"


def wrap_region(region, text):
    return f"=== BEGIN {region} ===\n{text}\n=== END {region} ==="


def build_written_answer(source):
    node = build_cell("markdown", source, "why", grade=True, solution=True, points=4)
    node.attachments = {"a b.png": {"image/png": PUBLIC}, "b.png": {"image/png": PRIVATE}}
    return node


@pytest.mark.parametrize(
    "private_text",
    [
        wrap_region("SOLUTION", "![](attachment:b.png)"),
        wrap_region("SOLUTION", '<img src="attachment:b.png">'),
        wrap_region("SOLUTION", "![][plot]") + "\n\n[plot]: attachment:b.png",
        wrap_region("SOLUTION", "![][plot]") + f"\n\n[plot]: data:image/png;base64,{PRIVATE}",
    ],
)
def test_release_keeps_only_images_that_visible_text_uses(tmp_path, private_text):
    notebook = build_guide_notebook()
    visible = "![][given]\n\n[given]: attachment:a%20b.png\n\n"
    notebook.cells.append(build_written_answer(visible + private_text))
    text = release_and_read(tmp_path, notebook)
    assert PUBLIC in text
    assert PRIVATE not in text


def test_release_drops_outputs_and_unknown_metadata(tmp_path):
    notebook = build_guide_notebook()
    notebook.metadata.widgets = {"state": {"outputs": PRIVATE}}
    notebook.cells[4].metadata.update(executionInfo={"user": PRIVATE}, tags=["kept"])
    notebook.cells[4].outputs = [new_output("stream", text=PRIVATE)]
    notebook.cells.append(build_written_answer("![](attachment:b.png)"))
    text = release_and_read(tmp_path, notebook)
    assert PRIVATE not in text
    assert "kept" in text
