import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

from segtrack import cluster
from segtrack.errors import InputError
from segtrack_core.graph_spectra import smoothest_vectors


@pytest.mark.parametrize(
    "shapes", [make_moons(600, noise=0.08, random_state=0), make_circles(600, factor=0.4, noise=0.05, random_state=0)]
)
def test_curved_shapes(shapes):
    points, truth = shapes
    assert adjusted_rand_score(truth, cluster.spectral(points, 2).labels) > 0.97


def test_agrees_with_scikit_learn_on_a_connected_graph():
    points, _ = make_blobs(900, centers=[(0, 0), (4, 0), (0, 4), (4, 4)], random_state=0)
    result = cluster.spectral(points, 4)
    expected = SpectralClustering(4, affinity="nearest_neighbors", random_state=0).fit_predict(points)
    assert result.n_connected_components == 1
    assert adjusted_rand_score(expected, result.labels) > 0.95


@pytest.mark.parametrize("count", [3, 60])
def test_eigenvalues_match_a_dense_solver(count):
    random = np.random.default_rng(0)
    chosen = kneighbors_graph(random.random((500, 2)), 8)
    affinity = sparse.csr_array(chosen + chosen.T)
    laplacian = sparse.csgraph.laplacian(affinity.toarray(), normed=True)
    vectors = smoothest_vectors(affinity, sparse.csgraph.connected_components(affinity)[1], count, random)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(count), atol=1e-5)
    values = np.diag(vectors.T @ laplacian @ vectors)
    np.testing.assert_allclose(values, np.linalg.eigvalsh(laplacian)[:count], rtol=0.05, atol=1e-6)


def test_a_long_thin_line_is_cut_in_the_middle():
    labels = cluster.spectral(np.arange(20_000.0)[:, None], 2, n_neighbors=3).labels
    assert np.flatnonzero(np.diff(labels)) == pytest.approx([10_000], abs=300)


@pytest.mark.parametrize("count", [2, 6, 9, 70, 179, 180])
def test_separate_parts_are_only_grouped_or_only_split(count):
    points, parts = make_blobs(180, centers=[(100 * 2**part, 0) for part in range(6)], random_state=0)
    result = cluster.spectral(points, count)
    assert (result.n_connected_components, len(set(result.labels))) == (6, count)
    assert len(set(zip(parts, result.labels, strict=True))) == max(count, 6)


def test_refusals():
    with pytest.raises(InputError, match="at least 2"):
        cluster.spectral([[0], [1]], 1, n_neighbors=1)
    with pytest.raises(InputError, match="at most 20,000"):
        cluster.spectral(np.arange(20_001.0)[:, None], 1000)
