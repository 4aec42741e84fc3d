"""The region tree: mean-shift regions, merged in the order that a small fitted network finds most natural."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from segtrack_core.agglomeration import Merges, agglomerate, spanning_merges
from segtrack_core.merge_features import Describer
from segtrack_core.nearest_neighbors import nearest_neighbors
from segtrack_core.network import Network, evaluate
from segtrack_core.region_graph import Cues, RegionGraph, build_graph
from segtrack_core.regions import relabel
from segtrack_core.threads import map_ranges

WEIGHTS = Path(__file__).with_name("merging.npz")

# Levels are the log-odds that people would draw a border. The middle detail cuts where regions best match theirs.
MIDDLE_LEVEL = -0.4
_LEVELS_PER_LOGIT = 1.5  # Higher makes the detail's middle range cover more of the tree.


@dataclass(frozen=True, eq=False)
class RegionTree:
    leaves: NDArray[np.int32]
    """(H, W): the mean-shift regions."""
    count: int
    merges: Merges

    def merges_at(self, detail: float) -> int:
        if detail in (0, 1):
            return 0 if detail else len(self.merges.levels)
        level = MIDDLE_LEVEL - _LEVELS_PER_LOGIT * math.log(detail / (1 - detail))
        return int(np.searchsorted(self.merges.levels, level))

    def merges_for(self, n_regions: int) -> int:
        return min(max(self.count - n_regions, 0), len(self.merges.levels))

    def cut(self, merges: int) -> NDArray[np.int32]:
        groups, labels = self.merges.groups(self.count, merges), self.leaves.copy()
        map_ranges(lambda top, bottom: relabel(labels[top:bottom].ravel(), groups), len(labels), 512)
        return labels


@functools.cache
def load_network(path: Path) -> Network:
    with np.load(path) as arrays:
        return Network(*(np.ascontiguousarray(arrays[name], np.float32) for name in Network._fields))


def grow_tree(cues: Cues, leaves: NDArray[np.int32], count: int) -> RegionTree:
    graph, network = build_graph(leaves, count, cues), load_network(WEIGHTS)
    return RegionTree(leaves, count, agglomerate(graph, leaves.size, lambda features, *_: evaluate(network, features)))


def border_costs(graph: RegionGraph, pixels: int) -> NDArray[np.float32]:
    """The level of each border by itself, before any merge."""
    return evaluate(load_network(WEIGHTS), Describer(graph, pixels)(graph, np.arange(len(graph.ends))))


def color_tree(leaves: NDArray[np.int32], colors: NDArray[np.floating], sizes: NDArray[np.number]) -> RegionTree:
    """For clusters of colour alone. All are kept down to the middle detail; then near and small ones merge first."""
    count = len(colors)
    near = nearest_neighbors(colors, min(count, 8))[0] if count else np.empty((0, 0), np.int32)
    # A link to the first cluster keeps far-flung groups within the one tree.
    others = np.pad(near, ((0, 0), (1, 0)))
    first, second = np.repeat(np.arange(count), others.shape[1]), others.ravel()
    costs = ((colors[first] - colors[second]) ** 2).sum(1) / (1 / sizes[first] + 1 / sizes[second])
    links = spanning_merges(count, np.stack([first, second], axis=1), costs).links
    levels = MIDDLE_LEVEL + 3 * np.log(count / np.arange(count - 1, 0, -1)) / math.log(count + 2)
    return RegionTree(leaves, count, Merges(links, levels.astype(np.float32)))
