"""Weighted k-means: seeding, moves that lift Lloyd's iteration out of poor optima, and the mini-batch variant."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.binning import group_means
from segtrack_core.compiler import kernel, unsigned
from segtrack_core.distances import Cloud, nearest_centers, two_nearest
from segtrack_core.lloyd import Fit, Lloyd
from segtrack_core.seeding import resample, seed_rows
from segtrack_core.threads import Progress

# A centre is moved when losing it costs less than this share of another cluster's error. Splitting saves about a
# third of that error, and the neighbours make up much of the loss. Higher tries more moves that fail.
_WORTH_MOVING = 0.8
_MOST_ROUNDS = 6
_MANY, _FEW_TRIALS = 64, 2  # For this many centres, careful seeding costs more than the moves that mend a rough one.


def k_means(
    cloud: Cloud,
    count: int,
    random: np.random.Generator,
    steps: int,
    tolerance: float,
    progress: Progress | None = None,
) -> Fit:
    """Seed, converge, and then move centres while that helps (after Fritzke's breathing k-means, 2020)."""
    lloyd = Lloyd(cloud, count, steps, tolerance)
    seeds = seed_rows(*cloud, count, random, _FEW_TRIALS if count >= _MANY else 0)
    best, most_moves = lloyd.run(cloud.planes[:, seeds].T), count
    for round in range(_MOST_ROUNDS):
        if progress:
            progress((round + 1) / (_MOST_ROUNDS + 1))
        centers = best.centers.copy()
        moves = _relocate(cloud.planes, cloud.weights, *two_nearest(cloud.planes, centers), centers, most_moves)
        if moves == 0:
            break
        trial = lloyd.run(centers)
        if trial.error < best.error:
            best = trial
        else:
            most_moves = moves // 3
    return best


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
