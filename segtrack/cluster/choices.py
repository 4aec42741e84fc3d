"""Choosing the number of clusters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack import cluster
from segtrack.cluster.curves import knee
from segtrack.cluster.distinct import Distinct
from segtrack.cluster.inputs import Sample, one_of, whole_number
from segtrack.cluster.mixtures import GaussianMixture
from segtrack.cluster.results import Clustering
from segtrack.cluster.scores import calinski_harabasz, silhouette, sse
from segtrack.errors import InputError
from segtrack.settings import Progress
from segtrack_core.threads import map_items, stage

CRITERIA = ("elbow", "silhouette", "calinski_harabasz", "bic")
METHODS = ("kmeans", "kmedoids", "gmm", "agnes", "diana", "spectral")
_SILHOUETTE_SAMPLE = 4000  # Time grows with its square, and the curve's noise falls with its root.


@dataclass(frozen=True, eq=False)
class KChoice:
    best: int
    candidates: NDArray[np.int64]
    """The numbers of clusters that were tried, in rising order."""
    scores: NDArray[np.float64]
    """The criterion for each of them. For the elbow it is the SSE."""
    criterion: str


def choose_k(
    points: ArrayLike,
    candidates: Iterable[int] = range(1, 17),
    *,
    criterion: str = "elbow",
    method: str | None = None,
    sample_weight: ArrayLike | None = None,
    progress: Progress | None = None,
) -> KChoice:
    """Cluster with each candidate number, and pick one by "elbow", "silhouette", "calinski_harabasz" or "bic".

    `method` names any method that takes a number of clusters. It defaults to "gmm" for BIC, and otherwise to "kmeans".
    Candidates beyond the number of distinct points are lowered to it.
    """
    one_of(criterion, "criterion", CRITERIA)
    name = one_of(method or ("gmm" if criterion == "bic" else "kmeans"), "method", METHODS)
    distinct = Distinct.of(Sample.of(points, sample_weight))
    sample = Sample(distinct.sample.points[distinct.rows], distinct.weights)
    if not isinstance(candidates, Iterable) or not (asked := list(candidates)):
        raise InputError("candidates must list at least one number of clusters, as range(1, 17) does.")
    counts = np.unique([min(whole_number(count, "Each candidate"), len(sample)) for count in asked])
    fit: Callable[..., Clustering] = partial(getattr(cluster, name), sample.points, sample_weight=sample.weights)
    if name in ("agnes", "diana"):  # One tree serves every candidate.
        tree = getattr(cluster, name)(sample.points, 1, sample_weight=sample.weights, progress=stage(progress, 0, 0.5))
        fit, progress = tree.cut, stage(progress, 0.5, 1)
    scores = np.array(map_items(lambda count: _score(sample, fit(count), criterion), counts, progress))
    return KChoice(int(counts[_pick(counts, scores, criterion)]), counts, scores, criterion)


def _score(sample: Sample, result: Clustering, criterion: str) -> float:
    points, labels, weights = sample.points, result.labels, sample.weights
    if criterion == "elbow":
        return sse(points, labels, sample_weight=weights)
    if criterion == "bic":
        return result.bic if isinstance(result, GaussianMixture) else _partition_bic(sample, labels)
    if labels.min() == labels.max():
        return 0
    if criterion == "silhouette":
        return silhouette(points, labels, sample_weight=weights, sample_size=_SILHOUETTE_SAMPLE)
    return calinski_harabasz(points, labels, sample_weight=weights)


def _partition_bic(sample: Sample, labels: NDArray[np.int32]) -> float:
    """Takes the clusters for round Gaussians of one variance (Pelleg and Moore, 2000)."""
    masses, mass, dimensions = np.bincount(labels, sample.weights), sample.weights.sum(), sample.points.shape[1]
    variance = sse(sample.points, labels, sample_weight=sample.weights) / (mass * dimensions)
    spread = np.log(2 * np.pi * max(variance, (1e-7 * sample.scale) ** 2)) + 1
    likelihood = (masses * np.log(masses / mass)).sum() - mass * dimensions * spread / 2
    return float(len(masses) * (dimensions + 1) * np.log(mass) - 2 * likelihood)


def _pick(counts: NDArray[np.int64], scores: NDArray[np.float64], criterion: str) -> int:
    if criterion == "elbow" and scores.all():
        # On a linear scale the first few splits dwarf the rest, and the bend comes too early.
        return knee(np.log(scores), counts)
    return int(scores.argmin() if criterion in ("elbow", "bic") else scores.argmax())
