"""Carrying the regions of a reduced picture over to the full-size one."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.distances import squared_distances
from segtrack_core.elementary import exp
from segtrack_core.lanes import LANES, bits, least, load, lowest_bit, total, where
from segtrack_core.threads import map_ranges

# The deviation of a vote's weight, in reduced pixels. Wider gives smoother borders, and loses thin parts.
_SPATIAL_SPREAD = 0.8


def enlarge_labels(
    labels: NDArray[np.int32], colors: NDArray[np.integer], full_colors: NDArray[np.integer], spread: float
) -> NDArray[np.int32]:
    """Each full-size pixel takes the label that the nearest 4x4 reduced pixels of its colour vote for.

    This is joint bilateral upsampling (Kopf et al., 2007). `spread` is the deviation of a vote's weight in colour.
    """
    enlarged = np.empty(full_colors.shape[:2], np.int32)
    map_ranges(partial(_vote, labels, colors, full_colors, spread, enlarged), len(enlarged), 64)
    return enlarged


@kernel
def _vote(
    labels: NDArray[np.int32],
    colors: NDArray[np.integer],
    full_colors: NDArray[np.integer],
    spread: float,
    enlarged: NDArray[np.int32],
    top: int,
    bottom: int,
) -> None:
    voters, votes, pixel = np.empty((5, LANES), np.float32), np.empty(LANES, np.int32), np.empty((1, 5), np.float32)
    down, across = labels.shape[0] / enlarged.shape[0], labels.shape[1] / enlarged.shape[1]
    for y in range(top, bottom):
        row, gathered, unanimous = (y + 0.5) * down - 0.5, -1, False
        for x in range(enlarged.shape[1]):
            column = (x + 0.5) * across - 0.5
            if int(column + 1) != gathered:
                gathered = int(column + 1)
                _gather(labels, colors, spread, gathered - 2, int(row + 1) - 2, voters, votes)
                unanimous = bits(load(votes, 0) == votes[0]) == (1 << LANES) - 1
            winner, most = votes[0], np.float32(0)
            if not unanimous:
                pixel[0, 0], pixel[0, 1] = column / _SPATIAL_SPREAD, row / _SPATIAL_SPREAD
                for channel in range(3):
                    pixel[0, 2 + channel] = full_colors[y, x, channel] / spread
                distances = squared_distances(voters, 0, pixel, 0)
                weights, uncounted = exp((least(distances) - distances) * 0.5), (1 << LANES) - 1
                while uncounted:
                    label = votes[lowest_bit(uncounted)]
                    support = total(where(load(votes, 0) == label, weights, 0))
                    winner, most = label if support > most else winner, max(support, most)
                    uncounted &= ~bits(load(votes, 0) == label)
            enlarged[y, x] = winner


@inlined
def _gather(
    labels: NDArray[np.int32],
    colors: NDArray[np.integer],
    spread: float,
    left: int,
    top: int,
    voters: NDArray[np.float32],
    votes: NDArray[np.int32],
) -> None:
    for lane in range(LANES):
        x = unsigned(min(max(left + lane % 4, 0), labels.shape[1] - 1))
        y = unsigned(min(max(top + lane // 4, 0), labels.shape[0] - 1))
        votes[lane], voters[0, lane], voters[1, lane] = labels[y, x], x / _SPATIAL_SPREAD, y / _SPATIAL_SPREAD
        for channel in range(3):
            voters[2 + channel, lane] = colors[y, x, channel] / spread


@kernel
def majority_labels(labels: NDArray[np.int32], count: int, others: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each region, the other label that most of its pixels have (Boyer and Moore's vote)."""
    winners, leads = np.zeros(count, np.int32), np.zeros(count, np.int32)
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            if labels[y, x] >= 0:
                label = unsigned(labels[y, x])
                if leads[label] == 0:
                    winners[label] = others[y, x]
                leads[label] += 1 if winners[label] == others[y, x] else -1
    return winners
