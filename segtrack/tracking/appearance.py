"""What an object looks like, in colour and in pattern, and how well a place in a frame agrees with that."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.boxes import Box
from segtrack.tracking.color_model import ACROSS, DOWN, ColorModel, View, view_of
from segtrack.tracking.geometry import centered
from segtrack.tracking.search import rule_out, spiral
from segtrack.tracking.template import FINENESS, WINDOW, Template, Window
from segtrack_core.window_shift import climb

# The colours' share of the combined map. More follows bending shapes, and places the box less exactly.
COLOR_SHARE = 0.35
# The colours vote on cells of this many to a part, over this share of the window. The rim is too far to win.
PART_CELLS = 2
VOTING_SHARE = 0.8
# The map falls by a factor of e to this power at the window's edge, so that the nearer of two equal places wins.
DISTANCE_PENALTY = 0.8
# Mean shift climbs the top of the peak: this share of the template's part in it, within this many entries.
PEAK_DEPTH = 0.3
PEAK_RADIUS = 3.0
# The windows of a sweep are this share of their side apart. Closer ones miss less, and take longer.
SWEEP_STRIDE = 0.5

# The colours' share of the evidence. More holds on through changes of pose, and less through changes of light.
COLOR_EVIDENCE = 0.42
# Colours that are less distinct than this get a smaller share, since the background would match them as well.
DISTINCT = 0.3
# The template's score is judged against its usual one for this object and, by this share, against a common one.
# So a rigid object may change a good deal, and a shapeless one is not seen in every patch of clutter.
COMMON_SHARE = 0.4
COMMON_SCORE = 0.27
# A score counts for at most this many times the expected one, and those below FAINT_SCORE are noise.
BEST_FIT = 1.5
FAINT_SCORE = 0.003
# Later frames are expected to reach this share of the keyframe's score, until they have shown what is usual.
FIRST_SHARE = 0.6
# How fast the usual score and similarity follow the object. Faster allows more change, and misses a slow occlusion.
USUAL_RATE = 0.03
# The share of the usual score that is left after a frame without the object, whose look changes meanwhile,
# and the least that is left however long it stays away. Lower ends long absences on clutter.
PATIENCE = 0.995
LEAST_SHARE = 0.88


class Sighting(NamedTuple):
    box: Box
    evidence: float
    """About 1 for the object as it usually looks, and below a half for most backgrounds."""
    confidence: float
    """The same from 0 to 1, but never helped by the object being an easy one."""
    score: float
    similarity: float
    window: Window
    view: View


class Appearance:
    def __init__(self, frame: NDArray[np.uint8], box: Box) -> None:
        self.colors = ColorModel(view_of(frame, box))
        self._template = Template(frame, box)
        self._usual_score = FIRST_SHARE * max(
            float(self._template.response(self._template.window(frame, box)).max()), 0
        )
        self._least_score = LEAST_SHARE * self._usual_score
        self._usual_similarity = 1.0
        self._sightings = 1

    def look(self, frame: NDArray[np.uint8], guess: Box, taken: Iterable[Box] = ()) -> Sighting:
        """The best place for the object in the window around a guess, away from the boxes that are `taken`."""
        window = self._template.window(frame, guess)
        area, response = window.area, self._template.response(window)
        step = area.w / _SIDE, area.h / _SIDE
        combined = ((1 - COLOR_SHARE) * response + COLOR_SHARE * self._votes(frame, guess, area)) * _NEARNESS
        rule_out(combined, (area.x, area.y), step, taken)
        row, column = divmod(int(combined.argmax()), _SIDE)
        score = max(float(response[row, column]), 0)
        floor = float(combined[row, column]) - PEAK_DEPTH * (1 - COLOR_SHARE) * max(score, FAINT_SCORE)
        x, y = climb(combined, float(column), float(row), PEAK_RADIUS, floor)
        box = centered((area.x + x * step[0], area.y + y * step[1]), guess.w, guess.h)

        view = view_of(frame, box)
        similarity, presence = self.colors.match(view)
        by_color = min(presence, 1) * min(similarity / self._usual_similarity, 1)
        expected = self._usual_score ** (1 - COMMON_SHARE) * COMMON_SCORE**COMMON_SHARE
        evidence, confidence = (
            self._weighed(score, bar, by_color) if box.clipped(frame.shape) else 0.0
            for bar in (expected, max(expected, self._usual_score))
        )
        return Sighting(box, evidence, min(confidence, 1.0), score, similarity, window, view)

    def sweep(self, box: Box, shape: tuple[int, ...]) -> Iterator[Box]:
        """Guesses whose windows cover the rest of a frame, the nearest to the box first."""
        area = self._template.area(box)
        return spiral(box, (SWEEP_STRIDE * area.w, SWEEP_STRIDE * area.h), shape)

    def note_sighting(self, sighting: Sighting) -> None:
        """Take a sighting of the object into what is usual for it."""
        self._sightings += 1
        rate = max(USUAL_RATE, 1 / self._sightings)
        self._usual_score += rate * (sighting.score - self._usual_score)
        self._least_score = LEAST_SHARE * self._usual_score
        self._usual_similarity += rate * (max(sighting.similarity, FAINT_SCORE) - self._usual_similarity)

    def note_absence(self) -> None:
        self._usual_score = max(PATIENCE * self._usual_score, self._least_score)

    def learn(self, sighting: Sighting) -> None:
        self._template.learn(sighting.window, sighting.box)
        self.colors.learn(sighting.view)

    def _weighed(self, score: float, expected: float, by_color: float) -> float:
        by_pattern = min((score + FAINT_SCORE) / (expected + FAINT_SCORE), BEST_FIT)
        share = COLOR_EVIDENCE * min(self.colors.distinctness / DISTINCT, 1)
        return by_pattern + share * (by_color - by_pattern)

    def _votes(self, frame: NDArray[np.uint8], guess: Box, area: Box) -> NDArray[np.float32]:
        """The colours' votes, on the grid of the template's response."""
        columns, rows = ACROSS * PART_CELLS, DOWN * PART_CELLS
        width, height = guess.w / columns, guess.h / rows
        reach_x, reach_y = math.ceil(VOTING_SHARE * area.w / 2 / width), math.ceil(VOTING_SHARE * area.h / 2 / height)
        columns, rows = columns + 2 * reach_x, rows + 2 * reach_y
        voters = centered(guess.center, columns * width, rows * height)
        votes = self.colors.votes(frame, voters, (rows, columns), PART_CELLS)
        across, down = area.w / width, area.h / height
        to_votes = np.array([[across / _SIDE, 0, reach_x - across / 2], [0, down / _SIDE, reach_y - down / 2]])
        return np.asarray(
            cv2.warpAffine(votes, to_votes, (_SIDE, _SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        )


_SIDE = FINENESS * WINDOW
_FROM_MIDDLE = np.linspace(-1, 1, _SIDE, endpoint=False, dtype=np.float32)
_NEARNESS = np.exp(-DISTANCE_PENALTY * (_FROM_MIDDLE**2 + _FROM_MIDDLE[:, None] ** 2))
