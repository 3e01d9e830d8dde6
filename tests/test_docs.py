"""The manual's examples print what it says they print, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", ["README.md", "docs/api.md", "docs/layout.md"])
def test_examples_print_what_their_comments_say(name, capsys, monkeypatch):
    from kmeans_lab.metrics import METRICS

    known = dict(METRICS)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    assert blocks
    variables = {}
    try:
        for code in blocks:
            exec(code, variables)
            assert capsys.readouterr().out.splitlines() == re.findall(
                r"^# (.*)", code, re.MULTILINE
            )
    finally:
        for added in METRICS.keys() - known.keys():
            del METRICS[added]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
