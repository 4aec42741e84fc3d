"""Things that resemble the object, but cannot be it, because they were in view at the same time."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.appearance import Appearance, Sighting
from segtrack.tracking.geometry import apart, centered
from segtrack.tracking.search import search_wide

# With this much evidence, a thing could be taken for the object. Lower watches more clutter, which costs time.
RESEMBLANCE = 0.58
# A sighting with this share of that gets a second, centred look, since a window sees little at its rim.
PROMISING = 0.7
# The most that are watched. Each costs as much as a look for the object.
MOST = 4
# How far one may move between two looks, and how near a sighting must be to be the same thing, in object sizes.
LARGEST_MOVE = 1.5
SAME_PLACE = 0.7
# A sighting with this much more evidence than a look-alike ever had is the object, passing in front of it.
CLEARLY_BETTER = 0.25


class _LookAlike(NamedTuple):
    box: Box
    evidence: float


class LookAlikes:
    def __init__(self, appearance: Appearance) -> None:
        self._appearance = appearance
        self._known: list[_LookAlike] = []
        self._sweep: Iterator[Box] = iter(())
        self._surveys = 0

    @property
    def boxes(self) -> list[Box]:
        return [known.box for known in self._known]

    def copy_for(self, appearance: Appearance) -> LookAlikes:
        twin = LookAlikes(appearance)
        twin._known = self._known.copy()
        return twin

    def explain(self, sighting: Sighting) -> bool:
        """Whether a sighting is of one of them."""
        return any(
            apart(box, sighting.box) < SAME_PLACE and sighting.evidence < evidence + CLEARLY_BETTER
            for box, evidence in self._known
        )

    def survey(self, frame: NDArray[np.uint8], box: Box) -> None:
        """Look for a new one in one place, while the object is surely in `box`."""
        taken = [box, *self.boxes]
        self._surveys += 1
        if self._surveys % 2:
            guess = search_wide(self._appearance.colors, frame, box, math.inf, self._surveys // 2, taken)
        elif place := next(self._sweep, None):
            guess = centered(place.center, box.w, box.h)
        else:
            guess, self._sweep = box, self._appearance.sweep(box, frame.shape)
        sighting = self._appearance.look(frame, guess, taken)
        if sighting.evidence > PROMISING * RESEMBLANCE:
            sighting = self._appearance.look(frame, sighting.box, taken)
        if sighting.evidence > RESEMBLANCE and all(apart(sighting.box, other) > 1 for other in taken):
            self._known.append(_LookAlike(sighting.box, sighting.evidence))
            self._known = sorted(self._known, key=lambda known: -known.evidence)[:MOST]

    def follow(self, frame: NDArray[np.uint8], box: Box | None) -> None:
        """Move each to its place in this frame, or forget it. `box` is the object's, or None while that is lost."""
        before, self._known = self._known, []
        for known in before:
            guess = centered(known.box.center, box.w, box.h) if box else known.box
            sighting = self._appearance.look(frame, guess, [box, *self.boxes] if box else self.boxes)
            if sighting.evidence > RESEMBLANCE and apart(sighting.box, known.box) < LARGEST_MOVE:
                # Without the object in view, a better match may be the object itself.
                evidence = sighting.evidence if box else known.evidence
                self._known.append(_LookAlike(sighting.box, evidence))
