"""Choosing starting centres, and samples, from weighted points."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel
from segtrack_core.distances import squared_distances
from segtrack_core.lanes import LANES, load, minimum, splat, store, total


def seed_rows(
    planes: NDArray[np.float32], weights: NDArray[np.float32], count: int, random: np.random.Generator
) -> NDArray[np.int64]:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007). Gives fewer rows if fewer points are distinct."""
    rows = np.empty(count, np.int64)
    return rows[: _seed(planes, weights, random.random((count, 2 + int(np.log(count)))), rows)]


def resample(
    weights: NDArray[np.number], count: int, random: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """At most `count` rows, drawn by weight from even strata, and the weight that each then stands for."""
    if len(weights) <= count:
        return np.arange(len(weights)), weights.astype(np.float64)
    ends = np.cumsum(weights, dtype=np.float64)
    stratum = ends[-1] / count
    draws = np.searchsorted(ends[:-1], (np.arange(count) + random.random(count)) * stratum, side="right")
    rows, repeats = np.unique(draws, return_counts=True)
    return rows, repeats * stratum


@kernel
def _seed(
    planes: NDArray[np.float32], weights: NDArray[np.float32], draws: NDArray[np.float64], rows: NDArray[np.int64]
) -> int:
    trials = draws.shape[1]
    nearest, ends = np.ones(len(weights), np.float32), np.empty(len(weights) // LANES)
    candidates, candidate_rows = np.empty((trials, len(planes)), np.float32), np.empty(trials, np.int64)
    for chosen in range(len(rows)):
        mass = 0.0
        for block in range(len(ends)):
            mass += total(load(nearest, block * LANES) * load(weights, block * LANES))
            ends[block] = mass
        if mass == 0:
            return chosen
        if chosen == 0:
            candidate_rows[0] = _draw(ends, weights, nearest, draws[0, 0] * mass)
            for index in range(len(nearest)):
                nearest[index] = 1e30
        best, least = 0, np.inf
        for trial in range(trials if chosen else 1):
            if chosen:
                candidate_rows[trial] = _draw(ends, weights, nearest, draws[chosen, trial] * mass)
            for axis in range(len(planes)):
                candidates[trial, axis] = planes[axis, candidate_rows[trial]]
            cost = splat(np.float32(0))
            for index in range(0, len(weights), LANES):
                distance = squared_distances(planes, index, candidates, trial)
                cost += minimum(distance, load(nearest, index)) * load(weights, index)
            if total(cost) < least:
                best, least = trial, total(cost)
        rows[chosen] = candidate_rows[best]
        for index in range(0, len(weights), LANES):
            store(nearest, index, minimum(squared_distances(planes, index, candidates, best), load(nearest, index)))
    return len(rows)


@inlined
def _draw(ends: NDArray[np.float64], weights: NDArray[np.float32], nearest: NDArray[np.float32], target: float) -> int:
    """The point at which the running sum of weight times distance passes `target`. `ends` holds it for each block."""
    block, last = 0, len(ends) - 1
    while block < last:
        middle = (block + last) // 2
        block, last = (middle + 1, last) if ends[middle] <= target else (block, middle)
    remaining, found = target - (ends[block - 1] if block else 0.0), block * LANES
    for index in range(block * LANES, (block + 1) * LANES):
        if remaining >= 0 and weights[index] * nearest[index] > 0:
            found, remaining = index, remaining - weights[index] * nearest[index]
    return found
