"""`kmeans-lab homework quiz`: its four files tell one story, and it never replaces an exam."""

import re
import zipfile
from fractions import Fraction
from xml.etree import ElementTree

import lab_driver
import pytest
from bs4 import BeautifulSoup

from kmeans_lab import exam
from kmeans_teacher.cli import main

VERSIONS, SEED = 7, "<seed> & é"
BANKS = [exam.variants(kind, VERSIONS, SEED) for kind in exam.KINDS]


def quiz(folder, *options, versions=2):
    return main(["homework", "quiz", "--versions", str(versions), "--out", str(folder), *options])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def soup(text):
    return BeautifulSoup(text, "html.parser")


def paragraphs(node):
    return [p.text for p in node.select("p")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    assert quiz(folder, "--seed", SEED, versions=VERSIONS) == 0
    return folder


def test_each_paper_holds_only_questions_and_its_solutions_answer_them(folder):
    papers, solutions = (
        soup((folder / name).read_text("utf-8")).select("article")
        for name in ("papers.html", "solutions.html")
    )
    each = zip(papers, solutions, *BANKS, strict=True)
    for number, (paper, solution, *problems) in enumerate(each, 1):
        assert paper.h1.text.endswith(f"paper {number}")
        assert solution.h1.text.endswith(f"paper {number}")
        sections = zip(problems, paper.select("section"), solution.select("section"), strict=True)
        for problem, asked, solved in sections:
            assert paragraphs(asked) == [*problem.question, "".join(problem.answers)]
            assert paragraphs(solved)[1:] == [line.words for line in problem.working]
            marked = [Fraction(cell.text) for cell in solved.select(".right td")]
            assert marked == [*problem.answers.values()]
            assert {text.text for text in solved.select("svg text")} > {*problem.given.points}


def test_moodle_gets_a_category_for_each_kind_and_a_numerical_gap_for_each_box(folder):
    categories = {}
    for question in ElementTree.parse(folder / "moodle.xml").getroot():
        if question.get("type") == "category":
            bank = categories[question.findtext("category/text")] = []
        else:
            assert question.get("type") == "cloze"
            bank.append(question.findtext("questiontext[@format='html']/text"))
    assert all(path.count("/") == 1 for path in categories)  # A slash starts a subcategory.
    for texts, problems in zip(categories.values(), BANKS, strict=True):
        for text, problem in zip(texts, problems, strict=True):
            assert paragraphs(soup(text))[: len(problem.question)] == problem.question
            gaps = re.findall(r"<p>([^<]*): \{1:NUMERICAL:=([\d.]+):0\.001\}", text)
            assert {label: Fraction(value) for label, value in gaps} == problem.answers


def test_canvas_gets_a_quiz_that_draws_one_of_each_kind(folder):
    with zipfile.ZipFile(folder / "canvas.zip") as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        paths = [file.get("href") for file in manifest.iterfind(".//{*}file")]
        questions, settings = (ElementTree.fromstring(archive.read(path)) for path in paths)
    # Canvas looks for the settings under the assessment's identifier, and nowhere else.
    assert paths[1] == f"{questions[0].get('ident')}/assessment_meta.xml"
    assert settings.findtext("{*}show_correct_answers") == "false"
    assert len({item.get("ident") for item in questions.iterfind(".//{*}item")}) == 6 * VERSIONS
    for group, problems in zip(questions.findall("*/*/{*}section"), BANKS, strict=True):
        assert group.findtext(".//{*}selection_number") == "1"
        assert int(group.findtext(".//{*}points_per_item")) == len(problems[0].answers)
        for item, problem in zip(group.findall("{*}item"), problems, strict=True):
            text = item.findtext("{*}presentation/{*}material/{*}mattext")
            assert paragraphs(soup(text))[: len(problem.question)] == problem.question
            accepted = {}
            for label, blank in re.findall(r"<p>([^<]*): \[(\w+)\]", text):
                choices = item.findall(f".//*[@ident='response_{blank}']/*/*/*/{{*}}mattext")
                accepted[label] = {Fraction(choice.text.replace(",", ".")) for choice in choices}
            assert accepted == {label: {value} for label, value in problem.answers.items()}


def test_the_secret_seed_is_recorded_once_and_remakes_the_exam(tmp_path, capsys):
    one, other, again = (tmp_path / name for name in "abc")
    assert quiz(one) == quiz(other) == 0
    files, seed = contents(one), (one / "seed.txt").read_text().strip()
    assert files["papers.html"] != contents(other)["papers.html"]
    assert len(seed) == 32
    assert [name for name, data in files.items() if seed.encode() in data] == ["seed.txt"]
    with zipfile.ZipFile(one / "canvas.zip") as archive:
        assert not any(seed.encode() in archive.read(name) for name in archive.namelist())
    assert seed not in capsys.readouterr().out
    (one / "solutions.html").unlink()
    assert quiz(one) == quiz(again, "--seed", seed) == 0
    assert contents(one) == contents(again) == files


@pytest.mark.parametrize("change", ["seed", "versions", "lost seed", "edited"])
def test_a_different_exam_is_never_written_over_one(tmp_path, capsys, change):
    quiz(tmp_path)
    if change == "lost seed":
        (tmp_path / "seed.txt").unlink()
    if change == "edited":
        (tmp_path / "papers.html").write_text("With my university's name")
    before = contents(tmp_path)
    options = ["--seed", "1"] if change == "seed" else []
    assert quiz(tmp_path, *options, versions=3 if change == "versions" else 2) == 1
    assert "Nothing was written" in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_bad_options_are_refused(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert quiz(tmp_path, versions=1001) == quiz(tmp_path, "--seed", " ") == 1
    assert quiz(tmp_path / "file") == 1
    assert re.search("(?s)limit is 1000.*seed is empty.*is a file", capsys.readouterr().err)
    assert contents(tmp_path) == {"file": b""}


@pytest.mark.skipif(not lab_driver.find_chromium(), reason="No Chromium on the PATH.")
def test_a_paper_prints_on_the_two_sides_of_one_sheet(folder):
    with lab_driver.chromium() as browser:
        page = browser.new_page()
        page.goto((folder / "papers.html").as_uri())
        for size in "A4", "Letter":
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) == 2 * VERSIONS
