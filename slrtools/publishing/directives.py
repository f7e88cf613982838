"""The directives for exercises, solutions, proofs, results and quizzes."""

import re
from collections.abc import Callable
from html import escape
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import unchanged
from sphinx.util.docutils import SphinxDirective

from slrtools.publishing.html_nodes import (
    ExerciseNode,
    ExerciseTitleNode,
    create_details,
    create_element,
    create_raw_html,
    create_text_element,
)
from slrtools.publishing.quiz import QuizOption, QuizQuestion, parse_quiz


class BookDirective(SphinxDirective):
    """Base class of the book's directives, which have content and an optional title."""

    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True

    def parse_inline_text(self, text: str) -> list[nodes.Node]:
        inline_nodes, messages = self.state.inline_text(text, self.lineno)
        return [*inline_nodes, *messages]

    def parse_title(self, default: str) -> list[nodes.Node]:
        return self.parse_inline_text(self.arguments[0] if self.arguments else default)

    def parse_content_into(self, node: nodes.Element) -> list[nodes.Node]:
        self.set_source_info(node)
        self.state.nested_parse(self.content, self.content_offset, node)
        return [node]

    def register_label(self, node: nodes.Element, label: str) -> None:
        node["names"].append(label)
        self.state.document.note_explicit_target(node, node)

    @property
    def chapter_prefix(self) -> str:
        """The first two characters of the page's file name: 03 for ``book/03-least-squares``."""
        return self.env.docname.removeprefix("book/")[:2]


class ExerciseDirective(BookDirective):
    required_arguments = 1
    optional_arguments = 0
    option_spec: ClassVar[dict[str, Callable[[str], Any]]] = {"label": unchanged}

    def run(self) -> list[nodes.Node]:
        title = ExerciseTitleNode("", "", *self.parse_title(""))
        node = ExerciseNode("", title, tag="div", html={}, classes=["exercise"])
        default_label = f"exercise-{self.chapter_prefix}-{self.env.new_serialno('exercise') + 1}"
        self.register_label(node, self.options.get("label", default_label))
        return self.parse_content_into(node)


class CollapsibleDirective(BookDirective):
    def run(self) -> list[nodes.Node]:
        title = self.parse_title(self.name.capitalize())
        return self.parse_content_into(create_details(self.name, title))


class ResultDirective(BookDirective):
    def run(self) -> list[nodes.Node]:
        title = create_text_element("p", "box-title", *self.parse_title("Result"))
        return self.parse_content_into(create_element("div", "result", title))


class QuizDirective(BookDirective):
    """Radio buttons. The stylesheet shows the selected option's feedback, without JavaScript."""

    def run(self) -> list[nodes.Node]:
        try:
            questions = parse_quiz("\n".join(self.content))
        except ValueError as error:
            raise self.error(str(error)) from error
        return [create_element("div", "quiz", *map(self._build_question, questions))]

    def _build_question(self, question: QuizQuestion) -> nodes.Node:
        group_name = f"quiz-{self.chapter_prefix}-{self.env.new_serialno('quiz')}"
        legend = create_text_element("legend", "", *self.parse_inline_text(question.text))
        options = [self._build_option(option, group_name) for option in question.options]
        return create_element("fieldset", "", legend, *options)

    def _build_option(self, option: QuizOption, group_name: str) -> nodes.Node:
        # MathML in a <label> gives the input no accessible name, so set one without markup.
        accessible_name = " ".join(re.sub(r"[$\\{}`*]", " ", option.text).split())
        radio_button = create_raw_html(
            f'<input type="radio" name="{group_name}" aria-label="{escape(accessible_name)}">'
        )
        text = nodes.inline("", "", *self.parse_inline_text(option.text))
        label = create_text_element("label", "", radio_button, text)
        feedback = create_text_element("p", "reason", *self.parse_inline_text(option.feedback))
        live_region = create_element("div", "", feedback, **{"aria-live": "polite"})
        css_classes = f"option {'right' if option.is_correct else 'wrong'}"
        return create_element("div", css_classes, label, live_region)
