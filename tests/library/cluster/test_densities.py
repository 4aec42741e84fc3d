import numpy as np
import pytest
from scipy.spatial import KDTree
from sklearn.cluster import DBSCAN, MeanShift, estimate_bandwidth
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from reference import same_partition
from segtrack import InputError, cluster
from segtrack_core.nearest_neighbors import nearest_neighbors


@pytest.mark.parametrize(
    ("count", "dimensions", "eps"),
    [(1, 2, 1), (40, 1, 0.1), (3000, 2, 0.2), (20_000, 3, 0.3), (2000, 8, 2), (900, 2, 1e30)],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_dbscan_equals_scikit_learn(count, dimensions, eps, weighted):
    points = make_blobs(count, dimensions, random_state=count)[0]
    weights = np.random.default_rng(0).integers(1, 4, count) * (np.arange(count) % 9 < 8) if weighted else None
    result = cluster.dbscan(points, eps, 6, sample_weight=weights)
    peer = DBSCAN(eps, min_samples=6).fit(points, sample_weight=weights)
    np.testing.assert_array_equal(result.labels, peer.labels_)
    np.testing.assert_array_equal(np.flatnonzero(result.is_core), peer.core_sample_indices_)


def test_dbscan_is_exact_at_eps_with_duplicates_far_from_the_origin():
    points = np.random.default_rng(0).integers(90, size=(4000, 2)).astype(float)
    points[2000:] += 1e9
    expected = DBSCAN(2, min_samples=5, algorithm="kd_tree").fit_predict(points)
    np.testing.assert_array_equal(cluster.dbscan(points, 2, 5).labels, expected)


def test_the_suggested_eps_separates_two_moons_from_noise():
    moons, truth = make_moons(2000, noise=0.04, random_state=0)
    result = cluster.dbscan(np.vstack([moons, np.random.default_rng(0).uniform(-3, 4, (100, 2))]), min_samples=10)
    assert adjusted_rand_score(truth, result.labels[:2000]) > 0.97
    assert np.mean(result.labels[2000:] == -1) > 0.8


def test_k_distances_count_weights_as_repeats():
    random = np.random.default_rng(0)
    points, weights = random.random((300, 2)), random.integers(4, size=300)
    repeated = points.repeat(weights, 0)
    expected = np.quantile(
        KDTree(repeated).query(repeated, 150)[0][:, -1], np.linspace(0, 1, 500), method="inverted_cdf"
    )
    np.testing.assert_allclose(cluster.k_distances(points, 150, sample_weight=weights), expected, rtol=1e-4)


@pytest.mark.parametrize(("count", "neighbors"), [(1, 1), (17, 17), (3000, 1), (3000, 40)])
def test_nearest_neighbors_match_scipy(count, neighbors):
    points = np.random.default_rng(0).random((count, 3), np.float32)
    rows, distances = nearest_neighbors(points, neighbors)
    expected = KDTree(points).query(points, range(1, neighbors + 1))[0]
    np.testing.assert_allclose(np.sqrt(distances), expected, atol=1e-6)
    np.testing.assert_allclose(np.linalg.norm(points[rows] - points[:, None], axis=2), expected, atol=1e-6)


@pytest.mark.parametrize("dimensions", [2, 5])
def test_mean_shift_agrees_with_scikit_learn(dimensions):
    points = make_blobs(1500, dimensions, centers=5, random_state=8)[0]
    result, peer = cluster.mean_shift(points, 3), MeanShift(bandwidth=3, bin_seeding=True).fit(points)
    assert adjusted_rand_score(result.labels, peer.labels_) > 0.97
    np.testing.assert_allclose(np.sort(result.centers, 0), np.sort(peer.cluster_centers_, 0), atol=0.1)


def test_the_estimated_bandwidth_matches_scikit_learn_and_finds_the_blobs():
    points, truth = make_blobs(2000, centers=[[0, 0], [12, 0], [0, 12], [12, 12]], random_state=0)
    assert cluster.estimate_bandwidth(points, 0.3) == pytest.approx(estimate_bandwidth(points), rel=0.03)
    assert adjusted_rand_score(cluster.mean_shift(points).labels, truth) > 0.99


def test_basins_follow_the_density_where_the_nearest_peak_does_not():
    random = np.random.default_rng(0)
    points = np.r_[random.exponential(3, 5000).clip(max=11), random.normal(16, 0.2, 500)][:, None]
    truth = np.arange(5500) >= 5000
    assert same_partition(cluster.mean_shift(points, 4, assign_labels="basin").labels, truth)
    assert not same_partition(cluster.mean_shift(points, 4).labels, truth)


def test_mean_shift_weights_equal_repeated_points():
    points = make_blobs(300, centers=4, random_state=2)[0]
    weights = np.random.default_rng(0).integers(3, size=300)
    weighted = cluster.mean_shift(points, 2.5, sample_weight=weights)
    assert same_partition(weighted.labels.repeat(weights), cluster.mean_shift(points.repeat(weights, 0), 2.5).labels)


@pytest.mark.parametrize("method", [cluster.dbscan, cluster.mean_shift])
def test_equal_points_are_one_cluster_and_bad_radii_are_refused(method):
    assert method(np.full((9, 2), 3.0)).centers.tolist() == [[3, 3]]
    with pytest.raises(InputError, match="must be a positive number"):
        method([[0.0]], 0)
