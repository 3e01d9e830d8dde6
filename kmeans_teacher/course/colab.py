"""The branch for Colab, which opens one notebook from GitHub without the files beside it."""

import posixpath
import re
from base64 import b64encode
from importlib.metadata import version

from kmeans_teacher.course import files, links, lite
from kmeans_teacher.course.contents import Course, render


def branch_of(course: Course, repository: links.Repository) -> dict[str, bytes]:
    """Return copies of the notebooks whose first cell brings all that they need."""
    branch, commit = course.data(), repository.branch
    if (course.folder / files.OUTLINE).exists():  # A lecturer's repository lacks the package.
        branch |= lite.installed("kmeans_lab", "")
        branch["pyproject.toml"] = render("pyproject.txt", version=version("kmeans-lab")).encode()
        commit = links.COLAB_BRANCH
    address = repository.url + (f"@{commit}" if commit else "")
    if not re.fullmatch(r"[\w:/.@~%+-]+", address):
        raise ValueError(f"{address} has a character that cannot go into a pip command.")
    for name, needs in course.needs.items():
        here = posixpath.dirname(name) or "."
        packed = files.zipped({posixpath.relpath(n, here): needs[n] for n in needs})
        set_up = render("colab.txt", address=address, packed=needs and b64encode(packed)).strip()
        branch[name] = course.copy_of(name, set_up, ("python3", "Python 3"))
    return branch
