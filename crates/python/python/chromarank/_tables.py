"""Arrays and data frames as tables. The native code says what a frame's columns are for."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._inputs import Samples, is_path


class Frame:
    """The columns of a pandas or polars frame, by their place."""

    def __init__(self, frame: Any) -> None:
        # An index with a name may say whose each row is.
        levels = getattr(getattr(frame, "index", None), "names", [])
        named = [name for name in levels if name is not None and name not in frame.columns]
        frame, self.index_levels = frame.reset_index(named) if named else frame, len(named)
        self.names = [str(column) for column in frame.columns]
        self.size: int = len(frame) * len(self.names)
        self._cells = getattr(frame, "iloc", frame)

    def texts(self, column: int) -> list[str]:
        return ["" if _is_missing(value) else str(value) for value in self._cells[:, column]]

    def numbers(self, columns: list[int]) -> NDArray[np.float64] | None:
        """None if some of them hold anything else."""
        try:
            return np.asarray(self._cells[:, columns], dtype=np.float64)
        except (TypeError, ValueError):
            return None


def is_table(source: Any) -> bool:
    if isinstance(source, list | tuple):
        return bool(source) and not is_path(source[0]) and np.ndim(source[0]) == 1
    return len(getattr(source, "shape", ())) == 2


def table(source: Any) -> Samples:
    if hasattr(source, "columns"):
        index = [str(name) for name in source.index] if hasattr(source, "iloc") else None
        return Samples(frame=Frame(source), rows=index)
    if getattr(source, "dtype", None) == np.object_:
        source = np.where(np.vectorize(_is_missing, [bool])(source), np.nan, source)
    try:
        values = np.require(np.asarray(source, dtype=np.float64), requirements=["C", "A"])
    except (TypeError, ValueError) as error:
        raise ValueError("a table holds numbers, but this one does not") from error
    if values.ndim != 2:
        raise ValueError(f"a table is (rows, columns), not {values.shape}; one row is table[[i]]")
    return Samples(table=values)


def texts(values: Iterable[object] | None, what: str, data: Any) -> list[str] | None:
    """The labels or groups of ``data``, as text."""
    if values is None:
        return None
    if len(getattr(values, "shape", [0])) != 1:
        raise ValueError(f"{what} are one value for each sample, such as frame['label']")
    _expect_same_order(data, values, what)
    listed = list(values)
    if any(map(_is_missing, listed)):
        raise ValueError(f"some {what} are missing")
    return [str(value) for value in listed]


def _is_missing(value: object) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT"))


def _expect_same_order(frame: Any, series: Any, what: str) -> None:
    if not (is_table(frame) and hasattr(frame, "iloc") and hasattr(series, "iloc")):
        return
    if not frame.index.equals(series.index) and set(frame.index) == set(series.index):
        raise ValueError(
            f"the {what} have the table's index in another order; give {what}.loc[table.index] "
            f"to match them by index, or {what}.to_numpy() to match them by position"
        )
