"""The `kmeans-lab homework` commands. Those that need Otter import it only when they run."""

import argparse
import importlib.util
from functools import partial
from pathlib import Path
from typing import Any

from kmeans_teacher.grading.authoring.new import copy_masters
from kmeans_teacher.grading.limits import Limits

OUT: dict[str, Any] = {"type": Path, "required": True, "metavar": "DIR", "help": "where to write"}


def add_commands(parser: argparse.ArgumentParser) -> None:
    """Add new, release, grade and quiz to the parser of `kmeans-lab homework`."""
    commands = parser.add_subparsers(required=True, metavar="{new,release,grade,quiz}")

    new = commands.add_parser("new", help="copy the masters, with solutions, to DIR/masters")
    new.add_argument("folder", type=Path, metavar="DIR")
    new.set_defaults(run=lambda args: copy_masters(args.folder))

    release = commands.add_parser("release", help="write the student notebook and Gradescope zip")
    grade = commands.add_parser("grade", help="grade a folder, or a download from an LMS")
    for command in release, grade:
        command.add_argument("master", type=Path, metavar="MASTER", help="the master notebook")
        command.add_argument("--out", **OUT)
        command.set_defaults(run=_release_or_grade)

    option = grade.add_argument
    option("submissions", type=Path, metavar="SUBMISSIONS", help="a folder, zip or notebook")
    option("--sheet", type=Path, metavar="CSV", help="a Canvas or Moodle grade sheet to fill in")
    option("--column", metavar="NAME", help="the column of that sheet that takes the scores")
    unsafe = "run without bubblewrap: students' code can then reach your files and the network"
    option("--no-isolation", action="store_true", help=unsafe)
    limit = partial(option, type=_positive)
    limit("--jobs", metavar="N", help="submissions at once (default: one a core)")
    limit("--timeout", metavar="SECONDS", help="for one statement or call (default: %(default)s)")
    limit("--memory", metavar="MB", help="for one submission (default: %(default)s)")
    grade.set_defaults(timeout=Limits.seconds, memory=Limits.megabytes)

    quiz = commands.add_parser("quiz", help="write an exam with other numbers for each student")
    option = quiz.add_argument
    option("--versions", type=_positive, required=True, metavar="N", help="how many papers")
    option("--out", **OUT)
    option("--seed", metavar="S", help="any text (default: a secret one, kept in DIR/seed.txt)")
    kinds = "step, converge, inertia, manhattan, scaling, silhouette (the default six), concepts"
    option("--kinds", nargs="+", default=[], metavar="KIND", help=f"any of {kinds}")
    writer = partial(importlib.import_module, "kmeans_teacher.quiz")  # Jinja is slow to load.
    quiz.set_defaults(run=lambda a: writer().write_quiz(a.versions, a.out, a.seed, a.kinds))


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _release_or_grade(args: argparse.Namespace) -> None:
    if importlib.util.find_spec("otter") is None:
        advice = 'In the project\'s folder, run: python -m pip install ".[grade]"'
        raise ValueError(f"This command needs the `grade` extra. {advice}")
    if "submissions" not in args:
        from kmeans_teacher.grading.authoring.release import release

        return release(args.master, args.out)
    from kmeans_teacher.grading.batch import grade_class

    limits = Limits(args.timeout, args.memory, isolated=not args.no_isolation)
    grade_class(args.master, args.submissions, args.out, limits, args.jobs, args.sheet, args.column)
