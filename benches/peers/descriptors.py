"""Writes the test photograph to the given folder, and times LBP histograms of it."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from photo import Pixels, histogram, photograph, tiles, with_skimage
from PIL import Image
from timing import best


def with_opencv(images: list[Pixels]) -> None:
    for radius in (1, 2):
        recogniser = cv2.face.LBPHFaceRecognizer.create(radius, 8, 1, 1)
        recogniser.train(images, np.zeros(len(images), np.int32))


def main() -> None:
    cv2.setNumThreads(1)
    photo = Image.fromarray(photograph(Path(sys.argv[1])))
    grey = np.asarray(photo.convert("L"))
    works: dict[str, Callable[[], object]] = {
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
