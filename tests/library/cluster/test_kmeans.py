import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from reference import same_partition
from segtrack import InputError, cluster
from segtrack_core.distances import Cloud
from segtrack_core.lloyd import Lloyd


@pytest.mark.parametrize(("dimensions", "count"), [(1, 4), (2, 12), (3, 70), (8, 12)])
def test_the_error_is_no_worse_than_scikit_learns(dimensions, count):
    points = make_blobs(6000, dimensions, centers=9, random_state=0)[0]
    result = cluster.kmeans(points, count)
    distances = cdist(points, result.centers, "sqeuclidean")
    assert np.mean(result.labels == distances.argmin(1)) > 0.9995
    assert result.inertia == pytest.approx(distances.min(1).sum(), rel=1e-4)
    assert result.inertia < 1.01 * KMeans(count, random_state=0).fit(points).inertia_


@pytest.mark.parametrize("count", [5, 100])
def test_one_step_moves_centers_to_their_means_with_or_without_culling(count):
    random = np.random.default_rng(0)
    points, weights = random.random((5001, 3)), random.random(5001)
    labels = cdist(points, points[:count]).argmin(1)
    means = [np.average(points[labels == label], 0, weights[labels == label]) for label in range(count)]
    np.testing.assert_allclose(Lloyd(Cloud.of(points, weights), count, 1, 0).run(points[:count]).centers, means, 1e-5)


def test_weights_equal_repeated_points():
    points = make_blobs(200, centers=5, random_state=3)[0]
    weights = np.random.default_rng(0).integers(4, size=200)
    weighted, repeated = cluster.kmeans(points, 5, sample_weight=weights), cluster.kmeans(points.repeat(weights, 0), 5)
    assert same_partition(weighted.labels.repeat(weights), repeated.labels)
    assert weighted.inertia == pytest.approx(repeated.inertia, rel=1e-5)


def test_a_few_far_points_among_many_get_their_own_cluster():
    points = np.random.default_rng(0).normal(size=(100_000, 2))
    points[:3] += 3000
    assert same_partition(cluster.kmeans(points, 2).labels, np.arange(100_000) < 3)


@pytest.mark.parametrize("settings", [{}, {"batch_size": 8}, {"max_iter": 1}])
def test_no_cluster_is_empty(settings):
    points = np.repeat(np.arange(6.0), [5000, 1, 1, 1, 1, 5000])[:, None]
    assert np.bincount(cluster.kmeans(points, 6, **settings).labels, minlength=6).all()
    assert cluster.kmeans(points, 9, **settings).n_clusters == 6


def test_mini_batches_and_restarts():
    points = make_blobs(30_000, 4, centers=7, random_state=1)[0]
    single = cluster.kmeans(points, 20).inertia
    assert cluster.kmeans(points, 20, batch_size=512).inertia < 1.03 * single
    assert cluster.kmeans(points, 20, n_init=4).inertia <= single


@pytest.mark.parametrize(("scale", "offset"), [(1e-30, 0), (1e30, 0), (1, 1e10)])
def test_units_do_not_matter(scale, offset):
    points, truth = make_blobs(300, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)
    for method in cluster.kmeans, cluster.gmm:
        assert same_partition(method(points * scale + offset, 3).labels, truth)


@pytest.mark.parametrize(
    ("points", "settings", "message"),
    [
        ([[1.0], [np.nan]], {}, "NaN"),
        (np.empty((0, 2)), {}, "no points"),
        ([1, 2, 3], {}, "shape"),
        ([["a"]], {}, "numbers"),
        ([[1.0]], {"n_clusters": 0}, "n_clusters must be"),
        ([[1.0]], {"n_clusters": 2}, "only 1 points"),
        ([[1.0]], {"sample_weight": [-1]}, "negative"),
        ([[1.0]], {"sample_weight": [1, 1]}, "weights have shape"),
    ],
)
def test_bad_input_is_named(points, settings, message):
    with pytest.raises(InputError, match=message):
        cluster.kmeans(points, **{"n_clusters": 1, **settings})
