"""Keywords as JSON, from which the native code fills its options by name."""

import json
import os
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

Range = tuple[float, float]

_encode = json.JSONEncoder(
    allow_nan=False,
    default=lambda value: value.tolist() if hasattr(value, "tolist") else os.fspath(value),
).encode


def several(values: Any) -> tuple[Any, ...]:
    """A tuple from nothing, one value or many."""
    if isinstance(values, tuple):
        return values
    return () if values is None else tuple(np.atleast_1d(values).tolist())


def names(values: str | Sequence[str] | None) -> list[str]:
    if values is None:
        return []
    return values.split(",") if isinstance(values, str) else [str(value) for value in values]


_LISTS: dict[str, Any] = dict.fromkeys(("radii", "points", "bands", "range"), several)
_LISTS |= dict.fromkeys(("feature_columns", "ignore_columns", "descriptors", "classifiers"), names)


def keywords(**given: Any) -> str:
    """``None`` leaves an option at its default."""
    tidy = {
        name: _LISTS[name](value) if name in _LISTS else value
        for name, value in given.items()
        if value is not None
    }
    return _encode(tidy) if tidy else "{}"


def texture(
    descriptor: str = "default",
    radii: float | Sequence[float] = (1, 2),
    invariance: str = "dihedral",
    points: int | Sequence[int] | None = None,
    threshold: float = 3,
    range: Range | None = None,
) -> str:
    """The keywords of a descriptor."""
    ends = None if range is None else several(range)
    return _texture(descriptor, several(radii), invariance, several(points), threshold, ends)


# Encoding them takes a tenth as long as describing a small image.
@lru_cache(maxsize=64)
def _texture(*values: Any) -> str:
    fields = "descriptor", "radii", "invariance", "points", "threshold", "range"
    return keywords(**dict(zip(fields, values, strict=True)))
