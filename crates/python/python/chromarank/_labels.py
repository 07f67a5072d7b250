"""Label masks, which give each pixel of an image its class."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _inputs
from ._inputs import Item, Samples

_ENDINGS = (".png", ".tif", ".tiff", ".bmp", ".jpg", ".jpeg", ".geojson", ".json")


def are_masks(labels: Any, data: Any) -> bool:
    """Whether ``labels`` holds label masks, rather than a class for each sample or a column."""
    if isinstance(labels, str):
        # A column may be named as some folder is.
        return _names_a_mask(labels) or (os.path.isdir(labels) and not _has_columns(data))
    if isinstance(labels, list | tuple):
        return bool(labels) and all(_is_mask(one) or _is_file(one) for one in labels)
    return isinstance(labels, os.PathLike) or _is_mask(labels)


def annotated(data: Any, labels: Any, mask: Any) -> Samples:
    """Images with their label masks: one of each, two batches, or paths to pair by name."""
    if _inputs.is_path(labels) and (_inputs.is_path(data) or os.path.isdir(labels)):
        paths = [data] if _inputs.is_path(data) else list(data)
        if not all(map(_inputs.is_path, paths)):
            raise TypeError("a folder of label masks needs the paths of the images")
        return _inputs.sources(paths, mask)._replace(label_path=os.fspath(labels))
    if _is_one(labels):
        is_one_image = _inputs.is_path(data) or _inputs.is_array_image(data)
        _inputs.refuse_channels_first(getattr(data, "shape", ()))
        data, labels = [data] if is_one_image else data, [labels]
    elif _inputs.is_path(data):
        raise TypeError("a batch of label masks needs a batch of images, in the same order")
    items, masks = _inputs.images(list(data), mask).images, list(labels)
    if len(masks) != len(items):
        raise ValueError(f"there are {len(masks)} label masks for {len(items)} images")
    return Samples(images=[_with_labels(*pair) for pair in zip(items, masks, strict=True)])


def with_faults(parts: Samples, masks: Any) -> Samples:
    """Test parts with the masks of their faults."""
    if _inputs.is_path(masks) and not parts.images:
        return parts._replace(label_path=os.fspath(masks))
    if _inputs.is_path(masks) or len(masks) != len(parts.images):
        raise ValueError("test_faults is a folder for a folder, or has one entry for each image")
    pairs = zip(parts.images, masks, strict=True)
    return parts._replace(
        images=[it if mask is None else _with_labels(it, mask) for it, mask in pairs]
    )


def _names_a_mask(path: Any) -> bool:
    return str(os.fspath(path)).lower().endswith(_ENDINGS)


def _is_file(value: object) -> bool:
    return _inputs.is_path(value) and _names_a_mask(value) and os.path.isfile(value)


def _has_columns(data: Any) -> bool:
    if _inputs.is_path(data):
        return not os.path.isdir(data) and not _inputs.names_an_image(data)
    return hasattr(data, "columns")


def _is_mask(value: Any) -> bool:
    """A column of classes has two axes too, but is one wide."""
    shape: Any = value.size[::-1] if hasattr(value, "getbands") else getattr(value, "shape", ())
    return len(shape) > 1 and shape[1] > 1 and not hasattr(value, "columns")


def _is_one(labels: Any) -> bool:
    if isinstance(labels, list | tuple):
        return False
    shape: tuple[int, ...] = getattr(labels, "shape", ())
    return len(shape) < 3 or (len(shape) == 3 and shape[2] <= 4)


def _with_labels(item: Item, labels: Any) -> Item:
    if _inputs.is_path(labels):
        return item._replace(label_path=os.fspath(labels))
    # A Pillow image with a palette gives its indices.
    values: NDArray[Any] = np.asarray(labels)
    shown = _inputs.flags(None, labels)
    if values.dtype.kind == "i" and values.size and values.min() >= 0:
        values = values.astype(np.min_scalar_type(values.max()))
    return item._replace(labels=_inputs.pixels(values), labelled=shown)
