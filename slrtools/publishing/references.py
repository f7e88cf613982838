"""Resolution of cross-references, with the same numbers on the site and in the notebooks."""

import posixpath
import re
from contextlib import suppress
from typing import Any, cast

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.domains.math import MathDomain
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode, split_explicit_title

ROLE_PATTERN = re.compile(r"\{([\w:]+)\}`([^`]+)`")
# The roles that ReferenceResolver.to_markdown converts.
NOTEBOOK_ROLES = {"ref", "doc", "numref", "eq"}
_LABEL_PATTERN = re.compile(r"^\([\w-]+\)=\n", re.MULTILINE)
_EQUATION_LABEL_PATTERN = re.compile(r"\$\$ \(([\w-]+)\)$", re.MULTILINE)


class ReferenceResolver:
    """Resolves the references on page `docname` from the Sphinx environment `env`."""

    def __init__(self, env: BuildEnvironment, docname: str) -> None:
        self._env, self._docname = env, docname
        self.labels = cast(StandardDomain, env.get_domain("std")).labels
        self._equations = cast(MathDomain, env.get_domain("math")).equations

    def to_markdown(self, myst: str) -> str:
        """Replace the labels and reference roles in `myst` with plain Markdown."""
        text = _LABEL_PATTERN.sub("", myst)
        text = _EQUATION_LABEL_PATTERN.sub(
            lambda match: f"\\tag{{{self._get_equation_number(match[1])}}}\n$$", text
        )
        return ROLE_PATTERN.sub(self._convert_role, text)

    def list_numbers(self, figtype: str) -> list[str]:
        """Return the page's formatted numbers of `figtype` in order: Figure 3.1, Figure 3.2."""
        numbers = sorted(self._env.toc_fignumbers.get(self._docname, {}).get(figtype, {}).values())
        return [self._format_number(figtype, number) for number in numbers]

    def resolve_numref(self, label: str) -> str:
        """Return the formatted number of figure or exercise `label`, or raise KeyError."""
        docname, anchor, _ = self.labels[label]
        numbers = self._env.toc_fignumbers[docname]
        figtype = "figure" if anchor in numbers.get("figure", {}) else "exercise"
        return self._format_number(figtype, numbers[figtype][anchor])

    def _convert_role(self, role: re.Match[str]) -> str:
        has_title, title, target = split_explicit_title(role[2])
        with suppress(KeyError):  # Sphinx has reported the undefined target.
            match role[1]:
                case "eq":
                    return f"({self._get_equation_number(target)})"
                case "numref":
                    return self.resolve_numref(target)
                case "ref":
                    docname, _, heading = self.labels[target]
                    return _format_link(title if has_title else heading, docname, heading)
                case "doc":
                    docname = posixpath.join(posixpath.dirname(self._docname), target)
                    text = title if has_title else self._env.titles[docname].astext()
                    return _format_link(text, docname)
        return role[0]

    def _get_equation_number(self, label: str) -> str:
        docname, _ = self._equations[label]
        numbers = self._env.toc_fignumbers[docname]["displaymath"]
        return _join_with_dots(numbers[f"equation-{label}".lower()])

    def _format_number(self, figtype: str, number: tuple[int, ...]) -> str:
        return str(self._env.config.numfig_format[figtype] % _join_with_dots(number))


class NumrefTransform(SphinxPostTransform):
    """Resolves ``{numref}`` before Sphinx does, since Sphinx unpickles a doctree for each one."""

    default_priority = 5

    def run(self, **_: Any) -> None:
        resolver = ReferenceResolver(self.env, self.env.docname)
        for node in list(self.document.findall(pending_xref)):
            if node["reftype"] == "numref" and not node["refexplicit"]:
                with suppress(KeyError):  # Sphinx reports the undefined label.
                    label = node["reftarget"]
                    text = nodes.Text(resolver.resolve_numref(label))
                    docname, anchor, _heading = resolver.labels[label]
                    node.replace_self(
                        make_refnode(self.app.builder, self.env.docname, docname, anchor, text)
                    )


def _join_with_dots(number: tuple[int, ...]) -> str:
    return ".".join(map(str, number))


def _format_link(text: str, docname: str, heading: str = "") -> str:
    """Link `text` to the notebook of chapter `docname`. Other pages may have no notebook."""
    name = posixpath.basename(docname)
    if not name[0].isdigit():
        return text
    fragment = f"#{heading.replace(' ', '-')}" if heading else ""
    return f"[{text}]({name}.ipynb{fragment})"
