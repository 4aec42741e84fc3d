"""Mean shift over weighted points in any number of dimensions (Cheng, 1995)."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from segtrack_core.binning import bin_points
from segtrack_core.compiler import inlined, kernel
from segtrack_core.distances import as_lanes, squared_distances
from segtrack_core.lanes import LANES, bits, load, lowest_bit, maximum, splat, store, total
from segtrack_core.neighbors import Tree, build_tree, leaves_near, search_buffer
from segtrack_core.profiles import weigh
from segtrack_core.threads import Progress, map_ranges, stage

# In bandwidths. Points within a cell of this size travel as one, and a path ends where it passes this close to a
# denser point, whose mode it takes. Smaller is slower, and truer at the edges of the basins.
GRAIN = 0.2
_SETTLED = 1e-3
_MOST_STEPS = 300
_CHUNK = 256


def seek_modes(
    points: NDArray[np.floating],
    weights: NDArray[np.integer | np.floating],
    bandwidth: float,
    profile: int,
    progress: Progress | None = None,
) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
    """The modes, densest first, and the row of the one that each point climbs to.

    A mode within one bandwidth of a denser one is merged into it. Weights must be positive.
    """
    origin = points.mean(0, dtype=np.float64)
    # With few dimensions a window holds few cells, and their graininess would add false modes.
    bins = bin_points((points - origin) / bandwidth, weights, GRAIN * min(points.shape[1] / 3, 1) ** 2)
    tree, count = build_tree(bins.points), len(bins.points)
    positions = tree.planes[:, :count].T.copy()
    leaders = np.arange(count, dtype=np.int32)
    starting, final = np.zeros((2, tree.planes.shape[1]), np.float32)
    climb = partial(_climb, tree, as_lanes(bins.weights[tree.order]), profile, positions, leaders)
    # The first step finds every point's density, which the later ones need in order to choose leaders.
    map_ranges(partial(climb, 1, final, starting), count, _CHUNK, stage(progress, 0, 0.3))
    map_ranges(partial(climb, _MOST_STEPS, starting, final), count, _CHUNK, stage(progress, 0.3, 1))
    while not np.array_equal(farther := leaders[leaders], leaders):
        leaders = farther

    peaks = np.flatnonzero(leaders == np.arange(count))
    peaks = peaks[np.argsort(-final[peaks], kind="stable")]
    kept, merged = np.unique(_suppress(build_tree(positions[peaks]), positions[peaks]), return_inverse=True)
    peak_labels, bin_labels = np.empty((2, count), np.int32)
    peak_labels[peaks] = merged
    bin_labels[tree.order] = peak_labels[leaders]
    return positions[peaks[kept]] * np.float64(bandwidth) + origin, bin_labels[bins.members]


@kernel
def _climb(
    tree: Tree,
    weights: NDArray[np.float32],
    profile: int,
    positions: NDArray[np.float32],
    leaders: NDArray[np.int32],
    steps: int,
    known_densities: NDArray[np.float32],
    densities: NDArray[np.float32],
    start: int,
    stop: int,
) -> None:
    found, sums = search_buffer(tree), np.empty((len(tree.planes), LANES), np.float32)
    for path in range(start, stop):
        for _ in range(steps):
            moved, densities[path], leaders[path] = _step(
                tree, weights, profile, known_densities, positions, path, found, sums
            )
            if moved < _SETTLED**2 or leaders[path] != path:
                break


@inlined
def _step(
    tree: Tree,
    weights: NDArray[np.float32],
    profile: int,
    known_densities: NDArray[np.float32],
    positions: NDArray[np.float32],
    path: int,
    found: NDArray[np.int32],
    sums: NDArray[np.float32],
) -> tuple[float, float, int]:
    """Shift one position. Returns the squared step, the density before it, and the point to follow from here."""
    mass = density = splat(np.float32(0))
    for axis in range(len(sums)):
        store(sums, axis * LANES, mass)
    leader, closest = path, GRAIN**2
    head, tail = leaves_near(tree, positions, positions, path, 1.0, found)
    for leaf in range(head, tail):
        index = found[leaf]
        distance = squared_distances(tree.planes, index, positions, path)
        weight = weigh(profile, distance) * load(weights, index)
        mass += weight
        density += weight * maximum(1 - distance, 0)
        for axis in range(len(sums)):
            offset = load(tree.planes, axis * tree.planes.shape[1] + index) - positions[path, axis]
            store(sums, axis * LANES, load(sums, axis * LANES) + weight * offset)
        candidates = bits((distance < closest) & (load(known_densities, index) > known_densities[path]))
        while candidates:
            other, gap = index + lowest_bit(candidates), 0.0
            for axis in range(len(sums)):
                gap += (tree.planes[axis, other] - positions[path, axis]) ** 2
            if gap < closest:
                leader, closest = other, gap
            candidates &= candidates - 1
    moved = 0.0
    for axis in range(len(sums)):
        shift = total(load(sums, axis * LANES)) / max(total(mass), 1e-30)
        positions[path, axis] += shift
        moved += shift * shift
    return moved, total(density), leader


@kernel
def _suppress(tree: Tree, peaks: NDArray[np.float32]) -> NDArray[np.int32]:
    """For each peak, the first one within a bandwidth of it that was not itself claimed."""
    owners, found = np.full(len(peaks), -1, np.int32), search_buffer(tree)
    for peak in range(len(peaks)):
        if owners[peak] >= 0:
            continue
        head, tail = leaves_near(tree, peaks, peaks, peak, 1.0, found)
        for leaf in range(head, tail):
            near = bits(squared_distances(tree.planes, found[leaf], peaks, peak) <= 1)
            while near:
                other = tree.order[found[leaf] + lowest_bit(near)]
                if owners[other] < 0:
                    owners[other] = peak
                near &= near - 1
    return owners
