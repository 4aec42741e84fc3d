"""Mean-shift kernels: how a neighbour's weight falls with its distance."""

import numpy as np

from segtrack_core.compiler import inlined
from segtrack_core.elementary import exp
from segtrack_core.lanes import Lanes, splat, where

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
