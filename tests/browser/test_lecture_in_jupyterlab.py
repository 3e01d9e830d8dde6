"""A clicker goes through a whole notebook, on a projector of 1280 x 720 at 150% zoom."""

import base64
import io
import re
import shutil

import nbformat
from lab_driver import open_notebook, write_notebook
from PIL import Image
from playwright.sync_api import expect

PROJECTOR = {"width": 853, "height": 480, "ratio": 1.5}
SCREEN = ".kl-deck > :not([inert])"
LOOK = """(screen) => ({
    place: parseInt(screen.parentElement.dataset.place),
    words: screen.innerText,
    overflow: screen.scrollHeight - screen.clientHeight,
    opened: screen.querySelectorAll("[open]").length,
})"""


def present(notebook, widgets):
    notebook.command("notebook:run-all-cells")
    notebook.page.get_by_role("button", name="Present the lecture").last.click()
    expect(notebook.page.locator(".kl-deck [data-resting=true]")).to_have_count(widgets)


def walk(page, key, end):
    """Press a key until the screen says `end`, and return what was seen, by screen."""
    seen = {}
    for _ in range(300):
        look = page.locator(SCREEN).evaluate(LOOK)
        seen.setdefault(look["place"], []).append(look)
        if end in look["words"]:
            return seen
        page.keyboard.press(key)
    raise AssertionError(f"Stuck at {look}")


def test_the_lecture_from_start_to_end(lab, folder, pytestconfig):
    shutil.copy(pytestconfig.rootpath / "notebooks/presenter.ipynb", folder)
    cells = nbformat.read(folder / "presenter.ipynb", as_version=4).cells
    n_screens = sum(cell.metadata.slideshow.slide_type == "slide" for cell in cells)
    with open_notebook(*lab, "presenter.ipynb", **PROJECTOR) as notebook:
        page, captions = notebook.page, notebook.page.locator(".kl-deck .kl-caption")
        present(notebook, widgets=7)
        # In the notebook, all is folded but two pictures that ask, and two unstarted playgrounds.
        unfolded = page.locator(".jp-CodeCell:not(.lm-mod-hidden)")
        expect(unfolded.filter(has=page.locator("img"))).to_have_count(4)
        expect(unfolded.locator(".kl-concept")).to_have_count(13)
        seen = walk(page, "PageDown", "The end")
        assert list(seen) == list(range(1, n_screens + 1))
        for first, *later in seen.values():
            assert not first["opened"] and "✓" not in first["words"]
            for look in first, *later:
                assert look["overflow"] <= 0, look
                assert not [raw for raw in ("Minutes", "$", "<", "**") if raw in look["words"]]
        assert sum("✓" in looks[-1]["words"] for looks in seen.values()) == 13
        expect(captions.filter(has_text="k-means stops")).to_have_count(2)
        expect(captions.filter(has_text="found the same clusters")).to_have_count(1)


def test_a_lecturers_own_cells_need_no_marks_and_outlast_the_kernel(lab, folder):
    path, logo = folder / "own.ipynb", io.BytesIO()
    write_notebook(
        path,
        "from kmeans_lab import widgets\nfrom kmeans_lab.widgets.lecture import PresentButton",
        "widgets.best_center().cue({'center': 5})",
        "print(*range(40), sep='\\n')",
        "PresentButton()",
    )
    Image.new("RGB", (33, 20)).save(logo, "PNG")
    pasted = {"logo.png": {"image/png": base64.b64encode(logo.getvalue()).decode()}}
    own = nbformat.read(path, as_version=4)
    own.cells.insert(0, nbformat.v4.new_markdown_cell("Hi ![logo](attachment:logo.png)"))
    own.cells[0].attachments = pasted
    nbformat.write(own, path)
    with open_notebook(*lab, path.name, **PROJECTOR) as notebook:
        page, screen = notebook.page, notebook.page.locator(SCREEN)
        present(notebook, widgets=1)
        expect(screen.get_by_alt_text("logo")).to_have_js_property("naturalWidth", 33)
        for key in "PageDown", "F5", "d", "d", "PageDown":  # "d, d" would delete a cell.
            page.keyboard.press(key)
        expect(screen).to_contain_text("No center does better")
        page.keyboard.press("ArrowLeft")  # A screen that is still to come is rewound.
        expect(notebook.captions.last).to_contain_text("center at 10")
        for key in "PageUp", "PageDown", "PageDown":
            page.keyboard.press(key)
        expect(screen).to_contain_text("No center does better")
        page.keyboard.press("PageUp")
        expect(screen).to_contain_text("center at 10")
        page.keyboard.press("Escape")
        expect(page.locator(".kl-deck")).to_have_count(0)  # Leaving full screen takes a moment.
        expect(notebook.captions).to_have_text(re.compile("center at 10"))
        expect(page.locator(".jp-Cell")).to_have_count(5)
        page.get_by_role("button", name="Resume").click()
        expect(screen).to_contain_text("center at 10")

        notebook.shut_down_kernel()
        expect(screen).to_contain_text("Run this cell again")
        seen = walk(page, "PageDown", "PresentButton()")
        assert len(seen[3]) > 2  # The long output scrolled by.
