"""Squared Euclidean distances, sixteen points at a time.

Points are held as planes: float32 of shape (d, n), with n padded to a whole number of lanes.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel
from segtrack_core.lanes import LANES, Lanes, load, minimum, padded, splat, store, where
from segtrack_core.threads import map_ranges

CHUNK_WORK = 1 << 21  # Multiplications in one task for the pool: enough to dwarf the cost of handing it over.


def as_planes(points: NDArray[np.floating], padding: float = 0) -> NDArray[np.float32]:
    planes = np.full((points.shape[1], padded(len(points))), padding, np.float32)
    planes[:, : len(points)] = points.T
    return planes


def as_lanes(weights: NDArray[np.number]) -> NDArray[np.float32]:
    """Weights to go with planes: the padding weighs nothing."""
    return as_planes(weights[:, None])[0]  # type: ignore[arg-type]


def nearest_centers(
    points: NDArray[np.floating], centers: NDArray[np.floating]
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The row of each point's nearest centre, and the squared distance to it."""
    planes = as_planes(points)
    labels, distances = np.empty(planes.shape[1], np.int32), np.empty(planes.shape[1], np.float32)
    assign = partial(_assign, planes, np.ascontiguousarray(centers, np.float32), labels, distances)
    map_ranges(assign, planes.shape[1] // LANES, CHUNK_WORK // (LANES * centers.size))
    return labels[: len(points)], distances[: len(points)]


@inlined
def squared_distances(planes: NDArray[np.float32], index: int, points: NDArray[np.float32], row: int) -> Lanes:
    """From the lanes at `index` to one row of (m, d) `points`."""
    result = splat(np.float32(0))
    for axis in range(len(planes)):
        offset = load(planes, axis * planes.shape[1] + index) - points[np.uint64(row), axis]
        result += offset * offset
    return result


@kernel
def _assign(
    planes: NDArray[np.float32],
    centers: NDArray[np.float32],
    labels: NDArray[np.int32],
    distances: NDArray[np.float32],
    first_block: int,
    end_block: int,
) -> None:
    for index in range(first_block * LANES, end_block * LANES, LANES):
        best, label = splat(np.float32(np.inf)), splat(np.int32(0))
        for center in range(len(centers)):
            distance = squared_distances(planes, index, centers, center)
            best, label = minimum(distance, best), where(distance < best, center, label)
        store(labels, index, label)
        store(distances, index, best)
