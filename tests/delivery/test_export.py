import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from kmeans_lab.cli import main
from kmeans_lab.course import files
from kmeans_lab.course.export import website


def page_of(cell):
    notebook = nbformat.writes(new_notebook(cells=[cell])).encode()
    return BeautifulSoup(website({"a.ipynb": notebook})["a.html"], "html.parser").main


@pytest.mark.parametrize(
    "solution",
    [
        "<details><summary>Solution</summary>\n\n```python\nsecret = 1\n```\n\n</details>",
        "<details open>\n<summary><b>Solution</b> 2</summary>secret</details>",
        "<details><summary>Solution</summary><details>Why</details>secret</details>",
    ],
)
def test_solutions_go_and_answers_stay(solution):
    answer = "<details><summary>Answer</summary>because</details>"
    text = page_of(new_markdown_cell(f"Before\n\n{solution}\n\n{answer}")).get_text()
    assert "secret" not in text
    assert "Before" in text
    assert "because" in text


def test_formulas_become_mathml_but_code_and_prices_do_not():
    page = page_of(new_markdown_cell("$a_i<b_j$ and\n\n$$\\sum_k x$$\n\n`$HOME$` costs $5 or $6"))
    inline, block = page.find_all("math")
    assert (inline["display"], inline.get_text()) == ("inline", "ai<bj")
    assert (block["display"], block.get_text()) == ("block", "∑kx")
    assert "$HOME$ costs $5 or $6" in page.get_text()


def test_a_broken_formula_is_named():
    with pytest.raises(ValueError, match="x_"):
        page_of(new_markdown_cell("$x_$"))


def test_printed_text_stays_text():
    output = new_output("stream", text="<b>$x$</b>")
    page = page_of(new_code_cell("print(name)", outputs=[output]))
    assert page.select_one(".output").get_text() == "<b>$x$</b>"


def test_the_course_is_linked_pages_with_every_picture_and_no_solution(tmp_path):
    assert main(["export", str(tmp_path)]) == 0
    index = BeautifulSoup((tmp_path / "index.html").read_bytes(), "html.parser")
    for name, content in files.notebooks().items():
        path = (tmp_path / name).with_suffix(".html")
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        assert index.find("a", href=path.relative_to(tmp_path).as_posix())

        cells = nbformat.reads(content.decode(), as_version=4).cells
        bundles = [out.get("data", {}) for cell in cells for out in cell.get("outputs", [])]
        pictures = [data for data in bundles if {"image/png", "image/jpeg"} & set(data)]
        assert len(page.select('.output img[src^="data:image/"]')) == len(pictures)

        assert not page.find("script")
        assert not [math for math in page.find_all("math") if "\\" in math.get_text()]
        assert not [out for out in page.select(".output") if "widget>" in out.get_text()]
        assert not [s for s in page.find_all("summary") if "solution" in s.get_text().lower()]
        for link in page.select("a[href]:not([href^=http])"):
            assert (path.parent / link["href"].partition("#")[0]).exists(), (name, link)
    assert {path.parent.name for path in tmp_path.rglob("*.ipynb")} == {"homework"}


def test_a_page_that_was_already_there_is_kept(tmp_path, capsys):
    (tmp_path / "index.html").write_text("my home page")
    main(["export", str(tmp_path)])
    assert (tmp_path / "index.html").read_text() == "my home page"
    assert "Kept your own index.html" in capsys.readouterr().out
