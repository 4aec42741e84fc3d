"""Tables for spreadsheets."""

import csv
import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_table(path: str | os.PathLike[str], columns: Mapping[str, Collection[Any]]) -> None:
    """Write columns of one length as CSV. None and NaN are empty cells.

    Text that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    cells = [_cells(column) for column in columns.values()]
    # Without the byte-order mark, Excel takes the file to be in the system's code page.
    with Path(path).open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_cells(columns))
        writer.writerows(zip(*cells, strict=True))


def _cells(column: Collection[Any]) -> list[Any]:
    if isinstance(column, np.ndarray) and column.dtype.kind in "iuf":
        # Most columns repeat their values, and formatting is the slow part.
        values, rows = np.unique(column, return_inverse=True)
        return np.array([str(_cell(value)) for value in values.tolist()], object)[rows].tolist()
    return [_cell(value) for value in column]


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    if isinstance(value, float | np.floating):
        return f"{value + 0.0:.10g}" if value == value else ""
    return value
