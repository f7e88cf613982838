"""Run the ``slr`` commands that take one homework from release to export."""

from collections.abc import Callable
from pathlib import Path

from slrtools.course.directory import Course
from slrtools.course.status import State, StatusResolver
from slrtools.course.storage.state import HomeworkState
from slrtools.demo import students
from slrtools.demo.students import EXCUSED, EXTENDED, HOMEWORK, STUDENTS

SHEET_FILE, DOWNLOAD_FILE, OUTPUT_DIRECTORY = "canvas-grades.csv", "submissions.zip", "to-upload"


def run_workflow(
    run_slr: Callable[..., None], print_step: Callable[[str], None], *, unconfined: bool
) -> dict[Path, str]:
    """Run the commands in the working directory. Return the files to open, with descriptions."""
    course = Course.open(Path())
    print_step("Release the homework. Each student gets their own data, and no key.")
    run_slr("release", HOMEWORK)

    print_step("Add the made-up class from Canvas. One student gets more time, and one is excused.")
    students.write_grade_sheet(Path(SHEET_FILE))
    run_slr("roster", SHEET_FILE)
    # Canvas flags their work as late and gives no time, which an extension requires.
    run_slr("extend", HOMEWORK, EXTENDED, "--days", "3", "--handed-in", "2026-02-07 10:15")
    run_slr("extend", HOMEWORK, EXCUSED, "--excuse")

    print_step(
        "The work is in: some late, some mistaken, a few files damaged. Run and mark it all."
    )
    students.write_submissions(course, Path(DOWNLOAD_FILE))
    run_slr("grade", HOMEWORK, DOWNLOAD_FILE, *["--unconfined"] * unconfined)

    print_step(
        "You would now mark the written question in your browser, with `slr mark`. "
        "The demo enters made-up marks and comments in its place."
    )
    _save_manual_scores(course)

    print_step("One upload was cut off, and gets no score until it is sent again. Export the rest.")
    run_slr("export", HOMEWORK, "--out", OUTPUT_DIRECTORY, "--partial")

    print_step("See what to teach again.")
    run_slr("report", HOMEWORK)

    page = course.get_feedback_path(_select_example_student(course), HOMEWORK)
    return {
        page.relative_to(course.root): "one student's feedback, with each mistake named",
        Path("reports", f"{HOMEWORK}.html"): "the class report",
        Path(OUTPUT_DIRECTORY, "grades.csv"): "the grades, for Canvas to import",
        Path(OUTPUT_DIRECTORY, "feedback.zip"): "everyone's feedback, for Canvas to return",
        Path("source", HOMEWORK, f"{HOMEWORK}.ipynb"): "the homework as its author wrote it",
    }


def _save_manual_scores(course: Course) -> None:
    """Save the written answers' scores and comments in the gradebook, as formgrader does."""
    from slrtools.course.storage.nbgrader_api import open_gradebook

    statuses = StatusResolver(HomeworkState(course, HOMEWORK)).statuses
    with open_gradebook(course) as gradebook:
        for student in STUDENTS:
            if statuses[student.login].state is State.UNMARKED:
                cell = "frost", HOMEWORK, HOMEWORK, student.login
                grade = gradebook.find_grade(*cell)
                grade.manual_score, grade.needs_manual_grade = student.written_answer.score, False
                gradebook.find_comment(*cell).manual_comment = student.written_answer.comment
        gradebook.db.commit()


def _select_example_student(course: Course) -> str:
    """Return a student whose feedback has both named mistakes and errors carried forward."""
    state = HomeworkState(course, HOMEWORK)

    def rank_student(student: str) -> int:
        result = state.get_result(student)
        verdicts = result.verdicts.get(HOMEWORK, {}).values() if result else []
        return sum(v.carried for v in verdicts) * sum(bool(v.mistakes) for v in verdicts)

    return max(course.list_submitters(HOMEWORK), key=rank_student)
