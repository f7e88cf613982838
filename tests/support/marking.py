"""Mark answers against keys without a notebook."""

from slrtools.homework.answers import parse_answer
from slrtools.homework.variants import Variant
from slrtools.marking.answer_marker import AnswerMarker
from slrtools.marking.choice import Choices
from slrtools.marking.scheme import KeyDefinition, MarkingScheme


def mark_questions(questions, answers):
    """Return the verdicts by name. ``questions`` maps a name to (key function, carried names)."""
    scheme = MarkingScheme("test", dict)
    for name, (key_function, carry) in questions.items():
        scheme.add_question(name, KeyDefinition(key_function, carry, ""))
    keys = scheme.build_keys(Variant({}))
    options = {name: key.options for name, key in keys.items() if isinstance(key, Choices)}
    return mark_answers(AnswerMarker(scheme, Variant({}, options)), answers)


def mark_answers(marker, answers):
    """Parse the Python objects in ``answers`` as a notebook would, and return their verdicts."""
    verdicts = {}
    for name, key in marker.keys.items():
        context = marker.scheme.build_context(name, key, marker.variant)
        parameters = {field: value for field, value in vars(context).items() if value}
        answer = parse_answer(answers.get(name), key.kind, **key.get_answer_spec() | parameters)
        verdicts[name] = marker.mark_answer(name, answer)
    return verdicts


def mark_answer(key, answer):
    """Return the verdict of ``key`` on the Python object ``answer``."""
    return mark_questions({"q": (lambda data: key, ())}, {"q": answer})["q"]
