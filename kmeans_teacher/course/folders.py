"""Course folders: a student's copy, and a lecturer's own."""

from pathlib import Path

from kmeans_teacher.course import files

DEFAULT = "kmeans-course"
ORIGIN = ".kmeans-lab-origin"  # in a student's folder: where the lecturer's course was
OUR_RULES = "# kmeans-lab init writes the rest of this file.\n"


def named(name: str | None) -> Path:
    """Return the folder of that name. The default is this one, if it holds a course."""
    is_a_copy = Path(files.RECORD).exists() and any(Path().glob("*.ipynb"))
    default = "." if is_a_copy or Path(files.OUTLINE).exists() else DEFAULT
    return Path(name or default).expanduser().resolve()


def course_at(name: str | None) -> Path:
    """Return the named course, or else the one with a course.toml at hand, or the package's."""
    return named(name) if name or (named(None) / files.OUTLINE).exists() else files.source()


def fill(folder: Path, name: str | None) -> str:
    """Copy a course to a folder, by default the one that it has, and return the first lesson."""
    if (folder / files.OUTLINE).exists():
        if name and named(name) != folder:
            raise ValueError(f"{folder} is a course of its own. Copy {name} somewhere else.")
        name = str(folder)
    elif not name and (folder / ORIGIN).exists():
        name = (folder / ORIGIN).read_text("utf-8")
        if not Path(name).is_dir():  # It was handed out, so there is nothing to renew it from.
            return files.FIRST_LESSON
    source, first = course_at(name), files.FIRST_LESSON
    contents, removable = files.notebooks(), files.untouched(folder)
    if source != files.source() or files.read_all(source).keys() != contents.keys():
        from kmeans_teacher.course.contents import gather  # Our notebooks alone start without it.

        course = gather(source)
        first, wanted = course.outline.first, {n: course.copy_of(n) for n in course.notebooks}
        if source == folder:  # Here, only the package's notebooks are ours to write or remove.
            removable &= contents.keys() - wanted.keys()
            contents = {n: content for n, content in wanted.items() if n not in course.own}
        else:
            origin = {} if source == files.source() else {ORIGIN: bytes(source)}
            contents = course.data() | wanted | origin
    files.put(contents, folder, removable)
    print(f"The course is in {folder}")
    return first


def initialize(folder: Path) -> None:
    """Write course.toml and the files that publish it, and tell git what alone it may take."""
    from kmeans_teacher.course.contents import gather, render

    starter, rules = files.read_all(Path(__file__).with_name("starter")), folder / ".gitignore"
    files.put({n: starter[n] for n in starter if n not in files.read_all(folder, "*.toml")}, folder)
    ours = render("gitignore.txt", course=gather(folder), starter=[*starter])
    theirs = rules.read_text("utf-8").partition(OUR_RULES)[0] if rules.exists() else ""
    files.write_file(rules, f"{theirs.rstrip()}\n{OUR_RULES}{ours}".lstrip().encode())
    print(f"Edit {folder / files.OUTLINE}, and run this command again before each commit.")
