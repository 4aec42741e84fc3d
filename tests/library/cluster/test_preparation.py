import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from segtrack import cluster
from segtrack.errors import InputError

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(200, 4)) @ RANDOM.normal(size=(4, 4)) * [30, 10, 3, 1] + 50
WEIGHTS = RANDOM.integers(4, size=200)


def test_standardize_matches_scikit_learn():
    expected = StandardScaler().fit(POINTS.repeat(WEIGHTS, axis=0)).transform(POINTS)
    np.testing.assert_allclose(cluster.standardize(POINTS, sample_weight=WEIGHTS), expected)


@pytest.mark.parametrize("components", [None, 2, 0.5, 0.999])
def test_whiten_matches_scikit_learn(components):
    expected = PCA(components, whiten=True, svd_solver="full").fit(POINTS.repeat(WEIGHTS, axis=0)).transform(POINTS)
    to_population = np.sqrt(WEIGHTS.sum() / (WEIGHTS.sum() - 1))
    found = cluster.whiten(POINTS, components, sample_weight=WEIGHTS)
    np.testing.assert_allclose(found, expected * to_population, atol=1e-9)


def test_directions_without_variance_become_zero():
    points = np.column_stack([POINTS[:, 0], 3 * POINTS[:, 0], np.full(200, 0.1)])
    np.testing.assert_allclose(cluster.standardize(points).std(0), [1, 1, 0])
    np.testing.assert_allclose(cluster.whiten(points).std(0), [1, 0, 0])
    assert not cluster.whiten([[1, 2], [1, 2]], 0.9).any()


@pytest.mark.parametrize("components", [0, 5, 1.5])
def test_bad_number_of_components(components):
    with pytest.raises(InputError, match="n_components"):
        cluster.whiten(POINTS, components)
