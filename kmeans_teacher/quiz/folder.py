"""Draw an exam, and write it to a folder without replacing another."""

import secrets
from pathlib import Path

from kmeans_lab import exam
from kmeans_teacher.course.files import write_file
from kmeans_teacher.quiz.formats import render

MOST_VERSIONS = 1000
SEED = "seed.txt"


def write_quiz(versions: int, folder: Path, seed: str | None = None) -> None:
    """Write the papers, solutions and question banks. The seed defaults to the folder's own."""
    if versions > MOST_VERSIONS:
        raise ValueError(
            f"--versions is {versions}, but the limit is {MOST_VERSIONS}. "
            "In a larger class, students who sit far apart can share a version."
        )
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder instead.")
    record = folder / SEED
    if seed is None:
        seed = record.read_text("utf-8") if record.exists() else secrets.token_hex(16)
    if not (seed := seed.strip()):
        raise ValueError(f"The seed is empty. Give one with --seed, or in {record}.")

    files = {SEED: f"{seed}\n".encode()}  # First, so that an interrupted run can be repeated.
    files |= render({kind: exam.variants(kind, versions, seed) for kind in exam.KINDS})
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise ValueError(
                f"{folder} holds another exam, or an edited one: {name} would change. Nothing was "
                "written. Name a new folder. To get more versions of the same exam there, pass "
                f"what {SEED} holds as --seed."
            )
    for name, content in files.items():
        write_file(folder / name, content)
    print(f"Wrote {', '.join(files)} to {folder}.")
    print("Only papers.html is for students. Each of the others gives the answers away.")
