"""LaTeX as MathML, which browsers draw with no script."""

import re
import sys
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

FORMULA = re.compile(
    r"\$\$(?P<block>.+?)\$\$|\$(?!\s)(?P<inline>[^$]+?)(?<!\s)\$(?!\d)"
    r"|(?P<environment>\\begin\{(?P<name>\w+\*?)\}.*?\\end\{(?P=name)\})",
    re.DOTALL,
)
# What JupyterLab draws and the converter does not know, in terms that it does.
SPELLINGS = {
    r"\{(?:aligned|align|eqnarray\*?|flalign\*?)\}": "{align*}",
    r"\{(?:gathered|gather\*?|multline\*?)\}": "{matrix}",
    r"\\arg\b|\\arg(?=\\)": r"\\operatorname{arg}",
    r"\\label\{.*?\}|\\nonumber\b|\\notag\b": "",
}


def with_mathml(text: str) -> str:
    """Return plain text as HTML, with each formula in it converted."""
    return FORMULA.sub(_mathml, escape(text))


def _mathml(found: re.Match[str]) -> str:
    latex = respelled = unescape(found["block"] or found["inline"] or found["environment"])
    for pattern, replacement in SPELLINGS.items():
        respelled = re.sub(pattern, replacement, respelled)
    try:
        math = convert_to_element(respelled, display="inline" if found["inline"] else "block")
    except Exception as error:  # the converter's errors have no narrower base class
        raise ValueError(f"The formula ${latex}$ is not valid LaTeX.") from error
    if unknown := [mi.text for mi in math.iter("mi") if re.match(r"\\\w|&$", mi.text or "")]:
        print(f"${latex}$ is shown as text: {unknown[0]} cannot be converted.", file=sys.stderr)
        return f"<code>{escape(latex)}</code>"
    return tostring(math, encoding="unicode").replace("&amp;#x", "&#x")  # Its symbols are entities.
