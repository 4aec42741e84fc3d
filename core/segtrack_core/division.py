"""Splitting every cluster by a splinter group, down to single points (Kaufman and Rousseeuw, 1990, chapter 6)."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel
from segtrack_core.distance_rows import distances_from, group_distances, lowest
from segtrack_core.distances import as_planes
from segtrack_core.lanes import LANES
from segtrack_core.merge_trees import MergeTree
from segtrack_core.threads import Progress, map_items, stage

_ONE_TASK = 512  # A cluster of at most this many points is split all the way down by one thread.


class _Line(NamedTuple):
    """The points in an order in which every cluster is a run."""

    planes: NDArray[np.float32]
    order: NDArray[np.int32]
    weights: NDArray[np.float64]
    sums: NDArray[np.float64]
    """Of weighted distances within the point's cluster."""
    reaches: NDArray[np.float32]
    """No point of the same cluster is farther away."""
    diameters: NDArray[np.float64]
    """Of the cluster that was split just before each point."""
    sizes: NDArray[np.int32]
    """Of that same cluster."""


def divide(points: NDArray[np.floating], weights: NDArray[np.float64], progress: Progress | None = None) -> MergeTree:
    """Weights are positive, and the copies that one stands for move together. Heights are diameters."""
    count, rows = len(points), np.ascontiguousarray(points, np.float32)
    line = _Line(
        np.pad(as_planes(rows), ((0, 0), (0, LANES))),  # Runs begin anywhere, so their last lanes reach further.
        np.arange(count, dtype=np.int32),
        weights.copy(),
        group_distances(rows, weights, np.array([count]), stage(progress, 0, 0.1))[0],
        np.full(count, np.inf, np.float32),
        np.zeros(count),
        np.zeros(count, np.int32),
    )
    runs = [(0, count)]
    while runs:
        middles = map_items(partial(_divide, line, rows), runs)
        halves = [((start, middle), (middle, stop)) for (start, stop), middle in zip(runs, middles, strict=True)]
        runs = [half for pair in halves if pair[1][1] - pair[0][0] > _ONE_TASK for half in pair]
        if progress:
            progress(1 - 0.9 * sum((stop - start) ** 2 for start, stop in runs) / count**2)
    # A cluster can be as wide as its parent, and must still come before it.
    gaps = 1 + np.lexsort((line.sizes[1:], line.diameters[1:]))
    return MergeTree(np.column_stack([line.order[gaps - 1], line.order[gaps]]), line.diameters[gaps])


@kernel
def _divide(line: _Line, points: NDArray[np.float32], run: tuple[int, int]) -> int:
    """Split a long run once, and return where. Split a short one down to its points."""
    start, stop = run
    row, scores = np.empty(stop - start + LANES, np.float32), np.empty(stop - start + LANES, np.float32)
    stops, depth = np.empty(_ONE_TASK + 1, np.int64), 0
    stops[0] = stop
    while depth >= 0:
        stop = stops[depth]
        if stop - start == 1:
            start, depth = stop, depth - 1
            continue
        diameter = _diameter(line, points, start, stop, row, scores)
        middle = _splinter(line, points, start, stop, row, scores)
        line.diameters[middle], line.sizes[middle] = diameter, stop - start
        if stop - start > _ONE_TASK:
            return middle
        depth += 1
        stops[depth] = middle
    return stop


@inlined
def _diameter(
    line: _Line,
    points: NDArray[np.float32],
    start: int,
    stop: int,
    row: NDArray[np.float32],
    scores: NDArray[np.float32],
) -> float:
    """Measures only from the points whose old reach could beat the widest pair so far, starting with the longest."""
    reaches, widest = line.reaches[start:stop], np.float32(0)
    for index in range(len(reaches) + LANES):
        scores[index] = -reaches[index] if index < len(reaches) else np.inf
    first = lowest(scores, len(reaches))
    for step in range(len(reaches)):
        point = (first + step) % len(reaches)
        if reaches[point] > widest:
            distances_from(line.planes, start, stop, points, line.order[start + point], row)
            # Distances order as their bits do, and a maximum of integers vectorises.
            patterns, farthest = row.view(np.int32), np.int32(0)
            for index in range(len(reaches)):
                farthest = max(farthest, patterns[index])
            patterns[0] = farthest
            reaches[point], widest = row[0], max(widest, row[0])
    return float(widest)


@inlined
def _splinter(
    line: _Line,
    points: NDArray[np.float32],
    start: int,
    stop: int,
    row: NDArray[np.float32],
    scores: NDArray[np.float32],
) -> int:
    """Move points to the end of the run while one is nearer, on average, to those moved. Returns where they begin."""
    weights, sums = line.weights[start:stop], line.sums[start:stop]
    to_moved, left, mass, moved_mass = np.zeros(len(weights)), len(weights), 0.0, 0.0
    for index in range(left):
        mass += weights[index]
    while left > 1:
        per_moved = 1 / moved_mass if moved_mass else 0.0
        for index in range(left):
            # A point's mean distance leaves out one copy of itself.
            others = max(mass - min(weights[index], 1.0), 1e-12 * mass, 1e-300)
            scores[index] = to_moved[index] * per_moved - (sums[index] - to_moved[index]) / others
        for index in range(left, left + LANES):
            scores[index] = np.inf
        mover = lowest(scores, left)
        if moved_mass and scores[mover] >= 0:
            break
        left -= 1
        _swap(line, start + mover, start + left)
        to_moved[mover], to_moved[left] = to_moved[left], to_moved[mover]
        weight = weights[left]
        mass, moved_mass = mass - weight, moved_mass + weight
        distances_from(line.planes, start, stop, points, line.order[start + left], row)
        for index in range(len(weights)):
            to_moved[index] += weight * row[index]
    for index in range(len(weights)):
        sums[index] = sums[index] - to_moved[index] if index < left else to_moved[index]
    return start + left


@inlined
def _swap(line: _Line, first: int, second: int) -> None:
    for axis in range(len(line.planes)):
        line.planes[axis, first], line.planes[axis, second] = line.planes[axis, second], line.planes[axis, first]
    line.order[first], line.order[second] = line.order[second], line.order[first]
    line.weights[first], line.weights[second] = line.weights[second], line.weights[first]
    line.sums[first], line.sums[second] = line.sums[second], line.sums[first]
    line.reaches[first], line.reaches[second] = line.reaches[second], line.reaches[first]
