import numpy as np
import pytest
from sklearn.datasets import make_blobs

from segtrack import cluster
from segtrack.errors import InputError

CRITERIA = ["elbow", "silhouette", "calinski_harabasz", "bic"]
POINTS, _ = make_blobs(500, centers=[(0, 0, 0), (15, 0, 0), (0, 15, 0), (0, 0, 15), (20, 20, 20)], random_state=0)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("method", [None, "kmeans", "kmedoids", "gmm", "agnes", "diana", "spectral"])
def test_finds_five_blobs(criterion, method):
    choice = cluster.choose_k(POINTS, range(1, 10), criterion=criterion, method=method)
    assert (choice.best, choice.criterion) == (5, criterion)
    assert choice.candidates.tolist() == list(range(1, 10))


def test_the_curve_holds_the_scores_of_the_method():
    weights = np.random.default_rng(0).integers(3, size=500)
    choice = cluster.choose_k(POINTS, [7, 2], method="agnes", sample_weight=weights)
    repeated = POINTS.repeat(weights, axis=0)
    np.testing.assert_allclose(
        choice.scores, [cluster.sse(repeated, cluster.agnes(repeated, k).labels) for k in (2, 7)]
    )


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("distinct", [1, 3])
def test_few_distinct_points_each_get_a_cluster(criterion, distinct):
    choice = cluster.choose_k(POINTS[:distinct].repeat(20, axis=0), criterion=criterion)
    assert choice.best == choice.candidates[-1] == distinct


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"candidates": []}, "at least one"),
        ({"candidates": 5}, "at least one"),
        ({"candidates": [0, 1]}, "whole number"),
        ({"criterion": "gap"}, "elbow"),
        ({"method": "dbscan"}, "kmeans"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(InputError, match=cause):
        cluster.choose_k(POINTS, **settings)
