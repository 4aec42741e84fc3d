import numpy as np
import pytest
from scipy.spatial.distance import cdist

from reference import point_mode, same_partition
from segtrack_core.binning import bin_points
from segtrack_core.compiler import kernel
from segtrack_core.distances import nearest_centers
from segtrack_core.distinct_colors import distinct_colors
from segtrack_core.lanes import LANES
from segtrack_core.mode_seeking import seek_modes
from segtrack_core.neighbors import build_tree, leaves_near, search_buffer
from segtrack_core.profiles import PROFILES
from segtrack_core.seeding import resample


@kernel
def search(tree, point, reach):
    found = search_buffer(tree)
    head, tail = leaves_near(tree, point, point, 0, reach, found)
    return found[head:tail]


@pytest.mark.parametrize("shape", [(1, 2), (16, 1), (17, 3), (256, 2), (257, 2), (4097, 3), (9000, 2)])
def test_the_tree_finds_every_neighbor_in_few_leaves(shape):
    points = np.random.default_rng(0).random(shape, np.float32)
    tree = build_tree(points)
    for point in points[:20]:
        rows = {row for leaf in search(tree, point[None], 0.05**2) for row in tree.order[leaf : leaf + LANES]}
        assert rows >= set(np.flatnonzero(np.linalg.norm(points - point, axis=1) < 0.05))
        assert len(rows) < 100 + len(points) / 20


@pytest.mark.parametrize(("count", "dimensions", "centers"), [(1, 1, 1), (33, 3, 5), (9000, 8, 70)])
def test_nearest_centers_match_scipy(count, dimensions, centers):
    points, means = np.split(np.random.default_rng(0).random((count + centers, dimensions)), [count])
    labels, distances = nearest_centers(points, means)
    expected = cdist(points, means, "sqeuclidean")
    np.testing.assert_array_equal(labels, expected.argmin(1))
    np.testing.assert_allclose(distances, expected.min(1), atol=1e-5)


def test_bins_hold_weighted_means():
    random = np.random.default_rng(0)
    points, weights = random.normal(size=(3000, 3)), random.random(3000) + 0.1
    bins = bin_points(points, weights, 0.5)
    assert same_partition(bins.members, np.unique(np.floor(points * 2), axis=0, return_inverse=True)[1])
    first = bins.members == 0
    np.testing.assert_allclose(bins.points[0], np.average(points[first], 0, weights[first]))
    assert bins.weights.sum() == pytest.approx(weights.sum())


def test_distinct_colors_match_numpy_and_skip_transparent_pixels():
    pixels = np.random.default_rng(0).choice([0, 1, 63, 64, 255], (5000, 4)).astype(np.uint8)
    colors, counts, indices = distinct_colors(pixels)
    visible = pixels[:, 3] > 0
    expected = np.unique(pixels[visible, :3], axis=0, return_inverse=True, return_counts=True)
    for found, wanted in zip((colors, indices[visible], counts), expected, strict=True):
        np.testing.assert_array_equal(found, wanted)
    assert (indices[~visible] == -1).all()


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("dimensions", [1, 3, 6])
def test_points_reach_the_reference_modes(profile, dimensions):
    random = np.random.default_rng(1)
    points = random.normal(size=(900, dimensions)) + 9 * random.integers(3, size=(900, 1)) + 1e7
    weights = random.integers(1, 5, 900)
    modes, labels = seek_modes(points, weights, 4.0, PROFILES[profile])
    expected = [point_mode(points, weights, start, 4.0, profile) for start in points[:60]]
    assert len(modes) == 3
    assert np.abs(modes[labels[:60]] - expected).max() < 0.1


@pytest.mark.parametrize("count", [1, 7, 150])
def test_resampling_matches_a_search_of_the_running_total(count):
    weights = np.random.default_rng(count).integers(4, size=200) ** 3
    rows, masses = resample(weights, count, np.random.default_rng(0))
    stratum = weights.sum() / count
    places = (np.arange(count) + np.random.default_rng(0).random(count)) * stratum
    expected, repeats = np.unique(np.searchsorted(weights.cumsum(), places, side="right"), return_counts=True)
    np.testing.assert_array_equal(rows, expected)
    np.testing.assert_allclose(masses, repeats * stratum)
