"""How much like-coloured pixels nearby speak for and against an object."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel
from segtrack_core.distances import squared_distances
from segtrack_core.lanes import LANES, load, maximum, splat, total
from segtrack_core.threads import map_ranges

_REACH = LANES // 2
_NARROW, _WIDE = 6.0, 16.0  # Colour radii, in Lab.


def local_votes(
    lab: NDArray[np.floating], beliefs: NDArray[np.floating], places: NDArray[np.integer], colors: NDArray[np.floating]
) -> NDArray[np.float32]:
    """For each (x, y) place and its colour, the weight inside and outside the object in the window around it.

    `lab` is (H, W, 3), and `beliefs` runs from 0 to 1. Returns (n, 4): inside and outside, for each colour radius.
    """
    planes = np.pad(
        np.moveaxis(lab, 2, 0).astype(np.float32), ((0, 0), (_REACH, _REACH), (_REACH, _REACH)), constant_values=1e6
    )
    votes = np.empty((len(places), 4), np.float32)
    arrays = (
        np.pad(beliefs.astype(np.float32), _REACH),
        np.ascontiguousarray(places, np.int64),
        np.ascontiguousarray(colors, np.float32),
    )
    map_ranges(partial(_count, np.ascontiguousarray(planes).reshape(3, -1), *arrays, votes), len(places), 4096)
    return votes


@kernel
def _count(
    planes: NDArray[np.float32],
    beliefs: NDArray[np.float32],
    places: NDArray[np.int64],
    colors: NDArray[np.float32],
    votes: NDArray[np.float32],
    start: int,
    stop: int,
) -> None:
    for place in range(start, stop):
        narrow_in = narrow_all = wide_in = wide_all = splat(np.float32(0))
        for row in range(1, LANES):
            index = (places[place, 1] + row) * beliefs.shape[1] + places[place, 0]
            distance, belief = squared_distances(planes, index, colors, place), load(beliefs, index)
            narrow, wide = maximum(1 - distance * _NARROW**-2, 0), maximum(1 - distance * _WIDE**-2, 0)
            narrow, wide = narrow * narrow, wide * wide
            narrow_in, narrow_all = narrow_in + narrow * belief, narrow_all + narrow
            wide_in, wide_all = wide_in + wide * belief, wide_all + wide
        votes[place, 0], votes[place, 1] = total(narrow_in), total(narrow_all - narrow_in)
        votes[place, 2], votes[place, 3] = total(wide_in), total(wide_all - wide_in)
