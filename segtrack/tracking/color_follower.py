"""Following a box by its colours: the `color` method."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.color_model import ColorModel, Match, View, view_of
from segtrack.tracking.geometry import within_limits
from segtrack.tracking.search import search_near, search_wide, widened_reach
from segtrack.tracking.sizing import Sizer

# The share of its recent motion that the object is expected to repeat. More keeps up better, and overshoots turns.
MOMENTUM = 0.5
# The model learns from one frame in so many. Neighbouring frames teach it much the same.
LESSON_INTERVAL = 4

# Below this presence the object is gone. Higher notices occlusions sooner, and gives up when the light changes.
GONE = 0.28
# What it takes to be the object again, away from where it was last seen. Lower accepts more look-alikes.
RECOGNIZED = Match(similarity=0.7, presence=0.6)
# The presence that is enough near that place. It is above GONE, so that the state does not flicker.
BACK = 0.4


class _Sighting(NamedTuple):
    box: Box
    view: View
    match: Match


class ColorFollower:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        self._box = within_limits(box, frame.shape)
        view = view_of(frame, self._box)
        self.model = ColorModel(view)
        self._sizer = Sizer(self.model, view, self._box)
        self._velocity = 0.0, 0.0
        self._frames_seen = self._frames_lost = 0

    def update(self, frame: NDArray[np.uint8]) -> tuple[Box | None, float]:
        """The box in the next frame, which may cross its edge, or None if the object is gone; and the similarity."""
        box, (speed_x, speed_y) = self._box, self._velocity
        sighting = self._look(frame, Box(box.x + MOMENTUM * speed_x, box.y + MOMENTUM * speed_y, box.w, box.h))
        if sighting.match.presence >= (BACK if self._frames_lost else GONE) and sighting.box.clipped(frame.shape):
            self._velocity = (speed_x + sighting.box.x - box.x) / 2, (speed_y + sighting.box.y - box.y) / 2
        else:
            self._velocity = 0.0, 0.0
            found = self._look_far(frame)
            if not found:
                self._frames_lost += 1
                return None, sighting.match.similarity
            sighting = found
        self._accept(sighting, frame.shape)
        return self._box, sighting.match.similarity

    def _look(self, frame: NDArray[np.uint8], guess: Box) -> _Sighting:
        box = search_near(self.model, frame, guess)
        view = view_of(frame, box)
        return _Sighting(box, view, self.model.match(view))

    def _look_far(self, frame: NDArray[np.uint8]) -> _Sighting | None:
        reach = widened_reach(self._box, self._frames_lost)
        sighting = self._look(frame, search_wide(self.model, frame, self._box, reach, self._frames_lost))
        similarity, presence = sighting.match
        return sighting if similarity >= RECOGNIZED.similarity and presence >= RECOGNIZED.presence else None

    def _accept(self, sighting: _Sighting, shape: tuple[int, ...]) -> None:
        self._box = within_limits(self._sizer.resized(sighting.box, sighting.view, sighting.match.similarity), shape)
        self._frames_lost = 0
        self._frames_seen += 1
        if self._frames_seen % LESSON_INTERVAL == 0:
            self.model.learn(sighting.view)
