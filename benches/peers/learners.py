"""scikit-learn's SVC and faiss as the peers of the learners.

Takes a file of rows and a JSON request, and prints one figure: an accuracy, or seconds.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC
from timing import best

Array = NDArray[Any]
Request = dict[str, Any]
STRENGTHS = (0.1, 1, 10, 100, 1000)
GAMMAS = (0.03, 0.25, 1)


def scale(values: Array, train: Array, scaling: str) -> Array:
    """The scalings of chromarank, fitted on the training rows."""
    if scaling == "tame":
        widths = 0.5 * np.abs(values[train]).mean(axis=0)
        values = np.arcsinh(values / np.where(widths > 0, widths, np.inf))
    values = values - values[train].mean(axis=0)
    if scaling != "centre":
        deviations = values[train].std(axis=0)
        values = values / np.where(deviations > 0, deviations, np.inf)
    return np.asarray(values)


def weigh(values: Array, labels: Array, train: Array) -> Array:
    """The column weights that `conic` may add. The values are centred."""
    rows, classes = values[train], labels[train]
    total = (rows**2).sum(axis=0) + 1e-100
    between = sum((classes == k).sum() * rows[classes == k].mean(axis=0) ** 2 for k in set(classes))
    relevance = (between / (1.001 * total - between)) ** 2
    weights: Array = np.sqrt(1 + relevance / np.average(relevance, weights=total))
    weighted: Array = values * weights
    return weighted


def tuned_svc(
    values: Array, labels: Array, train: Array, strengths: Sequence[float] = STRENGTHS
) -> tuple[SVC, Array]:
    """A grid search on precomputed kernels. Gives the model, and its kernel with every row."""
    values = values * np.sqrt(values.shape[1] / values[train].var(axis=0).sum())
    gram, norms = values @ values[train].T, (values**2).sum(axis=1)
    distances = (norms[:, None] + norms[train] - 2 * gram) / values.shape[1]
    classes = labels[train]
    folds = list(StratifiedKFold(3).split(train, classes))
    trials = []
    for kernel in [gram, *(np.exp(-gamma * distances) for gamma in GAMMAS)]:
        parts = [(kernel[train[a]][:, a], kernel[train[b]][:, a], a, b) for a, b in folds]
        for strength in strengths:
            svc = SVC(C=strength, kernel="precomputed")
            right = sum(
                (svc.fit(inner, classes[a]).predict(outer) == classes[b]).sum()
                for inner, outer, a, b in parts
            )
            trials.append((right, svc, kernel))
    _, svc, kernel = max(trials, key=lambda trial: trial[0])
    return svc.fit(kernel[train], classes), kernel


def accuracy(values: Array, labels: Array, request: Request) -> float:
    right: list[bool] = []
    for test, scaling in request["splits"]:
        train = np.setdiff1d(np.arange(len(labels)), test)
        scaled = scale(values, train, scaling)
        if request["weighted"]:
            scaled = weigh(scaled, labels, train)
        svc, kernel = tuned_svc(scaled, labels, train)
        right.extend(svc.predict(kernel[test]) == labels[test])
    return float(np.mean(right))


def fit_seconds(values: Array, labels: Array, request: Request) -> float:
    rows = np.arange(len(labels))
    return best(lambda: tuned_svc(scale(values, rows, "standardise"), labels, rows))


def pairs_seconds(values: Array, labels: Array, request: Request) -> float:
    """Leave-one-out within every pair of classes, from one Gram matrix a pair."""

    def run() -> None:
        for pair in zip(*np.triu_indices(labels.max() + 1, 1), strict=True):
            rows = np.isin(labels, pair)
            gram, classes = values[rows] @ values[rows].T, labels[rows]
            for out in np.eye(len(classes), dtype=bool):
                svc = SVC(kernel="precomputed").fit(gram[~out][:, ~out], classes[~out])
                svc.predict(gram[out][:, ~out])

    return best(run)


def l1_seconds(values: Array, labels: Array, request: Request) -> float:
    rows = values.astype(np.float32)
    return best(lambda: faiss.pairwise_distances(rows, rows, faiss.METRIC_L1))


def main() -> None:
    request: Request = json.loads(Path(sys.argv[2]).read_text())
    labels = np.array(request["labels"])
    values = np.load(sys.argv[1])
    tasks = {"accuracy": accuracy, "fit": fit_seconds, "pairs": pairs_seconds, "l1": l1_seconds}
    print(json.dumps({"figure": tasks[request["task"]](values, labels, request)}))


if __name__ == "__main__":
    main()
