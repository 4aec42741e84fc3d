import numpy as np
import pytest

from segtrack_core.back_projection import POOL, back_project, part_votes, weigh_against
from segtrack_core.color_histograms import BINS, UNSEEN, color_bins
from segtrack_core.lanes import LANES


def test_weights_are_each_zones_share_against_the_background():
    histograms = np.random.default_rng(0).random((BINS, LANES), np.float32)
    weights = np.full_like(histograms, -1)
    weigh_against(histograms, 5, 0.01, weights)
    assert np.allclose(weights[:UNSEEN], (histograms / (histograms + histograms[:, [5]] + 0.01))[:UNSEEN])
    assert (weights[UNSEEN] == -1).all()


@pytest.mark.parametrize("shape", [(1, 1, 3), (700, 900, 3), (5, 7, 4), (2, 300_000, 3)])
def test_back_projection_looks_up_every_pixel(shape):
    random = np.random.default_rng(0)
    image, weights = random.integers(0, 256, shape, np.uint8), random.random(BINS, np.float32)
    assert np.array_equal(back_project(image, weights), weights[color_bins(image)])


@pytest.mark.parametrize(("down", "across", "side"), [(4, 3, 3), (4, 4, 1), (1, 2, 5)])
def test_votes_are_the_mean_of_each_parts_own_back_projection(down, across, side):
    random = np.random.default_rng(0)
    bins, weights = random.integers(0, BINS, (30, 26), np.uint16), random.random((BINS, LANES), np.float32)
    parts = np.arange(down * across).reshape(down, across).repeat(side * POOL, 0).repeat(side * POOL, 1)
    windows = np.lib.stride_tricks.sliding_window_view(bins, parts.shape)[::POOL, ::POOL]
    assert np.allclose(part_votes(bins, weights, down, across, side), weights[windows, parts].mean((2, 3)), atol=1e-4)
