"""Build JupyterLite with the course in it: Python in the student's browser, with no server."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata, resources
from pathlib import Path

from jupyter_core.paths import jupyter_path

from kmeans_teacher.course.contents import Course
from kmeans_teacher.course.files import read_all, write_file, zipped

# Pyodide lacks these. Each goes on the site as it is installed here, so that the widgets' Python
# matches their JavaScript. The kernel loads them as it starts, so no notebook asks an index for us.
PRELOADED = ["kmeans_lab", "anywidget", "ipywidgets", "psygnal", "comm"]
FROM_PYODIDE = ["numpy", "matplotlib", "typing-extensions", "micropip", "ipython"]
# The kernel and matplotlib ask for these, and no lesson uses them. Empty wheels take their place.
NO_JEDI = {"jedi-0.data/data/etc/ipython/startup/a.py": b"get_ipython().Completer.use_jedi = False"}
UNUSED = {"pytz": {}, "jedi": NO_JEDI}  # The Tab key then uses IPython's own completion.
READS_TABLES = r"\b(read_table|own_data)\b"
FOR_TABLES = "# Run this first, to read tables.\n%pip install -q pandas python-calamine chardet"
KERNEL = "@jupyterlite/pyodide-kernel-extension"
LEFT_OUT = {"tests", "nbextension", "labextension"}
NOT_SOURCE = (".pyc", ".so", ".pyd", ".ipynb")  # What is compiled has its source beside it.
EXTENSIONS = [KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget"]


def build(course: Course, pyodide: Path | None = None) -> dict[str, bytes]:
    """Return the files of the app. It fetches Pyodide from its CDN, unless given a copy."""
    if not any(metadata.distributions(name="jupyterlite-pyodide-kernel")):
        raise ValueError('--live needs the `site` extra. In a clone, run: pip install ".[site]"')
    if odd := [name for name in [*course.notebooks, *course.data()] if re.search("[#?%]", name)]:
        raise ValueError(f"The live site cannot open names with #, ? or %. Rename {odd[0]}.")
    places = [Path(folder) for folder in jupyter_path("labextensions")]
    extensions = [next(str(p / name) for p in places if (p / name).exists()) for name in EXTENSIONS]
    settings = {"federated_extensions": extensions, "ignore_sys_prefix": True, "apps": ["lab"]}
    settings |= {"no_sourcemaps": True, "no_unused_shared_packages": True}
    first = dict(map(wheel, [*UNUSED, *PRELOADED]))
    # These addresses start from the kernel's script, in extensions/KERNEL/static/.
    packages = [f"../../../../pypi/{name}" for name in first] + FROM_PYODIDE
    kernel = {f"{KERNEL}:kernel": {"loadPyodideOptions": {"packages": packages}}}
    page: dict[str, object] = {"appName": course.outline.title, "litePluginSettings": kernel}
    # A student who reloads the page would otherwise lose up to two minutes of work.
    page["settingsOverrides"] = {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 3}}
    sources = {f"files/{name}": content for name, content in course.data().items()}
    for name, notebook in course.notebooks.items():
        code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        set_up = FOR_TABLES if re.search(READS_TABLES, code) else ""
        sources[f"files/{name}"] = course.copy_of(name, set_up, ("python", "Python (Pyodide)"))
    sources |= {f"pypi/{name}": content for name, content in [*first.items(), wheel("chardet")]}
    sources["jupyter-lite.json"] = json.dumps({"jupyter-config-data": page}).encode()
    sources["jupyter_lite_config.json"] = json.dumps({"LiteBuildConfig": settings}).encode()
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", "app"]
    with tempfile.TemporaryDirectory() as folder:
        for name, content in sources.items():
            write_file(Path(folder, name), content)
        if pyodide:
            shutil.copytree(pyodide, Path(folder, "static", "pyodide"))
        run = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if run.returncode:
            raise OSError(f"JupyterLite failed:\n{run.stdout.decode(errors='replace')[-2000:]}")
        return read_all(Path(folder, "app"))


def installed(package: str, licenses: str) -> dict[str, bytes]:
    """Return an installed package's source, with its licenses in the folder `licenses`."""
    files = {
        f"{package}/{name}": content
        for name, content in read_all(Path(str(resources.files(package)))).items()
        if not name.endswith(NOT_SOURCE) and LEFT_OUT.isdisjoint(name.split("/"))
    }
    for file in metadata.files(package) or []:
        if file.parts[0].endswith("-info") and file.name.startswith(("LICENSE", "COPYING")):
            files[licenses + file.name] = file.read_binary()
    return files


def wheel(package: str) -> tuple[str, bytes]:
    """Return the name and content of a pure Python wheel, which requires nothing."""
    version = "0" if package in UNUSED else metadata.version(package)
    info = f"{package}-{version}.dist-info/"
    files = dict(UNUSED[package]) if package in UNUSED else installed(package, info)
    about = f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n"
    files[f"{info}METADATA"] = about.encode()
    files[f"{info}WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{info}RECORD"] = "".join(f"{name},,\n" for name in files).encode()
    return f"{package}-{version}-py3-none-any.whl", zipped(files)
