"""Neighbour search: a k-d tree with sixteen points to a leaf and sixteen children to a node, tested at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.distances import as_planes
from segtrack_core.lanes import LANES, Lanes, bits, load, lowest_bit, maximum, padded, splat

FAR = 1e18  # Where padding sits: beyond any search, yet its square is finite.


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
    rows, order = np.array(points, np.float32, order="C"), np.arange(len(points), dtype=np.int32)
    _arrange(rows, order)
    levels = [(rows.T, rows.T)]
    while len(levels) == 1 or levels[-1][0].shape[1] > LANES:
        lows, highs = levels[-1]
        starts = np.arange(0, lows.shape[1], LANES)
        levels.append((np.minimum.reduceat(lows, starts, axis=1), np.maximum.reduceat(highs, starts, axis=1)))
    starts = np.cumsum([0] + [LANES**depth for depth in range(1, len(levels) - 1)])
    boxes = np.full((2, rows.shape[1], starts[-1] + padded(levels[1][0].shape[1])), FAR, np.float32)
    for start, level in zip(starts, levels[:0:-1], strict=True):
        boxes[:, :, start : start + level[0].shape[1]] = level
    return Tree(as_planes(rows, FAR), order, boxes[0], boxes[1], int(starts[-1]))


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
def _arrange(rows: NDArray[np.float32], order: NDArray[np.int32]) -> None:
    """Halve ever smaller spans of rows across their widest axis, until each span is a leaf."""
    span = LANES
    while span < len(rows):
        span *= 2
    while span > LANES:
        for start in range(0, len(rows) - span // 2, span):
            stop = min(start + span, len(rows))
            _partition(rows, order, start, stop - 1, start + span // 2, _widest_axis(rows, start, stop))
        span //= 2


@inlined
def _widest_axis(rows: NDArray[np.float32], start: int, stop: int) -> int:
    widest, best = -1.0, 0
    for axis in range(rows.shape[1]):
        low = high = rows[start, axis]
        for row in range(start, stop, 1 + (stop - start) // 64):  # A sample tells well enough.
            low, high = min(low, rows[row, axis]), max(high, rows[row, axis])
        if high - low > widest:
            widest, best = high - low, axis
    return best


@inlined
def _partition(
    rows: NDArray[np.float32], order: NDArray[np.int32], first: int, last: int, middle: int, axis: int
) -> None:
    """Hoare's selection: no row before `middle` exceeds one after it."""
    while first < last:
        pivot, left, right = rows[(first + last) // 2, axis], first, last
        while left <= right:
            while rows[unsigned(left), axis] < pivot:
                left += 1
            while rows[unsigned(right), axis] > pivot:
                right -= 1
            if left <= right:
                order[left], order[right] = order[right], order[left]
                for column in range(rows.shape[1]):
                    rows[left, column], rows[right, column] = rows[right, column], rows[left, column]
                left, right = left + 1, right - 1
        if middle <= right:
            last = right
        elif middle >= left:
            first = left
        else:
            return
