"""The key for a function that the student writes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slrtools.homework.conversion import AnswerFormatError, to_float_array
from slrtools.homework.functions import flatten_result
from slrtools.marking.key import Key, QuestionContext
from slrtools.marking.verdict import Mistake

TRIAL_COUNT = 6


@dataclass(frozen=True)
class FunctionResults:
    """The return values of a student's function."""

    trials: list[tuple[Sequence[Any], NDArray[np.float64]]]
    """The arguments and the result of each trial."""
    extra_results: list[Any]
    """The results of ``Function.list_extra_calls``; empty if those calls were not made."""


class Function(Key):
    """The key of a question whose answer is a function that returns numbers.

    The student's function must agree with ``right`` on six argument lists that they have not seen.

    Parameters
    ----------
    right : callable
        The reference implementation.
    inputs : callable
        Takes a ``numpy.random.Generator`` and returns the arguments of one trial. Every student
        gets the same trials.
    mistakes : mapping of Mistake to callable, optional
        The function that each known mistake produces.
    later_calls : sequence of sequences, optional
        The argument lists with which a student would call their function in later questions. A key
        that carries this question receives the results, one row for each call. The arguments are
        sent to the student's process, so they must contain nothing private.
    """

    kind = "function"

    def __init__(
        self,
        right: Callable[..., Any],
        *,
        inputs: Callable[[np.random.Generator], Sequence[Any]],
        mistakes: Mapping[Mistake, Callable[..., Any]] | None = None,
        later_calls: Sequence[Sequence[Any]] = (),
    ) -> None:
        self.expected, self.inputs, self.mistakes = right, inputs, mistakes or {}
        self.later_calls = later_calls

    def list_extra_calls(self) -> list[Sequence[Any]]:
        """List the calls that are made after the trials.

        Returns
        -------
        list of sequences
            ``later_calls``, then the first of them again with each argument perturbed in turn.
        """
        if not self.later_calls:
            return []
        first_call = list(self.later_calls[0])
        perturbed_calls = [
            [*first_call[:index], _perturb_argument(argument), *first_call[index + 1 :]]
            for index, argument in enumerate(first_call)
        ]
        return [*self.later_calls, *perturbed_calls]

    def parse_answer(self, value: Any, context: QuestionContext) -> FunctionResults:
        trial_count = len(context.trials)
        valid_lengths = (trial_count, trial_count + len(context.later_calls))
        if not isinstance(value, list) or len(value) not in valid_lengths:
            raise AnswerFormatError("Your function could not be tried on new inputs.")
        trials = zip(context.trials, map(_parse_result, value[:trial_count]), strict=True)
        return FunctionResults(list(trials), value[trial_count:])

    def is_match(self, answer: Any, target: Any) -> bool:
        return all(_match_trials(answer, target))

    def describe_error(self, answer: Any) -> str:
        first_arguments, first_result = answer.trials[0]
        size, expected_size = first_result.size, _call_function(self.expected, first_arguments).size
        if size != expected_size:
            return f"It returns {size} number{'s' * (size != 1)}, and should give {expected_size}."
        if all(np.array_equal(first_result, result) for _, result in answer.trials):
            return "It returns the same whatever it is given: use its arguments, not your own data."
        if all(np.array_equal(result, result.round(5)) for _, result in answer.trials):
            return "It seems to round its result. Return every digit."
        negated = FunctionResults([(arguments, -result) for arguments, result in answer.trials], [])
        if self.is_match(negated, self.expected):
            return "Its results have the right size, but the wrong sign."
        match_count = sum(_match_trials(answer, self.expected))
        return (
            f"It gave the right result on {match_count} of {len(answer.trials)} new inputs. Check "
            "that it works everything out from its arguments, and takes nothing from your own data."
        )

    def get_expected_carried_value(self) -> Any:
        return self._run_later_calls(self.expected) if self.later_calls else self.expected

    def get_carried_value(self, answer: Any, *, is_explained: bool) -> Any:
        if not answer.extra_results or self.compute_credit(answer) == 1:
            return None
        try:
            results = _parse_result(answer.extra_results[: len(self.later_calls)])
        except AnswerFormatError:
            return None
        expected_shape = self.get_expected_carried_value().shape
        if results.shape != expected_shape or not np.isfinite(results).all():
            return None
        is_known_mistake = any(
            other.shape == results.shape and np.allclose(other, results, atol=0)
            for other in map(self._run_later_calls, self.mistakes.values())
        )
        return results if is_known_mistake or self._uses_arguments(answer) else None

    def find_ambiguity(self, context: QuestionContext) -> str:
        results = [flatten_result(self.expected(*arguments)) for arguments in context.trials]
        matches = self.find_mistakes(self.parse_answer(results, context))
        return f"the mistake “{matches[0].name}” gives the expected results" if matches else ""

    def _run_later_calls(self, function: Callable[..., Any]) -> NDArray[np.float64]:
        return np.array([_call_function(function, arguments) for arguments in self.later_calls])

    def _uses_arguments(self, answer: FunctionResults) -> bool:
        """Return whether the result depends on at least half of the arguments.

        If any argument is an array, one of those on which it depends must be an array.
        """
        baseline = answer.extra_results[0]
        is_used = [result != baseline for result in answer.extra_results[len(self.later_calls) :]]
        pairs = zip(self.later_calls[0], is_used, strict=True)
        is_array_used = [used for argument, used in pairs if np.ndim(argument)]
        return 2 * sum(is_used) >= len(is_used) and any(is_array_used or [True])


def _parse_result(value: Any) -> NDArray[np.float64]:
    return to_float_array(value, "a function that returns numbers")


def _call_function(function: Callable[..., Any], arguments: Sequence[Any]) -> NDArray[np.float64]:
    return np.array(flatten_result(function(*arguments)), dtype=float)


def _match_trials(answer: FunctionResults, target: Callable[..., Any]) -> list[bool]:
    """Return, for each trial, whether the student's result equals that of ``target``."""
    pairs = [(actual, _call_function(target, arguments)) for arguments, actual in answer.trials]
    return [
        actual.shape == expected.shape and np.allclose(actual, expected, rtol=1e-6, atol=1e-10)
        for actual, expected in pairs
    ]


def _perturb_argument(argument: Any) -> Any:
    """Multiply a number by 0.9, and the elements of an array by factors from 0.9 to 1."""
    array = np.asarray(argument)
    if array.dtype.kind not in "iuf":
        return argument
    return (array * np.linspace(0.9, 1, array.size).reshape(array.shape)).round(6)
