"""k-medoids."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.cluster.distinct import Distinct
from segtrack.cluster.inputs import Sample
from segtrack.cluster.results import Clustering
from segtrack.settings import Progress
from segtrack_core.distances import Cloud, nearest_centers
from segtrack_core.k_medoids import swap_medoids
from segtrack_core.seeding import resample, seed_rows

# Swaps are tried on a sample of this size. Time grows with its square, and the medoids come nearer to the best ones.
_SAMPLE, _SAMPLE_PER_CLUSTER = 5000, 20


@dataclass(frozen=True, eq=False)
class KMedoids(Clustering):
    """`centers` are points of the input."""

    medoid_indices: NDArray[np.intp]
    """Their rows."""
    inertia: float
    """The weighted sum of distances, not squared, to the medoids."""


def kmedoids(
    points: ArrayLike,
    n_clusters: int,
    *,
    sample_weight: ArrayLike | None = None,
    random_state: int | None = 0,
    progress: Progress | None = None,
) -> KMedoids:
    """Choose the points that minimise the sum of distances to the nearest of them, by swaps from a k-means++ start.

    Beyond 5,000 distinct points, swaps are judged on a sample. There are fewer clusters if fewer points are distinct.
    """
    sample, random = Sample.of(points, sample_weight), np.random.default_rng(random_state)
    count, distinct = sample.check_count(n_clusters), Distinct.of(sample)
    seeds = seed_rows(*Cloud.of(distinct.points, distinct.weights / distinct.weights.max()), count, random)
    # Seeds come from all points and always join the sample, so that it misses no small distant group.
    others = np.delete(np.arange(len(distinct)), seeds)
    drawn, masses = resample(distinct.weights[others], max(_SAMPLE, count * _SAMPLE_PER_CLUSTER), random)
    rows, weights = np.append(seeds, others[drawn]), np.append(distinct.weights[seeds], masses)
    chosen = swap_medoids(distinct.points[rows], weights, np.arange(len(seeds)), random, progress)
    medoids = np.sort(distinct.rows[rows[chosen]])
    labels, squares = nearest_centers(sample.shrink(sample.points), sample.shrink(sample.points[medoids]))
    if progress:
        progress(1)
    cost = float((np.sqrt(squares) * sample.weights).sum() * sample.scale)
    return KMedoids(labels, sample.points[medoids], medoids, cost)
