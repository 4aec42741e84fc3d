"""Euclidean distances from one point to many, for the methods that visit every pair without storing them all."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel
from segtrack_core.distances import as_planes, squared_distances
from segtrack_core.lanes import LANES, bits, least, load, lowest_bit, minimum, splat, sqrt, store, where
from segtrack_core.threads import Progress, map_ranges

_BLOCK = 512  # Points whose sums stay in the fastest cache together.


@inlined
def distances_from(
    planes: NDArray[np.float32], start: int, stop: int, points: NDArray[np.float32], row: int, out: NDArray[np.float32]
) -> None:
    """From one row of `points` to a range of `planes`, into the start of `out`. Whole lanes are read and written."""
    for index in range(start, stop, LANES):
        store(out, index - start, sqrt(squared_distances(planes, index, points, row)))


@inlined
def lowest(values: NDArray[np.float32], count: int) -> int:
    """The first index of the least of the first `count` values, which is rounded up to whole lanes."""
    best, blocks = splat(np.float32(np.inf)), splat(np.int32(0))
    for index in range(0, count, LANES):
        lanes = load(values, index)
        blocks, best = where(lanes < best, index, blocks), minimum(lanes, best)
    value = least(best)
    block = least(where(best == value, blocks, count))
    return block + lowest_bit(bits(load(values, block) == value) | 1 << LANES) % LANES


def group_distances(
    points: NDArray[np.floating], weights: NDArray[np.float64], ends: NDArray[np.intp], progress: Progress | None = None
) -> NDArray[np.float64]:
    """(2, n): each point's weighted sum of distances within its group, and its least mean distance to another group.

    Groups are runs of points that stop at `ends`, and each has some weight.
    """
    result = np.full((2, len(points)), np.inf)
    planes, rows = as_planes(points), np.ascontiguousarray(points, np.float32)
    measure = partial(_measure_groups, planes, rows, weights, ends, result)
    map_ranges(
        lambda first, end: measure(first * LANES, min(end * LANES, len(rows))),
        planes.shape[1] // LANES,
        _BLOCK // LANES,
        progress,
    )
    return result


@kernel
def _measure_groups(
    planes: NDArray[np.float32],
    points: NDArray[np.float32],
    weights: NDArray[np.float64],
    ends: NDArray[np.intp],
    result: NDArray[np.float64],
    start: int,
    stop: int,
) -> None:
    row, sums, first = np.empty(_BLOCK, np.float32), np.zeros(_BLOCK), 0
    for end in ends:
        mass = 0.0
        for member in range(first, end):
            distances_from(planes, start, stop, points, member, row)
            weight = weights[member]
            mass += weight
            for index in range(stop - start):
                sums[index] += weight * row[index]
        for point in range(start, stop):
            if first <= point < end:
                result[0, point] = sums[point - start]
            else:
                result[1, point] = min(result[1, point], sums[point - start] / mass)
            sums[point - start] = 0
        first = end
