import json
import shutil

import pytest
from lab_driver import jupyterlab, open_notebook, write_notebook
from playwright.sync_api import expect

IMPORTS = "from kmeans_lab import datasets, widgets\n"
STILL = "img.kl-still"
TROUBLE = """
from kmeans_lab.widgets.controls import slider
from kmeans_lab.widgets.live import Live

def draw(ax, n):
    if n == 2:
        raise ValueError("No column <img src=x id=injected>.")
    return "Column <b id=injected>one</b>."

Live(draw, {"n": slider("n", 1, 2, 1)}, height=200)
"""
# Each key takes the kernel a while, so ipywidgets holds the later ones back, as on a slow link.
SLOW = """
import time
from kmeans_lab import widgets
w = widgets.practice("silhouette", "labels")
for box in w._inputs.children:
    box.observe(lambda _: time.sleep(0.15), "value")
w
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
    expect(notebook.captions.first).to_contain_text(f"in {k} clusters")
    notebook.settle()
    assert int(picture.get_attribute("width")) == 2 * picture.bounding_box()["width"]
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
        notebook.set_theme("Dark")
        notebook.page.wait_for_function(f"({CORNER})(document.querySelector('.kl-canvas')) == 17")
        assert "invert" in notebook.page.locator(STILL).first.evaluate(
            "e => getComputedStyle(e).filter"
        )
    finally:
        notebook.set_theme("Light")
    notebook.page.set_viewport_size({"width": 480, "height": 1300})
    notebook.page.wait_for_function("document.querySelector('.kl-canvas').width < 2 * 480")
    notebook.settle()
    assert picture.evaluate(CORNER) == 255
    assert notebook.page.locator(".kl-live").first.evaluate("e => e.scrollWidth <= e.clientWidth")


def test_a_reopened_notebook_shows_only_a_described_still_until_it_is_run(notebook_of, lab):
    with notebook_of(IMPORTS + "widgets.playground()") as notebook:
        notebook.command("docmanager:save")
    assert "widgets" not in json.loads(notebook.path.read_text())["metadata"]
    with open_notebook(*lab, notebook.path.name) as reopened:
        still = reopened.page.get_by_alt_text("3 centers placed")
        expect(still).to_be_visible()
        assert still.evaluate("image => image.naturalWidth") > 900
        error = reopened.page.get_by_text("model not found")
        error.wait_for(state="attached")
        expect(error).to_be_hidden()
        reopened.run_all()
        expect(still).to_be_hidden()


def test_a_lesson_that_was_never_run_or_trusted_has_its_alt_text(lab, folder, pytestconfig):
    shutil.copy(pytestconfig.rootpath / "notebooks/00_start_here.ipynb", folder)
    with open_notebook(*lab, "00_start_here.ipynb") as lesson:
        figure = lesson.page.get_by_alt_text("342 penguins, as gray dots")
        expect(figure).to_be_visible()
        assert figure.evaluate("image => image.naturalWidth") > 500
        outputs = lesson.page.locator(".jp-Cell", has=lesson.page.locator(STILL))
        assert outputs.locator(".jp-OutputArea").inner_text().strip() == ""


def test_two_windows_on_one_notebook_each_keep_their_own_layout(notebook_of, lab):
    with notebook_of(IMPORTS + "widgets.shapes()") as wide:
        wide.command("docmanager:save")
        size = wide.pictures.bounding_box()
        with open_notebook(*lab, wide.path.name, width=420) as narrow:
            expect(narrow.pictures).to_be_visible()
            for k, window in [(3, narrow), (4, wide)]:
                window.slider("K").press("ArrowRight")
                for each in (wide, narrow):
                    expect(each.captions).to_contain_text(f"With {k} clusters")
                    each.settle()
                assert wide.pictures.bounding_box() == size
                box = narrow.pictures.bounding_box()
                assert box["width"] < 420 and box["height"] > box["width"]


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
        readout = notebook.page.locator(".widget-readout", has_text="1000")
        assert readout.evaluate("e => e.scrollWidth <= e.clientWidth")


def test_practice_marks_what_is_on_screen_and_says_when_the_kernel_is_shut_down(notebook_of):
    with notebook_of(SLOW) as notebook:
        page, caption = notebook.page, notebook.captions
        boxes = page.locator(".kl-answer input")
        answers = notebook.evaluate("[f'{float(a):.2f}' for a in w.task.answers.values()]")
        for box, answer in zip(boxes.all(), answers, strict=True):
            box.press_sequentially(answer)
        page.get_by_role("button", name="Check", exact=True).click()
        expect(caption).to_contain_text("All 3 are right")
        boxes.first.press("Home")
        boxes.first.press_sequentially("99")
        expect(caption).to_contain_text("press Check")
        boxes.first.press_sequentially("99\n")
        expect(caption).to_contain_text("2 of 3 right")
        expect(boxes.first).to_have_value(f"9999{answers[0]}")

        page.get_by_label("Problem").select_option(label="Concepts")
        page.get_by_role("button", name="They disagree about every point").click()
        expect(caption).to_contain_text("is wrong. Cluster 0")
        expect(notebook.pictures).to_be_hidden()

        notebook.shut_down_kernel()
        expect(page.get_by_text("Run this cell again")).to_be_visible()
