"""The methods that build a whole tree of clusters: AGNES from the points up, and DIANA from the top down."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.cluster.distinct import Distinct
from segtrack.cluster.inputs import Sample, one_of
from segtrack.cluster.results import Clustering
from segtrack.settings import Progress
from segtrack_core.division import divide
from segtrack_core.linkages import BY_MEANS, LINKAGES, link_points
from segtrack_core.merge_trees import MergeTree, cut_merges, linkage_matrix

_MOST_BY_MEANS = 100_000  # Memory is linear, so only time sets this limit.
_MOST_BY_PAIRS = 20_000


@dataclass(frozen=True, eq=False)
class Hierarchy(Clustering):
    _distinct: Distinct = field(repr=False)
    _members: NDArray[np.int32] = field(repr=False)
    _merges: MergeTree = field(repr=False)

    @cached_property
    def tree(self) -> NDArray[np.float64]:
        """SciPy's linkage matrix, with a leaf for every point. Repeated and weightless points join at height 0."""
        rows, (pairs, heights) = self._distinct.rows, self._merges
        copies = np.delete(np.arange(len(self._members)), rows)
        pairs = np.vstack([np.column_stack([rows[self._members[copies]], copies]), rows[pairs]]).astype(np.int32)
        return linkage_matrix(MergeTree(pairs, np.append(np.zeros(len(copies)), heights * self._distinct.sample.scale)))

    def cut(self, n_clusters: int) -> Hierarchy:
        """The same tree, cut into another number of clusters. Cuts nest."""
        return _cut(self._distinct, self._members, self._merges, self._distinct.sample.check_count(n_clusters))


def agnes(
    points: ArrayLike,
    n_clusters: int,
    *,
    linkage: str = "ward",
    sample_weight: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Hierarchy:
    """Merge the two nearest clusters again and again, by "ward", "centroid", "single", "complete" or "average" linkage.

    The first two take up to 100,000 distinct points, and the others 20,000.
    """
    sample, by_means = Sample.of(points, sample_weight), one_of(linkage, "linkage", LINKAGES) in BY_MEANS
    count, distinct = sample.check_count(n_clusters), Distinct.of(sample)
    distinct.check_size(_MOST_BY_MEANS if by_means else _MOST_BY_PAIRS, f"AGNES with {linkage} linkage")
    return _cut(distinct, distinct.members(), link_points(distinct.points, distinct.weights, linkage, progress), count)


def diana(
    points: ArrayLike, n_clusters: int, *, sample_weight: ArrayLike | None = None, progress: Progress | None = None
) -> Hierarchy:
    """Split the widest cluster again and again: its most remote point leaves, and those nearer to the leavers follow.

    Heights in the tree are diameters. It takes up to 20,000 distinct points.
    """
    sample = Sample.of(points, sample_weight)
    count, distinct = sample.check_count(n_clusters), Distinct.of(sample)
    distinct.check_size(_MOST_BY_PAIRS, "DIANA")
    return _cut(distinct, distinct.members(), divide(distinct.points, distinct.weights, progress), count)


def _cut(distinct: Distinct, members: NDArray[np.int32], merges: MergeTree, count: int) -> Hierarchy:
    labels = cut_merges(merges, min(count, len(distinct)))
    return Hierarchy(labels[members], distinct.means(labels), distinct, members, merges)
