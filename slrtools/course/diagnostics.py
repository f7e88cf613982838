"""Every problem, repair and note that is stored or returned, and the one table of their messages.

Logic tests ``Diagnostic.code``, and never the text. Stored files hold the names of codes and of
their values, so renaming either needs a migration; a message can be reworded freely.
"""

import shlex
from collections.abc import Iterable
from enum import Enum, unique
from string import Formatter
from typing import Any

import msgspec

from slrtools.errors import UserError

_ACCEPT = "grade {homework} --accept STUDENT"
_CORRECT = "grade {homework} CORRECTED.ipynb"
_GRADE, _MARK, _RELEASE = "grade {homework}", "mark {homework}", "release {homework}"
_MATCH = "roster --match {homework} {attempt} {student}"


@unique
class Code(Enum):
    """A message template, and optionally the arguments of the ``slr`` command that resolves it.

    ``{name:q}`` is quoted for a shell. A list is joined by commas, or in ``{name:and}`` by "and".
    """

    def __init__(self, template: str, remedy: str = "") -> None:
        self.template, self.remedy = template, remedy

    def create(self, **values: Any) -> "Diagnostic":
        return Diagnostic(self.name, values)

    TEXT = "{text}", _GRADE  # Migrated from a format that stored no code.

    # Release
    RELEASE_MISMATCH = "{cause} Run: slr release {homework:q}", _RELEASE
    NOT_RELEASED = "{homework} has not been released here."
    RELEASE_MISSING = "The released notebook is missing from {release}."
    EDITIONS_DIFFER = "{release} has the data of edition {old}, but {path} has edition {new}."
    GRADEBOOK_MISSING = (
        "{path} is missing, or has no record of {homework}. It holds the manual scores, so restore "
        "it from a backup if you can. If not, start again."
    )
    GRADEBOOK_DIFFERS = "The gradebook and {release} are from different releases."
    TESTS_DIFFER = "The source's tests or points differ from the gradebook's ({grade_ids})."
    SUPPORTING_FILES_DIFFER = (
        "A supporting file in {source} was changed or lost after the release. Restore it, unless "
        "you meant the change."
    )
    VARIANTS_LOST = (
        "Students were given {homework} with the data of edition {edition}, and {path} {condition}."
        " If you moved the course, continue from its backup (slr restore); otherwise restore that "
        "file from the copy that released the notebook, and run slr release again.",
        _RELEASE,
    )
    FILE_WITHHELD = (
        "{file} was left out, because it holds a solution, hidden test or mark scheme, or only one "
        "refers to it. If students need it, remove the region or name it in visible text."
    )

    # Collection. An attempt's problem follows the name of its file.
    SENDER_AMBIGUOUS = "could be from {students}"
    SENDER_NOT_IN_PATH = "holds no student's id or full name"
    SENDER_NOT_ON_ROSTER = "is from {sender}, who is not on the roster"
    USER_NOT_ON_ROSTER = (
        "is from {lms} user {sender}, who is not on the roster (a fresh {sheet} given with --sheet "
        "would add them)"
    )
    SENDER_NOT_IN_SHEET = (
        "is from {lms} participant {sender}, whom no {sheet} identifies (give a fresh one with "
        "--sheet)"
    )
    SENT_FROM_OTHER_ACCOUNT = "was submitted from the account of {students}"
    WOULD_REPLACE_NOTEBOOK = "has no notebook, but would replace one from {student}"
    MAY_BE_OLDER = "differs from the work on file for {student}, and may be older"
    LATE_FLAG_CHANGED = "{lms} now says that {file} is {flag}."
    TEST_STUDENT_IGNORED = "{file} is from {lms}'s Test Student, so it is ignored."
    STATUS_INFERRED = "The {sheet}'s most frequent Status, “{label}”, is taken to mean submitted."
    NOT_DOWNLOADED = "Submitted in {lms}, but in no download so far: {students}."

    # Selecting a submission's notebooks
    FILE_EMPTY = "{file} is empty."
    FILE_NOT_NOTEBOOK = "{file} is {file_type}, not a notebook."
    FILE_DAMAGED = "{file} is damaged or is not a notebook ({error})."
    FILE_NOT_FORMAT_4 = "{file} is not a notebook in format 4, which Jupyter has saved since 2015."
    FILE_TOO_DEEP = "{file} is nested more than {limit} levels deep."
    FILE_TOO_LONG = "{file} has more than {limit:,} {unit}."
    FILE_IS_FEEDBACK = "{file} is feedback that was returned to a student, not their work."
    FILE_IS_OTHER_HOMEWORK = "{file} is another homework, {homework}."
    FILE_UNRECOGNIZED = "{file} does not look like this homework."
    FILE_NOT_USED = "{cause} It was not used."
    FILE_RECOGNIZED = "{file} was recognised as {expected}."
    FILE_REDUNDANT = "{files} held no other work, and was not used."
    NO_NOTEBOOK = "No notebook was submitted."
    NOTEBOOK_MISSING = "{notebook}.ipynb was not submitted, so it earns nothing."
    TOO_MANY_FILES = "More than {limit:,} files were submitted."
    TOO_LARGE = (
        "{file} ({size:.3g} MB) takes the submission past its limit of {limit:g} MB (file_mb in "
        "course.toml)."
    )
    CONFLICTING_FILES = (
        "{files:and} hold different work. Say which one counts, as in: slr grade {homework:q} "
        "--accept {example:q}",
        _ACCEPT,
    )

    # Repairs, which the student and the instructor both read
    IN_NOTEBOOK = "{notebook}: {repair}"
    BYTE_ORDER_MARK = "The file began with a byte-order mark, which was skipped."
    LINE_ENDINGS = "Windows line endings were converted."
    OTHER_KERNEL = "The notebook named another kernel; the course's own was used."
    METADATA_LOST = (
        "Cells had lost their grading labels, and were recognised by text and position: {names}."
    )
    CELLS_DELETED = "Deleted cells were put back: {names}."
    CELLS_MOVED = "Moved cells were put back in order: {names}."
    CELLS_RETYPED = "Cells that had been changed to another type were changed back: {names}."
    CELLS_RESTORED = "Locked cells differed from the released ones, and were restored: {names}."
    CODE_EXTRACTED = (
        "Work typed into a cell that is not for answers was given a cell of its own: {names}."
    )
    CELLS_COPIED = "Cells had been copied or split; what differed was kept, in order: {names}."
    TEXT_MERGED = "Text written beside an answer cell was moved into it: {names}."
    ANSWER_MOVED_UP = "An answer was below its test, and was moved above it: {names}."
    STUB_DISABLED = "A placeholder that was left beside the answer was switched off: {names}."
    COLAB_DISABLED = "Lines that work only in Colab were switched off: {names}."
    INSTALL_SKIPPED = (
        "Nothing is installed during marking, so lines that install were skipped: {names}."
    )
    IMPORT_DISABLED = (
        "Libraries that are not installed here, and are never used, were left out: {names}."
    )
    INPUT_EMPTY = "Nobody can type during marking, so input() was given an empty line: {names}."
    CELL_RUN_EARLY = (
        "A cell was out of order, and was also run where it is first needed, to set: {names}."
    )
    ID_MOVED = "The student id was typed into the set-up cell, and was moved to its own."
    ACCEPTED = "Your instructor had this marked as it is."
    ACCEPTED_OTHER_EDITION = "It has other data than were released, so it is marked by hand."
    CELL_STOPPED = "{cell} {reason}."

    # Ambiguities, which need a review if they may have cost points
    USES_INPUT = "The answer for “{test}” depends on what the student typed at an input() prompt."
    CONFLICTING_ATTEMPTS = (
        "There is more than one attempt, and they set {name} in different ways. Run from top to "
        "bottom, they do not pass “{test}”."
    )
    TEST_EDITED = "The test “{test}” was edited: the answer may be in the edit."
    ANSWER_IN_OTHER_CELL = (
        "The answer cell “{answer}” is gone, and another cell sets {name}: that may be the answer, "
        "in the wrong position."
    )
    ANSWER_IN_TEXT_CELL = (
        "“{answer}” is blank, and a cell of text sets {name}: that may be the answer, in a cell "
        "that does not run."
    )
    ANSWERS_MERGED = (
        "Answer cells seem to have been merged into one, which sets {name} more than once: one "
        "answer may be hiding another."
    )
    NAME_SET_LATER = (
        "The answer for “{test}” needs {name}, which is set only by a cell further down: the "
        "notebook may have been run out of order."
    )
    CELLS_UNIDENTIFIED = (
        "Cells were moved and have also lost their labels, so it is not certain which cell answers "
        "which question, and some answers do not earn full marks."
    )
    ORDER_CHANGED = (
        "Moved cells were put back in order, and some answers do not earn full marks: they may "
        "depend on the student's own order."
    )

    # Scoring
    IMPORT_FAILED = (
        "An import fails here ({error}), and may have worked for the student. If so, install the "
        "library and run: slr grade {homework:q} --everyone."
    )
    ACCESS_FAILED = (
        "A file, download or process pool is unavailable here ({error}), and may not have been for "
        "the student. If so, correct {cell} (in submitted/, or in source/ if the line is yours) "
        "and grade again."
    )
    SAVED_ANSWERS_BETTER = (
        "{cause}, and the answers saved in the file for {grade_ids} are better than those that it "
        "now gives."
    )
    CODE_REPAIRED = "The notebook's code was repaired"
    ID_CHANGED = "The id was changed after the notebook was last run"
    SEVERAL_IDS = "The notebook loads the data of more than one id. Leave one, and grade again."
    NO_ID = (
        "The notebook holds work, but no student id reached the set-up cell, so its data are "
        "unknown. Put the id that the student used in its student_id cell, and grade again."
    )
    OTHER_EDITION = (
        "The notebook holds other data (edition {found}) than were released here ({expected}), so "
        "no key applies to it. It may be from another term. If it is the notebook that you posted, "
        "restore frozen/{homework}.json from the copy of the course that released it, and release "
        "again."
    )
    KEY_FAILED = "{error}. Correct the key, and grade again.", _CORRECT
    INTERNAL_ERROR = (
        "slrtools failed on this submission ({error}). Save the notebook again from JupyterLab and "
        "collect that, and report the error.",
        _CORRECT,
    )
    CORRECT_OR_ACCEPT = (
        "Get a corrected file and name it for them (`slr grade {homework:q} {file:q}`), or "
        "{effect}: slr grade {homework:q} --accept {student:q}",
        _ACCEPT,
    )

    # A grading run
    AUTO_SCORE_CHANGED = "automatic score {old:g} → {new:g} because {causes:and} ({changes})"
    CAUSE_SUBMISSION = "the submission changed"
    CAUSE_KEY = "a key, test or supporting file changed"
    CAUSE_SETTINGS = "the limits or nbgrader's configuration changed"
    CAUSE_CODE = "slrtools changed"
    CAUSE_REGRADE = "it was graded again"
    AUTO_SCORE_HIDDEN = (
        "the manual score of {manual_score:g} for {question} hides an automatic score that "
        "{change}. Keep or remove it with slr mark"
    )
    ANSWER_REWRITTEN = "{question} was rewritten after it was marked by hand"
    ANSWER_MAYBE_REWRITTEN = "{question} may have been rewritten after it was marked by hand"
    MANUAL_SCORE_LOST = (
        "{question} last had {score}, and this gradebook says otherwise. Enter it again with slr "
        "mark, or restore the newer gradebook"
    )
    MANUAL_SCORE_MAYBE_LOST = "{question} may have had another manual score in a newer gradebook"
    PREPROCESSORS_UNUSED = "slr grade runs its own stages, not Autograde.autograde_preprocessors."
    LATE_PLUGIN_UNUSED = "nbgrader's late penalties are not applied. Set [late] in course.toml."
    FEEDBACK_FAILED = "The feedback for {student} could not be written: {error}"
    STALE_OUTPUTS = (
        "These files show better answers than they give when run from top to bottom, and their "
        "feedback says so: {students}."
    )

    # Status
    NOT_GRADED = "", _GRADE
    SUBMISSION_CHANGED = "Files have changed since they were graded.", _GRADE
    HOMEWORK_CHANGED = "The homework has changed since grading.", _GRADE
    SETTINGS_CHANGED = "The limits or nbgrader's configuration have changed since grading.", _GRADE
    RECORDS_DISAGREE = (
        "The gradebook, history/ and autograded/ are not from the same grading: one was lost, "
        "restored or replaced.",
        _GRADE,
    )
    UNMARKED = "{grade_ids}", _MARK
    REGRADE_HIDDEN = (
        "A manual score hides a regrade: {changes}. Save it again to keep it, or clear it.",
        _MARK,
    )
    UNRESOLVED_ATTEMPT = "The unresolved file {file} may be their latest work."
    # STUDENT is a placeholder, so that pasting the command cannot accept a draft.
    DRAFT_ATTEMPT = (
        "{lms}'s {sheet} says “{label}”, so this copy may not be what they meant to submit. "
        "Collect a fresh download and {sheet}, ignore this copy with `slr roster --ignore "
        "{homework:q} {attempt}`, or confirm it.",
        "roster --match {homework} {attempt} STUDENT",
    )
    REVISED_ATTEMPT = (
        "{lms} says that they changed their work on {time}, after the copy on file. Collect a "
        "fresh download, or confirm this copy.",
        _MATCH,
    )
    SUPERSEDED_ATTEMPT = (
        "submitted/ holds their earlier attempt {earlier}, not the latest, {attempt}. Say which "
        "one counts.",
        _MATCH,
    )
    FILES_ALTERED = (
        "Their files in submitted/ are no longer those that they sent. Unless you edited them, put "
        "the originals back with `slr roster --match {homework:q} {attempt} {student:q}` and grade "
        "again."
    )
    COLLECTED_WORK_LOST = (
        "Their directory in submitted is gone. Collect the download again to restore it.",
        "grade {homework} DOWNLOAD",
    )
    GRADED_WORK_LOST = (
        "Their work was graded, and its directory in submitted is gone. Restore it or, if it is "
        "meant to be gone, delete their directory in autograded too."
    )
    ID_OF_CLASSMATE = "The id typed, “{typed_id}”, belongs to {owner}."
    ID_SHARED = "More than one student typed the id “{typed_id}”, so they share data."
    ID_SELECTS_SAME_DATA = (
        "{student} typed “{typed_id}”, which is not their id and selects the same data as {others}."
    )
    ID_SELECTS_SAME_ANSWERS = "{cause} Their answers are the same too."
    ACCEPT_ID = "To let their score count: slr grade {homework:q} --accept {student:q}", _ACCEPT

    # Lateness
    NO_TIME_ZONE = "The LMS's times have no zone: set time_zone in course.toml."
    TIMESTAMP_UNREADABLE = "timestamp.txt cannot be read: {error}"
    DUE_TIME_UNREADABLE = (
        "Their due date in {lms}, “{text}”, cannot be read. Give the {sheet} in English, or run "
        "`slr extend {homework:q} {student:q} --until TIME`."
    )
    TIME_UNKNOWN = "The time of this attempt is unknown. {hint}"
    LATE_TIME_UNKNOWN = "{lms} says late but not when, which {purpose} needs. {hint}"
    NO_DEADLINE = "{cause} Put {homework} under [deadlines] in course.toml too."
    TIME_REQUIRED = "{cause}", "extend {homework} {student} --handed-in TIME"
    LMS_MAY_DEDUCT = (
        "Late, and {lms} may deduct for that too. Under [late] in course.toml, set lms_deducts = "
        "true if it does, or false if it does not."
    )

    # Export
    COLUMN_SELECTED = "The grades go in the column “{column}”."
    NO_MAXIMUM = "The sheet gives no maximum, so the scores are out of {max_score}."
    SCORES_SCALED = "Scores out of {max_score} are scaled to {lms}'s {lms_max_score}."
    NOT_IN_SHEET = "{student} is not in the sheet: enter “{result}” by hand."
    EXCUSE_BY_HAND = "{student} is excused: {hint}"
    EXCUSED_IN_LMS = (
        "{student} is excused in {lms}, so their {grade} is left out. If that has changed, give a "
        "fresh {sheet} with --sheet."
    )
    GRADE_CLIPPED = "{student} has {grade}, which is cut to fit {lms}'s range."
    GRADE_LOCKED = "{student} has a locked grade, which {lms} skips. Unlock it, then upload."
    GRADE_REPLACED = "{student} has {old} in the sheet, replaced by {new}."
    ZERO_WITHHELD = "Spared a zero: {students}. {cause}"
    TERM_ZERO_WITHHELD = (
        "Spared a zero for {homework}, which is left out of their total: {students}. {cause}"
    )
    EXEMPT_IN_LMS = "{lms}'s {sheet} has “{cell}” for them."
    DEADLINE_OPEN = "They still have time."
    DOWNLOAD_OUTDATED = (
        "The last download is older than their deadline, so they may have submitted since. "
        "Download again, and run `slr grade {homework:q} DOWNLOAD`."
    )
    ATTEMPT_NOT_COLLECTED = (
        "{lms}'s {sheet} says “{label}”, but no file is collected. Get their work from {lms}, and "
        "run `slr grade {homework:q} DOWNLOAD`."
    )
    ATTEMPT_MAY_BE_THEIRS = "An unresolved file may be theirs."
    NO_FILE_IN_LMS = "{student} has no file on {lms}: send them {path}."
    FEEDBACK_TYPE_UNSUPPORTED = (
        "{lms} would give {student} their feedback as a {suffix} file, which would not open, so it "
        "is left out. Attach {path} {hint}."
    )
    FEEDBACK_WITHHELD = (
        "Explanations and right values that would reveal a shared answer are withheld from "
        "{pages}, because {students} can still submit. After {time}, run `slr export {homework:q}` "
        "again and return the full feedback."
    )
    EARLIER_EXPORT_KEPT = (
        "The earlier {file} has grades that this one lacks, so that export is kept in {directory}."
    )


class Diagnostic(msgspec.Struct, frozen=True):
    """A ``Code`` with the values of its template. ``str()`` gives the message."""

    name: str = msgspec.field(name="code")
    values: "dict[str, str | int | float | Diagnostic | list[str | Diagnostic]]"

    def __post_init__(self) -> None:
        if self.name not in Code.__members__:
            raise ValueError(f"{self.name!r} is not a diagnostic code")

    def __hash__(self) -> int:
        return hash(msgspec.json.encode(self))

    def __str__(self) -> str:
        return _MessageFormatter().format(self.code.template, **self.values).rstrip()

    @property
    def code(self) -> Code:
        return Code[self.name]

    def get_remedy(self, homework: str) -> tuple[str, ...]:
        values = self.values | {"homework": homework}
        return tuple(word.format_map(values) for word in self.code.remedy.split())


class DiagnosticError(UserError):
    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(str(diagnostic))
        self.diagnostic = diagnostic


class _MessageFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return (" and " if format_spec == "and" else ", ").join(map(str, value))
        return shlex.quote(value) if format_spec == "q" else format(value, format_spec)


def format_messages(diagnostics: Iterable[Diagnostic]) -> str:
    return " ".join(map(str, diagnostics))


def migrate_messages(stored: object) -> list[object]:
    """Convert a stored message, or a list of them, to a list of ``Code.TEXT`` documents."""
    texts = msgspec.convert([stored] if isinstance(stored, str) else stored, list[str])
    return [{"code": Code.TEXT.name, "values": {"text": text}} for text in texts if text]
