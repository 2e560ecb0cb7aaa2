"""Markdown and LaTeX as HTML that holds no tag, link or address of the writer's own."""

import html
from functools import cache
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_LONGEST_FORMULA = 2_000
_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "columnalign"}


def typeset(markdown: str) -> Markup:
    return Markup(_markdown().render(markdown))


def typeset_line(markdown: str) -> Markup:
    return Markup(_markdown().renderInline(markdown))


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    # Without these, nothing that was typed is hidden, fetched or followed.
    parser.disable(["link", "autolink", "image", "reference", "heading", "lheading"])
    options = {"allow_labels": False, "allow_digits": False, "double_inline": True}
    parser.use(dollarmath_plugin, renderer=_formula, **options)
    return parser.use(
        amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True})
    )


def _formula(latex: str, options: dict[str, Any]) -> str:
    """As MathML, which browsers draw by themselves; or as it was typed, if it cannot be read."""
    try:
        if len(latex) > _LONGEST_FORMULA or "\\new" in latex or "\\def" in latex:
            raise ValueError("A formula this long, or with macros, could take any time.")
        math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
        for element in math.iter():
            # The converter leaves its text as markup, so it is written out here with escapes.
            element.text = element.text and html.unescape(element.text)
            element.attrib = {k: v for k, v in element.attrib.items() if k in _ATTRIBUTES}
        return ElementTree.tostring(math, encoding="unicode")
    except Exception:  # The converter has no one class of error.
        return f"<code>${escape(latex)}$</code>"
