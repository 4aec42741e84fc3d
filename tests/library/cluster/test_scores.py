import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_blobs

from segtrack import cluster
from segtrack.errors import InputError

POINTS, LABELS = make_blobs(700, 4, centers=5, cluster_std=4, random_state=0)
LABELS[:2] = 17, 40  # Clusters of one point, and gaps in the numbers.
PEERS = {
    cluster.sse: lambda x, labels: sum(((x[labels == k] - x[labels == k].mean(0)) ** 2).sum() for k in set(labels)),
    cluster.calinski_harabasz: metrics.calinski_harabasz_score,
    cluster.silhouette: metrics.silhouette_score,
}


@pytest.mark.parametrize("score", PEERS)
def test_scores_match_peers_with_weights_as_repeats_and_noise_left_out(score):
    assert score(POINTS, LABELS) == pytest.approx(PEERS[score](POINTS, LABELS), rel=1e-5)
    weights, noisy = np.random.default_rng(0).integers(4, size=700), np.where(np.arange(700) % 9 == 5, -1, LABELS)
    repeats = weights * (noisy >= 0)
    expected = PEERS[score](POINTS.repeat(repeats, axis=0), LABELS.repeat(repeats))
    assert score(POINTS, noisy, sample_weight=weights) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("score", [cluster.calinski_harabasz, cluster.silhouette])
def test_equal_shares_score_as_no_weights(score):
    assert score(POINTS, LABELS, sample_weight=np.full(700, 1 / 700)) == pytest.approx(score(POINTS, LABELS))


def test_sampled_silhouette_is_close():
    assert cluster.silhouette(POINTS[2:], LABELS[2:], sample_size=300) == pytest.approx(
        cluster.silhouette(POINTS[2:], LABELS[2:]), abs=0.03
    )


def test_exact_fit():
    points, labels = [[0.1], [0.1], [0.1], [0.7], [0.7]], [0, 0, 0, 1, 1]
    assert [score(points, labels) for score in PEERS] == [0, np.inf, 1]


def test_purity():
    truth, labels = ["a", "a", "b", "b", "b", "a"], [0, 0, 0, 7, 7, -1]
    assert cluster.purity(truth, labels) == pytest.approx(4 / 6)
    assert cluster.purity(truth, labels, sample_weight=[1, 1, 5, 1, 0, 2]) == pytest.approx(6 / 10)
    assert cluster.purity(truth, [-1] * 6) == 0


@pytest.mark.parametrize(
    ("labels", "cause"), [([0, 0, -1], "two clusters"), ([-1] * 3, "noise"), ([0, 1], "shape"), ([0, 1, 0.5], "whole")]
)
@pytest.mark.parametrize("score", [cluster.calinski_harabasz, cluster.silhouette])
def test_bad_labels(score, labels, cause):
    with pytest.raises(InputError, match=cause):
        score([[0], [1], [2]], labels)


def test_silhouette_names_its_limit():
    with pytest.raises(InputError, match=r"sample_size.*100,000"):
        cluster.silhouette(np.arange(100_001)[:, None], np.arange(100_001) % 2)
