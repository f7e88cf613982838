"""nbgrader's private regions of a cell: solutions, hidden tests and mark schemes."""

import re

SOLUTION, HIDDEN = "SOLUTION", "HIDDEN TESTS"
_MARKER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
_MISSPELT_MARKER = re.compile(r"\s*[#=]+\s*(begin|end)[\s_-]*(solution|hidden|mark)", re.IGNORECASE)


def _compile_pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"^([ \t]*).*BEGIN {name}.*\n((?:.*\n)*?).*END {name}.*", re.MULTILINE)


def extract_region(source: str, name: str) -> str:
    return "".join(match[2] for match in _compile_pattern(name).finditer(source))


def remove_region(source: str, name: str, stub: str = "") -> str:
    return _compile_pattern(name).sub(lambda match: match[1] + stub, source).rstrip()


def has_private_region(text: str) -> bool:
    return any(boundary == "BEGIN" for boundary, _ in _MARKER.findall(text))


def find_marker_error(source: str) -> str:
    """Describe the first misspelt or unpaired marker, if any. nbgrader misses some of these."""
    open_name = ""
    for line in source.splitlines():
        match _MARKER.findall(line):
            case [] if _MISSPELT_MARKER.match(line):
                return f"“{line.strip()}” is not a marker as nbgrader spells it"
            case [("BEGIN", name)] if not open_name:
                open_name = name
            case [("END", name)] if name == open_name:
                open_name = ""
            case [("END", name)] if not open_name:
                return f"END {name} has no BEGIN {name}"
            case [_, *_]:
                break
    return f"BEGIN {open_name} has no END {open_name}" if open_name else ""
