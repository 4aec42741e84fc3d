"""Merging regions into a tree, in rounds: price the borders that changed, then remove the cheapest few."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel
from segtrack_core.merge_features import Describer
from segtrack_core.region_graph import AREA, RegionGraph, contract, pair_table
from segtrack_core.union_find import linked_sets, unite

# The share of the borders that a round may remove. Lower follows the best order more closely, in more rounds.
_ROUND_SHARE = 0.08
_CROWD = 60_000  # Beyond this many borders, regions are specks whose order matters little, and rounds take more.
# A region may take in several small ones in a round, until it has grown by this share and its costs are outdated.
_GROWTH = 0.2

type Pricing = Callable[[NDArray[np.float32], NDArray[np.int32], NDArray[np.int32]], NDArray[np.float32]]
"""Gives costs from the borders' features. For fitting, it is also told their ends, and each region's root."""


class Merges(NamedTuple):
    """A spanning forest of the regions, by rising level. Any first few of its links give connected regions."""

    links: NDArray[np.int32]
    """(m, 2): a region from each of the two groups that merge."""
    levels: NDArray[np.float32]

    def groups(self, count: int, merges: int) -> NDArray[np.int32]:
        """Each of `count` regions' group after so many merges, numbered in the order of their first regions."""
        return linked_sets(count, self.links[:merges])[0]


def agglomerate(graph: RegionGraph, pixels: int, price: Pricing) -> Merges:
    """Merge until no border is left. Overwrites the graph."""
    count, describe = len(graph.regions), Describer(graph, pixels)
    roots, heights = np.arange(count, dtype=np.int32), np.full(count, -np.inf, np.float32)
    links, levels, done = np.empty((count, 2), np.int32), np.empty(count, np.float32), 0
    costs, stale = np.empty(len(graph.ends), np.float32), np.ones(len(graph.ends), np.bool_)
    while len(costs):
        rows = np.flatnonzero(stale)
        costs[rows] = price(describe(graph, rows), graph.ends[rows], roots)
        offered = max(int(_ROUND_SHARE * len(costs)) + 1, (len(costs) - _CROWD) // 2)
        cheapest = np.argsort(costs, kind="stable")[:offered]
        done += _merge_round(graph, costs, cheapest, roots, heights, links[done:], levels[done:])
        kept = contract(graph, roots, pair_table(len(costs)), stale, costs)
        graph = RegionGraph(graph.regions, graph.borders[:kept], graph.ends[:kept])
        costs, stale = costs[:kept], stale[:kept]
    order = np.argsort(levels[:done], kind="stable")
    return Merges(links[order], levels[order])


def spanning_merges(count: int, links: NDArray[np.int32], levels: NDArray[np.floating]) -> Merges:
    """Kruskal's algorithm, for links whose levels are known beforehand."""
    order = np.argsort(levels, kind="stable")
    order = order[linked_sets(count, links[order])[1]]
    return Merges(links[order].astype(np.int32), levels[order].astype(np.float32))


@kernel
def meeting_levels(
    links: NDArray[np.int32], levels: NDArray[np.float32], count: int, pairs: NDArray[np.int32]
) -> NDArray[np.float32]:
    """The level at which each pair of different regions is first in one group; the highest, if it never is."""
    # Joining by size, with no shortcuts, keeps paths short and leaves each step marked with its merge.
    parents, sizes, steps = np.empty(count, np.int32), np.ones(count, np.int32), np.full(count, len(links), np.int32)
    for link in range(len(links)):
        first, second = links[link, 0], links[link, 1]
        while min(steps[first], steps[second]) < link:
            first, second = (parents[first], second) if steps[first] < link else (first, parents[second])
        small, large = (first, second) if sizes[first] < sizes[second] else (second, first)
        parents[small], steps[small], sizes[large] = large, link, sizes[large] + sizes[small]
    found = np.zeros(len(pairs), np.float32)
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        while first != second and len(links):
            first, second = (first, second) if steps[first] < steps[second] else (second, first)
            found[pair] = levels[min(steps[first], len(links) - 1)]
            first = parents[first] if steps[first] < len(links) else second
    return found


@kernel
def _merge_round(
    graph: RegionGraph,
    costs: NDArray[np.float32],
    cheapest: NDArray[np.int64],
    roots: NDArray[np.int32],
    heights: NDArray[np.float32],
    links: NDArray[np.int32],
    levels: NDArray[np.float32],
) -> int:
    """Returns how many merges were made. A merge is never lower than those that made its two groups."""
    gained, count = np.zeros(len(roots), np.float32), 0
    for border in cheapest:
        first, second = graph.ends[border, 0] + 0, graph.ends[border, 1] + 0
        small, large = (first, second) if graph.regions[first, AREA] < graph.regions[second, AREA] else (second, first)
        if gained[small] > 0 or gained[large] > _GROWTH * graph.regions[large, AREA]:
            continue
        gained[small], gained[large] = np.inf, gained[large] + graph.regions[small, AREA]
        level = max(costs[border], heights[small], heights[large])
        links[count, 0], links[count, 1], levels[count] = first, second, level
        heights[large] = heights[unite(roots, first, second)] = level
        count += 1
    for region in range(len(roots)):
        roots[region] = roots[roots[region]]
    return count
