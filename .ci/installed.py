"""Release and grade each homework in one installed environment, and solve it in another.

The working directory must be empty.

Usage: python installed.py INSTRUCTOR_ENVIRONMENT STUDENT_ENVIRONMENT
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from slrtools.demo.notebooks import encode_notebook, fill_notebook, read_model_answers

ASSIGNMENTS_DIRECTORY = Path(__file__).resolve().parents[1] / "assignments"
SLR, STUDENT_PYTHON = Path(sys.argv[1], "bin", "slr"), Path(sys.argv[2], "bin", "python")
MINIMAL_ENVIRONMENT = {
    "PATH": os.defpath,
    "HOME": str(Path.cwd().parent),
    "MPLBACKEND": "agg",
    "LANG": "C.UTF-8",
}


def run_command(*command, stdin=None):
    process = subprocess.run(
        command, input=stdin, env=MINIMAL_ENVIRONMENT, capture_output=True, encoding="utf-8"
    )
    if process.returncode:
        sys.exit(f"{command} failed:\n{process.stdout}{process.stderr}")
    return process.stdout


run_command(SLR, "demo")
with subprocess.Popen(
    [SLR, "start", "--no-browser"], env=MINIMAL_ENVIRONMENT, stdout=subprocess.PIPE
) as server:
    try:
        print(next(line for line in server.stdout if b"The book" in line).decode().strip())
    finally:
        server.terminate()
run_command(SLR, "book")
assert "35.6977" in Path("_build/html/book/03-least-squares.html").read_text(encoding="utf-8")

course = Path("course")
shutil.copytree(ASSIGNMENTS_DIRECTORY / "source", course / "source")
(course / "course.toml").write_text("variants = 2\n", encoding="utf-8")
for source_path in sorted(course.glob("source/*/*.ipynb")):
    name = source_path.stem
    run_command(SLR, "release", name, "--course", course)
    notebook = fill_notebook(
        course / "release" / name / source_path.name, read_model_answers(source_path)
    )
    code = "\n".join("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "code")
    output = run_command(STUDENT_PYTHON, "-", stdin=f"from IPython.display import display\n{code}")
    assert output.count("It has the right form") == code.count("hw.answer(") > 0, output

    Path("author.ipynb").write_bytes(encode_notebook(notebook))
    run_command(SLR, "grade", name, "author.ipynb", "--course", course)
    result = json.loads((course / "autograded/author" / name / "outcome.json").read_bytes())
    assert {verdict["credit"] for verdict in result["verdicts"][name].values()} == {1}, result
    print(f"{name}: solved with the wheel and no extras, and graded to full marks")
