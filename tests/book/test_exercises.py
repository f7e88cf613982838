"""After Run All, a reader can enter the solutions of a chapter's exercises in any order."""

import ast
import builtins
import symtable
from functools import cache
from itertools import pairwise

import pytest

from slrtools.homework.notices import Notice
from slrtools.publishing.source import DirectiveBlock, find_code_cells, parse_blocks
from tests.support.book import CHAPTER_NAMES, read_page_source


@cache
def read_chapter(name):
    """Return the chapter's code, and each exercise as its title, own code and solution code."""
    blocks = parse_blocks(read_page_source(name))
    exercises = [
        (block.title, join_code([block]), join_code([solution]))
        for block, solution in pairwise(blocks)
        if isinstance(block, DirectiveBlock) and block.name == "exercise"
    ]
    return join_code(blocks), exercises


def join_code(blocks):
    return "\n".join(cell.code for cell in find_code_cells(blocks))


def list_statements(code):
    return [ast.unparse(node) for node in ast.parse(code).body]


def find_assigned_names(code):
    """Return the names that `code` assigns. Imports are idempotent, so they are excluded."""
    symbols = symtable.symtable(code, "cell", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}


def find_global_references(table):
    names = {
        symbol.get_name()
        for symbol in table.get_symbols()
        if symbol.is_global() and symbol.is_referenced()
    }
    return names.union(*map(find_global_references, table.get_children()))


def find_input_names(code):
    """Return the global names that `code` uses before it assigns them."""
    inputs, defined = set(), set(vars(builtins))
    for statement in list_statements(code):
        if statement.startswith(("for ", "with ")):
            defined |= find_assigned_names(statement)
        inputs |= find_global_references(symtable.symtable(statement, "cell", "exec")) - defined
        defined |= find_assigned_names(statement)
    return inputs


@pytest.mark.parametrize("name", CHAPTER_NAMES)
def test_solution_inputs_are_not_assigned_by_other_exercises(name):
    _, exercises = read_chapter(name)
    conflicts = []
    for index, (title, _, solution) in enumerate(exercises):
        inputs = find_input_names(solution)
        for other_index, (other_title, other_code, other_solution) in enumerate(exercises):
            # An earlier exercise's own code has run before the solution in the book as well.
            later_code = f"{other_solution}\n{other_code if other_index > index else ''}"
            if other_index != index and (shared := inputs & find_assigned_names(later_code)):
                conflicts.append((title, other_title, shared))
    assert conflicts == []


@pytest.mark.parametrize("name", CHAPTER_NAMES)
def test_practice_exercises_assign_no_common_name(name):
    _, exercises = read_chapter(name)
    assigned = [find_assigned_names(code) for _, code, _ in exercises if "Practice(" in code]
    # `draw` and `_` are passed to Practice when they are defined, and never looked up again.
    assert set.intersection(*assigned) <= {"draw", "_"}


@pytest.mark.parametrize("name", CHAPTER_NAMES)
def test_practice_solutions_pass_checks_in_either_order(name, monkeypatch):
    chapter_code, exercises = read_chapter(name)
    practices = [(code, solution) for _, code, solution in exercises if "Practice(" in code]
    assert len(practices) >= 2
    notices = []
    monkeypatch.setattr(Notice, "show", lambda notice: notices.append(notice))

    # Only the body's imports are run, so an exercise that uses one of its variables fails.
    imports = [
        line for line in list_statements(chapter_code) if line.startswith(("import ", "from "))
    ]
    namespace = {}
    exec("\n".join([*imports, *(code for code, _ in practices)]), namespace)

    for _, solution in [*practices, *reversed(practices)]:
        notices.clear()
        exec(solution, namespace)
        assert [notice.tone for notice in notices] == ["right"] * solution.count(".check(") != []
