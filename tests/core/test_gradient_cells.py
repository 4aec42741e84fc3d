import numpy as np
import pytest

from segtrack_core.gradient_cells import CELL, DIRECTIONS, IS_COLOR, MARGIN, cell_features


def features_of(image):
    pixels = np.broadcast_to(np.atleast_3d(image), (*image.shape[:2], 3)).astype(np.int32)
    return cell_features(np.ascontiguousarray(pixels @ np.int32([1, 1 << 8, 1 << 16])))


def side(cells):
    return cells * CELL + 2 * MARGIN


def test_a_plain_patch_has_no_features():
    features = features_of(np.full((side(3), side(5)), 77))
    assert features.shape[:2] == (3, 5)
    assert np.allclose(features, 0, atol=1e-5)


@pytest.mark.parametrize("direction", range(DIRECTIONS))
def test_an_edge_falls_in_the_bin_of_its_direction(direction):
    angle = 2 * np.pi * direction / DIRECTIONS
    y, x = np.mgrid[: side(9), : side(9)] - (side(9) - 1) / 2
    features = features_of(np.rint(128 + 100 * np.tanh((x * np.cos(angle) + y * np.sin(angle)) / 2)))
    bins = features[4, 4, :DIRECTIONS] - features[..., :DIRECTIONS].min(axis=(0, 1))
    assert np.angle(bins @ np.exp(2j * np.pi * (np.arange(DIRECTIONS) - direction) / DIRECTIONS)) == pytest.approx(
        0, abs=0.1
    )


def test_brightness_is_the_mean_under_a_tent():
    image = np.random.default_rng(0).integers(256, size=(side(4), side(7)))
    tent = CELL - abs(np.arange(2 * CELL) + 0.5 - CELL)
    windows = np.lib.stride_tricks.sliding_window_view(image[1:-1, 1:-1], (2 * CELL, 2 * CELL))[::CELL, ::CELL]
    assert np.corrcoef(features_of(image)[..., DIRECTIONS].ravel(), (windows @ tent @ tent).ravel())[0, 1] > 0.9999


def test_gradients_do_not_depend_on_contrast_or_channel():
    image = np.random.default_rng(0).integers(120, size=(side(5), side(5)))
    gray, brighter_blue = features_of(image), features_of(image[..., None] * [0, 0, 2] + 10)
    assert np.allclose(gray[..., ~IS_COLOR], brighter_blue[..., ~IS_COLOR], atol=0.01)
    assert not np.allclose(gray[..., IS_COLOR], brighter_blue[..., IS_COLOR], atol=0.01)
