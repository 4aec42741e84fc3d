"""Watching the rest of the frame while an object is tracked: for look-alikes, and for the object itself after drift."""

import copy

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.appearance import Appearance, Sighting
from segtrack.tracking.geometry import apart
from segtrack.tracking.look_alikes import LookAlikes
from segtrack.tracking.recovery import Recovery

# While the original appearance finds less evidence than this in the box, the box may have drifted.
FAMILIAR = 0.55
# A thing elsewhere then takes over if it has this much. Lower undoes more drift, and swaps for more look-alikes.
UNMISTAKABLE = 0.8


class Lookout:
    def __init__(self, appearance: Appearance, box: Box) -> None:
        self._original = copy.deepcopy(appearance)
        self._familiar_box = box
        self._recovery: Recovery | None = None

    def original(self) -> Appearance:
        """A copy of the appearance that it began with."""
        return copy.deepcopy(self._original)

    def watch(self, frame: NDArray[np.uint8], box: Box, look_alikes: LookAlikes) -> Sighting | None:
        """The true object, if it is found outside the box that is being followed."""
        look_alikes.follow(frame, box)
        own = self._original.look(frame, box)
        # New look-alikes are noted only while the box is beyond doubt, or the object itself could become one.
        if own.evidence > FAMILIAR and apart(own.box, box) < 1:
            self._recovery, self._familiar_box = None, box
            look_alikes.survey(frame, box)
            return None
        self._recovery = self._recovery or Recovery(self._original, look_alikes, self._familiar_box, frame.shape)
        self._recovery.look_alikes = look_alikes
        found = self._recovery.find(frame, FAMILIAR, taken=box)
        if not found or found.evidence < UNMISTAKABLE:
            return None
        self._recovery = None
        return found
