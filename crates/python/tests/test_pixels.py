import pickle

import dask.array as da
import numpy as np
import pytest
from PIL import Image

import chromarank


def scene(seed, shape=(96, 96)):
    """Rough and smooth noise of one brightness, in wavy stripes of the labels 2 and 5."""
    y, x = np.indices(shape)
    truth = np.where((x + 5 * np.sin(y / 9)) // 48 % 2, 5, 2)
    noise = np.random.default_rng(seed).normal(size=(*shape, 3))
    return (128 + noise * np.where(truth == 5, 25, 6)[..., None]).astype(np.uint8), truth


def strokes(truth):
    return np.where(np.indices(truth.shape)[0] % 24 == 12, truth, 0).astype(np.int32)


@pytest.fixture(scope="module")
def model():
    image, truth = scene(0)
    return chromarank.train(image, strokes(truth))


def test_strokes_on_one_array_give_the_masks_own_values(model):
    image, truth = scene(1)
    labels, confidence, novelty = model.map(image, confidence=True, novelty=True)
    assert np.mean(labels == truth) > 0.96
    assert confidence.mean() > 0.8 and np.mean(novelty > 1) < 0.2
    assert [(entry.name, entry.value) for entry in model.legend] == [("2", 2), ("5", 5)]
    assert np.array_equal(pickle.loads(pickle.dumps(model)).map(image), labels)
    assert np.array_equal(model.map(image, mask=truth == 2) == 255, truth == 5)
    with pytest.raises(ValueError, match=r"Model\.map"):
        model.predict(image)


def test_batches_stacks_files_and_folders_give_one_model(tmp_path):
    images, masks = zip(
        *((image, strokes(truth)) for image, truth in map(scene, (0, 1))), strict=True
    )
    paths = {}
    for folder, arrays in (("images", images), ("masks", masks)):
        (tmp_path / folder).mkdir()
        paths[folder] = [str(tmp_path / folder / f"{number}.png") for number in (0, 1)]
        for path, array in zip(paths[folder], arrays, strict=True):
            Image.fromarray(array.astype(np.uint8)).save(path)
    ways = [
        (images, masks),
        (np.stack(images), np.stack(masks)),
        (images, [np.where(mask, mask, -1) for mask in masks]),
        (paths["images"], paths["masks"]),
        (paths["images"], tmp_path / "masks"),
        (str(tmp_path / "images"), str(tmp_path / "masks")),
    ]
    assert len({pickle.dumps(chromarank.train(*way)) for way in ways}) == 1
    with pytest.raises(ValueError, match="1 label masks for 2 images"):
        chromarank.train(images, masks[:1])
    with pytest.raises(ValueError, match="image 1"):
        chromarank.train(images, [masks[0], masks[1][:50]])


def test_a_grey_array_with_a_boolean_mask_has_a_background():
    image, truth = scene(0)
    model = chromarank.train(image[..., 0], truth == 5)
    assert np.mean(model.map(scene(1)[0][..., 0]) == (truth == 5)) > 0.96
    stated = chromarank.train(image, np.where(truth == 5, 1, strokes(truth) * 3), unlabelled="none")
    assert stated.classes == ["0", "1", "6"]


def test_evaluate_holds_out_images():
    images, masks = zip(*map(scene, range(3)), strict=True)
    held_out = chromarank.evaluate(images, masks)
    assert held_out["splits"] == 3 and held_out["results"][0]["mean_iou"] > 0.9
    fixed = chromarank.evaluate(
        images[0], strokes(masks[0]), test=images[1:], test_labels=masks[1:]
    )
    assert len(fixed["images"]) == 2 and min(fixed["results"][0]["iou"]) > 0.9


def test_dask_leaves_no_seams(model):
    image, _ = scene(2, (450, 1150))
    mask = np.hypot(*(np.indices(image.shape[:2]) - 300)) > 90
    lazy = da.from_array(image, chunks=(210, 300, 3))
    found = da.compute(*chromarank.dask.map(model, lazy, mask=mask, confidence=True))
    for layer, expected in zip(found, model.map(image, mask=mask, confidence=True), strict=True):
        assert layer.dtype == expected.dtype and np.array_equal(layer, expected)
