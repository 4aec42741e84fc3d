import numpy as np
import pytest
from skimage.color import rgb2lab, rgb2luv

from segtrack_core.color_spaces import LAB, LUV, SPACES, to_pixels, to_points

GREYS = np.repeat(np.arange(256, dtype=np.uint8), 3).reshape(-1, 3)
PIXELS = np.vstack([np.random.default_rng(0).integers(256, size=(20_001, 3), dtype=np.uint8), GREYS])


@pytest.mark.parametrize(("space", "peer"), [(LAB, rgb2lab), (LUV, rgb2luv)])
def test_coordinates_match_scikit_image(space, peer):
    np.testing.assert_allclose(to_points(PIXELS, space), peer(PIXELS), atol=0.03)


@pytest.mark.parametrize("space", SPACES.values(), ids=SPACES)
def test_colors_survive_a_round_trip(space):
    np.testing.assert_array_equal(to_pixels(to_points(PIXELS, space), space), PIXELS)


def test_colors_outside_srgb_are_clipped():
    assert to_pixels(np.array([[150.0, 0, 0], [-20, 0, 0]]), LAB).tolist() == [[255] * 3, [0] * 3]
