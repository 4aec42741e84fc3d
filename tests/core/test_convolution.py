import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from segtrack_core.convolution import convolve
from segtrack_core.lanes import LANES


@pytest.mark.parametrize(("side", "stride"), [(1, 1), (2, 2), (3, 1)])
@pytest.mark.parametrize("seed", range(6))
def test_a_layer_agrees_with_plain_sums(side, stride, seed):
    random = np.random.default_rng(seed)
    shape = random.integers(3, 20, 3)
    inputs, biases = random.standard_normal(shape, np.float32), random.standard_normal(LANES, np.float32)
    weights = random.standard_normal((side, side, shape[2], LANES), np.float32)
    windows = sliding_window_view(inputs, (side, side), (0, 1))[::stride, ::stride]
    expected = np.maximum(np.einsum("yxcij,ijco->yxo", windows, weights) + biases, 0)
    np.testing.assert_allclose(convolve(inputs, weights, biases, stride), expected, atol=1e-4)
