"""Merging the two nearest clusters of points until one is left.

Each cluster remembers the nearest one that it saw when it last looked. Of any two clusters, the one that looked later
saw the other, so the least remembered distance is the least of all, unless its partner has since changed. Only then
does a cluster look again (after Müllner, 2011).

Ward and centroid distances follow from the clusters' means. The other linkages keep a row of distances for each
cluster of two or more points. No column is ever written: a row catches up on the merges it missed when it is read.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.distance_rows import distances_from, lowest
from segtrack_core.distances import as_planes, squared_distances
from segtrack_core.lanes import LANES, load, store
from segtrack_core.merge_trees import MergeTree
from segtrack_core.threads import Progress, even_ranges, map_ranges

LINKAGES = ("ward", "centroid", "single", "complete", "average")
BY_MEANS = LINKAGES[:2]
_WARD, _CENTROID, _SINGLE, _COMPLETE, _AVERAGE = range(5)
_STEP = 512  # Clusters handled between two reports of progress.


class _Forest(NamedTuple):
    """A cluster lives at the index of one of its points."""

    linkage: int
    planes: NDArray[np.float32]
    """Means, or the original points if the linkage needs rows. Infinite where there is none."""
    points: NDArray[np.float32]
    """The same, as rows."""
    weights: NDArray[np.float64]
    lightness: NDArray[np.float32]
    """A squared distance between means is divided by the sum of these."""
    bounds: NDArray[np.float32]
    """The distance to each cluster's partner, when it last looked."""
    partners: NDArray[np.int32]
    looked: NDArray[np.int32]
    """The number of merges by then."""
    changed: NDArray[np.int32]
    rows: NDArray[np.float32]
    row_of: NDArray[np.int32]
    free_rows: NDArray[np.int32]
    """A stack, whose height is its last entry."""
    pairs: NDArray[np.int32]
    shares: NDArray[np.float32]
    """The second cluster's share of each merge's weight."""
    heights: NDArray[np.float64]


def link_points(
    points: NDArray[np.floating], weights: NDArray[np.float64], linkage: str, progress: Progress | None = None
) -> MergeTree:
    """Weights are positive. Heights are SciPy's."""
    count, planes, unit = len(points), as_planes(points, np.inf), weights.max()
    width, most_rows = planes.shape[1], 0 if linkage in BY_MEANS else count // 2
    forest = _Forest(
        linkage=LINKAGES.index(linkage),
        planes=planes,
        points=np.array(points, np.float32, order="C"),
        weights=weights / unit,
        lightness=as_planes((unit / weights if linkage == "ward" else np.ones(count))[:, None] / 2, 1)[0],
        bounds=np.full(width, np.inf, np.float32),
        partners=np.zeros(count, np.int32),
        looked=np.zeros(count, np.int32),
        changed=np.zeros(count, np.int32),
        rows=np.empty((most_rows, width), np.float32),
        row_of=np.full(count, -1, np.int32),
        free_rows=np.append(np.arange(most_rows)[::-1], most_rows).astype(np.int32),
        pairs=np.empty((count - 1, 2), np.int32),
        shares=np.empty(count - 1, np.float32),
        heights=np.empty(count - 1),
    )
    map_ranges(partial(_look_first, forest), count, _STEP)
    for start, stop in even_ranges(count - 1, _STEP):
        _merge(forest, start, stop)
        if progress:
            progress(stop / (count - 1))
    heights = np.sqrt(forest.heights * (unit if linkage == "ward" else 1)) if linkage in BY_MEANS else forest.heights
    # Only centroids can truly come closer by a merge. Elsewhere a fall is rounding.
    return MergeTree(forest.pairs, heights if linkage == "centroid" else np.maximum.accumulate(heights))


@kernel
def _look_first(forest: _Forest, start: int, stop: int) -> None:
    scratch = np.empty(len(forest.bounds), np.float32)
    for cluster in range(start, stop):
        _look(forest, cluster, 0, scratch)


@kernel
def _merge(forest: _Forest, start: int, stop: int) -> None:
    scratch, done = np.empty((3, len(forest.bounds)), np.float32), start
    while done < stop:
        kept = lowest(forest.bounds, len(forest.bounds))
        gone = forest.partners[kept] + 0  # Widens to the type of other indices, which saves a specialisation.
        if forest.changed[gone] <= forest.looked[kept]:
            weight = forest.weights[kept] + forest.weights[gone]
            forest.pairs[done, 0], forest.pairs[done, 1], forest.heights[done] = kept, gone, forest.bounds[kept]
            forest.shares[done], forest.weights[kept] = forest.weights[gone] / weight, weight
            if forest.linkage <= _CENTROID:
                _merge_means(forest, kept, gone, forest.shares[done])
            else:
                _merge_rows(forest, kept, gone, done, scratch)
            done += 1
            forest.changed[kept], forest.changed[gone], forest.bounds[gone] = done, done, np.inf
        _look(forest, kept, done, scratch[0])


@kernel
def _look(forest: _Forest, cluster: int, done: int, scratch: NDArray[np.float32]) -> None:
    if forest.linkage <= _CENTROID:
        row, planes, points, lightness = scratch, forest.planes, forest.points, forest.lightness
        for index in range(0, len(row), LANES):
            squares = squared_distances(planes, index, points, cluster)
            store(row, index, squares / (load(lightness, index) + lightness[cluster]))
        row[cluster] = np.inf
    else:
        row = _current_row(forest, cluster, done, scratch)
    partner = lowest(row, len(row))
    forest.partners[cluster], forest.bounds[cluster], forest.looked[cluster] = partner, row[partner], done


@inlined
def _merge_means(forest: _Forest, kept: int, gone: int, share: float) -> None:
    for axis in range(len(forest.planes)):
        forest.points[kept, axis] += share * (forest.points[gone, axis] - forest.points[kept, axis])
        forest.planes[axis, kept], forest.planes[axis, gone] = forest.points[kept, axis], np.inf
    if forest.linkage == _WARD:
        forest.lightness[kept] = 0.5 / forest.weights[kept]


@inlined
def _merge_rows(forest: _Forest, kept: int, gone: int, done: int, scratch: NDArray[np.float32]) -> None:
    first, second = _current_row(forest, kept, done, scratch[0]), _current_row(forest, gone, done, scratch[1])
    free, linkage, share = forest.free_rows, forest.linkage, forest.shares[done]
    if forest.row_of[gone] >= 0:
        free[free[-1]] = forest.row_of[gone]
        free[-1] += 1
    if forest.row_of[kept] < 0:
        free[-1] -= 1
        forest.row_of[kept] = free[free[-1]]
    merged = forest.rows[forest.row_of[kept]]
    for index in range(len(merged)):  # Written apart from its sources, so that the loop vectorises.
        scratch[2, index] = _link(linkage, first[index], second[index], share)
    for index in range(len(merged)):
        merged[index] = scratch[2, index]
    merged[kept], merged[gone], forest.looked[kept] = np.inf, np.inf, done + 1


@kernel
def _current_row(forest: _Forest, cluster: int, done: int, scratch: NDArray[np.float32]) -> NDArray[np.float32]:
    """The distances from a cluster to all others. A lone point's are worked out afresh, in `scratch`."""
    if forest.row_of[cluster] < 0:
        row, seen = scratch, 0
        distances_from(forest.planes, 0, len(row), forest.points, cluster, row)
        row[cluster] = np.inf
    else:
        row, seen = forest.rows[forest.row_of[cluster]], forest.looked[cluster]
    pairs, shares, linkage = forest.pairs, forest.shares, forest.linkage
    for merge in range(seen, done):
        kept, gone = unsigned(pairs[unsigned(merge), 0]), unsigned(pairs[unsigned(merge), 1])
        row[kept], row[gone] = _link(linkage, row[kept], row[gone], shares[unsigned(merge)]), np.inf
    return row


@inlined
def _link(linkage: int, first: float, second: float, share: float) -> float:
    """The distance to a merged cluster, from those to its parts."""
    if linkage == _AVERAGE:
        return first + share * (second - first) if first < np.inf else first
    return min(first, second) if linkage == _SINGLE else max(first, second)
