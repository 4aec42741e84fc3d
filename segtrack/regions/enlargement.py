"""The tree of a large image: that of a reduced copy, with the full-size regions as its leaves.

What people see as one region does not depend on the resolution, so merging needs only the reduced copy.
"""

import numpy as np
from numpy.typing import NDArray

from segtrack.labels import mean_colors
from segtrack.regions.tree import MIDDLE_LEVEL, RegionTree
from segtrack_core.agglomeration import meeting_levels, spanning_merges
from segtrack_core.color_spaces import LAB, to_points
from segtrack_core.region_statistics import region_geometry, touching_pairs
from segtrack_core.union_find import linked_sets

_STRAY_SHARE = 0.25  # A piece that holds less of its reduced region than this was cut off from it by the enlarging.
_LOWEST_LEVEL, _HIGHEST_LEVEL = -9, MIDDLE_LEVEL - 0.5  # Of merges within one reduced region.


def enlarge_tree(
    reduced: RegionTree, image: NDArray[np.uint8], leaves: NDArray[np.int32], owners: NDArray[np.int32]
) -> RegionTree:
    """`owners` holds the reduced region that each leaf lies in, or -1."""
    count = len(owners)
    links, areas = touching_pairs(leaves, count), region_geometry(leaves, count)[:, 4]
    colors = to_points(mean_colors(leaves, count, image), LAB)
    contrasts = np.linalg.norm(colors[links[:, 0]] - colors[links[:, 1]], axis=1)
    owners = _adopt_strays(owners, areas, links, contrasts)
    ends = owners[links]
    # Within a reduced region, what is large and stands out stays apart the longest.
    salience = contrasts * (areas[links].min(1) * (reduced.leaves.size / leaves.size)) ** 0.25
    levels = np.minimum(_LOWEST_LEVEL + 1.8 * np.log1p(salience), _HIGHEST_LEVEL)
    across = (ends[:, 0] != ends[:, 1]) & (ends.min(1) >= 0)
    levels[across] = meeting_levels(*reduced.merges, reduced.count, ends[across])
    return RegionTree(leaves, count, spanning_merges(count, links, levels))


def _adopt_strays(
    owners: NDArray[np.int32], areas: NDArray[np.int64], links: NDArray[np.int32], contrasts: NDArray[np.floating]
) -> NDArray[np.int32]:
    """Give each stray piece to its most similar neighbour, or it would stay as a speck in the coarsest cuts."""
    inner = owners[links[:, 0]] == owners[links[:, 1]]
    pieces = linked_sets(len(owners), links[inner])[0]
    stray = np.bincount(pieces, areas)[pieces] < _STRAY_SHARE * np.bincount(owners + 1, areas)[owners + 1]
    piece_owners = np.full(len(owners), -1, np.int32)
    piece_owners[pieces[~stray]] = owners[~stray]
    order = np.argsort(contrasts, kind="stable")
    sides = pieces[np.hstack([links[order], links[order, ::-1]]).reshape(-1, 2)]
    while True:
        sides = sides[piece_owners[sides[:, 0]] < 0]
        offers = sides[piece_owners[sides[:, 1]] >= 0]
        if len(offers) == 0:
            return piece_owners[pieces]
        adopted, best = np.unique(offers[:, 0], return_index=True)
        piece_owners[adopted] = piece_owners[offers[best, 1]]
