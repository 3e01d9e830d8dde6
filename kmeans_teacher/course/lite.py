"""Build JupyterLite with the course in it: Python in the student's browser, with no server."""

import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from kmeans_teacher.course.files import write_file, zipped

# Pyodide lacks these. Each goes on the site as it is installed here, so that the widgets' Python
# matches their JavaScript. It has only the requirements that matter in a browser.
WHEELS = {
    "kmeans_lab": ["numpy", "matplotlib", "anywidget"],
    "anywidget": ["ipywidgets", "psygnal", "typing-extensions"],
    "ipywidgets": ["comm"],
    "psygnal": [],
    "comm": [],
    "chardet": [],
}
LEFT_OUT = {"tests", "nbextension", "labextension"}
NOT_SOURCE = {".pyc", ".so", ".pyd", ".ipynb"}  # What is compiled has its source beside it.
EXTENSIONS = [
    "@jupyterlite/pyodide-kernel-extension",
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
]


def build(notebooks: dict[str, bytes], pyodide: Path | None = None) -> dict[str, bytes]:
    """Return the files of the app. It fetches Pyodide from its CDN, unless given a copy."""
    if importlib.util.find_spec("jupyterlite_pyodide_kernel") is None:
        raise ValueError(
            "--live needs the `site` extra. In the project's folder, run: "
            'python -m pip install ".[site]"'
        )
    from jupyter_core.paths import jupyter_path

    installed = [Path(folder) for folder in jupyter_path("labextensions")]
    extensions = [
        next(str(f / name) for f in installed if (f / name).exists()) for name in EXTENSIONS
    ]
    settings = {"federated_extensions": extensions, "ignore_sys_prefix": True, "apps": ["lab"]}
    settings |= {"no_sourcemaps": True, "no_unused_shared_packages": True}
    sources = {f"files/{name}": content for name, content in notebooks.items()}
    sources |= {f"pypi/{name}": content for name, content in map(wheel, WHEELS)}
    sources["jupyter_lite_config.json"] = json.dumps({"LiteBuildConfig": settings}).encode()
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", "app"]
    with tempfile.TemporaryDirectory() as folder:
        for name, content in sources.items():
            write_file(Path(folder, name), content)
        if pyodide:
            shutil.copytree(pyodide, Path(folder, "static", "pyodide"))
        run = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if run.returncode:
            raise OSError(
                f"JupyterLite's build failed:\n{run.stdout.decode(errors='replace')[-2000:]}"
            )
        app = Path(folder, "app")
        return {
            p.relative_to(app).as_posix(): p.read_bytes() for p in app.rglob("*") if p.is_file()
        }


def wheel(package: str) -> tuple[str, bytes]:
    """Return the name and content of a pure Python wheel of an installed package."""
    spec, installed = importlib.util.find_spec(package), metadata.distribution(package)
    assert spec and spec.origin
    root, stem = Path(spec.origin).parent, f"{package}-{installed.version}"
    files = {
        f"{package}/{path.relative_to(root).as_posix()}": path.read_bytes()
        for path in sorted(root.rglob("*"))
        if path.is_file() and path.suffix not in NOT_SOURCE
        if not LEFT_OUT.intersection(path.relative_to(root).parts)
    }
    for file in installed.files or []:
        if file.parts[0].endswith("-info") and file.name.startswith(("LICENSE", "COPYING")):
            files[f"{stem}.dist-info/{file.name}"] = file.read_binary()
    about = ["Metadata-Version: 2.1", f"Name: {installed.name}", f"Version: {installed.version}"]
    about += [f"Requires-Dist: {requirement}" for requirement in WHEELS[package]]
    files[f"{stem}.dist-info/METADATA"] = "\n".join([*about, ""]).encode()
    files[f"{stem}.dist-info/WHEEL"] = (
        b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join(f"{name},,\n" for name in [*files, record]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)
