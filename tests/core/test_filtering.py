import numpy as np
import pytest
from skimage import data

from reference import joint_mode
from segtrack_core.color_spaces import SPACES, to_points
from segtrack_core.filtering import RADIUS, REUSE, find_modes
from segtrack_core.profiles import PROFILES

PHOTO = np.ascontiguousarray(data.astronaut()[60:150:2, 150:290:2])


def errors(space, kernel, spatial_radius, color_radius, reuse):
    """The distance from the reference's mode, in colour radii, at pixels that include the corners."""
    colors = to_points(PHOTO.reshape(-1, 3), SPACES[space]).reshape(PHOTO.shape).astype(float)
    modes = find_modes(PHOTO, SPACES[space], spatial_radius, color_radius, PROFILES[kernel], reuse=reuse)
    pixels = [(0, 0), (44, 69), *np.random.default_rng(0).integers(PHOTO.shape[:2], size=(60, 2))]
    expected = [joint_mode(colors, x, y, spatial_radius, color_radius, kernel) / color_radius for y, x in pixels]
    return np.linalg.norm([modes[y, x] / RADIUS for y, x in pixels] - np.array(expected), axis=1)


@pytest.mark.parametrize("kernel", PROFILES)
@pytest.mark.parametrize(
    ("space", "spatial_radius", "color_radius"), [("rgb", 7, 16.0), ("lab", 2, 5.0), ("luv", 19, 9.0)]
)
def test_paths_that_run_alone_match_the_reference(space, kernel, spatial_radius, color_radius):
    found = errors(space, kernel, spatial_radius, color_radius, reuse=0)
    # Rounding can tip a pixel on a watershed to the other side.
    assert np.median(found) < 0.03
    assert np.mean(found < 0.25) > 0.85


@pytest.mark.parametrize("kernel", PROFILES)
def test_shared_paths_stay_near_the_reference(kernel):
    found = errors("rgb", kernel, 7, 16.0, REUSE)
    assert np.median(found) < 0.08
    assert found.mean() < 0.2


def test_the_widest_window_does_not_overflow():
    image = np.full((130, 130, 3), 100, np.uint8)
    image[64, 64] = 109
    assert (find_modes(image, SPACES["rgb"], 63, 16.0, PROFILES["uniform"]) == 625).all()


def test_the_smallest_radius_keeps_extreme_colors_apart():
    image = np.array([[[0, 0, 0], [255, 255, 255], [0, 0, 255]]], np.uint8)
    np.testing.assert_array_equal(find_modes(image, SPACES["rgb"], 3, 1.0, 0), image.astype(int) * RADIUS)
