"""Read course.toml, in which a lecturer gives a course its title and chooses its notebooks."""

import glob
import posixpath
import tomllib
from dataclasses import dataclass
from pathlib import Path

from kmeans_teacher.course import files


@dataclass(frozen=True)
class Outline:
    """A course's notebooks in order, each by its path within the course."""

    lessons: list[str]
    homework: list[str]
    title: str
    files: list[str]  # data that no notebook names

    @property
    def in_turn(self) -> list[str]:  # The other two are for reference.
        return [name for name in self.lessons if name not in ("glossary.ipynb", "presenter.ipynb")]

    @property
    def first(self) -> str:
        return (self.in_turn + self.lessons + self.homework)[0]


def read_outline(folder: Path) -> Outline:
    """Return what the folder's course.toml lists, or else all of the folder's notebooks."""
    file = folder / files.OUTLINE
    names = list(files.notebooks(None if file.exists() else folder))
    homework = [name for name in names if name.startswith("homework/")]
    outline = Outline([name for name in names if name not in homework], homework, "k-means", [])
    try:
        outline = _chosen(folder, outline) if file.exists() else outline
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    if not outline.lessons + outline.homework:
        raise ValueError(f"The course in {folder} has no notebooks.")
    return outline


def _chosen(folder: Path, bundled: Outline) -> Outline:
    given = vars(bundled) | tomllib.loads((folder / files.OUTLINE).read_text("utf-8-sig"))
    for key, value in given.items():
        if key not in vars(bundled):
            raise ValueError(f"{key} is unknown. The settings are {', '.join(vars(bundled))}.")
        is_list = isinstance(value, list) and all(isinstance(entry, str) for entry in value)
        if not (isinstance(value, str) if key == "title" else is_list):
            raise ValueError(f'{key} has the wrong form. Write title = "A", lessons = ["a.ipynb"].')
    found: list[str] = []

    def find(entry: str, place: str = "") -> str:
        for name in map(posixpath.normpath, [place + entry, entry]):
            if name in found:
                raise ValueError(f"{entry} is listed twice.")
            if name in bundled.lessons + bundled.homework or files.is_within(name, folder):
                found.append(name)
                return name
        raise ValueError(f"{entry} is not a notebook of this folder, nor one of the package's.")

    lessons = [find(entry) for entry in given["lessons"]]
    homework = [find(entry, "homework/") for entry in given["homework"]]
    matches = {each: glob.glob(each, root_dir=folder, recursive=True) for each in given["files"]}
    for pattern, names in matches.items():
        if not any(files.is_within(Path(name).as_posix(), folder) for name in names):
            raise ValueError(f'{pattern} matches no file. For a whole folder, write "data/**".')
    data = [Path(name).as_posix() for names in matches.values() for name in names]
    return Outline(lessons, homework, given["title"].strip() or bundled.title, data)
