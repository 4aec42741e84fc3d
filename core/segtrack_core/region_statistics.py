"""Sizes, extents and colours of labelled regions. Negative labels are skipped."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel


@kernel
def region_extents(labels: NDArray[np.int32], count: int) -> NDArray[np.int32]:
    """Left, top, right and bottom (the last two exclusive) of each region. All zero for an unused label."""
    extents = np.zeros((count, 4), np.int32)
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            label = labels[y, x]
            if label >= 0:
                if extents[label, 3] == 0:
                    extents[label, 0], extents[label, 1] = x, y
                extents[label, 0] = min(extents[label, 0], x)
                extents[label, 2] = max(extents[label, 2], x + 1)
                extents[label, 3] = y + 1
    return extents


@kernel
def region_colors(labels: NDArray[np.int32], count: int, image: NDArray[np.uint8]) -> NDArray[np.int64]:
    """The sums of red, green and blue, and the pixel count, of each region."""
    sums = np.zeros((count, 4), np.int64)
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            label = labels[y, x]
            if label >= 0:
                for channel in range(3):
                    sums[label, channel] += image[y, x, channel]
                sums[label, 3] += 1
    return sums
