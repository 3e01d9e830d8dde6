"""A notebook as the body of a web page, without its solutions."""

import re
from html import escape
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune, strip_ansi
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from kmeans_teacher.course.formulas import FORMULA, with_mathml

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_TEXT, STILL_TEXT = "<An interactive widget>", "<A still picture of the widget"


def body_of(cells: list[NotebookNode]) -> BeautifulSoup:
    """Return the cells and their stored outputs."""
    body = BeautifulSoup("\n".join(map(_cell, cells)), "html.parser")
    for summary in body.select("details > summary"):
        if summary.parent and summary.get_text().strip().lower().startswith("solution"):
            summary.parent.extract()
    for unwanted in body.select("a.anchor-link, script"):
        unwanted.extract()
    for link in body.select("a[href]"):
        link["href"] = page_of(str(link["href"]))
    for text in body.find_all(string=FORMULA):
        if not text.find_parent(["code", "pre", "style", "figcaption", "samp"]):
            text.replace_with(BeautifulSoup(with_mathml(text), "html.parser"))
    return body


def page_of(address: str) -> str:
    """Turn a notebook's name, or a link to it, into that of its page."""
    return address if urlsplit(address).netloc else re.sub(r"\.ipynb(?=#|$)", ".html", address)


def _cell(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return markdown2html_mistune(cell.source)
    if cell.cell_type != "code":
        return ""
    code = highlight(cell.source, PythonLexer(), HtmlFormatter())
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        code = f'<details class="code"><summary>Code</summary>{code}</details>'
    return code + "".join(f'<div class="output">{_output(out)}</div>' for out in cell.outputs)


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    text = output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", []))
    if WIDGET_VIEW in data or text == WIDGET_TEXT:
        return ""  # its still picture comes next
    if kind := next((kind for kind in ("image/png", "image/jpeg") if kind in data), None):
        return _picture(kind, data[kind], output.metadata.get(kind, {}), text)
    if "image/svg+xml" in data:
        return data["image/svg+xml"][data["image/svg+xml"].find("<svg") :]
    if "text/html" in data:
        return f"<samp>{data['text/html']}</samp>"
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        return markdown2html_mistune(markdown)
    return f"<pre>{escape(strip_ansi(text))}</pre>"


def _picture(kind: str, data: str, about: dict[str, object], text: str) -> str:
    """Return a figure. It takes the focus, so that a tap on a phone can enlarge it."""
    alt, width = escape(str(about.get("alt", text))), escape(str(about.get("width", "")))
    image = f'<img alt="{alt}" width="{width}" src="data:{kind};base64,{"".join(data.split())}">'
    caption = f"<figcaption>{alt}</figcaption>" if text.startswith(STILL_TEXT) else ""
    return f'<figure><div tabindex="-1">{image}</div>{caption}</figure>'
