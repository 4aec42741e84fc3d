"""The mask of a tracked object."""

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.masks import PackedMask


class Outliner:
    def __init__(self, frame: NDArray[np.uint8], box: Box, mask: PackedMask | None = None) -> None:
        self.first_mask = mask or self.update(frame, box)

    def update(self, frame: NDArray[np.uint8], box: Box) -> PackedMask | None:
        pixels = np.zeros(frame.shape[:2], np.bool_)
        pixels[box.slices] = True
        return PackedMask.pack(pixels)
