import io

import numpy as np
import pytest
from PIL import Image

from kmeans_lab.datasets.photos import read_photo


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def test_a_sideways_phone_photo_is_shrunk_and_stood_upright():
    image = Image.new("RGB", (4000, 3000), "blue")
    image.paste("red", (0, 0, 2000, 3000))
    exif = Image.Exif()
    exif[0x0112] = 6  # Turn it clockwise to view it.
    photo = read_photo(saved(image, "JPEG", exif=exif))
    assert photo.shape == (720, 540, 3)
    assert np.allclose(photo[[0, -1], 0], [[255, 0, 0], [0, 0, 255]], atol=3)


@pytest.mark.parametrize(
    ("mode", "color", "options", "expected"),
    [
        ("L", 100, {}, [100, 100, 100]),
        ("1", 1, {}, [255, 255, 255]),
        ("LA", (0, 0), {}, [255, 255, 255]),
        ("RGBA", (255, 0, 0, 51), {}, [255, 204, 204]),
        ("P", (9, 9, 9), {"transparency": 0}, [255, 255, 255]),
        ("CMYK", (255, 0, 0, 0), {"kind": "TIFF"}, [0, 255, 255]),
    ],
)
def test_every_mode_becomes_red_green_and_blue_on_white(mode, color, options, expected):
    assert read_photo(saved(Image.new(mode, (1, 1), color), **options)).tolist() == [[expected]]


def test_sixteen_bit_gray_keeps_its_shades():
    image = Image.fromarray(np.array([[0, 13107, 65535]], np.uint16))
    assert read_photo(saved(image))[0, :, 0].tolist() == [0, 51, 255]


@pytest.mark.parametrize("data", [b"", b"a,b\n1,2\n", saved(Image.effect_noise((99, 99), 9))[:900]])
def test_what_is_not_a_whole_picture_is_refused(data):
    with pytest.raises(ValueError, match="damaged, or is not a picture"):
        read_photo(data)


def test_too_many_pixels_are_refused():
    with pytest.raises(ValueError, match="30,000,000 pixels"):
        read_photo(saved(Image.new("1", (6000, 5001))))
