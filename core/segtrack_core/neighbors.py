"""Neighbour search: a k-d tree with sixteen points to a leaf and sixteen children to a node, tested at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.distances import as_planes
from segtrack_core.lanes import LANES, Lanes, bits, load, lowest_bit, maximum, padded, splat
from segtrack_core.threads import map_items

FAR = 1e18  # Where padding sits: beyond any search, yet its square is finite.
_LEAST_PIECE = 4096  # Points that are worth handing to another thread.


class Tree(NamedTuple):
    """Boxes are stored level by level. Box i bounds block i + 1 of boxes or, on the last level, a leaf."""

    planes: NDArray[np.float32]
    """The points, leaf by leaf."""
    order: NDArray[np.int32]
    """The original row of each of those points."""
    lows: NDArray[np.float32]
    highs: NDArray[np.float32]
    first_leaf: int
    """The box of the first leaf."""


def build_tree(points: NDArray[np.floating]) -> Tree:
    given, order = np.array(points.T, np.float32, order="C"), np.arange(len(points), dtype=np.int32)
    span = max(1 << (len(points) - 1).bit_length(), LANES)
    piece = max(span // 8, min(span, _LEAST_PIECE))
    _arrange(given, order, span, piece)
    map_items(lambda start: _arrange(given, order[start : start + piece], piece, LANES), range(0, len(order), piece))
    planes = given.take(order, axis=1)

    levels = [(_bound(np.minimum, planes), _bound(np.maximum, planes))]
    while levels[0][0].shape[1] > LANES:
        levels.insert(0, (_bound(np.minimum, levels[0][0]), _bound(np.maximum, levels[0][1])))
    starts = np.cumsum([0] + [LANES**depth for depth in range(1, len(levels))])
    boxes = np.full((2, len(planes), starts[-1] + padded(levels[-1][0].shape[1])), FAR, np.float32)
    for start, level in zip(starts, levels, strict=True):
        boxes[:, :, start : start + level[0].shape[1]] = level
    return Tree(as_planes(planes.T, FAR), order, boxes[0], boxes[1], int(starts[-1]))


def _bound(extreme: np.ufunc, planes: NDArray[np.float32]) -> NDArray[np.float32]:
    return extreme.reduceat(planes, np.arange(0, planes.shape[1], LANES), axis=1)


@inlined
def search_buffer(tree: Tree) -> NDArray[np.int32]:
    return np.empty(tree.lows.shape[1] + 1, np.int32)


@inlined
def leaves_near(
    tree: Tree, lows: NDArray[np.float32], highs: NDArray[np.float32], row: int, reach: float, found: NDArray[np.int32]
) -> tuple[int, int]:
    """Find the leaves within the squared distance `reach` of one row's box. For a point, both corners are one.

    Returns the range of `found` that holds the index of each one's first point, in rising order.
    """
    found[0], head, tail, leaves = 0, 0, 1, (tree.first_leaf + 1) * LANES
    while head < tail and found[head] < leaves:
        block = found[head]
        near = bits(_box_distances(tree, block, lows, highs, row) <= reach)
        while near:
            found[tail] = (block + lowest_bit(near) + 1) * LANES
            near, tail = near & (near - 1), tail + 1
        head += 1
    for index in range(head, tail):
        found[index] -= leaves
    return head, tail


@inlined
def _box_distances(tree: Tree, block: int, lows: NDArray[np.float32], highs: NDArray[np.float32], row: int) -> Lanes:
    result = splat(np.float32(0))
    for axis in range(lows.shape[1]):
        index = axis * tree.lows.shape[1] + block
        gap = maximum(maximum(load(tree.lows, index) - highs[row, axis], lows[row, axis] - load(tree.highs, index)), 0)
        result += gap * gap
    return result


@kernel
def _arrange(planes: NDArray[np.float32], order: NDArray[np.int32], span: int, last_span: int) -> None:
    """Halve each span of `order` across its widest axis, then the halves, down to spans of `last_span`."""
    keys, words = np.empty(len(order), np.int64), planes.view(np.int32)
    while span > last_span:
        for start in range(0, len(order) - span // 2, span):
            stop = min(start + span, len(order))
            axis = _widest_axis(planes, order, start, stop)
            for place in range(start, stop):
                # A float's bits, flipped to sort as integers, then the row. No two keys are equal.
                word = words[axis, unsigned(order[unsigned(place)])]
                keys[unsigned(place)] = (word ^ (word >> 31 & 0x7FFFFFFF)) << 32 | order[unsigned(place)]
            _select(keys, start, stop, start + span // 2)
            for place in range(start, stop):
                order[unsigned(place)] = keys[unsigned(place)] & 0x7FFFFFFF
        span //= 2


@inlined
def _widest_axis(planes: NDArray[np.float32], order: NDArray[np.int32], start: int, stop: int) -> int:
    widest, best = -1.0, 0
    for axis in range(len(planes)):
        low = high = planes[axis, order[start]]
        for place in range(start, stop, 2 + (stop - start) // 64):  # A sample tells well enough.
            value = planes[axis, unsigned(order[unsigned(place)])]
            low, high = value if value < low else low, value if value > high else high
        if high - low > widest:
            widest, best = high - low, axis
    return best


@inlined
def _select(keys: NDArray[np.int64], start: int, stop: int, middle: int) -> None:
    """Quickselect, with no branch on the keys: afterwards those before `middle` are the lower ones."""
    while start < middle < stop:
        third = (stop - start) // 3
        a, b, c = keys[start + third // 2], keys[middle], keys[stop - 1 - third // 2]
        pivot, split = max(min(a, b), min(max(a, b), c)), start
        pivot += pivot == min(a, b, c)  # Two of the three are one key. Keep both sides from being empty.
        for place in range(start, stop):
            key = keys[unsigned(place)]
            keys[unsigned(place)], keys[unsigned(split)] = keys[unsigned(split)], key
            split += key < pivot
        start, stop = (split, stop) if split <= middle else (start, split)
