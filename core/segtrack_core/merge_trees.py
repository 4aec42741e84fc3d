"""Trees held as a list of merges. Each merge is a pair of points, one from each of the clusters that it joins."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel
from segtrack_core.union_find import find, linked_sets, unite


class MergeTree(NamedTuple):
    pairs: NDArray[np.int32]
    """(n - 1, 2), from the leaves to the root."""
    heights: NDArray[np.float64]


def cut_merges(merges: MergeTree, count: int) -> NDArray[np.int32]:
    """Each point's cluster once `count` clusters are left."""
    leaves = len(merges.pairs) + 1
    return linked_sets(leaves, merges.pairs[: leaves - count])[0]


def linkage_matrix(merges: MergeTree) -> NDArray[np.float64]:
    """SciPy's format: each row holds two nodes, their distance and their number of leaves."""
    matrix, parents = np.empty((len(merges.pairs), 4)), np.arange(len(merges.pairs) + 1, dtype=np.int32)
    matrix[:, 2] = merges.heights
    _name_nodes(merges.pairs, parents, parents.copy(), np.ones_like(parents), matrix)
    return matrix


@kernel
def _name_nodes(
    pairs: NDArray[np.int32],
    parents: NDArray[np.int32],
    nodes: NDArray[np.int32],
    sizes: NDArray[np.int32],
    matrix: NDArray[np.float64],
) -> None:
    for merge in range(len(pairs)):
        first, second = find(parents, pairs[merge, 0]), find(parents, pairs[merge, 1])
        matrix[merge, 0], matrix[merge, 1] = min(nodes[first], nodes[second]), max(nodes[first], nodes[second])
        root = unite(parents, first, second)
        nodes[root], sizes[root] = len(parents) + merge, sizes[first] + sizes[second]
        matrix[merge, 3] = sizes[root]
