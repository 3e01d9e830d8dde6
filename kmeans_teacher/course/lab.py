"""Open a course folder in JupyterLab. The token and the loopback address stay Jupyter's own."""

import os
from pathlib import Path
from urllib.parse import quote

from jupyter_server.serverapp import aliases, flags
from jupyterlab.labapp import LabApp
from traitlets.config.loader import Config, KVArgParseConfigLoader


def read_options(words: list[str]) -> tuple[str | None, list[str]]:
    """Return the folder that a command line names, if any, and the options for JupyterLab."""
    given, folders = _parse(words)
    if len(folders) > 1:
        raise ValueError(f"Name one folder, in quotes if it has spaces. Got {folders}.")
    # An option's value can be the same word as the folder. Changing that one leaves the folder be.
    options = [
        word
        for i, word in enumerate(words)
        if word not in folders or _parse([*words[:i], f"{word}/", *words[i + 1 :]])[1] == folders
    ]
    if "allow_root" not in given.ServerApp:  # JupyterLab refuses an option that comes twice.
        options.append("--ServerApp.allow_root=True")  # A container often has no other user.
    return (folders[0] if folders else given.ServerApp.get("root_dir")), options


def _parse(words: list[str]) -> tuple[Config, list[str]]:
    parser = KVArgParseConfigLoader(words, aliases | LabApp.aliases, flags | LabApp.flags)
    return parser.load_config(), parser.extra_args


def open_lab(folder: Path, first: str, options: list[str]) -> None:
    """Serve folder until interrupted, starting at the notebook `first`."""
    if (folder / first).exists() and "default_url" not in _parse(options)[0].LabApp:
        options = [*options, f"--LabApp.default_url=/lab/tree/{quote(first)}"]
    # Run cells in the Python that has kmeans_lab, even if the user has registered another.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    LabApp.launch_instance([str(folder), *options])
