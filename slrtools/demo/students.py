"""A synthetic class of 30, with its Canvas gradebook CSV and submissions zip."""

import copy
import csv
import random
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from zipfile import ZIP_DEFLATED, ZipFile

from slrtools.course.directory import Course
from slrtools.course.storage.variants import read_frozen_variants
from slrtools.demo.answers import (
    CODE_ANSWERS,
    MEANING_ANSWERS,
    WRITTEN_ANSWERS,
    AnswerPool,
    WrittenAnswer,
)
from slrtools.demo.notebooks import NotebookJson, encode_notebook, fill_notebook
from slrtools.homework.variants import Variant, compute_variant_index

HOMEWORK = "hw01"

_NAMES = """
    Abara, Chidi; Alvarez, Lucía; Bauer, Jonas; Chen, Mei; Chen, Wei; Dubois, Chloé; Eze, Ngozi;
    Farouk, Layla; García, José; Haddad, Sami; Ito, Haruka; Jensen, Freja; Kim, Minjun;
    Kowalski, Ola; Lopez, Mateo; Mensah, Kofi; Müller, Lena; Nair, Priya; Nguyen, Linh;
    O'Brien, Niamh; Okafor, Ada; Patel, Rohan; Quinn, Sam; Rossi, Giulia; Silva, Tiago;
    Tanaka, Ren; Usman, Zara; Volkov, Ivan; Walker, Jade; Yilmaz, Emre
"""

# The login of the student in each special case.
LATE, EXTENDED, EXCUSED, MISSING = "jbauer", "lfarouk", "squinn", "ivolkov"
RENAMED, STRIPPED, COPIED_CELL = "hito", "kmensah", "grossi"
CRASHED, TRUNCATED = "rpatel", "eyilmaz"


@dataclass(frozen=True)
class SyntheticStudent:
    name: str
    canvas_id: int
    skill: float
    """From 0 to 1."""

    @property
    def login(self) -> str:
        last_name, first_name = self.name.lower().split(", ")
        return "".join(filter(str.isalpha, first_name[0] + last_name.translate(_ACCENT_REMOVAL)))

    @property
    def written_answer(self) -> WrittenAnswer:
        count = len(WRITTEN_ANSWERS)
        return WRITTEN_ANSWERS[min(int(self.skill * (count + 1)), count - 1)]

    def choose_answer(self, question: str, pool: AnswerPool) -> str:
        rng = random.Random(f"{self.name} {question}")
        is_mistaken = rng.random() < 3 * pool.difficulty * (1 - self.skill) ** 1.5
        options = pool.incorrect if is_mistaken else pool.correct
        return options[int(rng.random() * len(options))]


_ACCENT_REMOVAL = str.maketrans("íéü", "ieu")
STUDENTS = [
    SyntheticStudent(name.strip(), canvas_id=4101 + index, skill=(index * 7 % 30 + 0.5) / 30)
    for index, name in enumerate(_NAMES.split(";"))
]


def write_grade_sheet(path: Path) -> None:
    rows: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 1 (777)"],
        ["    Points Possible", "", "", "", "", "20.00"],
        *(
            [s.name, s.canvas_id, f"00{s.canvas_id + 81000}", s.login, "STAT 101", ""]
            for s in STUDENTS
        ),
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def write_submissions(course: Course, path: Path) -> None:
    frozen = read_frozen_variants(course, HOMEWORK)
    assert frozen, f"{HOMEWORK} has not been released"
    released_path = course.get_release_path(HOMEWORK) / f"{HOMEWORK}.ipynb"
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for student in STUDENTS:
            if student.login not in (EXCUSED, MISSING):
                index = compute_variant_index(HOMEWORK, student.login, len(frozen.variants))
                notebook = fill_notebook(
                    released_path, _choose_answers(student, frozen.variants[index])
                )
                archive.writestr(
                    _format_canvas_name(student), _encode_submission(student, notebook)
                )


def _choose_answers(student: SyntheticStudent, variant: Variant) -> dict[str, str]:
    substring = student.choose_answer("meaning", MEANING_ANSWERS)
    option_index = next(i for i, text in enumerate(variant.options["meaning"]) if substring in text)
    answers = {
        grade_id: student.choose_answer(grade_id, pool) for grade_id, pool in CODE_ANSWERS.items()
    }
    if student.login == CRASHED:
        answers["residuals-answer"] += "\nexit()  # done for today"
    return answers | {
        "student-id": f'student_id = "{student.login}"',
        "meaning-answer": f'meaning = "{ascii_uppercase[option_index]}"',
        "frost": student.written_answer.text,
    }


def _encode_submission(student: SyntheticStudent, notebook: NotebookJson) -> bytes:
    cells = notebook["cells"]
    if student.login == STRIPPED:
        for cell in cells:
            cell["metadata"] = {}
    elif student.login == COPIED_CELL:
        index = next(i for i, cell in enumerate(cells) if cell["id"] == "intercept-answer")
        cells.insert(index + 1, copy.deepcopy(cells[index]) | {"id": "a-copy"})
    content = encode_notebook(notebook)
    if student.login == RENAMED:
        return content.replace(b"\n", b"\r\n")
    return content[: len(content) // 2] if student.login == TRUNCATED else content


def _format_canvas_name(student: SyntheticStudent) -> str:
    name = "".join(filter(str.isalpha, student.name.lower()))
    late_flag = "_LATE" if student.login in (LATE, EXTENDED) else ""
    file_name = "coffee FINAL (2).ipynb" if student.login == RENAMED else f"{HOMEWORK}.ipynb"
    return f"{name}{late_flag}_{student.canvas_id}_{student.canvas_id + 90000}_{file_name}"
