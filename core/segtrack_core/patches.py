"""Fixed-size samples of a frame, so that the work on an object does not grow with it or with the frame."""

import math

import numpy as np
from numpy.typing import NDArray

from segtrack_core.compiler import kernel


def sample_patch(
    frame: NDArray[np.uint8], area: tuple[float, float, float, float], shape: tuple[int, int]
) -> NDArray[np.uint8]:
    """Sample the (x, y, w, h) `area` of an RGB or RGBA frame on a grid of `shape`, as RGBA.

    Each sample is the pixel under the middle of its cell, since interpolation would invent colours. Outside the
    frame, the nearest pixel is repeated with an alpha of 0.
    """
    x, y, width, height = area
    return _sample(read_only(frame), float(x), float(y), width / shape[1], height / shape[0], *shape)


def read_only(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A contiguous view that cannot be written. Numba would compile a kernel again for each other kind of array."""
    view = np.ascontiguousarray(image).view()
    view.setflags(write=False)
    return view


@kernel
def _sample(
    frame: NDArray[np.uint8], left: float, top: float, step_x: float, step_y: float, rows: int, columns: int
) -> NDArray[np.uint8]:
    height, width, channels = frame.shape
    sources, column_alphas = np.empty(columns, np.uint32), np.empty(columns, np.uint8)
    for column in range(columns):
        x = math.floor(left + (column + 0.5) * step_x)
        sources[column] = min(max(x, 0), width - 1) * channels
        column_alphas[column] = 255 if 0 <= x < width else 0
    values, patch = frame.reshape(-1), np.empty((rows, columns), np.uint32)
    for row in range(rows):
        y = math.floor(top + (row + 0.5) * step_y)
        line, row_alpha = values[min(max(y, 0), height - 1) * width * channels :], 255 if 0 <= y < height else 0
        for column in range(columns):
            at = np.int64(sources[column])
            alpha = row_alpha & column_alphas[column] & (line[at + 3] if channels == 4 else 255)
            patch[row, column] = line[at] | line[at + 1] << 8 | line[at + 2] << 16 | alpha << 24
    return patch.view(np.uint8).reshape(rows, columns, 4)
