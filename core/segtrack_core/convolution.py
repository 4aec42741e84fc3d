"""One rectified layer of a convolutional network, with as many outputs for each pixel as there are lanes."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel, unsigned
from segtrack_core.lanes import LANES, load, maximum, store


@kernel
def convolve(
    inputs: NDArray[np.float32], weights: NDArray[np.float32], biases: NDArray[np.float32], stride: int
) -> NDArray[np.float32]:
    """Slide (side, side, C, LANES) weights over the (H, W, C) inputs, with no padding."""
    side, channels = len(weights), inputs.shape[2]
    height, width = (inputs.shape[0] - side) // stride + 1, (inputs.shape[1] - side) // stride + 1
    outputs = np.empty((height, width, LANES), np.float32)
    values, run, last = inputs.reshape(-1), side * channels, width - 1
    for y in range(height):
        # Four pixels at a time give the multipliers enough independent sums.
        for x in range(0, width, 4):
            a = b = c = d = load(biases, 0)
            columns = x, min(x + 1, last), min(x + 2, last), min(x + 3, last)
            for row in range(side):
                line, step = values[(y * stride + row) * inputs.shape[1] * channels :], stride * channels
                first, second = line[columns[0] * step :], line[columns[1] * step :]
                third, fourth = line[columns[2] * step :], line[columns[3] * step :]
                for at in range(run):
                    weight, source = load(weights, (row * run + at) * LANES), unsigned(at)
                    a, b = a + weight * first[source], b + weight * second[source]
                    c, d = c + weight * third[source], d + weight * fourth[source]
            store(outputs, (y * width + columns[0]) * LANES, maximum(a, 0))
            store(outputs, (y * width + columns[1]) * LANES, maximum(b, 0))
            store(outputs, (y * width + columns[2]) * LANES, maximum(c, 0))
            store(outputs, (y * width + columns[3]) * LANES, maximum(d, 0))
    return outputs
