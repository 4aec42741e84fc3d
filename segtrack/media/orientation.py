"""Turning pictures upright. An orientation is one of EXIF's eight codes."""

import numpy as np
lazy import cv2  # Several times quicker than NumPy at this.

from segtrack.media.depth import Pixels

# What shows each code upright: swap the axes, then mirror left to right, then top to bottom.
_STEPS = {
    1: (False, False, False),
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}


def upright(pixels: Pixels, orientation: object) -> Pixels:
    """A C-contiguous, upright picture. Cameras write invalid codes, which mean no change."""
    pixels = np.ascontiguousarray(pixels)
    if not isinstance(orientation, int) or orientation not in range(2, 9):
        return pixels
    swap, mirror_x, mirror_y = _STEPS[orientation]
    cells: Pixels = pixels.view(np.uint8).reshape(*pixels.shape[:2], -1)
    if swap:
        cells = cv2.transpose(cells)
    if mirror_x or mirror_y:
        cells = cv2.flip(cells, -1 if mirror_x and mirror_y else int(mirror_x))
    return cells.reshape(-1).view(pixels.dtype).reshape(*cells.shape[:2], *pixels.shape[2:])


def upright_shape(shape: tuple[int, int], orientation: object) -> tuple[int, int]:
    return (shape[1], shape[0]) if orientation in range(5, 9) else shape


def matrix_orientation(matrix: bytes) -> int:
    """The orientation nearest to a video's display matrix, which shows (x, y) at (ax + cy, bx + dy)."""
    a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist()
    steps = (True, c < 0, b < 0) if abs(b) > abs(a) else (False, a < 0, d < 0)
    return next(code for code, known in _STEPS.items() if known == steps)
