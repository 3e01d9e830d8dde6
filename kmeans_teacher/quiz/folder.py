"""Draw an exam, and write it to a folder without replacing another."""

import secrets
from pathlib import Path
from random import Random

from kmeans_lab import exam
from kmeans_lab.exam.concepts import concept
from kmeans_lab.exam.problem import Problem
from kmeans_teacher.course.files import write_file
from kmeans_teacher.quiz.formats import exam_in, render

MOST_VERSIONS = 1000
NEIGHBORS = 10  # Papers whose numbers are this close have different answers to every problem.
SEED = "seed.txt"


def write_quiz(versions: int, folder: Path, seed: str | None, kinds: list[str]) -> None:
    """Write the files of an exam that a folder lacks. The seed defaults to the folder's own."""
    problems, concepts = exam.split_kinds(kinds or [*exam.KINDS])
    if versions > MOST_VERSIONS:
        raise ValueError(
            f"--versions is {versions}, but the limit is {MOST_VERSIONS}. "
            "In a larger class, students who sit far apart can share a version."
        )
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder instead.")
    record = folder / SEED
    recorded = record.read_text("utf-8-sig").strip() if record.exists() else None
    if seed is None:
        seed = secrets.token_hex(16) if recorded is None else recorded
    if not (seed := seed.strip()):
        raise ValueError(f"The seed is empty. Give one with --seed, or in {record}.")

    files = {SEED: f"{seed}\n".encode()}  # First, so that an interrupted run can be repeated.
    banks = {kind: variants(kind, versions, seed) for kind in problems}
    rng = Random(f"exam concepts {seed}")
    files |= render(banks, [[concept(name, rng) for name in concepts] for _ in range(versions)])
    kept = [name for name in files if (folder / name).exists()]
    foreign = [n for n in kept if exam_in((folder / n).read_bytes()) != exam_in(files[n])]
    if foreign or recorded not in (None, seed):
        raise ValueError(
            f"{folder} holds another exam: {(foreign or [SEED])[0]} does not have this seed, these "
            "kinds and this many versions. Nothing was written. Name a new folder. To get more "
            f"versions of the same exam there, pass what {SEED} holds as --seed."
        )
    missing = [name for name in files if name not in kept]
    for name in missing:
        write_file(folder / name, files[name])
    print(f"Wrote {', '.join(missing) or 'nothing'} to {folder}.")
    if kept:
        print(f"Kept {', '.join(kept)}, unchanged.")
    print("Only papers.html is for students. Each of the others gives the answers away.")


def variants(kind: str, count: int, seed: str) -> list[Problem]:
    """Return different problems of one kind. A larger count only adds to the end of the list."""
    rng = Random(f"exam {kind} {seed}")
    problems: list[Problem] = []
    seen = set()
    while len(problems) < count:
        problem = exam.draw(kind, rng)
        numbers = frozenset(problem.given.points.values()), frozenset(problem.given.centers)
        if numbers not in seen and all(problem.answers != p.answers for p in problems[-NEIGHBORS:]):
            seen.add(numbers)
            problems.append(problem)
    return problems
