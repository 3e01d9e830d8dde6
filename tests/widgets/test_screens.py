"""Frames for any window, light and then sharp, and files to take away."""

import io
import json
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from kmeans_lab import datasets, widgets
from kmeans_lab.widgets.controls import notches, slider
from kmeans_lab.widgets.layout import Arrangement, Screen
from kmeans_lab.widgets.live import Live, Notice

LAYOUTS = [
    Arrangement([1], 440),
    Arrangement([2, 1], 340),
    Arrangement([1, 1, 1], 350),
    Arrangement([1] * 4, 300),
    Arrangement([1.9, 1, 1], 480, stacked=True),
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_panels_fit_any_room_and_never_overlap(layout):
    for width, height in np.random.default_rng(0).integers((240, 130), (1500, 900), (200, 2)):
        cells, _ = layout.fit(Screen(int(width), int(height)))
        corners = np.array([cell.extents for cell in cells])
        assert corners.min() > -1e-6 and (corners[:, 2:] < (width + 1e-6, height + 1e-6)).all()
        assert not [a for a, b in combinations(cells, 2) if a.padded(-0.01).overlaps(b)]


def noise():
    """A widget whose draw function gives a different picture each time."""
    rng, calls = np.random.default_rng(0), []

    def draw(ax, n):
        if n == 9:
            raise Notice("Too many.")
        calls.append(ax.plot(rng.random(n)))
        return f"Drawing number {len(calls)}."

    return Live(draw, {"n": slider("n", 2, 9, 5)}, height=440)


def test_a_light_frame_comes_first_and_the_sharp_one_is_of_the_same_drawing(drive):
    user = drive(noise()).screen(ratio=2, asks=True).set("n", 6)
    light, caption = user.pixels, user.caption
    assert not user.frame["sharp"] and light.shape[1] < 1.1 * user.frame["width"]
    json.dumps(user.frame | {"data": ""})
    assert user.ask().frame["sharp"] and user.pixels.shape[1] == 2 * user.frame["width"]
    assert user.caption == caption


def test_the_sharp_frame_is_the_one_that_a_plain_screen_gets(drive):
    user = drive(widgets.explore(datasets.blobs())).screen(ratio=2).set("K", 5)
    expected = user.pixels
    user.screen(ratio=2, asks=True).set("K", 6).ask().set("K", 5).ask()
    assert (user.pixels != expected).mean() < 0.001  # A tick may snap to the next pixel.


def test_a_second_window_gets_its_own_frames_and_leaves_the_first_its_layout(drive):
    user = drive(widgets.shapes()).screen(width=1000, asks=True).set("K", 3)
    assert user.ask(screen={"width": 300, "asks": True}).frame["width"] == 300
    assert "3 clusters" in user.caption
    assert user.set("K", 4).frame["width"] == 1000


def test_a_request_for_a_frame_does_not_wipe_out_a_message(drive):
    user = drive(noise()).screen(ratio=2, asks=True).set("n", 9)
    assert user.ask().problem == user.ask(screen={"width": 300}).problem == "Too many."
    with pytest.raises(ValueError, match=r"no picture to save\. Too many"):
        user.live.export("png")


def test_a_clicker_moves_the_first_slider_or_the_named_one(drive):
    def turned(*turns, **options):
        controls = {"a": slider("a", 0.0, 0.3, 0.0, 0.1), "b": notches("b", [1, 10, 100])}
        user = drive(Live(lambda ax, a, b: f"{a} {b}", controls, **options))
        for steps in turns:
            user.live.answer({"turn": steps})
        return user.caption

    assert turned(1, 1, 1, 1, -1) == "0.2 1"
    assert turned(-1, 1, 1, 1, clicker="b") == "0.0 100"


def test_cues_add_up_and_are_taken_back_in_order(drive):
    controls = {"a": slider("a", 0, 9, 4), "b": notches("b", [1, 10, 100])}
    user = drive(Live(lambda ax, a, b: f"{a} {b}", controls).cue({"a": 7}, {"b": 100}))
    seen = []
    for steps in 1, 1, 1, -1, -1:
        user.live.answer({"turn": steps})
        seen.append((user.caption, user.frame["clicks"]["at"]))
    assert seen == [("7 1", 1), ("7 100", 2), ("7 100", 2), ("7 1", 1), ("4 1", 0)]
    with pytest.raises(ValueError, match=r"named 'c'\. Use a, b"):
        user.live.cue({"c": 1})


def test_the_browser_never_hears_of_a_slider_with_a_range_of_one_value():
    step = slider("Step", 0, 0, 0)
    assert step.get_state("max") == {"min": 0, "max": 1, "disabled": True} and step.max == 0
    step.max = 1
    assert step.get_state("max") == {"min": 0, "max": 1, "disabled": False}


@pytest.mark.parametrize("make", [widgets.playground, widgets.compress_photo, noise])
def test_the_picture_on_screen_is_saved_in_each_format(drive, tmp_path, make):
    user = drive(make())
    before = user.pixels
    for name in ["a.PNG", "a.svg", "a.pdf"]:
        user.live.save(tmp_path / name)
    saved = Image.open(tmp_path / "a.PNG").convert("RGB")
    assert saved.width == pytest.approx(3 * before.shape[1], abs=1)
    shrunk = np.asarray(saved.resize(before.shape[1::-1], Image.Resampling.BOX), int)
    assert abs(shrunk - before).mean() < 6
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert np.array_equal(user.ask().pixels, before)


def test_an_unknown_format_is_refused_and_nothing_is_written(drive, tmp_path):
    with pytest.raises(ValueError, match=r"a\.gif.*\.png, \.svg, \.pdf"):
        drive(noise()).live.save(tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())


def test_a_run_is_saved_as_a_gif_from_its_first_step_to_its_last(drive):
    user = drive(widgets.playground([[0, 0], [2, 0], [10, 3]], init=[[0, 0], [2, 0]]))
    film = Image.open(io.BytesIO(user.live.export("gif")))
    frames = [np.asarray(one.convert("RGB"), int) for one in ImageSequence.Iterator(film)]
    assert len(frames) == 6 + 2 * 5  # Six steps, and two of them glide.
    assert user.widget.step.phase == "start"
    user.screen(ratio=1.25)
    assert abs(frames[0] - user.pixels).mean() < 0.5
    assert (
        abs(frames[-1] - user.set("Step", 5).pixels).mean()
        < 0.5
        < abs(frames[0] - frames[-1]).mean()
    )
