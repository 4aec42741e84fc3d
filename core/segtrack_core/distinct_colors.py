"""An image as its distinct colours and their counts: far fewer points to cluster, and no loss."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.lanes import count_bits, lowest_bit
from segtrack_core.threads import map_ranges


class DistinctColors(NamedTuple):
    colors: NDArray[np.uint8]
    """(m, 3), sorted by red, green and blue."""
    counts: NDArray[np.int64]
    indices: NDArray[np.int32]
    """Each pixel's row in `colors`, or -1 if it is transparent."""


def distinct_colors(pixels: NDArray[np.uint8]) -> DistinctColors:
    """Count (n, 3) or (n, 4) pixels, in linear time: a colour's row is its rank in a bitmap of all 2**24."""
    present, ranks = np.zeros(1 << 18, np.int64), np.empty(1 << 18, np.int32)
    indices = np.empty(len(pixels), np.int32)
    colors = _mark(pixels, present, ranks, indices)
    map_ranges(partial(_rank, present, ranks, indices), len(pixels), 1 << 18)
    return DistinctColors(colors, count_labels(indices, len(colors)), indices)


@kernel
def _mark(
    pixels: NDArray[np.uint8], present: NDArray[np.int64], ranks: NDArray[np.int32], keys: NDArray[np.int32]
) -> NDArray[np.uint8]:
    for index in range(len(pixels)):
        key = unsigned(pixels[index, 0] << 16 | pixels[index, 1] << 8 | pixels[index, 2])
        if pixels.shape[1] == 4 and pixels[index, 3] == 0:
            keys[index] = -1
        else:
            keys[index] = key
            present[_word(key)] |= 1 << (key & 63)
    count = 0
    for word in range(len(present)):
        ranks[word] = count
        count += count_bits(present[word])
    colors, row = np.empty((count, 3), np.uint8), 0
    for word in range(len(present)):
        remaining = present[word]
        while remaining:
            color = word << 6 | lowest_bit(remaining)
            colors[row, 0], colors[row, 1], colors[row, 2] = color >> 16, color >> 8 & 255, color & 255
            remaining, row = remaining & (remaining - 1), row + 1
    return colors


@kernel
def _rank(present: NDArray[np.int64], ranks: NDArray[np.int32], keys: NDArray[np.int32], start: int, stop: int) -> None:
    part = keys[start:stop]
    for index in range(len(part)):
        key = part[index]
        if key >= 0:
            part[index] = ranks[_word(key)] + count_bits(present[_word(key)] & ((1 << (key & 63)) - 1))


@kernel
def count_labels(indices: NDArray[np.int32], count: int) -> NDArray[np.int64]:
    """How often each index occurs. Negative ones are skipped."""
    counts = np.zeros(count, np.int64)
    for index in indices:
        if index >= 0:
            counts[unsigned(index)] += 1
    return counts


@inlined
def _word(key: int) -> int:
    return unsigned(key >> 6)
