"""Writes the test photograph to the given folder, and times LBP histograms of it."""

import json
import sys
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage import data
from skimage.feature import local_binary_pattern
from timing import best

Pixels = NDArray[np.uint8]


def photograph() -> Pixels:
    """Sixteen 512 x 512 pictures, from those that ship inside scikit-image."""
    pictures = [data.astronaut(), data.coffee(), data.chelsea(), data.immunohistochemistry()]
    squares = [np.tile(picture, (2, 2, 1))[:512, :512] for picture in pictures]
    return np.vstack([np.hstack(squares[row:] + squares[:row]) for row in range(4)])


def tiles(image: Pixels) -> list[Pixels]:
    starts = range(0, len(image), 128)
    return [image[y : y + 128, x : x + 128].copy() for y in starts for x in starts]


def histogram(grey: Pixels, points: int, radius: int, method: str = "default") -> object:
    return np.bincount(local_binary_pattern(grey, points, radius, method).astype(np.intp).ravel())


def with_skimage(images: list[Pixels]) -> object:
    return [histogram(grey, 8, radius) for grey in images for radius in (1, 2)]


def with_opencv(images: list[Pixels]) -> None:
    for radius in (1, 2):
        recogniser = cv2.face.LBPHFaceRecognizer_create(radius, 8, 1, 1)
        recogniser.train(images, np.zeros(len(images), np.int32))


def main() -> None:
    cv2.setNumThreads(1)
    photo = Image.fromarray(photograph())
    photo.save(Path(sys.argv[1]) / "photo.png")
    grey = np.asarray(photo.convert("L"))
    works = {
        "skimage": partial(with_skimage, [grey]),
        "skimage tiles": partial(with_skimage, tiles(grey)),
        "opencv": partial(with_opencv, [grey]),
        "opencv tiles": partial(with_opencv, tiles(grey)),
    }
    for radius in (1, 2, 3):
        works[f"circle {8 * radius}"] = partial(histogram, grey, 8 * radius, radius, "uniform")
    print(json.dumps({name: best(work) for name, work in works.items()}))


if __name__ == "__main__":
    main()
