"""Where one object is in one frame."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box, box_in_frame
from segtrack.errors import InputError
from segtrack.masks import MaskLike, PackedMask, mask_in_frame


@dataclass(frozen=True)
class State:
    box: Box | None
    """None while the object is lost."""
    packed_mask: PackedMask | None = None
    confidence: float = 1.0
    """From 0 to 1."""
    keyframe: bool = False
    """Whether the user gave this state. Tracking never replaces such a state."""

    @classmethod
    def given(cls, shape: tuple[int, ...], box: Iterable[float] | None = None, mask: MaskLike | None = None) -> "State":
        """The keyframe for a box or a mask that a user gave, in a frame of this (height, width)."""
        if box is not None and mask is None:
            return cls(box_in_frame(box, shape), keyframe=True)
        if mask is not None and box is None:
            packed = mask_in_frame(mask, shape)
            return cls(packed.box, packed, keyframe=True)
        raise InputError("Give either a box or a mask.")

    @property
    def mask(self) -> NDArray[np.bool_] | None:
        """A new (H, W) array, or None if the object is lost or has only a box."""
        return self.packed_mask.unpack() if self.packed_mask else None

    @property
    def angle(self) -> float | None:
        """The direction of the mask's long axis, in degrees clockwise from the x axis."""
        return self.packed_mask.angle() if self.packed_mask else None
