"""Error carried forward: keys rebuilt from a student's earlier answers."""

import copy
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from slrtools.homework.variants import Variant
from slrtools.marking.choice import Choices
from slrtools.marking.key import Key
from slrtools.marking.numeric import Number, NumericKey
from slrtools.marking.scheme import KeyDefinition, MarkingScheme


@dataclass(frozen=True)
class CarriedKey:
    key: Key
    sources: frozenset[str]
    """The earlier questions whose answers were used to build ``key``."""


@dataclass
class EarlierAnswers:
    """The state that one student's marked answers pass to later questions."""

    scheme: MarkingScheme
    variant: Variant
    keys: Mapping[str, Key]
    carried_values: dict[str, Any] = field(default_factory=dict)
    """By question: the student's value, if it can be carried and differs from the expected one."""
    mistake_names: dict[str, set[str]] = field(default_factory=dict)
    """By wrongly answered question, carried or not: the names of the mistakes found in it."""
    answered_questions: set[str] = field(default_factory=set)

    def discard_answer(self, name: str) -> None:
        self.carried_values.pop(name, None)
        self.mistake_names.pop(name, None)
        self.answered_questions.discard(name)

    def generate_keys(self, name: str) -> Iterator[CarriedKey]:
        """Yield each alternative key against which the answer to ``name`` may be marked."""
        original_key = self.keys[name]
        yield from self._accept_charged_mistakes(name, CarriedKey(original_key, frozenset()))
        for route in [self.scheme.questions[name], *self.scheme.routes.get(name, [])]:
            for values, derived in self._generate_inputs(route, original_key):
                try:
                    key = self._build_key_with_rounding_tolerance(route, values, derived)
                except Exception:
                    # The key function works on the expected answers, so these values are outside
                    # its domain, as a negative variance is for a square root.
                    continue
                if isinstance(key, Number) and key.expected and key.compute_credit(0) == 1:
                    # The value rounds to 0, which anyone could guess. Require its leading digits.
                    key = Number(key.expected, figures=2)
                if not _is_trivial_carry(key, original_key, values):
                    carried = CarriedKey(key, frozenset(values))
                    yield carried
                    yield from self._accept_charged_mistakes(name, carried)

    def _generate_inputs(
        self, route: KeyDefinition, original_key: Key
    ) -> Iterator[tuple[dict[str, Any], set[str]]]:
        """Yield subsets of the student's values, each with the questions to recompute from it."""
        direct_inputs = [name for name in route.carry if name in self.carried_values]
        for count in range(1, len(direct_inputs) + 1):
            for names in combinations(direct_inputs, count):
                yield {name: self.carried_values[name] for name in names}, set()
        # The student may bypass an intermediate answer. A choice can be guessed, so it must
        # agree with every intermediate answer that was submitted.
        intermediate = {name for name in self.keys if self.scheme.questions[name].carry}
        if isinstance(original_key, Choices):
            intermediate -= self.answered_questions
        reachable = self._find_inputs(route, intermediate)
        wrong_inputs = [
            name for name in self.carried_values if name in reachable & self.mistake_names.keys()
        ]
        for names in dict.fromkeys([*((name,) for name in wrong_inputs), tuple(wrong_inputs)]):
            derived = {
                name
                for name in (reachable & intermediate).difference(names)
                if self._find_inputs(self.scheme.questions[name], intermediate).intersection(names)
            }
            if derived:
                yield {name: self.carried_values[name] for name in names}, derived

    def _find_inputs(self, route: KeyDefinition, intermediate: Collection[str]) -> set[str]:
        """Return the questions that ``route`` carries, directly or through ``intermediate``."""
        inputs = set(route.carry)
        for name in inputs.intersection(intermediate):
            inputs |= self._find_inputs(self.scheme.questions[name], intermediate)
        return inputs

    def _build_key(self, route: KeyDefinition, values: Mapping[str, Any], derived: set[str]) -> Key:
        """Build ``route`` from ``values``, recomputing the answers in ``derived`` from them."""

        def get_input(name: str) -> Any:
            if name in values:
                return values[name]
            key = self.keys[name]
            if name in derived:
                key = self._build_key(self.scheme.questions[name], values, derived)
            return key.get_expected_carried_value()

        return route.build(self.variant.to_data(), *map(get_input, route.carry))

    def _build_key_with_rounding_tolerance(
        self, route: KeyDefinition, values: Mapping[str, Any], derived: set[str]
    ) -> Key:
        """Allow for a student who submits a wrong value rounded, but computes with it unrounded."""
        key = self._build_key(route, values, derived)
        if not isinstance(key, NumericKey):
            return key
        rounding_error = 0.0
        for name, value in values.items():
            source_key = self.keys[name]
            is_wrong = name in self.mistake_names
            if is_wrong and isinstance(source_key, NumericKey) and is_rounded(source_key, value):
                perturbed_values = {**values, name: value + source_key.compute_tolerance(value) / 2}
                perturbed_key = self._build_key(route, perturbed_values, derived)
                rounding_error += np.abs(perturbed_key.expected - key.expected)
        return key.widen_tolerance(rounding_error)

    def _accept_charged_mistakes(self, name: str, carried: CarriedKey) -> Iterator[CarriedKey]:
        """Yield a key that expects each shared mistake for which an earlier answer lost credit."""
        if not isinstance(carried.key, NumericKey):
            return
        for shared in self.scheme.shared_mistakes:
            charged_questions = [
                earlier
                for earlier in self.scheme.list_earlier_questions(name)
                if earlier in shared.questions
                and shared.names & self.mistake_names.get(earlier, set())
            ]
            for mistake, value in carried.key.mistakes.items():
                if charged_questions and name in shared.questions and mistake.name in shared.names:
                    key = copy.copy(carried.key)
                    key.expected, key.mistakes = value, {}
                    yield CarriedKey(key, carried.sources | {charged_questions[0]})


def is_rounded(key: NumericKey, value: Any) -> bool:
    """Return whether ``value`` has no more digits than ``key`` requires."""
    units = value / key.compute_tolerance(value)
    return np.allclose(units, np.round(units), rtol=0, atol=1e-6)


def _is_trivial_carry(carried_key: Key, original_key: Key, values: Mapping[str, Any]) -> bool:
    """Return whether only ``carried_key`` accepts zero, or a copy of one of ``values``."""
    if not isinstance(carried_key, NumericKey):
        return False
    shape = np.shape(carried_key.expected)
    copies = [
        value
        for value in values.values()
        if not isinstance(value, frozenset | str) and np.shape(value) == shape
    ]
    return any(
        carried_key.compute_credit(answer) == 1 > original_key.compute_credit(answer)
        for answer in [np.zeros(shape), *copies]
    )
