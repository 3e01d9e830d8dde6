"""An exam as pages to print, and as question banks for Moodle and Canvas."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from kmeans_lab.exam.concepts import Concept
from kmeans_lab.exam.problem import Diagram, Number, Point, Problem, written
from kmeans_teacher.course.files import zipped
from kmeans_teacher.templating import templates_beside

TEMPLATES = templates_beside(__file__)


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
