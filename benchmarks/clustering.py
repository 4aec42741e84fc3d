"""Every clustering method beside scikit-learn or SciPy, on generated points: python benchmarks/clustering.py [NAME...]

Names pick the rows that begin with them. Quality is the adjusted Rand index, or for a score its value.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.cluster import hierarchy
from sklearn import cluster as peers
from sklearn import metrics
from sklearn.datasets import make_blobs
from sklearn.mixture import GaussianMixture

from segtrack import cluster

BLOBS = 12
Method = Callable[[np.ndarray, np.ndarray], Any]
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
    for size in 2000, 10_000:
        yield "kmedoids", size, ours("kmedoids", BLOBS), None
        for linkage in "ward", "centroid", "single", "complete", "average":
            yield f"agnes {linkage}", size, ours("agnes", BLOBS, linkage=linkage), by_scipy(linkage)
        yield "diana", size, ours("diana", BLOBS), None
        yield "spectral", size, ours("spectral", BLOBS), theirs(spectral)
        yield "silhouette", size, cluster.silhouette, metrics.silhouette_score
    yield "calinski_harabasz", 100_000, cluster.calinski_harabasz, metrics.calinski_harabasz_score


def measure(method: Method, points: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The best time of up to three runs, and the quality."""
    method(points[:300], truth[:300])  # Loads the code.
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        start = time.perf_counter()
        result = method(points, truth)
        times.append(time.perf_counter() - start)
    return min(times), metrics.adjusted_rand_score(truth, result) if np.ndim(result) else result


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Graph is not fully connected")
    print(f"{'':18}{'points':>8}{'ms':>9}{'quality':>12}{'peer ms':>9}{'quality':>12}{'times':>7}")
    for name, size, method, peer in contests():
        if name.startswith(tuple(sys.argv[1:]) or ""):
            blobs = make_blobs(size, 3, centers=BLOBS, random_state=0)
            results = [measure(each, *blobs) for each in (method, peer) if each]
            columns = "".join(f"{seconds * 1000:9.1f}{quality:12.3f}" for seconds, quality in results)
            print(f"{name:18}{size:8}{columns}" + (f"{results[1][0] / results[0][0]:7.1f}" if peer else ""))
