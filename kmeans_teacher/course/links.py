"""Links that open a published copy of the course in a browser, on Colab, on Binder or on a hub."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlencode, urlsplit

from kmeans_teacher.course.files import FIRST_LESSON

GITHUB, COLAB = "https://github.com", "https://colab.research.google.com"
COLAB_BRANCH = "colab"  # Where the Pages workflow puts the copies for Colab.


@dataclass(frozen=True)
class Repository:
    """A public git repository. With no branch, links follow its default one."""

    server: str  # https://github.com
    path: str  # OWNER/NAME
    branch: str | None

    @property
    def url(self) -> str:
        return f"{self.server}/{self.path}"

    def pages_link(self) -> str | None:
        """Return the address at which GitHub Pages serves the site, for a repository on GitHub."""
        owner, _, name = self.path.partition("/")
        host = f"{owner.lower()}.github.io"
        folder = "" if name.lower() == host else f"{name}/"
        return f"https://{host}/{folder}" if self.server == GITHUB else None

    def colab_link(self, notebook: str = FIRST_LESSON) -> str | None:
        """Return the link that opens a notebook's copy on Colab, for a repository on GitHub."""
        link = f"{COLAB}/github/{self.path}/blob/{COLAB_BRANCH}/{quote(notebook)}"
        return link if self.server == GITHUB else None

    def binder_link(self, notebook: str = FIRST_LESSON) -> str:
        """Return the link that builds the repository on mybinder.org and opens a notebook."""
        source = {
            GITHUB: f"gh/{self.path}",
            "https://gitlab.com": f"gl/{quote(self.path.removesuffix('.git'), safe='')}",
        }.get(self.server, f"git/{quote(self.url, safe='')}")
        query = urlencode({"urlpath": f"lab/tree/notebooks/{notebook}"})
        return f"https://mybinder.org/v2/{source}/{quote(self.branch or 'HEAD', safe='')}?{query}"

    def hub_link(self, hub: str) -> str:
        """Return the nbgitpuller link that pulls the repository into a student's home on a hub."""
        folder = self.path.rpartition("/")[2].removesuffix(".git")
        query = {"repo": self.url, "targetpath": folder}
        query["urlpath"] = f"lab/tree/{folder}/notebooks/{FIRST_LESSON}"
        if self.branch:
            query["branch"] = self.branch
        server, path = _split(hub.strip())
        prefix = re.split(r"/(?:hub|user)(?:/|$)", f"/{path}")[0].rstrip("/")
        return f"{server}{prefix}/hub/user-redirect/git-pull?{urlencode(query)}"


def parse_repository(address: str, branch: str | None = None) -> Repository:
    """Read an address as copied from a browser or from git, dropping any user name or token.

    >>> parse_repository("git@github.com:OWNER/NAME.git")
    Repository(server='https://github.com', path='OWNER/NAME', branch=None)
    """
    over_ssh = r"^(?:ssh://(?:\w+@)?([^/:]+)(?::\d+)?/|\w+@([^/:]+):)"
    server, path = _split(re.sub(over_ssh, r"https://\1\2/", address.strip()))
    if server.endswith(("://github.com", "://www.github.com")):
        server, parts = GITHUB, path.split("/")
        path, page = "/".join(parts[:2]).removesuffix(".git"), "/".join(parts[2:])
    else:
        path, _, page = path.partition("/-/")  # GitLab's separator
    if not path or (server == GITHUB and "/" not in path):
        raise ValueError(f"{server}/{path} names no repository. Give its whole address.")
    if branch is None and page.startswith(("tree/", "blob/")):
        branch = unquote(page.partition("/")[2])
        if "/" in branch:
            raise ValueError(f"{branch!r} could be a branch or a folder in one. Add --branch NAME.")
    return Repository(server, path, branch)


def _split(address: str) -> tuple[str, str]:
    """Return a web address's server and path."""
    parts = urlsplit(address if "://" in address else f"https://{address}")
    host = parts.netloc.rpartition("@")[2].lower()
    named_in_full = "://" in address or re.search(r"\w[.:]\w", host)
    if parts.scheme not in ("http", "https") or not host or not named_in_full or " " in address:
        raise ValueError("That is not a web address. Give one like https://github.com/OWNER/NAME.")
    return f"{parts.scheme}://{host}", parts.path.strip("/")
