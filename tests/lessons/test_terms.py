"""The course stands alone, and calls each idea what the rest of the world calls it."""

import re
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def prose(path):
    cells = nbformat.read(path, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


GLOSSARY = prose(NOTEBOOKS / "glossary.ipynb")
ENTRIES = re.findall(r"^\| \*\*(.+?)\*\* \|.*\]\((.+)\) \|$", GLOSSARY, re.MULTILINE)


@pytest.fixture(scope="module")
def texts(lesson_paths):
    return {path.name: prose(path) for path in lesson_paths}


def test_it_cites_no_lecture_or_slides(path):
    text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    assert not re.findall(r"\blectures?\b|\b(?:the|your) slides\b", text, re.IGNORECASE)


@pytest.mark.parametrize(
    ("idea", "name"),
    [
        ("clustering", "unsupervised learning"),
        ("region", "Voronoi cell"),
        ("Update", "Lloyd's algorithm"),
        ("inertia", "within-cluster sum of squares"),
        ("global optimum", "NP-hard"),
        ("agreement", "adjusted Rand index"),
        ("median", "k-medians"),
        ("mode", "k-modes"),
        ("medoid", "k-medoids"),
        ("Standardization", "z-scores"),
        ("principal components", "PCA"),
        ("palette", "vector quantization"),
    ],
)
def test_the_lesson_that_introduces_an_idea_gives_its_standard_name(texts, idea, name):
    first = next(text for text in texts.values() if f"**{idea}**" in text)
    assert f"**{name}**" in first
    assert name.lower() in GLOSSARY.lower()


def test_the_glossary_is_in_order_and_sends_each_term_to_a_lesson_that_uses_it(texts):
    terms = [term.lower() for term, _ in ENTRIES]
    assert len(terms) == GLOSSARY.count("\n| **") > 30 and terms == sorted(terms)
    assert [term for term, name in ENTRIES if term.lower() not in texts[name].lower()] == []


@pytest.mark.parametrize("term", ["Hamming distance", "Cosine distance", "Variance", "Outlier"])
def test_the_glossary_has_the_terms_that_the_core_relies_on(term):
    assert term in dict(ENTRIES)


def test_the_first_and_last_lessons_link_to_the_glossary(texts):
    first, *_, last = texts.values()
    assert "](glossary.ipynb)" in first and "](glossary.ipynb)" in last
