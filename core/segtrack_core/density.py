"""DBSCAN over weighted points (Ester, Kriegel, Sander and Xu, 1996). No neighbourhood is stored."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel
from segtrack_core.distances import squared_distances
from segtrack_core.lanes import LANES, bits, load, lowest_bit, splat, total, where
from segtrack_core.neighbors import FAR, Tree, build_tree, leaves_near, search_buffer
from segtrack_core.threads import Progress, map_ranges, stage
from segtrack_core.union_find import find, number_sets, unite

_LEAVES_PER_TASK = 512


class _Scene(NamedTuple):
    """The tree narrows a search in single precision, with room to spare. Double precision then decides."""

    tree: Tree
    lows: NDArray[np.float32]
    highs: NDArray[np.float32]
    """The corners of each leaf."""
    reach: float
    planes: NDArray[np.float64]
    rows: NDArray[np.float64]
    limit: float
    """The square of eps."""


def dbscan(
    points: NDArray[np.floating],
    weights: NDArray[np.number],
    eps: float,
    min_weight: float,
    progress: Progress | None = None,
) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
    """Each point's cluster, or -1 for noise, and whether it is a core point.

    Clusters are numbered by their first core point, and a border point joins the lowest that reaches it.
    """
    scene = _scene(points, eps)
    count, order, leaves = len(points), scene.tree.order, len(scene.lows)
    masses, parents = np.zeros(leaves * LANES), np.full(leaves * LANES, -1, np.int32)
    masses[:count] = weights[order]
    find_cores = partial(_find_cores, scene, masses, float(min_weight), count, parents)
    map_ranges(find_cores, leaves, _LEAVES_PER_TASK, stage(progress, 0, 0.4))

    # Pieces of the tree are joined up at the same time, as they share no point, and then to each other.
    piece = max(leaves // 4 + 1, _LEAVES_PER_TASK)
    reaching = map_ranges(
        lambda start, stop: (_connect(scene, parents, np.arange(start, stop), 0, stop * LANES), stop * LANES),
        leaves,
        piece,
        stage(progress, 0.4, 0.8),
    )
    for outer_leaves, end in reaching:
        _connect(scene, parents, outer_leaves, end, len(parents))

    firsts, cores = np.full(number_sets(parents), count, np.int32), parents[:count] >= 0
    np.minimum.at(firsts, parents[:count][cores], order[cores])
    clusters = np.append(firsts.argsort().argsort(), -1).astype(np.int32)[parents]
    labels, is_core = np.empty(count, np.int32), np.empty(count, np.bool_)
    map_ranges(partial(_label, scene, clusters, labels), leaves, _LEAVES_PER_TASK, stage(progress, 0.8, 1))
    is_core[order] = cores
    return labels, is_core


def _scene(points: NDArray[np.floating], eps: float) -> _Scene:
    centered = points - points[0].astype(np.float64)
    extent = float(np.abs(centered).max()) or 1.0
    tree = build_tree(centered / extent)
    rows = np.full(tree.planes.shape[::-1], np.nan)  # Padding is near nothing.
    rows[: len(points)] = points.take(tree.order, axis=0)
    leaves = slice(tree.first_leaf, tree.first_leaf + len(rows) // LANES)
    reach = min((eps / extent + 1e-6 * points.shape[1] ** 0.5) * 1.001, FAR / 1e3) ** 2
    lows, highs = tree.lows[:, leaves].T.copy(), tree.highs[:, leaves].T.copy()
    return _Scene(tree, lows, highs, reach, rows.T.copy(), rows, float(eps) * float(eps))


@inlined
def _near(scene: _Scene, index: int, point: int) -> object:
    return squared_distances(scene.planes, index, scene.rows, point) <= scene.limit


@kernel
def _find_cores(
    scene: _Scene,
    weights: NDArray[np.float64],
    min_weight: float,
    count: int,
    parents: NDArray[np.int32],
    start: int,
    stop: int,
) -> None:
    """Make each core point a set of its own."""
    found = search_buffer(scene.tree)
    for leaf in range(start, stop):
        own, head, tail = leaf * LANES, 0, 0
        for point in range(own, min(own + LANES, count)):
            mass = total(where(_near(scene, own, point), load(weights, own), 0))
            if mass < min_weight and tail == 0:
                head, tail = leaves_near(scene.tree, scene.lows, scene.highs, leaf, scene.reach, found)
            masses = splat(0.0)
            for other in range(head, tail if mass < min_weight else 0):
                masses += where(_near(scene, found[other], point), load(weights, found[other]), 0)
                if other % 4 == 0 and total(masses) >= min_weight:
                    break
            if max(mass, total(masses)) >= min_weight:
                parents[point] = point


@kernel
def _connect(
    scene: _Scene, parents: NDArray[np.int32], leaves: NDArray[np.int64], start: int, stop: int
) -> NDArray[np.int64]:
    """Join the core points of `leaves` to later ones from `start` to `stop`. Returns the leaves that reach farther."""
    found, reaching = search_buffer(scene.tree), 0
    for leaf in leaves:
        own = leaf * LANES
        cores = bits(load(parents, own) >= 0)
        if cores == 0:
            continue
        head, tail = leaves_near(scene.tree, scene.lows, scene.highs, leaf, scene.reach, found)
        leaves[reaching] = leaf
        reaching += found[tail - 1] >= stop
        for other in range(head, tail):
            index = found[other]
            if max(own, start) <= index < stop:
                root = find(parents, own + lowest_bit(cores))
                # Where all of both leaves are known to be one set, as they soon are in a dense spot, there is no work.
                if _apart(parents, own, root) | _apart(parents, index, root):
                    _join_leaves(scene, parents, own, cores, index)
    return leaves[:reaching]


@inlined
def _apart(parents: NDArray[np.int32], index: int, root: int) -> int:
    """The core points of a leaf that do not point straight at `root`."""
    return bits(load(parents, index) >= 0) & ~bits(load(parents, index) == root)


@inlined
def _join_leaves(scene: _Scene, parents: NDArray[np.int32], own: int, cores: int, index: int) -> None:
    while cores:
        point = own + lowest_bit(cores)
        root = parents[point] = find(parents, point)
        apart = _apart(parents, index, root)
        neighbors = apart & bits(_near(scene, index, point)) if apart else 0
        while neighbors:
            root = unite(parents, root, index + lowest_bit(neighbors))
            parents[index + lowest_bit(neighbors)] = root
            neighbors &= neighbors - 1
        cores &= cores - 1


@kernel
def _label(scene: _Scene, clusters: NDArray[np.int32], labels: NDArray[np.int32], start: int, stop: int) -> None:
    found = search_buffer(scene.tree)
    for leaf in range(start, stop):
        head = tail = 0
        for point in range(leaf * LANES, min((leaf + 1) * LANES, len(labels))):
            label = clusters[point]
            if label < 0 and tail == 0:
                head, tail = leaves_near(scene.tree, scene.lows, scene.highs, leaf, scene.reach, found)
            for other in range(head, tail if label < 0 else 0):
                theirs = load(clusters, found[other])
                lower = bits(theirs >= 0) & (bits(theirs < label) if label >= 0 else -1)
                lower = lower & bits(_near(scene, found[other], point)) if lower else 0
                while lower:
                    cluster = clusters[found[other] + lowest_bit(lower)]
                    label, lower = cluster if label < 0 else min(label, cluster), lower & (lower - 1)
            labels[scene.tree.order[point]] = label
