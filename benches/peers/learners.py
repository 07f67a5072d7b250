"""scikit-learn's SVC as the peer of the conic learners.

Reads one JSON request on standard input, and prints one number: an accuracy, or seconds.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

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


def tuned_svc(values: Array, labels: Array, train: Array) -> tuple[SVC, Array]:
    """A grid search on precomputed kernels. Gives the model, and its kernel with every row."""
    values = values * np.sqrt(values.shape[1] / values[train].var(axis=0).sum())
    gram, norms = values @ values[train].T, (values**2).sum(axis=1)
    distances = (norms[:, None] + norms[train] - 2 * gram) / values.shape[1]
    classes = labels[train]
    folds = list(StratifiedKFold(3).split(train, classes))
    trials = []
    for kernel in [gram, *(np.exp(-gamma * distances) for gamma in GAMMAS)]:
        parts = [(kernel[train[a]][:, a], kernel[train[b]][:, a], a, b) for a, b in folds]
        for strength in STRENGTHS:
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
    return best_time(lambda: tuned_svc(scale(values, rows, "standardise"), labels, rows), request)


def pairs_seconds(values: Array, labels: Array, request: Request) -> float:
    """Leave-one-out within every pair of classes, from one Gram matrix a pair."""

    def run() -> None:
        for pair in zip(*np.triu_indices(labels.max() + 1, 1), strict=True):
            rows = np.isin(labels, pair)
            gram, classes = values[rows] @ values[rows].T, labels[rows]
            for out in np.eye(len(classes), dtype=bool):
                svc = SVC(kernel="precomputed").fit(gram[~out][:, ~out], classes[~out])
                svc.predict(gram[out][:, ~out])

    return best_time(run, request)


def best_time(work: Callable[[], object], request: Request) -> float:
    times = []
    for _ in range(request["runs"]):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    request: Request = json.load(sys.stdin)
    labels = np.array(request["labels"])
    values = np.array(request["values"]).reshape(len(labels), -1)
    tasks = {"accuracy": accuracy, "fit": fit_seconds, "pairs": pairs_seconds}
    print(json.dumps(tasks[request["task"]](values, labels, request)))


if __name__ == "__main__":
    main()
