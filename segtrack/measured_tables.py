"""Measurements as tables whose rows can be found in the picture."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack.mask_edits import covers
from segtrack.masks import PackedMask
from segtrack.measurements import measure_labels, measure_masks
from segtrack.project import ProjectObject
from segtrack.segmentation import Segmentation


class MeasuredTable(ABC):
    columns: dict[str, NDArray[Any]]
    """The first names the rows."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def order(self, column: str, descending: bool) -> NDArray[np.intp]:
        """The rows, sorted by one column."""
        order = np.argsort(self.columns[column], kind="stable")
        return order[::-1] if descending else order

    @abstractmethod
    def row_at(self, pixel: tuple[int, int]) -> int | None: ...

    @abstractmethod
    def mask(self, row: int) -> PackedMask | None: ...


class RegionTable(MeasuredTable):
    """Regions are numbered from 1, as in exports. `values` is the picture at the file's own depth."""

    def __init__(self, regions: Segmentation, values: NDArray[Any]) -> None:
        self._labels, count = regions.labels, regions.n_regions
        self.columns = {"region": np.arange(1, count + 1), **measure_labels(self._labels, count, values).columns()}

    def row_at(self, pixel: tuple[int, int]) -> int | None:
        label = int(self._labels[pixel[::-1]])
        return label if label >= 0 else None

    def mask(self, row: int) -> PackedMask | None:
        x, y, width, height = (int(self.columns[name][row]) for name in ("x", "y", "width", "height"))
        return PackedMask.pack(self._labels[y : y + height, x : x + width] == row, self._labels.shape, (x, y))


class ObjectTable(MeasuredTable):
    def __init__(self, masks: Sequence[tuple[ProjectObject, PackedMask]], values: NDArray[Any]) -> None:
        self.items, self._masks = [item for item, _ in masks], [mask for _, mask in masks]
        self.columns = {"object": np.array([item.name for item in self.items], object)}
        self.columns |= measure_masks(self._masks, values).columns() if masks else {}

    def row_at(self, pixel: tuple[int, int]) -> int | None:
        """Where objects overlap, the newest."""
        return next((row for row in reversed(range(len(self._masks))) if covers(self._masks[row], pixel)), None)

    def mask(self, row: int) -> PackedMask:
        return self._masks[row]
