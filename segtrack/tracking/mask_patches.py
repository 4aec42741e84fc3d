"""The part of a frame in which a mask is worked out, at a bounded resolution."""

import math
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.masks import PackedMask

# Optical flow needs this many samples a side, and works best on multiples of the step.
LEAST_SIDE = 48
SIDE_STEP = 8

type Plane = NDArray[np.float32]
"""A value for each sample of a patch."""


class Patch(NamedTuple):
    """A rectangle of whole pixels inside a frame of `frame_shape`, and the grid on which it is sampled."""

    x: int
    y: int
    w: int
    h: int
    columns: int
    rows: int
    frame_shape: tuple[int, int]

    @classmethod
    def around(cls, box: Box, margin: float, frame_shape: tuple[int, int], samples: int) -> Self:
        x, y = max(int(box.x - margin), 0), max(int(box.y - margin), 0)
        width = min(math.ceil(box.x + box.w + margin), frame_shape[1]) - x
        height = min(math.ceil(box.y + box.h + margin), frame_shape[0]) - y
        zoom = math.sqrt(samples / (width * height))
        columns, rows = (
            max(side if zoom >= 1 else round(side * zoom / SIDE_STEP) * SIDE_STEP, LEAST_SIDE)
            for side in (width, height)
        )
        return cls(x, y, width, height, columns, rows, frame_shape)

    @property
    def zoom(self) -> tuple[float, float]:
        """Samples per pixel, across and down."""
        return self.columns / self.w, self.rows / self.h

    def in_samples(self, box: Box) -> Box:
        """Where a box in the frame lies on the grid."""
        zoom_x, zoom_y = self.zoom
        return Box((box.x - self.x) * zoom_x, (box.y - self.y) * zoom_y, box.w * zoom_x, box.h * zoom_y)

    def moved(self, across: float, down: float) -> Self:
        """As far as the frame allows."""
        height, width = self.frame_shape
        x, y = min(max(round(self.x + across), 0), width - self.w), min(max(round(self.y + down), 0), height - self.h)
        return self._replace(x=x, y=y)

    def sample(self, frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return self._reduced(frame[self.y : self.y + self.h, self.x : self.x + self.w])

    def sample_mask(self, mask: PackedMask) -> Plane:
        """The share of each sample that the mask covers."""
        pixels = mask.within(Box(*self[:4])).view(np.uint8) * np.uint8(255)
        return np.divide(self._reduced(pixels), 255, dtype=np.float32)

    def resample(self, values: Plane, area: Box, size: tuple[int, int]) -> Plane:
        """Our `values` on a grid of (columns, rows) over another `area` of the frame. They are 0 outside the patch."""
        (zoom_x, zoom_y), step_x, step_y = self.zoom, area.w / size[0], area.h / size[1]
        to_ours = [
            [step_x * zoom_x, 0, (area.x + step_x / 2 - self.x) * zoom_x - 0.5],
            [0, step_y * zoom_y, (area.y + step_y / 2 - self.y) * zoom_y - 0.5],
        ]
        return plane(cv2.warpAffine(values, np.array(to_ours), size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP))

    def pack(self, chances: Plane) -> PackedMask | None:
        """The pixels of the frame that are likelier than not to be the object."""
        levels = cv2.resize(cv2.convertScaleAbs(chances, alpha=255), (self.w, self.h))
        return PackedMask.pack(levels > 127, self.frame_shape, (self.x, self.y))

    def _reduced(self, pixels: NDArray[Any]) -> NDArray[np.uint8]:
        # Sixteen pixels a sample are enough against aliasing, and cost the same however large the patch is.
        if self.w > 2 * self.columns:
            pixels = cv2.resize(pixels, (2 * self.columns, 2 * self.rows))
        return np.asarray(cv2.resize(pixels, (self.columns, self.rows)), np.uint8)


def plane(values: NDArray[Any]) -> Plane:
    return np.asarray(values, np.float32)
