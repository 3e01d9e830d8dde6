"""A notebook as the body of a web page, without its solutions."""

import base64
import io
import re
from html import escape
from itertools import pairwise
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune, strip_ansi
from nbformat import NotebookNode
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from kmeans_teacher.course.formulas import FORMULA, with_mathml

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_TEXT, STILL_TEXT = "<An interactive widget>", "<A still picture of the widget"
PHONE = 590  # The widest picture, in CSS pixels, that is legible when shrunk to fit a phone.


def body_of(notebook: NotebookNode) -> BeautifulSoup:
    """Return the cells and their stored outputs."""
    body = BeautifulSoup("\n".join(map(_cell, notebook.cells)), "html.parser")
    for summary in body.select("details > summary"):
        if summary.parent and summary.get_text().strip().lower().startswith("solution"):
            summary.parent.extract()
    for unwanted in body.select("a.anchor-link, script"):
        unwanted.extract()
    for link in body.select("a[href]"):
        link["href"] = _page_address(str(link["href"]))
    for text in body.find_all(string=FORMULA):
        if not text.find_parent(["code", "pre", "style", "figcaption", "samp"]):
            text.replace_with(BeautifulSoup(with_mathml(text), "html.parser"))
    return body


def _page_address(address: str) -> str:
    """Turn a link between notebooks into a link between their pages."""
    if urlsplit(address).scheme:
        return address
    if address.rstrip("/") == "homework":
        return "index.html"
    return re.sub(r"\.ipynb(?=#|$)", ".html", address)


def _cell(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return markdown2html_mistune(cell.source)
    if cell.cell_type != "code":
        return ""
    code = highlight(cell.source, PythonLexer(), HtmlFormatter())
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        code = f"<details><summary>Code</summary>{code}</details>"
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


def _picture(kind: str, data: str, about: dict[str, Any], text: str) -> str:
    """Return a figure. A wide one is cut between its panels, so that they can wrap on a phone."""
    image, alt = Image.open(io.BytesIO(base64.b64decode(data))), escape(about.get("alt", text))
    scale = int(about.get("width", image.width)) / image.width
    edges = [0, *(_gutters(image) if scale * image.width > PHONE else []), image.width]
    images = ""
    for left, right in pairwise(edges):
        image.crop((left, 0, right, image.height)).save(
            file := io.BytesIO(), image.format, quality=90
        )
        part, width = base64.b64encode(file.getvalue()).decode(), round(scale * (right - left))
        size = f'width="{width}" style="--width: {width}"'
        images += f'<img alt="{"" if left else alt}" {size} src="data:{kind};base64,{part}">'
    caption = f"<figcaption>{alt}</figcaption>" * text.startswith(STILL_TEXT)
    return f'<figure><div class="{"panels" * (len(edges) > 2)}">{images}</div>{caption}</figure>'


def _gutters(image: Image.Image) -> list[int]:
    """Return the first blank column after each panel, apart from the last panel."""
    pixels = np.asarray(image.convert("RGBA")).astype(int)
    is_inked = abs(pixels - pixels[0, 0]).max(axis=(0, 2)) > 24
    starts, ends = np.flatnonzero(np.diff(is_inked, prepend=False, append=False)).reshape(-1, 2).T
    return ends[ends - starts > image.width / 10][:-1].tolist()
