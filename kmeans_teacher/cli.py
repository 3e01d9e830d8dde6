"""The kmeans-lab command. With no arguments it opens the course."""

import argparse
import io
import sys
from pathlib import Path

from kmeans_teacher.course import files, links

DEFAULT_FOLDER = "kmeans-course"


def main(argv: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["start", *argv]
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows lacks most names' letters.
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        arguments = _parse(argv)
        return arguments.run(arguments) or 0
    except (ValueError, OSError) as error:
        print(f"kmeans-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="kmeans-lab", description="A course on k-means.")
    if argv[0] == "--version":  # Looking it up would slow every other command.
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("kmeans-lab"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    start = add("start", "put the course in a folder and open it in JupyterLab (the default)")
    start.usage = "kmeans-lab start [DIR] [JupyterLab options, such as --no-browser --port 8900]"
    copy = add("copy", "put the course in a folder without opening it")
    for command in start, copy:
        command.add_argument("folder", metavar="DIR", nargs="?", help=f"default: {DEFAULT_FOLDER}")
    copy.set_defaults(run=_copy)

    link = add("link", "print the links that open a published copy of the course")
    link.add_argument("repository", metavar="REPO_URL")
    link.add_argument("--hub", metavar="URL", help="the address of your JupyterHub")
    link.set_defaults(run=_link)

    export = add("export", "write the course as web pages, without solutions")
    export.add_argument("folder", metavar="DIR")
    option = export.add_argument
    option("--live", action="store_true", help="add JupyterLite, which runs it in the browser")
    option("--repo", metavar="REPO_URL", help="add buttons for Colab and Binder")
    option("--from", dest="source", metavar="COURSE", help="a course folder that you have edited")
    option("--pyodide", type=Path, metavar="FOLDER", help="with --live, serve this copy of Pyodide")
    export.set_defaults(run=_export)
    for command in link, export:
        command.add_argument("--branch", help="default: the repository's default branch")

    homework = add("homework", "for lecturers: write, release and grade assignments")
    if argv[0] == "homework":
        from kmeans_teacher.grading.commands import add_commands

        add_commands(homework)

    if argv[0] == "start" and not {"-h", "--help"} & set(argv):
        return argparse.Namespace(run=_start, words=argv[1:])  # for JupyterLab's own parser
    return parser.parse_args(argv)


def _start(arguments: argparse.Namespace) -> None:
    from kmeans_teacher.course.lab import open_lab, read_options

    folder, options = read_options(arguments.words)
    open_lab(_copy_course(folder), options)


def _copy(arguments: argparse.Namespace) -> None:
    _copy_course(arguments.folder)


def _default_folder() -> str:
    inside_a_course = Path(files.RECORD).exists() and any(Path().glob("*.ipynb"))
    return "." if inside_a_course else DEFAULT_FOLDER


def _copy_course(name: str | None) -> Path:
    folder = _put(files.notebooks(), name or _default_folder())
    print(f"The course is in {folder}")
    return folder


def _export(arguments: argparse.Namespace) -> None:
    from kmeans_teacher.course.export import website

    source = Path(arguments.source).expanduser() if arguments.source else files.source()
    if not (notebooks := files.notebooks(source)):
        raise ValueError(f"There are no notebooks in {source}.")
    repository = arguments.repo and links.parse_repository(arguments.repo, arguments.branch)
    site = website(notebooks, source, repository, arguments.live, arguments.pyodide)
    folder = _put(site, arguments.folder)
    # That folder may hold worked answers, so it is never published unasked.
    if not arguments.source and (edited := files.edited(Path(course := _default_folder()))):
        print(f"Left out your changes to {', '.join(edited)}. To export them, add --from {course}")
    print(f"The course starts at {folder / 'index.html'}")
    if arguments.live:
        print(
            f'It needs a web server. To try it: python3 -m http.server -b 127.0.0.1 -d "{folder}"'
        )
    if repository and links.colab_link(repository):
        print(f"For the Colab buttons, colab/ must be pushed as the branch {links.COLAB_BRANCH}.")


def _put(contents: dict[str, bytes], name: str) -> Path:
    folder = Path(name).expanduser().resolve()
    if kept := files.put(contents, folder):
        print(f"Kept your own {', '.join(kept)}, though the course has a newer version.")
        print("For a fresh copy of a file, rename yours and run this command again.")
    return folder


def _link(arguments: argparse.Namespace) -> None:
    repository = links.parse_repository(arguments.repository, arguments.branch)
    on_hub = links.hub_link(repository, arguments.hub or "https://your-hub")
    advice = "" if arguments.hub else "; --hub URL fills in your-hub"
    if pages := links.pages_link(repository):
        print(f"In the browser, for a class of any size (once GitHub Pages is on):\n{pages}\n")
        print(f"Colab (once the Pages workflow has run):\n{links.colab_link(repository)}\n")
    print(f"Binder (up to 100 students):\n{links.binder_link(repository)}\n")
    print(f"Badge for a README:\n{links.binder_badge(repository)}\n")
    print(f"JupyterHub (needs nbgitpuller{advice}):\n{on_hub}")
