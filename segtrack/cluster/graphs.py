"""Spectral clustering."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from segtrack.cluster.centroids import kmeans
from segtrack.cluster.distinct import Distinct
from segtrack.cluster.inputs import Sample, whole_number
from segtrack.cluster.results import Clustering
from segtrack.errors import InputError
from segtrack.settings import Progress
from segtrack_core.binning import group_means
from segtrack_core.distances import Cloud
from segtrack_core.graph_spectra import smoothest_vectors
from segtrack_core.k_means import settle
from segtrack_core.linkages import link_points
from segtrack_core.merge_trees import cut_merges
from segtrack_core.nearest_neighbors import nearest_neighbors
from segtrack_core.neighbors import build_tree
from segtrack_core.threads import stage

_MOST_POINTS, _MOST_ENTRIES = 200_000, 20_000_000  # The second bounds the eigenvectors, and the graph's edges.
# With more clusters than this, a full k-means on as many eigenvectors is slow. Such small clusters are compact, so
# k-means on the points gives a good start, which a few steps on the eigenvectors refine.
_FEW_CLUSTERS, _REFINEMENTS = 32, 2
_STARTS = 2


@dataclass(frozen=True, eq=False)
class Spectral(Clustering):
    n_connected_components: int
    """The separate parts of the graph. If they outnumber the clusters, whole parts were grouped by Ward's linkage."""


def spectral(
    points: ArrayLike,
    n_clusters: int,
    *,
    n_neighbors: int = 10,
    sample_weight: ArrayLike | None = None,
    random_state: int | None = 0,
    progress: Progress | None = None,
) -> Spectral:
    """Cut the graph that links each distinct point to its `n_neighbors` nearest, itself included, where it is weakest.

    The clusters are those of k-means on the graph's smoothest eigenvectors (Ng, Jordan and Weiss, 2001).
    """
    sample, random = Sample.of(points, sample_weight), np.random.default_rng(random_state)
    distinct = Distinct.of(sample)
    count = min(sample.check_count(n_clusters), len(distinct))
    if whole_number(n_neighbors, "n_neighbors") == 1:
        raise InputError("n_neighbors must be at least 2, since a point is its own first neighbour.")
    reach = min(n_neighbors, len(distinct))
    most = min(_MOST_POINTS, _MOST_ENTRIES // max(count, reach))
    distinct.check_size(most, f"Spectral clustering with {count} clusters and {reach} neighbours")
    order = build_tree(distinct.points).order  # Neighbours in space become neighbours in memory.
    rows, weights = distinct.points[order], distinct.weights[order] / distinct.weights.max()
    affinity = _neighbor_graph(rows, weights, reach)
    parts, components = sparse.csgraph.connected_components(affinity, directed=False)
    labels = np.empty(len(rows), np.int32)
    if count == len(rows):
        labels[:] = np.arange(count)
    elif parts >= count:
        merges = link_points(*group_means(rows, weights, components, parts), "ward", progress)
        labels[order] = cut_merges(merges, count)[components]
    else:
        vectors = smoothest_vectors(affinity, components, count, random, stage(progress, 0, 0.8))
        labels[order] = _group_directions(vectors, rows, weights, random)
    if progress:
        progress(1)
    return Spectral(labels[distinct.members()], distinct.means(labels), parts)


def _neighbor_graph(points: NDArray[np.float64], weights: NDArray[np.float64], reach: int) -> sparse.csr_array:
    """A link weighs the geometric mean of its ends, and twice that if each end chose the other."""
    targets, sources = nearest_neighbors(points, reach)[0].ravel(), np.repeat(np.arange(len(points)), reach)
    sources, targets = sources[sources != targets], targets[sources != targets]
    strengths = np.sqrt(weights[sources] * weights[targets])
    chosen = sparse.csr_array((strengths, (sources, targets)), (len(points), len(points)))
    return chosen + chosen.T


def _group_directions(
    vectors: NDArray[np.float64], points: NDArray[np.float64], weights: NDArray[np.float64], random: np.random.Generator
) -> NDArray[np.int32]:
    directions = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.finfo(float).tiny)
    count, seed = vectors.shape[1], int(random.integers(1 << 32))
    if count <= _FEW_CLUSTERS:
        return kmeans(directions, count, sample_weight=weights, n_init=_STARTS, random_state=seed).labels
    cloud = Cloud.of(directions, weights)
    labels = kmeans(points, count, sample_weight=weights, random_state=seed).labels
    for _ in range(_REFINEMENTS):
        labels = settle(cloud, group_means(directions, weights, labels, count)[0])[1][: len(points)]
    return labels
