"""The regions of a picture and the borders between them, as sums that can be added when regions merge."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.lanes import LANES, load, store

# A region's row: its cues, its moments, and its histograms.
MOMENTS, HISTOGRAMS = LANES, 2 * LANES
AREA, SUM_L, SUM_A, SUM_B, SQUARES_L, SQUARES_AB, SUM_X, SUM_Y, SQUARES_X, SQUARES_Y, TOP, BOTTOM, SIDES = range(
    MOMENTS, MOMENTS + 13
)
# A border's row: its cues, then what the pairs of pixels across it tell.
LENGTH, STEP_L, STEP_AB, WIDE_STEP_L, WIDE_STEP_AB, LEVEL, AT_X, AT_Y, AT_XX, AT_YY, AT_XY, WEAK, SIGNED_L = range(
    LANES, LANES + 13
)
_WIDE = 2  # Pixels to each side, for a step that is blurred.
_WEAK_STEP = 4.0  # In Lab.


class RegionGraph(NamedTuple):
    """Positions are from the picture's centre, in units of the square root of its area."""

    regions: NDArray[np.float32]
    borders: NDArray[np.float32]
    ends: NDArray[np.int32]
    """The two regions of each border, the lower first."""


class Cues(NamedTuple):
    """What is known of each pixel."""

    lab: NDArray[np.float32]
    """(3, H, W)."""
    edges: NDArray[np.float32]
    """LANES measures of edges and texture for each square of four pixels."""
    bins: NDArray[np.uint8]
    """For each histogram, the bin of each such square, counting through all the histograms."""
    bin_count: int


def build_graph(labels: NDArray[np.int32], count: int, cues: Cues) -> RegionGraph:
    regions = np.zeros((count, HISTOGRAMS + cues.bin_count), np.float32)
    _add_regions(labels, cues, regions)
    # A planar graph has fewer than three edges to a node.
    borders, ends = np.zeros((3 * count, 2 * LANES), np.float32), np.empty((3 * count, 2), np.int32)
    used = _add_borders(labels, cues, borders, ends, pair_table(3 * count))
    return RegionGraph(regions, borders[:used], ends[:used])


def pair_table(most: int) -> NDArray[np.int32]:
    return np.full(2 << int(most).bit_length(), -1, np.int32)


@inlined
def pair_row(table: NDArray[np.int32], ends: NDArray[np.int32], low: int, high: int, new_row: int) -> int:
    """The row of `ends` that holds a pair, found through a hash table. An unknown pair is put in `new_row`."""
    slot = (low * 0x9E3779B1 + high * 0x85EBCA6B) >> 12
    while True:
        slot = (slot + 1) & (len(table) - 1)
        row = table[unsigned(slot)] + 0
        if row < 0:
            table[unsigned(slot)], ends[new_row, 0], ends[new_row, 1] = new_row, low, high
            return new_row
        if ends[unsigned(row), 0] == low and ends[unsigned(row), 1] == high:
            return row


@inlined
def _add_cues(cues: Cues, x: int, y: int, rows: NDArray[np.float32], row: int) -> None:
    cell = (y >> 1) * cues.edges.shape[1] + (x >> 1)
    store(rows, row * rows.shape[1], load(rows, row * rows.shape[1]) + load(cues.edges, cell * LANES))


@kernel
def _add_regions(labels: NDArray[np.int32], cues: Cues, regions: NDArray[np.float32]) -> None:
    height, width = labels.shape
    unit, lab, bins = 1 / np.sqrt(labels.size), cues.lab, cues.bins
    moments = np.zeros((len(regions), LANES))  # Sums of squares need double precision.
    for y in range(height):
        for x in range(width):
            if labels[y, x] < 0:
                continue
            label, across, down = unsigned(labels[y, x]), (x - width / 2) * unit, (y - height / 2) * unit
            _add_cues(cues, x, y, regions, label)
            light, a, b = lab[0, y, x], lab[1, y, x], lab[2, y, x]
            values = 1.0, light + 0.0, a + 0.0, b + 0.0, light * light + 0.0, a * a + b * b + 0.0
            positions = across, down, across * across, down * down
            for field in range(6):
                moments[label, field] += values[field]
            for field in range(4):
                moments[label, SUM_X - MOMENTS + field] += positions[field]
            if y == 0 or y == height - 1 or x == 0 or x == width - 1:
                moments[label, (TOP if y == 0 else BOTTOM if y == height - 1 else SIDES) - MOMENTS] += 1
            for histogram in range(len(bins)):
                regions[label, unsigned(HISTOGRAMS + bins[histogram, y >> 1, x >> 1])] += 1
    for label in range(len(regions)):
        for field in range(LANES):
            regions[label, MOMENTS + field] = moments[label, field]


@kernel
def _add_borders(
    labels: NDArray[np.int32],
    cues: Cues,
    borders: NDArray[np.float32],
    ends: NDArray[np.int32],
    table: NDArray[np.int32],
) -> int:
    height, width = labels.shape
    unit, used = np.float32(1 / np.sqrt(labels.size)), 0
    for down in range(2):
        right = 1 - down
        for y in range(height - down):
            for x in range(width - right):
                here, there = labels[y, x] + 0, labels[y + down, x + right] + 0
                if here == there or min(here, there) < 0:
                    continue
                row = unsigned(pair_row(table, ends, min(here, there), max(here, there), used))
                used += row == used
                _add_cues(cues, x, y, borders, row)
                light, color = _step(cues.lab, x, y, x + right, y + down)
                wide_light, wide_color = _step(
                    cues.lab,
                    max(x - _WIDE * right, 0),
                    max(y - _WIDE * down, 0),
                    min(x + (_WIDE + 1) * right, width - 1),
                    min(y + (_WIDE + 1) * down, height - 1),
                )
                at_x, at_y = (x - width / 2) * unit, (y - height / 2) * unit
                borders[row, LENGTH] += 1
                borders[row, STEP_L] += np.sqrt(abs(light))
                borders[row, STEP_AB] += np.sqrt(color)
                borders[row, WIDE_STEP_L] += np.sqrt(abs(wide_light))
                borders[row, WIDE_STEP_AB] += np.sqrt(wide_color)
                borders[row, LEVEL] += down
                borders[row, AT_X] += at_x
                borders[row, AT_Y] += at_y
                borders[row, AT_XX] += at_x * at_x
                borders[row, AT_YY] += at_y * at_y
                borders[row, AT_XY] += at_x * at_y
                borders[row, WEAK] += abs(wide_light) + wide_color < _WEAK_STEP
                borders[row, SIGNED_L] += wide_light if here < there else -wide_light
    return used


@inlined
def _step(lab: NDArray[np.float32], x: int, y: int, other_x: int, other_y: int) -> tuple[float, float]:
    """The signed step in lightness, and the size of the step in colour."""
    x, y, other_x, other_y = unsigned(x), unsigned(y), unsigned(other_x), unsigned(other_y)
    a, b = lab[1, y, x] - lab[1, other_y, other_x], lab[2, y, x] - lab[2, other_y, other_x]
    return lab[0, y, x] - lab[0, other_y, other_x], np.sqrt(a * a + b * b)


@kernel
def contract(
    graph: RegionGraph,
    roots: NDArray[np.int32],
    table: NDArray[np.int32],
    stale: NDArray[np.bool_],
    costs: NDArray[np.float32],
) -> int:
    """Add each region to its root, and gather the borders that remain at the front. Returns how many there are.

    `costs` follow their borders, and `stale` marks the borders of the regions that grew.
    """
    regions, borders, ends = graph
    grew = np.zeros(len(regions), np.bool_)
    for region in range(len(regions)):
        root = roots[region]
        if root != region and regions[region, AREA] > 0:
            for field in range(regions.shape[1]):
                regions[root, field] += regions[region, field]
            regions[region, AREA], grew[root] = 0, True
    kept = 0
    for border in range(len(ends)):
        first, second = roots[ends[border, 0]] + 0, roots[ends[border, 1]] + 0
        if first == second:
            continue
        if first > second:
            first, second, borders[border, SIGNED_L] = second, first, -borders[border, SIGNED_L]
        row = pair_row(table, ends, first, second, kept)
        for block in range(0, 2 * LANES, LANES):
            added = load(borders, border * 2 * LANES + block)
            store(
                borders,
                row * 2 * LANES + block,
                added if row == kept else added + load(borders, row * 2 * LANES + block),
            )
        costs[row], stale[row] = costs[border], grew[first] or grew[second]
        kept += row == kept
    return kept
