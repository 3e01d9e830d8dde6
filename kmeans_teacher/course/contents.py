"""All that students get of a course, with the map and each Next link in the course's order."""

import copy
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from kmeans_teacher.course import files, text
from kmeans_teacher.course.companions import companions, words_in
from kmeans_teacher.course.outline import Outline, read_outline
from kmeans_teacher.templating import templates_beside

MASTER = re.compile(r"(?im)^\s*(# *BEGIN (QUESTION|SOLUTION)|(from|import) kmeans_teacher\b)")
END = "That is the end of the course."
NEXT = re.compile(rf"(?m)^[*_]*Next[*_:]+ *\[.*?\]\(.*?\.ipynb[^)]*\)|{re.escape(END)}")
# The paragraphs of the map in the first lesson, as the package has them or as we write them.
MAP = re.compile(r"(?m)(^(\| *Lesson *\||Lessons (\d+ to|of \*\*)|There are also )(.+\n?)+\n*)+")


@dataclass(frozen=True)
class Course:
    """What a lecturer's folder and the package together give to students."""

    folder: Path
    outline: Outline
    notebooks: dict[str, NotebookNode]
    own: list[str]  # those that lie in the folder, and are not the package's
    needs: dict[str, dict[str, bytes]]  # for each notebook, the files that go with it

    def data(self) -> dict[str, bytes]:
        return {name: content for each in self.needs.values() for name, content in each.items()}

    def copy_of(self, name: str, set_up: str = "", kernel: tuple[str, str] | None = None) -> bytes:
        """Return a notebook's file, perhaps with code to run first and for another kernel."""
        notebook = copy.deepcopy(self.notebooks[name])
        if set_up:
            kinds = [*(cell.cell_type for cell in notebook.cells), "code"]
            cell = new_code_cell(set_up, id="set-up", metadata={"tags": ["set-up"]})
            notebook.cells.insert(kinds.index("code"), cell)
        if kernel:
            notebook.metadata.kernelspec = {"name": kernel[0], "display_name": kernel[1]}
        return f"{nbformat.writes(notebook)}\n".encode()

    def title(self, name: str) -> str:
        return self._find(name, r"(?m)^#+ +(.*\S)") or Path(name).stem

    def minutes(self, name: str) -> str:
        return self._find(name, r"About (\d+) minutes")

    def link(self, name: str, start: str = files.FIRST_LESSON) -> str:
        """Return a link to a notebook, in Markdown, for the notebook `start`."""
        address = quote(posixpath.relpath(name, posixpath.dirname(start) or "."))
        return "[" + re.sub(r"[\[\]|]", r"\\\g<0>", self.title(name)) + f"]({address})"

    def prose(self, name: str) -> list[NotebookNode]:
        return [cell for cell in self.notebooks[name].cells if cell.cell_type == "markdown"]

    def _find(self, name: str, pattern: str) -> str:
        found = re.search(pattern, "\n".join(cell.source for cell in self.prose(name)))
        return found[1] if found else ""


def gather(folder: Path) -> Course:
    """Read a course, and print what it takes from the folder and which links it loses."""
    outline, bundled = read_outline(folder), files.notebooks().keys()
    names, is_chosen = outline.lessons + outline.homework, (folder / files.OUTLINE).exists()
    # What we copied from the package, and nobody has edited since, is still the package's.
    ours = files.untouched(folder, may_have_run=True) & bundled if is_chosen else set()
    own = [name for name in names if (folder / name).is_file() and name not in ours]
    roots = {name: folder if name in own else files.source() for name in names}
    notebooks = {name: _read(roots[name] / name) for name in names}
    shared = companions(folder, files.OUTLINE, outline.files)
    needs = {n: shared | companions(roots[n], n, [*words_in(notebooks[n])]) for n in names}
    course = Course(folder, outline, notebooks, own, needs)
    if is_chosen or bundled - names:
        _put_in_order(course)
    at_hand = {path.relative_to(folder).as_posix() for path in folder.rglob("*.ipynb")}
    for name in names:
        for cell in course.prose(name):
            text.unlink(name, cell, {*bundled, *at_hand} - {*names})
            text.embed_pictures(cell, roots[name] / name)
    if taken := [*(own if folder != files.source() else []), *course.data()]:
        print("Students get these files of yours:", *taken, sep="\n  ")
    return course


def render(template: str, **values: object) -> str:
    return templates_beside(__file__).get_template(template).render(values)


def _read(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat's errors have no narrower base class
        raise ValueError(f"{path} is not a notebook. {error}") from None
    if any(MASTER.search(cell.source) for cell in notebook.cells):
        raise ValueError(f"{path} is a master, with solutions. Publish its released copy instead.")
    notebook.nbformat_minor = 5  # Colab writes an older form, whose cells have no ids.
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{number}")
    return notebook


def _put_in_order(course: Course) -> None:
    lessons = course.outline.in_turn
    for name, after in zip(lessons, [*lessons[1:], None], strict=False):
        line = f"**Next:** {course.link(after, name)}" if after else END
        endings = [cell for cell in course.prose(name) if NEXT.search(cell.source)]
        for cell in endings:
            cell.source = line.join(NEXT.split(cell.source))
        if after and not endings:
            course.notebooks[name].cells.append(new_markdown_cell(line, id="next-lesson"))
    for cell in course.prose(files.FIRST_LESSON) if files.FIRST_LESSON in lessons else []:
        if re.search(r"(?m)^\| *Lesson *\|", cell.source):
            before, *rest = MAP.sub("\0", cell.source).split("\0")
            cell.source = before + render("map.md", course=course) + "".join(rest)
