import numpy as np
import pytest
from scipy import ndimage

from segtrack_core.smooth_patches import smooth_patches


def channels(patches):
    return patches[..., None].view(np.uint8)[..., :3].astype(float)


@pytest.mark.parametrize("depth", [3, 4])
def test_enlarging_is_bilinear_and_repeats_the_edge(depth):
    frame = np.random.default_rng(0).integers(256, size=(30, 40, depth), dtype=np.uint8)
    areas = np.array([(3.3, 4.6, 10, 7), (-8, -5.5, 30, 20), (30, 20, 50, 40), (500, -500, 5, 5)])
    for (x, y, width, height), patch in zip(areas, channels(smooth_patches(frame, areas, (21, 37))), strict=True):
        rows, columns = (np.arange(21) + 0.5) * height / 21 + y - 0.5, (np.arange(37) + 0.5) * width / 37 + x - 0.5
        places = np.meshgrid(rows, columns, range(3), indexing="ij")
        assert np.allclose(patch, ndimage.map_coordinates(frame.astype(float), places, order=1, mode="nearest"), atol=2)


@pytest.mark.parametrize("step", [3, 4, 7.5])
def test_reducing_keeps_a_ramp_in_place(step):
    rows, columns = np.mgrid[:200, :200]
    frame = np.dstack([columns, rows, rows * 0 + 255]).astype(np.uint8)
    patch = channels(smooth_patches(frame, np.array([(10.0, 20, 16 * step, 16 * step)]), (16, 16)))[0]
    middles = (np.arange(16) + 0.5) * step - 0.5
    assert np.allclose(patch, np.dstack(np.broadcast_arrays(10 + middles, 20 + middles[:, None], 255)), atol=0.6)
