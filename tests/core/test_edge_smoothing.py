import numpy as np
import pytest

from segtrack_core.edge_smoothing import edge_links, smooth


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (19, 21)])
def test_smoothing_matches_plain_sweeps(shape):
    random = np.random.default_rng(0)
    guide, values = random.random((*shape, 3), np.float32), random.random(shape, np.float32)
    expected = values.copy()
    for _ in range(2):
        for lines, colors in (expected.T, guide.swapaxes(0, 1)), (expected, guide):
            for way in 1, -1:
                swept, along = lines[::way], colors[::way]
                for at in range(1, len(swept)):
                    tie = np.exp(-1 / 6 - np.linalg.norm(along[at] - along[at - 1], axis=1) / 0.5)
                    swept[at] += tie * (swept[at - 1] - swept[at])
    assert np.allclose(smooth(values, edge_links(guide, 6, 0.5), 2), expected, atol=1e-4)
