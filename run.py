"""Run the course from a clone, with nothing installed but Python.

    python3 run.py                         open the course in JupyterLab
    python3 run.py test [PYTEST ARGS]      run the unit tests, the doctests and the notebooks
    python3 run.py refresh [NOTEBOOK...]   run the lessons and save their outputs
    python3 run.py COMMAND ...             kmeans-lab's start, copy, link, export or homework

What a command needs is installed in .venv, beside this file, the first time that it runs.
"""

# This file uses only the standard library, and syntax that an old Python can read far enough to
# say that it is too old.
import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "install-unfinished"
TARGETS = [".", ".[grade]", ".[test]"]  # for pip; each includes those before it


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    command = arguments[0] if arguments else "start"
    if command in ("-h", "--help", "help"):
        print(__doc__)
        return
    # The user's own Python settings would install into, or import from, somewhere else.
    for name in ("PYTHONPATH", "PYTHONHOME"):
        os.environ.pop(name, None)
    os.environ["PIP_USER"] = "0"
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])

    prepare({"test": ".[test]", "homework": ".[grade]"}.get(command, "."))
    if command == "test":
        os.chdir(ROOT)
        hand_over(["-m", "pytest", "--nbval", "--nbval-current-env", *arguments[1:]])
    elif command == "refresh":
        hand_over([str(ROOT / "tools" / "refresh.py"), *arguments[1:]])
    else:
        hand_over(["-P", "-m", "kmeans_lab", *arguments])


def prepare(target: str) -> None:
    """Make sure that .venv has one of the TARGETS, as pyproject.toml now describes it."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT) + sys.version.encode()
    stamps = [VENV / f"installed-{level}" for level in range(TARGETS.index(target) + 1)]
    # SQLite has the standard library's one portable lock: a second run.py waits here.
    with contextlib.closing(sqlite3.connect(ROOT / ".venv.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if UNFINISHED.exists() or not (PYTHON.exists() and (VENV / "pyvenv.cfg").exists()):
            venv.create(VENV, clear=True, symlinks=os.name != "nt")
        if not stamps[-1].exists() or stamps[-1].read_bytes() != recipe:
            install(target)
            for stamp in stamps:
                stamp.write_bytes(recipe)


def install(target: str) -> None:
    print(f"Installing into {VENV}. This takes a minute or two, once.", flush=True)
    UNFINISHED.touch()  # if we are interrupted, the next run starts afresh
    if not succeeds([PYTHON, "-m", "pip", "--version"]):
        add_pip()
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary"]
    status = subprocess.call([*pip, "--editable", target], cwd=ROOT)
    if status in (0, 1):  # pip ended by itself: being offline must not cost a working .venv
        UNFINISHED.unlink()
    if status != 0:
        sys.exit("The install failed; pip says why above. Run this command again to retry.")


def add_pip() -> None:
    """Put pip in .venv. Debian and Ubuntu leave ensurepip out, but apt fetches pip for any user."""
    if succeeds([PYTHON, "-m", "ensurepip"]):
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "partial").mkdir()
        apt = ["apt-get", "-o", f"Dir::State::Lists={name}", "-o", f"Dir::Cache={name}"]
        if not (
            shutil.which("apt-get")
            and succeeds([*apt, "update"])
            and succeeds([*apt, "download", "python3-pip-whl"], folder)
            and succeeds(["dpkg-deb", "--extract", *folder.glob("*.deb"), folder])
            and any(
                succeeds([PYTHON, wheel / "pip", "install", "--no-index", wheel])
                for wheel in folder.rglob("pip-*.whl")
            )
        ):
            sys.exit(
                "This Python has no pip, and none could be fetched. Check the network, or install "
                "your system's package for it (on Debian and Ubuntu, python3-venv), then try again."
            )


def succeeds(command: "list[str | Path]", folder: Path = ROOT) -> bool:
    return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0


def hand_over(arguments: "list[str]") -> None:
    """Let .venv's Python take over this terminal, its Ctrl-C and its exit status."""
    if os.name == "nt":  # where exec would return to the prompt at once
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([str(PYTHON), *arguments]))
    os.execv(PYTHON, [str(PYTHON), *arguments])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this command again to carry on.")
    except (OSError, sqlite3.Error) as error:
        sys.exit(f"Could not set up {VENV}: {error}")
