"""The rows of ``grades.csv``: an LMS's sheet filled in, or a sheet for the whole term."""

from collections import defaultdict
from collections.abc import Sequence
from shlex import quote

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.export.missing_work import find_pending_students
from slrtools.course.lms import get_adapter
from slrtools.course.serialization import read_record
from slrtools.course.spreadsheets import CellValue, format_points, parse_number
from slrtools.course.status import State, StatusResolver
from slrtools.course.storage.grade_sheet import GradeSheet
from slrtools.course.storage.state import HomeworkState
from slrtools.errors import UserError

Rows = list[Sequence[CellValue]]
TERM_ID_TITLES, _TERM_TOTAL_TITLES = ["id", "name", "email"], ["total", "out of"]


def find_sheet(state: HomeworkState) -> GradeSheet:
    """Return the sheet given for the homework, else the latest course-wide one."""
    origins = sorted({attempt.origin for attempt in state.attempt_index.get_current().values()})
    hosted = [lms for lms in map(get_adapter, origins) if lms.is_hosted]
    sheet = state.sheet
    if not sheet and all(lms.has_course_sheet for lms in hosted):
        sheet = read_record(state.course.get_sheet_path(), GradeSheet)
    if hosted and not sheet:
        raise UserError(
            f"{hosted[0].name} takes grades only in its own {hosted[0].sheet_name}. Download it, "
            f"and give it with `slr export {quote(state.homework)} --sheet FILE`."
        )
    return sheet or GradeSheet()


def build_lms_rows(
    resolver: StatusResolver, sheet: GradeSheet, column: str, missing_as_zero: bool
) -> tuple[Rows, list[Diagnostic]]:
    """Return one column with its notes. It has no blank cell, which could erase a grade."""
    lms, statuses = get_adapter(sheet.origin), resolver.statuses
    lms_max_score, max_score = sheet.columns[column], resolver.state.max_score
    scale = lms_max_score / max_score if lms_max_score and max_score else 1
    notes = [Code.COLUMN_SELECTED.create(column=column)] if lms.has_course_sheet else []
    if not lms_max_score:
        notes.append(Code.NO_MAXIMUM.create(max_score=format_points(max_score)))
    elif scale != 1:
        old, new = format_points(max_score), format_points(lms_max_score)
        notes.append(Code.SCORES_SCALED.create(max_score=old, lms=lms.name, lms_max_score=new))

    sheet_rows = sheet.index_by_student(resolver.state.attempt_index)
    old_cells = {id: row.grades.get(column, "") for id, row in sheet_rows.items()}
    exemptions = {
        id: lms.create_diagnostic(Code.EXEMPT_IN_LMS, cell=old_cells[id])
        for id, status in statuses.items()
        if status.state is State.MISSING and old_cells.get(id) in lms.exempt_grades
    }
    withheld = (exemptions | find_pending_students(resolver)) if missing_as_zero else {}
    for cause, students in _group_by_cause(resolver, withheld).items():
        notes.append(Code.ZERO_WITHHELD.create(students=students, cause=cause))

    rows: Rows = [[*sheet.header, column]]
    for id, status in statuses.items():
        is_zero = missing_as_zero and status.state is State.MISSING and id not in withheld
        student, score = status.student.label, 0 if is_zero else status.score
        if score is None and status.state is not State.EXCUSED:
            continue
        result = status.result if score is None else format_points(score * scale)
        if not (row := sheet_rows.get(id)):
            notes.append(Code.NOT_IN_SHEET.create(student=student, result=result))
        elif score is None and lms.excused_grade:
            rows.append([*row.cells, lms.excused_grade])
        elif score is None:
            notes.append(Code.EXCUSE_BY_HAND.create(student=student, hint=lms.excusal_hint))
        elif old_cells[id] == lms.excused_grade:
            notes.append(lms.create_diagnostic(Code.EXCUSED_IN_LMS, student=student, grade=result))
        else:
            grade, limit = score * scale, lms.limits_grade_range and lms_max_score
            if limit and not 0 <= round(grade, 2) <= limit:
                notes.append(Code.GRADE_CLIPPED.create(student=student, grade=result, lms=lms.name))
                grade = min(max(grade, 0), limit)
            old_grade, new = parse_number(old_cells[id]), format_points(grade)
            if row.is_locked:
                notes.append(Code.GRADE_LOCKED.create(student=student, lms=lms.name))
            elif old_grade is not None and (old := format_points(old_grade)) != new:
                notes.append(Code.GRADE_REPLACED.create(student=student, old=old, new=new))
            rows.append(lms.build_grade_row(row, grade))
    return rows, notes


def build_term_rows(
    resolver: StatusResolver, missing_as_zero: bool
) -> tuple[Rows, list[Diagnostic]]:
    """Return a column for each homework with submissions. A state replaces each missing score."""
    course, policy, homework = resolver.course, resolver.policy, resolver.homework
    names = [n for n in course.list_homeworks() if n == homework or course.list_submitters(n)]
    term, pending, notes = {}, {}, []
    for name in names:
        each = resolver if name == homework else StatusResolver(HomeworkState(course, name), policy)
        term[name], pending[name] = each.statuses, find_pending_students(each)
        for cause, group in _group_by_cause(each, pending[name]).items():
            notes.append(Code.TERM_ZERO_WITHHELD.create(homework=name, students=group, cause=cause))
    rows: Rows = [[*TERM_ID_TITLES, *term, *_TERM_TOTAL_TITLES]]
    for id, student in policy.roster.items():
        statuses = {name: by_student[id] for name, by_student in term.items() if id in by_student}
        cells: dict[str, CellValue] = dict.fromkeys(term, "")
        counted = []
        for name, status in statuses.items():
            if id in pending[name]:
                cells[name] = "pending"
                continue
            is_zero = missing_as_zero and name == homework and status.state is State.MISSING
            score = 0 if is_zero else status.score
            cells[name] = status.result if score is None else score
            if status.state in (State.GRADED, State.MISSING):
                counted.append(status)
        if statuses:
            totals = sum(s.score or 0 for s in counted), sum(s.max_score for s in counted)
            rows.append([id, student.name, student.email, *cells.values(), *totals])
    return rows, notes


def is_term_header(header: list[str]) -> bool:
    return header[:3] == TERM_ID_TITLES and header[-2:] == _TERM_TOTAL_TITLES


def _group_by_cause(
    resolver: StatusResolver, causes: dict[str, Diagnostic]
) -> dict[Diagnostic, list[str]]:
    labels = defaultdict(list)
    for id, cause in causes.items():
        labels[cause].append(resolver.statuses[id].student.label)
    return labels
