"""Following a box by its colours and its pattern together: the `combined` method."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.appearance import Appearance, Sighting
from segtrack.tracking.color_follower import FIRST_REACH, MOMENTUM, WIDENING
from segtrack.tracking.geometry import apart, scaled, within_limits
from segtrack.tracking.look_alikes import LookAlikes
from segtrack.tracking.search import search_wide
from segtrack.tracking.size_filter import SizeFilter

# Below this evidence the object is gone. Higher notices occlusions sooner, and gives up when the pose changes.
GONE = 0.46
# The evidence that it takes to be back near the last place. It is above GONE, so that the state does not flicker.
BACK = 0.56
# Away from that place it takes this much more, in full from NEARBY object sizes, plus WANDERING for each lost frame.
FAR_DOUBT = 0.14
NEARBY = 2.0
WANDERING = 0.3
# Below this evidence, other places are searched too, and one wins if it is better by the margin.
SURE = 0.62
JUMP_MARGIN = 0.15
# A doubtful sighting further than this from the last box, in object sizes, gets a second, centred look.
OFF_CENTER = 0.3
# The windows that a search sweeps in one frame. More find the object sooner, and slow those frames down.
SWEPT_IN_DOUBT = 4
SWEPT_WHILE_LOST = 6
# The sweep starts from the last place again in these frames of an absence, since most are short.
FRESH_SWEEPS = 0, 4
# Below this evidence, the best place of a search is not worth a closer look.
HOPELESS = 0.3
# A lost object may come back nearer or further away. One of these factors is tried in each frame.
ZOOMS = 1.2, 1 / 1.2, 1.2**2, 1 / 1.2**2

# Nothing is learnt from a frame with less evidence. Lower follows new poses, and learns what hides the object.
TRUSTED = 0.5
# One frame in so many is a lesson, but so is each of the first few, and each in which the look is changing.
LESSON_INTERVAL = 3
FIRST_LESSONS = 5
CHANGING = 0.75
# The size is measured, and the look-alikes are attended to, in one frame of so many. Less often saves time, and lags.
SIZING_INTERVAL = 2
SURVEY_INTERVAL = 6
# The places in the keyframe that are searched for look-alikes.
FIRST_SURVEYS = 8
# In pixels. A smaller object has too little detail to show a change of size.
SMALLEST_SIZED = 6.0


class CombinedFollower:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        self._box = within_limits(box, frame.shape)
        self._appearance = Appearance(frame, self._box)
        self.model = self._appearance.colors
        self._size_filter = SizeFilter(frame, self._box)
        self._sized = math.sqrt(box.w * box.h) >= SMALLEST_SIZED
        self._look_alikes = LookAlikes(self._appearance)
        for _ in range(FIRST_SURVEYS):
            self._look_alikes.survey(frame, self._box)
        self._sweep: Iterator[Box] = iter(())
        self._velocity = 0.0, 0.0
        self._frames_seen = self._frames_lost = 0

    def update(self, frame: NDArray[np.uint8]) -> tuple[Box | None, float]:
        """The box in the next frame, which may cross its edge, or None if the object is gone; and the confidence."""
        if self._frames_lost:
            self._look_alikes.follow(frame, None)
        near = self._look_near(frame)
        held = near.evidence >= (BACK if self._frames_lost else GONE) and not self._is_look_alike(near)
        far = None if held and near.evidence >= SURE else self._look_far(frame)
        if far and (not held or far.evidence > near.evidence + JUMP_MARGIN):
            self._velocity = 0.0, 0.0
            return self._accept(frame, far)
        if held:
            if not self._frames_lost:
                speed_x, speed_y = self._velocity
                self._velocity = (speed_x + near.box.x - self._box.x) / 2, (speed_y + near.box.y - self._box.y) / 2
            return self._accept(frame, near)
        self._velocity = 0.0, 0.0
        self._frames_lost += 1
        self._appearance.note_absence()
        return None, min(near.evidence, GONE)

    def _look_near(self, frame: NDArray[np.uint8]) -> Sighting:
        (x, y, width, height), (speed_x, speed_y) = self._box, self._velocity
        sighting = self._appearance.look(frame, Box(x + MOMENTUM * speed_x, y + MOMENTUM * speed_y, width, height))
        if sighting.evidence < SURE and apart(sighting.box, self._box) > OFF_CENTER:
            return self._appearance.look(frame, sighting.box)
        return sighting

    def _is_look_alike(self, near: Sighting) -> bool:
        # A tracked object may move onto a look-alike's last place, but only step by step.
        doubted = self._frames_lost > 0 or apart(near.box, self._box) > 2 * OFF_CENTER
        return doubted and self._look_alikes.explain(near)

    def _look_far(self, frame: NDArray[np.uint8]) -> Sighting | None:
        look, taken = self._appearance.look, self._look_alikes.boxes
        best = max((look(frame, guess, taken) for guess in self._guesses(frame)), key=lambda found: found.evidence)
        if best.evidence < HOPELESS:
            return None
        best = look(frame, best.box, taken)
        if self._frames_lost:
            zoom = ZOOMS[self._frames_lost % len(ZOOMS)]
            best = max(best, look(frame, scaled(best.box, zoom, zoom), taken), key=lambda found: found.evidence)
        remoteness = min(apart(best.box, self._box) / (NEARBY + WANDERING * self._frames_lost), 1)
        return best if best.evidence > BACK + FAR_DOUBT * remoteness and not self._look_alikes.explain(best) else None

    def _guesses(self, frame: NDArray[np.uint8]) -> list[Box]:
        """The best place by colour alone, within a reach that widens, and the next few windows of the sweep."""
        box, lost = self._box, self._frames_lost
        reach = FIRST_REACH * math.sqrt(box.w * box.h) * WIDENING ** min(lost, 50)  # By then it covers any frame.
        count = SWEPT_WHILE_LOST if lost else SWEPT_IN_DOUBT
        swept = [] if lost in FRESH_SWEEPS else list(islice(self._sweep, count))
        if not swept:
            self._sweep = self._appearance.sweep(box, frame.shape)
            swept = list(islice(self._sweep, count))
        return [search_wide(self.model, frame, box, reach, lost, self._look_alikes.boxes), *swept]

    def _accept(self, frame: NDArray[np.uint8], sighting: Sighting) -> tuple[Box, float]:
        self._frames_lost = 0
        self._frames_seen += 1
        seen, box, evidence = self._frames_seen, sighting.box, sighting.evidence
        self._appearance.note_sighting(sighting)
        if evidence > TRUSTED and (seen % LESSON_INTERVAL == 0 or seen <= FIRST_LESSONS or evidence < CHANGING):
            self._appearance.learn(sighting)
        if self._sized and seen % SIZING_INTERVAL == 0:
            box = self._size_filter.resized(frame, box, learn=evidence > TRUSTED)
        self._box = within_limits(box, frame.shape)
        if seen % SURVEY_INTERVAL == 0 and evidence > SURE:
            self._look_alikes.follow(frame, self._box)
            self._look_alikes.survey(frame, self._box)
        return self._box, min(evidence, 1.0)
