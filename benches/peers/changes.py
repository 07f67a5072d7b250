"""Writes each listed image with each of eight changes, as `<folder>/<change>/<number>.png`.

Pillow makes them, so they share no code with the copies that training makes.
"""

import io
import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Change = Callable[[Image.Image], Image.Image]
RANDOM = np.random.default_rng(0)


def middle(image: Image.Image, side: int) -> Image.Image:
    width, height = min(image.width, side), min(image.height, side)
    left, top = (image.width - width) // 2, (image.height - height) // 2
    return image.crop((left, top, left + width, top + height))


def compressed(image: Image.Image, quality: int) -> Image.Image:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def zoomed(image: Image.Image, zoom: float) -> Image.Image:
    size = round(zoom * image.width), round(zoom * image.height)
    return middle(image.resize(size, Image.Resampling.LANCZOS), 128)


def rounded(levels: NDArray[np.float64]) -> Image.Image:
    return Image.fromarray(np.clip(levels.round(), 0, 255).astype(np.uint8))


CHANGES: dict[str, Change] = {
    "JPEG 90": lambda image: compressed(image, 90),
    "JPEG 75": lambda image: compressed(image, 75),
    "turned 30°": lambda image: middle(image.rotate(30, Image.Resampling.BICUBIC), 92),
    "zoom 0.8": lambda image: zoomed(image, 0.8),
    "zoom 1.25": lambda image: zoomed(image, 1.25),
    "blur 0.6": lambda image: image.filter(ImageFilter.GaussianBlur(0.6)),
    "noise 2": lambda image: rounded(RANDOM.normal(np.asarray(image), 2)),
    "10% darker": lambda image: rounded(np.asarray(image, np.float64) * 0.9),
}


def main() -> None:
    images = [Image.open(path).copy() for path in Path(sys.argv[1]).read_text().splitlines()]
    for index, change in enumerate(CHANGES.values()):
        folder = Path(sys.argv[2]) / str(index)
        folder.mkdir(parents=True, exist_ok=True)
        for number, image in enumerate(images):
            change(image).save(folder / f"{number}.png")
    print(json.dumps({name: index for index, name in enumerate(CHANGES)}))


if __name__ == "__main__":
    main()
