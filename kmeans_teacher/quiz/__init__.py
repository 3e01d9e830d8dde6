"""`kmeans-lab homework quiz`: an exam for each student, on paper and for Moodle and Canvas."""

import re
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from random import Random
from zipfile import BadZipFile, ZipFile

from kmeans_lab import exam
from kmeans_lab.exam.concepts import Concept, concept
from kmeans_lab.exam.problem import Diagram, Number, Point, Problem, written
from kmeans_teacher.course.files import write_file, zipped
from kmeans_teacher.templating import templates_beside

TEMPLATES = templates_beside(__file__)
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


def render(
    banks: Mapping[str, Sequence[Problem]], concepts: Sequence[Sequence[Concept]]
) -> dict[str, bytes]:
    """Return the files for each kind's variants and each paper's concepts, always byte for byte."""
    papers = [(problems, asked) for asked, *problems in zip(concepts, *banks.values(), strict=True)]
    # The code tells exams apart. It comes from the first paper, so it says nothing of the seed.
    problems, asked = papers[0]
    code = sha256(repr([*(one.question for one in problems), *asked]).encode()).hexdigest()[:6]
    quiz, marks = f"kmeans_{code}", sum(len(one.answers) for one in problems) + len(asked)
    names = {"banks": banks, "papers": papers, "code": code, "quiz": quiz, "marks": marks}

    def fill(template: str) -> bytes:
        return TEMPLATES.get_template(template).render(names).encode()

    package = {
        "imsmanifest.xml": fill("canvas_manifest.xml"),
        f"{quiz}/{quiz}.xml": fill("canvas_questions.xml"),
        f"{quiz}/assessment_meta.xml": fill("canvas_settings.xml"),
    }
    files = {name: fill(name) for name in ("papers.html", "solutions.html", "moodle.xml")}
    return files | {"canvas.zip": zipped(package)}


def exam_in(file: bytes) -> set[bytes]:
    """Return the exam code and the papers that a file names. Edits and releases keep those."""
    with suppress(BadZipFile), ZipFile(BytesIO(file)) as archive:
        file = b"".join(map(archive.read, archive.namelist()))
    return set(re.findall(rb"\bexam [0-9a-f]{6}\b|\bpaper \d+", file))


def spellings(answer: Number) -> list[str]:
    """Return the usual ways to type an answer, because Canvas compares a blank as text.

    >>> from fractions import Fraction
    >>> spellings(Fraction(1, 4))
    ['0.25', '0.250', '.25', '.250', '0,25', '0,250', ',25', ',250', '1/4']
    """
    decimals = [f"{float(answer):.{n}f}" for n in range(4) if answer * 10**n % 1 == 0]
    decimals += [text[1:] for text in decimals if text.startswith("0.")]
    commas = [text.replace(".", ",") for text in decimals]
    return list(dict.fromkeys([*decimals, *commas, str(answer)]))


def place(diagram: Diagram, point: Point, row: int) -> tuple[float, float]:
    """Return where a point is in the picture. On a line, it goes in the given row."""
    low, high = diagram.corners
    shares = [float(v - a) / float(b - a) for v, a, b in zip(point, low, high, strict=True)]
    across, up = shares if len(shares) == 2 else (shares[0], row / 4)
    return round(150 * across, 1), round(-150 * up, 1)


TEMPLATES.filters |= {"written": written, "spellings": spellings, "place": place}
