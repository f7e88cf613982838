"""One call for each operation on a course. Each loads the stored state again, as a command does."""

from slrtools.course.collection.collect import collect_submissions
from slrtools.course.diagnostics import Diagnostic
from slrtools.course.directory import Course
from slrtools.course.export.upload_files import export_grades
from slrtools.course.grading.batch import accept_submission, grade_homework
from slrtools.course.reports.feedback import FeedbackWriter
from slrtools.course.status import State, StatusResolver, open_homework
from slrtools.course.storage.locking import open_transaction
from slrtools.course.storage.state import HomeworkState


def load_state(course, homework):
    return HomeworkState(Course(course.root), homework)


def load_resolver(course, homework):
    return StatusResolver(load_state(course, homework))


def read_statuses(course, homework):
    return load_resolver(course, homework).statuses


def read_status(course, homework, student):
    return load_resolver(course, homework).resolve_status(student)


def read_result(course, student, homework):
    return load_state(course, homework).get_result(student)


def index_by_code(diagnostics):
    """Return ``diagnostics``, and those nested in their values, by code."""
    by_code = {}
    for diagnostic in diagnostics:
        nested = (value for value in diagnostic.values.values() if isinstance(value, Diagnostic))
        by_code |= {diagnostic.code: diagnostic} | index_by_code(nested)
    return by_code


def read_review_reasons(course, homework="ps"):
    """Return the reasons of each student who needs attention, by code."""
    statuses = read_statuses(course, homework).items()
    return {id: index_by_code(s.reasons) for id, s in statuses if s.state is State.ATTENTION}


def read_repairs(course, homework="ps"):
    """Return the repairs of each student who has any, by code."""
    results = {id: read_result(course, id, homework) for id in course.list_submitters(homework)}
    return {id: index_by_code(result.repairs) for id, result in results.items() if result.repairs}


def run_collection(course, homework, download=None, sheet=None):
    with open_transaction(course) as transaction:
        return collect_submissions(transaction, load_state(course, homework), download, sheet)


def run_grading(course, homework, **options):
    with open_homework(Course(course.root), homework) as resolver:
        return grade_homework(resolver, **options)


def run_export(course, homework, output_directory, **options):
    with open_homework(Course(course.root), homework) as resolver:
        return export_grades(resolver, output_directory, **options)


def accept_student(course, homework, student, file=""):
    accept_submission(load_state(course, homework), student, file)


def write_feedback(course, homework, student):
    resolver = load_resolver(course, homework)
    return FeedbackWriter(resolver).write_page(resolver.resolve_status(student))
