import numpy as np
import pytest

from segtrack_core.patches import sample_patch


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("seed", range(10))
def test_each_sample_is_the_pixel_under_its_middle(seed, channels):
    random = np.random.default_rng(seed)
    frame = random.integers(0, 256, (13, 17, channels), np.uint8)
    (x, y), (width, height) = random.uniform(-10, 15, 2), random.uniform(1, 30, 2)
    patch = sample_patch(frame, (x, y, width, height), (7, 9))
    for row, column in np.ndindex(7, 9):
        at = np.floor([y + (row + 0.5) * height / 7, x + (column + 0.5) * width / 9]).astype(int)
        nearest = np.clip(at, 0, [12, 16])
        expected = [*frame[tuple(nearest)], 255][:4]
        expected[3] *= (at == nearest).all()
        assert list(patch[row, column]) == expected


def test_the_frame_stays_writable():
    frame = np.zeros((4, 4, 3), np.uint8)
    sample_patch(frame, (0, 0, 4, 4), (2, 2))
    assert frame.flags.writeable
