"""The one colour scale, and small PNG pictures drawn with it.

Strength is opacity, so that a picture suits both the light and the dark page.
"""

import base64
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from app.engine.arrays import Floats, Ints

# The same as .c0 to .c9 in figure.css. The first two are also negative and positive.
CLASS_COLOURS = [
    "e8801a",
    "2374d8",
    "2a9d5c",
    "9a5fd0",
    "d9477e",
    "14a3b0",
    "a98c13",
    "8a6248",
    "d43d33",
    "6b7785",
]
LEVELS = 20
CLEAR = 0

_PALETTE = b"".join(bytes.fromhex(colour) * (LEVELS + 1) for colour in CLASS_COLOURS)
_OPACITY = bytes(round(255 * level / LEVELS) for level in range(LEVELS + 1)) * len(CLASS_COLOURS)


def tinted(classes: Ints | NDArray[np.bool_], strength: Floats) -> NDArray[np.uint8]:
    """Palette entries for class colours at strengths from 0 to 1."""
    return (classes % len(CLASS_COLOURS) * (LEVELS + 1) + (strength.clip(0, 1) * LEVELS + 0.5)).astype(
        np.uint8
    )


def signed(values: Floats) -> NDArray[np.uint8]:
    """Palette entries from orange at −1 to blue at 1."""
    return tinted(values > 0, np.abs(values))


def sign_style(value: float) -> str:
    return "negative" if value < 0 else "positive"


def png(entries: NDArray[np.uint8]) -> str:
    used = int(entries.max()) + 1
    image = Image.fromarray(entries)
    image.putpalette(_PALETTE[: 3 * used])
    return _address(image, transparency=_OPACITY[:used], bits=8)


def true_colour_png(rgba: NDArray[np.uint8]) -> str:
    return _address(Image.fromarray(rgba))


def best_across(count: int, width: float, height: float) -> int:
    """How many square tiles to a row make them largest in a space."""
    return max(range(1, count + 1), key=lambda across: min(width / across, height / -(-count // across)))


def montage(tiles: NDArray[np.uint8], across: int, gap: int = 1) -> NDArray[np.uint8]:
    """Tiles of [tile][row][column] side by side, `across` to a row."""
    count, height, width = tiles.shape
    down = -(-count // across)
    sheet = np.full((down * across, height + gap, width + gap), CLEAR, np.uint8)
    sheet[:count, :height, :width] = tiles
    joined = (
        sheet.reshape(down, across, height + gap, width + gap)
        .swapaxes(1, 2)
        .reshape(down * (height + gap), -1)
    )
    return joined[: len(joined) - gap, : joined.shape[1] - gap]


def _address(image: Image.Image, **options: Any) -> str:
    file = io.BytesIO()
    image.save(file, "png", compress_level=1, **options)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
