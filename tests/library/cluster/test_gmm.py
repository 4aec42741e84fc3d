import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import make_blobs
from sklearn.mixture import GaussianMixture

from reference import same_partition
from segtrack import cluster

POINTS = make_blobs(3000, centers=[[0, 0, 0], [4, 1, 0], [0, 9, 3]], random_state=0)[0] @ np.triu(np.ones((3, 3)))


@pytest.mark.parametrize("covariance_type", ["full", "diag", "spherical"])
def test_the_fit_matches_scikit_learn(covariance_type):
    settings = {"covariance_type": covariance_type, "tol": 1e-6, "max_iter": 500, "n_init": 3, "random_state": 0}
    result, peer = cluster.gmm(POINTS, 3, **settings), GaussianMixture(3, **settings).fit(POINTS)
    assert result.bic == pytest.approx(peer.bic(POINTS), abs=1)
    np.testing.assert_allclose(np.sort(result.centers, 0), np.sort(peer.means_, 0), atol=0.05)


def test_memberships_follow_from_the_parameters():
    result = cluster.gmm(POINTS, 3)
    parts = zip(result.weights, result.centers, result.covariances, strict=True)
    densities = np.transpose([share * multivariate_normal(mean, spread).pdf(POINTS) for share, mean, spread in parts])
    np.testing.assert_allclose(result.memberships(), densities / densities.sum(1, keepdims=True), atol=1e-4)
    np.testing.assert_array_equal(result.predict(POINTS[:50]), densities[:50].argmax(1))
    assert result.log_likelihood == pytest.approx(np.log(densities.sum(1)).sum(), rel=1e-5)


def test_weights_equal_repeated_points():
    weights = np.random.default_rng(0).integers(4, size=len(POINTS))
    weighted = cluster.gmm(POINTS, 3, sample_weight=weights, tol=1e-7)
    assert weighted.bic == pytest.approx(cluster.gmm(POINTS.repeat(weights, 0), 3, tol=1e-7).bic, abs=1)


@pytest.mark.parametrize("reg_covar", [None, 0])
def test_flat_and_repeated_points_are_never_singular(reg_covar):
    line = np.linspace(0, 1, 100)[:, None] * [1, 2, 0]
    result = cluster.gmm(np.vstack([line, np.full((100, 3), 9), [[-40, 5, 5]]]), 3, reg_covar=reg_covar)
    assert same_partition(result.labels, np.arange(201) // 100)
    assert np.linalg.eigvalsh(result.covariances).min() > 0
    assert np.isfinite(result.bic)
    assert cluster.gmm(np.ones((5, 2)), 3, reg_covar=reg_covar).n_clusters == 1
