import pickle

import dask.array as da
import numpy as np
import pytest

import chromarank

HOLE = np.zeros((64, 80), bool)
HOLE[28:34, 50:56] = True


def part(seed, fault=None, shape=HOLE.shape):
    image = np.random.default_rng(seed).normal(150, 10, shape).astype(np.uint8)
    return image if fault is None else np.where(fault, image // 3, image)


GOOD = [part(seed) for seed in range(20)]
LABELS = ["good"] * 20


@pytest.fixture(scope="module")
def model():
    return pickle.loads(pickle.dumps(chromarank.train(GOOD, LABELS)))


def test_the_verdict_the_heat_map_and_the_faults_agree(model):
    faulty = part(50, HOLE)
    answers = model.predict([faulty, GOOD[0]])
    labels, novelty = model.map(faulty, novelty=True)
    worst = model.faults(faulty)[0]
    x, y = answers.worst[0]
    assert answers.unknown.tolist() == [True, False] and HOLE[y, x]
    assert answers.novelty[0] == novelty.max() == worst.score
    assert worst.x <= x < worst.x + worst.width and answers.to_dict()["y"][0] == y
    assert np.array_equal(labels == 0, novelty > 1)
    assert model.faults(faulty, mask=~HOLE) == []


def test_evaluate_takes_the_masks_of_faults():
    test, kinds = [part(50), part(51), part(52, HOLE)], ["good", "good", "hole"]
    report = chromarank.evaluate(
        GOOD, LABELS, test=test, test_labels=kinds, test_faults=[None, None, HOLE]
    )
    result = report["results"][0]
    assert result["roc_auc"] == 1 and result["pixel_auc"] > 0.98
    assert report["parts"][0]["label"] == "hole"
    assert "too few" in chromarank.train(GOOD, LABELS, false_rejects=0.01).account["notes"][0]


def test_dask_gives_the_same_heat_map(model):
    image = part(50, shape=(450, 500))
    _, lazy = chromarank.dask.map(model, da.from_array(image, chunks=220), novelty=True)
    assert np.allclose(lazy.compute(), model.map(image, novelty=True)[1], atol=1e-3)
