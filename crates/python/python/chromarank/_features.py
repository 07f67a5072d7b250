"""Features and codes of images."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _inputs, _jobs, _native
from ._inputs import Images
from ._keywords import Range, keywords, texture

extractor = lru_cache(maxsize=64)(_native.Extractor)


def heeded(descriptor: str, settings: str, range: Range | None) -> str:
    """The settings without those that a recipe ignores, which get a warning."""
    if descriptor not in ("default", "cross-scale", "quick"):
        return settings
    plain = texture(descriptor, range=range)
    if settings != plain and json.loads(settings) != json.loads(plain):
        message = "radii, invariance, points and threshold need a named descriptor"
        warnings.warn(message, stacklevel=3)
    return plain


def features(
    image: Images,
    descriptor: str = "default",
    radii: float | Sequence[float] = (1, 2),
    invariance: str = "dihedral",
    mask: Images | None = None,
    counts: bool = False,
    threads: int | None = None,
    *,
    points: int | Sequence[int] | None = None,
    threshold: float = 3,
    range: Range | None = None,
    bands: Sequence[int] | None = None,
    page: int | None = None,
) -> NDArray[Any]:
    """Describe one image as a vector, or several as the rows of a matrix.

    Parameters
    ----------
    image
        An array or a file; or a batch: a list of those, a 4-D array or a folder.
    descriptor
        A recipe (``"default"``, ``"cross-scale"`` or ``"quick"``), or a name such as ``"lbp"``.
    radii, invariance, points, threshold
        For a named descriptor: a histogram for each radius; which patterns share a bin (``none``,
        ``rotation``, ``dihedral``, ``riu2`` or ``u2``); the points of circles to use instead of
        squares; and the margin of ``ltp`` in 8-bit levels.
    mask
        Pixels count where it is not 0. For a batch, one for all or one for each.
    counts
        Return the whole numbers that the features are made from.
    threads
        All cores by default.
    range
        The values of black and white. Unless the images are 8-bit, it is otherwise estimated from
        those in this call, so give it when features from several calls are to be compared.
    bands, page
        The bands to use, and the page of a TIFF, counted from 1.
    """
    settings = texture(descriptor, radii, invariance, points, threshold, range)
    settings = heeded(descriptor, settings, range)
    if _inputs.is_array_image(image):
        pixels, keep = _inputs.pixels(image, bands), _inputs.flags(mask, image)
        _inputs.refuse_channels_first(pixels.shape)
        ready = extractor(settings, pixels.shape[2])
        return _jobs.run_on(pixels, threads, lambda job: ready.describe(job, pixels, keep, counts))
    samples = _inputs.images(image, mask, keywords(bands=bands, page=page))
    rows = _jobs.run_with(
        samples, threads, lambda job: _native.describe(job, samples, settings, counts, None)
    )
    is_one = _inputs.is_path(image) and len(rows) == 1 and not os.path.isdir(image)
    return rows.ravel() if is_one else rows


def feature_names(
    descriptor: str = "default",
    radii: float | Sequence[float] = (1, 2),
    invariance: str = "dihedral",
    *,
    points: int | Sequence[int] | None = None,
    channels: int = 3,
    counts: bool = False,
) -> list[str]:
    """The name of each value that `features` gives for images of that many channels."""
    return extractor(texture(descriptor, radii, invariance, points), channels).names(counts)


def codes(
    image: ArrayLike | _inputs.Path,
    descriptor: str = "pots-rgb",
    radius: float = 1,
    *,
    points: int | None = None,
    threshold: float = 3,
    mask: Images | None = None,
    range: Range | None = None,
) -> NDArray[np.uint32]:
    """The raw code of each pixel whose neighbourhood lies in the image.

    The result is smaller than the image by the radius, rounded up, on every side. Where
    neighbourhoods touch masked pixels or NaN, it is a masked array.
    """
    # Codes do not depend on the invariance, and this one exists for the most points.
    invariance = "riu2" if descriptor.startswith("lbp") else "dihedral"
    settings = texture(descriptor, radius, invariance, points, threshold, range)
    samples = _inputs.images([image], None if mask is None else [mask])
    values, valid = _jobs.run_with(samples, 1, lambda job: _native.codes(job, samples, settings))
    return values if valid is None else np.ma.MaskedArray(values, ~valid)


def local_binary_pattern(
    image: ArrayLike, P: int, R: float, method: str = "default", *, threads: int | None = None
) -> NDArray[np.float64]:
    """``skimage.feature.local_binary_pattern``, with the same values.

    ``P`` points, up to 32, lie on a circle of radius ``R`` around each pixel of a 2-D image.
    ``method`` is ``default``, ``ror``, ``uniform``, ``nri_uniform`` or ``var``.
    """
    if np.ndim(image) != 2:
        raise ValueError("The parameter `image` must be a 2-dimensional array")
    pixels = _inputs.pixels(np.asarray(image))
    return _jobs.run_on(
        pixels, threads, lambda job: _native.local_binary_pattern(job, pixels, int(P), R, method)
    )
