"""The mask of a tracked object, from its colours and from the shape that it had in the frame before."""

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.masks import PackedMask
from segtrack.tracking.first_outline import first_outline
from segtrack.tracking.mask_patches import REACH, MaskPatch

# How far the outline is expected to move against the box in one frame, in samples.
SLACK = 6.0
# The expected shape is never surer than this, so that clear colours can overrule it.
SUREST_SHAPE = 0.97
# The keyframe's share of the expected shape. It keeps a mask from wearing away or spreading, but resists new poses.
KEYFRAME_SHARE = 0.15
# Where a mask may be. More room forgives a poor box, and lets the mask leak further.
NEAR_BOX = REACH < 1.35
# The share of the histograms that each frame replaces. More follows the light, and learns leaks sooner.
LEARNING_RATE = 0.05


class Outliner:
    first_mask: PackedMask | None
    """The mask that was given, or else the one found in the box."""

    def __init__(self, frame: NDArray[np.uint8], box: Box, mask: PackedMask | None = None) -> None:
        patch = MaskPatch(frame, box)
        self._shape = self._keyframe_shape = patch.sample(mask) if mask else first_outline(patch)
        self._histograms = patch.histograms(self._shape)
        self.first_mask = mask or patch.pack(self._shape)

    def update(self, frame: NDArray[np.uint8], box: Box) -> PackedMask | None:
        """The mask in the next frame, given the box there, which must have a pixel in the frame."""
        patch = MaskPatch(frame, box)
        shape = self._shape + KEYFRAME_SHARE * (self._keyframe_shape - self._shape)
        expected = np.clip(cv2.GaussianBlur(shape, (0, 0), SLACK), 1 - SUREST_SHAPE, SUREST_SHAPE, dtype=np.float32)
        chances = patch.chances(self._histograms, expected * NEAR_BOX)
        self._shape = np.rint(chances)
        self._histograms += LEARNING_RATE * (patch.histograms(self._shape) - self._histograms)
        return patch.pack(chances)
