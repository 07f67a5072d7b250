"""ilastik's method as scikit-image has it: filters at several scales, and a random forest."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image
from skimage.feature import multiscale_basic_features
from sklearn.ensemble import RandomForestClassifier
from timing import best

TREES, PIXELS = 50, 15_000


def read(folder: Path) -> list[NDArray[Any]]:
    return [np.asarray(Image.open(path)) for path in sorted(folder.iterdir())]


def describe(image: NDArray[Any]) -> NDArray[Any]:
    axis = -1 if image.ndim == 3 else None
    maps = multiscale_basic_features(image, sigma_min=1, sigma_max=16, channel_axis=axis, workers=1)
    return np.reshape(maps, (-1, maps.shape[-1]))


def train(task: Path, kind: str) -> Any:
    pairs = zip(read(task / "train/images"), read(task / "train" / kind), strict=True)
    rows = [(describe(image)[mask.ravel() > 0], mask[mask > 0]) for image, mask in pairs]
    features, labels = map(np.concatenate, zip(*rows, strict=True))
    chosen = np.random.default_rng(0).permutation(len(labels))[:PIXELS]
    return RandomForestClassifier(TREES, random_state=0).fit(features[chosen], labels[chosen])


def mean_iou(forest: Any, features: NDArray[Any], truth: NDArray[Any]) -> float:
    found, truth = forest.predict(features[truth > 0]), truth[truth > 0]
    pairs = [(found == label, truth == label) for label in np.unique(truth)]
    return float(np.mean([np.sum(a & b) / np.sum(a | b) for a, b in pairs]))


def main() -> None:
    task = Path(sys.argv[1])
    if len(sys.argv) > 2:
        forest, (scene, output) = train(task, "scribbles"), sys.argv[2:]

        def segment() -> None:
            image = tifffile.imread(scene)
            tifffile.imwrite(output, forest.predict(describe(image)).reshape(image.shape[:2]))

        figures = {"map": best(segment)}
    else:
        features = np.concatenate([describe(image) for image in read(task / "test/images")])
        truth = np.concatenate([mask.ravel() for mask in read(task / "test/masks")])
        figures = {"train": best(partial(train, task, "scribbles"))}
        for kind in ("scribbles", "masks"):
            figures[kind] = mean_iou(train(task, kind), features, truth)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
