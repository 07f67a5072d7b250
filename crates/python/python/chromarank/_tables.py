"""Arrays and data frames as tables. A frame's columns mean what they would in a file."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from . import _native
from ._inputs import Samples, is_path
from ._options import Layout

# As in a file, a first column that counts 1, 2, 3 for this many rows numbers them.
_COUNTED_ROWS = 8


def is_table(source: Any) -> bool:
    if isinstance(source, list | tuple):
        return bool(source) and not is_path(source[0]) and np.ndim(source[0]) == 1
    return getattr(source, "ndim", None) == 2


def unlabelled(source: Any, model: _native.Model) -> Samples:
    """Rows to predict. Of a data frame, only the model's columns are read."""
    names = _column_names(source)
    if not names:
        return _numbers(source, [], _row_names(source, []))
    # A missing column is reported by the model, which knows what it needs.
    wanted = set(model.columns() or ())
    others = [name for name in names if name not in wanted]
    identifiers = _identifiers(source, others, names[0])
    return _numbers(
        source, [n for n in names if n in wanted] or names, _row_names(source, identifiers)
    )


def labelled(source: Any, layout: Layout, labels: Any, groups: Any) -> tuple[Samples, Any, Any]:
    """Rows to learn from, with their labels and groups: those given, or else the frame's own."""
    if layout.label_sheet or layout.samples_in_columns or layout.sheet:
        raise ValueError("label_sheet, samples_in_columns and sheet apply to a file")
    _expect_same_order(source, labels, "labels")
    _expect_same_order(source, groups, "groups")
    names = _column_names(source)

    def find(name: str | None) -> list[str]:
        return [n for n in names if n == name] or [
            n for n in names if n.lower() == str(name).lower()
        ]

    named = [layout.label_column, layout.group_column, layout.id_column, *layout.ignore_columns]
    named = [name for name in named if name is not None]
    for name in named:
        if not find(name):
            raise ValueError(
                f"the table has no column {name!r}; its columns start with {names[:6]}"
            )
    aside = {found for name in [*named, "label", "group"] for found in find(name)}
    kept = [name for name in names if name not in aside]
    identifiers = _identifiers(source, kept, names[0]) if names else []

    if labels is None:
        labels = next((source[name] for name in find(layout.label_column or "label")), None)
    if groups is None:
        groups = next((source[name] for name in find(layout.group_column or "group")), None)
    if groups is None:
        subjects = (_related(source[name]) for name in identifiers if _native.is_subject(name))
        groups = min(subjects, key=lambda values: len(set(values)), default=None)
    rows = _row_names(source, find(layout.id_column) if layout.id_column else identifiers)
    features = [name for name in kept if name not in identifiers]
    if names and not features:
        raise ValueError("the table has no numeric column")
    return _numbers(source, features, rows), labels, groups


def texts(values: Iterable[object] | None, what: str) -> list[str] | None:
    """Labels or groups as text. 1.0 is 1, since a missing value turns integers into floats."""
    if values is None:
        return None
    if getattr(values, "ndim", 1) != 1:
        raise ValueError(f"{what} are one value for each sample, such as frame['label']")
    listed = list(values)
    if any(map(_is_missing, listed)):
        raise ValueError(f"some {what} are missing")
    return [
        str(v).removesuffix(".0") if isinstance(v, float | np.floating) else str(v) for v in listed
    ]


def _is_missing(value: object) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))


def _related(subjects: Iterable[object]) -> list[str]:
    return [f"row {row}" if _is_missing(name) else str(name) for row, name in enumerate(subjects)]


def _column_names(source: Any) -> list[str]:
    names = list(getattr(source, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []


def _identifiers(frame: Any, among: list[str], first: str) -> list[str]:
    found = [name for name in among if _native.is_identifier(name)]
    if first in among and first not in found:
        values = list(frame[first])
        are_names = all(isinstance(v, str) for v in values) and len(set(values)) == len(values)
        numbers = [str(row + 1) for row in range(len(frame))]
        if are_names or (len(values) >= _COUNTED_ROWS and list(map(str, values)) == numbers):
            return [first, *found]
    return found


def _row_names(source: Any, identifiers: Sequence[str]) -> list[str] | None:
    """Names say more than the numbers that pandas puts before them."""
    columns = [source[name] for name in identifiers]
    if hasattr(source, "iloc"):
        columns.append(source.index)
    columns.sort(key=lambda column: np.asarray(column).dtype.kind in "biuf")
    return [str(name) for name in columns[0]] if columns else None


def _expect_same_order(frame: Any, series: Any, what: str) -> None:
    if not (hasattr(frame, "iloc") and hasattr(series, "iloc")) or frame.index.equals(series.index):
        return
    if set(frame.index) == set(series.index):
        raise ValueError(
            f"the {what} have the table's index in another order; give {what}.loc[table.index] "
            f"to match them by index, or {what}.to_numpy() to match them by position"
        )


def _numbers(source: Any, names: list[str], rows: list[str] | None) -> Samples:
    if names and names != list(source.columns):
        source = source[list(dict.fromkeys(names))]
    try:
        values = np.require(np.asarray(source, dtype=np.float64), requirements=["C", "A"])
    except (TypeError, ValueError) as error:
        found = [name for name in names if np.asarray(source[name]).dtype.kind not in "biuf"]
        raise ValueError(
            f"a table holds numbers, but {found or 'this one'} does not; name such a column with "
            "label_column, group_column, id_column or ignore_columns"
        ) from error
    if values.ndim != 2:
        raise ValueError(f"a table is (rows, columns), not {values.shape}; one row is table[[i]]")
    return Samples(table=values, columns=_column_names(source) or None, rows=rows)
