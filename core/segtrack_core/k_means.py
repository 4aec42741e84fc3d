"""Weighted k-means: Lloyd's iteration, moves that lift it out of poor optima, and the mini-batch variant."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.binning import group_means
from segtrack_core.compiler import kernel, unsigned
from segtrack_core.distances import as_lanes, as_planes, map_planes, nearest_centers, nearest_in_lanes, two_nearest
from segtrack_core.lanes import LANES, bits, load, lowest_bit, store, total
from segtrack_core.seeding import resample, seed_rows
from segtrack_core.threads import Progress

# Centres step this far past their means, which about halves the iterations. The error still falls for any value under 2.
_OVERSHOOT = 1.7
# A centre is moved when losing it costs less than this share of another cluster's error. Splitting saves about a
# third of that error, and the neighbours make up much of the loss. Higher tries more moves that fail.
_WORTH_MOVING = 0.8
_MOST_ROUNDS = 6


class Fit(NamedTuple):
    centers: NDArray[np.float32]
    error: float
    """The weighted sum of squared distances."""


class Cloud(NamedTuple):
    """Weighted points, laid out for the kernels."""

    planes: NDArray[np.float32]
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, points: NDArray[np.floating], weights: NDArray[np.number]) -> "Cloud":
        return cls(as_planes(points), as_lanes(weights))


def k_means(
    cloud: Cloud,
    count: int,
    random: np.random.Generator,
    steps: int,
    tolerance: float,
    progress: Progress | None = None,
) -> Fit:
    """Seed, converge, and then move centres while that helps (after Fritzke's breathing k-means, 2020)."""
    seeds = cloud.planes[:, seed_rows(*cloud, count, random)].T
    best, most_moves = lloyd(cloud, seeds, steps, tolerance), count
    for round in range(_MOST_ROUNDS):
        if progress:
            progress((round + 1) / (_MOST_ROUNDS + 1))
        centers = best.centers.copy()
        moves = _relocate(*cloud, *two_nearest(cloud.planes, centers), centers, most_moves)
        if moves == 0:
            break
        trial = lloyd(cloud, centers, steps, tolerance)
        if trial.error < best.error:
            best = trial
        else:
            most_moves = moves // 3
    return best


def lloyd(
    cloud: Cloud, start: NDArray[np.floating], steps: int, tolerance: float, progress: Progress | None = None
) -> Fit:
    """Iterate until a step cuts the error by less than the share `tolerance`. The centres end as means."""
    centers, labels = np.array(start, np.float32, order="C"), np.full(len(cloud.weights), -1, np.int32)
    sums, before = np.zeros((len(centers), len(cloud.planes) + 1)), np.inf
    reassign = partial(_reassign, *cloud, centers, labels)
    for step in range(steps):
        error = 0.0
        for changes, part in map_planes(reassign, cloud.planes, centers.size):
            sums += changes
            error += part
        last = step == steps - 1 or before - error <= tolerance * error
        saved = _move_centers(sums, 1.0 if last or step == 0 else _OVERSHOOT, centers)
        if last:
            break
        before = error
        if progress:
            progress(step / steps)
    return Fit(centers, max(error - saved, 0))


def settle(cloud: Cloud, start: NDArray[np.floating]) -> tuple[NDArray[np.float32], NDArray[np.int32], float]:
    """Label each point by its nearest centre, and leave no cluster empty. Returns centres, labels and error.

    An empty cluster takes the worst fitted point, or is dropped if all points are fitted exactly.
    """
    centers = np.array(start, np.float32)
    while True:
        labels, distances, _ = two_nearest(cloud.planes, centers)
        errors = distances * cloud.weights
        empty = np.flatnonzero(np.bincount(labels, cloud.weights, len(centers)) == 0)
        if len(empty) == 0:
            return centers, labels, float(errors.sum(dtype=np.float64))
        if errors.any():
            centers[empty[0]] = cloud.planes[:, errors.argmax()]
        else:
            centers = np.delete(centers, empty, axis=0)


def mini_batch(
    points: NDArray[np.floating],
    weights: NDArray[np.number],
    start: NDArray[np.floating],
    size: int,
    steps: int,
    random: np.random.Generator,
) -> NDArray[np.float64]:
    """Keep each centre at the mean of all that it has won in random batches (Sculley, 2010)."""
    centers, seen = start.astype(np.float64), np.zeros(len(start))
    rows, masses = resample(weights, size * steps, random)
    for batch in np.array_split(random.permutation(len(rows)), -(-len(rows) // size)):
        members = points[rows[batch]]
        means, won = group_means(members, masses[batch], nearest_centers(members, centers)[0], len(centers))
        seen += won
        centers += (means - centers) * (won / np.where(seen > 0, seen, 1))[:, None]
    return centers


@kernel
def _reassign(
    planes: NDArray[np.float32],
    weights: NDArray[np.float32],
    centers: NDArray[np.float32],
    labels: NDArray[np.int32],
    start: int,
    stop: int,
) -> tuple[NDArray[np.float64], float]:
    """Returns the change in each cluster's sums and weight, to which only points that moved add, and the error."""
    dimensions, error = len(planes), 0.0
    changes, before = np.zeros((len(centers) + 1, dimensions + 1)), np.empty(LANES, np.int32)
    for index in range(start, stop, LANES):
        label, distance, _ = nearest_in_lanes(planes, index, centers)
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


@kernel
def _relocate(
    planes: NDArray[np.float32],
    weights: NDArray[np.float32],
    labels: NDArray[np.int32],
    nearest: NDArray[np.float32],
    second: NDArray[np.float32],
    centers: NDArray[np.float32],
    most_moves: int,
) -> int:
    """Move the least useful centres next to those with the most error, which splits them. Returns how many moved."""
    errors, losses, worst = np.zeros(len(centers)), np.zeros(len(centers)), np.zeros(len(centers))
    stragglers = np.zeros(len(centers), np.int64)
    for point in range(len(labels)):
        label, error = unsigned(labels[point]), weights[point] * nearest[point]
        errors[label] += error
        losses[label] += weights[point] * (second[point] - nearest[point])
        if error > worst[label]:
            worst[label], stragglers[label] = error, point
    for moves in range(most_moves if len(centers) > 1 else 0):
        crowded = errors.argmax()
        error, errors[crowded], losses[crowded] = errors[crowded], 0, np.inf
        spare = losses.argmin()
        if losses[spare] >= _WORTH_MOVING * error:
            return moves
        # The nearest centre inherits the spare one's points, so it must stay.
        heir, least = 0, np.inf
        for other in range(len(centers)):
            distance = 0.0
            for axis in range(len(planes)):
                distance += (centers[other, axis] - centers[spare, axis]) ** 2
            if other != spare and distance < least:
                heir, least = other, distance
        errors[spare], losses[spare], losses[heir] = 0, np.inf, np.inf
        for axis in range(len(planes)):
            nudge = (planes[axis, stragglers[crowded]] - centers[crowded, axis]) / 16
            centers[spare, axis] = centers[crowded, axis] + nudge
            centers[crowded, axis] -= nudge
    return most_moves if len(centers) > 1 else 0
