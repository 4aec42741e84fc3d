"""Finding the place where an object's colours fit best, near a guess or far from it. Both take bounded time."""

import functools
import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.color_model import ACROSS, DOWN, ColorModel
from segtrack.tracking.geometry import centered, scaled
from segtrack_core.window_shift import climb

# Cells along the side of a part, near a guess. More place the box more exactly, and cost time.
PART_CELLS = 3
# How far from the guess to look, in object sizes, and the limits of that in cells. Further finds more look-alikes.
REACH = 1.0
REACH_CELLS = 6, 24
LEAST_REACH = 6.0  # In pixels, since tiny objects often move by several times their size.
# A mode beyond this share of the reach may be the foot of a peak further out, so the search is repeated from it.
RIM = 0.75
# Votes at full reach are marked down by about this share, so that the nearer of two equal places wins.
DISTANCE_PENALTY = 0.2
# Mean shift averages the votes above this share of the best, within this many cells. More is steadier, and blunter.
PEAK_FLOOR = 0.85
PEAK_RADIUS = 3.0
# A wide search has one cell for each part, and covers at most this many along each axis in one frame.
TILE_CELLS = 160
# The search for a lost object starts at this reach, in object sizes, and widens by this factor in each frame.
FIRST_REACH = 2.5
WIDENING = 1.5


def search_near(model: ColorModel, frame: NDArray[np.uint8], guess: Box) -> Box:
    """Move a box to the mode of the votes around it."""
    box, at_rim = _search_once(model, frame, guess)
    return _search_once(model, frame, box)[0] if at_rim else box


def _search_once(model: ColorModel, frame: NDArray[np.uint8], guess: Box) -> tuple[Box, bool]:
    columns, rows = ACROSS * PART_CELLS, DOWN * PART_CELLS
    cell_width, cell_height = guess.w / columns, guess.h / rows
    reach, (fewest, most) = max(REACH * math.sqrt(guess.w * guess.h), LEAST_REACH), REACH_CELLS
    reach_x, reach_y = (min(max(round(reach / side), fewest), most) for side in (cell_width, cell_height))
    columns, rows = columns + 2 * reach_x, rows + 2 * reach_y
    area = centered(guess.center, columns * cell_width, rows * cell_height)
    x, y = strongest_mode(model.votes(frame, area, (rows, columns), PART_CELLS))
    at_rim = max(abs(x / reach_x - 1), abs(y / reach_y - 1)) > RIM
    return Box(area.x + x * cell_width, area.y + y * cell_height, guess.w, guess.h), at_rim


def strongest_mode(votes: NDArray[np.float32]) -> tuple[float, float]:
    """The (x, y) of the best peak in a map whose middle is the likeliest place, to a fraction of a cell."""
    votes = votes * _nearness(votes.shape)
    row, column = divmod(int(votes.argmax()), votes.shape[1])
    return climb(votes, float(column), float(row), PEAK_RADIUS, PEAK_FLOOR * float(votes[row, column]))


def widened_reach(last: Box, frames_lost: int) -> float:
    """How far to search, in pixels."""
    return FIRST_REACH * math.sqrt(last.w * last.h) * WIDENING ** min(frames_lost, 50)  # By then it covers any frame.


def search_wide(
    model: ColorModel, frame: NDArray[np.uint8], last: Box, reach: float, turn: int, taken: Iterable[Box] = ()
) -> Box:
    """Roughly the best place for a box within `reach` pixels of the last one, away from those that are `taken`.

    If that is too much to scan at once, it is cut into tiles, and `turn` says which of them to scan.
    """
    cell_width, cell_height = last.w / ACROSS, last.h / DOWN
    spans_x = _tile_spans(last.x, reach, cell_width, ACROSS, frame.shape[1])
    spans_y = _tile_spans(last.y, reach, cell_height, DOWN, frame.shape[0])
    left, columns = spans_x[turn % len(spans_x)]
    top, rows = spans_y[turn // len(spans_x) % len(spans_y)]
    votes = model.votes(frame, Box(left, top, columns * cell_width, rows * cell_height), (rows, columns), 1)
    rule_out(votes, (left + last.w / 2, top + last.h / 2), (cell_width, cell_height), taken)
    row, column = divmod(int(votes.argmax()), votes.shape[1])
    return Box(left + column * cell_width, top + row * cell_height, last.w, last.h)


def rule_out(
    votes: NDArray[np.float32], origin: tuple[float, float], step: tuple[float, float], taken: Iterable[Box]
) -> None:
    """Clear the votes for boxes that would overlap a taken one. Their centres lie on a grid that starts at `origin`."""
    for box in taken:
        x, y, width, height = scaled(box, 2, 2)
        cells = Box((x - origin[0]) / step[0] + 0.5, (y - origin[1]) / step[1] + 0.5, width / step[0], height / step[1])
        votes[cells.slices] = 0


def spiral(box: Box, step: tuple[float, float], shape: tuple[int, ...]) -> Iterator[Box]:
    """Copies of a box on a grid that covers a frame of this (height, width), ring by ring around the box."""
    columns, rows = (
        range(round(-middle / stride), round((length - middle) / stride) + 1)
        for middle, stride, length in zip(box.center, step, (shape[1], shape[0]), strict=True)
    )
    for ring in range(1, max(-columns[0], columns[-1], -rows[0], rows[-1]) + 1):
        for along in sorted(range(1 - ring, ring + 1), key=abs):
            for column, row in (ring, along), (-ring, -along), (-along, ring), (along, -ring):
                if column in columns and row in rows:
                    yield Box(box.x + column * step[0], box.y + row * step[1], box.w, box.h)


def _tile_spans(start: float, reach: float, cell: float, parts: int, length: int) -> list[tuple[float, int]]:
    """Along one axis, where each tile begins and how many cells it has. Tiles overlap by the object's size."""
    first, last = max(start - reach, -cell), min(start + reach, length - (parts - 1) * cell)
    places = max(math.ceil((last - first) / cell), 0) + 1
    return [(first + done * cell, min(places - done, TILE_CELLS) + parts - 1) for done in range(0, places, TILE_CELLS)]


@functools.lru_cache(maxsize=64)
def _nearness(shape: tuple[int, int]) -> NDArray[np.float32]:
    y, x = (np.linspace(-1, 1, count, dtype=np.float32) for count in shape)
    return np.exp(-DISTANCE_PENALTY * (x**2 + y[:, None] ** 2))
