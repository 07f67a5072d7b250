import numpy as np
import pytest

import chromarank


def texture(kind, seed, shape=(48, 48)):
    """Noise that is smooth across, down or not at all."""
    noise = np.random.default_rng(seed).integers(0, 256, (shape[0] + 2, shape[1] + 2, 3))
    steps = [((0, 0), (0, 0), (0, 0)), ((0, 0), (0, 1), (0, 2)), ((0, 0), (1, 1), (0, 2))][kind]
    mean = sum(noise[y : y + shape[0], x : x + shape[1]] for y, x in steps) // 3
    return (mean // (1 + kind)).astype(np.uint8)


@pytest.fixture(scope="session")
def labelled():
    return [texture(i % 3, i) for i in range(30)], ["abc"[i % 3] for i in range(30)]


@pytest.fixture(scope="session")
def model(labelled):
    return chromarank.train(*labelled)
