"""Remake the pictures in docs/images from a real JupyterLab: python tools/pictures.py"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs" / "images"
sys.path.append(str(ROOT / "benchmarks"))

from lab_driver import Notebook, chromium, jupyterlab, open_notebook, write_notebook  # noqa: E402

# A screenshot leaves out the pointer, so the recording draws its own.
SHOW_POINTER = """() => {
    const dot = document.body.appendChild(document.createElement("div"));
    dot.style.cssText = `position: fixed; z-index: 99999; pointer-events: none; width: 14px;
        height: 14px; margin: -9px; border: 2px solid white; border-radius: 50%; background: #000a`;
    addEventListener("pointermove", ({x, y}) => {
        Object.assign(dot.style, {left: x + "px", top: y + "px"});
    }, true);
}"""


class Recording:
    """Screenshots of the playground, each held for a while."""

    def __init__(self, notebook: Notebook) -> None:
        self.notebook, self.page = notebook, notebook.page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def hold(self, milliseconds: int) -> None:
        self.page.wait_for_timeout(300)
        picture = self.page.locator(".kl-live").screenshot()
        self.frames.append(Image.open(io.BytesIO(picture)).convert("RGB"))
        self.durations.append(milliseconds)

    def step_to_the_end(self, milliseconds: int) -> None:
        while "k-means stops" not in self.notebook.captions.inner_text():
            with self.notebook.next_frame():
                self.page.get_by_role("button", name="Next").click()
            self.hold(milliseconds)
        self.durations[-1] += 900

    def drag_center(self, index: int, right: int, down: int, stops: int = 12) -> None:
        box = self.page.locator(".kl-handle").nth(index).bounding_box()
        assert box is not None
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.hold(400)
        for stop in range(1, stops + 1):
            with self.notebook.next_frame():
                self.page.mouse.move(x + right * stop / stops, y + down * stop / stops)
            self.hold(90)
        self.page.mouse.up()

    def choose(self, label: str, option: str) -> None:
        menu = self.page.get_by_label(label, exact=True)
        menu.hover()
        with self.notebook.next_frame():
            menu.select_option(option)
        self.hold(1300)

    def save(self, path: Path) -> None:
        first, *rest = (frame.quantize(128) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def record_playground(notebook: Notebook) -> None:
    notebook.run_all()
    notebook.page.evaluate(SHOW_POINTER)
    recording = Recording(notebook)
    recording.hold(1200)
    recording.step_to_the_end(750)
    recording.drag_center(0, right=-90, down=150)
    recording.choose("Metric", "manhattan")
    recording.step_to_the_end(550)
    recording.save(IMAGES / "playground.gif")


def photograph_lesson(notebook: Notebook) -> None:
    notebook.run_all()
    notebook.command("filebrowser:activate")
    for _ in range(3):
        with notebook.next_frame(1):  # The playground is the lesson's second widget.
            notebook.page.get_by_role("button", name="Next").first.click()
    notebook.page.wait_for_timeout(1000)
    notebook.page.locator(".kl-playground").evaluate("e => e.scrollIntoView({block: 'end'})")
    notebook.page.wait_for_timeout(500)
    notebook.page.screenshot(path=IMAGES / "screenshot.png")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        course = Path(shutil.copytree(ROOT / "notebooks", Path(name, "course")))
        with jupyterlab(course) as server, chromium() as browser:
            with open_notebook(browser, server, "01_the_algorithm.ipynb", 1500, 1000) as lesson:
                photograph_lesson(lesson)
            cell = "from kmeans_lab import widgets\nwidgets.playground()"
            path = write_notebook(course / "playground.ipynb", cell)
            with open_notebook(browser, server, path, width=1240) as playground:
                record_playground(playground)
