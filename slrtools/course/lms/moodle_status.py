"""Parsing of the translated Status cells in Moodle's grading worksheet.

A Status cell is a list of segments joined by " - ". The first is the status of the latest attempt,
and the last is the extension, if there is one.
"""

import re
from collections import Counter
from datetime import datetime

from slrtools.course.spreadsheets import normalize_text
from slrtools.course.storage.grade_sheet import LmsStatus
from slrtools.course.timestamps import parse_localized_time

# The strings submissionstatus_submitted and submissionstatus_reopened of Moodle's language packs.
_TRANSLATIONS = {
    "ar": ("مسلمة للتقييم", "أُعيد فتحه"),
    "de": ("Zur Bewertung abgegeben", "Erneut geöffnet"),
    "en": ("Submitted for grading", "Reopened"),
    "es": ("Enviado para calificar", "Reabierto"),
    "fr": ("Remis pour évaluation", "Rouvert"),
    "gl": ("Entregado para cualificacións", "Reaberto"),
    "it": ("Consegnato per la valutazione", "Riaperto"),
    "ja": ("評定のために提出済み", "再オープン"),
    "nl": ("Opdracht ingestuurd om te beoordelen", "Heropend"),
    "pt": ("Submetido para avaliação", "Reaberta"),
    "ru": ("Отправлено для оценивания", "Возобновлено"),
    "tr": ("Not verilmesi için gönderildi", "Tekrar açıldı"),
    "zh_cn": ("已提交请评分", "重新开启"),
    "zh_tw": ("已經繳交等待評分", "已經重新開啟"),
}
_KNOWN_STATUSES = {
    normalize_text(label): status
    for labels in _TRANSLATIONS.values()
    for label, status in zip(labels, (LmsStatus.SUBMITTED, LmsStatus.REOPENED), strict=True)
}
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")


def get_status_label(cell: str) -> str:
    """Return the first segment of ``cell``."""
    return re.split(r" -(?: |$)", cell)[0]


def get_known_status(label: str) -> LmsStatus | None:
    """Return the status that ``label`` identifies without reference to other rows."""
    # "Draft (not submitted)" keeps its parentheses in translation, and no other status has any.
    is_draft = re.search(r"[(（]", label)
    return LmsStatus.DRAFT if is_draft else _KNOWN_STATUSES.get(normalize_text(label))


def infer_submitted_label(attempt_labels: list[str]) -> str | None:
    """Return the most frequent unknown label, unless it is tied or a known label means submitted.

    ``attempt_labels`` has the status label of each row that has a submission time.
    """
    if LmsStatus.SUBMITTED in map(get_known_status, attempt_labels):
        return None
    counts = Counter(label for label in attempt_labels if not get_known_status(label))
    modes = [label for label, count in counts.items() if count == max(counts.values())]
    return modes[0] if len(modes) == 1 else None


def get_extension_text(cell: str) -> str:
    """Return the extension segment of ``cell``, which is the only one that contains a year."""
    segments = cell.rstrip("- ").split(" - ")
    start = next((index for index, text in enumerate(segments) if _YEAR.search(text)), None)
    return "" if start is None else " - ".join(segments[start:])


def parse_embedded_time(text: str) -> datetime | None:
    """Parse the date at the end of ``text``, after a prefix that contains no digit."""
    # The word before the first digit is part of the date in "February 8, 2027".
    matches = (re.search(pattern, text) for pattern in (r"[^\W\d]+,? \d.*", r"\d.*"))
    return next(filter(None, (parse_localized_time(match[0]) for match in matches if match)), None)
