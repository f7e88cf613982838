"""A graded assert-based course, for the tests of feedback pages and of manual marking."""

import base64

from nbformat.v4 import new_markdown_cell

from slrtools.course.directory import Course
from slrtools.course.release.generation import release_homework
from slrtools.demo.notebooks import encode_notebook, fill_notebook
from tests.support.courses import (
    build_answer_cell,
    build_cell,
    build_test_cell,
    submit_file,
    wrap_hidden_tests,
    write_source,
)
from tests.support.operations import run_grading
from tests.support.payloads import (
    PNG_BASE64,
    build_bundle_payloads,
    build_cell_payloads,
    build_markdown_payloads,
    build_script,
)


def build_source_cells():
    """Return the source notebook's cells. Every private region contains the word SECRET."""
    solution = "    ### BEGIN SOLUTION\n    return 2 * x  # SECRET\n    ### END SOLUTION"
    hidden_tests = wrap_hidden_tests("assert double(7) == 14, 'SECRET'")
    model_answer = "=== BEGIN SOLUTION ===\n\nSECRET model answer: $x>0$.\n\n=== END SOLUTION ==="
    mark_scheme = "=== BEGIN MARK SCHEME ===\n\nSECRET mark scheme\n\n=== END MARK SCHEME ==="
    task = f"## Tidiness\n\nKeep your code tidy.\n\n{mark_scheme}"
    return [
        build_cell("markdown", "# Warming up\n\n![The course's badge](badge.png)"),
        build_cell("markdown", "## Doubling\n\nWrite `double`, which returns $2x$."),
        build_answer_cell("double", f"def double(x):\n{solution}"),
        build_test_cell("zero", "assert double(0) == 0"),
        build_test_cell("others", f"assert double(2) == 4\n{hidden_tests}", points=2),
        build_cell("markdown", "## Explaining\n\nWhen is $x < 2x$?"),
        build_cell("markdown", model_answer, "why", grade=True, solution=True, points=4),
        build_cell("markdown", task, "tidy", task=True, locked=True, points=3),
    ]


def create_graded_course(root, runner, payload_url):
    """Release and grade the homework "ps" for five students.

    Ann's code is correct and Bob's is wrong. Cy submits a PDF, and Di nothing. Eve's name and
    notebook contain script injection payloads, whose requests go to ``payload_url``.
    """
    course = Course(root)
    write_source(course, build_source_cells())
    (course.get_source_path("ps") / "badge.png").write_bytes(base64.b64decode(PNG_BASE64))
    (root / "roster.csv").write_text(
        "id,name\nann,Ann Doe\nbob,Bob Roe\ncy,Cy Poe\ndi,Di Moe\n"
        f"eve,<img src=x onerror={build_script('name')}> Eve\n",
        encoding="utf-8",
    )
    release_homework(course, "ps")

    def build_notebook(code, text):
        path = course.get_release_path("ps") / "ps.ipynb"
        return fill_notebook(path, {"double": code, "why": text})

    ann = build_notebook(
        "def double(x):\n    return x + x\nprint('mine', double(21))", "When $0<x$."
    )
    ann["cells"].insert(3, new_markdown_cell("## A note of my own"))
    bob = build_notebook("def double(x):\n    return x * x", "YOUR ANSWER HERE")
    eve = build_notebook(
        "double = lambda x: 2 * x\n"
        f"for bundle in {build_bundle_payloads(payload_url)!r}:\n    display(bundle, raw=True)",
        "\n\n".join(build_markdown_payloads(payload_url)),
    )
    eve["cells"] += build_cell_payloads(payload_url)
    for student, notebook in {"ann": ann, "bob": bob, "eve": eve}.items():
        submit_file(course, student, "ps.ipynb", encode_notebook(notebook))
    submit_file(course, "cy", "ps.ipynb", b"%PDF-1.7")
    run_grading(course, "ps", runners=[runner])
    return course
