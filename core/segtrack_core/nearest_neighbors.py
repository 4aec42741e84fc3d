"""The k nearest neighbours of points, from the tree."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel
from segtrack_core.distances import squared_distances
from segtrack_core.lanes import LANES, bits, lowest_bit, store
from segtrack_core.neighbors import Tree, build_tree, leaves_near, search_buffer
from segtrack_core.threads import map_ranges


def nearest_neighbors(
    points: NDArray[np.floating], count: int, rows: NDArray[np.integer] | None = None
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The rows of the `count` points nearest to each of `rows` (default: all), and their squared distances.

    They are sorted by distance, and a point is its own neighbour. `count` is at most the number of points.
    """
    tree = build_tree(points)
    places = np.empty_like(tree.order)
    places[tree.order] = np.arange(len(points))
    places = places if rows is None else places[rows]
    neighbors, distances = np.empty((len(places), count), np.int32), np.empty((len(places), count), np.float32)
    search = partial(_search, tree, tree.planes[:, places].T.copy(), places, neighbors, distances)
    map_ranges(search, len(places), 256)
    return neighbors, distances


@kernel
def _search(
    tree: Tree,
    queries: NDArray[np.float32],
    places: NDArray[np.int32],
    neighbors: NDArray[np.int32],
    distances: NDArray[np.float32],
    start: int,
    stop: int,
) -> None:
    found, scratch = search_buffer(tree), np.empty(LANES, np.float32)
    span = 2 * LANES * (neighbors.shape[1] // LANES + 1)
    for query in range(start, stop):
        for rank in range(neighbors.shape[1]):
            distances[query, rank] = np.inf
        # The leaves around the query's own bound its search.
        first = max(min(places[query] - span // 2, len(tree.order) - span), 0) // LANES * LANES
        end = min(first + span + LANES, tree.planes.shape[1])
        for index in range(first, end, LANES):
            _offer(tree, index, queries, query, scratch, neighbors, distances)
        head, tail = leaves_near(tree, queries, queries, query, distances[query, -1], found)
        for leaf in range(head, tail):
            if not first <= found[leaf] < end:
                _offer(tree, found[leaf], queries, query, scratch, neighbors, distances)


@inlined
def _offer(
    tree: Tree,
    index: int,
    queries: NDArray[np.float32],
    query: int,
    scratch: NDArray[np.float32],
    neighbors: NDArray[np.int32],
    distances: NDArray[np.float32],
) -> None:
    """Sort the nearer points of a leaf into one query's list."""
    lanes = squared_distances(tree.planes, index, queries, query)
    store(scratch, 0, lanes)
    nearer = bits(lanes < distances[query, -1])
    while nearer:
        lane, rank = lowest_bit(nearer), neighbors.shape[1] - 1
        if scratch[lane] < distances[query, rank] and index + lane < len(tree.order):
            while rank > 0 and distances[query, rank - 1] > scratch[lane]:
                distances[query, rank], neighbors[query, rank] = distances[query, rank - 1], neighbors[query, rank - 1]
                rank -= 1
            distances[query, rank], neighbors[query, rank] = scratch[lane], tree.order[index + lane]
        nearer &= nearer - 1
