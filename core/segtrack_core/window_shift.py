"""Mean shift of a window over a map of weights (Comaniciu, Ramesh and Meer 2003). Positions are array indices."""

import math

import numpy as np
from numpy.typing import NDArray

from segtrack_core.color_histograms import UNSEEN
from segtrack_core.compiler import inlined, kernel
from segtrack_core.lanes import LANES, Lanes, load, minimum, splat, total

_MOST_STEPS = 20
_SETTLED = 0.01  # A shorter step, in cells of the map, ends the climb.
_TINY = 1e-9


@kernel
def climb(weights: NDArray[np.float32], x: float, y: float, radius: float, floor: float) -> tuple[float, float]:
    """Move a round window from (x, y) to the nearest mode of the weights above `floor`. It stays if it sees none."""
    for _ in range(_MOST_STEPS):
        mass = shift_x = shift_y = 0.0
        for row in range(max(math.ceil(y - radius), 0), min(math.floor(y + radius) + 1, weights.shape[0])):
            for column in range(max(math.ceil(x - radius), 0), min(math.floor(x + radius) + 1, weights.shape[1])):
                nearness = 1 - ((column - x) ** 2 + (row - y) ** 2) / radius**2
                weight = max(nearness, 0.0) * max(weights[row, column] - floor, 0.0)
                mass += weight
                shift_x += weight * (column - x)
                shift_y += weight * (row - y)
        if mass == 0:
            break
        x, y = x + shift_x / mass, y + shift_y / mass
        if math.hypot(shift_x, shift_y) < _SETTLED * mass:
            break
    return x, y


@kernel
def stretch(
    before: NDArray[np.uint16], after: NDArray[np.uint16], weights: NDArray[np.float32], windows: NDArray[np.float32]
) -> tuple[float, float]:
    """How much an object's parts have spread along x and y between two patches of bins: 0.1 is a tenth wider.

    Each of the (rows, columns, LANES) `windows` takes one mean-shift step in both patches, over the back-projection
    of its column of the (BINS, LANES) `weights`. A line is fitted to the differences. One step falls short of the
    whole move, so the result does too.
    """
    rows, columns = before.shape
    zero = splat(np.float32(0))
    old_mass = old_x = old_y = new_mass = new_x = new_y = zero
    for row in range(rows):
        for column in range(columns):
            if before[row, column] != UNSEEN and after[row, column] != UNSEEN:
                window = load(windows, (row * columns + column) * LANES)
                old = window * load(weights, before[row, column] * LANES)
                new = window * load(weights, after[row, column] * LANES)
                old_mass, old_x, old_y = old_mass + old, old_x + old * column, old_y + old * row
                new_mass, new_x, new_y = new_mass + new, new_x + new * column, new_y + new * row
    trust = minimum(old_mass, new_mass)
    old_mass, new_mass = old_mass + _TINY, new_mass + _TINY
    return _slope(old_x / old_mass, new_x / new_mass, trust), _slope(old_y / old_mass, new_y / new_mass, trust)


@inlined
def _slope(places: Lanes, moved: Lanes, trust: Lanes) -> float:
    """The weighted least-squares slope of the moves over the places. It tends to 0 if the places coincide."""
    trust = trust / (total(trust) + _TINY)
    offsets = places - total(trust * places)
    return total(trust * offsets * (moved - places)) / (total(trust * offsets * offsets) + 1.0)
