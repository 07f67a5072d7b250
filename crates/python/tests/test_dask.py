import dask.array as da
import numpy as np
import pytest
import zarr
from conftest import texture
from distributed import Client, LocalCluster
from PIL import Image

import chromarank
import chromarank.dask

UNEVEN = ((67, 1, 130, 103), (3, 150, 97), (1, 2))


@pytest.fixture(scope="module", autouse=True)
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster):
        yield


@pytest.fixture(scope="module")
def scene():
    return np.vstack([texture(0, 1, (150, 250)), texture(2, 2, (151, 250))])


@pytest.mark.parametrize("descriptor", ["default", "pots-rgb", "ts-pc1", "ltp"])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_chunks_give_the_features_of_the_whole(scene, descriptor, dtype):
    image, mask = scene.astype(dtype), np.random.default_rng(0).random(scene.shape[:2]) > 0.01
    for options in ({"counts": True}, {"mask": mask}):
        lazy = chromarank.dask.features(da.from_array(image, UNEVEN), descriptor, **options)
        np.testing.assert_array_equal(
            lazy.compute(), chromarank.features(image, descriptor, **options), strict=True
        )


def test_a_grey_zarr_array_is_read_by_its_chunks(scene, tmp_path):
    stored = zarr.create_array(
        tmp_path / "a.zarr", data=scene[:, :, 0].astype(np.uint16), chunks=(70, 90)
    )
    np.testing.assert_array_equal(
        chromarank.dask.features(stored).compute(), chromarank.features(stored[:])
    )


@pytest.mark.parametrize("stride", [None, 7, 48])
def test_chunks_give_the_map_of_the_whole(model, scene, stride):
    expected = model.map(scene, stride)
    assert len(np.unique(expected)) > 1
    lazy = chromarank.dask.map(model, da.from_array(scene, UNEVEN), stride)
    np.testing.assert_array_equal(lazy.compute(), expected, strict=True)


def test_files_are_spread_over_workers_and_share_a_range(tmp_path):
    paths = [tmp_path / f"{i}.png" for i in range(70)]
    for i, path in enumerate(paths):
        Image.fromarray(texture(0, i, (12, 12))[:, :, 0].astype(np.uint16) * (1 + i)).save(path)
    lazy = chromarank.dask.features(paths, "ltp")
    assert lazy.numblocks[0] > 1
    np.testing.assert_array_equal(lazy.compute(), chromarank.features(paths, "ltp"))


def test_a_strip_narrower_than_the_margin_is_mapped(model, scene):
    strip = scene[:50]
    lazy = chromarank.dask.map(model, da.from_array(strip, (50, 100, 3)))
    np.testing.assert_array_equal(lazy.compute(), model.map(strip))


def test_channels_first_are_refused_as_for_numpy():
    with pytest.raises(ValueError, match="channels last"):
        chromarank.dask.features(da.zeros((13, 100, 100)))


def test_fill_is_left_out_of_chunks_as_of_the_whole(scene):
    image = scene / 255
    expected = chromarank.features(np.ma.masked_array(image, np.indices(image.shape)[0] < 70))
    image[:70] = -9999
    lazy = chromarank.dask.features(da.from_array(image, UNEVEN))
    for found in lazy.compute(), chromarank.features(image), chromarank.features([image])[0]:
        np.testing.assert_array_equal(found, expected)
