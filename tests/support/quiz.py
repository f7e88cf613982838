"""A small keyed course with a written question, driven through the ``slr`` command."""

import csv
import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
from click.testing import CliRunner

from slrtools.cli import main
from slrtools.course.directory import Course
from tests.support.author_guide import build_guide_notebook
from tests.support.courses import REPOSITORY, NotebookBuilder, build_cell, set_manual_score

QUIZ = "quiz"
CORRECT = "gain = np.polyfit(data.hours, data.score, 1)[0] / 2"
WRONG = "gain = 1234.5"
CANVAS_IDS = {"ann": 1, "bob": 2, "cat": 3, "dan": 4}
# Ann: (3 + 1) less 10%. Bob: (an override of 1, + 3) less 10%. Cat: 3 + 4.
FINAL_GRADES = {"ann": "3.6", "bob": "3.6", "cat": "7", "dan": "EX"}
SETTINGS = """\
seed = "{seed}"
variants = 4
time_zone = "UTC"

[deadlines]
quiz = "2020-02-05 23:59"

[late]
percent = 10
lms_deducts = false
"""


class QuizCourse:
    """The quiz of the authors' guide (2 points), and a written question, `why` (4 points)."""

    def __init__(self, root, runners=()):
        self.root, self.runners = Path(root), runners

    @classmethod
    def create(cls, root, seed="", runners=()):
        quiz = cls(root, runners)
        notebook = build_guide_notebook()
        notebook.cells += [
            build_cell("markdown", "### Question 2. Why? (4 points)", "text-2", locked=True),
            build_cell("markdown", "Because.", "why", grade=True, solution=True, points=4),
        ]
        quiz.source_path.parent.mkdir(parents=True)
        nbformat.write(notebook, quiz.source_path)
        for path in (REPOSITORY / "assignments").glob("nbgrader_config.*"):
            shutil.copy(path, root)
        (quiz.root / "course.toml").write_text(SETTINGS.format(seed=seed), encoding="utf-8")
        return quiz

    @property
    def course(self):
        return Course(self.root)

    @property
    def source_path(self):
        return self.course.get_source_path(QUIZ) / f"{QUIZ}.ipynb"

    @property
    def release_path(self):
        return self.course.get_release_path(QUIZ) / f"{QUIZ}.ipynb"

    def copy_to(self, root):
        return QuizCourse(shutil.copytree(self.root, root), self.runners)

    def invoke(self, *arguments):
        arguments = [*map(str, arguments), "--course", str(self.root)]
        return CliRunner().invoke(main, arguments, obj=self.runners, catch_exceptions=False)

    def run(self, *arguments, exit_code=0):
        result = self.invoke(*arguments)
        assert result.exit_code == exit_code, result.output
        return result.output

    def edit_source(self, grade_id, edit):
        notebook = nbformat.read(self.source_path, as_version=4)
        [node] = [node for node in notebook.cells if node.metadata.nbgrader.grade_id == grade_id]
        edit(node)
        nbformat.write(notebook, self.source_path)

    def build_notebook(self, typed_id, answer=CORRECT, essay=None):
        answers = {
            "student-id": f"student_id = {typed_id!r}",
            "gain-answer": answer,
            "why": essay or f"The reasoning of {typed_id}.",
        }
        return NotebookBuilder(self.course, answers, QUIZ)

    def write_download(self, path, notebooks, file_id=10, late=()):
        """Write a Canvas download, and return the arguments that collect it with its sheet."""
        with ZipFile(path, "w") as archive:
            for student, builder in notebooks.items():
                flag, canvas_id = "_LATE" * (student in late), CANVAS_IDS[student]
                name = f"{student}{flag}_{canvas_id}_{file_id + canvas_id}_quiz.ipynb"
                archive.writestr(name, builder.encode())
        rows = [f'"Doe, {name}",{id},,{name},A,' for name, id in CANVAS_IDS.items()]
        header = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (777)"
        path.with_suffix(".csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return path, "--sheet", path.with_suffix(".csv")

    def set_manual_score(self, student, score, grade_id="why"):
        set_manual_score(self.course, student, grade_id, score, homework=QUIZ)

    def run_first_round(self, download_path, late):
        """Release, grade, mark and export. Ann is correct, Bob and Cat wrong, and Dan excused."""
        self.run("release", QUIZ)
        notebooks = {"ann": self.build_notebook("ann")}
        notebooks |= {student: self.build_notebook(student, WRONG) for student in ("bob", "cat")}
        self.run("grade", QUIZ, *self.write_download(download_path, notebooks, late=late))
        self.run("extend", QUIZ, "dan", "--excuse")
        for student, score in {"ann": 4, "bob": 2, "cat": 4}.items():
            self.set_manual_score(student, score)
        assert self.export_grades()

    def enter_final_scores(self):
        for student, score in {"ann": 1, "bob": 3, "cat": 4}.items():
            self.set_manual_score(student, score)
        self.set_manual_score("bob", 1, "gain")

    def replace_path(self, name, origin=None):
        """Delete the file or directory ``name``, and copy it from the course ``origin``, if any."""
        target = self.root / name
        shutil.rmtree(target) if target.is_dir() else target.unlink(missing_ok=True)
        if origin and (source := origin.root / name).exists():
            (shutil.copytree if source.is_dir() else shutil.copy)(source, target)

    def read_edition(self):
        return re.search(r'edition=\\"(\w+)', self.release_path.read_text(encoding="utf-8"))[1]

    def export_grades(self, *options):
        """Return the exported grade of each student, or None if the export is refused."""
        directory = self.root.with_name(f"{self.root.name}-upload")
        shutil.rmtree(directory, ignore_errors=True)
        if self.invoke("export", QUIZ, "--out", directory, *options).exit_code:
            return None
        students = {str(id): name for name, id in CANVAS_IDS.items()}
        with (directory / "grades.csv").open(encoding="utf-8-sig") as sheet:
            rows = [row for row in csv.DictReader(sheet) if row["ID"]]
        return {students[row["ID"]]: row["Quiz (777)"] for row in rows}
