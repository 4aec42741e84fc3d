"""Histograms of oriented gradients (Dalal and Triggs 2005) and mean colours, on a grid of cells.

A cell is one vector: DIRECTIONS bins of gradient, then brightness, two opponent colours and the strength of edges.
"""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, single
from segtrack_core.lanes import LANES, Lanes, convert, load, maximum, minimum, splat, sqrt, store, total, where

CELL = 4
"""The side of a cell, in pixels."""
MARGIN = CELL // 2 + 1
"""The pixels that a patch needs on each side of its cells, since a cell reaches halfway into its neighbours."""
DIRECTIONS = 12
IS_COLOR = np.isin(np.arange(LANES), range(DIRECTIONS, DIRECTIONS + 3))

# A gradient counts towards the directions within this angle of it. Wider allows more turning, and tells less apart.
_BIN_REACH = np.radians(36)
# Gradients weaker than this, in grey levels over two pixels, are taken for noise and are not amplified.
_NOISE = 2.0
# No bin counts for more than this share of the gradients around it, so that one strong edge cannot dominate.
_CAP = 0.45
# What a difference of one grey level in brightness and in colour counts for, beside the gradients.
_BRIGHTNESS_WEIGHT = 0.8 / 255
_COLOR_WEIGHT = 1.6 / 255


def _lay_out_lanes() -> NDArray[np.float32]:
    """What each lane takes from a pixel's gradient along x and y, its length, and its red, green and blue."""
    mix = np.zeros((6, LANES))
    angles = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
    mix[:2, :DIRECTIONS], mix[2, :DIRECTIONS] = (np.cos(angles), np.sin(angles)), -np.cos(_BIN_REACH)
    mix[:3] /= 1 - np.cos(_BIN_REACH)
    mix[3:, DIRECTIONS] = _BRIGHTNESS_WEIGHT * np.array([0.3, 0.59, 0.11])
    mix[3:, DIRECTIONS + 1] = _COLOR_WEIGHT * np.array([1, -1, 0])
    mix[3:, DIRECTIONS + 2] = _COLOR_WEIGHT * np.array([0.5, 0.5, -1])
    return mix.astype(np.float32)


_MIX = _lay_out_lanes()
_IS_GRADIENT = (np.arange(LANES) < DIRECTIONS).astype(np.float32)
_IS_STRENGTH = (np.arange(LANES) == LANES - 1).astype(np.float32)
_RAMP = (np.arange(CELL, dtype=np.float32) + 0.5) / CELL


@kernel
def cell_features(patch: NDArray[np.int32]) -> NDArray[np.float32]:
    """The (rows, columns, LANES) features of a patch of packed pixels, less the mean of each lane.

    The patch is at least LANES + 2 pixels wide.
    """
    cells = _pooled(patch)
    rows, columns = cells.shape[:2]
    is_gradient, is_strength = load(_IS_GRADIENT, 0), load(_IS_STRENGTH, 0)
    energies = np.empty((rows, columns), np.float32)
    for cell in range(rows * columns):
        bins = is_gradient * load(cells, cell * LANES)
        energies.flat[cell] = total(bins * bins)

    mean = splat(np.float32(0))
    for row in range(rows):
        for column in range(columns):
            energy = single(0)
            for y in max(row - 1, 0), row, row, min(row + 1, rows - 1):
                energy += energies[y, max(column - 1, 0)] + energies[y, min(column + 1, columns - 1)]
                energy += single(2) * energies[y, column]
            index = (row * columns + column) * LANES
            gain = single(1) / np.sqrt(energy / single(16) + single(_NOISE**2))
            bins = is_gradient * minimum(load(cells, index) * gain, _CAP)
            features = bins + (1 - is_gradient) * load(cells, index) + is_strength * (total(bins) / DIRECTIONS**0.5)
            store(cells, index, features)
            mean += features
    mean /= rows * columns
    for index in range(0, cells.size, LANES):
        store(cells, index, load(cells, index) - mean)
    return cells


@inlined
def _pooled(patch: NDArray[np.int32]) -> NDArray[np.float32]:
    """Each cell's mean over its pixels, weighted by a tent that is two cells wide."""
    rows, columns = (patch.shape[0] - 2 * MARGIN) // CELL, (patch.shape[1] - 2 * MARGIN) // CELL
    cells = np.zeros((rows + 2, columns, LANES), np.float32)  # With a spare row at each end.
    line = np.empty((6, patch.shape[1]), np.float32)
    by_x, by_y, by_length = load(_MIX, 0), load(_MIX, LANES), load(_MIX, 2 * LANES)
    by_red, by_green, by_blue = load(_MIX, 3 * LANES), load(_MIX, 4 * LANES), load(_MIX, 5 * LANES)
    for y in range((rows + 1) * CELL):
        _describe_line(patch, y + 1, line)
        lower_share = _RAMP[y % CELL]
        before = splat(np.float32(0))
        for block in range(columns + 1):  # A block of pixels lies between the centres of two cells.
            whole = rising = splat(np.float32(0))
            for tap in range(CELL):
                x = np.uint64(block * CELL + tap)
                features = maximum(by_x * line[0, x] + by_y * line[1, x] + by_length * line[2, x], 0)
                features = features + by_red * line[3, x] + by_green * line[4, x] + by_blue * line[5, x]
                whole, rising = whole + features, rising + features * _RAMP[tap]
            if block:
                pooled = (before + whole - rising) * (1 / CELL**2)
                upper = (y // CELL * columns + block - 1) * LANES
                lower = upper + columns * LANES
                store(cells, upper, load(cells, upper) + pooled * (1 - lower_share))
                store(cells, lower, load(cells, lower) + pooled * lower_share)
            before = rising
    return cells[1:-1]


@inlined
def _describe_line(patch: NDArray[np.int32], y: int, line: NDArray[np.float32]) -> None:
    """Each inner pixel's gradient, its length and its colour. The channel that changes most gives the gradient."""
    width = patch.shape[1]
    for start in range(0, width - 2, LANES):
        x = min(start, width - 2 - LANES)
        at = y * width + x + 1
        best_x = best_y = best = splat(np.float32(0))
        for channel in range(3):
            across = _levels(patch, at + 1, channel) - _levels(patch, at - 1, channel)
            down = _levels(patch, at + width, channel) - _levels(patch, at - width, channel)
            square = across * across + down * down
            best_x, best_y = where(square > best, across, best_x), where(square > best, down, best_y)
            best = maximum(square, best)
            store(line, (3 + channel) * width + x, _levels(patch, at, channel))
        store(line, x, best_x)
        store(line, width + x, best_y)
        store(line, 2 * width + x, sqrt(best))


@inlined
def _levels(patch: NDArray[np.int32], at: int, channel: int) -> Lanes:
    return convert(load(patch, at) >> 8 * channel & 255, np.float32)
