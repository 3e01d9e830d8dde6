import gc
import subprocess
import sys
import threading
import weakref

import ipywidgets
import numpy as np
import pytest

from kmeans_lab import datasets, widgets
from kmeans_lab.widgets.controls import slider
from kmeans_lab.widgets.handles import Handles
from kmeans_lab.widgets.live import Live, Notice


def bars(**options):
    def draw(*axes, n):
        if n == 8:
            raise Notice("Eight is too many.")
        for ax in axes:
            ax.barh(range(n), np.arange(n) + 1 / (9 - n), label="<b>$_$</b>")
            ax.set_yticks(range(n), [f"a $long_$ name {n}"] * n)
            ax.set(title=f"$\\oops$ {n}", xlabel="$^$")
            ax.legend()
        return f"{n} bars."

    return Live(draw, {"n": slider("n", 1, 9, 2)}, **options)


def test_a_frame_does_not_depend_on_the_frames_before_it(drive):
    fresh = drive(bars(panels=2)).set("n", 3).pixels
    user = drive(bars(panels=2))
    for n in (7, 8, 1, 3, 4, 3):
        user.set("n", n)
    assert np.array_equal(user.pixels, fresh)


def test_the_quick_way_paints_what_matplotlib_would(drive):
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    user = drive(widgets.explore(datasets.blobs())).set("K", 5)
    canvas = FigureCanvasAgg(user.widget.axes[0].figure)
    canvas.draw()
    difference = abs(np.asarray(canvas.buffer_rgba())[..., :3] - user.pixels.astype(int))
    assert (difference > 40).mean() < 0.003  # Stamped letters may be half a pixel away.


def test_a_failing_callback_is_a_sentence_in_the_widget_and_fails_the_test(drive):
    user = drive(bars())
    with pytest.raises(ZeroDivisionError):
        user.set("n", 9)
    assert user.problem == "Something went wrong (ZeroDivisionError: division by zero)."
    assert user.set("n", 8).problem == "Eight is too many."
    assert (user.set("n", 4).problem, user.caption) == ("", "4 bars.")


def test_a_failing_first_frame_fails_the_cell():
    with pytest.raises(KeyError):
        Live(lambda ax: {}["missing"], {})


def test_a_control_that_does_nothing_fails_the_test(drive):
    with pytest.raises(AssertionError, match="n does nothing"):
        drive(Live(lambda ax, n: "Nothing.", {"n": slider("n", 1, 3, 1)})).every_control()


def test_a_callback_that_sets_several_controls_gives_one_frame(drive):
    live, frames = drive(bars()).live, []
    live.picture.observe(lambda change: frames.append(change.new["caption"]), "frame")
    live.callback(lambda: [setattr(live.controls["n"], "value", n) for n in (3, 4, 5)])()
    assert frames == ["5 bars."]


def test_a_repeated_gesture_is_acted_on_once():
    pressed = []
    handles = Handles(press=lambda place: pressed.append(place[0]))
    gestures = [{"serial": n, "kind": "press", "place": [n, 0]} for n in (1, 2, 3)]
    handles.respond(gestures[:2])
    handles.respond(gestures)
    assert pressed == [1, 2, 3]


@pytest.mark.parametrize("width", [300, 600, 1100])
@pytest.mark.parametrize("ratio", [1, 2])
def test_the_picture_has_the_screens_pixels_and_its_labels_fit(drive, width, ratio):
    user = drive(bars(panels=3)).screen(width, ratio)
    assert user.pixels.shape[1] == width * ratio
    assert len({ax.bbox.y0 for ax in user.widget.axes}) == {300: 3, 600: 2, 1100: 1}[width]
    for ax in user.widget.axes:
        assert ax.get_yticklabels()[0].get_window_extent().x0 >= 0


def test_a_dark_theme_gets_dark_paper_and_light_letters(drive):
    title_strip = drive(bars()).screen(dark=True).pixels[:26]
    assert title_strip[0, 0].tolist() == [17, 17, 17] and title_strip.max() > 200


def test_threads_never_tear_a_frame(drive):
    user = drive(bars())
    expected, frames = user.live.picture.frame["data"], []
    user.live.picture.observe(frames.append, "frame")

    def work():
        for _ in range(4):
            user.live.refresh()

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not frames and user.check().live.picture.frame["data"] == expected


def test_a_thousand_moves_do_not_pile_up_memory(drive):
    user = drive(widgets.explore(datasets.blobs(60))).screen(width=240)

    def objects_after(moves):
        for move in range(moves):
            user.widget.controls["k"].value = 1 + move % 2
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(50)
    assert objects_after(1000) - before < 500


@pytest.mark.parametrize("make", [bars, widgets.playground])
def test_closing_frees_everything(make):
    others = set(ipywidgets.widgets.widget._instances)
    widget = make()
    figure = weakref.ref(widget.axes[0].figure)
    widget.close()
    del widget
    gc.collect()
    assert figure() is None and set(ipywidgets.widgets.widget._instances) <= others


def test_pyplot_and_its_settings_are_left_alone():
    script = """
import sys, matplotlib
before = dict(dict.items(matplotlib.rcParams))
from kmeans_lab import datasets, plots, widgets
widgets.playground().controls["k"].value = 4
plots.four_panels(datasets.circles().X)
assert "matplotlib.pyplot" not in sys.modules and dict(dict.items(matplotlib.rcParams)) == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_plain_picture_follows_the_controls_and_keeps_text_as_text(monkeypatch):
    monkeypatch.setenv("KMEANS_LAB_PLAIN", "1")
    live = Live(lambda ax, n: f"<b>{ax.bar(0, n)[0].get_height()}</b>", {"n": slider("n", 1, 3, 1)})
    _, image, words = live.picture.children
    before = image.value
    live.controls["n"].value = 3
    assert image.value != before and "&lt;b&gt;3&lt;/b&gt;" in words.value
