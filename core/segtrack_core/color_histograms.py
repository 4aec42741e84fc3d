"""Histograms over the HSV cone.

Hue is the angle around the cone's axis, chroma (saturation times value) the distance from it, and value the height.
The bins are a square grid in that space. So the two ends of the hue scale are neighbours, and white, grey and black,
which lie on the axis, are as far from red as from any other hue.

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
VALUE_STEPS = 16
CHROMA_STEPS = 15  # Odd, so that grey is in the middle of a bin.
# Under 1, this spends more bins on the dull colours that most scenes are made of.
CHROMA_POWER = 0.6
# The share of a bin that goes to each neighbour, so that a colour near a bin's edge counts on both sides.
SPILL = 0.1

UNSEEN = VALUE_STEPS * CHROMA_STEPS**2
"""The bin of transparent pixels, and so of those outside the frame. It is empty in every histogram."""
BINS = UNSEEN + 1
_BITS = 6  # Of each channel, in the table of bins.


def color_bins(image: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """The bin of each pixel of an RGB or RGBA image."""
    bins = np.empty(image.shape[:2], np.uint16)
    _look_up_bins(read_only(image), _bin_table(), bins)
    return bins


def histogram(bins: NDArray[np.uint16], weights: NDArray[np.floating]) -> NDArray[np.float32]:
    """The (BINS,) histogram of one zone. It sums to 1, or to 0 if none of the zone is seen."""
    counts = np.bincount(bins.ravel(), weights.ravel(), BINS).astype(np.float32)
    counts[UNSEEN] = 0
    return _spilled(counts / max(counts.sum(), np.float32(1e-9)), 1)


def zone_histograms(bins: NDArray[np.uint16], zones: NDArray[np.float32]) -> NDArray[np.float32]:
    """`histogram` for each of the (rows, columns, LANES) `zones`, as (BINS, LANES)."""
    counts = np.zeros(BINS * LANES, np.float32)
    _count_zones(bins, zones, counts)
    return _spilled(counts, LANES).reshape(BINS, LANES)


def bhattacharyya(first: NDArray[np.float32], second: NDArray[np.float32]) -> float:
    """How alike two histograms are: 0 if they share no colour, 1 if they are equal."""
    return min(float(np.sqrt(first * second).sum()), 1.0)


@kernel
def blend(histograms: NDArray[np.float32], newer: NDArray[np.float32], rates: NDArray[np.float32]) -> None:
    """Move each zone's histogram towards the newer one, by that zone's rate."""
    rate = load(rates, 0)
    for index in range(0, histograms.size, LANES):
        old = load(histograms, index)
        # Colours that never come back would fade into subnormal numbers, which are slow.
        store(histograms, index, maximum(old + rate * (load(newer, index) - old), 1e-15))


@functools.cache
def _bin_table() -> NDArray[np.uint16]:
    levels = (np.arange(1 << _BITS, dtype=np.float32) + 0.5) / (1 << _BITS)
    red, green, blue = np.meshgrid(levels, levels, levels, indexing="ij", sparse=True)
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    hue = np.arctan2(math.sqrt(3) * (green - blue), 2 * red - green - blue)
    across, along = (
        np.rint((1 + chroma**CHROMA_POWER * direction(hue)) * (CHROMA_STEPS // 2)) for direction in (np.cos, np.sin)
    )
    return ((np.floor(value * VALUE_STEPS) * CHROMA_STEPS + across) * CHROMA_STEPS + along).astype(np.uint16).ravel()


@kernel
def _look_up_bins(image: NDArray[np.uint8], table: NDArray[np.uint16], bins: NDArray[np.uint16]) -> None:
    rows, columns, channels = image.shape
    for row in range(rows):
        for column in range(columns):
            color = 0
            for channel in range(3):
                color = color << _BITS | image[row, column, channel] >> (8 - _BITS)
            transparent = channels == 4 and image[row, column, 3] == 0
            bins[row, column] = UNSEEN if transparent else table[np.uint32(color)]


@kernel
def _count_zones(bins: NDArray[np.uint16], zones: NDArray[np.float32], counts: NDArray[np.float32]) -> None:
    colors, seen = bins.reshape(-1), splat(np.float32(1e-9))
    for pixel in range(len(colors)):
        if colors[pixel] != UNSEEN:
            seen += load(zones, pixel * LANES)
    share = 1 / seen
    for pixel in range(len(colors)):
        if colors[pixel] != UNSEEN:
            index = colors[pixel] * LANES
            store(counts, index, load(counts, index) + share * load(zones, pixel * LANES))


@kernel
def _spilled(counts: NDArray[np.float32], zones: int) -> NDArray[np.float32]:
    """Share each bin with its six neighbours. A bin on the grid's surface keeps what would leave."""
    result = counts.copy()
    for stride, steps in (1, CHROMA_STEPS), (CHROMA_STEPS, CHROMA_STEPS), (CHROMA_STEPS**2, VALUE_STEPS):
        gap, run = stride * zones, (steps - 1) * stride * zones
        for start in range(0, UNSEEN * zones, run + gap):
            _take_spill(counts, result, start, start + gap, run)
            _take_spill(counts, result, start + gap, start, run)
    return result


@inlined
def _take_spill(counts: NDArray[np.float32], result: NDArray[np.float32], start: int, source: int, run: int) -> None:
    for offset in range(run):
        index = np.uint64(start + offset)  # Unsigned, so that Numba need not handle negative indices.
        result[index] += np.float32(SPILL) * (counts[np.uint64(source + offset)] - counts[index])
