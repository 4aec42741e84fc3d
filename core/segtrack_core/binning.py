"""Summarising weighted points by the cells of a grid."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which spreads neighbouring cells.


class Bins(NamedTuple):
    points: NDArray[np.float64]
    """The weighted mean of each occupied cell."""
    weights: NDArray[np.float64]
    members: NDArray[np.int32]
    """The cell of each original point."""


def bin_points(points: NDArray[np.floating], weights: NDArray[np.integer | np.floating], size: float) -> Bins:
    """Merge the points that share a cell with sides of `size`. Weights must be positive."""
    cells = np.ascontiguousarray(np.floor(points * (1 / size)), np.int64)
    members = np.empty(len(points), np.int32)
    count = _number_rows(cells, members)
    return Bins(*group_means(points, weights, members, count), members)


def summarize(points: NDArray[np.floating], weights: NDArray[np.integer | np.floating], most: int) -> Bins:
    """Bin on a grid that is about the finest to leave at most `most` cells."""
    bins = Bins(points.astype(np.float64), weights.astype(np.float64), np.arange(len(points), dtype=np.int32))
    size = max(float(np.ptp(axis)) for axis in points.T) / (2 * most**0.5) or 1.0
    while len(bins.points) > most:
        coarser = bin_points(bins.points, bins.weights, size)
        bins = coarser._replace(members=coarser.members[bins.members])
        size *= max((len(bins.points) / most) ** (1 / points.shape[1]), 1.15)
    return bins


def distinct_points(points: NDArray[np.float64], weights: NDArray[np.integer | np.floating]) -> Bins:
    """Merge equal points, keeping the order in which they first appear."""
    members, rows = np.empty(len(points), np.int32), np.ascontiguousarray(points)
    count = _number_rows(rows.view(np.int64), members)
    if count < len(points):
        examples = np.empty(count, np.intp)
        examples[members] = np.arange(len(points))
        rows = rows[examples]
    return Bins(rows, np.bincount(members, weights, count).astype(np.float64), members)


def group_means(
    points: NDArray[np.floating], weights: NDArray[np.integer | np.floating], labels: NDArray[np.integer], count: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The weighted mean and the total weight of each label's points. An unused label's mean is zero."""
    totals = np.bincount(labels, weights, count).astype(np.float64)
    sums = np.stack([np.bincount(labels, weights * axis, count) for axis in points.T], axis=1)
    return sums / np.where(totals > 0, totals, 1)[:, None], totals


@kernel
def _number_rows(cells: NDArray[np.int64], numbers: NDArray[np.int32]) -> int:
    """Number the distinct rows in order of appearance, with a hash table of each one's first occurrence."""
    size = 2
    while size < 2 * len(cells):
        size *= 2
    firsts, count = np.full(size, -1, np.int32), 0
    for row in range(len(cells)):
        mixed = np.uint64(0)
        for axis in range(cells.shape[1]):
            cell = np.uint64(cells[row, axis])
            mixed = (mixed + (cell ^ cell >> np.uint64(32))) * _MIXER
            mixed ^= mixed >> np.uint64(32)
        slot, differs = np.int64(mixed & np.uint64(size - 1)) - 1, True
        while differs:
            slot, differs = (slot + 1) & (size - 1), False
            for axis in range(cells.shape[1] if firsts[slot] >= 0 else 0):
                differs |= cells[firsts[slot], axis] != cells[row, axis]
        if firsts[slot] < 0:
            firsts[slot], numbers[row] = row, count
            count += 1
        else:
            numbers[row] = numbers[firsts[slot]]
    return count
