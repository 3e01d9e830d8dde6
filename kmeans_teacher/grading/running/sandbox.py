"""The command that starts a worker, inside bubblewrap unless isolation is off."""

import base64
import compileall
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib.font_manager
import numpy as np

import kmeans_lab
import kmeans_teacher
from kmeans_teacher.grading.limits import MAX_FILE_BYTES, Limits

PACKAGES = [Path(p.__path__[0]).resolve() for p in (kmeans_lab, kmeans_teacher)]
INSTALL = PACKAGES[0].parent
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()  # Not a venv's link.
STDLIB = Path(sysconfig.get_path("stdlib")).resolve()
SYSTEM_LIBRARIES = [
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/zoneinfo"),
    *("/etc/ld.so.cache", "/etc/alternatives"),
]
WITHOUT_IT = (
    "On macOS and Windows, grade in a Linux virtual machine or WSL 2. Or pass --no-isolation, "
    "which lets students' code reach your files and the network."
)
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
APPARMOR = """AppArmor keeps it from creating user namespaces, as on Ubuntu 24.04. This profile \
allows that to /usr/bin/bwrap alone, and not to the programs that it runs:
    sudo apt install bubblewrap apparmor-profiles
    sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
    sudo apparmor_parser --replace /etc/apparmor.d/bwrap-userns-restrict"""


@dataclass(frozen=True)
class Sandbox:
    """How to start a worker, the limits that it runs under, and files for its home folder."""

    command: list[str]
    limits: Limits
    files: dict[str, str]
    interrupted: threading.Event = field(default_factory=threading.Event)  # Ends every worker.

    def environment(self, folder: str) -> dict[str, str]:
        """Return all the variables that a worker sees. The lecturer's may hold secrets."""
        folder = "/tmp" if self.limits.isolated else folder
        sites, kept = _site_packages(), {"SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"}
        path = [STDLIB, *sites] if INSTALL in sites else [STDLIB, INSTALL, *sites]
        return {
            **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], folder),
            **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
            **{name: value for name, value in os.environ.items() if name in kept},
            "PYTHONPATH": os.pathsep.join(map(str, path)),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MPLCONFIGDIR": os.path.join(folder, ".matplotlib"),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        }


def make_sandbox(limits: Limits, private: Iterable[Path] = ()) -> Sandbox:
    """Return a sandbox that shows Python and its libraries, and hides `private` even among them."""
    for package in PACKAGES:  # Or each worker would compile it, being unable to save the result.
        compileall.compile_dir(package, quiet=2)
    worker = [str(PYTHON), "-S", "-P", "-m", "kmeans_teacher.grading.running.worker"]
    fonts = Path(matplotlib.get_cachedir()).glob("fontlist-*.json")  # Or each would list them.
    files = {f".matplotlib/{f.name}": base64.b64encode(f.read_bytes()).decode() for f in fonts}
    if not limits.isolated:
        return Sandbox(worker, limits, files)
    if (bubblewrap := shutil.which("bwrap")) is None:
        raise ValueError(
            "Submissions run inside bubblewrap, which is not installed. On Linux, run `sudo apt "
            f"install bubblewrap` or `conda install -c conda-forge bubblewrap`. {WITHOUT_IT}"
        )
    usage = subprocess.run([bubblewrap, "--help"], capture_output=True, text=True).stdout
    command = [bubblewrap, *_options(private, usage)]
    sandbox = Sandbox([*command, *worker], limits, files)
    nothing = [*command, str(PYTHON), "-S", "-c", ""]
    trial = subprocess.run(nothing, capture_output=True, env=sandbox.environment("/tmp"))
    if trial.returncode:
        said = trial.stderr.decode(errors="replace").strip()
        is_apparmor = APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"
        advice = APPARMOR if is_apparmor else f"Allow it to create user namespaces. {WITHOUT_IT}"
        raise ValueError(f"bubblewrap did not start ({said}). {advice}")
    return sandbox


def _site_packages() -> list[Path]:
    """The rest of sys.path may be the lecturer's own folders."""
    folders = [Path(p) for p in sys.path if Path(p).name in ("site-packages", "dist-packages")]
    folders.append(Path(np.__file__).parent.parent)
    return list(dict.fromkeys(folder.resolve() for folder in folders if folder.is_dir()))


def _options(private: Iterable[Path], usage: str) -> list[str]:
    """Ubuntu 22.04 has bubblewrap 0.6, which lacks two options. Its `usage` says so."""
    visible = [*map(Path, SYSTEM_LIBRARIES), PYTHON, STDLIB.parent, *_site_packages(), *PACKAGES]
    options = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL"]
    options += ["--die-with-parent", "--new-session", "--hostname", "sandbox", "--dev", "/dev"]
    for newer in ["--disable-userns"], ["--size", str(MAX_FILE_BYTES)]:
        options += newer if newer[0] in usage else []
    options += ["--tmpfs", "/tmp", "--chdir", "/tmp"]
    for path in visible:
        options += ["--ro-bind-try", str(path), str(path)]

    installs = [INSTALL, *_site_packages(), *STDLIB.parent.glob("python*/*-packages")]
    # Masters and lessons hold solutions. An older release has its own in the students' package.
    patterns = "kmeans_teacher/*/", "kmeans_lab/homework/masters", "kmeans_lab/notebooks"
    ours = [path for install in installs for pattern in patterns for path in install.glob(pattern)]
    secret = [path for path in ours if path.name not in ("grading", "__pycache__")]
    for place in _places_to_cover([*secret, *private], visible):
        empty_folder = ["--tmpfs", str(place), "--remount-ro", str(place)]
        options += empty_folder if place.is_dir() else ["--ro-bind", os.devnull, str(place)]
    return [*options, "--remount-ro", "/dev", "--remount-ro", "/"]


def _places_to_cover(private: list[Path], visible: list[Path]) -> list[Path]:
    """Return where the private paths would show. With /lib a link to /usr/lib, that is twice."""
    places = {
        folder / path.relative_to(folder.resolve())
        for path in (path.resolve() for path in private if path.exists())
        for folder in visible
        if folder.resolve() in path.parents
    }
    return sorted(place for place in places if not places.intersection(place.parents))
