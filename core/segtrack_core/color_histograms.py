"""Histograms over the HSV cone.

Hue is the angle around the cone's axis, chroma (saturation times value) the distance from it, and value the height.
The bins are a square grid in that space. So the two ends of the hue scale are neighbours, and white, grey and black,
which lie on the axis, are as far from red as from any other hue. No colour falls in the grid's outermost bins, so
every colour has six neighbouring bins.

A *zone* is a weight for each pixel of a patch. One pass over the patch makes the histograms of LANES zones.
"""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel
from segtrack_core.lanes import LANES, load, maximum, splat, store
from segtrack_core.patches import read_only

# More steps tell more colours apart, but follow changes of light less well, and cost time in every frame.
VALUE_STEPS = 16  # A multiple of LANES, so that the bins fill whole vectors.
CHROMA_STEPS = 15  # Odd, so that grey is in the middle of a bin.
# Under 1, this spends more bins on the dull colours that most scenes are made of.
CHROMA_POWER = 0.6
# The share of a bin that goes to each neighbour, so that a colour near a bin's edge counts on both sides.
SPILL = 0.1

_PLANE = CHROMA_STEPS**2
UNSEEN = VALUE_STEPS * _PLANE
"""The bin of transparent pixels, and so of those outside the frame. It is empty in every histogram."""
BINS = UNSEEN + 1
_BITS = 6  # Of each channel, in the table of bins.
_TINY = 1e-15


def color_bins(image: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """The bin of each pixel of an RGB or RGBA image."""
    return _look_up_bins(read_only(image), _bin_table())


@kernel
def histogram(bins: NDArray[np.uint16], zone: NDArray[np.float32]) -> NDArray[np.float32]:
    """The (BINS,) histogram of one zone. It sums to 1, or to 0 if none of the zone is seen."""
    counts, seen = np.zeros(BINS + 2 * _PLANE, np.float32), _TINY
    for row in range(bins.shape[0]):
        for column in range(bins.shape[1]):
            if zone[row, column] > 0 and bins[row, column] != UNSEEN:
                counts[_PLANE + bins[row, column]] += zone[row, column]
                seen += zone[row, column]
    return _spilled(counts, 1, 1 / seen)


@kernel
def zone_histograms(bins: NDArray[np.uint16], zones: NDArray[np.float32]) -> NDArray[np.float32]:
    """`histogram` for each of the (rows, columns, LANES) `zones`, as (BINS, LANES)."""
    colors, seen = bins.reshape(-1), splat(np.float32(_TINY))
    for pixel in range(len(colors)):
        if colors[pixel] != UNSEEN:
            seen += load(zones, pixel * LANES)
    counts, share = np.zeros((BINS + 2 * _PLANE) * LANES, np.float32), 1 / seen
    for pixel in range(len(colors)):
        if colors[pixel] != UNSEEN:
            index = (_PLANE + colors[pixel]) * LANES
            store(counts, index, load(counts, index) + share * load(zones, pixel * LANES))
    return _spilled(counts, LANES, 1.0).reshape(BINS, LANES)


@kernel
def bhattacharyya(first: NDArray[np.float32], second: NDArray[np.float32]) -> float:
    """How alike two histograms are: 0 if they share no colour, 1 if they are equal."""
    similarity = np.float32(0)
    for color in range(len(first)):
        similarity += np.sqrt(first[color] * second[color])
    return min(float(similarity), 1.0)


@kernel
def blend(histograms: NDArray[np.float32], newer: NDArray[np.float32], rates: NDArray[np.float32]) -> None:
    """Move each zone's histogram towards the newer one, by that zone's rate."""
    rate = load(rates, 0)
    for index in range(0, histograms.size, LANES):
        old = load(histograms, index)
        # Colours that never come back would fade into subnormal numbers, which are slow.
        store(histograms, index, maximum(old + rate * (load(newer, index) - old), _TINY))


@functools.cache
def _bin_table() -> NDArray[np.uint16]:
    levels = (np.arange(1 << _BITS, dtype=np.float32) + 0.5) / (1 << _BITS)
    red, green, blue = np.meshgrid(levels, levels, levels, indexing="ij", sparse=True)
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    hue = np.arctan2(math.sqrt(3) * (green - blue), 2 * red - green - blue)
    across, along = ((1 + chroma**CHROMA_POWER * direction(hue)) / 2 for direction in (np.cos, np.sin))
    grid = VALUE_STEPS, CHROMA_STEPS, CHROMA_STEPS
    cells = [1 + (share * (steps - 2)).astype(int) for share, steps in zip((value, across, along), grid, strict=True)]
    return np.ravel_multi_index(cells, grid).astype(np.uint16).ravel()


@kernel
def _look_up_bins(image: NDArray[np.uint8], table: NDArray[np.uint16]) -> NDArray[np.uint16]:
    rows, columns, channels = image.shape
    values, bins = image.reshape(-1), np.empty(rows * columns, np.uint16)
    if channels == 3:  # The loops are apart so that each has a constant stride, and is vectorised.
        for pixel in range(len(bins)):
            bins[pixel] = table[_table_index(values, 3 * pixel)]
    else:
        for pixel in range(len(bins)):
            color = table[_table_index(values, 4 * pixel)]
            bins[pixel] = color if values[np.uint64(4 * pixel + 3)] else UNSEEN
    return bins.reshape(rows, columns)


@inlined
def _table_index(values: NDArray[np.uint8], start: int) -> np.uint32:
    index = np.uint32(0)
    for channel in range(3):  # Unsigned indices spare Numba the test for negative ones.
        index = np.uint32(index << _BITS | values[np.uint64(start + channel)] >> (8 - _BITS))
    return index


@inlined
def _spilled(counts: NDArray[np.float32], zones: int, scale: float) -> NDArray[np.float32]:
    """Share each bin with its six neighbours. `counts` has a spare plane of bins at each end."""
    result = np.empty(BINS * zones, np.float32)
    kept, given = (1 - 6 * SPILL) * scale, SPILL * scale
    for index in range(0, UNSEEN * zones, LANES):
        middle, around = index + _PLANE * zones, splat(np.float32(0))
        for stride in zones, CHROMA_STEPS * zones, _PLANE * zones:
            around += load(counts, middle - stride) + load(counts, middle + stride)
        store(result, index, kept * load(counts, middle) + given * around)
    for index in range(UNSEEN * zones, len(result)):
        result[index] = 0
    return result
