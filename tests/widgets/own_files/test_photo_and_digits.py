import io

import numpy as np
import pytest
from PIL import Image

from kmeans_lab import widgets
from kmeans_lab.widgets.lifetime import parts_of
from kmeans_lab.widgets.transfer import Transfer


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("make", [widgets.compress_photo, widgets.digit_centers])
def test_every_control_changes_the_picture(drive, make):
    drive(make()).every_control(mixes=3).screen(width=380, ratio=2, dark=True)


def test_each_pixel_gets_the_nearest_color_of_the_palette(drive):
    photo = drive(widgets.compress_photo()).set("K", 8).widget
    pixels, painted = photo.original.astype(float), photo.compressed
    nearest = np.linalg.norm(pixels[:, :, np.newaxis] - photo.palette, axis=3).min(axis=2)
    assert np.array_equal(np.unique(painted.reshape(-1, 3), axis=0), photo.palette)
    assert (np.linalg.norm(pixels - painted, axis=2) - nearest).max() < 3**0.5  # From rounding.


def test_the_size_saved_counts_bits_and_the_palette(drive):
    caption = drive(widgets.compress_photo()).set("K", 16).caption
    assert f"{300 * 200 * 3:,} bytes" in caption
    assert f"4 bits for each pixel, it takes {300 * 200 // 2 + 16 * 3:,} bytes" in caption
    assert "saves 83%" in caption


def test_an_upload_with_fewer_colors_than_k_is_unchanged(drive, upload):
    user = upload(drive(widgets.compress_photo()), "flag.png", png([[0, 200, 200]]))
    assert user.widget.compressed[0].tolist() == [[0] * 3, [200] * 3, [200] * 3]
    assert "1 bit for each" in user.caption


def test_a_bad_upload_is_explained_and_the_photo_is_kept(drive, upload):
    user = upload(drive(widgets.compress_photo()), "cat.heic", b"not a picture")
    assert "HEIC" in user.problem
    assert "300 by 200" in user.set("K", 2).caption


@pytest.mark.parametrize(
    ("size", "start", "parts", "words"),
    [(50_000_001, 0, [], "over the limit of 50 MB"), (8, 4, [b"half"], "lost on the way")],
)
def test_an_upload_that_does_not_arrive_is_explained(drive, size, start, parts, words):
    user = drive(widgets.compress_photo())
    user.widget.upload._handle_custom_msg({"name": "a.jpg", "size": size, "start": start}, parts)
    assert words in user.check().problem


@pytest.mark.parametrize("make", [widgets.compress_photo, widgets.own_data])
def test_without_anywidget_only_stock_widgets_are_shown(drive, monkeypatch, make):
    monkeypatch.setenv("KMEANS_LAB_PLAIN", "1")
    user = drive(make()).set("K", 2)
    assert not any(isinstance(part, Transfer) for part in parts_of(user.widget))
