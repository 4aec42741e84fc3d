"""Where one object is in one frame."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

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
    def given(cls, shape: tuple[int, ...], box: Iterable[float] | None = None, mask: MaskLike | None = None) -> State:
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


def merged_states(
    tracks: Sequence[Mapping[int, State]], shape: tuple[int, int], progress: Callable[[float], object] | None = None
) -> dict[int, State]:
    """The states, by frame, of one object that covers several."""
    frames, merged = sorted({frame for track in tracks for frame in track}), {}
    for done, frame in enumerate(frames):
        if progress:
            progress(done / len(frames))
        merged[frame] = merged_state([track[frame] for track in tracks if frame in track], shape)
    return merged


def merged_state(states: list[State], shape: tuple[int, int]) -> State:
    """One state that covers several. Where any has a mask, one that has none counts as its filled box."""
    seen = [state for state in states if state.box]
    if len(seen) <= 1:
        return (seen or states)[0]
    boxes = [state.packed_mask.box if state.packed_mask else state.box for state in states if state.box]
    box, mask = reduce(Box.union, boxes), None
    if any(state.packed_mask for state in seen):
        pixels = np.zeros(shape, np.bool_)
        for state, extent in zip(seen, boxes, strict=True):
            pixels[extent.slices] |= state.packed_mask.crop() if state.packed_mask else True
        mask = PackedMask.pack(pixels[box.slices], shape, (box.slices[1].start, box.slices[0].start))
    return State(box, mask, min(state.confidence for state in seen), any(state.keyframe for state in seen))
