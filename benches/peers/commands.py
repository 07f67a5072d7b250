"""Times what a Python user would write in place of each command."""

import json
import sys
from pathlib import Path
from typing import Any

import fastlbp
import numpy as np
import pandas as pd
import tifffile
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial.distance import pdist, squareform
from skimage.feature import local_binary_pattern
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from timing import best

# Looking up each code's necklace is faster than scikit-image's own `ror`.
CODES = np.arange(256)
NECKLACES = np.unique(
    np.min([(CODES >> i | CODES << 8 - i) & 255 for i in range(8)], axis=0), return_inverse=True
)[1]


def describe(paths: list[Path]) -> NDArray[Any]:
    rows = []
    for path in paths:
        grey = np.asarray(Image.open(path).convert("L"))
        codes = [local_binary_pattern(grey, 8, r)[r:-r, r:-r].astype(np.intp) for r in (1, 2)]
        counts = [np.bincount(each.ravel(), minlength=256) / each.size for each in codes]
        rows.append(np.concatenate([np.bincount(NECKLACES, each) for each in counts]))
    return np.array(rows)


def evaluate(paths: list[Path]) -> float:
    labels = np.unique([path.parent.name for path in paths], return_inverse=True)[1]
    distances = squareform(pdist(describe(paths), "cityblock"))
    halves = StratifiedShuffleSplit(100, test_size=0.5, random_state=0).split(labels, labels)
    right = [labels[a][distances[b][:, a].argmin(axis=1)] == labels[b] for a, b in halves]
    return float(np.mean(right))


def tuned_svc(path: str) -> object:
    table, strengths = pd.read_csv(path), [0.1, 1, 10, 100, 1000]
    labels = table.pop("label")
    gammas = [gamma / table.shape[1] for gamma in (0.03, 0.25, 1)]
    grid = [{"C": strengths, "kernel": ["linear"]}, {"C": strengths, "gamma": gammas}]
    model = make_pipeline(StandardScaler(), GridSearchCV(SVC(), grid, cv=3))
    return cross_val_score(model, table.to_numpy(), labels, cv=5)


def main() -> None:
    job, path = sys.argv[1:3]
    if job == "outex":
        paths = sorted(Path(path).glob("*/*.png"))
        times = {
            "evaluate": best(lambda: evaluate(paths)),
            "features": best(lambda: pd.DataFrame(describe(paths)).to_csv(sys.argv[3])),
        }
    elif job == "scene":
        scene = tifffile.imread(path)
        times = {
            "fastlbp": best(lambda: fastlbp.run_fastlbp(scene, [1, 2], [8, 8], 128, 1, verbosity=0))
        }
    else:
        times = {"evaluate": best(lambda: tuned_svc(path))}
    print(json.dumps(times))


if __name__ == "__main__":
    main()
