"""Back-projection: replacing each pixel by how likely its colour is to belong to an object, or to a part of it."""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.color_histograms import UNSEEN, color_bins
from segtrack_core.compiler import kernel
from segtrack_core.lanes import LANES, load, splat, store
from segtrack_core.threads import map_ranges

POOL = 2
"""Votes are counted for every second position of a patch, along each axis."""
_PIXELS_PER_CHUNK = 1 << 18


@kernel
def weigh_against(histograms: NDArray[np.float32], background: int, rare: float, weights: NDArray[np.float32]) -> None:
    """For each colour and zone, the chance from 0 to 1 that the colour comes from it and not from zone `background`.

    The background is taken to hold a share `rare` more of every colour, so that a few stray pixels prove nothing.
    """
    for color in range(UNSEEN):
        inside = load(histograms, color * LANES)
        store(weights, color * LANES, inside / (inside + (histograms[color, background] + rare)))


def back_project(image: NDArray[np.uint8], weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """The weight of each pixel of an RGB or RGBA image, given one for each bin. Large images use all cores."""
    projection = np.empty(image.shape[:2], np.float32)
    weights = np.ascontiguousarray(weights)
    map_ranges(
        lambda top, bottom: _look_up_weights(color_bins(image[top:bottom]), weights, projection[top:bottom]),
        len(image),
        _PIXELS_PER_CHUNK // image.shape[1],
    )
    return projection


@kernel
def _look_up_weights(bins: NDArray[np.uint16], weights: NDArray[np.float32], projection: NDArray[np.float32]) -> None:
    for row in range(bins.shape[0]):
        for column in range(bins.shape[1]):
            projection[row, column] = weights[bins[row, column]]


@kernel
def part_votes(
    bins: NDArray[np.uint16], weights: NDArray[np.float32], down: int, across: int, side: int
) -> NDArray[np.float32]:
    """How well an object fits at each position in a patch: the mean over its parts of their own back-projections.

    The first zones of the (BINS, LANES) `weights` are the parts: a grid of `down` by `across` squares, `side` * POOL
    samples wide. Entry (i, j) is for the grid whose corner is at sample (i * POOL, j * POOL).
    """
    rows, columns = bins.shape[0] // POOL, bins.shape[1] // POOL
    sums = np.zeros((rows + 1, columns + 1, LANES), np.float32)  # An integral image for each part.
    line = (columns + 1) * LANES
    for row in range(rows):
        running = splat(np.float32(0))
        for column in range(columns):
            block = splat(np.float32(0))
            for y in range(POOL):
                for x in range(POOL):
                    block += load(weights, bins[row * POOL + y, column * POOL + x] * LANES)
            running += block
            above = row * line + (column + 1) * LANES
            store(sums, above + line, load(sums, above) + running)
    for row in range(rows + 1 - side):  # Each entry becomes the sum over the square below and right of it.
        for column in range(columns + 1 - side):
            top = row * line + column * LANES
            bottom, right = top + side * line, side * LANES
            store(
                sums, top, load(sums, bottom + right) - load(sums, bottom) - load(sums, top + right) + load(sums, top)
            )

    votes = np.zeros((rows + 1 - down * side, columns + 1 - across * side), np.float32)
    share = np.float32(1 / (down * across * (side * POOL) ** 2))
    for row in range(votes.shape[0]):
        for part in range(down * across):
            squares = sums[row + part // across * side, part % across * side :]
            for column in range(votes.shape[1]):
                votes[row, column] += share * squares[column, part]
    return votes
