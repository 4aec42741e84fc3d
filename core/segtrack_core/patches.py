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
    patch = np.empty((*shape, 4), np.uint8)
    x, y, width, height = area
    _sample(read_only(frame), float(x), float(y), width / shape[1], height / shape[0], patch.view(np.uint32))
    return patch


def read_only(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Numba would compile a kernel once for writable arrays and again for the others."""
    view = image.view()
    view.flags.writeable = False
    return view


@kernel
def _sample(
    frame: NDArray[np.uint8], left: float, top: float, step_x: float, step_y: float, patch: NDArray[np.uint32]
) -> None:
    height, width, channels = frame.shape
    columns, column_alphas = np.empty(patch.shape[1], np.uint32), np.empty(patch.shape[1], np.uint32)
    for column in range(len(columns)):
        x = math.floor(left + (column + 0.5) * step_x)
        columns[column] = min(max(x, 0), width - 1)
        column_alphas[column] = 255 if 0 <= x < width else 0
    for row in range(len(patch)):
        y = math.floor(top + (row + 0.5) * step_y)
        pixels = frame[min(max(y, 0), height - 1)]
        row_alpha = 255 if 0 <= y < height else 0
        for column in range(len(columns)):
            at = columns[column]
            alpha = row_alpha & column_alphas[column] & (pixels[at, 3] if channels == 4 else 255)
            patch[row, column, 0] = pixels[at, 0] | pixels[at, 1] << 8 | pixels[at, 2] << 16 | alpha << 24
