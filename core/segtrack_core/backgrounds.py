"""Reducing frames, a running mean and variance of each pixel's colour, and how far a frame departs from them."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel, single, unsigned

type Floats = NDArray[np.float32]


@kernel
def compare_with_background(
    colors: Floats, means: Floats, variances: Floats, floor: float, scores: Floats, shades: Floats, tints: Floats
) -> None:
    """Fill three values for each of the (N, 3) `colors`, after Horprasert, Harwood and Davis (1999).

    The score is the distance from the mean in standard deviations, with `floor` added to each variance. The shade is
    the brightness over the mean's. The tint is the distance that is left once the mean is dimmed by that shade.
    """
    for pixel in range(len(colors)):
        product, norm, own = single(0), single(1), single(0)
        for channel in range(3):
            color, mean = colors[pixel, channel], means[pixel, channel]
            product += color * mean
            norm += mean * mean
            own += color * color
        scores[pixel] = np.sqrt(max(own - product - product + norm, single(0)) / (variances[pixel] + single(floor)))
        shades[pixel] = product / norm
        tints[pixel] = np.sqrt(max(own - product * product / norm, single(0)))


@kernel
def learn_background(colors: Floats, rates: Floats, most: float, means: Floats, variances: Floats) -> None:
    """Move each mean and variance towards the frame at the pixel's rate. A squared distance counts up to `most`."""
    for pixel in range(len(colors)):
        rate, distance = rates[pixel], single(0)
        for channel in range(3):
            difference = colors[pixel, channel] - means[pixel, channel]
            means[pixel, channel] += rate * difference
            distance += difference * difference
        variances[pixel] += rate * (min(distance, single(most)) - variances[pixel])


@kernel
def average_blocks(rows: NDArray[np.uint8], channels: int, side: int, means: NDArray[np.uint8]) -> None:
    """Fill (h, w, 3) `means` from square blocks of a picture's flattened `rows`. Its last row and column repeat."""
    sums, last, share = np.empty(rows.shape[1], np.uint32), rows.shape[1] - channels, single(1 / (side * side))
    for y in range(means.shape[0]):
        sums[:] = 0
        for down in range(side):
            row = rows[min(y * side + down, len(rows) - 1)]
            for place in range(len(row)):
                sums[place] += row[place]
        for x in range(means.shape[1]):
            red = green = blue = 0
            for across in range(side):
                at = min((x * side + across) * channels, last)
                red, green, blue = (
                    red + sums[unsigned(at)],
                    green + sums[unsigned(at + 1)],
                    blue + sums[unsigned(at + 2)],
                )
            means[y, x, 0], means[y, x, 1], means[y, x, 2] = red * share + 0.5, green * share + 0.5, blue * share + 0.5
