"""Choosing starting centres, and samples, from weighted points."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.distances import squared_distances
from segtrack_core.lanes import LANES, load, minimum, splat, store, total


def seed_rows(
    planes: NDArray[np.float32], weights: NDArray[np.float32], count: int, random: np.random.Generator, trials: int = 0
) -> NDArray[np.int64]:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007). Gives fewer rows if fewer points are distinct.

    Each seed is the best of `trials`, which by default grow with the logarithm of `count`.
    """
    rows = np.empty(count, np.int64)
    return rows[: _seed(planes, weights, random.random((count, trials or 2 + int(np.log(count)))), rows)]


def resample(
    weights: NDArray[np.number], count: int, random: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """At most `count` rows, drawn by weight from even strata, and the weight that each then stands for."""
    if len(weights) <= count:
        return np.arange(len(weights)), weights.astype(np.float64)
    masses = np.ascontiguousarray(weights, np.float64)
    stratum = masses.sum() / count
    rows, repeats = _rows_at(masses, (np.arange(count) + random.random(count)) * stratum)
    return rows, repeats * stratum


@kernel
def _rows_at(weights: NDArray[np.float64], places: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """With the weights laid end to end, the rows that rising `places` fall in, and how many fall in each."""
    rows, repeats = np.empty(len(places), np.intp), np.zeros(len(places), np.intp)
    row, end, found = 0, weights[0], 0
    for place in places:
        while end <= place and row < len(weights) - 1:
            row += 1
            end += weights[unsigned(row)]
        found += found == 0 or rows[found - 1] != row
        rows[found - 1] = row
        repeats[found - 1] += 1
    return rows[:found], repeats[:found]


@kernel
def _seed(
    planes: NDArray[np.float32], weights: NDArray[np.float32], draws: NDArray[np.float64], rows: NDArray[np.int64]
) -> int:
    """Each round draws a few candidates, by weight times squared distance, and keeps the one that helps most."""
    nearest, ends = np.ones(len(weights), np.float32), np.empty(len(weights) // LANES)
    candidates, candidate_rows = np.empty((draws.shape[1], len(planes)), np.float32), np.empty(draws.shape[1], np.int64)
    costs, best = np.empty((draws.shape[1], LANES), np.float32), 0
    for chosen in range(len(rows)):
        mass, trials = 0.0, draws.shape[1] if chosen else 1
        for index in range(0, len(weights), LANES):
            if chosen:
                distance = squared_distances(planes, index, candidates, best)
                store(nearest, index, minimum(distance, load(nearest, index)) if chosen > 1 else distance)
            mass += total(load(nearest, index) * load(weights, index))
            ends[index // LANES] = mass
        if mass == 0:
            return chosen
        for trial in range(trials):
            candidate_rows[trial] = _draw(ends, weights, nearest, draws[chosen, trial] * mass)
            for axis in range(len(planes)):
                candidates[trial, axis] = planes[axis, candidate_rows[trial]]
            store(costs, trial * LANES, splat(np.float32(0)))
        for index in range(0, len(weights), LANES):
            known, weight = load(nearest, index), load(weights, index)
            for trial in range(trials):
                cost = minimum(squared_distances(planes, index, candidates, trial), known) * weight
                store(costs, trial * LANES, load(costs, trial * LANES) + cost)
        best = 0
        for trial in range(1, trials):
            if total(load(costs, trial * LANES)) < total(load(costs, best * LANES)):
                best = trial
        rows[chosen] = candidate_rows[best]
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
