import tracemalloc

import numpy as np
import pytest
from conftest import texture
from PIL import Image
from skimage import feature

import chromarank

METHODS = ["default", "ror", "uniform", "nri_uniform", "var"]


def test_the_worked_example():
    image = np.array(
        [[5, 5, 5, 9, 9, 9, 1, 9, 1], [6, 6, 6, 6, 6, 6, 7, 6, 6], [2, 2, 2, 6, 5, 6, 8, 1, 8]]
    ).reshape(3, 3, 3)
    assert [chromarank.codes(image, name).item() for name in ("pots-rgb", "lbp", "ts")] == [
        5460,
        23,
        6457,
    ]


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, ">u2", np.int16, np.float32, np.float64])
@pytest.mark.parametrize("descriptor", ["default", "pots-rgb"])
def test_memory_layout_changes_nothing(dtype, descriptor):
    image = texture(1, 0, (50, 70)).astype(dtype)
    mask = np.random.default_rng(0).random((50, 70)) > 0.02
    frozen = image.copy()
    frozen.flags.writeable = False
    views = [(np.asfortranarray(image), np.asfortranarray(mask)), (frozen, mask)]
    views += [(image[cut], mask[cut]) for cut in (np.s_[::2, 1::2], np.s_[::-1, ::-1])]
    views += [(image[:, :, ::-1], mask), (image[:, :, 0].T, mask.T)]
    options = {} if descriptor == "default" else {"invariance": "none"}
    for view, keep in views:
        found = chromarank.features(view, descriptor, mask=keep, **options)
        expected = chromarank.features(view.copy("C"), descriptor, mask=keep.copy("C"), **options)
        np.testing.assert_array_equal(found, expected)


def test_c_ordered_input_is_not_copied():
    image = np.zeros((1500, 1500, 3), np.uint8)
    tracemalloc.start()
    chromarank.features(image, "pots-rgb")
    chromarank.features([image, image], "pots-rgb")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < image.nbytes / 10


def test_arrays_batches_and_paths_agree(tmp_path):
    images = [texture(kind, 0) for kind in range(3)]
    paths = [tmp_path / f"{i}.png" for i in range(3)]
    for image, path in zip(images, paths, strict=True):
        Image.fromarray(image).save(path)
    expected = np.array([chromarank.features(image) for image in images])
    assert expected.shape[1] == len(set(chromarank.feature_names()))
    for batch in (images, np.stack(images), paths, tmp_path, iter(images), [images[0], *paths[1:]]):
        np.testing.assert_array_equal(chromarank.features(batch), expected)
    for one in (paths[1], str(paths[1]), Image.open(paths[1])):
        np.testing.assert_array_equal(chromarank.features(one), expected[1])


def test_masks_of_every_convention_agree(tmp_path):
    image, mask = texture(0, 0), np.arange(48 * 48).reshape(48, 48) % 48 < 30
    Image.fromarray(image).save(tmp_path / "a.png")
    Image.fromarray(mask).save(tmp_path / "m.png")
    expected = chromarank.features(image[:, :30], "pots-rgb", counts=True)
    hidden = np.ma.MaskedArray(image, np.dstack([~mask] * 3))
    cases = [(image, mask), (image, mask * 255), (hidden, None)]
    cases += [(tmp_path / "a.png", mask), (tmp_path / "a.png", tmp_path / "m.png")]
    for source, keep in cases:
        found = chromarank.features(source, "pots-rgb", mask=keep, counts=True)
        np.testing.assert_array_equal(found, expected)
    assert chromarank.codes(image, mask=mask).count() == 46 * 28


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: chromarank.features("absent.png"), FileNotFoundError, "absent.png"),
        (lambda: chromarank.features(np.zeros(9)), ValueError, "rows, columns"),
        (lambda: chromarank.features(np.zeros((9, 9), complex)), TypeError, "real"),
        (lambda: chromarank.features(np.zeros((2, 2))), ValueError, "neighbourhood"),
        (lambda: chromarank.features(np.zeros((9, 9)), "pots"), ValueError, "pots-rgb"),
        (lambda: chromarank.features(np.zeros((9, 9, 4)), "lbp"), ValueError, "4 bands"),
        (lambda: chromarank.features(np.zeros((9, 8)), mask=np.ones((8, 9))), ValueError, "shape"),
        (lambda: chromarank.features(np.zeros((3, 64, 48))), ValueError, "channels last"),
        (lambda: chromarank.features([np.zeros((3, 64, 48))]), ValueError, "channels last"),
        (lambda: chromarank.features(np.eye(9), mask=np.eye(9) + 1), ValueError, "hides nothing"),
        (lambda: chromarank.features([]), ValueError, "no images"),
        (lambda: chromarank.local_binary_pattern(np.zeros((9, 9)), 8, 1, "x"), ValueError, "ror"),
    ],
)
def test_errors_are_ordinary_and_name_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.filterwarnings("ignore:Applying `local_binary_pattern`")
@pytest.mark.parametrize("points", range(4, 25))
def test_the_drop_in_equals_scikit_image(points):
    # Few levels, so that the ties that rounding decides are everywhere.
    levels = np.random.default_rng(points).integers(0, 3, (13, 270))
    images = [(100 + levels).astype(np.uint8), (levels * 30000).astype(np.uint16)]
    images += [(levels * 23 / 255).astype(np.float32), (levels - 1) / 7]
    for image in images:
        for radius in (1, 1.5, 2.3, 3, 0.6):
            for method in METHODS:
                np.testing.assert_array_equal(
                    chromarank.local_binary_pattern(image, points, radius, method),
                    feature.local_binary_pattern(image, points, radius, method),
                    strict=True,
                )


def test_the_drop_in_has_no_seams_between_threads():
    image = np.random.default_rng(0).integers(0, 3, (1100, 600), np.uint8)
    expected = feature.local_binary_pattern(image, P=8, R=2.5)
    np.testing.assert_array_equal(chromarank.local_binary_pattern(image, P=8, R=2.5), expected)
