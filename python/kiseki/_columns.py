"""Tables of columns. They go to the library as CSV, so that it reads them as it reads any table."""

from __future__ import annotations

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

Columns = dict[Any, NDArray[Any]]
_ROWS_AT_ONCE = 1 << 16


def _names_of(data: Any) -> list[Any] | None:
    if isinstance(data, Mapping):
        return list(data)
    if isinstance(data, np.ndarray):
        return list(data.dtype.names) if data.dtype.names else None
    names = getattr(data, "column_names", None)  # Arrow; pandas and Polars have `columns`
    names = getattr(data, "columns", None) if names is None else names
    return None if names is None else list(names)


def _index_of(data: Any) -> Columns:
    """Those levels of a pandas index that have a name, or hold times."""
    index = getattr(data, "index", None)
    levels: Columns = {}
    for number, name in enumerate(getattr(index, "names", [])):
        level = data.index.get_level_values(number)
        if name is not None or level.dtype.kind in "mM":
            levels["time" if name is None else name] = np.asarray(level)
    return levels


def find_columns(data: Any) -> Columns | None:
    """None unless it is a DataFrame, a mapping of columns or a structured array."""
    names = _names_of(data)
    if names is None:
        return None
    columns = {name: np.asanyarray(data[name]) for name in names}
    columns.update({name: level for name, level in _index_of(data).items() if name not in columns})
    for name, column in columns.items():
        if column.ndim != 1:
            raise InputError(f"the column {name!r} must have one dimension, not {column.shape}")
    lengths = {name: len(column) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        raise InputError(f"the columns differ in length: {lengths}")
    if not any(lengths.values()):
        raise InputError("the table has no rows")
    return columns


def _cells_of(column: NDArray[Any]) -> list[Any]:
    if column.dtype.kind == "M":
        cells = np.where(np.isnat(column), "", np.datetime_as_string(column, "ns")).tolist()
    elif column.dtype.kind == "m":
        cells = (column / np.timedelta64(1, "s")).tolist()
    elif column.dtype.kind == "S":
        cells = np.char.decode(column, errors="replace").tolist()
    elif column.dtype.kind == "O":
        cells = ["" if repr(cell) in ("<NA>", "NaT") else cell for cell in column.tolist()]
    else:
        cells = column.tolist()
    return list(cells)


def write_columns(columns: Columns, path: Path) -> None:
    """Columns that are only numbered get no header, as a file without one has none."""
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        if not all(isinstance(name, (int, np.integer)) for name in columns):
            writer.writerow(str(name) for name in columns)
        for first in range(0, len(next(iter(columns.values()))), _ROWS_AT_ONCE):
            parts = (column[first:first + _ROWS_AT_ONCE] for column in columns.values())
            writer.writerows(zip(*map(_cells_of, parts)))
