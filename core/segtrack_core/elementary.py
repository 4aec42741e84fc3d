"""The exponential, logarithm and cube root of float32 lanes, to about five digits."""

import numpy as np

from segtrack_core.compiler import inlined
from segtrack_core.lanes import Lanes, convert, maximum, view

_MANTISSA_BITS = 23
_BIAS = 127


@inlined
def exp(power: Lanes) -> Lanes:
    """For powers up to 80. Those below -80 count as -80."""
    power = maximum(power, -80)
    doublings = convert(power * (1 / np.log(2)), np.int32)
    rest = power - convert(doublings, np.float32) * np.log(2)
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24 + rest * (1 / 120)))))
    return series * view((doublings + _BIAS) << _MANTISSA_BITS, np.float32)


@inlined
def log(value: Lanes) -> Lanes:
    """For positive values."""
    doublings = (view(value, np.int32) >> _MANTISSA_BITS) - _BIAS
    rest = view(view(value, np.int32) - (doublings << _MANTISSA_BITS), np.float32)
    ratio = (rest - 1) / (rest + 1)
    square = ratio * ratio
    series = 2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7 + square * (2 / 9))))
    return convert(doublings, np.float32) * np.log(2) + ratio * series


@inlined
def cube_root(value: Lanes) -> Lanes:
    """For values that are not negative."""
    # A float's bits are nearly its logarithm, so a third of them, rebiased, is a good start for Newton's method.
    root = view(convert(convert(view(value, np.int32), np.float32) * (1 / 3), np.int32) + 0x2A510000, np.float32)
    for _ in range(2):
        root = (root * 2 + value / (root * root)) * (1 / 3)
    return root
