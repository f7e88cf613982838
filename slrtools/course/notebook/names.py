"""Static analysis of the names that a cell's code defines and uses."""

import ast
import builtins
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

_PREDEFINED = {*dir(builtins), "display", "get_ipython", "In", "Out", "_"}
_MAGIC = re.compile(r"^([ \t]*)(?:%%?[A-Za-z]|![^=]).*", re.MULTILINE)
_IMPORT = re.compile(r"^(from +\S+ +)?import ", re.MULTILINE)
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass
class NameUsage:
    defined: set[str] = field(default_factory=set)
    used: set[str] = field(default_factory=set)
    """Read when the code runs, before the code has defined them."""
    deferred: set[str] = field(default_factory=set)
    """Read only when a function that the code defines is called."""


def parse_code(code: str) -> list[ast.stmt] | None:
    """Parse ``code``, with ``pass`` for each IPython magic. Return None if it is not Python."""
    for text in (code, _MAGIC.sub(r"\1pass", code)):
        with suppress(*_PARSE_ERRORS), warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body
    return None


@lru_cache(maxsize=512)
def split_statements(code: str) -> list[str] | None:
    """Return the text of each top-level statement, with the comments above it."""
    if (body := parse_code(code)) is None:
        return None
    lines, ends = code.split("\n"), sorted({statement.end_lineno or 0 for statement in body})
    return ["\n".join(lines[start:end]).strip("\n") for start, end in pairwise([0, *ends])]


def is_import(statement: str) -> bool:
    return bool(_IMPORT.search(statement))


@lru_cache(maxsize=512)
def analyze_names(code: str) -> NameUsage:
    names = NameUsage()
    try:
        for statement in parse_code(code) or []:
            _collect_names(statement, names)
    except RecursionError:
        return NameUsage()
    deferred = names.deferred - names.defined - _PREDEFINED
    return NameUsage(names.defined, names.used - _PREDEFINED, deferred)


def _collect_names(node: ast.AST, names: NameUsage) -> None:
    match node:
        case ast.Name(name, ast.Store()) | ast.ExceptHandler(name=str(name)):
            names.defined.add(name)
        case ast.Name(name) | ast.AugAssign(target=ast.Name(name)):
            names.used |= {name} - names.defined
        case ast.alias(name, alias):
            names.defined.add(alias or name.partition(".")[0])
    if isinstance(node, _COMPREHENSIONS):
        names.used |= _find_free_names(node) - names.defined
    elif isinstance(node, _DEFINITIONS | ast.Lambda):
        names.deferred |= _find_free_names(node)
        if isinstance(node, _DEFINITIONS):
            names.defined.add(node.name)
    else:
        children = list(ast.iter_child_nodes(node))
        # An assignment evaluates its value before its targets.
        for child in children[::-1] if isinstance(node, ast.Assign | ast.AnnAssign) else children:
            _collect_names(child, names)


def _find_free_names(scope: ast.AST) -> set[str]:
    used, bound = set[str](), set[str]()
    for node in ast.walk(scope):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, _DEFINITIONS | ast.ExceptHandler) and node.name:
            bound.add(node.name)
    return used - bound
