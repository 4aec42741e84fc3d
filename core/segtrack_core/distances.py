"""Squared Euclidean distances, sixteen points at a time.

Points are held as planes: an array of shape (d, n), with n padded to a whole number of lanes.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.lanes import LANES, Lanes, load, maximum, minimum, padded, splat, store, where
from segtrack_core.threads import Progress, map_ranges

_TASK_WORK = 1 << 22  # Multiplications in one task for the pool: enough to dwarf the cost of handing it over.


class Cloud(NamedTuple):
    """Weighted points, laid out for the kernels."""

    planes: NDArray[np.float32]
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, points: NDArray[np.floating], weights: NDArray[np.number]) -> Cloud:
        return cls(as_planes(points), as_lanes(weights))


def as_planes(points: NDArray[np.number], padding: float = 0) -> NDArray[np.float32]:
    planes = np.full((points.shape[1], padded(len(points))), padding, np.float32)
    planes[:, : len(points)] = points.T
    return planes


def as_lanes(weights: NDArray[np.number]) -> NDArray[np.float32]:
    """Weights to go with planes: the padding weighs nothing."""
    return as_planes(weights[:, None])[0]


def map_planes[Result](
    function: Callable[[int, int], Result], planes: NDArray[np.floating], cost: int, progress: Progress | None = None
) -> list[Result]:
    """Call `function(start, stop)` on whole lanes of points, on all cores. Each point takes `cost` multiplications."""
    return map_ranges(
        lambda first, end: function(first * LANES, end * LANES),
        planes.shape[1] // LANES,
        max(_TASK_WORK // (LANES * cost), 4),
        progress,
    )


def nearest_centers(
    points: NDArray[np.floating], centers: NDArray[np.floating]
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The row of each point's nearest centre, and the squared distance to it."""
    labels, nearest, _ = two_nearest(as_planes(points), centers)
    return labels[: len(points)], nearest[: len(points)]


def two_nearest(
    planes: NDArray[np.float32], centers: NDArray[np.floating]
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    """Each point's nearest centre, and its squared distances to that one and to the next."""
    labels, distances = np.empty(planes.shape[1], np.int32), np.empty((2, planes.shape[1]), np.float32)
    rows = np.arange(len(centers), dtype=np.int32)
    assign = partial(_assign, planes, np.ascontiguousarray(centers, np.float32), rows, labels, distances)
    map_planes(assign, planes, centers.size)
    return labels, distances[0], distances[1]


@inlined
def squared_distances(planes: NDArray[np.floating], index: int, points: NDArray[np.floating], row: int) -> Lanes:
    """From the lanes at `index` to one row of (m, d) `points`."""
    if len(planes) == 3:  # Colours: unrolled, the loads move out of the caller's loop.
        return _sum_of_squares(planes, index, points, row, 3)
    return _sum_of_squares(planes, index, points, row, len(planes))


@inlined
def _sum_of_squares(
    planes: NDArray[np.floating], index: int, points: NDArray[np.floating], row: int, dimensions: int
) -> Lanes:
    offset = load(planes, index) - points[unsigned(row), 0]
    result = offset * offset
    for axis in range(1, dimensions):
        offset = load(planes, axis * planes.shape[1] + index) - points[unsigned(row), unsigned(axis)]
        result += offset * offset
    return result


@inlined
def nearest_in_lanes(
    planes: NDArray[np.float32], index: int, centers: NDArray[np.float32], rows: NDArray[np.int32], count: int
) -> tuple[Lanes, ...]:
    """The nearest centre among the first `count` of `rows`, and the two least squared distances."""
    best = second = splat(np.float32(np.inf))
    label = splat(np.int32(0))
    for candidate in range(count):
        distance = squared_distances(planes, index, centers, rows[candidate])
        label, second = where(distance < best, rows[candidate], label), minimum(maximum(distance, best), second)
        best = minimum(distance, best)
    return label, best, second


@kernel
def _assign(
    planes: NDArray[np.float32],
    centers: NDArray[np.float32],
    rows: NDArray[np.int32],
    labels: NDArray[np.int32],
    distances: NDArray[np.float32],
    start: int,
    stop: int,
) -> None:
    for index in range(start, stop, LANES):
        label, best, second = nearest_in_lanes(planes, index, centers, rows, len(rows))
        store(labels, index, label)
        store(distances, index, best)
        store(distances, len(labels) + index, second)
