"""Weighted k-medoids by eager swaps (FasterPAM: Schubert and Rousseeuw, 2021), without a matrix of distances."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.distance_rows import distances_from, lowest
from segtrack_core.distances import Cloud, nearest_in_lanes
from segtrack_core.lanes import (
    LANES,
    bits,
    load,
    lowest_bit,
    maximum,
    minimum,
    padded,
    splat,
    sqrt,
    store,
    total,
    where,
)
from segtrack_core.neighbors import build_tree
from segtrack_core.threads import Progress

_LEAST_GAIN = 1e-6  # A swap must save this share of the cost. Less could be rounding.
_ROUNDING = 1e-4  # What a long sum in single precision may be out by, as a share.
_ALL_LANES = (1 << LANES) - 1
_MOST_PASSES = 30  # About five are usual.


class _Assignment(NamedTuple):
    medoids: NDArray[np.int64]
    centers: NDArray[np.float32]
    labels: NDArray[np.int32]
    nearest: NDArray[np.float32]
    second: NDArray[np.float32]
    losses: NDArray[np.float32]
    """What removing each medoid would cost."""


def swap_medoids(
    points: NDArray[np.floating],
    weights: NDArray[np.float64],
    start: NDArray[np.integer],
    random: np.random.Generator,
    progress: Progress | None = None,
) -> NDArray[np.int32]:
    """Improve the rows `start` until no swap lowers the weighted sum of distances. Points lie within -1..1."""
    order = build_tree(points).order  # Neighbours share lanes, so a swap concerns few of them.
    rows, medoids = np.ascontiguousarray(points[order], np.float32), np.argsort(order)[start].astype(np.int64)
    cloud = Cloud.of(rows, weights[order] / weights.max())
    size, candidates = len(cloud.weights), random.permutation(len(rows))
    state = _Assignment(
        medoids,
        rows[medoids],
        np.zeros(size, np.int32),
        np.zeros(size, np.float32),
        np.full(size, np.inf, np.float32),
        np.full(padded(len(medoids)), np.inf, np.float32),
    )
    idle = 0
    for done in range(1, _MOST_PASSES + 1):
        idle = _try_swaps(*cloud, rows, candidates, state, idle)
        if idle >= len(rows):
            break
        if progress:
            progress(1 - 0.6**done)
    return order[medoids]


@kernel
def _try_swaps(
    planes: NDArray[np.float32],
    weights: NDArray[np.float32],
    points: NDArray[np.float32],
    candidates: NDArray[np.int64],
    state: _Assignment,
    idle: int,
) -> int:
    """Put each candidate in the place of the medoid that it replaces best. `idle` counts those since the last swap."""
    labels, nearest, second, losses = state.labels, state.nearest, state.second, state.losses
    row, old_row = np.zeros(len(weights), np.float32), np.zeros(len(weights), np.float32)
    changes, scratch = np.empty(len(losses), np.float32), np.empty(LANES, np.float32)
    cost = _reassign(planes, weights, row, state)
    for candidate in candidates:
        idle += 1
        if idle > len(candidates):
            break
        if nearest[candidate] == 0:
            continue
        distances_from(planes, 0, len(row), points, candidate, row)
        for index in range(0, len(losses), LANES):
            store(changes, index, load(losses, index))
        gain = splat(np.float32(0))
        for index in range(0, len(row), LANES):
            distance, fallback = load(row, index), load(second, index)
            concerned = bits(distance < fallback)
            if concerned:
                weight, current = load(weights, index), load(nearest, index)
                gain += maximum(current - distance, 0) * weight
                relief = maximum(fallback - maximum(distance, current), 0) * weight
                store(scratch, 0, relief)
                if bits(load(labels, index) == labels[index]) == _ALL_LANES:
                    changes[unsigned(labels[index])] -= total(relief)
                    continue
                while concerned:
                    lane = lowest_bit(concerned)
                    changes[unsigned(labels[unsigned(index + lane)])] -= scratch[unsigned(lane)]
                    concerned &= concerned - 1
        leaving = lowest(changes, len(changes))
        # That change is a difference of large sums, so one that could be a saving is worked out again directly.
        could_save = changes[leaving] - total(gain) < _ROUNDING * losses[leaving]
        if could_save and _saving(weights, row, leaving, state) > _LEAST_GAIN * cost:
            distances_from(planes, 0, len(row), state.centers, leaving, old_row)
            for index in range(len(row)):
                row[index] = min(row[index], old_row[index])
            state.medoids[leaving], idle = candidate, 0
            for axis in range(len(planes)):
                state.centers[leaving, axis] = points[candidate, axis]
            cost = _reassign(planes, weights, row, state)
    return idle


@inlined
def _saving(weights: NDArray[np.float32], row: NDArray[np.float32], leaving: int, state: _Assignment) -> float:
    """What a swap saves, if the medoid that comes in is at the distances `row`."""
    saved = splat(np.float32(0))
    for index in range(0, len(row), LANES):
        current = load(state.nearest, index)
        remaining = where(load(state.labels, index) == leaving, load(state.second, index), current)
        saved += (current - minimum(load(row, index), remaining)) * load(weights, index)
    return total(saved)


@inlined
def _reassign(
    planes: NDArray[np.float32], weights: NDArray[np.float32], changed: NDArray[np.float32], state: _Assignment
) -> float:
    """Update the points for which a change, at the distances `changed`, touches the two nearest. Returns the cost."""
    labels, nearest, second, losses = state.labels, state.nearest, state.second, state.losses
    cost, everyone = splat(np.float32(0)), np.empty(len(state.medoids), np.int32)
    for medoid in range(len(everyone)):
        losses[medoid], everyone[medoid] = 0, medoid
    for index in range(0, len(weights), LANES):
        if bits(load(changed, index) <= load(second, index) * (1 + 1e-5)):
            label, best, next_best = nearest_in_lanes(planes, index, state.centers, everyone, len(everyone))
            store(labels, index, label)
            store(nearest, index, sqrt(best))
            store(second, index, sqrt(minimum(next_best, 4 * len(planes))))  # Finite, even with one medoid.
        cost += load(nearest, index) * load(weights, index)
        if bits(load(labels, index) == labels[index]) == _ALL_LANES:
            losses[labels[index]] += total((load(second, index) - load(nearest, index)) * load(weights, index))
        else:
            for lane in range(LANES):
                point = unsigned(index + lane)
                losses[unsigned(labels[point])] += (second[point] - nearest[point]) * weights[point]
    return float(total(cost))
