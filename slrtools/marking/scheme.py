"""A homework's data generator and key definitions, and the drawing of valid variants."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import numpy as np

from slrtools.homework.variants import (
    Data,
    Variant,
    compute_stable_hash,
    from_json_value,
    to_json_value,
)
from slrtools.marking.choice import Choices
from slrtools.marking.function import TRIAL_COUNT, Function
from slrtools.marking.key import Key, QuestionContext
from slrtools.marking.numeric import NumericKey
from slrtools.marking.sections import SECTIONS

MAX_DRAW_COUNT = 200

DataGenerator = Callable[[np.random.Generator], Mapping[str, Any]]
KeyFunction = Callable[..., Key]


class AnswerKeyError(Exception):
    """An error in a key or a data generator. It must never be converted to a score."""

    def __init__(self, message: str, question: str = "") -> None:
        super().__init__(message)
        self.question = question


class VariantRejectedError(Exception):
    """The data do not satisfy a requirement, and must be drawn again."""


def require(condition: object, reason: str) -> None:
    """Reject the current draw of the data unless ``condition`` is true.

    Call this in a data generator or in a key function.

    Parameters
    ----------
    condition : bool
        Whether the data are acceptable.
    reason : str
        The requirement, as a phrase that completes "the data must have". It is reported if no draw
        satisfies it.
    """
    if not condition:
        raise VariantRejectedError(f"the data must have {reason}")


@dataclass(frozen=True)
class KeyDefinition:
    """A key function, with the earlier questions that it depends on."""

    build: KeyFunction
    """Takes the data and the answer to each question in ``carry``, and returns the key."""
    carry: Sequence[str]
    section: str


@dataclass(frozen=True)
class SharedMistake:
    """One wrong intermediate value, such as the degrees of freedom, that several answers use."""

    names: frozenset[str]
    """The values of ``Mistake.name`` that it has in the keys of ``questions``."""
    questions: tuple[str, ...]


@dataclass
class MarkingScheme:
    """The data generator and the key definitions of one homework."""

    name: str
    generator: DataGenerator
    seed: str = ""
    questions: dict[str, KeyDefinition] = field(default_factory=dict)
    """By question name, in notebook order."""
    titles: dict[str, str] = field(default_factory=dict)
    """By question name: the title that students see, such as "Question 2", if there is one."""
    routes: dict[str, list[KeyDefinition]] = field(default_factory=dict)
    """By question name: alternative ways to compute its answer from earlier answers."""
    shared_mistakes: list[SharedMistake] = field(default_factory=list)
    _trials: dict[str, list[list[Any]]] = field(default_factory=dict)

    def add_question(self, name: str, definition: KeyDefinition) -> None:
        """Register the key of ``name``, replacing any previous key and its routes."""
        for source in definition.carry:
            if source == name or source not in self.questions:
                raise AnswerKeyError(
                    f"The key “{name}” carries “{source}”, but no earlier question has that name."
                )
        self.questions[name] = definition
        self._trials.pop(name, None)
        self.routes.pop(name, None)

    def add_route(self, name: str, route: KeyDefinition) -> None:
        if name not in self.questions:
            raise AnswerKeyError(f"Register the key “{name}” before its routes.")
        earlier_questions = self.list_earlier_questions(name)
        for source in route.carry:
            if source not in earlier_questions:
                problem = f"carries “{source}”, but no earlier question has that name"
                raise AnswerKeyError(f"A route to “{name}” {problem}.")
        self.routes.setdefault(name, []).append(route)

    def add_shared_mistake(self, shared_mistake: SharedMistake) -> None:
        for name in shared_mistake.questions:
            if name not in self.questions:
                raise AnswerKeyError(f"charge_once names “{name}”, which has no key yet.")
        self.shared_mistakes.append(shared_mistake)

    def list_earlier_questions(self, name: str) -> list[str]:
        return list(takewhile(name.__ne__, self.questions))

    def get_title(self, name: str) -> str:
        """Return the text by which feedback refers to the question ``name``."""
        return self.titles.get(name) or f"“{name.replace('-', ' ').replace('_', ' ')}”"

    def build_keys(self, variant: Variant) -> dict[str, Key]:
        """Build every key for ``variant`` from the expected answers to the earlier questions."""
        keys: dict[str, Key] = {}
        data = variant.to_data()
        for name, definition in self.questions.items():
            keys[name] = _build_key(name, definition, data, keys)
            labels = {definition.section, *(mistake.section for mistake in keys[name].mistakes)}
            if unknown_labels := labels - {"", *SECTIONS}:
                raise AnswerKeyError(f"The book has no section “{min(unknown_labels)}”.", name)
        return keys

    def get_json_trials(self, name: str, key: Key) -> list[list[Any]]:
        """Return a function question's trial arguments, which are the same for every variant."""
        if isinstance(key, Function) and name not in self._trials:
            rng = self._create_rng("trials", name)
            self._trials[name] = [
                list(map(to_json_value, key.inputs(rng))) for _ in range(TRIAL_COUNT)
            ]
        return self._trials.get(name, [])

    def list_later_calls(self, name: str, variant: Variant) -> list[list[Any]]:
        """Return ``Function.list_extra_calls`` for ``name`` on ``variant``, as JSON values."""
        definition = self.questions[name]
        earlier_keys = self.build_keys(variant) if definition.carry else {}
        key = _build_key(name, definition, variant.to_data(), earlier_keys)
        return [list(map(to_json_value, call)) for call in _list_extra_calls(key)]

    def build_context(self, name: str, key: Key, variant: Variant) -> QuestionContext:
        trials = [list(map(from_json_value, trial)) for trial in self.get_json_trials(name, key)]
        return QuestionContext(variant.options.get(name, ()), trials, _list_extra_calls(key))

    def validate_carry(self, variant: Variant, keys: Mapping[str, Key]) -> None:
        """Raise AnswerKeyError if a route or a shared mistake is inconsistent with ``keys``."""
        data = variant.to_data()
        for name, routes in self.routes.items():
            for route in routes:
                if not _has_same_answer(_build_key(name, route, data, keys), keys[name]):
                    problem = "does not give the key's answer from the expected earlier answers"
                    raise AnswerKeyError(f"A route to “{name}” {problem}.", name)
        for shared in self.shared_mistakes:
            for name in shared.questions:
                if shared.names.isdisjoint(mistake.name for mistake in keys[name].mistakes):
                    problem = f"has none of the mistakes {sorted(shared.names)} of charge_once"
                    raise AnswerKeyError(f"The key “{name}” {problem}.", name)

    def find_ambiguities(self, variant: Variant, keys: Mapping[str, Key]) -> list[str]:
        """Return each reason that ``keys`` give for rejecting ``variant``, as a clause."""
        return [
            f"in “{name}”, {ambiguity}"
            for name, key in keys.items()
            if (ambiguity := key.find_ambiguity(self.build_context(name, key, variant)))
        ]

    def shuffle_options(self, name: str, key: Choices, variant_id: object) -> list[str]:
        options = key.options
        order = self._create_rng("options", name, variant_id).permutation(len(options))
        return [options[index] for index in order]

    def draw_variant(self, variant_id: object) -> Variant:
        """Return the first draw for ``variant_id`` that the generator and every key accept."""
        rng = self._create_rng("data", variant_id)
        rejections: Counter[str] = Counter()
        for _ in range(MAX_DRAW_COUNT):
            try:
                variant = Variant(self._generate_data(rng))
                keys = self.build_keys(variant)
                if ambiguities := self.find_ambiguities(variant, keys):
                    raise VariantRejectedError(ambiguities[0])
            except VariantRejectedError as error:
                rejections[str(error)] += 1
                continue
            options = {
                name: self.shuffle_options(name, key, variant_id)
                for name, key in keys.items()
                if isinstance(key, Choices)
            }
            return Variant(variant.values, options)
        [(reason, _)] = rejections.most_common(1)
        raise AnswerKeyError(f"No valid data in {MAX_DRAW_COUNT} draws. Most often, {reason}.")

    def _generate_data(self, rng: np.random.Generator) -> dict[str, Any]:
        try:
            return {name: to_json_value(value) for name, value in self.generator(rng).items()}
        except VariantRejectedError:
            raise
        except Exception as error:
            raise AnswerKeyError(f"The data generator failed: {error!r}") from error

    def _create_rng(self, *stream_id: object) -> np.random.Generator:
        """Seed a generator. Changing a ``stream_id`` changes what every course's seed draws."""
        return np.random.default_rng(compute_stable_hash(self.seed, self.name, *stream_id))


def _build_key(name: str, definition: KeyDefinition, data: Data, keys: Mapping[str, Key]) -> Key:
    """Call ``definition.build`` with the expected answers of the earlier ``keys``."""
    try:
        inputs = [keys[source].get_expected_carried_value() for source in definition.carry]
        key = definition.build(data, *inputs)
    except VariantRejectedError:
        raise
    except Exception as error:
        raise AnswerKeyError(f"The key “{name}” failed: {error!r}", name) from error
    if not isinstance(key, Key):
        problem = f"must return a key such as Number or Choice, not {type(key).__name__}"
        raise AnswerKeyError(f"The key function of “{name}” {problem}.", name)
    return key


def _list_extra_calls(key: Key) -> Sequence[Sequence[Any]]:
    return key.list_extra_calls() if isinstance(key, Function) else ()


def _has_same_answer(route_key: Key, key: Key) -> bool:
    if route_key.kind != key.kind:
        return False
    if isinstance(key, NumericKey) or key.kind == "expression":
        return key.is_match(route_key.expected, key.expected)
    return np.array_equal(route_key.expected, key.expected)
