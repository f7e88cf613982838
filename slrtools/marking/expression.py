"""The key for a symbolic expression."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import mpmath
import numpy as np
from numpy.typing import NDArray

from slrtools.homework.expressions import parse_expression
from slrtools.homework.variants import compute_stable_hash
from slrtools.marking.key import Key, QuestionContext
from slrtools.marking.verdict import Mistake

# The sample points form a grid. Only the variables change along a row.
_GRID_SHAPE = (3, 5)
_MP = mpmath.MPContext()
_MP.dps = 30
# These bound the time of each operation, even in a power tower such as 9^9^9^9.
_MAX_MAGNITUDE, _MIN_MAGNITUDE, _MAX_EXPONENT = 1e200, 1e-300, 1e6
_FUNCTIONS = {"sqrt": _MP.sqrt, "log": _MP.log, "ln": _MP.log, "exp": _MP.exp, "abs": abs}
_OPERATORS: dict[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
# The feedback for an answer in which one term of a sum is multiplied by each factor.
_TERM_ERROR_MESSAGES = {
    "-1": "One term has the wrong sign.",
    "2": "One term is out by a factor of 2.",
    "1/2": "One term is out by a factor of 2.",
}
SymbolRanges = tuple[tuple[str, tuple[float, float]], ...]

_normalize_expression = lru_cache(maxsize=1024)(parse_expression)


class Expression(Key):
    """The key of a question whose answer is a formula. Any equivalent form is correct.

    Two formulas are equivalent if their values, computed to 30 digits, agree at 15 pseudorandom
    points. Unlike symbolic simplification, this test always terminates and misses no identity.

    Parameters
    ----------
    right : str or sympy.Expr
        The expected formula.
    symbols : sequence of str
        The names that a formula may contain.
    variables : sequence of str, optional
        The symbols on which the constant of ``plus_constant`` or ``times_constant`` may not depend.
    plus_constant : bool, default False
        Whether an answer may differ from ``right`` by a term that is free of ``variables``.
    times_constant : bool, default False
        Whether an answer may differ from ``right`` by a positive factor free of ``variables``.
    ranges : mapping of str to (float, float), optional
        The interval from which each symbol is sampled. The default is (5, 50) for ``n`` and
        (0.1, 0.9) for other symbols. ``right`` must be finite there.
    mistakes : mapping of Mistake to str or sympy.Expr, optional
        The formula that each known mistake produces.
    """

    kind = "expression"

    def __init__(
        self,
        right: Any,
        symbols: Sequence[str],
        *,
        variables: Sequence[str] = (),
        plus_constant: bool = False,
        times_constant: bool = False,
        ranges: Mapping[str, tuple[float, float]] | None = None,
        mistakes: Mapping[Mistake, Any] | None = None,
    ) -> None:
        if (plus_constant or times_constant) and not variables:
            raise ValueError("`plus_constant` and `times_constant` require `variables`.")
        self.symbols = tuple(symbols)
        self.expected = _normalize_expression(str(right), self.symbols)
        self.mistakes = {
            mistake: _normalize_expression(str(formula), self.symbols)
            for mistake, formula in (mistakes or {}).items()
        }
        self.plus_constant, self.times_constant = plus_constant, times_constant
        ranges = {"n": (5, 50), **(ranges or {})}
        self._ranges = tuple((name, ranges.get(name, (0.1, 0.9))) for name in self.symbols)
        self._variables = tuple(variables or symbols)
        if not np.isfinite(self._evaluate_formula(self.expected)).all():
            raise ValueError(f"{self.expected} is undefined at some sample points. Set `ranges`.")

    def get_answer_spec(self) -> dict[str, Any]:
        return {"symbols": self.symbols}

    def parse_answer(self, value: Any, context: QuestionContext) -> str:
        return parse_expression(value, self.symbols)

    def is_match(self, answer: Any, target: Any) -> bool:
        actual, expected = (
            self._remove_constants(self._evaluate_formula(formula)) for formula in (answer, target)
        )
        return bool(np.allclose(actual, expected, rtol=1e-8, atol=0 if expected.all() else 1e-20))

    def describe_error(self, answer: Any) -> str:
        if self.is_match(f"-({answer})", self.expected):
            return "The sign is wrong."
        with np.errstate(invalid="ignore", divide="ignore"):
            ratio = self._evaluate_formula(answer) / self._evaluate_formula(self.expected)
        if ratio[0, 0] and np.isfinite(ratio).all() and np.allclose(ratio, ratio[0, 0]):
            return "It is out by a constant factor."
        for formula, message in _list_term_errors(self.expected):
            if self.is_match(answer, formula):
                return message
        return ""

    def get_carried_value(self, answer: Any, *, is_explained: bool) -> Any:
        # Return the key's own text of a recognized formula. Later keys may evaluate it with SymPy,
        # so they must never receive a student's text.
        term_errors = (formula for formula, _ in _list_term_errors(self.expected))
        formulas = [self.expected, *self.mistakes.values(), *term_errors]
        return next((formula for formula in formulas if self.is_match(answer, formula)), None)

    def find_ambiguity(self, context: QuestionContext) -> str:
        if matches := self.find_mistakes(self.expected):
            return f"the mistake “{matches[0].name}” is equivalent to the expected answer"
        return ""

    def format_expected(self) -> str:
        return str(self.expected)

    def _evaluate_formula(self, formula: str) -> NDArray[Any]:
        return _evaluate_on_grid(formula, self._ranges, self._variables)

    def _remove_constants(self, values: NDArray[Any]) -> NDArray[Any]:
        """Center and scale each row of ``values``, as far as the key allows a constant."""
        if self.plus_constant:
            values = values - values.mean(axis=1, keepdims=True)
        if self.times_constant:
            with np.errstate(invalid="ignore", divide="ignore"):
                values = values / np.abs(values).max(axis=1, keepdims=True)
        return values


@lru_cache(maxsize=1024)
def _list_term_errors(formula: str) -> list[tuple[str, str]]:
    """Return each version of ``formula`` with one term negated, doubled or halved, and feedback."""
    tree, term_errors = _parse_tree(formula), []
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            for side in ("left", "right"):
                term = getattr(node, side)
                for factor, message in _TERM_ERROR_MESSAGES.items():
                    setattr(node, side, ast.BinOp(_parse_tree(factor), ast.Mult(), term))
                    term_errors.append((ast.unparse(tree), message))
                setattr(node, side, term)
    return term_errors


@lru_cache(maxsize=1024)
def _evaluate_on_grid(
    formula: str, ranges: SymbolRanges, variables: tuple[str, ...]
) -> NDArray[Any]:
    """Evaluate ``formula`` at each sample point. Values from an arithmetic error on are NaN."""
    rng = np.random.default_rng(compute_stable_hash("expression"))
    tree = _parse_tree(formula)
    values = np.full(_GRID_SHAPE, np.nan, dtype=complex)
    point: dict[str, Any] = {"pi": _MP.mpf(_MP.pi)}
    for row, column in np.ndindex(values.shape):
        for name, (low, high) in ranges:
            if column == 0 or name in variables:
                point[name] = _MP.mpf(rng.uniform(low, high))
        try:
            values[row, column] = complex(_evaluate_node(tree, point))
        except ArithmeticError:
            break
    return values


def _parse_tree(formula: str) -> ast.expr:
    return ast.parse(formula, mode="eval").body


def _evaluate_node(node: ast.expr, point: Mapping[str, Any]) -> Any:
    """Evaluate ``node``, which is part of a result of ``parse_expression``, at ``point``."""
    match node:
        case ast.Constant():
            return _MP.mpf(str(node.value))
        case ast.Name():
            return point[node.id]
        case ast.UnaryOp():
            sign = -1 if isinstance(node.op, ast.USub) else 1
            return sign * _evaluate_node(node.operand, point)
        case ast.BinOp():
            left, right = _evaluate_node(node.left, point), _evaluate_node(node.right, point)
            if isinstance(node.op, ast.Pow) and abs(right) > _MAX_EXPONENT:
                raise OverflowError
            result = _OPERATORS[type(node.op)](left, right)
        case ast.Call(func=ast.Name(id=name)):
            result = _FUNCTIONS[name](_evaluate_node(node.args[0], point))
    if not abs(result) < _MAX_MAGNITUDE:
        raise OverflowError
    return _MP.chop(result, _MIN_MAGNITUDE)
