"""What the merge cost is computed from: numbers that describe a border, its two regions and their surroundings.

The fitted network depends on their order and meaning, so a change here needs a new fit.
"""

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.elementary import log
from segtrack_core.lanes import LANES, load, maximum, sqrt, store, total
from segtrack_core.region_graph import AREA, HISTOGRAMS, LENGTH, MOMENTS, WIDE_STEP_AB, WIDE_STEP_L, RegionGraph

# Features come in blocks of LANES. Those in pairs are for the smaller region and then the larger.
_ON_BORDER, _CONTRAST, _INSIDE, _, _PROFILES, _, _ELSEWHERE, _SHAPE, SIZES, DISTANCES, FEATURES = range(
    0, 11 * LANES, LANES
)


class Describer:
    """Gives the features of some of a graph's borders, again and again as it contracts, in the same memory."""

    def __init__(self, graph: RegionGraph, pixels: int) -> None:
        self._pixels, self._features = pixels, np.empty((len(graph.ends), FEATURES), np.float32)
        self._scratch = np.empty_like(graph.regions), np.empty((len(graph.regions), 2 * LANES), np.float32)

    def __call__(self, graph: RegionGraph, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        _describe(graph, rows, self._pixels, *self._scratch, self._features)
        return self._features[: len(rows)]


@kernel
def _describe(
    graph: RegionGraph,
    rows: NDArray[np.int64],
    pixels: int,
    summaries: NDArray[np.float32],
    rims: NDArray[np.float32],
    features: NDArray[np.float32],
) -> None:
    """A region's rim is the sum of all its borders."""
    regions, borders, ends = graph
    met = np.zeros(len(regions), np.bool_)
    for border in range(len(ends)):
        for side in range(2):
            for block in range(0, 2 * LANES, LANES):
                rim = ends[border, side] * 2 * LANES + block
                added = load(borders, border * 2 * LANES + block)
                store(rims, rim, load(rims, rim) + added if met[ends[border, side]] else added)
            met[ends[border, side]] = True
    summarized = np.zeros(len(regions), np.bool_)
    for index in range(len(rows)):
        border = rows[index]
        for side in range(2):
            if not summarized[ends[border, side]]:
                _summarize(regions, ends[border, side] + 0, pixels, summaries)
                summarized[ends[border, side]] = True
        first, second = ends[border, 0] + 0, ends[border, 1] + 0
        pair = (first, second) if regions[first, AREA] < regions[second, AREA] else (second, first)
        _compare_cues(borders, border, summaries, rims, pair, features, index)
        _compare_shapes(graph, border, summaries, rims, pair, pixels, features, index)
        _compare_histograms(summaries, pair, features, index)


@inlined
def _four(table: NDArray[np.float32], row: int, column: int) -> tuple[float, float, float, float]:
    row, column = unsigned(row), unsigned(column)
    a, b, c, d = table[row, column], table[row, column + 1], table[row, column + 2], table[row, column + 3]
    return a + 0.0, b + 0.0, c + 0.0, d + 0.0


@inlined
def _put(table: NDArray[np.float32], row: int, column: int, a: float, b: float, c: float, d: float) -> None:
    row, column = unsigned(row), unsigned(column)
    table[row, column], table[row, column + 1], table[row, column + 2], table[row, column + 3] = a, b, c, d


@inlined
def _spread(variance: float) -> float:
    return np.sqrt(np.sqrt(max(variance, 0.0)))


@inlined
def _summarize(regions: NDArray[np.float32], region: int, pixels: int, summaries: NDArray[np.float32]) -> None:
    """Mean cues, a profile of colour, place and size, and the square roots of the histograms."""
    row, area = region * regions.shape[1], regions[region, AREA] + 0.0
    for block in range(0, regions.shape[1], LANES):
        means = load(regions, row + block) * (1 / area)
        store(summaries, row + block, means if block < HISTOGRAMS else sqrt(means))
    _, light, a, b = _four(summaries, region, MOMENTS)
    light_squared, ab_squared, x, y = _four(summaries, region, MOMENTS + 4)
    xx, yy, top, bottom = _four(summaries, region, MOMENTS + 8)
    sides, reach, chroma = summaries[region, MOMENTS + 12], area / np.sqrt(pixels), a * a + b * b
    _put(summaries, region, MOMENTS, light, a, b, _spread(chroma))
    _put(summaries, region, MOMENTS + 4, x, y, _spread(xx - x * x), _spread(yy - y * y))
    _put(summaries, region, MOMENTS + 8, np.sqrt(top * reach), np.sqrt(bottom * reach), np.sqrt(sides * reach), abs(x))
    spreads = _spread(light_squared - light * light), _spread(ab_squared - chroma)
    _put(summaries, region, MOMENTS + 12, spreads[0], spreads[1], np.sqrt(area / pixels), _spread(area / pixels))


@inlined
def _compare_cues(
    borders: NDArray[np.float32],
    border: int,
    summaries: NDArray[np.float32],
    rims: NDArray[np.float32],
    pair: tuple[int, int],
    features: NDArray[np.float32],
    index: int,
) -> None:
    row, width, length = index * FEATURES, summaries.shape[1], borders[border, LENGTH]
    shared = load(borders, border * 2 * LANES)
    store(features, row + _ON_BORDER, shared * (1 / length))
    contrast = load(summaries, pair[0] * width) - load(summaries, pair[1] * width)
    store(features, row + _CONTRAST, maximum(contrast, 0 - contrast))
    for side in range(2):
        store(features, row + _INSIDE + side * LANES, load(summaries, pair[side] * width))
        store(features, row + _PROFILES + side * LANES, load(summaries, pair[side] * width + MOMENTS))
    # The smaller region's other borders. The shared one stands in if there are none.
    others = load(rims, pair[0] * 2 * LANES) - shared + shared * (4 / length)
    store(features, row + _ELSEWHERE, others * (1 / (rims[pair[0], LENGTH] - length + 4)))


@inlined
def _compare_shapes(
    graph: RegionGraph,
    border: int,
    summaries: NDArray[np.float32],
    rims: NDArray[np.float32],
    pair: tuple[int, int],
    pixels: int,
    features: NDArray[np.float32],
    index: int,
) -> None:
    row, length, (small, large) = index * FEATURES, graph.borders[border, LENGTH] + 0.0, pair
    # The first six means stay as they are.
    store(features, row + _SHAPE, load(graph.borders, border * 2 * LANES + LANES) * (1 / length))
    x, y, xx, yy = _four(features, index, _SHAPE + 6)
    xy, weak, signed, _ = _four(features, index, _SHAPE + 10)
    xx, yy, xy = xx - x * x, yy - y * y, xy - x * y
    extent, perimeters = max(xx + yy, 1e-6), (rims[small, LENGTH] + 0.0, rims[large, LENGTH] + 0.0)
    mine, theirs = _four(summaries, small, MOMENTS + 4), _four(summaries, large, MOMENTS + 4)
    straightness = min(np.sqrt((xx - yy) ** 2 + 4 * xy * xy) / extent, 1.0)
    features[index, _SHAPE + 6], features[index, _SHAPE + 7] = abs(mine[0] - theirs[0]), y
    _put(features, index, _SHAPE + 8, weak, np.sqrt(abs(signed)), straightness, min(max((xx - yy) / extent, -1.0), 1.0))
    _put(features, index, _SHAPE + 12, length / perimeters[0], length / perimeters[1], abs(mine[1] - theirs[1]), abs(x))

    areas = graph.regions[small, AREA] + 0.0, graph.regions[large, AREA] + 0.0
    mine, theirs = _four(summaries, small, MOMENTS), _four(summaries, large, MOMENTS)
    _put(features, index, SIZES, areas[0] / pixels, areas[1] / pixels, length**2 / pixels, extent)
    for side in range(2):
        rim, region = perimeters[side], pair[side]
        steps = rims[region, WIDE_STEP_L] / rim + 0.1, rims[region, WIDE_STEP_AB] / rim + 0.1
        _put(
            features, index, SIZES + 4 + 4 * side, rim * rim / areas[side], length**2 / areas[side], steps[0], steps[1]
        )
    gap = abs(mine[1] - theirs[1]) + abs(mine[2] - theirs[2])
    windiness = length**2 / (extent * pixels + 1)
    _put(
        features, index, SIZES + 12, abs(mine[0] - theirs[0]) + 1, gap + 1, windiness, min(len(graph.ends), 3000) + 0.0
    )
    store(features, row + SIZES, log(load(features, row + SIZES)))


@inlined
def _compare_histograms(
    summaries: NDArray[np.float32], pair: tuple[int, int], features: NDArray[np.float32], index: int
) -> None:
    """The Hellinger distance for each block of bins."""
    row, width = index * FEATURES + DISTANCES, summaries.shape[1]
    store(features, row, load(summaries, pair[0] * width) * 0)
    for block in range((width - HISTOGRAMS) // LANES):
        start = HISTOGRAMS + block * LANES
        gaps = load(summaries, pair[0] * width + start) - load(summaries, pair[1] * width + start)
        features[index, DISTANCES + block] = total(gaps * gaps)
    store(features, row, sqrt(load(features, row)))
