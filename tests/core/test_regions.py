import numpy as np
import pytest
from skimage.measure import label

from reference import all_connected, same_partition
from segtrack_core.filtering import ABSENT
from segtrack_core.regions import label_regions


def random_modes(seed, shape):
    values = np.random.default_rng(seed).choice([ABSENT, 0, 500, 1000], shape, p=[0.05, 0.5, 0.3, 0.15])
    return np.repeat(values[..., None], 3, 2).astype(np.int16)


@pytest.mark.parametrize("shape", [(1, 1), (1, 30), (30, 1), (25, 31), (700, 9)])
def test_regions_are_the_connected_components(shape):
    modes = random_modes(0, shape)
    labels, count = label_regions(modes, 1)
    np.testing.assert_array_equal(labels + 1, label(modes[..., 0], background=ABSENT, connectivity=1))
    assert count == labels.max() + 1


@pytest.mark.parametrize("seed", range(4))
def test_small_regions_are_absorbed_across_bands(seed):
    modes = random_modes(seed, (700, 9))
    labels, _ = label_regions(modes, 12)
    islands = label(labels >= 0, connectivity=1)
    assert all_connected(labels)
    np.testing.assert_array_equal(labels < 0, modes[..., 0] == ABSENT)
    for small in np.flatnonzero(np.bincount(labels[labels >= 0]) < 12):
        np.testing.assert_array_equal(labels == small, islands == islands[labels == small][0])


def test_a_small_region_joins_the_most_similar_neighbor():
    modes = np.zeros((4, 11, 3), np.int16)
    modes[:, 5], modes[:, 6:] = 800, 1000
    assert same_partition(label_regions(modes, 5)[0], modes[..., 0] > 0)


def test_a_region_that_is_small_in_each_band_survives():
    modes = np.zeros((384, 5, 3), np.int16)
    modes[186:198, 2] = 1000
    assert same_partition(label_regions(modes, 10)[0], modes[..., 0])
