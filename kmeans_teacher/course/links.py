"""Links that open a published copy of the course in a browser, on Colab, on Binder or on a hub."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlencode, urlsplit

from kmeans_teacher.course.files import FIRST_LESSON

BINDER, COLAB = "https://mybinder.org", "https://colab.research.google.com"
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


def parse_repository(address: str, branch: str | None = None) -> Repository:
    """Read an address as copied from a browser or from git, dropping any user name or token.

    >>> parse_repository("git@github.com:OWNER/NAME.git")
    Repository(server='https://github.com', path='OWNER/NAME', branch=None)
    """
    over_ssh = r"^(?:ssh://(?:\w+@)?([^/:]+)(?::\d+)?/|\w+@([^/:]+):)"
    server, path = _split(re.sub(over_ssh, r"https://\1\2/", address.strip()))
    if server.endswith(("://github.com", "://www.github.com")):
        server, parts = "https://github.com", path.split("/")
        path, page = "/".join(parts[:2]).removesuffix(".git"), "/".join(parts[2:])
    else:
        path, _, page = path.partition("/-/")  # GitLab's separator
    if not path or (server == "https://github.com" and "/" not in path):
        raise ValueError(f"{server}/{path} names no repository. Give its whole address.")
    if branch is None and page.startswith(("tree/", "blob/")):
        branch = unquote(page.partition("/")[2])
        if "/" in branch:
            raise ValueError(f"{branch!r} could be a branch or a folder in one. Add --branch NAME.")
    return Repository(server, path, branch)


def pages_link(repository: Repository) -> str | None:
    """Return the address at which GitHub Pages serves the site, for a repository on GitHub."""
    if repository.server != "https://github.com":
        return None
    owner, name = repository.path.split("/")
    host = f"{owner.lower()}.github.io"
    return f"https://{host}/" + ("" if name.lower() == host else f"{name}/")


def colab_link(repository: Repository, notebook: str = FIRST_LESSON) -> str | None:
    """Return the link that opens a notebook's copy on Colab, for a repository on GitHub."""
    if repository.server != "https://github.com":
        return None
    return f"{COLAB}/github/{repository.path}/blob/{COLAB_BRANCH}/{quote(notebook)}"


def binder_link(repository: Repository, notebook: str = FIRST_LESSON) -> str:
    """Return the link that builds the repository on mybinder.org and opens a notebook."""
    if repository.server == "https://github.com":
        source = f"gh/{repository.path}"
    elif repository.server == "https://gitlab.com":
        source = f"gl/{quote(repository.path.removesuffix('.git'), safe='')}"
    else:
        source = f"git/{quote(repository.url, safe='')}"
    branch = quote(repository.branch or "HEAD", safe="")
    query = urlencode({"urlpath": f"lab/tree/notebooks/{notebook}"})
    return f"{BINDER}/v2/{source}/{branch}?{query}"


def hub_link(repository: Repository, hub: str) -> str:
    """Return the nbgitpuller link that pulls the repository into a student's home on a hub."""
    folder = repository.path.rpartition("/")[2].removesuffix(".git")
    query = {"repo": repository.url, "targetpath": folder}
    query["urlpath"] = f"lab/tree/{folder}/notebooks/{FIRST_LESSON}"
    if repository.branch:
        query["branch"] = repository.branch
    server, path = _split(hub.strip())
    prefix = re.split(r"/(?:hub|user)(?:/|$)", f"/{path}")[0].rstrip("/")
    return f"{server}{prefix}/hub/user-redirect/git-pull?{urlencode(query)}"


def _split(address: str) -> tuple[str, str]:
    """Return a web address's server and path."""
    parts = urlsplit(address if "://" in address else f"https://{address}")
    host = parts.netloc.rpartition("@")[2].lower()
    named_in_full = "://" in address or re.search(r"\w[.:]\w", host)
    if parts.scheme not in ("http", "https") or not host or not named_in_full or " " in address:
        raise ValueError("That is not a web address. Give one like https://github.com/OWNER/NAME.")
    return f"{parts.scheme}://{host}", parts.path.strip("/")
