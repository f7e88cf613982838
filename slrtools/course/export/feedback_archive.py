"""The entries of ``feedback.zip``: each graded student's feedback, named as the LMS requires."""

from collections import Counter
from pathlib import PurePosixPath
from zipfile import ZipFile

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.lms import get_adapter
from slrtools.course.reports.embargo import Embargo
from slrtools.course.reports.feedback import FeedbackWriter
from slrtools.course.reports.feedback_formats import RENDERERS
from slrtools.course.status import State, StatusResolver
from slrtools.course.storage.attempts import GENERIC_ORIGIN
from slrtools.course.storage.grade_sheet import GradeSheet
from slrtools.course.timestamps import format_time

_MAX_LISTED_STUDENT_COUNT = 5


def write_feedback_archive(
    archive: ZipFile, resolver: StatusResolver, sheet: GradeSheet
) -> list[Diagnostic]:
    """Render each page again, to ``feedback/`` and to ``archive``, and return notes."""
    index, writer = resolver.state.attempt_index, FeedbackWriter(resolver)
    origins = Counter(attempt.origin for attempt in index.get_current().values())
    lms = get_adapter(max(origins, key=lambda origin: origins[origin], default=GENERIC_ORIGIN))
    attempts = sorted((a for a in index.attempts if a.origin == lms.name), key=lambda a: a.order)
    names = lms.get_feedback_names(resolver.homework, sheet, attempts)
    notes, redacted_count = [], 0
    for id, status in resolver.statuses.items():
        if status.state is not State.GRADED:
            # The exchange returns every page in feedback/, including one from an earlier export.
            writer.rewrite_page(status)
            continue
        page, student = writer.write_page(status), status.student.label
        writer.prepare_for_exchange(id)
        redacted_count += page.is_redacted
        name, path = names.get(id) if lms.is_hosted else f"{id}/{page.path.name}", str(page.path)
        if not name:
            notes.append(Code.NO_FILE_IN_LMS.create(student=student, lms=lms.name, path=path))
        elif render := RENDERERS.get(suffix := PurePosixPath(name).suffix.lower()):
            archive.writestr(name, render(page.html))
        else:
            note = Code.FEEDBACK_TYPE_UNSUPPORTED.create(
                lms=lms.name, student=student, suffix=suffix, path=path, hint=lms.attachment_hint
            )
            notes.append(note)
    if redacted_count:
        notes.append(_describe_embargo(resolver, writer.embargo, redacted_count))
    return notes


def _describe_embargo(resolver: StatusResolver, embargo: Embargo, page_count: int) -> Diagnostic:
    students = [student.label for student in embargo.open_students]
    if embargo.is_class_open or len(students) > _MAX_LISTED_STUDENT_COUNT:
        students = ["the class" if embargo.is_class_open else f"{len(students)} students"]
    end_time, zone = embargo.end_time, resolver.course.settings.zone
    return Code.FEEDBACK_WITHHELD.create(
        pages=f"{page_count} feedback page{'s' * (page_count != 1)}",
        students=students,
        time=format_time(end_time, zone) if end_time else "the last deadline",
        homework=resolver.homework,
    )
