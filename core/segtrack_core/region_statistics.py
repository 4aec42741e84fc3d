"""Sizes, extents, outlines and values of labelled regions. Negative labels are skipped."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.region_graph import pair_row, pair_table


@inlined
def _run_end(labels: NDArray[np.int32], y: int, x: int) -> int:
    end = x + 1
    while end < labels.shape[1] and labels[unsigned(y), unsigned(end)] == labels[unsigned(y), unsigned(x)]:
        end += 1
    return end


@kernel
def region_geometry(labels: NDArray[np.int32], count: int) -> NDArray[np.int64]:
    """Left, top, right and bottom (the last two exclusive), area, and the sums of x, y, xx, xy and yy.

    All are zero for an unused label.
    """
    table = np.zeros((count, 10), np.int64)
    for y in range(labels.shape[0]):
        x = 0
        while x < labels.shape[1]:
            label, end = labels[y, x], _run_end(labels, y, x)
            if label >= 0:
                if table[label, 4] == 0:
                    table[label, 0], table[label, 1] = x, y
                table[label, 0], table[label, 2], table[label, 3] = (
                    min(table[label, 0], x),
                    max(table[label, 2], end),
                    y + 1,
                )
                length, sum_x = end - x, (end - x) * (x + end - 1) // 2
                table[label, 4] += length
                table[label, 5] += sum_x
                table[label, 6] += length * y
                table[label, 7] += length * x * (end - 1) + length * (length - 1) * (2 * length - 1) // 6
                table[label, 8] += sum_x * y
                table[label, 9] += length * y * y
            x = end
    return table


@kernel
def pack_regions(
    labels: NDArray[np.int32], geometry: NDArray[np.int64], starts: NDArray[np.int64], bits: NDArray[np.uint8]
) -> None:
    """Set each region's bits from its start on: the rows of its box, each padded to whole bytes, highest bit first."""
    for y in range(labels.shape[0]):
        x = 0
        while x < labels.shape[1]:
            label, end = labels[y, x], _run_end(labels, y, x)
            if label >= 0:
                left, top, right = geometry[label, 0], geometry[label, 1], geometry[label, 2]
                row, first, stop = starts[label] + (y - top) * ((right - left + 7) >> 3), x - left, end - left
                for byte in range(first >> 3, (stop + 7) >> 3):
                    bits[row + byte] |= (255 >> max(first - 8 * byte, 0)) & ~(255 >> min(stop - 8 * byte, 8))
            x = end


@kernel
def region_sums(labels: NDArray[np.int32], count: int, values: NDArray[np.number]) -> NDArray[np.float64]:
    """The sum of each channel of (H, W, channels) `values`, and then the pixel count."""
    sums = np.zeros((count, values.shape[2] + 1))
    for y in range(labels.shape[0]):
        x = 0
        while x < labels.shape[1]:
            label, end = labels[y, x], _run_end(labels, y, x)
            for channel in range(values.shape[2] if label >= 0 else 0):
                run = 0.0
                for column in range(x, end):
                    run += values[y, unsigned(column), channel]
                sums[label, channel] += run
            if label >= 0:
                sums[label, -1] += end - x
            x = end
    return sums


@kernel
def region_perimeters(labels: NDArray[np.int32], count: int) -> NDArray[np.float64]:
    """By Crofton's formula over four directions, which does not count a slanted edge as a staircase."""
    height, width = labels.shape
    lengths = np.zeros(count)
    for dx, dy in (1, 0), (0, 1), (1, 1), (-1, 1):
        # Each line that enters a region also leaves it, so leaving counts twice.
        weight = np.pi / 4 / np.sqrt(dx * dx + dy * dy)
        for y in range(height):
            for x in range(width):
                inside = 0 <= x + dx < width and y + dy < height
                if (not inside or labels[y + dy, unsigned(x + dx)] != labels[y, x]) and labels[y, x] >= 0:
                    lengths[labels[y, x]] += weight
    return lengths


def touching_pairs(labels: NDArray[np.int32], count: int) -> NDArray[np.int32]:
    """(m, 2): each pair of connected regions that share a side of a pixel."""
    ends = np.empty((3 * count, 2), np.int32)
    return ends[: _list_pairs(labels, ends, pair_table(len(ends)))]


@kernel
def _list_pairs(labels: NDArray[np.int32], ends: NDArray[np.int32], table: NDArray[np.int32]) -> int:
    used = 0
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            here = labels[y, x] + 0
            for there in labels[y, unsigned(max(x - 1, 0))] + 0, labels[unsigned(max(y - 1, 0)), x] + 0:
                if here != there and min(here, there) >= 0:
                    used += pair_row(table, ends, min(here, there), max(here, there), used) == used
    return used
