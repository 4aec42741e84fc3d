"""One object, followed frame by frame."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segtrack.boxes import Box
from segtrack.errors import InputError
from segtrack.masks import PackedMask
from segtrack.media import to_rgb8
from segtrack.settings import TrackSettings
from segtrack.states import State
from segtrack.tracking.color_follower import ColorFollower
from segtrack.tracking.combined_follower import CombinedFollower
from segtrack.tracking.geometry import blended
from segtrack.tracking.outlines import Outliner


class Tracker:
    """Follows the object that a box (x, y, w, h) or a mask marks in a frame. Keywords are those of `TrackSettings`."""

    state: State
    """The latest state. At first it is the keyframe that was given, with a mask if masks are on."""

    def __init__(
        self, frame: ArrayLike, box: Iterable[float] | None = None, mask: ArrayLike | None = None, **settings: Any
    ) -> None:
        checked = TrackSettings.of(**settings)
        image = to_rgb8(frame)
        self._start(image, State.given(image.shape, box, mask), checked)

    @classmethod
    def from_state(cls, frame: ArrayLike, state: State, settings: TrackSettings) -> Self:
        """Carry on from a state that was given or tracked in this frame. It must have a box."""
        tracker = cls.__new__(cls)
        tracker._start(to_rgb8(frame), state, settings)
        return tracker

    def update(self, frame: ArrayLike) -> State:
        """Find the object in the next frame. While it is gone, the state has no box and no mask."""
        image = self._checked(frame)
        box, confidence = self._follower.update(image)
        visible = box and box.clipped(self._shape)
        mask = None
        if self._outliner and (mask := self._outliner.update(image, box if visible else None, confidence)):
            # A change of pose can throw the follower off, but not the mask. A clear mask has the better bounds anyway.
            if visible and _holds_center(visible, mask.box):
                visible = blended(visible, mask.box, self._outliner.clarity).clipped(self._shape)
            else:
                visible = mask.box
        self.state = State(visible, mask, confidence)
        return self.state

    def back_projection(self, frame: ArrayLike) -> NDArray[np.float32]:
        """For each pixel, from 0 to 1, how much likelier its colour is in the object than around it."""
        return self._follower.model.back_projection(self._checked(frame))

    def claim(self, area: Box) -> NDArray[np.float32]:
        """For each pixel of a box in the latest frame, the chance that it is the object. Masks must be on."""
        assert self._outliner
        return self._outliner.claim(area)

    def cede(self, rest: PackedMask | None) -> None:
        """Keep only this part of the latest mask. With none left the object is hidden, unless this is a keyframe."""
        assert self._outliner
        self._outliner.cede(rest)
        self.state = replace(self.state, box=self.state.box if rest or self.state.keyframe else None, packed_mask=rest)

    def _start(self, image: NDArray[np.uint8], state: State, settings: TrackSettings) -> None:
        assert state.box
        self._shape = image.shape[:2]
        self._follower: ColorFollower | CombinedFollower = (
            ColorFollower(image, state.box) if settings.method == "color" else CombinedFollower(image, state.box)
        )
        self._outliner = Outliner(image, state.box, state.packed_mask) if settings.masks else None
        self.state = replace(state, packed_mask=self._outliner.mask) if self._outliner else state

    def _checked(self, frame: ArrayLike) -> NDArray[np.uint8]:
        image = to_rgb8(frame)
        if image.shape[:2] != self._shape:
            (height, width), (first_height, first_width) = image.shape[:2], self._shape
            raise InputError(f"This frame is {width}x{height}, but tracking began at {first_width}x{first_height}.")
        return image


def _holds_center(box: Box, other: Box) -> bool:
    x, y = other.center
    return box.x <= x <= box.x + box.w and box.y <= y <= box.y + box.h
