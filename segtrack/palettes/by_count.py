"""Grouping colours by the methods that are told how many groups to make."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segtrack import cluster
from segtrack.palettes.colors import MOST_AUTOMATIC, Colors, Curve, Grouping
from segtrack.settings import Progress, QuantizeSettings
from segtrack_core.distances import Cloud
from segtrack_core.k_means import k_means
from segtrack_core.lloyd import Lloyd

_COARSE, _FINE = 1500, 8000  # Colours in the summaries for quadratic methods and for linear ones.
_ALL_KEPT = 8  # An image with at most this many colours is its own automatic palette.
_PINNED_WEIGHT = 1e6  # Times all the pixels: nothing pulls a centre off a point this heavy.
# k-means stops when a step gains less than this share of the error: first on a sample, then on all colours.
_ROUGH_TOLERANCE, _TOLERANCE = 2e-3, 1e-3
_SAMPLE_PER_COLOR, _LEAST_SAMPLE = 32, 4096  # For seeding. More is slower, and gains little once all colours polish it.


def group_by_count(
    colors: Colors, options: QuantizeSettings, pinned: NDArray[np.float32], progress: Progress | None
) -> Grouping:
    if len(colors.points) <= (options.n_colors or _ALL_KEPT):
        return Grouping(colors.points)
    if options.n_colors:
        return _into(options.n_colors, colors, options, pinned, progress)
    curve = count_curve(colors, options)
    count = max(int(curve.chosen[0]), len(pinned))
    return replace(_into(count, colors, options, pinned, progress), curve=curve, found={"n_colors": count})


def count_curve(colors: Colors, options: QuantizeSettings) -> Curve:
    """How the criterion changes with the number of colours."""
    points, weights, _ = colors.summary(_COARSE)
    counts = list(range(2, min(MOST_AUTOMATIC, len(points)) + 1)) or [1]
    # Kish's effective sample size: at the weight of all pixels, every further group would look worth its cost.
    weights *= weights.sum() / (weights**2).sum()
    choice = cluster.choose_k(points, counts, criterion=options.criterion, sample_weight=weights)
    counts = list(choice.candidates)
    scores, name = np.asarray(choice.scores), options.criterion.replace("_", "-")
    y_label = {"elbow": "Squared error", "bic": "BIC"}.get(name, name.title())
    return Curve("Colours", y_label, np.array(counts), scores, (choice.best, scores[counts.index(choice.best)]))


def _into(
    count: int, colors: Colors, options: QuantizeSettings, pinned: NDArray[np.float32], progress: Progress | None
) -> Grouping:
    if options.method == "kmeans":
        return _by_kmeans(count, colors, pinned, progress)
    if options.method == "kmedoids":
        points, weights = colors.sample()
        return Grouping(cluster.kmedoids(points, count, sample_weight=weights, progress=progress).centers)
    summary = colors.summary({"gmm": _FINE, "spectral": _COARSE * 2 // 3}.get(options.method, _COARSE))
    count = min(count, len(summary.points))
    common: dict[str, Any] = {"sample_weight": summary.weights, "progress": progress}
    if options.method == "gmm":
        # A flat area is a spike of density. The spread of rounding and binning keeps a group from collapsing on it.
        spread = float(np.mean((colors.points - summary.points[summary.members]) ** 2)) + 1 / 12
        mixture = cluster.gmm(
            summary.points, count, covariance_type=options.covariance_type, reg_covar=spread, **common
        )
        return Grouping(mixture.centers, mixture.predict(colors.points))
    if options.method == "agnes":
        common["linkage"] = options.linkage
    result = getattr(cluster, options.method)(summary.points, count, **common)
    return Grouping(result.centers, result.labels[summary.members], tree=getattr(result, "tree", None))


def _by_kmeans(count: int, colors: Colors, pinned: NDArray[np.float32], progress: Progress | None) -> Grouping:
    def cloud(points: NDArray[np.float32], weights: NDArray[np.float64]) -> Cloud:
        anchors = np.full(len(pinned), _PINNED_WEIGHT * weights.sum())
        return Cloud.of(np.concatenate([points.T, pinned.T], axis=1).T, np.concatenate([weights, anchors]))

    rough = cloud(*colors.sample(max(_SAMPLE_PER_COLOR * count, _LEAST_SAMPLE)))
    centers = k_means(rough, count, np.random.default_rng(0), 100, _ROUGH_TOLERANCE, progress).centers
    return Grouping(Lloyd(cloud(*colors.sample()), count, 100, _TOLERANCE).run(centers).centers)
