"""Keywords, as the records that the native code reads."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

Range = tuple[float, float]


class Texture(NamedTuple):
    descriptor: str
    radii: tuple[float, ...]
    points: tuple[int, ...]
    invariance: str
    threshold: float
    range: Range | None


class Layout(NamedTuple):
    label_column: str | None = None
    group_column: str | None = None
    id_column: str | None = None
    ignore_columns: Sequence[str] = ()
    label_sheet: str | os.PathLike[str] | None = None
    samples_in_columns: bool = False
    sheet: str | None = None


class Learning(NamedTuple):
    texture: Texture
    classifier: str
    kernel: str | None
    scale: str | None
    lighting: str
    window: int | None
    impute: bool
    seed: int


class Comparison(NamedTuple):
    descriptors: list[str]
    classifiers: list[str]
    protocol: str
    folds: int | None
    repeats: int | None
    test: object


def several(values: Any) -> tuple[Any, ...]:
    """A tuple from nothing, one value or many."""
    if isinstance(values, tuple):
        return values
    return () if values is None else tuple(np.atleast_1d(values).tolist())


def names(values: str | Sequence[str] | None) -> list[str]:
    return values.split(",") if isinstance(values, str) else list(values or ())


def texture(
    descriptor: str = "default",
    radii: float | Sequence[float] = (1, 2),
    invariance: str = "dihedral",
    points: int | Sequence[int] | None = None,
    threshold: float = 3,
    range: Range | None = None,
) -> Texture:
    ends = None if range is None else several(range)
    return Texture(descriptor, several(radii), several(points), invariance, threshold, ends)


def layout(options: dict[str, Any], others: Sequence[str] = ()) -> Layout:
    """Takes a table's keywords out of ``options``, which may otherwise hold only ``others``."""
    for name in options:
        if name not in (*Layout._fields, *others):
            raise TypeError(f"there is no keyword {name!r}; help() lists them")
    taken = Layout(**{name: options.pop(name) for name in Layout._fields if name in options})
    return taken._replace(ignore_columns=names(taken.ignore_columns))
