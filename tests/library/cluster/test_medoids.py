import numpy as np
import pytest
from scipy.spatial.distance import cdist

from segtrack import cluster


def test_an_outlier_does_not_drag_the_medoid():
    result = cluster.kmedoids([[0], [1], [2], [3], [100]], 1)
    assert result.medoid_indices.tolist() == [2]
    assert result.inertia == pytest.approx(102)


@pytest.mark.parametrize(("count", "dimensions"), [(1, 2), (4, 3), (25, 5)])
def test_no_swap_improves_the_result(count, dimensions):
    random = np.random.default_rng(count)
    points, weights = random.normal(size=(200, dimensions)), random.uniform(0.1, 3, 200)
    result, distances = cluster.kmedoids(points, count, sample_weight=weights), cdist(points, points)
    medoids = result.medoid_indices
    np.testing.assert_array_equal(result.centers, points[medoids])
    np.testing.assert_array_equal(result.labels, distances[medoids].argmin(0))
    assert result.inertia == pytest.approx(distances[medoids].min(0) @ weights, rel=1e-5)
    for leaving in range(count):
        others = distances[np.delete(medoids, leaving)].min(0, initial=np.inf)
        assert (np.minimum(distances, others) @ weights).min() > result.inertia * (1 - 1e-4)


def test_sampling_keeps_a_small_distant_group():
    points = np.random.default_rng(0).normal(size=(30_000, 2))
    points[:2] += 1e5
    result = cluster.kmedoids(points, 2)
    assert np.bincount(result.labels).tolist() == [2, 29_998]
    assert np.abs(result.centers[1]).max() < 0.1
