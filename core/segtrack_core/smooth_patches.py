"""Interpolated patches of a frame, for gradients. Their cost does not depend on the area that they cover."""

import math

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel
from segtrack_core.lanes import LANES, Lanes, load, store
from segtrack_core.patches import read_only

_RED_AND_BLUE, _GREEN = 0xFF00FF, 0x00FF00
_WHOLE = 256  # The sum of two weights.


def smooth_patches(frame: NDArray[np.uint8], areas: NDArray[np.float64], shape: tuple[int, int]) -> NDArray[np.int32]:
    """Resample each (x, y, w, h) of `areas` in an RGB or RGBA frame to `shape`, with red in each pixel's lowest byte.

    Each sample mixes four pixels: its neighbours when enlarging, and four spread over its cell when reducing.
    Outside the frame, the nearest pixel is repeated. A patch is at least LANES wide.
    """
    return _resample(read_only(frame), areas, *shape)


@kernel
def _resample(frame: NDArray[np.uint8], areas: NDArray[np.float64], rows: int, columns: int) -> NDArray[np.int32]:
    height, width, channels = frame.shape
    patches, values = np.empty((len(areas), rows, columns), np.int32), frame.reshape(-1)
    across, down = np.empty((3, columns), np.int32), np.empty((3, rows), np.int32)
    lines = np.empty((4, columns), np.int32)  # Two lines of the frame, resampled along x, and room to work in.
    for index in range(len(areas)):
        _place_taps(areas[index, 0], areas[index, 2], width, channels, across)
        _place_taps(areas[index, 1], areas[index, 3], height, 1, down)
        upper, upper_y, lower_y = 0, -1, -1  # Neighbouring rows often need the same lines of the frame.
        for row in range(rows):
            if down[0, row] == lower_y and down[0, row] != upper_y:
                upper, upper_y, lower_y = 1 - upper, lower_y, upper_y
            if down[0, row] != upper_y:
                upper_y = down[0, row]
                _resample_line(values, upper_y * width * channels, across, lines, upper)
            if down[1, row] != lower_y:
                lower_y = down[1, row]
                _resample_line(values, lower_y * width * channels, across, lines, 1 - upper)
            for start in range(0, columns, LANES):
                x = min(start, columns - LANES)
                mixed = _mixed(load(lines, upper * columns + x), load(lines, (1 - upper) * columns + x), down[2, row])
                store(patches, (index * rows + row) * columns + x, mixed)
    return patches


@kernel
def _place_taps(start: float, length: float, limit: int, stride: int, taps: NDArray[np.int32]) -> None:
    """For each sample along one axis, the offsets of two pixels and the weight of the second."""
    step = length / taps.shape[1]
    gap = max(round(step / 2), 1)
    for sample in range(taps.shape[1]):
        middle = start + (sample + 0.5) * step - 0.5
        first = math.floor(middle - (gap - 1) / 2)
        taps[0, sample] = min(max(first, 0), limit - 1) * stride
        taps[1, sample] = min(max(first + gap, 0), limit - 1) * stride
        taps[2, sample] = round((middle - first) / gap * _WHOLE)


@inlined
def _resample_line(
    values: NDArray[np.uint8], offset: int, taps: NDArray[np.int32], lines: NDArray[np.int32], line: int
) -> None:
    columns = lines.shape[1]
    for column in range(columns):
        lines[2, column] = _pixel(values, offset + taps[0, column])
        lines[3, column] = _pixel(values, offset + taps[1, column])
    for start in range(0, columns, LANES):
        x = min(start, columns - LANES)
        mixed = _mixed(load(lines, 2 * columns + x), load(lines, 3 * columns + x), load(taps, 2 * columns + x))
        store(lines, line * columns + x, mixed)


@inlined
def _pixel(values: NDArray[np.uint8], start: int) -> int:
    at, one = np.uint64(start), np.uint64(1)  # Unsigned indices spare Numba the test for negative ones.
    return int(values[at] | values[at + one] << 8 | values[at + one + one] << 16)


@inlined
def _mixed(first: Lanes, second: Lanes, weight: Lanes) -> Lanes:
    """Red and blue are far enough apart in a pixel to be multiplied at once."""
    outer = (first & _RED_AND_BLUE) * (_WHOLE - weight) + (second & _RED_AND_BLUE) * weight + 0x800080
    inner = (first & _GREEN) * (_WHOLE - weight) + (second & _GREEN) * weight + 0x8000
    return outer >> 8 & _RED_AND_BLUE | inner >> 8 & _GREEN
