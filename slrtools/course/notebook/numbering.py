"""Parse the question number in a heading. Every page and message uses that number."""

import re
from typing import NamedTuple

_NUMBER = r"\d+(?:\.\d+)*(?:[a-z]\b|\([a-z]\))?"
_QUESTION_HEADING = re.compile(
    rf"(?:question|problem|exercise|task|q)\.? ?#?(?P<number>{_NUMBER})", re.IGNORECASE
)
# Any other word, or none, numbers a heading only before a separator: "3. Slope", "Aufgabe 3: …".
_NUMBERED_HEADING = re.compile(rf"(?:[^\W\d]+ )?(?P<number>{_NUMBER})(?=[.:)](?!\d)|$| [-–—(])")


class HeadingNumber(NamedTuple):
    number: str
    """Such as "2b"."""
    label: str
    """Such as "Question 2b"."""
    is_question: bool
    """False if the heading may number a part of the homework instead: "Part 2", "2. Fitting"."""


def parse_heading_number(heading: str) -> HeadingNumber | None:
    """Return the number that starts ``heading``, which is plain text or Markdown."""
    text = " ".join(heading.replace("*", "").strip("_ ").split())
    if not (match := _QUESTION_HEADING.match(text) or _NUMBERED_HEADING.match(text)):
        return None
    label = f"Question {match[0]}" if match[0] == match["number"] else match[0]
    return HeadingNumber(match["number"], label, match.re is _QUESTION_HEADING)
