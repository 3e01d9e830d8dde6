"""`kmeans-lab homework quiz`: its four files tell one story, and it never replaces an exam."""

import re
import shutil
import zipfile
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from xml.etree import ElementTree

import lab_driver
import pytest
from bs4 import BeautifulSoup

from kmeans_lab import exam
from kmeans_lab.exam.concepts import CONCEPTS
from kmeans_teacher.cli import main
from kmeans_teacher.quiz import variants

VERSIONS, SEED = 7, "<seed> & é"
BANKS = [variants(kind, VERSIONS, SEED) for kind in exam.KINDS]


def quiz(folder, *options, versions=2):
    return main(["homework", "quiz", "--versions", str(versions), "--out", str(folder), *options])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def soup(text):
    return BeautifulSoup(text, "html.parser")


def paragraphs(node):
    return [p.text for p in node.select("p")]


def wording(problem):
    return [*filter(None, [*problem.question, problem.note])]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    assert quiz(folder, "--seed", SEED, "--kinds", "concepts", "scaling", "pca") == 0
    return folder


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
            assert paragraphs(asked) == [*wording(problem), "".join(problem.answers)]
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


def test_a_seed_gives_the_papers_and_solutions_that_it_gave_in_the_last_release(folder):
    note, digests = BANKS[4][0].note, []
    for name in "papers.html", "solutions.html":
        text = " ".join(article.text for article in soup((folder / name).read_bytes())("article"))
        assert text.count(note) == VERSIONS
        digests.append(sha256(" ".join(text.replace(note, "").split()).encode()).hexdigest()[:12])
    assert digests == ["4996a0018614", "1a407ab1379a"]  # Of the files that commit a2eda71 wrote.


def test_the_banks_say_whose_range_and_how_to_type_a_number(folder):
    text = (folder / "moodle.xml").read_text("utf-8")
    assert text.count("ranges of the whole data set") == VERSIONS
    assert text.count("Do not use a comma or a fraction") == 6 * VERSIONS


def test_the_key_to_each_papers_concepts_picks_the_right_choices(mixed):
    papers, solutions = (
        soup((mixed / name).read_bytes())("article") for name in ("papers.html", "solutions.html")
    )
    keys = [[cell.text for cell in one.select(".right")[-1]("td")] for one in solutions]
    assert keys[0] != keys[1]
    for paper, key in zip(papers, keys, strict=True):
        assert "out of 18" in paper.text and len(paper("section")) == 14
        for asked, letter, entry in zip(paper("ol"), key, CONCEPTS.values(), strict=True):
            assert [asked("li")["ABCD".index(letter)].text] == list(entry["right"])
            assert not [why for why in entry["right"].values() if why in paper.text]


def test_both_banks_get_each_concept_once_as_a_shuffled_multiple_choice(mixed):
    moodle = ElementTree.parse(mixed / "moodle.xml").findall("question[@type='multichoice']")
    with zipfile.ZipFile(mixed / "canvas.zip") as archive:
        files = {name.split("/")[-1]: archive.read(name) for name in archive.namelist()}
    settings = ElementTree.fromstring(files.pop("assessment_meta.xml"))
    assert settings.findtext("{*}shuffle_answers") == "true"
    assert settings.findtext("{*}points_possible") == "18"
    canvas = ElementTree.fromstring(files[f"{settings.get('identifier')}.xml"])
    items = canvas.findall("*/*/{*}item")
    for entry, question, item in zip(CONCEPTS.values(), moodle, items, strict=True):
        assert question.findtext("shuffleanswers") == question.findtext("single") == "true"
        for side, fraction in ("right", 100), ("wrong", 0):
            assert entry[side] == {
                soup(answer.findtext("text")).text: soup(answer.findtext("feedback/text")).text
                for answer in question.findall(f"answer[@fraction='{fraction}']")
            }
        choices = {
            label.get("ident"): label.findtext(".//{*}mattext")
            for label in item.iterfind(".//{*}response_label")
        }
        assert choices.pop(item.findtext(".//{*}varequal")) in entry["right"]
        assert set(choices.values()) == set(entry["wrong"])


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


@pytest.mark.parametrize("change", ["seed", "versions", "kinds", "lost seed", "notes"])
def test_a_different_exam_is_never_written_over_one(tmp_path, capsys, change):
    quiz(tmp_path)
    if change == "lost seed":
        (tmp_path / "seed.txt").unlink()
    if change == "notes":
        (tmp_path / "papers.html").write_text("Some other papers")
    before = contents(tmp_path)
    options = {"seed": ["--seed", "1"], "kinds": ["--kinds", *exam.KINDS, "pca"]}.get(change, [])
    assert quiz(tmp_path, *options, versions=3 if change == "versions" else 2) == 1
    assert "Nothing was written" in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["papers.html", "solutions.html", "moodle.xml", "canvas.zip"])
def test_a_folder_from_the_last_release_gets_back_a_lost_file_and_keeps_the_rest(tmp_path, name):
    old, lone, new = (tmp_path / part for part in ("old", "lone", "new"))
    shutil.unpack_archive(Path(__file__).with_name("exam_of_a2eda71.zip"), old)
    stored = contents(old)
    assert quiz(new, "--seed", stored["seed.txt"].decode()) == 0
    (old / name).unlink()
    assert quiz(old) == 0
    assert contents(old) == stored | {name: contents(new)[name]}

    lone.mkdir()  # Any one file tells how many versions the exam has.
    for kept in name, "seed.txt":
        (lone / kept).write_bytes(stored[kept])
    assert quiz(lone, versions=1) == quiz(lone, versions=3) == 1 and len(contents(lone)) == 2
    assert quiz(lone) == 0


def test_edited_papers_and_a_seed_that_notepad_saved_are_kept(tmp_path):
    quiz(tmp_path)
    papers, seed = tmp_path / "papers.html", tmp_path / "seed.txt"
    papers.write_bytes(papers.read_bytes().replace(b"<h1>", b"<h1>My university. "))
    seed.write_text(seed.read_text(), encoding="utf-8-sig", newline="\r\n")
    before = contents(tmp_path)
    (tmp_path / "solutions.html").unlink()
    assert quiz(tmp_path) == 0 and contents(tmp_path) == before


def test_another_seed_is_refused_where_only_the_seed_is_left(tmp_path):
    (tmp_path / "seed.txt").write_text("mine")
    assert quiz(tmp_path, "--seed", "other") == 1 and contents(tmp_path) == {"seed.txt": b"mine"}


def test_bad_options_are_refused(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert quiz(tmp_path, versions=1001) == quiz(tmp_path, "--seed", " ") == 1
    assert quiz(tmp_path / "file") == 1
    assert quiz(tmp_path, "--kinds", "step", "concept") == 1
    complaints = "(?s)limit is 1000.*seed is empty.*is a file.*'concept' is not a kind"
    assert re.search(complaints, capsys.readouterr().err)
    assert contents(tmp_path) == {"file": b""}


@pytest.mark.skipif(not lab_driver.find_chromium(), reason="No Chromium on the PATH.")
def test_no_two_papers_share_a_sheet(folder, mixed, tmp_path):
    assert quiz(tmp_path, "--kinds", "concepts") == 0
    with lab_driver.chromium() as browser:
        page = browser.new_page()
        for place, pages in {folder: 2 * VERSIONS, mixed: 4 * 2, tmp_path: 2 * 2}.items():
            page.goto((place / "papers.html").as_uri())
            for size in "A4", "Letter":
                assert len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) == pages
