import json

import pytest
from lab_driver import jupyterlab, open_notebook, write_notebook
from playwright.sync_api import expect

IMPORTS = "from kmeans_lab import datasets, widgets\n"
STILL = ".jp-RenderedImage img"
TROUBLE = """
from kmeans_lab.widgets.controls import slider
from kmeans_lab.widgets.live import Live

def draw(ax, n):
    if n == 2:
        raise ValueError("No column <img src=x id=injected>.")
    return "Column <b id=injected>one</b>."

Live(draw, {"n": slider("n", 1, 2, 1)}, height=200)
"""
CORNER = "canvas => canvas.getContext('2d').getImageData(0, 0, 1, 1).data[0]"


@pytest.fixture(scope="module")
def notebook(notebook_of):
    cells = IMPORTS + "w = widgets.explore(datasets.blobs(20_000))\nw", TROUBLE
    with notebook_of(*cells, ratio=2, height=1300) as notebook:
        yield notebook


def test_a_live_widget_is_sharp_and_hides_its_still(notebook):
    picture = notebook.pictures.first
    assert int(picture.get_attribute("width")) == 2 * picture.bounding_box()["width"]
    expect(notebook.page.locator(STILL)).to_have_count(2)
    expect(notebook.page.locator(STILL).first).to_be_hidden()


def test_a_quick_drag_ends_on_the_sliders_picture_with_no_flicker_or_jump(notebook):
    page, picture = notebook.page, notebook.pictures.first
    picture.evaluate(
        f"""canvas => {{
            window.looks = new Set();
            const look = () => {{
                const below = document.querySelectorAll('.jp-Cell')[1].getBoundingClientRect().y;
                looks.add(`${{({CORNER})(canvas)}} ${{canvas.isConnected}} ${{below}}`);
                window.looking = requestAnimationFrame(look);
            }};
            look();
        }}"""
    )
    handle = page.get_by_role("slider", name="K", exact=True)
    box = handle.bounding_box()
    handle.hover()
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"], steps=15)
    page.mouse.move(box["x"] + 70, box["y"], steps=15)
    page.mouse.up()
    k = round(float(handle.get_attribute("aria-valuenow")))
    assert 3 < k < 16
    page.wait_for_timeout(500)
    expect(notebook.captions.first).to_contain_text(f"in {k} clusters")
    assert notebook.evaluate("w.model.n_clusters") == k
    assert len(page.evaluate("cancelAnimationFrame(looking), [...looks]")) == 1


def test_an_error_is_a_sentence_and_text_stays_text(notebook):
    expect(notebook.captions.last).to_have_text("Column <b id=injected>one</b>.")
    notebook.slider("n").press("ArrowRight")
    problem = notebook.page.locator(".kl-problem").last
    expect(problem).to_have_text("No column <img src=x id=injected>.")
    assert notebook.page.locator("#injected").count() == 0


def test_the_picture_follows_the_theme_and_the_window(notebook):
    picture = notebook.pictures.first
    try:
        with notebook.next_frame():
            notebook.set_theme("Dark")
        assert picture.evaluate(CORNER) == 17
    finally:
        notebook.set_theme("Light")
    notebook.page.set_viewport_size({"width": 480, "height": 1300})
    notebook.page.wait_for_function("document.querySelector('.kl-canvas').width < 2 * 480")
    notebook.settle()
    assert picture.evaluate(CORNER) == 255
    assert notebook.page.locator(".kl-live").first.evaluate("e => e.scrollWidth <= e.clientWidth")


def test_a_reopened_notebook_shows_a_still_picture_until_it_is_run(notebook_of, lab):
    with notebook_of(IMPORTS + "widgets.playground()") as notebook:
        notebook.command("docmanager:save")
    assert "widgets" not in json.loads(notebook.path.read_text())["metadata"]
    with open_notebook(*lab, notebook.path.name) as reopened:
        still = reopened.page.locator(STILL)
        expect(still).to_be_visible()
        assert still.evaluate("image => image.naturalWidth") > 900
        reopened.run_all()
        expect(still).to_be_hidden()


def test_plain_sliders_work_where_anywidget_cannot_load(lab, folder):
    cells = "%env KMEANS_LAB_PLAIN=1", IMPORTS + "widgets.explore(datasets.circles())"
    name = write_notebook(folder / "plain.ipynb", *cells)
    with (
        jupyterlab(folder, disabled=["anywidget"]) as server,
        open_notebook(lab[0], server, name) as notebook,
    ):
        assert not [
            one for one in notebook.page.evaluate("jupyterapp.listPlugins()") if "anyw" in one
        ]
        notebook.run_all()
        image = notebook.page.locator(".kl-picture img")
        before = image.get_attribute("src")
        notebook.slider("K").press("ArrowRight")
        expect(notebook.captions).to_contain_text("in 4 clusters")
        expect(image).not_to_have_attribute("src", before)
        expect(notebook.page.locator(STILL)).to_be_hidden()


def test_a_long_readout_is_not_clipped(notebook_of):
    with notebook_of(IMPORTS + "widgets.two_runs()", width=1100) as notebook:
        notebook.run_all()
        readout = notebook.page.locator(".widget-readout", has_text="1000")
        assert readout.evaluate("e => e.scrollWidth <= e.clientWidth")
