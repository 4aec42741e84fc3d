"""The methods that find the number of clusters from the density of the points: DBSCAN and mean shift."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.cluster.curves import knee
from segtrack.cluster.inputs import Sample, one_of, positive_number
from segtrack.cluster.results import Clustering
from segtrack.settings import Progress
from segtrack_core import density
from segtrack_core.binning import distinct_points, group_means
from segtrack_core.distances import nearest_centers
from segtrack_core.mode_seeking import seek_modes
from segtrack_core.nearest_neighbors import nearest_neighbors
from segtrack_core.profiles import PROFILES
from segtrack_core.seeding import resample

_PROBES = 500  # Points at which distances are measured to suggest a radius.


@dataclass(frozen=True, eq=False)
class Dbscan(Clustering):
    is_core: NDArray[np.bool_] = field(repr=False)
    eps: float


@dataclass(frozen=True, eq=False)
class MeanShift(Clustering):
    """`centers` are the modes, densest first."""

    bandwidth: float


def dbscan(
    points: ArrayLike,
    eps: float | None = None,
    min_samples: float = 5,
    *,
    sample_weight: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Dbscan:
    """Join the points that have a weight of `min_samples`, their own included, within the distance `eps`.

    The result is exact, and memory is linear. `eps` defaults to `suggest_eps`.
    """
    sample, least = Sample.of(points, sample_weight), positive_number(min_samples, "min_samples")
    radius = suggest_eps(points, least, sample_weight=sample_weight) if eps is None else positive_number(eps, "eps")
    rows, weights, members = distinct_points(sample.points, sample.weights)
    labels, is_core = density.dbscan(rows, weights, radius, least, progress)
    centers = group_means(rows, weights, labels + 1, int(labels.max()) + 2)[0][1:]
    return Dbscan(labels[members], centers, is_core[members], radius)


def k_distances(
    points: ArrayLike, min_samples: float = 5, *, sample_weight: ArrayLike | None = None
) -> NDArray[np.float64]:
    """The k-distance curve: the least eps that makes a point a core point, at even quantiles of the points."""
    sample, least = Sample.of(points, sample_weight), positive_number(min_samples, "min_samples")
    present = sample.weights > 0
    rows, weights, _ = distinct_points(sample.shrink(sample.points[present]), sample.weights[present])
    probes, masses = resample(weights, _PROBES, np.random.default_rng(0))
    radii, short, count = np.empty(len(probes)), np.arange(len(probes)), min(int(least) + 1, 64)
    while len(short):  # Light neighbours may not weigh enough, so look at more of them where they did not.
        count = min(count, len(rows))
        neighbors, distances = nearest_neighbors(rows, count, probes[short])
        ranks = (np.cumsum(weights[neighbors], axis=1) < least).sum(1)
        radii[short] = np.sqrt(distances[np.arange(len(short)), np.minimum(ranks, count - 1)])
        short, count = short[(ranks == count) & (count < len(rows))], 4 * count
    return np.quantile(radii * sample.scale, np.linspace(0, 1, _PROBES), weights=masses, method="inverted_cdf")


def suggest_eps(points: ArrayLike, min_samples: float = 5, *, sample_weight: ArrayLike | None = None) -> float:
    """The knee of the k-distance curve, where points begin to lie apart from any cluster."""
    curve = k_distances(points, min_samples, sample_weight=sample_weight)
    # A little more, since the curve is in single precision and the point at the knee should count.
    return float(curve[knee(curve)]) * (1 + 1e-4) or math.ulp(1)


def mean_shift(
    points: ArrayLike,
    bandwidth: float | None = None,
    *,
    sample_weight: ArrayLike | None = None,
    kernel: str = "uniform",
    assign_labels: str = "nearest",
    progress: Progress | None = None,
) -> MeanShift:
    """Find the peaks of density by climbing from every point. Peaks within a `bandwidth` of each other merge.

    `bandwidth` is the radius of the "uniform", "epanechnikov" or "gaussian" kernel, and defaults to
    `estimate_bandwidth`. A point takes the "nearest" peak, as in scikit-learn, or with `assign_labels="basin"` the one
    that it climbs to, which follows curved clusters.
    """
    sample, profile = Sample.of(points, sample_weight), PROFILES[one_of(kernel, "kernel", PROFILES)]
    to_nearest = one_of(assign_labels, "assign_labels", ("nearest", "basin")) == "nearest"
    radius = estimate_bandwidth(points, sample_weight=sample_weight) if bandwidth is None else bandwidth
    radius, present = positive_number(radius, "bandwidth"), sample.weights > 0
    labels = np.empty(len(sample), np.intp)
    weights = sample.weights[present] / sample.weights.max()
    modes, labels[present] = seek_modes(sample.points[present], weights, radius, profile, progress)
    loose = ~present | to_nearest
    labels[loose] = nearest_centers(sample.shrink(sample.points[loose]), sample.shrink(modes))[0]
    used, labels = np.unique(labels, return_inverse=True)
    return MeanShift(labels.astype(np.int32), modes[used], radius)


def estimate_bandwidth(points: ArrayLike, quantile: float = 0.15, *, sample_weight: ArrayLike | None = None) -> float:
    """The mean radius around a point that holds the share `quantile` of all points. Lower finds more clusters."""
    sample, share = Sample.of(points, sample_weight), min(positive_number(quantile, "quantile"), 1)
    rows, masses = resample(sample.weights, _PROBES, np.random.default_rng(0))
    radius = k_distances(sample.points[rows], share * masses.sum(), sample_weight=masses).mean()
    return float(radius) or sample.scale * 1e-3  # No radius at all means that the points are a few repeated ones.
