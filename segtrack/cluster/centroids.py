"""k-means."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from segtrack.cluster.inputs import Sample, positive_number, whole_number
from segtrack.cluster.results import Clustering
from segtrack.settings import Progress
from segtrack_core.distances import Cloud
from segtrack_core.k_means import k_means, mini_batch, settle
from segtrack_core.lloyd import Lloyd
from segtrack_core.seeding import resample
from segtrack_core.threads import stage

# Seeding and moving centres use a sample of this many points for each cluster. More is slower, and finds rarer groups.
_SAMPLE_PER_CLUSTER = 400


@dataclass(frozen=True, eq=False)
class KMeans(Clustering):
    inertia: float
    """The weighted sum of squared distances to the centres."""


def kmeans(
    points: ArrayLike,
    n_clusters: int,
    *,
    sample_weight: ArrayLike | None = None,
    n_init: int = 1,
    max_iter: int = 300,
    tol: float = 1e-4,
    batch_size: int | None = None,
    random_state: int | None = 0,
    progress: Progress | None = None,
) -> KMeans:
    """Find the centres that minimise the sum of squared distances, from `n_init` k-means++ starts.

    Iteration stops when it cuts that sum by less than the share `tol`. With `batch_size`, it instead takes up to
    `max_iter` random batches. No cluster is empty, so there are fewer than asked for if fewer points are distinct.
    """
    sample, random = Sample.of(points, sample_weight), np.random.default_rng(random_state)
    count, starts = sample.check_count(n_clusters), whole_number(n_init, "n_init")
    steps, tolerance = whole_number(max_iter, "max_iter"), positive_number(tol, "tol", or_zero=True)
    size = None if batch_size is None else whole_number(batch_size, "batch_size")
    results = (
        fit_centers(
            sample, count, random, steps, tolerance, size, stage(progress, start / starts, (start + 1) / starts)
        )
        for start in range(starts)
    )
    return min(results, key=lambda result: result.inertia)


def fit_centers(
    sample: Sample,
    count: int,
    random: np.random.Generator,
    steps: int,
    tolerance: float,
    batch_size: int | None = None,
    progress: Progress | None = None,
) -> KMeans:
    cloud, points = sample.cloud, sample.cloud.planes.T[: len(sample)]
    # Far points are drawn more often, and weigh less, so that a small distant group is not missed.
    spread = np.einsum("ij,ij->j", cloud.planes, cloud.planes)[: len(sample)]
    boost = 1 + spread / (np.average(spread, weights=sample.weights) or 1)
    rows, masses = resample(cloud.weights[: len(sample)] * boost, count * _SAMPLE_PER_CLUSTER, random)
    coreset = Cloud.of(points[rows], masses / boost[rows])
    centers = k_means(coreset, count, random, steps, tolerance, stage(progress, 0, 0.5)).centers
    # A sample can hold fewer distinct points than the whole. These copies start empty, and `settle` places them.
    centers = centers[np.arange(count) % len(centers)]
    if batch_size:
        centers = mini_batch(points, sample.weights, centers, batch_size, steps, random).astype(np.float32)
    else:
        centers = Lloyd(cloud, count, steps, tolerance).run(centers, stage(progress, 0.5, 1)).centers
    centers, labels, error = settle(cloud, centers)
    if progress:
        progress(1)
    return KMeans(labels[: len(sample)], sample.restore(centers), error * sample.scale**2 * sample.weights.max())
