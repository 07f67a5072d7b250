"""Lazy features and maps, for work that outgrows one machine. Needs ``chromarank[dask]``.

The results equal those of `chromarank.features` and `Model.map`, whatever the chunks.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import dask.array as da
import numpy as np
from dask.delayed import delayed
from numpy.typing import NDArray

from . import _inputs, _jobs, _native
from ._features import extractor, heeded
from ._keywords import Range, keywords, texture
from ._model import Model

__all__ = ["features", "map"]

_FILES_PER_TASK = 64

_Fitted = tuple[int, int, Range] | None


def features(
    image: Any,
    descriptor: str = "default",
    radii: float | Sequence[float] = (1, 2),
    invariance: str = "dihedral",
    mask: Any = None,
    counts: bool = False,
    threads: int | None = 1,
    *,
    points: int | Sequence[int] | None = None,
    threshold: float = 3,
    range: Range | None = None,
    bands: Sequence[int] | None = None,
    page: int | None = None,
) -> da.Array:
    """`chromarank.features` of one huge Dask or Zarr array, or of a list of files of one depth.

    ``threads`` is for each task.
    """
    settings = texture(descriptor, radii, invariance, points, threshold, range)
    settings = heeded(descriptor, settings, range)
    if isinstance(image, list | tuple):
        files = _inputs.images(image, mask, keywords(bands=bands, page=page, range=range))
        return _of_files(files, settings, range is None, counts, threads)
    array, keep = _lazy(image, mask)
    if bands:
        _inputs.pixels(np.empty((0, 0, array.shape[2])), bands)
        array = array[:, :, [band - 1 for band in bands]].rechunk({2: -1})
    ready = extractor(settings, array.shape[2])
    margin, alignment, needs_moments = ready.layout()
    array, keep = _aligned(array, keep, alignment, margin)

    fitted: Any = None
    if range is None and ready.needs_range(_inputs.DEPTHS.index(array.dtype)):
        ys, xs = (_native.lattice(length) for length in array.shape[:2])
        is_all = (len(ys), len(xs)) == keep.shape
        lattice = delayed(_lattice)(array[ys][:, xs], keep[ys][:, xs], is_all)
        fitted = delayed(_fit)([delayed(_survey)(lattice)], settings)
    how = settings, array.shape[2], fitted
    moments: Any = [0.0] * 10
    if needs_moments:
        moments = _total([delayed(_moments)(how, *chunk) for chunk in _chunks(array, keep)])

    def with_margins(chunked: da.Array) -> Any:
        return da.overlap.overlap(chunked, _depth(array, margin), "none", allow_rechunk=False)

    owns = [
        (margin if row else 0, margin if column else 0, height, width)
        for row, height in enumerate(array.chunks[0])
        for column, width in enumerate(array.chunks[1])
    ]
    chunks = _chunks(with_margins(array), with_margins(keep))
    parts = [
        delayed(_count)(how, *chunk, own, moments, threads)
        for chunk, own in zip(chunks, owns, strict=True)
    ]
    result = delayed(_finish)(how, _total(parts), counts)
    return _array(result, (len(ready.names(counts)),), counts)


def map(
    model: Model,
    image: Any,
    stride: int | None = None,
    *,
    confidence: bool = False,
    novelty: bool = False,
    novelty_limit: float | None = None,
    mask: Any = None,
    range: Range | None = None,
    threads: int | None = 1,
) -> Any:
    """`Model.map` of one huge Dask or Zarr array: lazy labels, and any other layers after them."""
    array, keep = _lazy(image, mask)
    step, margin, is_clear = model._native.chunking(stride, _inputs.DEPTHS.index(array.dtype))
    if range is None and not is_clear:
        raise ValueError(f"the model was not trained on {array.dtype}; give a range")
    array, keep = _aligned(array, keep, step, margin)
    wanted = {"confidence": confidence, "novelty": novelty}
    layers = np.dtype([("labels", "u2"), *((name, "f4") for name in wanted if wanted[name])])
    result = da.map_overlap(
        _map,
        array,
        keep[:, :, None],
        depth=_depth(array, margin),
        boundary="none",
        allow_rechunk=False,
        align_arrays=False,
        drop_axis=2,
        meta=np.empty((0, 0), layers),
        model=delayed(model, traverse=False),
        stride=stride,
        novelty_limit=novelty_limit,
        range=range,
        threads=threads,
        layers=layers,
        **wanted,
    )
    labels, *others = (result[name] for name in layers.names or ())
    return (labels, *others) if others else labels


def _lazy(image: Any, mask: Any) -> tuple[da.Array, da.Array]:
    """The image with all its bands in each chunk, and its mask."""
    array = da.asarray(image)
    if array.ndim not in (2, 3):
        raise ValueError(
            f"an image is (rows, columns) or (rows, columns, channels), not {array.shape}"
        )
    _inputs.refuse_channels_first(array.shape)
    array = array.astype(_inputs.native_type(array))
    array = array[:, :, None] if array.ndim == 2 else array.rechunk({2: -1})
    keep = (
        da.ones(array.shape[:2], dtype=bool, chunks=array.chunks[:2])
        if mask is None
        else da.asarray(mask).astype(bool)
    )
    if keep.shape != array.shape[:2]:
        raise ValueError(f"the mask's shape {keep.shape} is not the image's, {array.shape[:2]}")
    return array, keep


def _aligned(array: da.Array, keep: da.Array, step: int, least: int) -> tuple[da.Array, da.Array]:
    """Both with each cut moved to a multiple of ``step``, and no chunk smaller than ``least``."""

    def along(chunks: tuple[int, ...]) -> tuple[int, ...]:
        cuts, length = [0], sum(chunks)
        for cut in (end - end % step for end in accumulate(chunks)):
            if cuts[-1] + least <= cut <= length - least:
                cuts.append(cut)
        return tuple(end - start for start, end in pairwise([*cuts, length]))

    chunks = {axis: along(array.chunks[axis]) for axis in (0, 1)}
    return array.rechunk(chunks), keep.rechunk(chunks)


def _depth(array: da.Array, margin: int) -> dict[int, int]:
    """The overlap along each axis. One chunk needs none, and may be smaller than the margin."""
    return {axis: margin if array.numblocks[axis] > 1 else 0 for axis in (0, 1)}


def _chunks(array: da.Array, keep: da.Array) -> list[tuple[Any, Any]]:
    return list(zip(array.to_delayed().ravel(), keep.to_delayed().ravel(), strict=True))


def _total(parts: list[Any]) -> Any:
    while len(parts) > 1:
        parts = [delayed(np.sum)(parts[i : i + 16], axis=0) for i in range(0, len(parts), 16)]
    return parts[0]


def _array(value: Any, shape: tuple[int, ...], counts: bool) -> da.Array:
    array: da.Array = da.from_delayed(value, shape, np.uint64 if counts else np.float64)
    return array


def _lattice(pixels: NDArray[Any], keep: NDArray[Any], is_all: bool) -> _inputs.Samples:
    counting = np.count_nonzero(np.isfinite(pixels).all(axis=2) & keep.astype(bool))
    if counting < _native.ENOUGH_PIXELS and not is_all:
        raise ValueError("too little of the image counts to estimate its range; give a range")
    return _inputs.images([pixels], keep)


def _survey(samples: _inputs.Samples) -> str:
    return _native.survey(_jobs.job(1), samples)


def _fit(surveys: list[str], settings: str) -> _Fitted:
    if len({_native.fit([survey], settings)[0] for survey in surveys}) > 1:
        raise ValueError("the images are of several depths; give a range")
    fitted = _native.fit(surveys, settings)
    return fitted if extractor(settings, fitted[1]).needs_range(fitted[0]) else None


def _moments(how: Any, chunk: NDArray[Any], keep: NDArray[Any]) -> list[float]:
    return extractor(*how).moments(_inputs.pixels(chunk), _inputs.flags(keep, chunk))


def _count(
    how: Any,
    chunk: NDArray[Any],
    keep: NDArray[Any],
    own: tuple[int, int, int, int],
    moments: Sequence[float],
    threads: int | None,
) -> NDArray[np.uint64]:
    pixels, flags = _inputs.pixels(chunk), _inputs.flags(keep, chunk)
    return extractor(*how).count_part(_jobs.job(threads), pixels, flags, own, list(moments))


def _finish(how: Any, total: NDArray[np.uint64], counts: bool) -> NDArray[Any]:
    finished = extractor(*how).finish(total)
    return total if counts else finished


def _map(chunk: NDArray[Any], keep: NDArray[Any], model: Model, layers: Any, **options: Any) -> Any:
    """All the layers in one array of records, since a chunk has one result."""
    planes = model.map(chunk, mask=keep[:, :, 0], **options)
    return np.asarray(np.rec.fromarrays(planes if len(layers) > 1 else [planes], dtype=layers))


def _of_files(
    samples: _inputs.Samples, settings: str, estimates: bool, counts: bool, threads: int | None
) -> da.Array:
    items = samples.images
    if not items:
        raise ValueError("there are no images")
    starts = range(0, len(items), _FILES_PER_TASK)
    batches = [samples._replace(images=items[i : i + _FILES_PER_TASK]) for i in starts]
    tasks = [delayed(batch, traverse=False) for batch in batches]
    bands = _native.fit([_survey(samples._replace(images=items[:1]))], settings)[1]
    width = len(extractor(settings, bands).names(counts))
    surveys = [delayed(_survey)(task) for task in tasks]
    fitted = delayed(_fit)(surveys, settings) if estimates else None
    rows = [
        _array(
            delayed(_describe)(task, settings, fitted, counts, threads),
            (len(batch.images), width),
            counts,
        )
        for task, batch in zip(tasks, batches, strict=True)
    ]
    matrix: da.Array = da.concatenate(rows)
    return matrix


def _describe(
    samples: _inputs.Samples, settings: str, fitted: _Fitted, counts: bool, threads: int | None
) -> NDArray[Any]:
    return _native.describe(_jobs.job(threads), samples, settings, counts, fitted)
