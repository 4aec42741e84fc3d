"""Following a box by its colours and its pattern together: the `combined` method."""

import copy
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.appearance import Appearance, Sighting
from segtrack.tracking.backdrop import Backdrop
from segtrack.tracking.color_follower import MOMENTUM
from segtrack.tracking.color_model import ColorModel
from segtrack.tracking.geometry import apart, within_limits
from segtrack.tracking.look_alikes import LookAlikes
from segtrack.tracking.lookout import Lookout
from segtrack.tracking.recovery import Recovery
from segtrack.tracking.size_filter import SizeFilter

# Below this evidence the object is gone. Higher notices occlusions sooner, and gives up when the pose changes.
GONE = 0.46
# It is gone too if its evidence falls at once to this share.
COLLAPSE = 0.5
# To be back, it needs that and the backdrop's doubt. While it is only slipping, it needs this and the doubt.
STAYING = 0.3
# Other places are searched too when the evidence falls to the share STUMBLE of the last, or to SLIP and below SURE.
# One of them wins if it is better by the margin. Higher shares catch more jumps, and cost time.
SURE = 0.62
SLIP = 0.9
STUMBLE = 0.7
JUMP_MARGIN = 0.15
# A doubtful sighting further than this from the last box, in object sizes, gets a second, centred look.
OFF_CENTER = 0.3
# What is found after an absence, further away than this and with less confidence than this, is on trial for this many
# frames: the search goes on, and a better match by this margin replaces it. Longer trials cost time.
TRIAL_DISTANCE = 0.3
CERTAIN = 0.95
TRIAL_FRAMES = 30
TRIAL_MARGIN = 0.05

# Nothing is learnt from a frame with less evidence. Lower follows new poses, and learns what hides the object.
TRUSTED = 0.55
# One frame in so many is a lesson, but so is each of the first few, and each in which the look is changing.
LESSON_INTERVAL = 3
FIRST_LESSONS = 5
CHANGING = 0.75
# The size is measured, and the rest of the frame is watched, in one frame of so many. Less often saves time, and lags.
SIZING_INTERVAL = 2
SURVEY_INTERVAL = 8
# The backdrop is renewed in one frame of so many. An older one misses what has moved since.
BACKDROP_INTERVAL = 3
# The places in the keyframe that are searched for look-alikes.
FIRST_SURVEYS = 8
# In pixels. A smaller object has too little detail to show a change of size.
SMALLEST_SIZED = 6.0


@dataclass
class _Trial:
    recovery: Recovery
    """The search, with the object's appearance from before the absence."""
    evidence: float
    frames_left: int


class CombinedFollower:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        self._box = within_limits(box, frame.shape)
        self._appearance = Appearance(frame, self._box)
        self._size_filter = SizeFilter(frame, self._box) if math.sqrt(box.w * box.h) >= SMALLEST_SIZED else None
        self._look_alikes = LookAlikes(self._appearance)
        for _ in range(FIRST_SURVEYS):
            self._look_alikes.survey(frame, self._box)
        self._backdrop = Backdrop(frame, self._box)
        self._absence: Recovery | None = None
        self._trial: _Trial | None = None
        self._lookout: Lookout | None = None
        self._velocity = 0.0, 0.0
        self._last_evidence = 0.0
        self._frames_seen = 0

    @property
    def model(self) -> ColorModel:
        return self._appearance.colors

    def update(self, frame: NDArray[np.uint8]) -> tuple[Box | None, float]:
        """The box in the next frame, which may cross its edge, or None if the object is gone; and the confidence."""
        if self._absence:
            self._look_alikes.follow(frame, None)
        near = self._look_near(frame)
        if better := self._continue_trial(frame, near.box):
            return self._accept(frame, better)
        least = max(GONE, COLLAPSE * self._last_evidence)
        slipping = (
            near.evidence < min(SURE, SLIP * self._last_evidence) or near.evidence < STUMBLE * self._last_evidence
        )
        held = near.evidence >= least and not self._is_look_alike(near)
        if held and (self._absence or slipping):
            doubt = self._backdrop.doubt(self._appearance, near.box)
            held = near.evidence > (GONE if self._absence else STAYING) + doubt
        if not held or slipping:
            recovery = self._absence or Recovery(
                self._appearance, self._look_alikes, self._box, frame.shape, self._backdrop
            )
            far = recovery.find(frame, GONE)
            if far and far.evidence > (near.evidence + JUMP_MARGIN if held else least):
                self._velocity = 0.0, 0.0
                return self._accept(frame, far)
            if not held:
                self._absence, self._velocity = recovery, (0.0, 0.0)
                self._appearance.note_absence()
                return None, min(near.confidence, GONE)
        if not self._absence:
            speed_x, speed_y = self._velocity
            self._velocity = (speed_x + near.box.x - self._box.x) / 2, (speed_y + near.box.y - self._box.y) / 2
        return self._accept(frame, near)

    def _look_near(self, frame: NDArray[np.uint8]) -> Sighting:
        (x, y, width, height), (speed_x, speed_y) = self._box, self._velocity
        sighting = self._appearance.look(frame, Box(x + MOMENTUM * speed_x, y + MOMENTUM * speed_y, width, height))
        if sighting.evidence < SURE and apart(sighting.box, self._box) > OFF_CENTER:
            return self._appearance.look(frame, sighting.box)
        return sighting

    def _is_look_alike(self, near: Sighting) -> bool:
        # A tracked object may move onto a look-alike's last place, but only step by step.
        doubted = self._absence is not None or apart(near.box, self._box) > 2 * OFF_CENTER
        return doubted and self._look_alikes.explain(near)

    def _continue_trial(self, frame: NDArray[np.uint8], box: Box) -> Sighting | None:
        """A better match than the thing on trial, which is in `box`. What was learnt from that is then forgotten."""
        if not (trial := self._trial):
            return None
        trial.frames_left -= 1
        trial.recovery.look_alikes.follow(frame, None)
        found = trial.recovery.find(frame, GONE, taken=box)
        better = found if found and found.evidence > trial.evidence + TRIAL_MARGIN else None
        if better or not trial.frames_left:
            self._trial = None
        if better:
            self._appearance, self._look_alikes = trial.recovery.appearance, trial.recovery.look_alikes
            self._absence, self._velocity = trial.recovery, (0.0, 0.0)
        return better

    def _accept(self, frame: NDArray[np.uint8], sighting: Sighting) -> tuple[Box, float]:
        box, evidence = sighting.box, sighting.evidence
        if (
            self._absence
            and not self._trial
            and sighting.confidence < CERTAIN
            and apart(box, self._box) > TRIAL_DISTANCE
        ):
            self._trial = _Trial(self._absence, evidence, TRIAL_FRAMES)
            self._appearance = copy.deepcopy(self._appearance)
            self._look_alikes = self._look_alikes.copy_for(self._appearance)
        self._absence = None
        self._last_evidence = evidence
        self._frames_seen = seen = self._frames_seen + 1
        self._appearance.note_sighting(sighting)
        if evidence > TRUSTED and (seen % LESSON_INTERVAL == 0 or seen <= FIRST_LESSONS or evidence < CHANGING):
            self._appearance.learn(sighting)
        if self._size_filter and seen % SIZING_INTERVAL == 0:
            box = self._size_filter.resized(frame, box, learn=evidence > TRUSTED)
        self._box = within_limits(box, frame.shape)
        if seen % BACKDROP_INTERVAL == 0 and evidence > SURE:
            self._backdrop = Backdrop(frame, self._box)
        if seen == FIRST_LESSONS:
            self._lookout = Lookout(self._appearance, self._box)
        if seen % SURVEY_INTERVAL == 0 and evidence > SURE:
            sighting = self._undo_drift(frame) or sighting
        return self._box, sighting.confidence

    def _undo_drift(self, frame: NDArray[np.uint8]) -> Sighting | None:
        """If the object turns up elsewhere, go there, and forget what has been learnt since the first lessons."""
        if not self._lookout or not (found := self._lookout.watch(frame, self._box, self._look_alikes)):
            return None
        self._appearance = self._lookout.original()
        self._look_alikes = self._look_alikes.copy_for(self._appearance)
        self._box, self._velocity, self._last_evidence = (
            within_limits(found.box, frame.shape),
            (0.0, 0.0),
            found.evidence,
        )
        return found
