"""Every clustering method beside scikit-learn or SciPy, on generated points."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.cluster import hierarchy
from sklearn import cluster as peers
from sklearn import metrics
from sklearn.datasets import make_blobs
from sklearn.mixture import GaussianMixture

from benchmarks.data_sets import Data
from benchmarks.tables import duration, figure, print_table
from benchmarks.timing import race
from segtrack import cluster

BLOBS = 12
type Method = Callable[[np.ndarray, np.ndarray], Any]
"""Takes points and their true labels. Gives labels, or a score."""


def ours(name: str, *args: Any, **settings: Any) -> Method:
    return lambda points, _: getattr(cluster, name)(points, *args, **settings).labels


def theirs(estimator: Any) -> Method:
    return lambda points, _: estimator.fit_predict(points)


def by_scipy(linkage: str) -> Method:
    return lambda points, _: hierarchy.fcluster(hierarchy.linkage(points, linkage), BLOBS, "maxclust")


def contests() -> Iterator[tuple[str, int, Method, Method | None]]:
    yield "kmeans", 100_000, ours("kmeans", BLOBS), theirs(peers.KMeans(BLOBS, random_state=0))
    yield "gmm", 100_000, ours("gmm", BLOBS), theirs(GaussianMixture(BLOBS, random_state=0))
    yield "dbscan", 100_000, ours("dbscan", 0.3, 10), theirs(peers.DBSCAN(0.3, min_samples=10, n_jobs=-1))
    yield "mean_shift", 5000, ours("mean_shift", 2), theirs(peers.MeanShift(bandwidth=2, bin_seeding=True))
    spectral = peers.SpectralClustering(BLOBS, affinity="nearest_neighbors", random_state=0)
    yield "spectral", 10_000, ours("spectral", BLOBS), theirs(spectral)
    for linkage in "ward", "centroid", "single", "complete", "average":
        yield f"agnes, {linkage}", 10_000, ours("agnes", BLOBS, linkage=linkage), by_scipy(linkage)
    yield "diana", 10_000, ours("diana", BLOBS), None
    yield "kmedoids", 10_000, ours("kmedoids", BLOBS), None
    yield "silhouette", 10_000, cluster.silhouette, metrics.silhouette_score
    yield "calinski_harabasz", 100_000, cluster.calinski_harabasz, metrics.calinski_harabasz_score


def measure(method: Method, points: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The seconds and the quality. A quick method runs five times."""
    (result,), seconds = race(lambda count: method(points[:count], truth[:count]), [len(points)], warm_up=300)
    if seconds < 0.3:
        _, seconds = race(partial(method, points), [truth] * 5)
    return seconds, metrics.adjusted_rand_score(truth, result) if np.ndim(result) else float(result)


def clustering(data: Data) -> None:
    warnings.filterwarnings("ignore", "Graph is not fully connected")
    rows = []
    for name, size, method, peer in contests():
        points, truth = make_blobs(data.size(size, size // 10), 3, centers=BLOBS, random_state=0)
        seconds, quality = measure(method, points, truth)
        rows.append({"Method": name, "Points": f"{len(points):,}", "Time": duration(seconds), "Quality": quality})
        if peer:
            slower, quality = measure(peer, points, truth)
            rows[-1] |= {"Peer's time": duration(slower), "Peer's quality": quality, "Ratio": figure(slower / seconds)}
    print_table(f"{BLOBS} blobs in 3-D. Quality is the adjusted Rand index, or for a score its value.", rows)
