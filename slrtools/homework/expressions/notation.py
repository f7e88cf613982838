r"""Rewrites Unicode and LaTeX mathematics in one linear notation.

That notation has ``+ - * / ^``, brackets, ``|``, ``√``, ``\frac`` and ``\root``. A name in it may
have Greek letters, combining accents and ``_{subscripts}``. The sum Σxᵢyᵢ is the name ``∑_{xy}``.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from slrtools.homework.conversion import AnswerFormatError

BAR, HAT, TILDE = "\N{COMBINING MACRON}", "\N{COMBINING CIRCUMFLEX ACCENT}", "\N{COMBINING TILDE}"
ACCENT_NAMES = {BAR: "bar", HAT: "hat", TILDE: "tilde"}
GREEK_NAMES = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξοπρστυφχψω"
}
GREEK_NAMES |= {letter.upper(): name.title() for letter, name in GREEK_NAMES.items()}


def _expand_keys(replacements: dict[str, str]) -> dict[str, str]:
    """Expand each space-separated key of ``replacements`` to one entry for each of its items."""
    return {item: target for items, target in replacements.items() for item in items.split()}


_CHARACTERS = _expand_keys(
    {
        "‐ ‑ ‒ – — ― − ⁃ ˗ ➖ ⸺ ⸻": "-",
        "× · ⋅ ∙ • ∗ ⁎ ✕ ✖ ⨯ ⨉": "*",
        "÷ ⁄ ∕ ⧸ ᐟ": "/",
        "∣": "|",
        "′": "'",
        "Σ": "∑",
        "ß": "β",
        "∛": r"\sqrt[3]",
        "∜": r"\sqrt[4]",
        "\N{COMBINING OVERLINE}": BAR,
        "\N{INVISIBLE TIMES} $ ~": " ",
    }
)
_ACCENT_COMMANDS = _expand_keys({"bar overline": BAR, "hat widehat": HAT, "tilde widetilde": TILDE})
_FONT_COMMANDS = "mathrm mathit mathbf mathsf mathbb boldsymbol text textrm textit operatorname"
_COMMANDS = (
    {name: letter for letter, name in GREEK_NAMES.items()}
    | {f"var{GREEK_NAMES[letter]}": letter for letter in "εθρφ"}
    | {name: f" {name} " for name in ("ln", "log", "exp")}
    | {name: rf"\{accent}" for name, accent in _ACCENT_COMMANDS.items()}
    | {f"{size}{side}": "" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")}
    | _expand_keys(
        {
            "left right middle limits nolimits displaystyle textstyle rm": "",
            "quad qquad , ; : ! ( ) [ ]": " ",
            "cdot times ast": "*",
            "div": "/",
            "frac dfrac tfrac cfrac": r"\frac ",
            "sqrt": "√",
            "root": r"\root",
            "sum Sigma": "∑",
            "partial": "∂",
            "ell": "l",
            "prime": "'",
            "gt": ">",
            "lt": "<",
            "mid vert lvert rvert": "|",
            "{ lbrace lbrack": "(",
            "} rbrace rbrack": ")",
            _FONT_COMMANDS: r"\font",
        }
    )
    | {" ": " ", "_": "_"}
)
_ESCAPE_LETTERS = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))
_LETTER = r"[^\W\d_]"
_ACCENT = f"[{''.join(ACCENT_NAMES)}]"
_SUMMAND_FACTOR = r"([a-hj-zA-Z])(?:_\{i\}|_?i)?(?:\^(?:\{(\d)\}|\((\d)\)|(\d)(?![\d.])))?"
_SUMMAND = rf"(?:{_SUMMAND_FACTOR} ?(?:\* ?(?=[a-zA-Z]_\{{?i))?)++"


def normalize_notation(text: str, symbols: Sequence[str]) -> str:
    """Return ``text`` in the linear notation, with single spaces and no enclosing punctuation."""
    text = _restore_backslashes(text, symbols)
    _check_line_breaks(text)
    text = _convert_latex(" ".join(_convert_unicode(text).split()))
    text = re.sub(r"(?<![a-zA-Z_])(?:np|numpy|math|sp|sym|sympy)\.(e\b|E\b)?", _drop_module, text)
    text = re.sub(r" ?([_^]) ?", r"\1", " ".join(text.split()).replace("**", "^"))
    # S^2_{xy} is S_{xy}^2.
    text = re.sub(r"(\^(?:\d|\(\d\)|\{[^{}]*\}))(_(?:\{[^{}]*\}|\w))", r"\2\1", text)
    return _convert_sums(text).lstrip(" `“‘").rstrip(" `”’.,;")


def _drop_module(match: re.Match[str]) -> str:
    return " exp(1)" if match[1] else " "


def _restore_backslashes(text: str, symbols: Sequence[str]) -> str:
    r"""Undo the escapes of a string that was not raw, in which \frac begins with a form feed."""

    def restore_command(match: re.Match[str]) -> str:
        name = _ESCAPE_LETTERS[match[1]] + match[2]
        is_line_break = name == "nu" and "u" in symbols and "nu" not in symbols
        is_whitespace = match[1] in "\n\r\t" and (name not in _COMMANDS or is_line_break)
        return match[0] if is_whitespace else f"\\{name}"

    return re.sub(f"([{''.join(_ESCAPE_LETTERS)}])([a-zA-Z]+)", restore_command, text)


def _check_line_breaks(text: str) -> None:
    """Reject text from a browser, which copies each part of a fraction or power as a line."""
    is_rendered = re.search("[\U0001d400-\U0001d7ff\N{PLANCK CONSTANT}\N{ZERO WIDTH SPACE}]", text)
    if is_rendered and re.search(r"[\w)\]}][^\w\n+*/=−-]*\n\s*[\w(\[{]", text):
        raise AnswerFormatError(
            "Copying has put the parts of this formula on separate lines, without its fraction "
            "bars and powers. Write it on one line, with / and ^, as in (a + b)^2/c."
        )


def _convert_unicode(text: str) -> str:
    text = "".join(filter(_is_significant, text))
    # Spacing accents, which NFKD would detach from their letters. ˆ is also typed for ^.
    text = re.sub(rf"({_LETTER})[¯ˉ‾]|[¯ˉ‾] ?({_LETTER})", rf"\1\2{BAR}", text)
    text = re.sub(r"ˆ(?=[\d({])", "^", text).replace("ˆ", HAT)
    text = re.sub("⁄(?=[¹²³⁴-⁹])", "ᐟ", text)
    text = "".join(
        _convert_run("".join(run), tag) for tag, run in groupby(text, _get_decomposition_tag)
    )
    return text.translate(str.maketrans(_CHARACTERS))


def _is_significant(character: str) -> bool:
    """Return whether ``character`` is visible or an operator, unlike a joiner or direction mark."""
    if character in "\N{INVISIBLE TIMES}\N{INVISIBLE PLUS}":
        return True
    is_selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    return unicodedata.category(character) != "Cf" and not is_selector


def _get_decomposition_tag(character: str) -> str:
    """Return the compatibility decomposition tag of ``character``, such as ``<sub>``."""
    # U+141F serves as the superscript slash that Unicode lacks.
    return "<super>" if character == "ᐟ" else unicodedata.decomposition(character).split(" ")[0]


def _convert_run(run: str, tag: str) -> str:
    text = unicodedata.normalize("NFKD", run)
    match tag:
        case "<super>":
            return f"^({text})"
        case "<sub>":
            # Unicode has no subscript y, so Sₓᵧ is written with a subscript gamma.
            return f"_{{{text.replace('γ', 'y')}}}"
        case "<fraction>":
            return re.sub(r"(\d+)⁄(\d+)", r"\\frac{\1}{\2}", text)
    return text


def _convert_latex(text: str) -> str:
    text = re.sub(r"\\(?:begin|end)\{equation\*?\}", " ", text)
    text = re.sub(r"\\sqrt ?\[", r"\\root[", text)
    text = re.sub(r"\\+([a-zA-Z]+|[ -~])", _convert_command, text)
    text = re.sub(r"\\font ?\{ ?(\w+) ?\}", r"\1", text).replace(r"\font", " ")
    text = re.sub(
        rf"\\({_ACCENT}) ?(?:({_LETTER})|\{{ ?({_LETTER})((?:\w|_\{{\w+\}})*+) ?\}})",
        _attach_accent,
        text,
    )
    text = re.sub(rf"\{{({_LETTER}{_ACCENT}?)\}}(?= ?_)", r"\1", text)
    return re.sub(r"\\frac +(\w)(\d)", r"\\frac{\1}{\2}", text)


def _convert_command(match: re.Match[str]) -> str:
    if match[1] not in _COMMANDS:
        raise AnswerFormatError(
            f"The LaTeX command \\{match[1][:20]} is not supported. "
            "Write the formula with + - * / ^ and brackets."
        )
    return _COMMANDS[match[1]]


def _attach_accent(match: re.Match[str]) -> str:
    r"""Make the rest of the accented group a subscript, so that \overline{xy} stays one name."""
    rest = re.sub(r"[_{}]", "", match[4] or "")
    return (match[2] or match[3]) + match[1] + (f"_{{{rest}}}" if rest else "")


def _convert_sums(text: str) -> str:
    """Rewrite each sum of a monomial as a name: Σxᵢ² is ``∑_{xx}``."""

    def convert_sum(match: re.Match[str]) -> str:
        factors = re.findall(_SUMMAND_FACTOR, match[0])
        letters = (letter * int("".join(power) or 1) for letter, *power in factors)
        return f" ∑_{{{''.join(sorted(letters))}}} "

    text = re.sub(r"∑(?:_i|_\{i(?: ?= ?1)?\})(?:\^(?:n|\{n\}|\(n\)))?", "∑ ", text)
    return re.sub(rf"∑ *(?:{_SUMMAND}|[({{] ?{_SUMMAND}[)}}])(?![_^])", convert_sum, text)
