"""What k-medoids, AGNES, DIANA and spectral clustering all promise."""

from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from segtrack import cluster
from segtrack.errors import InputError

METHODS = {
    "kmedoids": cluster.kmedoids,
    "ward": cluster.agnes,
    "average": partial(cluster.agnes, linkage="average"),
    "diana": cluster.diana,
    "spectral": cluster.spectral,
}
pytestmark = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
POINTS = np.random.default_rng(0).normal(size=(150, 3))


def test_weights_equal_repeated_points(method):
    weights = np.random.default_rng(1).integers(4, size=len(POINTS))
    weighted, repeated = method(POINTS, 5, sample_weight=weights), method(POINTS.repeat(weights, axis=0), 5)
    np.testing.assert_array_equal(weighted.labels.repeat(weights), repeated.labels)
    np.testing.assert_allclose(weighted.centers, repeated.centers)


def test_a_weightless_point_joins_its_neighbour(method):
    points = np.vstack([POINTS + 1e-4, POINTS])
    labels = method(points, 4, sample_weight=[0] * 150 + [1] * 150).labels
    np.testing.assert_array_equal(labels[:150], labels[150:])


@pytest.mark.parametrize(("points", "count"), [([[5.0, 5]], 1), ([[0.0], [-0.0], [0.0]], 1), ([[1], [2], [1], [2]], 2)])
def test_fewer_distinct_points_give_fewer_clusters(method, points, count):
    result = method(points, len(points))
    assert result.n_clusters == count
    np.testing.assert_allclose(result.centers[result.labels], points)


@pytest.mark.parametrize("count", [1, 7, 100, 215, 216])
def test_no_cluster_is_empty_on_a_grid_with_uneven_weights(method, count):
    points = np.indices((6, 6, 6)).reshape(3, -1).T
    weights = 10 ** np.random.default_rng(count).uniform(-4, 7, len(points))
    result = method(points, count, sample_weight=weights)
    assert np.unique(result.labels).tolist() == list(range(count))
    assert result.centers.shape == (count, 3)
    assert cdist(result.centers, points).min(1).max() < 1


def test_units_do_not_matter(method):
    np.testing.assert_array_equal(method(POINTS * 2.0**-40 + 2.0**-20, 4).labels, method(POINTS, 4).labels)


def test_progress_rises_to_one_and_can_cancel(method):
    shares = []
    method(POINTS, 3, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        method(POINTS, 3, progress=lambda share: share / 0)


@pytest.mark.parametrize(
    ("points", "count", "cause"),
    [([[0], [np.nan]], 1, "NaN"), ([], 1, "no points"), ([[0]], 0, "n_clusters"), ([[0]], 2, "only 1")],
)
def test_bad_input(method, points, count, cause):
    with pytest.raises(InputError, match=cause):
        method(points, count)
