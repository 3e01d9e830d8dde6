"""Each of our lessons can be read without a kernel, and has the shape of a lesson."""

import re
from itertools import pairwise

import nbformat
from bs4 import BeautifulSoup


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def prose(path):
    """The Markdown, less its code blocks."""
    text = "\n\n".join(cell.source for cell in cells(path, "markdown"))
    return re.sub(r"```.*?```", "", text, flags=re.DOTALL)


def pictures(cell):
    """The metadata of each picture in a cell's output."""
    return [
        output.metadata.get(mime, {})
        for output in cell.outputs
        for mime in output.get("data", {})
        if mime.startswith("image/")
    ]


def title(path):
    return prose(path).splitlines()[0].removeprefix("# ")


def test_it_is_small(any_path):
    assert any_path.stat().st_size < 1_000_000


def test_it_ran_from_top_to_bottom_without_errors_or_warnings(any_path):
    code = cells(any_path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"


def test_no_cell_is_hidden_from_nbval(any_path):
    assert not re.search(
        r"nbval|PYTEST_VALIDATE|raises-exception", any_path.read_text("utf-8"), re.I
    )


def test_it_holds_no_widget_state(any_path):
    assert "application/vnd.jupyter.widget" not in any_path.read_text("utf-8")


def test_it_opens_with_a_picture_and_has_a_widget(path):
    code = cells(path, "code")
    assert pictures(code[0])
    with_widgets = [cell for cell in code if re.search(r"\bwidgets\.\w+\(", cell.source)]
    assert with_widgets and all(map(pictures, with_widgets))


def test_every_picture_has_its_own_alt_text(any_path):
    alts = [one.get("alt", "") for cell in cells(any_path, "code") for one in pictures(cell)]
    assert all(len(alt.split()) >= 4 for alt in alts)
    assert len(set(alts)) == len(alts) - (any_path.stem == "presenter")  # It has two playgrounds.


def test_alt_text_is_in_the_html_that_jupyter_shows(any_path):
    for output in (output for cell in cells(any_path, "code") for output in cell.outputs):
        for mime in [mime for mime in output.get("data", {}) if mime.startswith("image/")]:
            image = BeautifulSoup(output.data["text/html"], "html.parser").img
            assert image["alt"] == output.metadata[mime]["alt"]


def test_headings_start_from_one_question_and_skip_no_level(path):
    levels = [len(marks) for marks in re.findall(r"^(#+) ", prose(path), flags=re.MULTILINE)]
    assert levels[0] == 1 and levels.count(1) == 1
    assert all(later <= earlier + 1 for earlier, later in pairwise(levels))
    assert re.fullmatch(rf"{path.name[:2]} · .+\?", title(path))


def test_it_has_the_parts_of_a_lesson(path):
    text = prose(path)
    for part in ["**Predict.**", "**Try.**", "## Key points", "## Questions", "<summary>Answer"]:
        assert part in text
    assert text.count("<details>") == text.count("</details>")


def test_links_resolve_and_one_leads_to_the_next_lesson(path, lesson_paths):
    targets = re.findall(r"\]\((?!https://)([^)#]+)", prose(path))
    assert [target for target in targets if not (path.parent / target).is_file()] == []
    if following := dict(pairwise(lesson_paths)).get(path):
        assert f"[{title(following)}]({following.name})" in prose(path)


def test_every_answer_and_explanation_opens_with_a_whole_sentence(path):
    for opening in re.findall(r"<summary>(?:Answer|Explanation)</summary>\s+(\w.*)", prose(path)):
        first = re.sub(r"^(Yes|No)\. ", "", opening).split(". ")[0]
        assert len(first.split()) >= 3, opening


def test_the_map_in_the_first_lesson_gives_its_question_and_minutes(path):
    (minutes,) = re.findall(r"About (\d+) minutes", prose(path))
    row = f"]({path.name}) | {title(path)[5:]} | {minutes} |"
    assert path.name.startswith("00") or row in prose(path.with_name("00_start_here.ipynb"))
