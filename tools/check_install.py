"""Check a copy of kmeans_lab that pip installed: ITS_PYTHON -I tools/check_install.py

In an empty folder, the command must serve the course, every notebook must run, and the export
must work, all with nothing from the checkout.
"""

import subprocess
import sysconfig
import tempfile
from pathlib import Path

import nbformat
import urllib3
from nbclient import NotebookClient

import kmeans_lab

CHECKOUT = Path(__file__).resolve().parent.parent
COMMAND = Path(sysconfig.get_path("scripts")) / "kmeans-lab"


def files_in(folder: Path) -> set[Path]:
    """Return the paths within folder, apart from hidden files and bytecode."""
    paths = {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}
    return {
        path for path in paths if not any(p.startswith((".", "__pycache__")) for p in path.parts)
    }


def serve_first_page(course: Path) -> bytes:
    """Start the command, and return the page at the address that it prints."""
    command = [str(COMMAND), "start", str(course), "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            words = (word for line in server.stderr or [] for word in line.split())
            address = next(word for word in words if word.startswith("http") and "token=" in word)
            assert "00_start_here.ipynb" in address, address
            until_it_listens = urllib3.Retry(10, backoff_factor=0.1)
            return urllib3.request("GET", address, retries=until_it_listens, timeout=60).data
        finally:
            server.terminate()
            server.communicate()


def main(folder: Path) -> None:
    package = Path(kmeans_lab.__file__).parent
    assert not package.is_relative_to(CHECKOUT), f"{package} is the checkout's own package"
    for each in "kmeans_lab", "kmeans_teacher":
        absent = files_in(CHECKOUT / each) - files_in(package.with_name(each))
        assert not absent, f"not installed: {absent}"

    course, source = folder / "course", CHECKOUT / "notebooks"
    assert b"JupyterLab" in serve_first_page(course)
    notebooks = sorted(path for path in files_in(course) if path.suffix == ".ipynb")
    assert notebooks == sorted(path for path in files_in(source) if path.suffix == ".ipynb")
    for name in notebooks:
        NotebookClient(nbformat.read(course / name, as_version=4), timeout=120).execute(cwd=course)
        print(f"ran {name}")

    subprocess.run([COMMAND, "export", "site"], cwd=folder, check=True)
    assert all((folder / "site" / name).with_suffix(".html").exists() for name in notebooks)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
