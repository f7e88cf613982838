"""Write one self-contained HTML page for each student: scores, explanations and references.

The page never includes a test cell or its output, so it cannot contain a hidden test.
"""

import mimetypes
import re
import shutil
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

from markupsafe import Markup

from slrtools.course.notebook.markup import embed_images
from slrtools.course.notebook.model import NotebookCell, read_notebook
from slrtools.course.notebook.outline import OutlineSection, build_outline, list_question_numbers
from slrtools.course.notebook.sanitization import render_bundle
from slrtools.course.reports.embargo import Embargo
from slrtools.course.reports.templating import render_page
from slrtools.course.status import StatusResolver, SubmissionStatus
from slrtools.course.storage.gradebook import BLANK_COMMENT, Score
from slrtools.course.storage.results import GradingResult
from slrtools.course.storage.transaction import write_file
from slrtools.course.timestamps import TIMESTAMP_FILE
from slrtools.marking.verdict import Verdict

MAX_TEXT_LENGTH = 5_000
_MAX_IMAGE_PATH_LENGTH = 200
_ANSI_ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


@dataclass(frozen=True)
class CellFeedback:
    score: Score
    verdict: Verdict | None
    is_redacted: bool
    """Whether the embargo removed part of ``verdict``."""


@dataclass(frozen=True)
class FeedbackSection:
    """A section of the notebook, with one student's scores and comments."""

    outline: OutlineSection
    items: list[CellFeedback]
    """One for each cell with points."""
    comments: list[str]

    @property
    def max_score(self) -> float:
        return sum(item.score.points for item in self.items)

    @property
    def score(self) -> float:
        return sum(item.score.earned for item in self.items)

    @property
    def css_class(self) -> str:
        if any(item.score.is_unmarked for item in self.items):
            return "waiting"
        if round(self.score - self.max_score, 2) >= 0:
            return "full"
        return "part" if self.score > 0 else "none"

    @property
    def written_answers(self) -> list[NotebookCell]:
        return [cell for cell in self.outline.cells if cell.is_answer and not cell.is_code]

    @property
    def prompt_cells(self) -> list[NotebookCell]:
        """Code that is part of the question, such as the cell that lists a choice's options."""
        cells = takewhile(lambda cell: not cell.is_answer, self.outline.cells if self.items else [])
        return [cell for cell in cells if not (cell.is_student_cell or cell.has_points)]

    @property
    def other_cells(self) -> list[NotebookCell]:
        """The remaining cells that the student wrote or could see, excluding tests."""
        shown_cells = self.written_answers + self.prompt_cells
        cells = (cell for cell in self.outline.cells if cell not in shown_cells)
        return [c for c in cells if c.is_student_cell or not (c.has_points or c.is_folded)]


@dataclass(frozen=True)
class FeedbackPage:
    path: Path
    html: str
    is_redacted: bool
    """Whether the embargo withheld anything from it."""


class FeedbackWriter:
    def __init__(self, resolver: StatusResolver) -> None:
        self.state, self.embargo = resolver.state, Embargo(resolver)

    def write_page(self, status: SubmissionStatus) -> FeedbackPage:
        state, student = self.state, status.student.id
        result = state.get_result(student) or GradingResult()
        notebooks = {} if status.raw_score is None else self._build_sections(student, result)
        sections = list(chain.from_iterable(notebooks.values()))
        questions = [section for section in sections if section.items]
        items = [item for section in questions for item in section.items]
        is_redacted = any(item.is_redacted for item in items)
        titles = (section.outline.heading for section in sections if section.outline.level == 1)
        html = render_page(
            "feedback",
            settings=state.course.settings,
            title=next(titles, state.homework),
            status=status,
            result=result,
            notebooks=notebooks,
            questions=questions,
            question_numbers=list_question_numbers(section.outline for section in questions),
            unmarked_scores=[item.score for item in items if item.score.is_unmarked],
            is_redacted=is_redacted,
            render_output=_render_output,
            truncate_text=_truncate_text,
        )
        html = str(embed_images(html, partial(_read_image_uri, state.release_path)))
        path = state.course.get_feedback_path(student, state.homework)
        write_file(path, html.encode(errors="replace"))
        return FeedbackPage(path, html, is_redacted)

    def rewrite_page(self, status: SubmissionStatus) -> None:
        """Write the page for ``status`` only if it already exists."""
        if self.state.course.get_feedback_path(status.student.id, self.state.homework).exists():
            self.write_page(status)

    def prepare_for_exchange(self, student: str) -> None:
        """Add what nbgrader's exchange requires: the secret, and a page for each notebook name."""
        page = self.state.course.get_feedback_path(student, self.state.homework)
        directory = self.state.get_submitted_path(student)
        paths = [directory / TIMESTAMP_FILE, directory / "submission_secret.txt"]
        if all(map(Path.is_file, paths)):
            for path in paths:
                shutil.copyfile(path, page.with_name(path.name))
            for name in self.state.source_notebooks.keys() - {page.stem}:
                shutil.copyfile(page, page.with_stem(name))

    def _build_sections(
        self, student: str, result: GradingResult
    ) -> dict[str, list[FeedbackSection]]:
        """Join each notebook's outline to the gradebook rows of ``student``, by notebook name."""
        comments = self.state.comments.get(student, {})
        items_by_notebook: dict[str, dict[str, CellFeedback]] = {}
        for score in self.state.scores.get(student, []):
            id = score.grade_id
            verdict = result.verdicts.get(score.notebook, {}).get(id)
            redacted = verdict and self.embargo.redact_verdict(verdict, id, result.typed_id)
            item = CellFeedback(score, redacted or verdict, is_redacted=redacted is not None)
            items_by_notebook.setdefault(score.notebook, {})[id] = item
        notebooks: dict[str, list[FeedbackSection]] = {name: [] for name in items_by_notebook}
        for name, remaining in items_by_notebook.items():
            path = self.state.get_autograded_path(student) / f"{name}.ipynb"
            for section in build_outline(read_notebook(path)) if path.exists() else []:
                ids = [cell.grade_id for cell in section.cells]
                items = [remaining.pop(id) for id in ids if id in remaining]
                texts = [comments[name, id] for id in ids if (name, id) in comments]
                texts = [text for text in texts if text != BLANK_COMMENT]
                notebooks[name].append(FeedbackSection(section, items, texts))
            # The questions of a notebook that was not submitted still count towards the total.
            for id, item in remaining.items():
                section = OutlineSection(heading=Markup.escape(id))
                notebooks[name].append(FeedbackSection(section, [item], []))
        return notebooks


def _truncate_text(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        text = f"{text[: MAX_TEXT_LENGTH // 2]}\n… (shortened) …\n{text[-MAX_TEXT_LENGTH // 2 :]}"
    return _ANSI_ESCAPE.sub("", text).rstrip()


def _render_output(output: Mapping[str, Any]) -> Markup:
    if output["output_type"] == "error":
        message = _truncate_text(f"{output['ename']}: {output['evalue']}")
        return Markup('<pre class="error">{}</pre>').format(message)
    bundle = output.get("data", {"text/plain": output.get("text", "")})
    text = _truncate_text("".join(bundle.get("text/plain", "")))
    return render_bundle(bundle) or (Markup("<pre>{}</pre>").format(text) if text else Markup())


def _read_image_uri(directory: Path, name: str) -> str:
    """Return the image ``name`` in ``directory`` as a data URI, or "" if there is none."""
    if len(name) > _MAX_IMAGE_PATH_LENGTH or not (path := directory / name).is_file():
        return ""
    return f"data:{mimetypes.guess_type(name)[0]};base64,{b64encode(path.read_bytes()).decode()}"
