"""How good a clustering is. Negative labels are noise, which only `purity` counts."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.cluster.inputs import Sample, check_size, whole_number
from segtrack.errors import InputError
from segtrack.settings import Progress
from segtrack_core.distance_rows import group_distances
from segtrack_core.scatter import scatters
from segtrack_core.seeding import resample

_MOST_SILHOUETTE_POINTS = 100_000


def sse(points: ArrayLike, labels: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """The weighted sum of squared distances to the clusters' means. Lower is tighter."""
    sample, groups = _clustered(points, labels, sample_weight)
    return scatters(sample.points, sample.weights, groups, int(groups.max()) + 1)[0]


def calinski_harabasz(points: ArrayLike, labels: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """The variance between clusters over that within them. Higher is better, and it is infinite for an exact fit."""
    sample, groups = _clustered(points, labels, sample_weight)
    count = _count_several(groups, "The Calinski-Harabasz score")
    within, between = scatters(sample.points, sample.weights, groups, count)
    if within == 0:
        return np.inf if between else 0.0
    size = max(sample.weights.sum(), len(sample))  # Weights that are shares still stand for their points.
    return float(between / within * (size - count) / (count - 1))


def silhouette(
    points: ArrayLike,
    labels: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    sample_size: int | None = None,
    random_state: int | None = 0,
    progress: Progress | None = None,
) -> float:
    """How much nearer points are to their own cluster than to the next, from -1 to 1 (Rousseeuw, 1987).

    It measures every pair, of up to 100,000 points. With `sample_size`, it is estimated from so many.
    """
    sample, groups = _clustered(points, labels, sample_weight)
    _count_several(groups, "The silhouette")
    rows = np.argsort(groups, kind="stable")
    size = len(rows) if sample_size is None else whole_number(sample_size, "sample_size")
    drawn, weights = resample(sample.weights[rows], size, np.random.default_rng(random_state))
    rows = rows[drawn]
    chosen = Sample(sample.points[rows], weights)
    check_size(len(chosen), _MOST_SILHOUETTE_POINTS, "The silhouette, unless it is given a smaller sample_size,")
    _, groups, sizes = np.unique(groups[rows], return_inverse=True, return_counts=True)
    if len(sizes) == 1:  # The sample missed all other clusters, which weigh next to nothing.
        return 0.0
    sums, apart = group_distances(chosen.shrink(chosen.points), weights, np.cumsum(sizes), progress)
    # A point's mean distance leaves out one copy of itself, and a point that is alone scores zero.
    others = np.bincount(groups, weights)[groups] - weights / sample.weights[rows].clip(1)
    within = np.divide(sums, others, out=apart.copy(), where=others > 0)
    return float(np.average((apart - within) / np.maximum(apart, within).clip(1e-300), weights=weights))


def purity(labels_true: ArrayLike, labels_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """The share of points that are in their cluster's commonest true class. Noise counts as misplaced."""
    truth = np.asarray(labels_true)
    if truth.ndim != 1:
        raise InputError(f"The true labels must have shape (n,), not {truth.shape}.")
    classes = np.unique(truth, return_inverse=True)[1]
    weights, labels = Sample.of(classes[:, None], sample_weight).weights, _labels(labels_pred, len(truth))
    groups, base = np.unique(labels, return_inverse=True)[1], classes.max() + 1
    cells, members = np.unique(groups * base + classes, return_inverse=True)
    commonest = np.zeros(groups.max() + 1)
    np.maximum.at(commonest, cells // base, np.bincount(members, weights * (labels >= 0)))
    return float(commonest.sum() / weights.sum())


def _labels(labels: ArrayLike, count: int) -> NDArray[np.int64]:
    array = np.asarray(labels)
    if array.shape != (count,):
        raise InputError(f"There are {count} points, but the labels have shape {array.shape}.")
    if array.dtype.kind not in "biu" and not (
        array.dtype.kind == "f" and (np.nan_to_num(array).round() == array).all()
    ):
        raise InputError("Labels must be whole numbers.")
    return array.astype(np.int64, copy=False)


def _clustered(
    points: ArrayLike, labels: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Sample, NDArray[np.intp]]:
    """The points that have weight and a cluster, and those clusters numbered from 0."""
    sample = Sample.of(points, sample_weight)
    groups = _labels(labels, len(sample))
    kept = (groups >= 0) & (sample.weights > 0)
    if not kept.any():
        raise InputError("All points are noise, so there are no clusters to score.")
    if not kept.all():
        sample, groups = Sample(sample.points[kept], sample.weights[kept]), groups[kept]
    return sample, _renumber(groups)


def _renumber(labels: NDArray[np.int64]) -> NDArray[np.intp]:
    if labels.max() < len(labels):  # Counting is several times quicker than sorting.
        return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
    return np.unique(labels, return_inverse=True)[1]


def _count_several(groups: NDArray[np.intp], score: str) -> int:
    if groups.max() == 0:
        raise InputError(f"{score} needs at least two clusters.")
    return int(groups.max()) + 1
