"""The course as linked web pages, without its solutions.

Each page is one file with no script, since an LMS may block scripts and outside addresses:
pictures are embedded, and formulas become MathML, which browsers draw by themselves.
"""

import posixpath
import re
from html import escape
from importlib.resources import files
from urllib.parse import urlsplit

import nbformat
from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert.filters import markdown2html_mistune, strip_ansi
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

WIDGET_CAPTION = "<An interactive widget>"
FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(?!\s)([^$]+?)(?<!\s)\$(?!\d)", re.DOTALL)
PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<nav>{navigation}</nav>
<main>{body}</main>
</body>
</html>
"""


def website(notebooks: dict[str, bytes]) -> dict[str, bytes]:
    """Return a page per notebook, an index, and the homework notebooks for download."""
    site, contents = {}, {"Lessons": "", "Homework": ""}
    for name, content in notebooks.items():
        page = name.removesuffix(".ipynb") + ".html"
        body = _body(nbformat.reads(content.decode(), as_version=4))
        title = body.h1.get_text() if body.h1 else name
        is_homework = name.startswith("homework/")
        navigation = _link("../index.html" if is_homework else "index.html", "Contents")
        if is_homework:
            site[name] = content
            navigation += f' <a download href="{escape(posixpath.basename(name))}">Notebook</a>'
        site[page] = _page(title, navigation, str(body))
        contents["Homework" if is_homework else "Lessons"] += f"<li>{_link(page, title)}</li>"
    lists = "".join(f"<h2>{part}</h2><ul>{items}</ul>" for part, items in contents.items() if items)
    note = "<p>These pages show still pictures. To move the sliders, open the notebooks.</p>"
    site["index.html"] = _page("k-means", "", f"<h1>k-means</h1>{note}{lists}")
    return site


def _page(title: str, navigation: str, body: str) -> bytes:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    style += HtmlFormatter().get_style_defs(".highlight")
    return PAGE.format(title=escape(title), style=style, navigation=navigation, body=body).encode()


def _link(address: str, text: str) -> str:
    return f'<a href="{escape(address)}">{escape(text)}</a>'


def _body(notebook: nbformat.NotebookNode) -> BeautifulSoup:
    body = BeautifulSoup("\n".join(map(_cell, notebook.cells)), "html.parser")
    for summary in body.select("details > summary"):
        if summary.parent and summary.get_text().strip().lower().startswith("solution"):
            summary.parent.extract()
    for anchor in body.select("a.anchor-link"):
        anchor.extract()
    for link in body.select("a[href]"):
        link["href"] = _page_address(str(link["href"]))
    for text in body.find_all(string=FORMULA):
        if not text.find_parent(["code", "pre"]):
            text.replace_with(BeautifulSoup(_with_mathml(text), "html.parser"))
    return body


def _page_address(address: str) -> str:
    """Turn a link between notebooks into a link between their pages."""
    if urlsplit(address).scheme:
        return address
    if address.rstrip("/") == "homework":
        return "index.html"
    return re.sub(r"\.ipynb(?=#|$)", ".html", address)


def _with_mathml(text: str) -> str:
    html, end = "", 0
    for formula in FORMULA.finditer(text):
        block, inline = formula.groups()
        html += escape(text[end : formula.start()])
        html += _mathml(block or inline, "block" if block else "inline")
        end = formula.end()
    return html + escape(text[end:])


def _mathml(latex: str, display: str) -> str:
    try:
        mathml = convert(latex, display=display)
    except Exception as error:  # the converter's errors have no narrower base class
        raise ValueError(f"The formula ${latex}$ is not valid LaTeX.") from error
    return mathml.replace("<mi>\\arg</mi>", "<mi>arg</mi>")  # the converter does not know \arg


def _cell(cell: nbformat.NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return markdown2html_mistune(cell.source)
    if cell.cell_type != "code":
        return ""
    code = highlight(cell.source, PythonLexer(), HtmlFormatter())
    return code + "".join(f'<div class="output">{_output(out)}</div>' for out in cell.outputs)


def _output(output: nbformat.NotebookNode) -> str:
    data = output.get("data", {})
    text = output.get("text") or data.get("text/plain", "")
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            about = output.metadata.get(kind, {})
            width = f' width="{int(about["width"])}"' if "width" in about else ""
            alt = escape(about.get("alt", text))
            return f'<img alt="{alt}"{width} src="data:{kind};base64,{data[kind].strip()}">'
    if "text/html" in data:
        return data["text/html"]
    if "text/markdown" in data:
        return markdown2html_mistune(data["text/markdown"])
    if text == WIDGET_CAPTION:
        return ""  # its still picture comes next
    return f"<pre>{escape(strip_ansi(text))}</pre>"
