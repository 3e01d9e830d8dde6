"""The exported site in Chromium, on Pyodide's core. There is no matplotlib here to draw with."""

from urllib.parse import urljoin

import nbformat
import pytest
from lite_driver import open_and_run, serve
from playwright.sync_api import expect

from kmeans_teacher.cli import main

FIT = """
import sys
from kmeans_lab import KMeans, datasets
from kmeans_lab.homework import check

def hamming(a, b):
    return (a != b).sum()

check(hamming)
inertia = KMeans(3, n_init=10, random_state=0).fit(datasets.iris().X).inertia_
print(sys.platform, open("k.txt").read(), round(inertia, 2))
"""
# The widgets' package would import matplotlib, so their picture is loaded by itself.
SLIDER = """
import runpy, ipywidgets, kmeans_lab

picture = runpy.run_path(f"{kmeans_lab.__path__[0]}/widgets/picture.py")["Picture"]()
slider = ipywidgets.IntSlider(2, 1, 5, description="K")

asked = {"screen": {}, "id": 0}

def draw(*_):
    inertia = KMeans(slider.value, n_init=10, random_state=0).fit(datasets.iris().X).inertia_
    picture.frame = {
        "data": (datasets.FOLDER / "coffee.png").read_bytes(), "mime": "image/png",
        "width": 300, "height": 200, "caption": f"Inertia {inertia:.0f}", "problem": "",
        "screen": asked["screen"], "answers": asked["id"], "change": slider.value, "progress": 1,
        "sharp": True,
    }

slider.observe(draw, "value")
picture.on_msg(lambda _, request, __: draw(asked.update(request)))
draw()
ipywidgets.VBox([slider, picture]).add_class("kl-live")
"""


@pytest.fixture(scope="module")
def site(cache, tmp_path_factory):
    course, site = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("host") / "k-means"
    cells = [
        nbformat.v4.new_markdown_cell("# A lesson"),
        *map(nbformat.v4.new_code_cell, [FIT, SLIDER]),
    ]
    cells[1].metadata.jupyter = {"source_hidden": True}  # as in the glossary
    (course / "homework").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course / "homework" / "a lesson.ipynb")
    (course / "homework" / "k.txt").write_text("three")
    nbformat.write(nbformat.v4.new_notebook(cells=cells[:1]), course / "b.ipynb")
    options = ["--live", "--from", course, "--pyodide", cache / "pyodide"]
    assert main(["export", str(site), *map(str, options)]) == 0
    return site


def test_a_student_runs_it_moves_a_slider_and_finds_their_work_again(site, browser):
    requested = []
    with (
        serve(site, requested) as address,
        browser.new_page(viewport={"width": 1280, "height": 1400}) as page,
    ):
        elsewhere = []
        page.context.route(
            lambda url: url.startswith("http") and not url.startswith(address),
            lambda route: (elsewhere.append(route.request.url), route.abort()),
        )
        open_and_run(page, address + "homework/a%20lesson.html")
        expect(page.get_by_text("✓ hamming: all checks passed.")).to_be_visible()
        expect(page.get_by_text("emscripten three 78.85")).to_be_visible()
        expect(page.locator(".kl-caption")).to_have_text("Inertia 152")
        assert not [path for path in requested if path.name.startswith(("chardet", "parso"))]

        page.get_by_role("slider").press("ArrowRight")
        expect(page.locator(".kl-caption")).to_have_text("Inertia 79")
        expect(page.locator(".kl-canvas[data-frame]")).to_be_visible()

        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.press("Control+End")
        page.keyboard.type("# my own work")
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(1)
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)  # It saves itself.
        page.reload()
        expect(page.get_by_text("# my own work")).to_be_visible()

        page.goto(address + "b.html")  # Each notebook that reopened would start another Python.
        page.get_by_role("link", name="Run in your browser").click()
        expect(page.get_by_role("tab", name="b.ipynb")).to_be_visible()
        expect(page.get_by_role("tab", name="a lesson.ipynb")).to_have_count(0)
        assert {*elsewhere} <= {urljoin(address, "/favicon.ico")}  # The browser's own guess.
