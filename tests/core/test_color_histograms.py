import numpy as np
import pytest
from scipy import ndimage

from segtrack_core import color_histograms as colors
from segtrack_core.color_histograms import BINS, UNSEEN, bhattacharyya, blend, color_bins, histogram, zone_histograms
from segtrack_core.lanes import LANES


def similarity(first, second):
    return bhattacharyya(
        *(histogram(color_bins(np.uint8([[color]])), np.ones((1, 1), np.float32)) for color in (first, second))
    )


def plain_histogram(bins, weights):
    counts = np.zeros(BINS)
    np.add.at(counts, bins, weights)
    grid = counts[:UNSEEN].reshape(colors.VALUE_STEPS, colors.CHROMA_STEPS, colors.CHROMA_STEPS)
    return np.append(grid + colors.SPILL * ndimage.laplace(grid, mode="constant"), 0) / grid.sum()


def test_reds_on_both_sides_of_hue_zero_are_alike():
    assert similarity((255, 10, 0), (255, 0, 10)) > 0.9


def test_red_white_gray_and_black_share_nothing():
    samples = [(255, 0, 0), (255, 255, 255), (128, 128, 128), (0, 0, 0)]
    assert np.allclose([[similarity(first, second) for first in samples] for second in samples], np.eye(4))


def test_every_color_has_a_bin_and_only_transparent_pixels_are_unseen():
    levels = np.arange(0, 256, 3, dtype=np.uint8)
    image = np.stack(np.meshgrid(levels, levels, levels, np.uint8([0, 1, 255])), axis=-1).reshape(-1, 3, 4)
    bins = color_bins(image)
    assert (bins[:, 0] == UNSEEN).all()
    assert (bins[:, 1:] < UNSEEN).all()
    assert np.array_equal(bins[:, 1:], color_bins(image[:, 1:, :3].copy()))


@pytest.mark.parametrize("seed", range(3))
def test_histograms_match_the_plain_version(seed):
    random = np.random.default_rng(seed)
    bins = color_bins(random.choice(np.uint8([0, 30, 100, 170, 255]), (30, 40, 3)))
    bins[:3] = UNSEEN
    zones = random.random((30, 40, LANES), np.float32)
    together = zone_histograms(bins, zones)
    for zone in range(LANES):
        expected = plain_histogram(bins, zones[..., zone])
        assert together[:, zone].sum() == pytest.approx(1, abs=1e-5)
        assert np.allclose(together[:, zone], expected, atol=1e-7)
        assert np.allclose(histogram(bins, zones[..., zone].copy()), expected, atol=1e-7)


def test_an_unseen_zone_has_an_empty_histogram():
    bins = np.full((2, 2), UNSEEN, np.uint16)
    assert not histogram(bins, np.ones((2, 2), np.float32)).any()
    assert not zone_histograms(bins, np.ones((2, 2, LANES), np.float32)).any()


def test_each_zone_blends_at_its_own_rate():
    random = np.random.default_rng(0)
    old, new = random.random((2, BINS, LANES), np.float32)
    rates = np.linspace(0, 1, LANES, dtype=np.float32)
    expected = old * (1 - rates) + new * rates
    blend(old, new, rates)
    assert np.allclose(old, expected, atol=1e-6)
