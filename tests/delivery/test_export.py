import base64
import io
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import lab_driver
import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from kmeans_teacher.cli import main
from kmeans_teacher.course import files
from kmeans_teacher.course.contents import gather
from kmeans_teacher.course.export import website
from kmeans_teacher.grading.authoring.new import MASTERS

DOT = "iVBORw0KGgo="


@pytest.fixture
def page_of(tmp_path):
    def export(*cells, name="a"):
        nbformat.write(new_notebook(cells=list(cells)), tmp_path / f"{name}.ipynb")
        site = website(gather(tmp_path), None, False, None)
        return BeautifulSoup(site[f"{name}.html"], "html.parser").main

    return export


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert main(["export", str(folder), "--live", "--repo", "github.com/OWNER/NAME"]) == 0
    return folder


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course folder of one lesson, which stands for the package's own too."""
    (tmp_path / "own").mkdir()
    nbformat.write(
        new_notebook(cells=[new_markdown_cell("# As shipped")]), tmp_path / "own/a.ipynb"
    )
    monkeypatch.setattr(files, "source", lambda: tmp_path / "own")
    monkeypatch.chdir(tmp_path)
    main(["copy"])
    return tmp_path / "kmeans-course"


@pytest.mark.parametrize(
    "solution",
    [
        "<details><summary>Solution</summary>\n\n```python\nsecret = 1\n```\n\n</details>",
        "<details open>\n<summary><b>Solution</b> 2</summary>secret</details>",
        "<details><summary>Solution</summary><details>Why</details>secret</details>",
    ],
)
def test_solutions_go_and_answers_stay(page_of, solution):
    answer = "<details><summary>Answer</summary>because</details>"
    text = page_of(new_markdown_cell(f"Before\n\n{solution}\n\n{answer}")).get_text()
    assert "secret" not in text
    assert "Before" in text
    assert "because" in text


def test_formulas_become_mathml_but_code_and_prices_do_not(page_of):
    page = page_of(new_markdown_cell("$a_i<b_j$ and\n\n$$\\sum_k x$$\n\n`$HOME$` costs $5 or $6"))
    inline, block = page.find_all("math")
    assert (inline["display"], inline.get_text()) == ("inline", "ai<bj")
    assert (block["display"], block.get_text()) == ("block", "∑kx")
    assert "$HOME$ costs $5 or $6" in page.get_text()


def test_a_broken_formula_is_named(page_of):
    with pytest.raises(ValueError, match="x_"):
        page_of(new_markdown_cell("$x_$"))


def test_a_cell_that_fails_as_the_export_runs_it_is_named(page_of, capsys):
    assert "gone.csv" in page_of(new_code_cell("open('gone.csv')")).select_one(".output").get_text()
    assert "a.ipynb was run, and its page shows FileNotFoundError" in capsys.readouterr().out


def test_a_lesson_is_not_lost_under_the_front_page(page_of):
    with pytest.raises(ValueError, match="another name"):
        page_of(new_markdown_cell("# Mine"), name="index")


def test_printed_text_stays_text(page_of):
    output = new_output("stream", text="<b>$x$</b>")
    page = page_of(new_code_cell("print(name)", outputs=[output]))
    assert page.select_one(".output").get_text() == "<b>$x$</b>"


@pytest.mark.parametrize(
    "text",
    [
        r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$",
        r"\begin{align} a &= b \label{first} \\ c &= d \end{align}",
        r"\begin{gather} a = b \\ c = d \end{gather}",
    ],
)
def test_formulas_of_several_rows_keep_them(page_of, text):
    rows = page_of(new_markdown_cell(text)).select("math[display=block] mtr")
    assert [row.get_text() for row in rows] == ["a=b", "c=d"]


def test_a_formula_that_cannot_be_converted_is_shown_as_typed(page_of, capsys):
    assert page_of(new_markdown_cell(r"$\mine{x} < y$")).code.get_text() == r"\mine{x} < y"
    assert "cannot be converted" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "![a dot](attachment:image.png)",
        "![a dot](pictures/a%20dot.png)",
        '![a dot](<pictures/a dot.png> "The title")',
        '<img alt="a dot" src="pictures/a dot.png" width="30">',
    ],
)
def test_pasted_and_linked_pictures_go_inside_the_page(page_of, tmp_path, text):
    (tmp_path / "pictures").mkdir()
    (tmp_path / "pictures" / "a dot.png").write_bytes(base64.b64decode(DOT))
    cell = new_markdown_cell(f"{text}\n\n`![](not/a/picture.png)`")
    cell.attachments = {"image.png": {"image/png": DOT}}
    picture = page_of(cell).img
    assert (picture["alt"], picture["src"]) == ("a dot", f"data:image/png;base64,{DOT}")


def test_the_presenters_page_has_its_answers_but_not_its_notes(page_of):
    kinds = {"slide": "Question", "notes": "Minute 4", "skip": "Set-up", "fragment": "Answer"}
    cells = [
        new_markdown_cell(words, metadata={"slideshow": {"slide_type": kind}})
        for kind, words in kinds.items()
    ]
    assert page_of(*cells, name="presenter").get_text().split() == ["Question", "Answer"]


def test_a_missing_picture_is_named(page_of):
    with pytest.raises(ValueError, match=r"a\.ipynb shows the picture gone\.png"):
        page_of(new_markdown_cell("![](gone.png)"))


def test_the_course_is_linked_pages_with_every_picture_and_no_solution(site, ours):
    index = BeautifulSoup((site / "index.html").read_bytes(), "html.parser")
    for name in ours.lessons + ours.homework:
        path, content = (site / name).with_suffix(".html"), (files.source() / name).read_bytes()
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        card = index.select_one(f".cards a[href='{path.relative_to(site).as_posix()}']")
        assert card.img["src"] == page.img["src"]
        assert page.h1.get_text().endswith(card.h3.get_text())
        if minutes := re.search(r"About (\d+ minutes)", content.decode()):
            assert minutes[1] in card.p.get_text()

        cells = nbformat.reads(content.decode(), as_version=4).cells
        bundles = [out.get("data", {}) for cell in cells for out in cell.get("outputs", [])]
        stored = [data for data in bundles if {"image/png", "image/jpeg"} & set(data)]
        shown = page.select('.output img[src^="data:image/"]:not([alt=""])')
        assert len(shown) == len(stored) if bundles else shown  # The homework is run for its own.
        assert bool(page.figcaption) == any("widgets." in cell.source for cell in cells)

        assert not page.find("script")
        assert not [math for math in page.find_all("math") if "\\" in math.get_text()]
        assert not [out for out in page.select(".output") if "widget>" in out.get_text()]
        assert not [s for s in page.find_all("summary") if "solution" in s.get_text().lower()]
        for link in page.select("a[href]:not([href^=http])"):
            assert (path.parent / unquote(urlsplit(link["href"]).path)).exists(), (name, link)

        live, colab, binder = (button["href"] for button in page.select(".button"))
        assert (site / "live" / "files" / unquote(live.partition("&path=")[2])).exists()
        assert colab.endswith(f"/github/OWNER/NAME/blob/colab/{name}")
        assert unquote(binder).endswith(f"lab/tree/notebooks/{name}")
        copy = nbformat.read(site / "colab" / name, 4)
        (setup,) = [cell.source for cell in copy.cells if cell not in cells]
        assert setup.endswith('--no-deps python-calamine "git+https://github.com/OWNER/NAME"')


def test_no_master_and_no_hidden_test_reaches_the_site(site):
    contents = [path.read_bytes() for path in site.rglob("*") if path.is_file()]
    (wheel,) = site.rglob("kmeans_lab-*.whl")
    with zipfile.ZipFile(io.BytesIO(wheel.read_bytes())) as archive:
        assert "kmeans_lab/homework/tasks/data/assign.json" in archive.namelist()
        contents += map(archive.read, archive.namelist())
    masters = b"".join(path.read_bytes() for path in MASTERS.glob("*.ipynb"))
    for secret in b"BEGIN SOLUTION", b"test_random_points", b"np.average(X[members]":
        assert secret in masters
        assert not any(secret in content for content in contents)


def test_the_homework_pages_give_no_diagnosis(site):
    outputs = BeautifulSoup((site / "homework/hw3_investigation.html").read_bytes(), "html.parser")
    shown = " ".join(output.get_text() for output in outputs.select(".output"))
    assert "wines" in shown.lower()
    assert not re.search("✗|Hint", shown)


def test_no_notebook_of_the_live_site_asks_an_index_for_this_package(site, ours):
    notebooks = [nbformat.read(site / "live/files" / n, 4) for n in ours.lessons + ours.homework]
    cells = [cell for notebook in notebooks for cell in notebook.cells if cell.cell_type == "code"]
    commands = {line for cell in cells for line in cell.source.splitlines() if "pip " in line}
    assert commands == {"%pip install -q pandas python-calamine chardet"}


def test_an_edited_lesson_is_left_out_aloud_or_exported_on_request(course, capsys):
    main(["export", "site"])
    assert "Left out" not in capsys.readouterr().out
    nbformat.write(new_notebook(cells=[new_markdown_cell("# As edited")]), course / "a.ipynb")
    main(["export", "site"])
    assert f"changes to a.ipynb. To export them, add --from {course}" in capsys.readouterr().out
    assert "As shipped" in Path("site/a.html").read_text()
    main(["export", "site", "--from", "kmeans-course"])
    assert "As edited" in Path("site/a.html").read_text()


def test_a_master_in_the_course_folder_stops_the_export(course, capsys):
    (course / "b.ipynb").write_bytes(next(MASTERS.glob("*.ipynb")).read_bytes())
    assert main(["export", "site", "--from", "kmeans-course"]) == 1
    assert "b.ipynb is a master" in capsys.readouterr().err
    assert not Path("site").exists()


def test_away_from_github_the_copy_for_colab_is_a_download(course):
    main(["export", "site", "--repo", "https://git.example.edu/NAME", "--branch", "spring"])
    assert 'href="colab/a.ipynb" class="button" download' in Path("site/a.html").read_text()
    assert "git+https://git.example.edu/NAME@spring" in Path("site/colab/a.ipynb").read_text()


def test_a_page_that_was_already_there_is_kept(course, capsys):
    Path("index.html").write_text("my home page")
    main(["export", "."])
    assert Path("index.html").read_text() == "my home page"
    assert "Kept your own index.html" in capsys.readouterr().out


def test_pages_are_whole_on_a_phone_and_unfolded_in_print(site, ours):
    if not lab_driver.find_chromium():
        pytest.skip("No Chromium on the PATH.")
    with lab_driver.chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800})
        for name in ["index.html", *ours.lessons, *ours.homework]:
            page.goto((site / name).with_suffix(".html").as_uri())
            page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
            assert page.evaluate("document.documentElement.scrollWidth") == 390, name
            cut = "all => all.filter((e) => e.scrollWidth > e.clientWidth).length"
            assert page.eval_on_selector_all("figure > div, main > table", cut) == 0, name

        page.goto((site / "03_cluster_shape.html").as_uri())
        wide = page.locator("figure img[width='900']").first
        wide.click()
        assert wide.bounding_box()["width"] == 900
        shown = "all => all.map((p) => p.checkVisibility())"
        assert set(page.eval_on_selector_all("details > p", shown)) == {False}
        page.emulate_media(media="print")
        assert set(page.eval_on_selector_all("details > p", shown)) == {True}
