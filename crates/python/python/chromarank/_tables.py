"""Arrays and data frames as tables. A frame's columns mean what they would in a file."""

from collections.abc import Iterable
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
    return len(getattr(source, "shape", ())) == 2


def unlabelled(source: Any, layout: Layout, model: _native.Model) -> Samples:
    """Rows to predict. Of a data frame with named columns, only the model's are read."""
    columns = list(getattr(source, "columns", ()))
    if not columns:
        return _numbers(source, [], [])
    needed = set(model.columns() or ())
    others = [column for column in columns if column not in needed]
    features, identifiers = _divide(source, others, layout)
    # A missing column is reported by the model, which knows what it needs.
    return _numbers(source, [c for c in columns if c in needed] or features, identifiers)


def labelled(source: Any, layout: Layout, labels: Any, groups: Any) -> tuple[Samples, Any, Any]:
    """Rows to learn from, with their labels and groups: those given, or else the frame's own."""
    _expect_same_order(source, labels, "labels")
    _expect_same_order(source, groups, "groups")
    columns = list(getattr(source, "columns", ()))
    features, identifiers = _divide(source, columns, layout)
    if columns and not features:
        raise ValueError("the table has no numeric column")
    label = _find(columns, layout.label_column or "label")
    if labels is None and label:
        labels = source[label[0]]
    if groups is None and (group := _find(columns, layout.group_column or "group")):
        groups = source[group[0]]
    subjects = [c for c in identifiers if _native.is_subject(str(c)) and c not in label]
    if groups is None and subjects:
        names = enumerate(source[subjects[0]])
        groups = [f"row {row}" if _is_missing(name) or name == "" else name for row, name in names]
    return _numbers(source, features, identifiers), labels, groups


def texts(values: Iterable[object] | None, what: str) -> list[str] | None:
    """Labels or groups as text."""
    if values is None:
        return None
    if len(getattr(values, "shape", [0])) != 1:
        raise ValueError(f"{what} are one value for each sample, such as frame['label']")
    listed = list(values)
    if any(map(_is_missing, listed)):
        raise ValueError(f"some {what} are missing")
    return [str(value) for value in listed]


def _is_missing(value: object) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))


def _find(columns: list[Any], name: str) -> list[Any]:
    exact = [column for column in columns if column == name]
    return exact or [column for column in columns if str(column).lower() == name.lower()]


def _divide(frame: Any, among: list[Any], layout: Layout) -> tuple[list[Any], list[Any]]:
    """Those of the columns that are features, and those that identify the rows."""
    if layout.label_sheet or layout.samples_in_columns or layout.sheet:
        raise ValueError("label_sheet, samples_in_columns and sheet apply to a file")
    columns = list(getattr(frame, "columns", ()))
    aside = {*_find(among, "label"), *_find(among, "group")}
    for name in layout.label_column, layout.group_column, layout.id_column, *layout.ignore_columns:
        if name is not None and not _find(columns, str(name)):
            start = columns[:6]
            raise ValueError(f"the table has no column {name!r}; its columns start with {start}")
        aside.update(() if name is None else _find(columns, str(name)))
    kept = [column for column in among if column not in aside]
    identifiers = [column for column in kept if _native.is_identifier(str(column))]
    if kept and kept[0] == columns[0] and _lists_rows(list(frame[kept[0]])):
        identifiers.insert(0, kept[0])
    if layout.id_column is not None:
        identifiers = _find(columns, layout.id_column) + identifiers
    has_paths = bool(_find(columns, "path"))

    def is_feature(column: Any) -> bool:
        # Few names can be remarks, and looking at a column's values is slow.
        if not _native.is_remark(str(column), has_paths, False):
            return True
        has_numbers = _holds_numbers(frame[column]) and not all(map(_is_missing, frame[column]))
        return not _native.is_remark(str(column), has_paths, has_numbers)

    return [c for c in kept if c not in identifiers and is_feature(c)], identifiers


def _holds_numbers(values: Any) -> bool:
    return np.asarray(values).dtype.kind in "biuf"


def _lists_rows(values: list[Any]) -> bool:
    """Text that never repeats, or 1, 2, 3 and so on."""
    if all(isinstance(value, str) for value in values):
        return len(set(values)) == len(values)
    counts = all(str(value) == str(row) for row, value in enumerate(values, 1))
    return counts and len(values) >= _COUNTED_ROWS


def _expect_same_order(frame: Any, series: Any, what: str) -> None:
    if not (hasattr(frame, "iloc") and hasattr(series, "iloc")) or frame.index.equals(series.index):
        return
    if set(frame.index) == set(series.index):
        raise ValueError(
            f"the {what} have the table's index in another order; give {what}.loc[table.index] "
            f"to match them by index, or {what}.to_numpy() to match them by position"
        )


def _numbers(source: Any, features: list[Any], identifiers: list[Any]) -> Samples:
    names = [source[column] for column in identifiers]
    if hasattr(source, "iloc"):
        names.append(source.index)
    # Names say more than the numbers that pandas puts before them.
    rows = [str(name) for name in min(names, key=_holds_numbers)] if names else None
    if features and features != list(source.columns):
        source = source[list(dict.fromkeys(features))]
    try:
        values = np.require(np.asarray(source, dtype=np.float64), requirements=["C", "A"])
    except (TypeError, ValueError) as error:
        found = [column for column in features if not _holds_numbers(source[column])]
        raise ValueError(
            f"a table holds numbers, but {found or 'this one'} does not; name such a column with "
            "label_column, group_column, id_column or ignore_columns"
        ) from error
    if values.ndim != 2:
        raise ValueError(f"a table is (rows, columns), not {values.shape}; one row is table[[i]]")
    is_named = features and all(isinstance(column, str) for column in features)
    return Samples(table=values, columns=list(source.columns) if is_named else None, rows=rows)
