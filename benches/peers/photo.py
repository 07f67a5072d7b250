"""The test photograph, and scikit-image's histograms of it."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage import data
from skimage.feature import local_binary_pattern

Pixels = NDArray[np.uint8]


def photograph(folder: Path) -> Pixels:
    """Sixteen 512 x 512 pictures, from those that ship inside scikit-image. Saves them too."""
    pictures = [data.astronaut(), data.coffee(), data.chelsea(), data.immunohistochemistry()]
    squares = [np.tile(picture, (2, 2, 1))[:512, :512] for picture in pictures]
    photo = np.vstack([np.hstack(squares[row:] + squares[:row]) for row in range(4)])
    Image.fromarray(photo).save(folder / "photo.png")
    return photo


def tiles(image: Pixels) -> list[Pixels]:
    starts = range(0, len(image), 128)
    return [image[y : y + 128, x : x + 128].copy() for y in starts for x in starts]


def histogram(grey: Pixels, points: int, radius: int, method: str = "default") -> object:
    return np.bincount(local_binary_pattern(grey, points, radius, method).astype(np.intp).ravel())


def with_skimage(images: list[Pixels]) -> object:
    return [histogram(grey, 8, radius) for grey in images for radius in (1, 2)]
