"""Lloyd's iteration (1982): points take their nearest centre, and centres move to the mean of their points."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.distances import Cloud, as_planes, map_planes, nearest_in_lanes, squared_distances
from segtrack_core.lanes import LANES, bits, least, load, lowest_bit, minimum, splat, store, total
from segtrack_core.neighbors import FAR, build_tree
from segtrack_core.threads import Progress

# Centres step this far past their means, which about halves the iterations. Any value under 2 converges.
_OVERSHOOT = 1.7
_CULLING_FROM = 48  # With this many centres, it pays to sort the points so that most centres can be ruled out.


class Fit(NamedTuple):
    centers: NDArray[np.float32]
    error: float
    """The weighted sum of squared distances."""


class Lloyd:
    """Iterates until a step cuts the error by less than the share `tolerance`."""

    def __init__(self, cloud: Cloud, count: int, steps: int, tolerance: float) -> None:
        self._steps, self._tolerance = steps, tolerance
        self._balls = np.empty((0, len(cloud.planes) + 1), np.float32)
        if count >= _CULLING_FROM:
            tree = build_tree(cloud.planes.T)
            cloud = Cloud(tree.planes, cloud.weights[tree.order])
            blocks = tree.planes.reshape(len(tree.planes), -1, LANES)
            middles = blocks.mean(2, keepdims=True)
            radii = np.sqrt(((blocks - middles) ** 2).sum(0).max(1))
            self._balls = np.vstack([middles[..., 0], radii]).T.copy()
        self._cloud = cloud

    def run(self, start: NDArray[np.floating], progress: Progress | None = None) -> Fit:
        cloud, before = self._cloud, np.inf
        centers, labels = np.array(start, np.float32, order="C"), np.full(len(cloud.weights), -1, np.int32)
        sums = np.zeros((len(centers), len(cloud.planes) + 1))
        cost = centers.size // (6 if len(self._balls) else 1) + 1
        for step in range(self._steps):
            error, reassign = 0.0, partial(_reassign, *cloud, self._balls, centers, as_planes(centers, FAR), labels)
            for changes, part in map_planes(reassign, cloud.planes, cost):
                sums += changes
                error += part
            last = step == self._steps - 1 or before - error <= self._tolerance * error
            saved = _move_centers(sums, 1.0 if last or step == 0 else _OVERSHOOT, centers)
            if last:
                break
            before = error
            if progress:
                progress(step / self._steps)
        return Fit(centers, max(error - saved, 0))


@kernel
def _reassign(
    planes: NDArray[np.float32],
    weights: NDArray[np.float32],
    balls: NDArray[np.float32],
    centers: NDArray[np.float32],
    center_planes: NDArray[np.float32],
    labels: NDArray[np.int32],
    start: int,
    stop: int,
) -> tuple[NDArray[np.float64], float]:
    """Returns the change in each cluster's sums and weight, to which only points that moved add, and the error."""
    dimensions, error, count = len(planes), 0.0, len(centers)
    changes, before = np.zeros((count + 1, dimensions + 1)), np.empty(LANES, np.int32)
    rows, scratch = np.empty(center_planes.shape[1], np.int32), np.empty(center_planes.shape[1], np.float32)
    for row in range(count):
        rows[row] = row
    for index in range(start, stop, LANES):
        if len(balls):
            count = _cull(center_planes, balls, index // LANES, scratch, rows)
        label, distance, _ = nearest_in_lanes(planes, index, centers, rows, count)
        error += total(distance * load(weights, index))
        moved = ~bits(label == load(labels, index)) & ((1 << LANES) - 1)
        store(before, 0, load(labels, index))
        store(labels, index, label)
        while moved:
            point = unsigned(index + lowest_bit(moved))
            old, new, weight = unsigned(before[lowest_bit(moved)] + 1), unsigned(labels[point] + 1), weights[point]
            for axis in range(dimensions + 1):
                moment = np.float64(weight) * (planes[axis, point] if axis < dimensions else 1)
                changes[old, axis] -= moment
                changes[new, axis] += moment
            moved &= moved - 1
    return changes[1:], error


@inlined
def _cull(
    center_planes: NDArray[np.float32],
    balls: NDArray[np.float32],
    ball: int,
    distances: NDArray[np.float32],
    rows: NDArray[np.int32],
) -> int:
    """List the centres that could win a point in a ball: those within its width of the one nearest its middle."""
    nearest, count = splat(np.float32(np.inf)), 0
    for index in range(0, len(distances), LANES):
        store(distances, index, squared_distances(center_planes, index, balls, ball))
        nearest = minimum(load(distances, index), nearest)
    reach = 1.001 * (np.sqrt(least(nearest)) + 2 * balls[ball, -1]) ** 2
    for first in range(0, len(distances), 64):  # A word of bits at a time: each loop's end is a missed branch.
        near = 0
        for index in range(first, min(first + 64, len(distances)), LANES):
            near |= bits(load(distances, index) <= reach) << (index - first)
        while near:
            rows[unsigned(count)] = first + lowest_bit(near)
            near, count = near & (near - 1), count + 1
    return count


@kernel
def _move_centers(sums: NDArray[np.float64], stride: float, centers: NDArray[np.float32]) -> float:
    """Returns the error that a move exactly to the means saves."""
    saved, mass = 0.0, 0.0
    for center in range(len(centers)):
        mass += sums[center, -1]
    for center in range(len(centers)):
        weight = sums[center, -1]
        if weight > 1e-13 * mass:  # Less is what rounding left in a cluster that emptied.
            for axis in range(centers.shape[1]):
                shift = sums[center, axis] / weight - centers[center, axis]
                centers[center, axis] += stride * shift
                saved += weight * shift * shift
    return saved
