"""The kmeans-lab command. With no arguments it opens the course."""

import argparse
import io
import sys
from pathlib import Path

from kmeans_teacher.course import files, folders, links, outline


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
    if argv[0].startswith("-"):  # --help or --version: looking it up would slow the commands.
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("kmeans-lab"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    start = add("start", f"put the course in DIR or {folders.DEFAULT}, and open it (the default)")
    start.usage = "kmeans-lab start [DIR] [--from COURSE] [JupyterLab options, such as --port 8900]"
    copy = add("copy", "put the course in a folder without opening it")
    init = add("init", "make a folder a course of your own, ready for a git repository")
    for command in copy, init:
        command.add_argument("folder", metavar="DIR", nargs="?", help=f"default: {folders.DEFAULT}")
    copy.set_defaults(run=_copy)
    init.set_defaults(run=lambda given: folders.initialize(folders.named(given.folder)))

    link = add("link", "print the links that open a published copy of the course")
    link.add_argument("repository", metavar="REPO_URL")
    link.add_argument("--hub", metavar="URL", help="the address of your JupyterHub")
    link.set_defaults(run=_link)

    export = add("export", "write the course as web pages, without solutions")
    export.add_argument("folder", metavar="DIR")
    option = export.add_argument
    option("--live", action="store_true", help="add JupyterLite, which runs it in the browser")
    option("--repo", metavar="REPO_URL", help="add buttons for Colab and Binder")
    option("--pyodide", type=Path, metavar="FOLDER", help="with --live, serve this copy of Pyodide")
    export.set_defaults(run=_export)
    for command in start, copy, export:
        command.add_argument("--from", dest="source", metavar="COURSE", help="a course of your own")
    for command in link, export:
        command.add_argument("--branch", help="default: the repository's default branch")

    homework = add("homework", "for lecturers: write, release and grade assignments")
    if argv[0] == "homework":
        from kmeans_teacher.grading.commands import add_commands

        add_commands(homework)

    if argv[0] == "start":
        from kmeans_teacher.course import lab

        known, words = parser.parse_known_args(argv)  # The rest is for JupyterLab's own parser.
        return argparse.Namespace(run=lambda _: lab.start(words, known.source))
    return parser.parse_args(argv)


def _copy(arguments: argparse.Namespace) -> None:
    folders.fill(folders.named(arguments.folder), arguments.source)


def _export(arguments: argparse.Namespace) -> None:
    from kmeans_teacher.course.contents import gather
    from kmeans_teacher.course.export import website

    source, site = folders.course_at(arguments.source), folders.named(arguments.folder)
    if site == source or any((site / n).exists() for n in (files.OUTLINE, files.FIRST_LESSON)):
        raise ValueError(f"{site} holds a course, and all of a site is public. Name a new folder.")
    repository = arguments.repo and links.parse_repository(arguments.repo, arguments.branch)
    pages = website(gather(source), repository, arguments.live, arguments.pyodide)
    files.put(pages, site, files.untouched(site))
    copy = folders.named(None)  # It may hold worked answers, so it is never published unasked.
    edited = ", ".join(sorted(files.notebooks(copy).keys() - files.untouched(copy)))
    if edited and source == files.source():
        print(f"Left out your changes to {edited}. To export them, add --from {copy}")
    print(f"The course starts at {site / 'index.html'}")
    if arguments.live:
        print(f'It needs a web server, such as: python3 -m http.server -b 127.0.0.1 -d "{site}"')
    if repository and (repository.colab_link() or (source / files.OUTLINE).exists()):
        print(f"For the Colab buttons, colab/ must be pushed as the branch {links.COLAB_BRANCH}.")


def _link(arguments: argparse.Namespace) -> None:
    from kmeans_teacher.templating import templates_beside

    source = folders.course_at(None)
    repository = links.parse_repository(arguments.repository, arguments.branch)
    course = {"first": outline.read_outline(source).first, "is_own": source != files.source()}
    template = templates_beside(links.__file__).get_template("links.txt")
    print(template.render(course, repository=repository, hub=arguments.hub))
