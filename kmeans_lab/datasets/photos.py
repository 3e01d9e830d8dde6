"""Read a photograph as a phone or a drawing program saved it."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ..encoding.checks import as_file_name

MAX_BYTES = 50_000_000
MAX_PIXELS = 30_000_000  # To hold at once. A larger JPEG is shrunk while it is being read.
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF"]


def read_photo(source: str | Path | bytes, longest_side: int = 720) -> np.ndarray:
    """Return a picture upright, on white, and shrunk to fit: uint8 of shape (height, width, 3).

    >>> from kmeans_lab.datasets import FOLDER
    >>> read_photo(FOLDER / "coffee.png", longest_side=150).shape
    (100, 150, 3)
    """
    if not isinstance(source, bytes):
        with open(Path(as_file_name(source)).expanduser(), "rb") as file:
            source = file.read(MAX_BYTES + 1)
    if len(source) > MAX_BYTES:
        raise ValueError(f"The file is over the limit of {MAX_BYTES:,} bytes. Save a smaller copy.")
    too_large = ValueError(f"The picture has over {MAX_PIXELS:,} pixels. Save a smaller copy.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(io.BytesIO(source), formats=FORMATS)
        shrunk = np.ceil(np.multiply(image.size, longest_side / max(image.size))).astype(int)
        image.draft("RGB", (shrunk[0], shrunk[1]))
        if image.width * image.height > MAX_PIXELS:
            raise too_large
        ImageOps.exif_transpose(image, in_place=True)
        image = _on_white(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError) as error:  # Pillow raises SyntaxError for a damaged PNG.
        raise ValueError(
            f"The file is damaged, or is not a picture in {', '.join(FORMATS)} format. "
            "An iPhone's HEIC photos need to be exported as JPEG."
        ) from error
    image.thumbnail((longest_side, longest_side))
    return np.array(image)


def _on_white(image: Image.Image) -> Image.Image:
    """Return the image in red, green and blue, with white behind any transparent parts."""
    if image.mode.startswith(("I", "F")):  # Gray of over 8 bits, which `convert` would clip.
        gray = np.array(image, dtype=np.float32)
        gray *= 255 / (gray.max() or 1)
        image = Image.fromarray(gray.clip(0, out=gray).round(out=gray).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image, white = image.convert("RGBA"), Image.new("RGB", image.size, "white")
    white.paste(image, mask=image)
    return white
