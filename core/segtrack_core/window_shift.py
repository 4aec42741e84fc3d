"""Mean shift of a window over a map of weights (Comaniciu, Ramesh and Meer 2003). Positions are array indices."""

import math

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel
from segtrack_core.lanes import LANES, load, splat, store

_MOST_STEPS = 20
_SETTLED = 0.01  # A shorter step, in cells of the map, ends the climb.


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
def zone_centroids(
    bins: NDArray[np.uint16], weights: NDArray[np.float32], windows: NDArray[np.float32]
) -> NDArray[np.float32]:
    """One mean-shift step for LANES windows at once, each over its own back-projection.

    `weights` is (BINS, LANES) and `windows` (rows, columns, LANES). The result is (3, LANES): each window's mass, and
    the x and y of its centroid from the middle of the patch.
    """
    rows, columns = bins.shape
    mass = moment_x = moment_y = splat(np.float32(0))
    for row in range(rows):
        for column in range(columns):
            weight = load(weights, bins[row, column] * LANES) * load(windows, (row * columns + column) * LANES)
            mass += weight
            moment_x += weight * (column - (columns - 1) / 2)
            moment_y += weight * (row - (rows - 1) / 2)
    result = np.empty((3, LANES), np.float32)
    store(result, 0, mass)
    store(result, LANES, moment_x / (mass + 1e-9))
    store(result, 2 * LANES, moment_y / (mass + 1e-9))
    return result
