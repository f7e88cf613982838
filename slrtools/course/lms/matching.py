"""What adapters use to match a sender or a path to a student."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from slrtools.course.diagnostics import Code, Diagnostic, DiagnosticError
from slrtools.course.directory import Course
from slrtools.course.roster import Roster, Student, to_id_key, to_name_key
from slrtools.course.spreadsheets import normalize_text
from slrtools.course.storage.attempts import Attempt
from slrtools.course.storage.grade_sheet import GradeSheet, GradeSheetRow

_MAX_NAME_WORD_COUNT = 8


@dataclass(frozen=True)
class MatchContext:
    """What is known during one collection. Its indexes are cached: copy it to rebuild them."""

    course: Course
    homework: str
    roster: Roster
    sheet: GradeSheet
    attempts: list[Attempt]
    test_student_ids: list[str]
    is_enrolment_open: bool
    """Whether the course has no class list, so that whoever submits is a student."""

    @cached_property
    def rows_by_sender(self) -> dict[tuple[str, str], GradeSheetRow]:
        """By origin and sender, as is ``students_by_sender``."""
        return {(self.sheet.origin, row.sender): row for row in self.sheet.rows}

    @cached_property
    def students_by_sender(self) -> dict[tuple[str, str], str]:
        return {(a.origin, a.sender): a.student for a in self.attempts if a.student}

    @cached_property
    def sender_counts_by_name(self) -> Counter[tuple[str, str]]:
        """By origin and name key."""
        senders = {(a.origin, to_name_key(a.sender_name), a.sender) for a in self.attempts}
        return Counter((origin, name) for origin, name, _ in senders)

    @cached_property
    def _students_by_spelling(self) -> dict[str, set[str]]:
        return self.roster.build_index(_list_spellings)

    def require_unique(self, ids: set[str], problem_if_empty: Diagnostic) -> str:
        if len(ids) == 1:
            return min(ids)
        ambiguity = Code.SENDER_AMBIGUOUS.create(students=self.roster.format_alternatives(ids))
        raise DiagnosticError(ambiguity if ids else problem_if_empty)

    def find_students_in_path(self, path: PurePosixPath) -> set[str]:
        """Return the students who fit every id and name in ``path``, or else all it mentions."""
        mentions = [ids for part in self.clean_path(path) for ids in self._find_mentions(part)]
        return (set.intersection(*mentions) or set.union(*mentions)) if mentions else set()

    def clean_path(self, path: PurePosixPath) -> list[str]:
        """Return the parts without the suffix, the homework's name or a browser's copy number."""
        stems = (re.sub(r"(?i)( ?\(\d+\)|-\d)?\.ipynb.*$", "", part) for part in path.parts)
        return [compile_word_pattern(self.homework).sub(" ", stem).strip(" _-") for stem in stems]

    def _find_mentions(self, text: str) -> list[set[str]]:
        words = [word for word in map(normalize_text, re.split(r"[\W_]+", text)) if word]
        spans = {}
        for start in range(len(words)):
            for stop in range(start + 1, min(len(words), start + _MAX_NAME_WORD_COUNT) + 1):
                spelling = "".join(words[start:stop])
                # A short id occurs by chance, as in "homework 3", so it must be the whole text.
                is_distinctive = len(spelling) >= (5 if spelling.isdecimal() else 3)
                ids = self._students_by_spelling.get(to_id_key(spelling))
                if ids and (is_distinctive or stop - start == len(words)):
                    spans[frozenset(range(start, stop))] = ids
        # A mention inside a longer one does not count, as the id "ann" in the name "Ann Doe".
        return [ids for span, ids in spans.items() if not any(span < other for other in spans)]


def compile_word_pattern(word: str) -> re.Pattern[str]:
    """Match ``word`` in any case, unless it is next to a letter or a digit."""
    return re.compile(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", re.IGNORECASE)


def _list_spellings(student: Student) -> list[str]:
    words = student.name.replace(",", " ").split()
    names = ["".join(words[index:] + words[:index]) for index in range(len(words))]
    logins = [id.partition("@")[0] for id in student.ids]
    return [to_id_key(normalize_text(text)) for text in (*student.ids, *logins, *names)]
