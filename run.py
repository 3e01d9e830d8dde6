"""Run the course from a clone, with nothing installed but Python.

    python3 run.py                         open the course in JupyterLab
    python3 run.py test [PYTEST ARGS]      run the unit tests, the doctests and the notebooks
    python3 run.py refresh [NOTEBOOK...]   run the lessons and save their outputs
    python3 run.py COMMAND ...             kmeans-lab's start, copy, link, export or homework

What a command needs is installed in .venv, beside this file, the first time that it runs.
"""

# This file uses only the standard library, and syntax that an old Python can read far enough to
# say that it is too old.
import ast
import contextlib
import importlib.util
import io
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED, LOG = VENV / "install-unfinished", VENV / "install.log"
INCLUDED = {
    "": [""],
    "grade": ["", "grade"],
    "site": ["", "site"],
    "test": ["", "grade", "site", "test"],
}
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
# uv does not read pip's settings, and a university's mirror is set there.
FOR_UV = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "trusted-host": "UV_INSECURE_HOST",
    "constraint": "UV_CONSTRAINT",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
}


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows lacks most paths' letters.
        sys.stdout.reconfigure(errors="replace")
    command = arguments[0] if arguments else "start"
    if command in ("-h", "--help", "help"):
        print(__doc__)
        return
    # The user's own Python settings would install into, or import from, somewhere else.
    for name in ("PYTHONPATH", "PYTHONHOME"):
        os.environ.pop(name, None)
    os.environ["PIP_USER"] = "0"
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])

    prepare({"test": "test", "homework": "grade"}.get(command, "site" * ("--live" in arguments)))
    os.environ["PYTHONPATH"] = str(ROOT)  # Python skips a .pth file that iCloud has marked hidden.
    if command == "test":
        os.chdir(ROOT)
        hand_over(["-m", "pytest", "--nbval", "--nbval-current-env", *IN_PARALLEL, *arguments[1:]])
    elif command == "refresh":
        hand_over([str(ROOT / "tools" / "refresh.py"), *arguments[1:]])
    else:
        hand_over(["-P", "-m", "kmeans_teacher", *arguments])


def prepare(extra: str) -> None:
    """Make sure that .venv has the package and this extra, as pyproject.toml now describes them."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT) + sys.version.encode()
    stamps = [VENV / f"installed-{name}" for name in INCLUDED[extra]]
    # SQLite has the standard library's one portable lock: a second run.py waits here.
    with contextlib.closing(sqlite3.connect(ROOT / ".venv.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if UNFINISHED.exists() or not (PYTHON.exists() and (VENV / "pyvenv.cfg").exists()):
            venv.create(VENV, clear=True, symlinks=os.name != "nt")
        if not stamps[-1].exists() or stamps[-1].read_bytes() != recipe:
            install(extra)
            for stamp in stamps:
                stamp.write_bytes(recipe)


def install(extra: str) -> None:
    print(f"Setting up {VENV}. This happens once.", flush=True)
    UNFINISHED.touch()  # if we are interrupted, the next run starts afresh
    LOG.write_bytes(b"")
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(VENV)}))
    wanted = ["pip", "--editable", f".[{extra}]" if extra else "."]
    with tempfile.TemporaryDirectory() as scratch:
        # On Windows, pip will not install pip if the last part of its own name is "pip".
        pip = [str(PYTHON), os.path.join(find_pip(Path(scratch)), "pip", "")]
        pip_install = [*pip, "install", "--disable-pip-version-check", "--prefer-binary"]
        print("  Fetching the installer", flush=True)
        status = call([*pip_install, "--only-binary=uv", "uv"])
        print("  Installing JupyterLab and the libraries", flush=True)
        if status == 0:
            options, settings = for_uv(pip)
            uv = [str(PYTHON), "-m", "uv", "pip", "install", "--python", str(PYTHON), *options]
            status = call([*uv, *wanted], settings)
        if status > 0:  # A mirror may lack uv, or want a login that only pip knows how to give.
            print("  That did not work, so pip is trying, which takes a minute or two", flush=True)
            status = call([*pip_install, *wanted])
    # Python 3.11 reads a .pth file in the locale's encoding, so the path in it must have no accent.
    for pth in site.glob("*kmeans_lab.pth"):
        pth.write_text(os.path.relpath(ROOT, site) + "\n")
    if status == 0 and "grade" in INCLUDED[extra]:  # The grader's sandbox cannot save bytecode.
        print("  Compiling", flush=True)
        call([PYTHON, "-m", "compileall", "-qq", "-j0", "-x", r"[/\\]tests?[/\\]", site])
    if status in (0, 1):  # pip ended by itself: being offline must not cost a working .venv
        UNFINISHED.unlink()
    if status != 0:
        print(*LOG.read_text(errors="replace").splitlines()[-8:], sep="\n", file=sys.stderr)
        sys.exit(f"The install failed; {LOG} has the rest. Run this command again to retry.")


def for_uv(pip: "list[str]") -> "tuple[list[str], dict[str, str]]":
    """Return the options and the variables that make uv look for packages where pip does."""
    listed = subprocess.run([*pip, "config", "list"], capture_output=True, text=True).stdout
    pairs = dict(line.partition("=")[::2] for line in listed.splitlines())
    config = {
        key.partition(".")[2]: ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")  # Each overrides those before it.
        for key, value in pairs.items()
        if key.startswith(section)
    }
    options = [f"--find-links={place}" for place in config.get("find-links", "").split()]
    options += ["--no-index"] * (config.get("no-index", "").lower() in ("1", "true", "yes", "on"))
    settings = {
        name: " ".join(config[key].split("\n")).strip()
        for key, name in FOR_UV.items()
        if key in config
    }
    like_pip = {"UV_INDEX_STRATEGY": "unsafe-best-match", "UV_SYSTEM_CERTS": "1"}
    return options, like_pip | settings


def find_pip(scratch: Path) -> Path:
    """Return a wheel of pip, which runs as it is. Where Debian leaves it out, apt fetches it."""
    ensurepip = importlib.util.find_spec("ensurepip")
    places = [Path(ensurepip.origin).parent / "_bundled"] if ensurepip and ensurepip.origin else []
    places += map(Path, filter(None, [sysconfig.get_config_var("WHEEL_PKG_DIR")]))
    wheels = [wheel for place in places for wheel in place.glob("pip-*.whl")]
    if not wheels and shutil.which("apt-get"):
        (scratch / "partial").mkdir()
        apt = ["apt-get", "-o", f"Dir::State::Lists={scratch}", "-o", f"Dir::Cache={scratch}"]
        call([*apt, "update"])
        call([*apt, "download", "python3-pip-whl"], folder=scratch)
        call(["dpkg-deb", "--extract", *scratch.glob("*.deb"), scratch])
        wheels = [*scratch.rglob("pip-*.whl")]
    if not wheels:
        sys.exit(
            "This Python has no pip, and none could be fetched. Check the network, or install "
            "your system's package for it (on Debian and Ubuntu, python3-venv), then try again."
        )
    return wheels[0]


def call(
    command: "Sequence[str | Path]", settings: "dict[str, str] | None" = None, folder: Path = ROOT
) -> int:
    """Run a command with its output in the log, and return its exit status."""
    with LOG.open("ab") as log:
        environment = os.environ | (settings or {})
        return subprocess.call(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )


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
