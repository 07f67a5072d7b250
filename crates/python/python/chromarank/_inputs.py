"""Arrays, paths and tables, as the records that the native code reads."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

Path = str | os.PathLike[str]
Image = ArrayLike | Path
Images = Image | Iterable[Image]

# In the order in which the native code numbers depths.
DEPTHS = tuple(map(np.dtype, (np.uint8, np.uint16, np.float32, np.float64)))
_NATIVE = frozenset(DEPTHS)


class Item(NamedTuple):
    pixels: NDArray[Any] | None
    path: str | None
    mask: NDArray[np.bool_] | None
    mask_path: str | None
    labels: NDArray[Any] | None = None
    labelled: NDArray[np.bool_] | None = None
    label_path: str | None = None


class Samples(NamedTuple):
    """A path to list, labelled sources, an array, a data frame, or else images."""

    path: str | None = None
    sources: Sequence[str] = ()
    mask_path: str | None = None
    label_path: str | None = None
    table: NDArray[np.float64] | None = None
    frame: Any = None
    rows: list[str] | None = None
    images: Sequence[Item] = ()
    labels: list[str] | None = None
    groups: list[str] | None = None
    group_pattern: str | None = None
    keywords: str = "{}"


def is_path(value: object) -> TypeGuard[Path]:
    return isinstance(value, str | os.PathLike)


def names_an_image(path: object) -> bool:
    """Whether it ends as the commonest image files do."""
    return str(path).lower().endswith((".png", ".jpg", ".jpeg", ".tif", ".tiff"))


def are_sources(value: object) -> bool:
    """Whether it lists folders, manifests or tables, given that no labels come with it."""
    if not isinstance(value, list | tuple):
        return False
    return all(map(is_path, value)) and not all(map(names_an_image, value))


def sources(paths: Iterable[Path], mask: Any) -> Samples:
    if mask is not None and not is_path(mask):
        raise TypeError("the mask of several sources is one path: a file, or a folder of masks")
    masks_at = None if mask is None else os.fspath(mask)
    return Samples(sources=[os.fspath(path) for path in paths], mask_path=masks_at)


def is_array_image(value: object) -> bool:
    """Whether it is one image in memory, rather than a path or a batch."""
    if type(value) is np.ndarray:
        return value.ndim != 4 and value.dtype.kind not in "OSU"
    if isinstance(value, list) and value and isinstance(value[0], list):
        return np.ndim(value) < 4
    if isinstance(value, list | tuple) or (
        not hasattr(value, "__array__") and not hasattr(value, "__array_interface__")
    ):
        return False
    array = np.asarray(value)
    return array.ndim != 4 and array.dtype.kind not in "OSU"


def native_type(array: Any) -> np.dtype[Any]:
    """The type that the native code takes for an array's values."""
    given: np.dtype[Any] = array.dtype.newbyteorder("=")
    if given.kind not in "biuf":
        raise TypeError(f"an image holds real numbers, not {given}")
    if given.kind == "b":
        return np.dtype(np.uint8)
    # NumPy's default integer says nothing about the depth, so the values have to.
    if given == np.int64 and array.size and int(array.min()) >= 0:
        given = np.min_scalar_type(int(array.max()))
    exact = given if given in _NATIVE else np.result_type(given, np.float32)
    return exact if exact in _NATIVE else np.dtype(np.float64)


def pixels(image: Any, bands: Sequence[int] | None = None) -> NDArray[Any]:
    """Rows, columns and bands in C order, in a type that holds the values exactly."""
    if hasattr(image, "getbands") and image.mode not in ("1", "L", "I", "I;16", "F", "RGB"):
        raise ValueError(f"convert the {image.mode} image to RGB, or give its path instead")
    array = np.asarray(image)
    if array.ndim not in (2, 3):
        raise ValueError(
            f"an image is (rows, columns) or (rows, columns, channels), not {array.shape}"
        )
    array = array[:, :, None] if array.ndim == 2 else array
    if bands is not None and len(bands):
        if not all(1 <= band <= array.shape[2] for band in bands):
            raise ValueError(f"bands are counted from 1 to {array.shape[2]}")
        array = array[:, :, [band - 1 for band in bands]]
    if array.dtype not in _NATIVE:
        array = array.astype(native_type(array))
    return array if array.flags.c_contiguous and array.flags.aligned else array.copy()


def refuse_channels_first(shape: tuple[int, ...]) -> None:
    """For a lone 3-D array, which people also use for a stack and for channels first."""
    if len(shape) == 3 and shape[2] > 16 and (shape[0] <= 4 or shape[0] < shape[1] == shape[2]):
        raise ValueError(
            f"an array of shape {shape} would be one image of {shape[2]} channels; "
            "move the channels last, or give a stack of grey images as list(stack)"
        )


def flags(mask: Any, image: object) -> NDArray[np.bool_] | None:
    """The pixels that count: those of ``mask`` but 0, and those that a masked array shows."""
    if is_path(mask):
        raise TypeError("the mask of an array is an array, not a path")
    keep = None if mask is None else np.ascontiguousarray(mask, dtype=np.bool_)
    if keep is not None and keep.ndim != 2:
        raise ValueError(f"a mask is (rows, columns), not {keep.shape}")
    if keep is not None and keep is not mask and keep.all() and np.min(mask) != np.max(mask):
        values = np.unique(mask)[:6].tolist()
        raise ValueError(f"the mask hides nothing, since its values are {values}; make one 0")
    if type(image) is not np.ndarray and isinstance(image, np.ma.MaskedArray):
        shown = ~np.atleast_3d(np.ma.getmaskarray(image)).any(axis=2)
        return np.ascontiguousarray(shown if keep is None else shown & keep)
    return keep


def _item(image: Any, mask: Any) -> Item:
    if not is_path(image):
        shape: tuple[int, ...] = getattr(image, "shape", ())
        if len(shape) == 3 and shape[0] <= 4:
            refuse_channels_first(shape)
        return Item(pixels(image), None, flags(mask, image), None)
    if is_path(mask):
        return Item(None, os.fspath(image), None, os.fspath(mask))
    return Item(None, os.fspath(image), flags(mask, None), None)


def images(source: Any, mask: Any = None, keywords: str = "{}", depth: int | None = 0) -> Samples:
    """A path, or a batch with one mask for all or one for each.

    Plain integers share one depth, which is 16-bit if ``depth`` is.
    """
    if is_path(source) and (mask is None or is_path(mask)):
        masks_at = None if mask is None else os.fspath(mask)
        return Samples(keywords=keywords, path=os.fspath(source), mask_path=masks_at)
    if getattr(source, "ndim", None) == 4 and source.shape[1] <= 4:
        refuse_channels_first(source.shape[1:])
    shape: tuple[int, ...] = getattr(source, "shape", ())
    if len(shape) == 3 and (shape[2] <= 4 or shape[1] != shape[2] <= 16):
        raise ValueError(
            f"an array of shape {shape} looks like one image, and a batch is needed; "
            "give [image], or give a stack of grey images as list(stack)"
        )
    batch: list[Any] = [source] if is_path(source) else list(source)
    plain = [i for i, image in enumerate(batch) if getattr(image, "dtype", None) == np.int64]
    if plain:
        shared = np.result_type(DEPTHS[depth == 1], *{native_type(batch[i]) for i in plain})
        for i in plain:
            batch[i] = batch[i].astype(shared)
    one_for_all = mask is None or is_path(mask) or getattr(mask, "ndim", None) == 2
    masks = [mask] * len(batch) if one_for_all else list(mask)
    if len(masks) != len(batch):
        raise ValueError(f"there are {len(masks)} masks for {len(batch)} images")
    return Samples(
        keywords=keywords, images=[_item(*pair) for pair in zip(batch, masks, strict=True)]
    )
