"""The links and pictures in a notebook's text."""

import base64
import mimetypes
import posixpath
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbformat import NotebookNode

CODE = r"(?s)(?P<code>```.*?```|`[^`]*`|<!--.*?-->)"  # Matched only to be left alone.
LINK = re.compile(
    CODE + r"|(?<!!)\[(?P<text>(?:[^\[\]]|\[[^\]]*\])*)\]\((?P<address><.*?>|[^\s)]+)[^)]*\)"
    r"|<a\b[^>]*?\bhref=[\"'](?P<href>[^\"']*)[^>]*>(?P<inner>.*?)</a>"
)
PICTURE = re.compile(
    CODE + r"|(?P<start>!\[[^\]]*\]\(|<img\b[^>]*?\bsrc=[\"'])"
    r"(?P<address><[^>]+>|[^)\"']+?)(?=\s+\"|[)\"'])"
)


def addresses(page: BeautifulSoup) -> list[str]:
    """Return the address of each link, picture and film."""
    return [str(tag.get("href") or tag.get("src", "")) for tag in page.select("[href], [src]")]


def path_of(address: str) -> str | None:
    """Return the path in an address, unless it leads to another site."""
    parts = urlsplit(address.strip("<> "))
    return None if parts.scheme or parts.netloc else unquote(parts.path)


def beside(name: str, path: str) -> str:
    """Return where in the course a path leads from the file `name`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path)) if path else name


def unlink(name: str, cell: NotebookNode, left_out: set[str]) -> None:
    """Make plain text of the links to what is left out, and print each place."""

    def change(link: re.Match[str]) -> str:
        path, words = path_of(link["address"] or link["href"] or ""), link["text"] or link["inner"]
        if not path or beside(name, path) not in left_out:
            return link[0]
        print(f'{name}: "{words}" is now plain text, since {path} is left out.')
        return words or ""

    cell.source = LINK.sub(change, cell.source)


def embed_pictures(cell: NotebookNode, notebook: Path) -> None:
    """Put the pasted and linked pictures in a cell's text, so that they show wherever it goes."""
    pasted = cell.pop("attachments", {})

    def embed(found: re.Match[str]) -> str:
        address = found["address"] or ""
        if not (name := path_of(address.replace("attachment:", "", 1))):
            return found[0]
        kind, file = mimetypes.guess_type(name)[0] or "", notebook.parent / name
        if "attachment:" in address and name in pasted:
            kind, data = next(iter(pasted[name].items()))
        elif kind.startswith("image/") and file.is_file():
            data = base64.b64encode(file.read_bytes()).decode()
        else:
            raise ValueError(f"{notebook} shows the picture {name}, which is not there.")
        return f"{found['start']}data:{kind};base64,{''.join(data.split())}"

    cell.source = PICTURE.sub(embed, cell.source)
