"""Times everyday jobs at several sizes, on made-up inputs, beside the Python that does the same."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import joblib
import numpy as np
import pandas as pd
import polars as pl
import tifffile
from learners import STRENGTHS, Array, scale, tuned_svc
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import cdist
from skimage.feature import local_binary_pattern
from sklearn.linear_model import RidgeClassifierCV
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC
from timing import best

import chromarank

Work = Callable[[], object]
Race = tuple[str, Work, str, Work]
"""A job, our way to do it, a peer, and its way."""

RANDOM = np.random.default_rng(8)
train = partial(chromarank.train, threads=1)
features = partial(chromarank.features, threads=1)


def table(rows: int, columns: int, classes: int = 3) -> tuple[Array, Array]:
    """Correlated columns, a tenth of which tell a little about the class."""
    labels = np.arange(rows) % classes
    means = RANDOM.normal(size=(classes, columns)) * (RANDOM.random(columns) < 0.1)
    shared = RANDOM.normal(size=(rows, 5)) @ RANDOM.normal(size=(5, columns))
    signal = means[labels] * 10 / np.sqrt(columns)
    return signal + 0.3 * shared + RANDOM.normal(size=(rows, columns)), labels


def picture(height: int, width: int, grain: float = 1.5) -> Array:
    noise = gaussian_filter(RANDOM.normal(size=(height, width, 3)), (grain, grain, 0.7))
    return np.asarray((128 + 40 * noise / noise.std()).clip(0, 255).astype(np.uint8))


def tuned_kernel_ridge(values: Array, labels: Array) -> object:
    gram, targets = values @ values.T / values.shape[1], np.eye(labels.max() + 1)[labels]
    distances = gram.diagonal()[:, None] + gram.diagonal() - 2 * gram

    def weights(kernel: Array, rows: Array, strength: float) -> Array:
        return np.linalg.solve(kernel[rows][:, rows] + np.eye(len(rows)) / strength, targets[rows])

    def right(kernel: Array, strength: float) -> int:
        folds = StratifiedKFold(3).split(values, labels)
        answers = ((kernel[b][:, a] @ weights(kernel, a, strength), b) for a, b in folds)
        return sum(int((scores.argmax(axis=1) == labels[b]).sum()) for scores, b in answers)

    kernels = [gram, *(np.exp(-gamma * distances) for gamma in (0.03, 0.25, 1))]
    kernel, strength = max(((k, s) for k in kernels for s in STRENGTHS), key=lambda at: right(*at))
    return weights(kernel, np.arange(len(labels)), strength)


def learning(rows: int, columns: int) -> Iterator[Race]:
    both, classes = table(2 * rows, columns)
    values, labels, new = both[:rows], classes[:rows], both[rows:]
    everyone, size = np.arange(rows), f"{rows} x {columns}"
    scaled = partial(scale, values, everyone, "standardise")
    # With a large C, the SVC takes minutes on classes that overlap.
    strengths = STRENGTHS if columns > rows else STRENGTHS[:3]
    search = f"SVC grid search, C up to {strengths[-1]}"
    svc = search, lambda: tuned_svc(scaled(), labels, everyone, strengths)
    peers: dict[str, tuple[str, Work]] = {
        "conic": svc,
        "svm": svc,
        "conic-paper": ("SVC, one setting", lambda: SVC().fit(values, labels)),
        "fisher": ("RidgeClassifierCV", lambda: RidgeClassifierCV().fit(scaled(), labels)),
        "kernel-fisher": ("NumPy kernel ridge grid", lambda: tuned_kernel_ridge(scaled(), labels)),
    }
    for name, peer in peers.items():
        yield f"train `{name}`, {size}", partial(train, values, labels, classifier=name), *peer
    yield (
        f"train and predict `nearest`, {size}",
        lambda: train(values, labels, classifier="nearest", scale="none").predict(new, threads=1),
        "SciPy distances",
        lambda: cdist(new, values, "cityblock").argmin(axis=1),
    )
    fitted = SVC().fit(values, labels)
    for name in ("conic", "svm"):
        predict = partial(train(values, labels, classifier=name).predict, threads=1)
        yield f"predict `{name}`, {size}", partial(predict, new), "SVC", lambda: fitted.predict(new)
    predict = partial(train(values, labels).predict, new[:1], threads=1)
    yield f"predict one row, model of {size}", predict, "SVC", lambda: fitted.predict(new[:1])


def tables(folder: Path, rows: int, columns: int) -> Iterator[Race]:
    """Reading a table, with a model so small that it costs next to nothing."""
    frame = pd.DataFrame(table(rows, columns)[0].round(4)).add_prefix("gene")
    predict = partial(train(frame[:6], [0, 1] * 3, scale="centre").predict, threads=1)
    csv, size = folder / "table.csv", f"{rows} x {columns}"
    pl.DataFrame(frame.to_numpy(), list(frame.columns)).write_csv(csv)
    for peer, read in ("pandas", pd.read_csv), ("Polars", pl.read_csv):
        work = f"read and predict a CSV, {size}"
        yield work, partial(predict, csv), f"{peer}, reading only", partial(read, csv)


def files(folder: Path, height: int, width: int) -> Iterator[Race]:
    """Files in each usual form, against decoding alone and against the whole job."""
    pixels, size = picture(height, width), f"{width} x {height}"
    image, turned = Image.fromarray(pixels), Image.Exif()
    turned[274] = 6
    keep = np.hypot(*np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]) < 1
    savers: dict[str, Callable[[Path], object]] = {
        "RGB.png": partial(image.save, compress_level=3),
        "RGBA.png": partial(image.convert("RGBA").save, compress_level=3),
        "palette.png": partial(image.quantize(method=Image.Quantize.FASTOCTREE).save),
        "RGB.jpg": partial(image.save, quality=90),
        "turned.jpg": partial(image.save, quality=90, exif=turned),
        "LZW.tif": partial(image.save, compression="tiff_lzw"),
        "16-bit.tif": lambda path: tifffile.imwrite(path, pixels * np.uint16(16)),
    }
    flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR
    for name, save in savers.items():
        save(folder / name)
        ours = partial(features, folder / name, "pots-rgb")
        theirs = partial(cv2.imread, str(folder / name), flags)
        yield f"`pots-rgb` of {name}, {size}", ours, "OpenCV, decoding only", theirs
    paths = [folder / "RGB.png", folder / "mask.png"]
    Image.fromarray(keep * np.uint8(255)).save(paths[1])
    yield (
        f"`pots-rgb` of RGB.png with a mask file, {size}",
        partial(features, paths[0], "pots-rgb", mask=paths[1]),
        "OpenCV, decoding only",
        lambda: [cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in paths],
    )
    lbp = "scikit-image, one grey LBP", partial(local_binary_pattern, pixels[:, :, 1], 8, 1)
    yield f"`codes`, {size}", partial(chromarank.codes, pixels), *lbp
    yield f"`codes` with a mask, {size}", partial(chromarank.codes, pixels, mask=keep), *lbp
    yield f"the recipe, {size}", partial(features, pixels), *lbp
    yield f"the recipe with a mask, {size}", partial(features, pixels, mask=keep), *lbp


def models(folder: Path, count: int) -> Iterator[Race]:
    images = [picture(48, 48, 1 + i % 4 / 2) for i in range(count)]
    labels, path, pickle = np.arange(count) % 4, folder / "m.model", folder / "m.joblib"
    model, svc = train(images, labels), SVC().fit(features(images), labels)
    # As large a state as ours: every training row.
    state: Any = svc, features(images)
    model.save(path)
    joblib.dump(state, pickle)
    size = f"model of {count} images"
    yield f"load, {size}", partial(chromarank.load, path), "joblib", partial(joblib.load, pickle)
    yield (
        f"predict one image, {size}",
        partial(model.predict, images[0], threads=1),
        "our features, SVC",
        lambda: svc.predict(features(images[:1])),
    )


def start_up() -> Iterator[Race]:
    def python(code: str) -> Work:
        return partial(subprocess.run, [sys.executable, "-c", code], check=True)

    theirs = python("from skimage.feature import local_binary_pattern")
    yield "start Python and import", python("import chromarank"), "scikit-image", theirs


def races(folder: Path) -> Iterator[Race]:
    yield from start_up()
    for rows, columns in (30, 20), (150, 4000), (1500, 4000), (1500, 20):
        yield from learning(rows, columns)
    for rows, columns in (30, 20), (150, 20_000), (30_000, 1000):
        yield from tables(folder, rows, columns)
    for height, width in (60, 90), (1000, 1300), (3000, 4300):
        yield from files(folder, height, width)
    for count in 20, 200, 2000:
        yield from models(folder, count)


def main() -> None:
    cv2.setNumThreads(1)
    times = {}
    for work, ours, peer, theirs in races(Path(sys.argv[1])):
        times[f"ours {work} | {peer}"], times[f"theirs {work} | {peer}"] = best(ours), best(theirs)
    print(json.dumps(times))


if __name__ == "__main__":
    main()
