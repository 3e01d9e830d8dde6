"""Open a course folder in JupyterLab. The token and the loopback address stay Jupyter's own."""

import os
import sys
from urllib.parse import quote

from jupyter_server.serverapp import aliases, flags
from jupyterlab.labapp import LabApp
from traitlets.config.loader import KVArgParseConfigLoader

from kmeans_teacher.course import files, folders


def start(words: list[str], source: str | None) -> None:
    """Put the course in the folder that JupyterLab's command line names, and serve it."""
    parser = KVArgParseConfigLoader(words, aliases | LabApp.aliases, flags | LabApp.flags)
    given, names = parser.load_config(), parser.extra_args
    if len(names) > 1:
        raise ValueError(f"Name one folder, in quotes if it has spaces. Got {names}.")
    folder = folders.named(names[0] if names else given.ServerApp.get("root_dir"))
    try:
        first = folders.fill(folder, source)
    except ValueError as error:  # JupyterLab may be just what is needed to mend the course.
        if not folder.is_dir():
            raise
        print(f"kmeans-lab: {error}", file=sys.stderr)
        first = files.FIRST_LESSON
    options = [os.path.expanduser(word) for word in words]
    if names in ([], words[:1]):  # JupyterLab would take a first word like `build` for a command.
        options.insert(0, str(folder))
    if "allow_root" not in given.ServerApp:  # JupyterLab refuses an option that comes twice.
        options.append("--ServerApp.allow_root=True")  # A container often has no other user.
    if (folder / first).exists() and "default_url" not in given.LabApp:
        options.append(f"--LabApp.default_url=/lab/tree/{quote(first)}")
    # Run cells in the Python that has kmeans_lab, even if the user has registered another.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    LabApp.launch_instance(options)
