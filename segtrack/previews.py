"""Pictures prepared for a screen, so that drawing them costs the same however large they are."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.labels import draw_borders
from segtrack.masks import PackedMask

SMALLEST_SIDE = 16
"""Halving stops here. Smaller levels would only serve views too small to work in."""
FADED_ALPHA = 24
"""Enough to show where a highlighted part lies in its picture, and too little to be mistaken for it."""


@dataclass(frozen=True, eq=False)
class Preview:
    """A picture at full size and at every halving."""

    levels: tuple[NDArray[np.uint8], ...]
    """Contiguous, largest first: RGB, RGBA with premultiplied colours, or (H, W) coverage for a mask."""

    @classmethod
    def of_image(cls, image: NDArray[np.uint8]) -> Preview:
        """From uint8 RGB or RGBA with any strides."""
        pixels = np.ascontiguousarray(image)
        # Otherwise the colours of hidden pixels would bleed into their neighbours.
        return cls._halved(cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA) if pixels.shape[2] == 4 else pixels)

    @classmethod
    def of_part(cls, image: NDArray[np.uint8], part: NDArray[np.bool_]) -> Preview:
        """The picture, nearly transparent outside `part`."""
        pixels = cv2.cvtColor(image, cv2.COLOR_RGB2RGBA) if image.shape[2] == 3 else image.copy()
        np.minimum(pixels[..., 3], np.where(part, np.uint8(255), np.uint8(FADED_ALPHA)), out=pixels[..., 3])
        return cls.of_image(np.asarray(pixels, np.uint8))

    @classmethod
    def of_borders(cls, image: NDArray[np.uint8], labels: NDArray[np.int32]) -> Preview:
        """Borders are drawn on each level, since halving would fade them away."""
        levels = [
            draw_borders(labels[:: 2**halvings, :: 2**halvings], level)
            for halvings, level in enumerate(cls.of_image(image).levels)
        ]
        return cls(tuple(np.minimum(level, level[..., 3:]) if level.shape[2] == 4 else level for level in levels))

    @classmethod
    def of_mask(cls, mask: PackedMask) -> Preview:
        """The part inside the mask's box."""
        return cls._halved(mask.crop().view(np.uint8) * np.uint8(255))

    @classmethod
    def of_likelihood(cls, likelihood: NDArray[np.float32]) -> Preview:
        """Values from 0 to 1 as greys, against which the colours of objects stand out."""
        return cls._halved(cv2.cvtColor(cv2.convertScaleAbs(likelihood, alpha=255), cv2.COLOR_GRAY2RGB))

    @classmethod
    def _halved(cls, pixels: NDArray[np.generic]) -> Preview:
        levels = [np.asarray(pixels, np.uint8)]
        while max(levels[-1].shape[:2]) > SMALLEST_SIDE:
            height, width = levels[-1].shape[:2]
            half = cv2.resize(levels[-1], ((width + 1) // 2, (height + 1) // 2), interpolation=cv2.INTER_AREA)
            levels.append(np.asarray(half, np.uint8))
        return cls(tuple(levels))

    @property
    def size(self) -> tuple[int, int]:
        """Width and height at full size."""
        return self.levels[0].shape[1], self.levels[0].shape[0]

    def within(self, side: int) -> Preview:
        """Without the levels that are wider or higher than this."""
        return Preview(tuple(level for level in self.levels if max(level.shape[:2]) <= side))

    def level_for(self, scale: float) -> NDArray[np.uint8]:
        """The smallest level that has a pixel for every screen pixel, at `scale` screen pixels per full-size one."""
        halvings = int(np.clip(-np.log2(scale), 0, len(self.levels) - 1))
        return self.levels[halvings]
