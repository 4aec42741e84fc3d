"""Mean-shift kernels: how a neighbour's weight falls with its distance."""

import numpy as np

from segtrack_core.compiler import inlined
from segtrack_core.lanes import Lanes, convert, maximum, splat, view, where

UNIFORM, EPANECHNIKOV, GAUSSIAN = range(3)
PROFILES = {"uniform": UNIFORM, "epanechnikov": EPANECHNIKOV, "gaussian": GAUSSIAN}


@inlined
def weigh(profile: int, share: Lanes) -> Lanes:
    """Weights from 0 to 1, for squared distances given as a share of the squared radius.

    Every profile ends at the radius. The Gaussian's deviation is half of it.
    """
    if profile == UNIFORM:
        weight = splat(np.float32(1))
    elif profile == EPANECHNIKOV:
        weight = 1 - share
    else:
        weight = exp(share * -2)
    return where(share <= 1, weight, 0)


@inlined
def exp(power: Lanes) -> Lanes:
    """The exponential of powers up to 80, to five digits. Powers below -80 count as -80."""
    power = maximum(power, -80)
    doublings = convert(power * (1 / np.log(2)), np.int32)
    rest = power - convert(doublings, np.float32) * np.log(2)
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24 + rest * (1 / 120)))))
    return series * view((doublings + 127) << 23, np.float32)
