import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx


@pytest.fixture(scope="module")
def opened(notebook_of):
    with notebook_of("from kmeans_lab import widgets\nw = widgets.playground()\nw") as notebook:
        yield notebook


@pytest.fixture
def notebook(opened):
    opened.run_all()
    expect(opened.captions).to_contain_text("3 centers placed")
    return opened


def until(notebook, expression):
    """Wait for something to be true in the kernel."""
    for _ in range(200):
        if notebook.evaluate(f"bool({expression})"):
            return
        notebook.page.wait_for_timeout(100)
    pytest.fail(f"Never true: {expression}")


def on_screen(notebook, place):
    """Where matplotlib drew a place in the data, in the page's pixels."""
    x, y = notebook.evaluate(f"w.axes[0].transData.transform({list(place)}).tolist()")
    box = notebook.pictures.bounding_box()
    return box["x"] + x, box["y"] + box["height"] - y


def centers(notebook):
    return np.array(notebook.evaluate("w.step.centers.tolist()"))


def test_next_back_play_and_pause(notebook):
    page = notebook.page
    page.get_by_role("button", name="Next").click()
    expect(notebook.captions).to_contain_text("Each point joined")
    expect(notebook.pictures).to_have_accessible_name(notebook.captions.text_content())
    expect(page.locator(".kl-code")).to_contain_text("))[1]")
    page.get_by_role("button", name="Back").press("Enter")
    expect(notebook.captions).to_contain_text("3 centers placed")

    play = page.get_by_role("button", name="Play or pause")
    play.click()
    expect(notebook.captions).to_contain_text("Each center is now at the mean")
    play.click()
    until(notebook, "not w._panel.play.playing")
    play.click()
    expect(notebook.captions).to_contain_text("k-means stops")


def test_a_dragged_center_lands_under_the_pointer(notebook):
    mouse, before = notebook.page.mouse, centers(notebook)
    goal = on_screen(notebook, (-6, 2))
    mouse.move(*on_screen(notebook, before[1].tolist()))
    mouse.down()
    mouse.move(*goal, steps=30)
    mouse.up()
    until(notebook, "abs(w.step.centers[1] - (-6, 2)).max() < 0.08")
    assert centers(notebook)[[0, 2]] == approx(before[[0, 2]], abs=0.01)
    expect(notebook.page.get_by_label("Start", exact=True)).to_have_value("by hand")


def test_quick_clicks_each_place_a_center_and_a_double_click_removes_one(notebook):
    notebook.page.get_by_label("Start", exact=True).select_option("by hand")
    expect(notebook.captions).to_contain_text("Click to place")
    places = [(-5, 3), (0, -4), (4, 1), (6, 5), (-7, -5)]
    for spot in [on_screen(notebook, place) for place in places]:
        notebook.page.mouse.click(*spot)
    expect(notebook.captions).to_contain_text("5 centers placed")
    assert centers(notebook) == approx(np.array(places), abs=0.08)
    notebook.page.mouse.dblclick(*on_screen(notebook, places[0]))
    expect(notebook.captions).to_contain_text("4 centers placed")
    assert centers(notebook) == approx(np.array(places[1:]), abs=0.08)


def test_centers_are_placed_moved_and_removed_from_the_keyboard(notebook):
    page, keys = notebook.page, notebook.page.keyboard
    page.get_by_label("Click to").focus()
    for key in ["Tab", "ArrowUp", "ArrowUp", "ArrowLeft", "Enter"]:
        keys.press(key)
    expect(notebook.captions).to_contain_text("4 centers placed")
    low, high = np.array(notebook.evaluate("w.axes[0].viewLim.get_points().tolist()"))
    assert centers(notebook)[3] == approx(low + (0.48, 0.54) * (high - low), abs=0.02)

    goal = (centers(notebook)[0] + (0.02, -0.04) * (high - low)).tolist()
    for key in ["Tab", "ArrowRight", "ArrowDown", "ArrowDown"]:
        keys.press(key)
    until(notebook, f"abs(w.step.centers[0] - {goal}).max() < 0.03")
    keys.type("dd")  # To JupyterLab, "delete this cell".
    keys.press("Delete")
    expect(notebook.captions).to_contain_text("3 centers placed")
    expect(page.locator(".kl-handle").first).to_be_focused()


def test_menus_and_the_step_slider_answer_the_keyboard(notebook):
    page = notebook.page
    page.get_by_label("Data", exact=True).press("ArrowDown")
    expect(page.locator(".kl-code")).to_contain_text("circles")
    page.get_by_label("Metric", exact=True).press("m")  # To JupyterLab, "make this cell Markdown".
    expect(page.locator(".kl-code")).to_contain_text("manhattan")
    page.get_by_role("button", name="Next").press("Space")
    expect(page.locator(".kl-code")).to_contain_text("))[1]")
    page.get_by_role("slider", name="Step").press("ArrowRight")
    expect(notebook.captions).to_contain_text("now at the median")


def test_a_sweep_paints_points(notebook):
    notebook.page.get_by_label("Click to").select_option("add points")
    expect(notebook.page.locator(".kl-grab")).to_have_count(0)
    start, end = on_screen(notebook, (-9, -6)), on_screen(notebook, (-7, -6))
    notebook.page.mouse.move(*start)
    notebook.page.mouse.down()
    notebook.page.mouse.move(*end, steps=9)
    notebook.page.mouse.up()
    until(notebook, "len(w.X) == 310")
    assert notebook.evaluate("w.X[300:].mean(axis=0).tolist()") == approx([-8, -6], abs=0.6)
    expect(notebook.page.locator(".kl-code")).to_contain_text("np.vstack([points, ")
    notebook.page.keyboard.press("Control+z")
    until(notebook, "len(w.X) == 300")


def test_a_double_click_on_empty_plot_places_one_center(notebook):
    notebook.page.mouse.dblclick(*on_screen(notebook, (-8, -2)))  # Before its handle appears,
    expect(notebook.captions).to_contain_text("4 centers placed")
    mouse, spot = notebook.page.mouse, on_screen(notebook, (8, -4))
    mouse.dblclick(*spot, delay=100)  # and, unless the machine is busy, after.
    notebook.page.get_by_role("button", name="Next").click()
    expect(notebook.captions).to_contain_text("Each point joined")
    assert len(centers(notebook)) == 5


def test_the_eraser_works_from_on_top_of_a_center(notebook):
    notebook.page.get_by_role("slider", name="Step").press("End")
    with notebook.next_frame():
        notebook.page.get_by_label("Click to").select_option("erase points")
    until(notebook, "w.step is w.steps[-1]")
    expect(notebook.page.locator(".kl-grab")).to_have_count(0)
    notebook.page.mouse.click(*on_screen(notebook, centers(notebook)[0].tolist()))
    until(notebook, "len(w.X) < 300")


def frames_of_an_update(notebook):
    """Step to the first update, and return the progress of each frame that it sends."""
    notebook.evaluate("globals().update(seen=[])")
    with notebook.next_frame():
        notebook.page.get_by_role("button", name="Next").click()
    notebook.evaluate("w.picture.observe(lambda c: seen.append(c.new['progress']), 'frame')")
    with notebook.next_frame():
        notebook.page.get_by_role("button", name="Next").click()
    return notebook.evaluate("seen")


def test_an_update_glides_to_its_end(notebook):
    seen = frames_of_an_update(notebook)
    assert (seen[0], seen[-1]) == (0, 1) and seen == sorted(seen)


def test_reduced_motion_is_respected(notebook):
    notebook.page.emulate_media(reduced_motion="reduce")
    try:
        until(notebook, "not w.picture.screen['motion']")
        assert set(frames_of_an_update(notebook)) == {1}
    finally:
        notebook.page.emulate_media(reduced_motion="no-preference")


def test_present_fills_the_screen_with_large_type_and_a_clicker_steps_it(notebook):
    page, keys = notebook.page, notebook.page.keyboard
    before = notebook.captions.bounding_box()["height"]
    page.get_by_role("button", name="Present").click()
    page.wait_for_function(
        "document.querySelector('.kl-canvas').getBoundingClientRect().width > 1200"
    )
    notebook.settle()
    assert notebook.captions.bounding_box()["height"] > 1.5 * before
    for key in ["PageDown"] * 4 + ["F5", "PageUp"]:
        keys.press(key)
    until(notebook, "w.controls['index'].value == 3")
    # The kernel is ahead of the picture, whose handles still move while the centers glide.
    change = notebook.evaluate("w.picture.frame['change']")
    expect(notebook.pictures).to_have_attribute("data-change", str(change))
    notebook.settle()
    handle = page.locator(".kl-handle").first.bounding_box()
    goal = handle["x"] + handle["width"] / 2 + 100, handle["y"] + handle["height"] / 2
    page.locator(".kl-handle").first.hover()
    page.mouse.down()
    with notebook.next_frame():
        page.mouse.move(*goal)
    page.mouse.up()
    assert page.locator(".kl-handle").first.bounding_box()["x"] == approx(handle["x"] + 100, abs=3)
    page.get_by_role("button", name="Exit").click()
    page.wait_for_function("!document.fullscreenElement")
    until(notebook, "not w.picture.screen['zoom']")


def test_the_save_menu_downloads_the_picture_and_the_run(notebook):
    for kind, start in {"pdf": b"%PDF", "gif": b"GIF89a"}.items():
        with notebook.page.expect_download() as download:
            notebook.page.get_by_label("Save", exact=True).select_option(kind)
        assert download.value.suggested_filename == f"k-means.{kind}"
        assert download.value.path().read_bytes().startswith(start)


def test_reruns_of_the_cell_do_not_pile_up_widgets_or_figures(notebook):
    gc = "__import__('gc')"
    alive = (
        "len(__import__('ipywidgets').widgets.widget._instances), "
        f"{gc}.collect() * 0 + sum(type(o).__name__ == 'Stage' for o in {gc}.get_objects())"
    )

    def rerun(times):
        for _ in range(times):
            notebook.run_all()
        return notebook.evaluate(f"({alive})")

    n_widgets, n_figures = rerun(2)
    assert n_widgets > 0 and n_figures > 0
    assert rerun(8) == [n_widgets, n_figures]


def test_the_end_key_reaches_the_last_step_of_a_longer_run(notebook):
    n_steps = notebook.evaluate("len(w.steps)")
    notebook.evaluate("setattr(w.controls['k'], 'value', 8)")
    last = notebook.evaluate("len(w.steps) - 1")
    assert last > n_steps
    expect(notebook.slider("Step")).to_have_attribute("aria-valuemax", f"{last}.0")
    notebook.slider("Step").press("End")
    until(notebook, f"w.controls['index'].value == {last}")
