"""Mean shift in the joint space of colour and position (Comaniciu and Meer, 2002).

Colours are 16-bit fixed point, scaled so that the colour radius is always RADIUS steps: a row of the window is then
one vector, and squared distances fit 16 bits.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.color_spaces import decode, encode, load_color
from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.lanes import (
    LANES,
    Lanes,
    convert,
    least,
    load,
    maximum,
    minimum,
    padded,
    paired_products,
    saturating_sub,
    splat,
    store,
    total,
    where,
)
from segtrack_core.profiles import UNIFORM, weigh
from segtrack_core.threads import Progress, map_ranges

RADIUS = 100  # The most for which three squares just past the radius fit an int16.
ABSENT = -32768  # The colour of padding and transparent pixels: farther than RADIUS from any real one.
MOST_STEPS = 100
_SETTLED = 1  # A path that stays in place has converged when its colour moves no more than this many steps.
# A path ends where it passes this close to another, as a share of each radius, and takes that path's mode.
# Higher is faster, and farther from where each pixel would have converged alone.
REUSE = 0.23
_FULL_WEIGHT = 127  # A column of 127 such weights fits an int16.
_BAND_ROWS = 64  # Paths meet only within a band. Taller bands share more, and balance the cores less.
_TRAIL_ROWS = 8  # Rows of cells that are remembered; a power of two.
_ONE = 1 << 32  # Dividing by the size of a cell is a multiplication in this fixed point.
_RAMP = np.arange(LANES, dtype=np.int16)


class _Trails(NamedTuple):
    """The last LANES marks that paths left in each cell of a grid. Rows of cells take turns in the same memory."""

    colors: NDArray[np.int16]
    owners: NDArray[np.int32]
    """The pixel that each mark's path started from."""
    tallies: NDArray[np.int32]
    """The row of cells that holds the place now, and how many marks it has had."""


def find_modes(
    image: NDArray[np.uint8],
    space: int,
    spatial_radius: int,
    color_radius: float,
    profile: int,
    progress: Progress | None = None,
    reuse: float = REUSE,
) -> NDArray[np.int16]:
    """The colour at which each pixel of an RGB or RGBA image converges: (H, W, 3), in fixed point.

    The window is a square. `color_radius` is at least 1, and `spatial_radius` at most 63.
    """
    height, width = image.shape[:2]
    side = 2 * spatial_radius + 1
    planes = np.empty((height + side - 1, 3, padded(width) + padded(side) + LANES), np.int16)
    planes[:spatial_radius] = planes[-spatial_radius:] = ABSENT
    map_ranges(partial(_fill_planes, image, space, RADIUS / color_radius, spatial_radius, planes), height, 256)
    window = _window_weights(spatial_radius, profile)
    modes = np.empty((height, width, 3), np.int16)
    nearness = -(-_ONE // max(math.ceil(reuse * spatial_radius), 1)), int((reuse * RADIUS) ** 2)
    map_ranges(partial(_climb_band, planes, window, profile, *nearness, modes), height, _BAND_ROWS, progress)
    return modes


def paint_modes(
    image: NDArray[np.uint8], modes: NDArray[np.int16], space: int, color_radius: float
) -> NDArray[np.uint8]:
    """The image with each visible pixel in the colour of its mode."""
    painted = np.empty_like(image)
    map_ranges(partial(_paint_rows, image, modes, space, color_radius / RADIUS, painted), len(image), 256)
    return painted


@kernel
def _fill_planes(
    image: NDArray[np.uint8], space: int, scale: float, margin: int, planes: NDArray[np.int16], top: int, bottom: int
) -> None:
    width = image.shape[1]
    colors = np.zeros((3, planes.shape[2]), np.float32)
    for y in range(top, bottom):
        encode(image[y], space, colors)
        for channel in range(3):
            row, fixed = colors[channel], planes[y + margin, channel]
            for x in range(0, len(fixed), LANES):
                store(fixed, x, splat(np.int16(ABSENT)))
            for x in range(0, width, LANES):
                store(fixed, margin + x, convert(load(row, x) * scale, np.int16))
            store(fixed, margin + width, splat(np.int16(ABSENT)))
        if image.shape[2] == 4:
            for x in range(width):
                if image[y, x, 3] == 0:
                    planes[y + margin, 0, margin + x] = ABSENT


@kernel
def _paint_rows(
    image: NDArray[np.uint8],
    modes: NDArray[np.int16],
    space: int,
    scale: float,
    painted: NDArray[np.uint8],
    top: int,
    bottom: int,
) -> None:
    width = image.shape[1]
    colors = np.zeros((3, width + LANES), np.float32)
    for y in range(top, bottom):
        for x in range(width):
            for channel in range(3):
                colors[channel, x] = modes[y, x, channel] * np.float32(scale)
        decode(colors, space, painted[y])
        if image.shape[2] == 4:
            for x in range(width):
                for channel in range(3 if image[y, x, 3] else 0, 4):
                    painted[y, x, channel] = image[y, x, channel]


def _window_weights(radius: int, profile: int) -> NDArray[np.float32]:
    """The spatial kernel: the profile along x times the profile along y, with rows padded by zeros."""
    side = 2 * radius + 1
    along = (((np.arange(padded(side)) - radius) / (radius + 0.5)) ** 2).astype(np.float32)
    _weigh_in_place(profile, along)
    return np.outer(along[:side], along) * np.float32(_FULL_WEIGHT)


@kernel
def _weigh_in_place(profile: int, shares: NDArray[np.float32]) -> None:
    for index in range(0, len(shares), LANES):
        store(shares, index, weigh(profile, load(shares, index)))


@kernel
def _climb_band(
    planes: NDArray[np.int16],
    window: NDArray[np.float32],
    profile: int,
    per_cell: int,
    tolerance: int,
    modes: NDArray[np.int16],
    top: int,
    bottom: int,
) -> None:
    """All the paths from one row step together, so that the processor can overlap their steps."""
    width, margin = modes.shape[1], len(window) // 2
    paths = np.empty((width, 5), np.int32)  # x, y and colour
    moving, leaders = np.empty(width, np.uint32), np.empty(width, np.uint32)
    cells = _TRAIL_ROWS * (width * per_cell // _ONE + 1)
    trails = _Trails(
        np.zeros((cells, 3, LANES), np.int16), np.zeros((cells, LANES), np.int32), np.zeros((cells, 2), np.int32)
    )
    found = modes[top:bottom].reshape(-1, 3)
    for row in range(top, bottom):
        first, count = (row - top) * width, 0
        for x in range(width):
            paths[x, 0], paths[x, 1], leaders[x] = x, row, first + x
            for channel in range(3):
                paths[x, 2 + channel] = planes[unsigned(row + margin), channel, unsigned(x + margin)]
            moving[unsigned(count)] = x
            count += paths[x, 2] != ABSENT
        for _ in range(MOST_STEPS):
            count = _join_trails(paths, moving, count, first, leaders, trails, per_cell, tolerance)
            if count == 0:
                break
            # A constant profile lets the compiler strip the weights from the common case.
            if profile == UNIFORM:
                count = _step(planes, window, UNIFORM, paths, moving, count)
            else:
                count = _step(planes, window, profile, paths, moving, count)
        for x in range(width):
            pixel = unsigned(first + x)
            for channel in range(3):
                found[pixel, channel] = paths[x, 2 + channel]
            for channel in range(3):
                found[pixel, channel] = found[leaders[x], channel]


@inlined
def _join_trails(
    paths: NDArray[np.int32],
    moving: NDArray[np.uint32],
    count: int,
    first: int,
    leaders: NDArray[np.uint32],
    trails: _Trails,
    per_cell: int,
    tolerance: int,
) -> int:
    """Stop the paths that meet the trail of an earlier pixel, and mark the others. Returns how many still move."""
    colors, owners, tallies = trails
    kept, slots = 0, load(_RAMP, 0)
    for index in range(count):
        path = moving[index]
        x, y, pixel = paths[path, 0] * per_cell // _ONE, paths[path, 1] * per_cell // _ONE, first + path
        cell = unsigned((y & (_TRAIL_ROWS - 1)) * (len(tallies) // _TRAIL_ROWS) + x)
        used = tallies[cell, 1] * (tallies[cell, 0] == y)
        color, marks = (paths[path, 2], paths[path, 3], paths[path, 4]), load_color(colors, cell * 3 * LANES)
        distance = _offsets(marks, color)[3]
        # The lowest bits carry the slot.
        nearest = least(where((slots < used) & (load(owners, cell * LANES) < pixel), distance & -LANES | slots, 32767))
        if nearest < tolerance:
            leaders[path] = owners[cell, nearest & (LANES - 1)]
            continue
        # Whole lanes are written, since the next path's load would have to wait for a single number.
        oldest = slots == used & (LANES - 1)
        for channel in range(3):
            store(colors, (cell * 3 + channel) * LANES, where(oldest, color[channel], marks[channel]))
        store(owners, cell * LANES, where(oldest, pixel, load(owners, cell * LANES)))
        tallies[cell, 0], tallies[cell, 1] = y, used + 1
        moving[unsigned(kept)] = path
        kept += 1
    return kept


@inlined
def _step(
    planes: NDArray[np.int16],
    window: NDArray[np.float32],
    profile: int,
    paths: NDArray[np.int32],
    moving: NDArray[np.uint32],
    count: int,
) -> int:
    """Move each path to the mean of its window. Returns how many still move."""
    kept = 0
    for index in range(count):
        path = moving[index]
        color = paths[path, 2], paths[path, 3], paths[path, 4]
        mass, moments = _moments(planes, window, profile, paths[path, 0], paths[path, 1], color)
        scale, moved = np.float32(1) / np.float32(max(mass, 1)), 0
        for axis in range(5):
            shift = int(np.rint(np.float32(moments[axis]) * scale))
            paths[path, axis] += shift
            moved |= abs(shift) > (0 if axis < 2 else _SETTLED)
        moving[unsigned(kept)] = path
        kept += moved != 0
    return kept


@inlined
def _moments(
    planes: NDArray[np.int16], window: NDArray[np.float32], profile: int, x: int, y: int, color: tuple[int, int, int]
) -> tuple[int, tuple[int, ...]]:
    """The weight in a window, and its weighted offsets in x, y and each channel."""
    zero = splat(np.int16(0))
    mass = sum_x = running = sum_a = sum_b = sum_c = paired_products(zero, zero)
    side, stride = len(window), 3 * planes.shape[2]
    for left in range(0, side, LANES):
        columns, inside = zero, convert(load(window, left), np.int16)
        for row in range(side):
            a, b, c, distance = _offsets(load_color(planes, (y + row) * stride + x + left), color)
            if profile == UNIFORM:
                weight = where(distance > RADIUS**2, 0, inside)
            else:
                by_color = weigh(profile, convert(distance, np.float32) * (1 / RADIUS**2))
                weight = convert(by_color * load(window, row * window.shape[1] + left), np.int16)
            sum_a += paired_products(a, weight)
            sum_b += paired_products(b, weight)
            sum_c += paired_products(c, weight)
            columns += weight
            running += paired_products(columns, zero + 1)
        mass += paired_products(columns, zero + 1)
        sum_x += paired_products(columns, load(_RAMP, 0) + (left - side // 2))
    # The running totals counted each row once for every row from it to the last.
    sum_y = mass * (side - side // 2) - running
    return total(mass), (total(sum_x), total(sum_y), total(sum_a), total(sum_b), total(sum_c))


@inlined
def _offsets(colors: tuple[Lanes, ...], center: tuple[int, int, int]) -> tuple[Lanes, ...]:
    """In each channel, and then the squared distance. Both are exact up to the radius."""
    a, b, c = _offset(colors[0], center[0]), _offset(colors[1], center[1]), _offset(colors[2], center[2])
    return a, b, c, a * a + b * b + c * c


@inlined
def _offset(values: Lanes, center: int) -> Lanes:
    return maximum(minimum(saturating_sub(values, center), RADIUS + 1), -RADIUS - 1)
