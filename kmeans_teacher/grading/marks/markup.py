"""Turn text into HTML. Whatever a student wrote stays text, but for its Markdown and formulas."""

import contextlib
import io
import re

from markupsafe import Markup, escape
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from kmeans_teacher.course.formulas import with_mathml


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return _formula(f"${body.strip()}$")

    def block_math(self, body: str) -> str:
        return _formula(f"$${body}$$")

    def latex_environment(self, name: str, body: str) -> str:
        return _formula(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, url[:300])  # A long one can be cited thousands of times.

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[picture: {text}]"  # One that is attached to the cell is shown below it.


def _formula(latex: str) -> str:
    with contextlib.suppress(ValueError), contextlib.redirect_stderr(io.StringIO()):
        return re.sub(r' (href|style)="[^"<]*"', "", with_mathml(latex))
    return f"<code>{escape(latex)}</code>"


def markdown(text: str) -> Markup:
    """Return a Markdown cell as Jupyter shows it, except that HTML in it is shown as typed."""
    renderer = _Renderer(allow_harmful_protocols=False, exclude_anchor_links=True)
    return Markup(MarkdownWithMath(renderer).render(text))


def with_tags(tag: str, pattern: str, text: str) -> Markup:
    """Return the text, escaped, with each match of the pattern's group in a tag."""
    return Markup(re.sub(pattern, rf"<{tag}>\1</{tag}>", str(escape(text))))
