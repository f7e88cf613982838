"""Docutils nodes for HTML elements that docutils has no node class for."""

from docutils import nodes
from sphinx.writers.html5 import HTML5Translator


class HtmlElement(nodes.General, nodes.Element):
    """An HTML element with any tag and attributes."""

    def visit_html(self, translator: HTML5Translator) -> None:
        translator.body.append(translator.starttag(self, self["tag"], "", **self["html"]))

    def depart_html(self, translator: HTML5Translator) -> None:
        translator.body.append(f"</{self['tag']}>")


class HtmlTextElement(HtmlElement, nodes.TextElement):
    """An HTML element whose children are inline nodes."""


class ExerciseNode(HtmlElement):
    """An HTML element that Sphinx numbers within its chapter."""


class ExerciseTitleNode(nodes.caption):
    def visit_html(self, translator: HTML5Translator) -> None:
        translator.body.append('<p class="box-title">')
        translator.add_fignumber(self.parent)

    def depart_html(self, translator: HTML5Translator) -> None:
        translator.body.append("</p>")


def create_element(
    tag: str, css_classes: str, *children: nodes.Node, **attributes: str
) -> HtmlElement:
    return HtmlElement("", *children, tag=tag, html=attributes, classes=css_classes.split())


def create_text_element(tag: str, css_classes: str, *children: nodes.Node) -> HtmlTextElement:
    return HtmlTextElement("", "", *children, tag=tag, html={}, classes=css_classes.split())


def create_details(
    css_classes: str, summary: list[nodes.Node], *children: nodes.Node
) -> HtmlElement:
    summary_element = create_text_element("summary", "", *summary)
    return create_element("details", css_classes, summary_element, *children)


def create_raw_html(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")
