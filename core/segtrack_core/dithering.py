"""Error diffusion (Floyd and Steinberg, 1976), in bands on all cores."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from segtrack_core.color_spaces import encode
from segtrack_core.compiler import inlined, kernel, unsigned
from segtrack_core.distances import as_planes, squared_distances
from segtrack_core.lanes import LANES, least, load, minimum, splat, view
from segtrack_core.neighbors import FAR
from segtrack_core.threads import Progress, map_ranges

_BAND_ROWS = 128
_RUN_IN_ROWS = 8  # Error builds up over these rows above a band, so that no seam shows.
_INDEX_MASK = 0xFF  # Palettes hold at most 256 colours.
_RAMP = np.arange(LANES, dtype=np.int32)


def dither(
    image: NDArray[np.uint8], palette: NDArray[np.float32], space: int, progress: Progress | None = None
) -> NDArray[np.int32]:
    """A row of `palette`, whose colours are in `space`, for each pixel. Transparent pixels get -1."""
    indices, bounds = np.empty(image.shape[:2], np.int32), np.stack([palette.min(0), palette.max(0)], dtype=np.float32)
    band = partial(_diffuse, image, space, as_planes(palette, FAR), bounds.copy(), indices)
    map_ranges(band, len(image), _BAND_ROWS, progress)
    return indices


@kernel
def _diffuse(
    image: NDArray[np.uint8],
    space: int,
    palette: NDArray[np.float32],
    bounds: NDArray[np.float32],
    indices: NDArray[np.int32],
    top: int,
    bottom: int,
) -> None:
    width = image.shape[1]
    colors, errors = np.zeros((3, width + LANES), np.float32), np.zeros((2, width + 2, 3), np.float32)
    wanted = np.empty((1, 3), np.float32)
    for y in range(max(top - _RUN_IN_ROWS, 0), bottom):
        encode(image[y], space, colors)
        here, below, step = y & 1, ~y & 1, 1 - 2 * (y & 1)  # Rows alternate in direction, or the grain would lean.
        errors[below] = 0
        for position in range(width):
            x, chosen = unsigned(position if step > 0 else width - 1 - position), -1
            if image.shape[2] == 3 or image[y, x, 3]:
                for channel in range(3):
                    # Error that no mix of the palette could repay would otherwise pile up, and smear.
                    value = colors[channel, x] + errors[here, x + 1, channel]
                    wanted[0, channel] = min(max(value, bounds[0, channel]), bounds[1, channel])
                chosen = _nearest(palette, wanted)
                ahead, behind = unsigned(x + 1 + step), unsigned(x + 1 - step)
                for channel in range(3):
                    error = wanted[0, channel] - palette[channel, chosen]
                    errors[here, ahead, channel] += error * np.float32(7 / 16)
                    errors[below, behind, channel] += error * np.float32(3 / 16)
                    errors[below, x + 1, channel] += error * np.float32(5 / 16)
                    errors[below, ahead, channel] += error * np.float32(1 / 16)
            if y >= top:
                indices[y, x] = chosen


@inlined
def _nearest(palette: NDArray[np.float32], color: NDArray[np.float32]) -> int:
    """Distances order as their bits do, so the lowest bits can carry the index."""
    best = splat(np.int32(0x7FFFFFFF))
    for index in range(0, palette.shape[1], LANES):
        distance = view(squared_distances(palette, index, color, 0), np.int32)
        best = minimum(best, distance & ~_INDEX_MASK | (load(_RAMP, 0) + index))
    return least(best) & _INDEX_MASK
