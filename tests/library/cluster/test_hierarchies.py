import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from segtrack import cluster
from segtrack.errors import InputError

LINKAGES = ["ward", "centroid", "single", "complete", "average"]


def slow_diana_diameters(points):
    """The height at which each pair of points parts."""
    distances, heights, pending = cdist(points, points), np.zeros((len(points),) * 2), [list(range(len(points)))]
    while pending:
        rest, splinter = pending.pop(), []
        diameter = distances[np.ix_(rest, rest)].max()
        while len(rest) > 1:
            pull = distances[np.ix_(rest, splinter)].mean(1) if splinter else 0
            urge = distances[np.ix_(rest, rest)].sum(1) / (len(rest) - 1) - pull
            if urge.max() <= 0:
                break
            splinter.append(rest.pop(urge.argmax()))
        heights[np.ix_(rest, splinter)] = heights[np.ix_(splinter, rest)] = diameter
        pending += [part for part in (rest, splinter) if len(part) > 1]
    return heights[np.triu_indices(len(points), 1)]


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("shape", [(2, 1), (33, 3), (700, 2), (120, 20)])
def test_agnes_builds_scipys_tree(linkage, shape):
    points = np.random.default_rng(0).normal(1000, 5, shape)
    tree = cluster.agnes(points, 1, linkage=linkage).tree
    assert hierarchy.is_valid_linkage(tree)
    expected = hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(hierarchy.cophenet(tree), hierarchy.cophenet(expected), atol=1e-4, rtol=1e-5)
    np.testing.assert_array_equal(np.sort(tree[:, 3]), np.sort(expected[:, 3]))


@pytest.mark.parametrize("linkage", LINKAGES)
def test_weighted_agnes_has_scipys_heights_for_repeated_points(linkage):
    random = np.random.default_rng(1)
    points, weights = random.normal(size=(60, 3)), random.integers(1, 6, 60)
    tree = cluster.agnes(points, 1, linkage=linkage, sample_weight=weights).tree
    expected = hierarchy.linkage(points.repeat(weights, axis=0), linkage)
    np.testing.assert_allclose(tree[:, 2], expected[-59:, 2], rtol=1e-4)


def test_diana_on_a_line():
    # 20 leaves first. 10 is 8.3 from the rest and 10 from it, so stays. Next 10 leaves, then 4.
    result = cluster.diana([[0], [1], [4], [10], [20]], 3)
    assert result.labels.tolist() == [0, 0, 0, 1, 2]
    np.testing.assert_allclose(result.centers, [[5 / 3], [10], [20]])
    np.testing.assert_allclose(result.tree, [[0, 1, 1, 2], [2, 5, 4, 3], [3, 6, 10, 4], [4, 7, 20, 5]], rtol=1e-6)


@pytest.mark.parametrize("shape", [(40, 1), (600, 3), (90, 12)])
def test_diana_matches_the_slow_version(shape):
    points = np.random.default_rng(2).normal(size=shape)
    tree = cluster.diana(points, 1).tree
    assert hierarchy.is_valid_linkage(tree)
    np.testing.assert_allclose(hierarchy.cophenet(tree), slow_diana_diameters(points), atol=1e-5)


def test_weight_holds_a_point_back_from_the_splinter():
    points = [[0], [4], [6], [11]]
    assert cluster.diana(points, 2, sample_weight=[9, 1, 1, 1]).labels.tolist() == [0, 0, 1, 1]
    assert cluster.diana(points, 2, sample_weight=[1, 9, 1, 1]).labels.tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("method", [cluster.agnes, cluster.diana])
def test_cuts_follow_the_tree_despite_repeats_and_zero_weights(method):
    random = np.random.default_rng(3)
    points, weights = random.normal(size=(50, 2))[random.integers(50, size=120)], random.integers(3, size=120)
    result = method(points, 2, sample_weight=weights)
    assert hierarchy.is_valid_linkage(result.tree)
    assert result.tree[-1, 3] == 120
    for count in 1, 5, 20:
        labels = result.cut(count).labels
        np.testing.assert_array_equal(labels, method(points, count, sample_weight=weights).labels)
        assert adjusted_rand_score(labels, hierarchy.fcluster(result.tree, count, "maxclust")) == 1
    with pytest.raises(InputError, match="n_clusters"):
        result.cut(0)


def test_limits_count_distinct_points():
    points = np.arange(100_001.0)[:, None]
    with pytest.raises(InputError, match="100,000"):
        cluster.agnes(points, 2)
    with pytest.raises(InputError, match="20,000"):
        cluster.agnes(points, 2, linkage="average")
    with pytest.raises(InputError, match="20,000"):
        cluster.diana(points, 2)
    assert cluster.diana(points % 7, 2).n_clusters == 2


def test_unknown_linkage():
    with pytest.raises(InputError, match="ward"):
        cluster.agnes([[0], [1]], 1, linkage="median")
