"""Write one homework's score statistics and common mistakes. The page names no student."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from shlex import quote

from markupsafe import Markup

from slrtools.course.notebook.numbering import parse_heading_number
from slrtools.course.notebook.outline import OutlineSection, build_outline, list_question_numbers
from slrtools.course.reports.templating import render_page
from slrtools.course.status import State, StatusResolver
from slrtools.course.storage.gradebook import CellId
from slrtools.course.storage.results import GradingResult
from slrtools.course.storage.state import HomeworkState
from slrtools.course.storage.transaction import write_file
from slrtools.errors import UserError
from slrtools.marking.verdict import Mistake, Verdict


@dataclass(frozen=True)
class QuestionStatistics:
    number: str
    """As on the feedback page. Empty for an unnumbered question among numbered ones."""
    title: Markup
    book_section: str
    marked_count: int
    difficulty: float | None
    """The fraction of its points that the class lost."""
    discrimination: float | None
    """The correlation of its score with the total of the other questions."""


@dataclass(frozen=True)
class MistakeStatistics:
    mistake: Mistake
    student_count: int
    questions: list[QuestionStatistics]


@dataclass(frozen=True)
class ClassReport:
    title: Markup
    state_counts: Counter[State]
    totals: list[float]
    """Before late penalties, and over the questions that are marked for every student."""
    max_score: float
    questions: list[QuestionStatistics]
    mistakes: list[MistakeStatistics]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.totals)

    @property
    def median(self) -> float:
        return statistics.median(self.totals)

    @property
    def histogram(self) -> list[int]:
        """Student counts by tenth of ``max_score``. The last bin includes ``max_score`` or more."""
        tenths = (math.floor(round(10 * total / self.max_score, 6)) for total in self.totals)
        counts = Counter(min(max(tenth, 0), 9) for tenth in tenths)
        return [counts[index] for index in range(10)]


def write_report(resolver: StatusResolver, path: Path) -> None:
    html = render_page("report", report=build_report(resolver), settings=resolver.course.settings)
    write_file(path, html.encode(errors="replace"))


def build_report(resolver: StatusResolver) -> ClassReport:
    state, homework, statuses = resolver.state, resolver.homework, resolver.statuses
    students = [id for id in state.scores if id in statuses and statuses[id].raw_score is not None]
    if not students:
        raise UserError(
            f"No one has a score for {homework} yet. See why: slr status {quote(homework)}"
        )
    points: dict[CellId, float] = {}
    earned: defaultdict[CellId, dict[str, float]] = defaultdict(dict)
    verdicts: list[tuple[str, CellId, Verdict]] = []
    for student in students:
        result = state.get_result(student) or GradingResult()
        for score in state.scores[student]:
            id = score.notebook, score.grade_id
            points[id] = score.points
            if not score.is_unmarked:
                earned[id][student] = score.earned
            if verdict := result.verdicts.get(score.notebook, {}).get(score.grade_id):
                verdicts.append((student, id, verdict))
    marked_ids = [id for id in points if len(earned[id]) == len(students)]
    totals = {student: math.fsum(earned[id][student] for id in marked_ids) for student in students}
    book_sections = {id: verdict.section for _, id, verdict in verdicts if verdict.section}
    title, headings = _read_headings(state)

    questions = {}
    for id in (id for id in {**headings, **points} if id in points):
        number, question_title = headings.get(id, ("", Markup.escape(id[1])))
        scores = list(earned[id].values())
        rest_scores = [totals[s] - (earned[id][s] if id in marked_ids else 0) for s in earned[id]]
        questions[id] = QuestionStatistics(
            number=number,
            title=question_title,
            book_section=book_sections.get(id, ""),
            marked_count=len(scores),
            difficulty=1 - statistics.fmean(scores) / points[id] if scores and points[id] else None,
            discrimination=_compute_correlation(scores, rest_scores),
        )
    return ClassReport(
        title=title,
        state_counts=Counter(status.state for status in statuses.values()),
        totals=list(totals.values()),
        max_score=sum(points[id] for id in marked_ids),
        questions=list(questions.values()),
        mistakes=_count_mistakes(verdicts, questions),
    )


def _compute_correlation(x: Sequence[float], y: Sequence[float]) -> float | None:
    """Return None for fewer than three pairs, or if ``x`` or ``y`` is constant up to rounding."""
    if len(x) < 3 or min(max(x) - min(x), max(y) - min(y)) < 1e-9:
        return None
    return statistics.correlation(x, y)


def _read_headings(state: HomeworkState) -> tuple[Markup, dict[CellId, tuple[str, Markup]]]:
    """Return the homework's title, and the number and title of each cell with points."""
    sections = [(name, s) for name, nb in state.source_notebooks.items() for s in build_outline(nb)]
    questions = [(name, section) for name, section in sections if section.graded_cells]
    numbers = list_question_numbers(section for _, section in questions)
    headings = {
        (name, cell.grade_id): (number, _format_title(section, number, cell.grade_id))
        for (name, section), number in zip(questions, numbers, strict=True)
        for cell in section.graded_cells
    }
    titles = (section.heading for _, section in sections if section.level == 1)
    return next(titles, Markup.escape(state.homework)), headings


def _format_title(section: OutlineSection, number: str, grade_id: str) -> Markup:
    title, parsed = section.title, parse_heading_number(section.heading.striptags())
    if number and not (parsed and parsed.number == number):
        title = Markup("{}. {}").format(number, title)
    return title if len(section.graded_cells) == 1 else Markup("{} ({})").format(title, grade_id)


def _count_mistakes(
    verdicts: Sequence[tuple[str, CellId, Verdict]], questions: dict[CellId, QuestionStatistics]
) -> list[MistakeStatistics]:
    """Return the mistakes, most frequent first. A student who repeats one counts once."""
    students: defaultdict[Mistake, set[str]] = defaultdict(set)
    cell_ids: defaultdict[Mistake, set[CellId]] = defaultdict(set)
    for student, id, verdict in verdicts:
        for mistake in verdict.mistakes:
            students[mistake].add(student)
            cell_ids[mistake].add(id)
    rows = []
    for mistake, ids in cell_ids.items():
        affected = [question for id, question in questions.items() if id in ids]
        rows.append(MistakeStatistics(mistake, len(students[mistake]), affected))
    return sorted(rows, key=lambda row: -row.student_count)
