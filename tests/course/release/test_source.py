"""The key digest of a source notebook, which ``frozen/`` stores."""

import hashlib
import json
from pathlib import Path

import pytest

from slrtools.course.notebook.model import Notebook
from slrtools.course.release.source import SourceNotebook
from tests.support.courses import build_answer_cell, build_cell, build_test_cell, wrap_hidden_tests


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_key_digest_hashes_imports_and_key_code_with_saved_line_endings(newline):
    imports = "import  numpy as np\nimport matplotlib.pyplot\nx = 1\n"
    cells = [
        build_cell("code", imports + wrap_hidden_tests("a = 1\nb = 2"), "setup", locked=True),
        build_answer_cell("answer", "import math"),
        build_test_cell("test", wrap_hidden_tests("assert a")),
    ]
    for cell in cells:
        cell.source = cell.source.replace("\n", newline)
    source = SourceNotebook(Path("quiz.ipynb"), Notebook.from_json({"cells": cells}))
    encoded = json.dumps([[f"import numpy as np\na = 1{newline}b = 2"]]).encode()
    assert source.key_digest == hashlib.sha256(encoded).hexdigest()[:16]
