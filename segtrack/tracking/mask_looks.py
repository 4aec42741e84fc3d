"""What an object's pixels look like: a small network that learns them while the object is tracked."""

import cv2
import numpy as np
from numpy.typing import NDArray

from segtrack.tracking.mask_patches import Plane, plane
from segtrack_core.network import evaluate
from segtrack_core.network_training import new_learner, train

# From OpenCV's 8-bit Lab to inputs of about unit size. Chroma is stretched, since it changes less with the light.
_TO_INPUTS = np.array([[1 / 50, 0, 0, -2.5], [0, 1 / 10, 0, -12.8], [0, 0, 1 / 10, -12.8]], np.float32)
# The two scales, in samples, over which colour and texture are averaged.
NEAR, FAR = 1.5, 5.0

# The examples that are kept from the keyframe, from the last frame, and from all frames between.
FIRST, LATEST, EARLIER = 8000, 1600, 16000
# The examples of a frame that join the earlier ones, in place of random others. More forget old poses sooner.
KEPT = 400
# How many of each kind a frame's lesson draws. More from the keyframe resist drift, and adapt more slowly.
LESSON = 2048, 832, 1216
RATE = 0.005
# The keyframe's lesson. A longer one tells finer differences apart, and delays the start.
FIRST_LESSON = 40_000
FIRST_RATE = 0.01


def to_lab(pixels: NDArray[np.uint8]) -> Plane:
    return plane(cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab))


def describe(lab: Plane) -> NDArray[np.float32]:
    """(rows, columns, 13): the colour of each sample, and the colour and the texture around it at two scales."""
    colors = cv2.transform(lab, _TO_INPUTS)
    light = cv2.extractChannel(colors, 0)
    slopes = cv2.merge([cv2.Sobel(light, -1, 1, 0, ksize=1), cv2.Sobel(light, -1, 0, 1, ksize=1)])
    texture = np.sqrt(np.abs(slopes)) * 3 - 1.5
    near = [cv2.GaussianBlur(values, (7, 7), NEAR) for values in (colors, texture)]
    size = lab.shape[1::-1]
    quarters = [cv2.resize(values, (size[0] // 4, size[1] // 4)) for values in near]
    far = [cv2.resize(cv2.GaussianBlur(values, (0, 0), FAR / 4), size) for values in quarters]
    return plane(cv2.merge([colors, *near, *far]))


class Looks:
    def __init__(self, features: NDArray[np.float32], chances: Plane) -> None:
        self._random = np.random.default_rng(0)
        self._learner = new_learner(features.shape[2], self._random)
        first = self._draw(features, chances, FIRST)
        self._examples = np.resize(first, (FIRST + LATEST + EARLIER, first.shape[1]))
        self._earlier = KEPT
        self._lesson_due = False
        train(self._learner, self._examples, self._random.integers(FIRST, size=FIRST_LESSON), FIRST_RATE)

    def odds(self, features: NDArray[np.float32]) -> Plane:
        """The log-odds that each sample is the object."""
        if self._lesson_due:
            self._study()
        return evaluate(self._learner.network, features.reshape(-1, features.shape[2])).reshape(features.shape[:2])

    def remember(self, features: NDArray[np.float32], chances: Plane) -> None:
        """Keep examples from an outlined frame. They are studied in `odds`, which runs beside the optical flow."""
        latest = self._examples[FIRST : FIRST + LATEST] = self._draw(features, chances, LATEST)
        full = self._earlier == EARLIER
        start = FIRST + LATEST + (KEPT * int(self._random.integers(EARLIER // KEPT)) if full else self._earlier)
        self._examples[start : start + KEPT] = latest[:KEPT]
        self._earlier = min(self._earlier + KEPT, EARLIER)
        self._lesson_due = True

    def _study(self) -> None:
        ends = np.cumsum([0, FIRST, LATEST, self._earlier])
        kinds = [self._random.integers(ends[kind], ends[kind + 1], count) for kind, count in enumerate(LESSON)]
        train(self._learner, self._examples, self._random.permutation(np.concatenate(kinds)), RATE)
        self._lesson_due = False

    def _draw(self, features: NDArray[np.float32], chances: Plane, count: int) -> NDArray[np.float32]:
        chosen = self._random.integers(chances.size, size=count)
        inputs = features.reshape(chances.size, -1).take(chosen, axis=0)
        return np.column_stack([inputs, chances.take(chosen) > 0.5])
